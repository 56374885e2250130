// What teams run today: `kustomize build` or `helm template` on each root, two at a time, piped to kubeconform.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { parse } from 'yaml';
import { companionsPath } from '../install/companions';
import { kubeconform } from './kubeconform';

// These match `https://example.com/base`, `git@example.com:a/b` and `github.com/a/b?ref=v1`.
const REMOTE = /^\S*(?::\/\/|@|(?:github|gitlab)\.com|bitbucket\.org)\S*$/;
// This matches `"$ref": "https://example.com/schema.json"`, which Helm would download.
const REMOTE_SCHEMA = /"\$(?:ref|id)"\s*:\s*"http/;
const PATH_KEYS = `resources bases components patches patchesStrategicMerge patchesJson6902 crds configurations openapi
  transformers generators validators replacements configMapGenerator secretGenerator`.split(/\s+/);

function readYaml(path) {
  try {
    return parse(readFileSync(path, 'utf8'), { uniqueKeys: false }) ?? {};
  } catch {
    return undefined;
  }
}

const stringsIn = (value) => (value instanceof Object ? Object.values(value).flatMap(stringsIn) : [String(value)]);

/** The kustomizations that no other includes, and that need no network. */
function kustomizeRoots(repository) {
  const files = globSync('**/{kustomization.yaml,kustomization.yml,Kustomization}', {
    cwd: repository,
    absolute: true,
    dot: true,
  });
  const written = new Map(files.map((file) => [dirname(file), readYaml(file)]));
  const pathsIn = (folder) => PATH_KEYS.flatMap((key) => stringsIn(written.get(folder)?.[key] ?? []));
  const basesOf = (folder) =>
    pathsIn(folder)
      .map((path) => resolve(folder, path))
      .filter((base) => written.has(base));
  const isOffline = (folder, above = []) =>
    written.get(folder) !== undefined &&
    !above.includes(folder) &&
    !written.get(folder).helmCharts &&
    !pathsIn(folder).some((path) => REMOTE.test(path)) &&
    basesOf(folder).every((base) => isOffline(base, [...above, folder]));
  const included = new Set([...written.keys()].flatMap(basesOf));
  return [...written.keys()].filter(
    (folder) => !included.has(folder) && written.get(folder)?.kind !== 'Component' && isOffline(folder),
  );
}

/** Each chart that has its dependencies, once for each values file beside its own. */
function chartRoots(repository) {
  const charts = globSync('**/Chart.yaml', { cwd: repository, absolute: true }).map(dirname);
  const isOffline = (chart) =>
    (readYaml(join(chart, 'Chart.yaml'))?.dependencies ?? []).every(({ name }) =>
      existsSync(join(chart, 'charts', name)),
    ) &&
    globSync('**/*.json', { cwd: chart, absolute: true }).every(
      (file) => !REMOTE_SCHEMA.test(readFileSync(file, 'utf8')),
    );
  return charts
    .filter((chart) => !charts.includes(dirname(dirname(chart))) && isOffline(chart))
    .flatMap((chart) => {
      const files = globSync('values-*.yaml', { cwd: chart, absolute: true });
      return files.length > 0 ? files.map((file) => [chart, '--values', file]) : [[chart]];
    });
}

const quoted = (words) => words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');

/** Both sides of the comparison find the same `helm` with this. */
export const withTools = () => ({ PATH: companionsPath(), KUBECONFIG: devNull });

export function pipelineOf(repository) {
  const check = quoted([...kubeconform(), '-ignore-missing-schemas']);
  const commands = [
    ...kustomizeRoots(repository).map((root) => ['kustomize', 'build', root]),
    ...chartRoots(repository).map((words) => ['helm', 'template', ...words]),
  ].map((words) => `${quoted(words)} | ${check}`);
  const run = () => {
    const start = performance.now();
    const { error } = spawnSync('xargs', ['-0', '-P2', '-n1', 'sh', '-c'], {
      input: commands.join('\0'),
      env: { ...process.env, ...withTools(), GIT_ALLOW_PROTOCOL: 'none' },
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    if (error) throw error;
    return { time: performance.now() - start };
  };
  return { roots: commands.length, run };
}
