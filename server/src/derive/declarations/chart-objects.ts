// The objects that the table declares for releases, wherever Helm has not rendered them.
import type { Chunk } from '../../model/chunk';
import type { BuildName, KubeObject } from '../../model/objects';
import { resourceIn } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import type { Node } from '../../syntax/nodes';
import { fileNameOf, folderOf } from '../../text/uris';
import { applicationsOf } from '../gitops/application-sets';
import { APPLICATION_SET, typeOf } from '../gitops/deployers';
import { Sources } from '../gitops/sources';
import { answerFor, releaseKey, type BuiltRelease, type Release } from '../helm/built-release';
import type { ProjectFiles } from '../project-files';
import { declareRelease, type ChartContext } from './chart-values';
import { fieldOf } from './compose';
import { idOf } from '../kustomize/resources';
import { Output, type Subject } from './output';
import { generatorRelease, kustomizationReleases, releasesOf } from './releases';
import { Surroundings } from './surroundings';
import { rowsUnder } from './user-rows';
import { releaseOfValuesFile } from './values-files';

type Installer = Omit<Subject, 'name' | 'namespace' | 'by'>;

/** `resource` holds the releases. Those that are rendered have their objects in a build. */
function declareUnrendered(
  releases: readonly Release[],
  resource: Node | undefined,
  installerOf: (release: Release) => Installer,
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

const GENERATOR = /^kind: *["']?HelmChartInflationGenerator/m;

/** For the charts of a kustomization, or of a generator that one lists. Undefined for any other file. */
export function declaredForKustomize(file: SourceFile, context: ChartContext): KubeObject[] | undefined {
  const hasCharts = /^kustomization/i.test(fileNameOf(file.uri)) && file.text.includes('helmChart');
  if (!hasCharts && !GENERATOR.test(file.text)) return undefined;
  return file.allChunks.flatMap((chunk) => {
    const root = fieldOf(chunk.broken ? undefined : resourceIn(chunk));
    const { around } = context;
    const releases = GENERATOR.test(chunk.text)
      ? [generatorRelease(root, around)]
      : kustomizationReleases(root, around);
    const common = { root, chunk, build: undefined, partial: false, isUninstalled: false };
    return declareUnrendered(releases, root.node, ({ chart }) => ({ ...common, label: `chart ${chart}` }), context);
  });
}

/** What a rendered release adds to Helm's output: its dependencies that are not at hand, and its keys without effect. */
export function declaredBesideRendered(release: BuiltRelease, build: BuildName, files: ProjectFiles): KubeObject[] {
  const { root, label, chunk, name, namespace, missing, ignoredKeys, isUninstalled = false } = release;
  if (missing.length + ignoredKeys.length === 0) return [];
  const installer = { root, label, chunk, build, isUninstalled, partial: isUninstalled };
  const context = {
    rows: rowsUnder(files.configurationOf(chunk.uri)),
    around: new Surroundings(files, chunk.uri),
    onlyDependencies: missing,
  };
  const output =
    missing.length > 0 && release.written.folder !== undefined
      ? declareRelease(release.written, installer, context)
      : new Output({ ...installer, name, namespace, by: 'chart' });
  output.ignoredKeys.push(...ignoredKeys);
  return output.finish();
}
