// Runs the real Helm on each chart of schemas/declarations-charts.json, at the commit that its row names.
// It rewrites the row's defaults, and records in test/helm/table-verdicts.json what Helm prints for each set of values
// there. `npm test` then holds the row's conditions and names to those verdicts.
// Usage: npm run schemas:charts -- FOLDER [CHART…], where FOLDER/OWNER/REPOSITORY is a clone of each repository.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { claimsPrinted } from '../test/helm/printed';

const TABLE = 'schemas/declarations-charts.json';
const VERDICTS = 'test/helm/table-verdicts.json';
const [clones, ...chosen] = process.argv.slice(2);
if (!clones) throw new Error('Name the folder that holds the clones.');

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const rows = readJson(TABLE);
const verdicts = readJson(VERDICTS);
const scratch = mkdtempSync(join(tmpdir(), 'kubestow-table-'));
const rowOf = (chart) => rows.find((row) => row.chart === chart);

/** A source reads `owner/repository commit: folder`. */
function sourceOf(row) {
  const [, repository, commit, folder] = /^(\S+) (\w+): (\S+)/.exec(row.source);
  return { repository, commit, folder };
}

/** A dependency comes from its own row, or from beside the chart. One that is in neither place is left out. */
function extract({ repository, commit, folder }, target) {
  mkdirSync(target, { recursive: true });
  const git = (...args) => execFileSync('git', ['-C', join(clones, repository), ...args], { maxBuffer: Infinity });
  execFileSync('tar', ['-x', '-C', target], { input: git('archive', `${commit}:${folder}`) });
  const siblings = String(git('ls-tree', '--name-only', `${commit}:${dirname(folder)}`)).split('\n');
  const manifest = parse(readFileSync(join(target, 'Chart.yaml'), 'utf8'));
  // A schema may name a URL, which Helm would fetch.
  for (const name of ['charts', 'values.schema.json']) rmSync(join(target, name), { recursive: true, force: true });
  manifest.dependencies = (manifest.dependencies ?? []).flatMap(({ name, condition }) => {
    const beside = siblings.includes(name) && { repository, commit, folder: `${dirname(folder)}/${name}` };
    const source = beside || (rowOf(name) && sourceOf(rowOf(name)));
    return source ? { name, condition, version: extract(source, join(target, 'charts', name)) } : [];
  });
  writeFileSync(join(target, 'Chart.yaml'), stringify(manifest));
  return manifest.version;
}

function template(folder, values, ...flags) {
  const args = ['template', 'shop', folder, '--namespace=apps', '--kube-version=1.34.0', '--skip-tests', '--values=-'];
  const options = { input: JSON.stringify(values), encoding: 'utf8', maxBuffer: Infinity } as const;
  return execFileSync('helm', [...args, `--kubeconfig=${join(scratch, 'none')}`, ...flags], options);
}

/** The values as the templates see them, with those of every dependency. */
function defaultValues(source, target) {
  extract(source, target);
  rmSync(join(target, 'templates'), { recursive: true });
  mkdirSync(join(target, 'templates'));
  writeFileSync(join(target, 'templates', 'values.yaml'), 'values: {{ toJson .Values }}\n');
  return parse(template(target, {}, '--show-only=templates/values.yaml')).values;
}

function resolvePath(site, path) {
  if (path.startsWith('/')) return path.slice(1).split('.');
  if (path.startsWith('../')) return resolvePath(site.slice(0, -1), path.slice(3));
  return [...site, ...path.split('.')];
}

const PATH_KEYS = ['size', 'storageClass', 'accessModes', 'accessMode', 'replicas', 'instances', 'when', 'keep'];
const PATTERN_KEYS = ['name', 'statefulSet', 'deployment', 'whenDeleted', 'whenScaled'];

/** Every path of values that a row reads. */
function pathsOf({ claims = [], subcharts = {} }) {
  const own = claims.flatMap((claim) => {
    const inPatterns = PATTERN_KEYS.flatMap((key) => [claim[key] ?? []].flat())
      .flatMap((pattern) => [...pattern.matchAll(/\{\??([^$}][^}]*)\}/g)])
      .map(([, part]) => part);
    const paths = [...PATH_KEYS.flatMap((key) => claim[key] ?? []), ...inPatterns];
    // A condition such as `!/sentinel.enabled` or `type!=pvc` reads the path in it.
    return paths.map((path) => resolvePath(claim.at.split('[]')[0].split('.'), path.replace(/^!|!?=.*/g, '')));
  });
  const lists = claims.filter(({ at }) => at.endsWith('[]')).map(({ at }) => at.slice(0, -2).split('.'));
  const below = Object.entries(subcharts).flatMap(([key, chart]) =>
    [['enabled'], ...pathsOf(rowOf(chart))].map((path) => [key, ...path]),
  );
  return [...own, ...lists, ...below];
}

const isUnset = (value) => [undefined, null, ''].includes(value) || (typeof value === 'object' && !value.length);

function pick(values, paths) {
  const picked = {};
  for (const path of paths) {
    const value = path.reduce((inner, key) => inner?.[key], values);
    if (isUnset(value)) continue;
    path.slice(0, -1).reduce((inner, key) => (inner[key] ??= {}), picked)[path.at(-1)] = value;
  }
  return picked;
}

try {
  for (const row of rows.filter(({ chart, claims }) => claims && (chosen.length === 0 || chosen.includes(chart)))) {
    const source = sourceOf(row);
    const folder = join(scratch, row.chart);
    row.version = extract(source, folder);
    row.source = `${source.repository} ${source.commit}: ${source.folder}`;
    const values = defaultValues(source, `${folder}-values`);
    row.defaults = pick(values, pathsOf(row));
    const at = (top, path) => JSON.stringify(path.reduce((inner, key) => inner?.[key], top));
    for (const earlier of row.earlier ?? []) {
      const then = defaultValues({ ...source, commit: earlier.commit }, `${folder}-${earlier.commit}`);
      const changed = pathsOf(row).filter((path) => at(then, path) !== at(values, path));
      earlier.defaults = pick(then, changed);
    }
    const { needs = {}, cases } = verdicts[row.chart];
    for (const one of cases) one.claims = claimsPrinted(template(folder, { ...needs, ...one.values }), 'apps');
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
writeFileSync(TABLE, JSON.stringify(rows));
writeFileSync(VERDICTS, JSON.stringify(verdicts));
execFileSync('npx', ['prettier', '--write', TABLE, VERDICTS]);
