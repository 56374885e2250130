import type { Contribution } from '../editing/contribution';
import { describe, suggest } from './help';

export const driverHelp: Contribution = { suggest, describe };
