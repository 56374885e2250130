import { driverHelp } from './drivers';
import type { HelpProvider } from './provider';
import { referenceHelp } from './references';
import { statusHelp } from './status';
import { workloadHelp } from './workloads';

/** What other features add to completion and hover. */
export const HELP_PROVIDERS: readonly HelpProvider[] = [statusHelp, driverHelp, referenceHelp, workloadHelp];
