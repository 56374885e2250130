import type { Contribution } from '../editing/contribution';

export const referenceHelp: Contribution = {};
