// The resources that install a chart, and the values that they give it.
import type { Field } from '../../model/field';
import { concealedTree } from '../../model/secrets';
import type { Node } from '../../syntax/nodes';
import { folderOf, resolveUri } from '../../text/uris';
import { documentsIn } from '../kustomize/embedded';
import { compose, fieldOf, isKnown, merged, readAs, textOf, type Draft } from './compose';
import type { Surroundings } from './surroundings';

export interface Release {
  /** Where the chart is named. */
  readonly at: Field;
  readonly chart: string | undefined;
  /** Any text that names the chart's publisher. */
  readonly repository: string;
  readonly version?: string;
  /** The folder of a chart that is in the project. */
  readonly folder?: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** The lowest first. Undefined stands for values that cannot be read. */
  readonly layers: readonly (Node | undefined)[];
}

export const UNKNOWN_RELEASE = '{{ .Release.Name }}';

export const lastSegment = (path: string | undefined): string | undefined => path?.split('/').findLast(Boolean);

const inline = (values: Field): (Node | undefined)[] =>
  values.node?.type === 'map' ? [values.node] : values.present ? [undefined] : [];

/** Values that are written in a string. */
function embedded({ node, present }: Field): readonly (Node | undefined)[] {
  if (node?.type !== 'scalar' || !present) return inline(fieldOf(node));
  return documentsIn(node)?.map((document) => (document.type === 'map' ? document : undefined)) ?? [undefined];
}

/** One value at a path in Helm's `--set` form. An index into a list cannot be followed. */
function valueAt(path: string | undefined, value: Field): Node | undefined {
  if (!path || !isKnown(path) || path.includes('[')) return undefined;
  const typed = /^(?:true|false)$/.test(value.string ?? '') ? readAs(value, value.string === 'true') : value;
  const keys = path.split(/(?<!\\)\./).map((key) => key.replaceAll('\\.', '.'));
  return compose(
    keys.reduceRight<Draft>((inner, key) => ({ [key]: inner }), typed),
    value.span,
  );
}

function valuesFrom(reference: Field, around: Surroundings): readonly (Node | undefined)[] {
  const holder = around.nearby(reference.get('kind').string, reference.get('name').string);
  const key = reference.get('valuesKey').string ?? 'values.yaml';
  const isSecret = holder?.get('kind').string === 'Secret';
  const isReadable = holder && !holder.get('sops').present;
  const text = isReadable ? holder.get(isSecret ? 'stringData' : 'data').get(key) : undefined;
  const shown = (node: Node | undefined): Node | undefined =>
    node && isSecret ? concealedTree(node, reference.get('name').string ?? '', key, reference.get('name').span) : node;
  const target = reference.get('targetPath').string;
  if (target === undefined) return text?.present ? embedded(text).map(shown) : [undefined];
  // A single value from elsewhere leaves the rest known.
  if (!text?.present) return [valueAt(target, fieldOf(compose('{{ valuesFrom }}', reference.keySpan)))];
  return [shown(valueAt(target, text))];
}

type ChartName = Pick<Release, 'at' | 'chart' | 'repository' | 'version' | 'folder'>;

function chartOfFluxSpec(spec: Field, around: Surroundings): ChartName {
  const at = spec.get('chart');
  const source = spec.get('sourceRef');
  const kind = source.get('kind').string;
  const name = source.get('name').string;
  return {
    at,
    chart: lastSegment(at.string),
    repository: `${name} ${around.nearby(kind, name)?.at('spec.url').string ?? ''}`,
    version: spec.get('version').quantityText,
    folder: kind === 'HelmRepository' ? undefined : around.chartFolder(at.string),
  };
}

function chartOfFluxReference(reference: Field, around: Surroundings): ChartName {
  const kind = reference.get('kind').string;
  const at = reference.get('name');
  const spec = around.anywhere(kind, at.string)?.get('spec');
  if (spec && kind === 'HelmChart') return { ...chartOfFluxSpec(spec, around), at };
  const url = spec?.get('url').string;
  const version = spec?.at('ref.semver').quantityText ?? spec?.at('ref.tag').quantityText;
  // A repository that is not in the files is usually named after its chart.
  return { at, chart: lastSegment(url) ?? at.string, repository: url ?? '', version };
}

