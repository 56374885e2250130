export { withinNamespaces } from './namespace-dump';
export { kindsNotRead, notReadComment, type KindNotRead } from './not-read';
export type { ReportedObject, ReportedProblem, StatusReport } from './report';
