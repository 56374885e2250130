import { ruleLink, VERSION } from './installation';
import type { Platform } from '../lsp/platform';
import { readRevision } from './baseline-git';
import { disk } from './disk';

export const nodePlatform: Platform = {
  version: VERSION,
  disk,
  readRevision,
  ruleLink,
};
