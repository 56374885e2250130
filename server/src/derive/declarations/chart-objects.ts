// The objects that the table declares for releases, wherever Helm has not rendered them.
import type { Chunk } from '../../model/chunk';
import type { BuildName, KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import type { Node } from '../../syntax/nodes';
import { fileNameOf, folderOf } from '../../text/uris';
import { applicationsOf } from '../gitops/application-sets';
import { APPLICATION_SET, typeOf } from '../gitops/deployers';
import { Sources } from '../gitops/sources';
import { answerFor, releaseKey, type BuiltRelease, type WrittenRelease } from '../helm/built-release';
import type { ProjectFiles } from '../project-files';
import { declareRelease, type ChartContext } from './chart-values';
import { fieldOf } from './compose';
import { isKustomization } from '../kustomize/folders';
import { idOf } from '../kustomize/resources';
import { Output, type Subject } from './output';
import { releasesOf } from './releases';
import { Surroundings } from './surroundings';
import { rowsUnder } from './user-rows';
import { releaseOfValuesFile } from './values-files';

type Installer = Omit<Subject, 'name' | 'namespace' | 'by'>;

/** `resource` holds the releases. Those that are rendered have their objects in a build. */
function declareUnrendered(
  releases: readonly WrittenRelease[],
  resource: Node | undefined,
  installerOf: (release: WrittenRelease) => Installer,
  context: ChartContext,
): KubeObject[] {
  return releases.flatMap((release, index) => {
    const installer = installerOf(release);
    const key = releaseKey(installer.build?.id, installer.chunk.uri, resource, index);
    const isRendered = answerFor(context.around.files, key)?.state === 'rendered';
    return isRendered ? [] : declareRelease(release, installer, context).finish();
  });
}

/** Undefined for a resource that installs no charts. */
export function declaredByInstaller(installer: Installer, context: ChartContext): KubeObject[] | undefined {
  const { node } = installer.root;
  const { around } = context;
  if (node?.type === 'map' && typeOf(node) === APPLICATION_SET) {
    const set = { node, chunk: installer.chunk as Chunk, partial: installer.partial };
    return applicationsOf(set, around.files, new Sources(around.files, [], [], new Map())).flatMap((application) =>
      declareUnrendered(
        releasesOf(fieldOf(application.node), around) ?? [],
        application.node,
        () => ({ ...installer, root: fieldOf(application.node), label: `Application ${idOf(application.node).name}` }),
        context,
      ),
    );
  }
  const releases = releasesOf(installer.root, around);
  return releases && declareUnrendered(releases, node, () => installer, context);
}

export function declaredByValuesFile(file: SourceFile, context: ChartContext): KubeObject[] {
  const release = releaseOfValuesFile(file, context.rows, context.around);
  const chunk = release?.at.node?.origin?.chunk as Chunk | undefined;
  if (!release || !chunk) return [];
  const label = decodeURIComponent(`${fileNameOf(folderOf(file.uri))}/${fileNameOf(file.uri)}`);
  const subject = { root: release.at, label, chunk, build: undefined, partial: true, isUninstalled: true };
  return declareRelease(release, subject, context).finish();
}

/** Any other release is declared from the resource that installs it. */
const isOfKustomize = ({ chunk, root }: BuiltRelease): boolean =>
  (isKustomization(chunk.uri) && !root.get('spec').present) ||
  root.get('kind').string === 'HelmChartInflationGenerator';

/** What a release adds to Helm's output: dependencies that are not at hand, and keys without effect. Where kustomize has no output, all of the chart. */
export function declaredBesideRendered(release: BuiltRelease, build: BuildName, files: ProjectFiles): KubeObject[] {
  const { root, label, chunk, name, namespace, missing, ignoredKeys, isUninstalled = false } = release;
  const isUnrendered = release.state !== 'rendered' && isOfKustomize(release);
  if (!isUnrendered && missing.length + ignoredKeys.length === 0) return [];
  const installer = { root, label, chunk, build, isUninstalled, partial: isUninstalled };
  const context = { rows: rowsUnder(files.configurationOf(chunk.uri)), around: new Surroundings(files, chunk.uri) };
  if (isUnrendered) return declareRelease(release.written, installer, context).finish();
  const output =
    missing.length > 0 && release.written.folder !== undefined
      ? declareRelease(release.written, installer, { ...context, onlyDependencies: missing })
      : new Output({ ...installer, name, namespace, by: 'chart' });
  output.ignoredKeys.push(...ignoredKeys);
  return output.finish();
}
