export { statusReport, type ReportedObject, type ReportedProblem, type StatusReport } from './report';
