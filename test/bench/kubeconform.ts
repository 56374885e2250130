// kubeconform, offline, with strict schemas of just the two kinds.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolsDirectory } from '../../scripts/lib/tools.mjs';
import { BENCH_KINDS, schemaOfKind } from './peer';

export const KUBECONFORM_VERSION = '0.8.0';

/** The program and its arguments, up to the paths. */
export function kubeconform() {
  const folder = join(toolsDirectory, 'kubeconform');
  const program = join(folder, 'kubeconform');
  if (!existsSync(program))
    execFileSync('go', ['install', `github.com/yannh/kubeconform/cmd/kubeconform@v${KUBECONFORM_VERSION}`], {
      env: { ...process.env, GOBIN: folder },
      stdio: ['ignore', 2, 2],
    });
  for (const kind of BENCH_KINDS)
    writeFileSync(join(folder, `${kind.toLowerCase()}.json`), JSON.stringify(schemaOfKind(kind)));
  return [program, '-strict', '-schema-location', join(folder, '{{ .ResourceKind }}.json')];
}
