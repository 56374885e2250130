import { delimiter } from 'node:path';
import { condaEnvironment } from '../../scripts/lib/tools.mjs';

/** PATH, followed by the programs that people use Kubestow with. */
export const companionsPath = () =>
  process.env.PATH +
  delimiter +
  condaEnvironment('companions', ['kubernetes-helm=4', 'kustomize=5', 'nvim=0.12', 'pre-commit=4']);
