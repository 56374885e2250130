import { ruleLink, VERSION } from './installation';
import type { Platform } from '../lsp/platform';
import { readRevision } from './baseline-git';
import { disk } from './disk';
import { HEAP_LIMIT, isHeapFull } from './heap';

export const nodePlatform: Platform = {
  version: VERSION,
  disk,
  heapLimit: HEAP_LIMIT,
  isHeapFull,
  nextTurn: setImmediate,
  readRevision,
  ruleLink,
};
