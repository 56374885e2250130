import type { Contribution } from '../editing/contribution';

export const driverHelp: Contribution = {};
