import { ruleLink, VERSION } from './installation';
import type { Platform } from '../lsp/platform';
import { readRevision } from './baseline-git';
import { rendererFor } from './charts/renderer';
import { kubectlReader } from './cluster';
import { disk } from './disk';

export const nodePlatform: Platform = {
  version: VERSION,
  disk,
  readRevision,
  rendererFor,
  cluster: kubectlReader,
  ruleLink,
};
