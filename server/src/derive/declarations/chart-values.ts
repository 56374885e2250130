// What a chart that is not rendered makes of its values: by its row in the table, and else by their shape.
import coerce from 'semver/functions/coerce';
import type { Field } from '../../model/field';
import type { Node } from '../../syntax/nodes';
import type { WrittenRelease } from '../helm/built-release';
import { readAppTemplate } from './app-template';
import { applyRow } from './apply-row';
import { chartManifestIn, type ListedDependency } from './chart-manifest';
import {
  amended,
  compose,
  fieldOf,
  isKnown,
  merged,
  textOf,
  withActionsFilled,
  withDefaults,
  type Draft,
} from './compose';
import { Output, type Subject } from './output';
import { asText, expand, sitesAt } from './paths';
import { UNKNOWN_NAMESPACE, valuesOf } from './releases';
import { rowForChart, type Row } from './rows';
import { readShapes } from './shapes';
import type { Surroundings } from './surroundings';

export interface ChartContext {
  readonly rows: readonly Row[];
  readonly around: Surroundings;
  /** The chart is rendered, but without these dependencies, so only they are declared. */
  readonly onlyDependencies?: readonly string[];
}

type Chart = Omit<WrittenRelease, 'layers'> & {
  /** What its parent chart calls it. */
  readonly alias?: string;
  /** The keys that lead to its values, from those of the release. */
  readonly keys?: readonly string[];
  /** Only the name of a file or folder says which chart it is. */
  readonly isGuess?: boolean;
};

const MAX_DEPTH = 3;

/** The name that `helm create` and nearly every chart give to a release's objects, unless it is overridden. */
function basenameOf(values: Field, { name: release, alias, chart }: Chart): string {
  const name = textOf(values.get('nameOverride')) ?? alias ?? chart ?? '{{ .Chart.Name }}';
  return release.includes(name) ? release : `${release}-${name}`;
}

const shortened = (name: string, length = 63): string =>
  isKnown(name) ? name.slice(0, length).replace(/-$/, '') : name;

/** A dependency's values stay below its keys, so that the same block of two dependencies has two paths. */
function valuesOfChart(node: Node | undefined, { keys = [], at }: Chart): Field {
  const nested = compose(
    keys.reduceRight<Draft>((inner, key) => ({ [key]: inner }), fieldOf(node)),
    node ?? at.span,
  );
  return keys.reduce((field, key) => field.get(key), fieldOf(keys.length > 0 ? nested : node));
}

function valuesWithDefaults(given: Field, row: Row | undefined, chart: Chart): Field {
  const { version, at } = chart;
  const asked = coerce(version);
  const earlier = row?.earlier?.filter(({ before }) => asked !== null && asked.compare(before) < 0) ?? [];
  const layers = [...earlier.map(({ defaults }) => defaults), row?.defaults ?? {}];
  return valuesOfChart(
    layers.reduce((node, defaults) => withDefaults(node, defaults, at.span), given.node),
    chart,
  );
}

/** A row's default sizes are those of one version, and another major version may have others. */
function isOtherMajor(row: Row | undefined, { version }: Chart): boolean {
  const asked = coerce(version);
  const known = coerce(row?.version);
  return asked !== null && known !== null && asked.major !== known.major;
}

function rowOf(
  given: Field,
  chart: Chart,
  rows: readonly Row[],
  output: Output,
): { row?: Row; isGuess: boolean; isNamed: boolean } {
  const named = rowForChart(rows, chart.chart ?? '', chart.repository);
  const bySignature = rows.find(({ signature }) => signature?.some((path) => sitesAt(given, path).length > 0));
  if (named) return { row: named, isGuess: chart.isGuess === true && named !== bySignature, isNamed: true };
  return { row: bySignature, isGuess: bySignature !== undefined && !output.subject.isUninstalled, isNamed: false };
}

/** Helm hands `global` down to every dependency. */
function valuesOfDependency(root: Field, key: string, at: Field): Field {
  const own = root.get(key);
  const global = merged(own.get('global').node, root.get('global').node);
  return global ? fieldOf(compose(amended(own, { global: fieldOf(global) }), own.node ?? at.span)) : own;
}

