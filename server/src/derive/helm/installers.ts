// The builds and build steps that install a chart: Flux and k3s, Argo CD, and kustomize.
import { cached } from '../../text/cached';
import type { Field } from '../../model/field';
import type { Node } from '../../syntax/nodes';
import { folderOf } from '../../text/uris';
import type { BuildOwner, BuiltResource } from '../builds/build';
import { fieldOf } from '../declarations/compose';
import { argoReleases, generatorRelease, kustomizationReleases, releasesOf } from '../declarations/releases';
import { Surroundings } from '../declarations/surroundings';
import type { DeployedFolder } from '../gitops/deployers';
import { kustomizationIn, type Kustomization } from '../kustomize/folders';
import { applyPatch, patchOf } from '../kustomize/patches';
import { idOf, type Resource } from '../kustomize/resources';
import { read, recordedFiles, type Run } from '../kustomize/run';
import { withPairs } from '../kustomize/transformers';
import { entriesAt, itemsAt, nodeAt, scalarAt } from '../kustomize/trees';
import { releaseKey, type Installer, type WrittenRelease } from './built-release';
import { inReleaseNamespace, renderRelease } from './render';

/** A Flux HelmRelease or a k3s HelmChart. One with a uid is a cluster's copy. */
export const installsChart = ({ node }: BuiltResource): boolean => isInstaller(node);

const isInstaller = cached((node: Node): boolean => {
  const { group, kind } = idOf(node);
  const isOurs = ['helm.toolkit.fluxcd.io/HelmRelease', 'helm.cattle.io/HelmChart'].includes(`${group}/${kind}`);
  const namesChart = ['chart', 'chartRef'].some((key) => nodeAt(node, 'spec', key));
  return isOurs && namesChart && !nodeAt(node, 'metadata', 'uid');
});

export const hasRemoteChart = ({ node }: BuiltResource): boolean =>
  [nodeAt(node, 'spec', 'source'), ...itemsAt(node, 'spec', 'sources')].some((source) => scalarAt(source, 'chart'));

function installerOf({ resource: { node, chunk }, parent }: BuildOwner, index: number): Installer {
  const { kind, name } = idOf(node);
  return { key: releaseKey(parent, chunk.uri, node, index), label: `${kind} ${name}`, root: fieldOf(node), chunk };
}

function postRendered(
  run: Run,
  folder: string,
  rendered: readonly Resource[],
  spec: Node | undefined,
): readonly Resource[] {
  let resources = rendered;
  for (const renderer of itemsAt(spec, 'postRenderers'))
    for (const item of itemsAt(renderer, 'kustomize', 'patches'))
      resources = applyPatch(run, folder, resources, patchOf(item));
  for (const field of ['labels', 'annotations']) {
    const pairs = entriesAt(spec, 'commonMetadata', field);
    resources = resources.map((resource) => withPairs(resource, pairs, [{ path: ['metadata', field], create: true }]));
  }
  return resources;
}

/** `references` are the chart's source and the holders of its values, as far as the files have them. */
export function buildForHelm(run: Run, owner: BuildOwner, references: readonly BuiltResource[]): readonly Resource[] {
  const { node, chunk, partial } = owner.resource;
  const roots = references.map((reference) => fieldOf(reference.node));
  const [release] = releasesOf(fieldOf(node), new Surroundings(recordedFiles(run), chunk.uri, roots)) ?? [];
  const rendered = release && renderRelease(run, withUnknownRest(release, partial), installerOf(owner, 0));
  if (!release || !rendered) return [];
  return inReleaseNamespace(postRendered(run, folderOf(chunk.uri), rendered, nodeAt(node, 'spec')), release);
}

/** A resource that is known only in part may have more values. */
const withUnknownRest = (release: WrittenRelease, isPartial: boolean): WrittenRelease =>
  isPartial ? { ...release, layers: [...release.layers, undefined] } : release;

/** Whether Argo CD takes a folder for a chart. */
export function isChartTarget(run: Run, { folder, source }: DeployedFolder): boolean {
  if (['plugin', 'directory', 'kustomize'].some((key) => nodeAt(source, key))) return false;
  const hasKustomization = kustomizationIn(folder, (uri) => read(run, uri)) !== undefined;
  return read(run, `${folder}/Chart.yaml`) !== undefined && (nodeAt(source, 'helm') !== undefined || !hasKustomization);
}

/** `charts` are the Application's targets that are charts. */
export function chartsForArgo(run: Run, owner: BuildOwner, charts: readonly DeployedFolder[]): readonly Resource[] {
  const { node, chunk, partial } = owner.resource;
  return argoReleases(fieldOf(node), new Surroundings(recordedFiles(run), chunk.uri)).flatMap((written, index) => {
    const source = written.at.parent?.node;
    const folder = charts.find((target) => target.source === source)?.folder;
    if (folder === undefined && !scalarAt(source, 'chart')) return [];
    const release = withUnknownRest({ ...written, folder }, partial);
    return inReleaseNamespace(renderRelease(run, release, installerOf(owner, index)) ?? [], release);
  });
}

function inflated(run: Run, releases: readonly WrittenRelease[], root: Field, chunk: Installer['chunk']): Resource[] {
  return releases.flatMap((release, index) => {
    const key = releaseKey(undefined, chunk.uri, root.node, index);
    return renderRelease(run, release, { key, label: `chart ${release.chart}`, root, chunk }) ?? [];
  });
}

/** For `helmCharts` and `helmChartInflationGenerator`. */
export function chartsForKustomize(run: Run, { node, chunk }: Kustomization): Resource[] {
  const root = fieldOf(node);
  return inflated(run, kustomizationReleases(root, new Surroundings(recordedFiles(run), chunk.uri)), root, chunk);
}

/** For a `HelmChartInflationGenerator`, whose paths count from the `folder` of the kustomization that lists it. */
export function chartForGenerator(
  run: Run,
  folder: string,
  { node, chunk }: Pick<Resource, 'node' | 'chunk'>,
): Resource[] {
  const root = fieldOf(node);
  const around = new Surroundings(recordedFiles(run), `${folder}/kustomization.yaml`);
  return inflated(run, [generatorRelease(root, around)], root, chunk);
}
