// What a chart makes of its values: by its row, by its templates if it is in the project, and else by their shape.
import type { Field } from '../../model/field';
import { readAppTemplate } from './app-template';
import { applyRow } from './apply-row';
import { fieldOf, isKnown, merged, textOf, withActionsFilled, withDefaults } from './compose';
import { localChartAt, noteUnreadKeys } from './local-chart';
import { Output, type Subject } from './output';
import { sitesAt } from './paths';
import { valuesOf, type Release } from './releases';
import { rowForChart, type Row } from './rows';
import { readShapes } from './shapes';
import type { Surroundings } from './surroundings';

export interface ChartContext {
  readonly rows: readonly Row[];
  readonly around: Surroundings;
}

type Chart = Omit<Release, 'layers'> & {
  /** What its parent chart calls it. */
  readonly alias?: string;
  /** Only the name of a file or folder says which chart it is. */
  readonly isGuess?: boolean;
};

/** The name that `helm create` and nearly every chart give to a release's objects. */
function fullnameOf(values: Field, { name: release, alias, chart }: Chart, length = 63): string {
  const name = textOf(values.get('nameOverride')) ?? alias ?? chart ?? '{{ .Chart.Name }}';
  const whole = textOf(values.get('fullnameOverride')) ?? (release.includes(name) ? release : `${release}-${name}`);
  return isKnown(whole) ? whole.slice(0, length).replace(/-$/, '') : whole;
}

function readChart(given: Field, chart: Chart, output: Output, context: ChartContext, depth = 0): void {
  const { rows, around } = context;
  const local = chart.folder === undefined ? undefined : localChartAt(chart.folder, around);
  const named = rowForChart(rows, chart.chart ?? '', chart.repository);
  const bySignature = rows.find(({ signature }) => signature?.some((path) => sitesAt(given, path).length > 0));
  const row = local?.row ?? named ?? bySignature;
  const isGuess =
    row !== undefined &&
    !local &&
    (row === named ? chart.isGuess === true && row !== bySignature : !output.subject.isUninstalled);
  const node = withDefaults(merged(local?.values, given.node), row?.defaults ?? {}, chart.at.span);
  const root = fieldOf(node);
  const variables = {
    name: chart.name,
    release: chart.name,
    namespace: chart.namespace ?? '{{ .Release.Namespace }}',
    chart: textOf(root.get('nameOverride')) ?? chart.alias ?? local?.name ?? chart.chart,
    fullname: fullnameOf(root, { ...chart, chart: local?.name ?? chart.chart }, row?.fullnameLength),
  };
  const reader = chart.chart && row === named ? `the chart ${chart.chart}` : 'the chart';
  const rowContext = { root, variables, output, reader, isGuess };
  // Other charts are built on the same library, but only app-template names its objects after the release alone.
  if (row?.reader === 'app-template' && !isGuess) return readAppTemplate(rowContext, chart.version);
  if (row) applyRow(row, rowContext);
  if (local) noteUnreadKeys(root, local, output);

  const subcharts = [
    ...Object.entries(row?.subcharts ?? {}).map(([key, name]) => ({ key, chart: name, repository: chart.repository })),
    ...(local?.dependencies ?? []),
  ];
  for (const { key, ...subchart } of depth < 3 ? subcharts : []) {
    const values = root.get(key);
    const conditions = 'condition' in subchart ? (subchart.condition?.split(',') ?? []) : [`${key}.enabled`];
    const isOn = conditions.map((path) => sitesAt(root, path.trim())[0]?.boolean).find((on) => on !== undefined);
    const own = {
      name: chart.name,
      namespace: chart.namespace,
      at: values.node ? values : chart.at,
      alias: key,
      isGuess,
    };
    if (isOn !== false) readChart(values, { ...own, ...subchart }, output, context, depth + 1);
    output.covered.add(values.node);
  }
  readShapes(root, { output, isCertain: row?.repository !== undefined && !isGuess });
}

export function declareRelease(
  release: Release & Pick<Chart, 'isGuess'>,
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
