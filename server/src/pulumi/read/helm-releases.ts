// A Flux HelmRelease -> the inputs of Pulumi's own Release, which needs no Flux in the cluster.
import { compose, merged, type Draft, type DraftMap } from '../../derive/declarations/compose';
import { documentsIn } from '../../derive/kustomize/embedded';
import { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Node } from '../../syntax/nodes';
import { quoted } from '../../text/wording';
import type { ChartSources } from './chart-sources';
import type { FoundObject } from './found';

/** Flux shortens a longer name with a hash. */
const MAX_RELEASE_NAME = 53;
const CREDENTIALS = ['secretRef', 'certSecretRef', 'proxySecretRef', 'serviceAccountName'];
const SECONDS = { h: 3600, m: 60, s: 1 };

/** Why the provider cannot express a release, as a clause. */
interface Obstacle {
  readonly at: Field;
  readonly cause: string;
}

export interface ReleaseInputs {
  /** The fields of the Release. */
  readonly root: Field;
  /** The resources of Flux that only say where its chart is. */
  readonly sources: readonly Field[];
}

export const isObstacle = (result: object): result is Obstacle => 'cause' in result;

export const isHelmRelease = ({ kind, apiVersion }: Pick<KubeObject, 'kind' | 'apiVersion'>): boolean =>
  kind === 'HelmRelease' && apiVersion?.startsWith('helm.toolkit.fluxcd.io/') === true;

function sourceAt(reference: Field, found: FoundObject, sources: ChartSources): Field | Obstacle {
  const kind = reference.get('kind').string ?? 'source';
  const label = `${kind} ${quoted(reference.get('name').string ?? '')}`;
  if (!['HelmRepository', 'OCIRepository', 'HelmChart'].includes(kind))
    return {
      at: reference,
      cause: `its chart comes from the ${label}, and Helm can only fetch from a chart repository`,
    };
  const source = sources.find(found, reference);
  if (!source) return { at: reference, cause: `the files do not say where the ${label} points` };
  const spec = source.get('spec');
  const needsLogin =
    CREDENTIALS.some((key) => spec.get(key).present) || (spec.get('provider').string ?? 'generic') !== 'generic';
  if (needsLogin) return { at: reference, cause: `Flux logs in to the ${label} with credentials from the cluster` };
  if (spec.get('insecure').boolean) return { at: reference, cause: `the ${label} is a registry without TLS` };
  return source;
}

type Chart = { readonly fields: DraftMap; readonly sources: readonly Field[] };

const versionAt = (field: Field): Draft => (field.isPlaceholder ? field : field.quantityText);

/** `spec` is that of a HelmChart, or of the template for one. */
function chartInRepository(spec: Field, found: FoundObject, sources: ChartSources): Chart | Obstacle {
  const files = [spec.get('valuesFiles'), spec.get('valuesFile')].find(({ empty }) => !empty);
  if (files) return { at: files, cause: 'it takes values from files inside the chart' };
  const source = sourceAt(spec.get('sourceRef'), found, sources);
  if (isObstacle(source)) return source;
  const url = source.at('spec.url');
  const chart = spec.get('chart');
  const version = versionAt(spec.get('version'));
  if (url.string === undefined || chart.string === undefined) return { at: chart, cause: 'its chart is not known' };
  const fields = url.string.startsWith('oci://')
    ? { chart: `${url.string.replace(/\/$/, '')}/${chart.string}`, version }
    : { chart, version, repositoryOpts: { repo: url.string } };
  return { fields, sources: [source] };
}

function chartOf(spec: Field, found: FoundObject, sources: ChartSources): Chart | Obstacle {
  const reference = spec.get('chartRef');
  if (!reference.present) return chartInRepository(spec.at('chart.spec'), found, sources);
  const source = sourceAt(reference, found, sources);
  if (isObstacle(source)) return source;
  if (source.get('kind').string === 'HelmChart') {
    const chart = chartInRepository(source.get('spec'), found, sources);
    return isObstacle(chart) ? chart : { ...chart, sources: [source, ...chart.sources] };
  }
  const ref = source.at('spec.ref');
  const version = ref.get('semver').present ? ref.get('semver') : ref.get('tag');
  // Helm reads the version as a semantic one, such as 1.2.3, v1.2 or >=1.0.0.
  const isVersion = version.isPlaceholder || /^[\d*^~<>=]|^v\d/.test(version.quantityText ?? '');
  if (ref.get('digest').present || !isVersion)
    return { at: reference, cause: 'its chart is chosen by a digest, or by a tag that is no version' };
  return { fields: { chart: source.at('spec.url'), version: versionAt(version) }, sources: [source] };
}

