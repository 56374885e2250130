// A chart in memory, with each dependency taken from where it is at hand: vendored, in the repository, or in the cache.
import satisfies from 'semver/functions/satisfies';
import { parse } from 'yaml';
import { childOf, isInside, resolveUri, type RemoteChart } from '../../service';
import { unpack, UnusableChart, type ChartFiles } from './archive';
import { archivePathOf, digestOf, readCached } from './cache';

const MAX_DEPTH = 10;

export interface Dependency {
  readonly name: string;
  /** Its alias, or else its name. Its values lie under this key. */
  readonly key: string;
  /** Paths of values, with commas between them. The first that is set says whether it is enabled. */
  readonly condition: string;
  /** Unless its condition is set, these keys under `tags` say so. */
  readonly tags: readonly string[];
  readonly chart: Chart | undefined;
  /** Set if it must be pulled, or has been. */
  readonly remote?: RemoteChart;
}

export interface Chart {
  readonly name: string;
  readonly version: string;
  /** Without those under `charts/`. */
  readonly files: ChartFiles;
  readonly dependencies: readonly Dependency[];
  /** The URI of its folder, unless it comes from an archive. */
  readonly folder: string | undefined;
  readonly digest: string;
}

/** Where a chart's files come from. */
interface Source {
  readonly folder?: string;
  readonly repository?: string;
  readonly readFolder?: (folder: string) => ChartFiles;
  readonly depth: number;
}

type Texts = Readonly<Record<string, unknown>>;

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Every scalar stays text, so that version 1.10 is not 1.1. Helm itself reports a file that does not parse. */
function textsIn(files: ChartFiles, name: string): Texts {
  try {
    return {
      ...parse(files.get(name)?.toString() ?? '', { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' }),
    };
  } catch {
    return {};
  }
}

function dependenciesIn(files: ChartFiles, ...names: string[]): Texts[] {
  const lists = names.map((name) => textsIn(files, name).dependencies);
  return lists.flatMap((list) => (Array.isArray(list) ? list.map((item) => ({ ...item })) : []));
}

/** The charts under `charts/`, as folders or archives. */
function vendoredIn(files: ChartFiles, source: Source): Chart[] {
  const depth = source.depth + 1;
  const folders = new Map<string, ChartFiles>();
  const charts: Chart[] = [];
  for (const [path, content] of files) {
    const [top, name = '', ...rest] = path.split('/');
    // Helm passes over what starts with a dot or an underscore.
    if (top !== 'charts' || /^[._]/.test(name)) continue;
    if (rest.length > 0) folders.set(name, (folders.get(name) ?? new Map()).set(rest.join('/'), content));
    else if (name.endsWith('.tgz')) charts.push(chartOf(unpack(content, path), { depth }));
  }
  for (const [name, own] of folders) {
    const folder = source.folder && childOf(`${source.folder}/charts`, name);
    if (own.has('Chart.yaml')) charts.push(chartOf(own, { ...source, folder, depth }));
  }
  return charts;
}

export function pulledChart(remote: RemoteChart, depth = 0): Chart | undefined {
  const archive = readCached(archivePathOf(remote));
  return archive && chartOf(unpack(archive, `the cached chart ${remote.name}`), { depth });
}

/** The chart that a `file://` repository names. */
function chartBeside(path: string, source: Source): Chart | undefined {
  const { folder: from, repository, readFolder } = source;
  if (!from || !repository || !readFolder) return undefined;
  const folder = resolveUri(from, path).replace(/\/$/, '');
  if (!isInside(repository, folder)) throw new UnusableChart(`its dependency ${path} lies outside the repository`);
  const files = readFolder(folder);
  return files.has('Chart.yaml') ? chartOf(files, { ...source, folder, depth: source.depth + 1 }) : undefined;
}

const fits = (version: string, range: string): boolean =>
  range === '' || version === range || satisfies(version, range.replaceAll(',', ' '), { loose: true });

function dependencyOf(entry: Texts, vendored: readonly Chart[], locked: readonly Texts[], source: Source): Dependency {
  const name = textOf(entry.name);
  const range = textOf(entry.version);
  const repository = textOf(entry.repository);
  const tags = Array.isArray(entry.tags) ? entry.tags.map(textOf) : [];
  const known = { name, key: textOf(entry.alias) || name, condition: textOf(entry.condition), tags };
  // An archive of another version is left over from before the version was edited. A folder is put there on purpose.
  const takesAnyVersion = (chart: Chart): boolean => repository === '' || !source.folder || chart.folder !== undefined;
  const named = vendored.filter((chart) => chart.name === name);
  const copy = named.find(({ version }) => fits(version, range)) ?? named.find(takesAnyVersion);
  if (repository.startsWith('file://'))
    return { ...known, chart: chartBeside(repository.slice('file://'.length), source) ?? copy };
  if (copy || repository === '') return { ...known, chart: copy };
  const pinned = locked.find((lock) => lock.name === name && fits(textOf(lock.version), range));
  const remote = { repository, name, version: pinned ? textOf(pinned.version) : range };
  return { ...known, remote, chart: pulledChart(remote, source.depth + 1) };
}

/** Files such as `values-prod.yaml`, `values/prod.yaml`, `ci/full-values.yaml` and `README.md`. */
const NOT_READ_BY_HELM = /^(?:ci\/|values\/|(?!values\.yaml$)[^/]*values[^/]*\.ya?ml$|[^/]*\.md$)/;

/** Leaving out what no template reads means that an edit of one environment's values renders no other environment. */
function filesThatCount(all: ChartFiles): [string, Buffer][] {
  const own = [...all].filter(([path]) => !path.startsWith('charts/'));
  const readsFiles = own.some(([path, content]) => path.startsWith('templates/') && content.includes('.Files'));
  return readsFiles ? own : own.filter(([path]) => !NOT_READ_BY_HELM.test(path));
}

export function chartOf(all: ChartFiles, source: Source): Chart {
  if (source.depth > MAX_DEPTH) throw new UnusableChart(`its dependencies are more than ${MAX_DEPTH} levels deep`);
  const { name, version } = textsIn(all, 'Chart.yaml');
  const vendored = vendoredIn(all, source);
  const locked = dependenciesIn(all, 'Chart.lock', 'requirements.lock');
  const listed = dependenciesIn(all, 'Chart.yaml', 'requirements.yaml').map((entry) =>
    dependencyOf(entry, vendored, locked, source),
  );
  const unlisted = vendored
    .filter((chart) => !listed.some((dependency) => dependency.name === chart.name))
    .map((chart) => ({ name: chart.name, key: chart.name, condition: '', tags: [], chart }));
  const dependencies = [...listed, ...unlisted];
  const own = filesThatCount(all).sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = digestOf([...own.flat(), ...dependencies.map(({ chart }) => chart?.digest ?? '')]);
  return {
    name: textOf(name),
    version: textOf(version),
    files: new Map(own),
    dependencies,
    folder: source.folder,
    digest,
  };
}

/** A chart and all its dependencies that are at hand, each with the keys that lead to its values. */
export function* familyOf(
  chart: Chart,
  keys: readonly string[] = [],
): Generator<{ chart: Chart; keys: readonly string[] }> {
  yield { chart, keys };
  for (const dependency of chart.dependencies)
    if (dependency.chart) yield* familyOf(dependency.chart, [...keys, dependency.key]);
}
