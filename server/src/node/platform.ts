import { ruleLink, VERSION } from './installation';
import type { Platform } from '../lsp/platform';
import { readRevision } from './baseline-git';
import { disk, HEAP_LIMIT } from './disk';

export const nodePlatform: Platform = {
  version: VERSION,
  disk,
  heapLimit: HEAP_LIMIT,
  nextTurn: setImmediate,
  readRevision,
  ruleLink,
};
