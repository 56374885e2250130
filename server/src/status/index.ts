import type { Contribution } from '../editing/contribution';

export const statusHelp: Contribution = {};
