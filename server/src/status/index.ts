export type { ReportedObject, ReportedProblem, StatusReport } from './report';
