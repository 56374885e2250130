// The resources that install a chart, and the values that they give it.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import type { Field } from '../../model/field';
import { concealedTree } from '../../model/secrets';
import type { Node } from '../../syntax/nodes';
import { folderOf, resolveUri } from '../../text/uris';
import type { WrittenRelease } from '../helm/built-release';
import type { RemoteChart } from '../helm/exchange';
import { documentsIn } from '../kustomize/embedded';
import { compose, fieldOf, isKnown, merged, textOf } from './compose';
import { valueAt } from './set-values';
import type { Surroundings } from './surroundings';

export const UNKNOWN_RELEASE = '{{ .Release.Name }}';
export const UNKNOWN_NAMESPACE = '{{ .Release.Namespace }}';

type Layers = WrittenRelease['layers'];

/** A chart may be named by its path or its address. */
export const lastSegment = (path: string | undefined): string | undefined => path?.split('/').findLast(Boolean);

const textsOf = (list: Field): string[] => list.items.flatMap(({ string }) => string ?? []);

function inline(values: Field): Layers {
  if (values.node?.type === 'map') return [values.node];
  return values.present ? [undefined] : [];
}

/** Undefined unless the files say all that is needed to pull the chart. Without a scheme, the address is a registry's. */
function remoteChart(
  repository: string | undefined,
  name: string | undefined,
  version: Field,
): RemoteChart | undefined {
  if (!repository || !name || version.isPlaceholder) return undefined;
  const address = /^\w+:\/\//.test(repository) ? repository : `oci://${repository}`;
  return { repository: address, name, version: version.quantityText ?? '' };
}

/** For an address that ends in the chart's name, such as `oci://ghcr.io/acme/charts/wiki`. */
const remoteChartAt = (url: string | undefined, version: Field): RemoteChart | undefined =>
  url?.startsWith('oci://') ? remoteChart(folderOf(url), lastSegment(url), version) : undefined;

/** Values that are written in a string. */
function embedded({ node, present }: Field): Layers {
  if (node?.type !== 'scalar' || !present) return inline(fieldOf(node));
  return documentsIn(node)?.map((document) => (document.type === 'map' ? document : undefined)) ?? [undefined];
}

function valuesFrom(reference: Field, around: Surroundings): Layers {
  const holder = around.nearby(reference.get('kind').string, reference.get('name').string);
  const key = reference.get('valuesKey').string ?? 'values.yaml';
  const isSecret = holder?.get('kind').string === 'Secret';
  const isReadable = holder && !holder.get('sops').present;
  const text = isReadable ? holder.get(isSecret ? 'stringData' : 'data').get(key) : undefined;
  const shown = (node: Node | undefined): Node | undefined =>
    node && isSecret ? concealedTree(node, reference.get('name').string ?? '', key, reference.get('name').span) : node;
  const target = reference.get('targetPath').string;
  if (target === undefined) return text?.present ? embedded(text).map(shown) : [undefined];
  if (target.includes('[')) return [undefined];
  // A single value from elsewhere leaves the rest known.
  if (!text?.present) return [valueAt(target, fieldOf(compose('{{ valuesFrom }}', reference.keySpan)), [])];
  return [shown(valueAt(target, text, []))];
}

type ChartName = Pick<WrittenRelease, 'at' | 'chart' | 'repository' | 'version' | 'folder' | 'remote'>;

function chartOfFluxSpec(spec: Field, around: Surroundings): ChartName {
  const at = spec.get('chart');
  const source = spec.get('sourceRef');
  const kind = source.get('kind').string;
  const name = source.get('name').string;
  const url = around.nearby(kind, name)?.at('spec.url').string;
  return {
    at,
    chart: lastSegment(at.string),
    repository: `${name} ${url ?? ''}`,
    version: spec.get('version').quantityText,
    remote: kind === 'HelmRepository' ? remoteChart(url, at.string, spec.get('version')) : undefined,
    folder: kind === 'HelmRepository' ? undefined : around.chartFolder(at.string),
  };
}

function chartOfFluxReference(reference: Field, around: Surroundings): ChartName {
  const kind = reference.get('kind').string;
  const at = reference.get('name');
  const spec = around.anywhere(kind, at.string)?.get('spec');
  if (spec && kind === 'HelmChart') return { ...chartOfFluxSpec(spec, around), at };
  const url = spec?.get('url').string;
  const version = spec && (spec.at('ref.semver').present ? spec.at('ref.semver') : spec.at('ref.tag'));
  // A digest alone names no version, and the newest would be a guess.
  const isPinnedBlindly = spec?.at('ref.digest').present && !version?.present;
  const remote = version && !isPinnedBlindly ? remoteChartAt(url, version) : undefined;
  // A repository that is not in the files is usually named after its chart.
  return { at, chart: lastSegment(url) ?? at.string, repository: url ?? '', version: version?.quantityText, remote };
}