function readDependencies(
  root: Field,
  dependencies: readonly ListedDependency[],
  parent: Chart,
  output: Output,
  context: ChartContext,
  depth: number,
): void {
  const { name, namespace, isGuess, keys = [] } = parent;
  for (const { key, condition = '', ...dependency } of depth < MAX_DEPTH ? dependencies : []) {
    const written = root.get(key);
    const switches = condition.split(',').map((path) => sitesAt(root, path.trim())[0]?.boolean);
    const chart = {
      ...dependency,
      name,
      namespace,
      isGuess,
      alias: key,
      keys: [...keys, key],
      at: written.node ? written : parent.at,
    };
    const isWanted = depth > 0 || context.onlyDependencies?.includes(key) !== false;
    if (isWanted && switches.find((isOn) => isOn !== undefined) !== false)
      readChart(valuesOfDependency(root, key, parent.at), chart, output, context, depth + 1);
    output.covered.add(written.node);
  }
}

function readChart(given: Field, chart: Chart, output: Output, context: ChartContext, depth = 0): void {
  const { rows, around } = context;
  const manifest = chart.folder === undefined ? undefined : chartManifestIn(around.files, chart.folder);
  if (manifest) {
    // A chart in the project may share its name with a public one, so no row of the table is about it.
    const root = valuesOfChart(merged(valuesOf(around.valuesIn(`${manifest.folder}/values.yaml`)), given.node), chart);
    readDependencies(root, manifest.dependencies, { ...chart, isGuess: false }, output, context, depth);
    if (depth > 0 || !context.onlyDependencies) readShapes(root, { output, isCertain: false });
    return;
  }

  const { row, isGuess, isNamed } = rowOf(given, chart, rows, output);
  const root = valuesWithDefaults(given, row, chart);
  const fromRow = (patterns: Row['namespace']): string | undefined =>
    asText(expand({ root, site: root, variables: {} }, patterns));
  const basename = shortened(basenameOf(root, chart), row?.fullnameLength);
  const variables = {
    name: chart.name,
    release: chart.name,
    namespace: chart.namespace ?? UNKNOWN_NAMESPACE,
    chart: textOf(root.get('nameOverride')) ?? chart.alias ?? chart.chart,
    basename,
    fullname: shortened(
      fromRow(row?.fullname) ?? textOf(root.get('fullnameOverride')) ?? basename,
      row?.fullnameLength,
    ),
  };
  const reader = chart.chart && isNamed ? `the chart ${chart.chart}` : 'the chart';
  const rowContext = { root, variables, output, reader, isGuess, hasOtherDefaults: isOtherMajor(row, chart) };
  // Other charts are built on the same library, but only app-template names its objects after the release alone.
  if (row?.reader === 'app-template' && !isGuess) return readAppTemplate(rowContext, chart.version);
  if (row) output.inNamespace(fromRow(row.namespace), () => applyRow(row, rowContext));

  const subcharts = Object.entries(row?.subcharts ?? {}).map(([key, name]) => ({
    key,
    chart: name,
    repository: chart.repository,
    condition: `${key}.enabled`,
  }));
  readDependencies(root, subcharts, { ...chart, isGuess }, output, { rows, around }, depth);
  readShapes(root, { output, isCertain: row?.repository !== undefined && !isGuess });
}

export function declareRelease(
  release: WrittenRelease & Pick<Chart, 'isGuess'>,
  subject: Omit<Subject, 'name' | 'namespace' | 'by'>,
  context: ChartContext,
): Output {
  const { name, namespace, layers } = release;
  const partial = subject.partial || layers.includes(undefined);
  const output = new Output({ ...subject, name, namespace, by: 'chart', partial });
  const known = new Map([
    ['.Release.Name', name],
    ['.Release.Namespace', namespace],
  ]);
  const values = valuesOf(layers);
  readChart(fieldOf(values && withActionsFilled(values, known)), release, output, context);
  return output;
}