function fluxRelease(root: Field, around: Surroundings): Release[] {
  const spec = root.get('spec');
  const [name = UNKNOWN_RELEASE, target] = [textOf(root.at('metadata.name')), textOf(spec.get('targetNamespace'))];
  const chart = spec.get('chartRef').present
    ? chartOfFluxReference(spec.get('chartRef'), around)
    : chartOfFluxSpec(spec.at('chart.spec'), around);
  const references = spec.get('valuesFrom').items;
  const read = (hasTarget: boolean): (Node | undefined)[] =>
    references
      .filter((item) => item.get('targetPath').present === hasTarget)
      .flatMap((item) => valuesFrom(item, around));
  const files = spec.at('chart.spec.valuesFiles').items.flatMap(({ string }) => around.valuesFromTop(string));
  return [
    {
      ...chart,
      name: textOf(spec.get('releaseName')) ?? (target ? `${target}-${name}` : name),
      namespace: target ?? textOf(root.at('metadata.namespace')),
      layers: [...files, ...read(false), ...inline(spec.get('values')), ...read(true)],
    },
  ];
}

function argoReleases(application: Field, around: Surroundings): Release[] {
  const spec = application.get('spec');
  return [spec.get('source'), ...spec.get('sources').items].flatMap((source) => {
    const helm = source.get('helm');
    const chart = source.get('chart');
    const url = source.get('repoURL');
    const folder = chart.present ? undefined : around.chartFolder(source.get('path').string);
    if (!chart.present && !folder && !helm.present) return [];
    const file = (path: string | undefined): readonly (Node | undefined)[] => {
      const fromTop = /^(?:\$[\w-]+)?\/(.*)/.exec(path ?? '')?.[1];
      if (fromTop !== undefined) return around.valuesFromTop(fromTop);
      return folder && path ? around.valuesIn(resolveUri(folder, path)) : [undefined];
    };
    const object = helm.get('valuesObject');
    const at = [chart, source.get('path'), url].find(({ string }) => string && string !== '.') ?? source;
    return {
      at,
      chart: lastSegment(at.string),
      repository: url.string ?? '',
      version: chart.present ? source.get('targetRevision').quantityText : undefined,
      folder,
      name: textOf(helm.get('releaseName')) ?? textOf(application.at('metadata.name')) ?? UNKNOWN_RELEASE,
      namespace: textOf(spec.at('destination.namespace')),
      layers: [
        ...helm.get('valueFiles').items.flatMap((item) => file(textOf(item))),
        ...(object.present ? inline(object) : embedded(helm.get('values'))),
        ...helm.get('parameters').items.map((item) => valueAt(textOf(item.get('name')), item.get('value'))),
      ],
    };
  });
}

/** The chart controller of k3s and RKE2. */
function rancherRelease(root: Field): Release[] {
  const spec = root.get('spec');
  return [
    {
      at: spec.get('chart'),
      chart: lastSegment(spec.get('chart').string),
      repository: spec.get('repo').string ?? spec.get('chart').string ?? '',
      version: spec.get('version').quantityText,
      name: textOf(root.at('metadata.name')) ?? UNKNOWN_RELEASE,
      namespace: textOf(spec.get('targetNamespace')) ?? textOf(root.at('metadata.namespace')),
      layers: [
        ...embedded(spec.get('valuesContent')),
        ...(spec.get('valuesSecrets').empty ? [] : [undefined]),
        ...spec.get('set').entries.map((value) => valueAt(value.name, value)),
      ],
    },
  ];
}

export function kustomizationReleases(root: Field, around: Surroundings): Release[] {
  const folder = folderOf(around.uri);
  const file = ({ string }: Field): readonly (Node | undefined)[] =>
    string ? around.valuesIn(resolveUri(folder, string)) : [];
  return root.get('helmCharts').items.map((item) => {
    const at = item.get('name');
    const home = resolveUri(folder, `${root.at('helmGlobals.chartHome').string ?? 'charts'}/${at.string}`);
    const written = file(item.get('valuesFile'));
    const given = inline(item.get('valuesInline'));
    const merge = item.get('valuesMerge').string;
    const own = merge === 'merge' ? [...given, ...written] : merge === 'replace' ? given : [...written, ...given];
    return {
      at,
      chart: at.string,
      repository: item.get('repo').string ?? '',
      version: item.get('version').quantityText,
      folder: item.get('repo').present ? undefined : home,
      name: textOf(item.get('releaseName')) ?? UNKNOWN_RELEASE,
      namespace: textOf(root.get('namespace')) ?? textOf(item.get('namespace')),
      layers: [...own, ...item.get('additionalValuesFiles').items.flatMap(file)],
    };
  });
}

type Installer = (root: Field, around: Surroundings) => Release[];

/** By group and kind. */
export const INSTALLERS: ReadonlyMap<string, Installer> = new Map<string, Installer>([
  ['helm.toolkit.fluxcd.io/HelmRelease', fluxRelease],
  ['argoproj.io/Application', argoReleases],
  ['argoproj.io/ApplicationSet', (root, around) => argoReleases(root.at('spec.template'), around)],
  ['helm.cattle.io/HelmChart', rancherRelease],
]);

export const valuesOf = (layers: Release['layers']): Node | undefined => layers.reduce(merged, undefined);
