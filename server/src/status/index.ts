import type { Contribution } from '../editing/contribution';
import { describe, suggest } from './help';

export { statusSummaries } from './help';
export { statusReport, type ReportedObject, type ReportedProblem, type StatusReport } from './report';

export const statusHelp: Contribution = { describe, suggest };