function valuesFrom(reference: Field, found: FoundObject, sources: ChartSources): Node | Obstacle {
  const label = `${reference.get('kind').string} ${quoted(reference.get('name').string ?? '')}`;
  if (reference.get('kind').string !== 'ConfigMap' || reference.get('targetPath').present)
    return { at: reference, cause: `Flux reads some of its values from the ${label} in the cluster` };
  const { node } =
    sources
      .find(found, reference)
      ?.get('data')
      .get(reference.get('valuesKey').string ?? 'values.yaml') ?? {};
  const [values] = (node?.type === 'scalar' && documentsIn(node)) || [];
  return values?.type === 'map' ? values : { at: reference, cause: `the files do not hold the values of the ${label}` };
}

/** From a duration such as `1h30m`. */
function seconds(duration: string | undefined): number | undefined {
  if (!/^(?:\d+[hms])+$/.test(duration ?? '')) return undefined;
  const terms = Array.from(duration?.matchAll(/(\d+)([hms])/g) ?? []);
  return terms.reduce((sum, [, count, unit]) => sum + Number(count) * SECONDS[unit as keyof typeof SECONDS], 0);
}

function unsupportedField(spec: Field, namespace: string | undefined, isAdopted: boolean): Obstacle | undefined {
  if (!spec.get('postRenderers').empty)
    return { at: spec.get('postRenderers'), cause: 'Flux patches what its chart renders' };
  if (spec.get('kubeConfig').present)
    return { at: spec.get('kubeConfig'), cause: 'Flux installs it in another cluster' };
  const target = spec.get('targetNamespace').string ?? namespace;
  if (isAdopted && (spec.get('storageNamespace').string ?? namespace) !== target)
    return {
      at: spec.get('targetNamespace'),
      cause: 'Flux keeps its record in another namespace than its objects, where Pulumi cannot import it',
    };
  return undefined;
}

export function releaseInputs(found: FoundObject, sources: ChartSources, isAdopted: boolean): ReleaseInputs | Obstacle {
  const { root, name, namespace } = found.object;
  const spec = root.get('spec');
  const obstacle = unsupportedField(spec, namespace, isAdopted);
  if (obstacle) return obstacle;
  const target = spec.get('targetNamespace');
  const releaseName = spec.get('releaseName').string ?? (target.present ? `${target.string}-${name}` : name);
  const isNameKnown = ![spec.get('releaseName'), target, root.at('metadata.name')].some((each) => each.isPlaceholder);
  if (!isNameKnown || releaseName === undefined || releaseName.length > MAX_RELEASE_NAME)
    return { at: root.at('metadata.name'), cause: 'the name of its Helm release is not known' };
  const chart = chartOf(spec, found, sources);
  if (isObstacle(chart)) return chart;
  let values: Node | undefined;
  for (const reference of spec.get('valuesFrom').items) {
    const layer = valuesFrom(reference, found, sources);
    if (isObstacle(layer)) return layer;
    values = merged(values, layer);
  }
  values = merged(values, spec.get('values').present ? spec.get('values').node : undefined);

  const install = spec.get('install');
  const ifSet = (isSet: boolean | undefined): true | undefined => (isSet ? true : undefined);
  const fields = {
    name: releaseName,
    namespace: target.present ? target : root.at('metadata.namespace'),
    ...chart.fields,
    createNamespace: ifSet(install.get('createNamespace').boolean),
    skipCrds: ifSet(install.get('crds').string === 'Skip' || install.get('skipCRDs').boolean),
    skipAwait: ifSet(install.get('disableWait').boolean),
    disableWebhooks: ifSet(install.get('disableHooks').boolean),
    timeout: seconds(install.get('timeout').string ?? spec.get('timeout').string),
    maxHistory: spec.get('maxHistory'),
    values: Field.root(values, undefined, false),
  };
  return { root: Field.root(compose(fields, root.keySpan), undefined, false), sources: chart.sources };
}