const MAX_RELEASE_NAME = 53;

/** Flux cuts a name that is too long for Helm, and adds a hash of the whole. */
const shortenedByFlux = (name: string): string =>
  name.length > MAX_RELEASE_NAME && isKnown(name)
    ? `${name.slice(0, 40)}-${bytesToHex(sha256(name)).slice(0, 12)}`
    : name;

function fluxRelease(root: Field, around: Surroundings): WrittenRelease[] {
  const spec = root.get('spec');
  const name = textOf(root.at('metadata.name')) ?? UNKNOWN_RELEASE;
  const target = textOf(spec.get('targetNamespace'));
  const chart = spec.get('chartRef').present
    ? chartOfFluxReference(spec.get('chartRef'), around)
    : chartOfFluxSpec(spec.at('chart.spec'), around);
  const references = spec.get('valuesFrom').items;
  const referred = references.flatMap((item) => valuesFrom(item, around));
  // A value with a target path outranks the inline values, unless a later reference replaces it.
  const lastFile = references.findLastIndex((item) => !item.get('targetPath').present);
  const targeted = references.flatMap((item, index) => {
    if (!item.get('targetPath').present) return [];
    const later = references.slice(index + 1, lastFile + 1).flatMap((other) => valuesFrom(other, around));
    const path = item.get('targetPath').string ?? '';
    return later.some((layer) => fieldOf(layer).at(path).present) ? [] : valuesFrom(item, around);
  });
  const files = spec.at('chart.spec.valuesFiles').items.flatMap(({ string }) => around.valuesFromTop(string));
  return [
    {
      ...chart,
      name: textOf(spec.get('releaseName')) ?? shortenedByFlux(target ? `${target}-${name}` : name),
      namespace: target ?? textOf(root.at('metadata.namespace')),
      skipsSchema: ['install', 'upgrade'].some((action) => spec.get(action).get('disableSchemaValidation').boolean),
      layers: [...files, ...referred, ...inline(spec.get('values')), ...targeted],
    },
  ];
}

export function argoReleases(application: Field, around: Surroundings): WrittenRelease[] {
  const spec = application.get('spec');
  const sources = spec.get('sources').empty ? [spec.get('source')] : spec.get('sources').items;
  return sources.flatMap((source) => {
    const helm = source.get('helm');
    const chart = source.get('chart');
    const url = source.get('repoURL');
    const folder = chart.present ? undefined : around.chartFolder(source.get('path').string);
    if (!chart.present && !folder && !helm.present) return [];
    const file = (path: string | undefined): Layers => {
      const fromTop = /^(?:\$[\w-]+)?\/(.*)/.exec(path ?? '')?.[1];
      if (fromTop !== undefined) return around.valuesFromTop(fromTop);
      if (!folder || !path || !isKnown(path)) return [undefined];
      const uri = resolveUri(folder, path);
      return helm.get('ignoreMissingValueFiles').boolean && !around.files.get(uri) ? [] : around.valuesIn(uri);
    };
    const object = helm.get('valuesObject');
    const layers = [
      ...helm.get('valueFiles').items.flatMap((item) => file(textOf(item))),
      ...(object.present ? inline(object) : embedded(helm.get('values'))),
    ];
    for (const item of helm.get('parameters').items)
      layers.push(valueAt(textOf(item.get('name')), item.get('value'), layers, item.get('forceString').boolean));
    if (!helm.get('fileParameters').empty) layers.push(undefined);
    const at = [chart, source.get('path'), url].find(({ string }) => string && string !== '.') ?? source;
    return {
      at,
      chart: lastSegment(at.string),
      repository: url.string ?? '',
      version: chart.present ? source.get('targetRevision').quantityText : undefined,
      remote: remoteChart(url.string, chart.string, source.get('targetRevision')),
      folder,
      name: textOf(helm.get('releaseName')) ?? textOf(application.at('metadata.name')) ?? UNKNOWN_RELEASE,
      namespace: textOf(spec.at('destination.namespace')),
      namespaceInTemplates: textOf(helm.get('namespace')),
      skipsSchema: helm.get('skipSchemaValidation').boolean,
      apiVersions: textsOf(helm.get('apiVersions')),
      layers,
    };
  });
}

/** The values of a k3s HelmChart, or of the HelmChartConfig that overrides it. */
const rancherValues = (spec: Field): Layers => [
  ...embedded(spec.get('valuesContent')),
  ...inline(spec.get('values')),
  ...(spec.get('valuesSecrets').empty ? [] : [undefined]),
];

