import { driverHelp } from './driver-help';
import type { HelpProvider } from './help-provider';
import { referenceHelp } from './reference-help';
import { statusHelp } from './status-help';
import { workloadHelp } from './workload-help';

/** What other features add to completion and hover. */
export const HELP_PROVIDERS: readonly HelpProvider[] = [statusHelp, driverHelp, referenceHelp, workloadHelp];
