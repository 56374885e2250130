// Flux and Argo CD, built from the Go modules that test/controllers/programs names into the tools cache.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GO_BUILD, GO_ENVIRONMENT } from './pulumi-engine.mjs';
import { toolsDirectory } from './tools.mjs';

const SOURCES = fileURLToPath(new URL('../../test/controllers/programs', import.meta.url));

/** The main package of each program, by the folder whose go.mod pins it. */
const PROGRAMS = {
  'flux-2.7-argocd-3.2': {
    'kustomize-controller': 'github.com/fluxcd/kustomize-controller',
    'helm-controller': 'github.com/fluxcd/helm-controller',
    'source-controller': 'github.com/fluxcd/source-controller',
    argocd: './argocd',
    helm: 'helm.sh/helm/v3/cmd/helm',
  },
  'flux-2.9': {
    'kustomize-controller': 'github.com/fluxcd/kustomize-controller',
    'helm-controller': 'github.com/fluxcd/helm-controller',
  },
};

/**
 * Builds what the cache lacks of one set of programs.
 * `bin` is their folder, and `sourceOf` gives the folder of a module that they were built from.
 */
export function gitopsTools(set) {
  const folder = join(toolsDirectory, set);
  const bin = join(folder, 'bin');
  const env = { ...process.env, ...GO_ENVIRONMENT };
  const go = (args) => execFileSync('go', args, { cwd: folder, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });

  // Go completes go.mod as it builds, so it works on a copy.
  if (!existsSync(folder)) cpSync(join(SOURCES, set), folder, { recursive: true });
  for (const [name, main] of Object.entries(PROGRAMS[set])) {
    if (existsSync(join(bin, name))) continue;
    console.error(`Building ${name} into ${bin}`);
    go([...GO_BUILD, '-ldflags=-s -w', '-o', join(bin, name), main]);
  }
  return { bin, sourceOf: (module) => go(['list', '-m', '-f', '{{.Dir}}', module]).trim() };
}