/** The chart controller of k3s and RKE2. */
function rancherRelease(root: Field, around: Surroundings): WrittenRelease[] {
  const spec = root.get('spec');
  const at = spec.get('chart');
  const repository = spec.get('repo').string;
  const version = spec.get('version');
  const config = around.nearby('HelmChartConfig', root.at('metadata.name').string);
  const layers = [...rancherValues(spec), ...(config ? rancherValues(config.get('spec')) : [])];
  for (const value of spec.get('set').entries) layers.push(valueAt(value.name, value, layers));
  const named = remoteChartAt(at.string, version) ?? remoteChart(repository, at.string, version);
  return [
    {
      at,
      chart: lastSegment(at.string),
      repository: repository ?? at.string ?? '',
      version: version.quantityText,
      // An archive in the resource takes the place of the chart that it names.
      remote: spec.get('chartContent').empty ? named : undefined,
      name: textOf(root.at('metadata.name')) ?? UNKNOWN_RELEASE,
      namespace: textOf(spec.get('targetNamespace')) ?? textOf(root.at('metadata.namespace')),
      layers,
    },
  ];
}

/** kustomize has Helm make a name up, which for `helm template` is always this one. */
const GENERATED_NAME = 'release-name';

/** The keys of `helmCharts`, each with its name under the older `helmChartInflationGenerator`. */
const OLDER_KEYS: Readonly<Record<string, string>> = {
  name: 'chartName',
  version: 'chartVersion',
  repo: 'chartRepoUrl',
  namespace: 'releaseNamespace',
  valuesFile: 'values',
  valuesInline: 'valuesLocal',
};

function inflatedRelease(item: Field, kustomization: Field, around: Surroundings): WrittenRelease {
  const setting = (key: string): Field => (item.get(key).present ? item.get(key) : item.get(OLDER_KEYS[key] ?? key));
  const folder = folderOf(around.uri);
  const file = ({ string }: Field): Layers => (string ? around.valuesIn(resolveUri(folder, string)) : []);
  const at = setting('name');
  const version = setting('version');
  const repository = setting('repo').string;
  const home = item.get('chartHome').string ?? kustomization.at('helmGlobals.chartHome').string ?? 'charts';
  // kustomize pulls a chart into this folder, unless it is there already.
  const path = repository && version.quantityText ? `${at.string}-${version.quantityText}/${at.string}` : at.string;
  const local = resolveUri(folder, `${home}/${path}`);
  const written = file(setting('valuesFile'));
  const given = inline(setting('valuesInline'));
  const strategy = item.get('valuesMerge').string;
  let own = strategy === 'replace' ? given : [...written, ...given];
  // With `merge`, the values file outranks the inline values, and without one the chart's own does.
  if (strategy === 'merge')
    own = [...given, ...(written.length > 0 ? written : around.valuesIn(`${local}/values.yaml`))];
  return {
    at,
    chart: at.string,
    repository: repository ?? '',
    version: version.quantityText,
    folder: around.files.get(`${local}/Chart.yaml`) && local,
    remote: remoteChart(repository, at.string, version),
    name: textOf(item.get('releaseName')) ?? (item.get('nameTemplate').present ? UNKNOWN_RELEASE : GENERATED_NAME),
    namespace: textOf(setting('namespace')) ?? textOf(kustomization.get('namespace')),
    apiVersions: textsOf(item.get('apiVersions')),
    layers: [...own, ...item.get('additionalValuesFiles').items.flatMap(file)],
  };
}

export const kustomizationReleases = (root: Field, around: Surroundings): WrittenRelease[] =>
  [...root.get('helmCharts').items, ...root.get('helmChartInflationGenerator').items].map((item) =>
    inflatedRelease(item, root, around),
  );

export const generatorRelease = (root: Field, around: Surroundings): WrittenRelease =>
  inflatedRelease(root, fieldOf(undefined), around);

type ReleaseReader = (root: Field, around: Surroundings) => WrittenRelease[];

/** By group and kind. An ApplicationSet installs through the Applications that it generates. */
export const INSTALLERS: ReadonlyMap<string, ReleaseReader> = new Map<string, ReleaseReader>([
  ['helm.toolkit.fluxcd.io/HelmRelease', fluxRelease],
  ['argoproj.io/Application', argoReleases],
  ['helm.cattle.io/HelmChart', rancherRelease],
]);

/** Undefined for a resource that installs no charts. */
export const releasesOf = (root: Field, around: Surroundings): WrittenRelease[] | undefined =>
  INSTALLERS.get(`${root.get('apiVersion').string?.split('/')[0]}/${root.get('kind').string}`)?.(root, around);

export const valuesOf = (layers: Layers): Node | undefined => layers.reduce(merged, undefined);
