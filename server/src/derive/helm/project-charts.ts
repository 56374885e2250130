// The charts in a project, and the releases of those that nothing in the files installs.
import type { Field } from '../../model/field';
import { resourceIn } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import { addTo } from '../../text/lists';
import { fileNameOf, folderOf, foldersAbove } from '../../text/uris';
import { fieldOf } from '../declarations/compose';
import { chartManifestIn } from '../declarations/chart-manifest';
import { Surroundings } from '../declarations/surroundings';
import { chartNameIn, hasValuesName } from '../declarations/values-files';
import type { Resource } from '../kustomize/resources';
import { recordedFiles, type Run } from '../kustomize/run';
import type { ProjectFiles } from '../project-files';
import { renderRelease } from './render';

export const isChartFile = (uri: string): boolean => fileNameOf(uri) === 'Chart.yaml';

export interface ProjectChart {
  readonly folder: string;
  readonly name: string;
  /** Each gives a release. Without any, the chart's defaults give one. */
  readonly valuesFiles: readonly string[];
  /** A template of it prints an Application, a HelmRelease or a Flux Kustomization. */
  readonly deploysOthers: boolean;
}

const PRINTS_DEPLOYER = /^kind: *["']?(?:Application|ApplicationSet|HelmRelease|Kustomization)\b/m;

/** Files such as `clusters/north/wiki.values.yaml`, by the chart that their name gives. */
function valuesFilesByChart(files: ProjectFiles, chartFolders: ReadonlySet<string>): Map<string, string[]> {
  const byChart = new Map<string, string[]>();
  for (const uri of new Set(files.roots.flatMap((root) => files.list(root, true))))
    if (hasValuesName(uri) && ![...foldersAbove(uri)].some((folder) => chartFolders.has(folder)))
      addTo(byChart, chartNameIn(uri), uri);
  return byChart;
}

/** The charts that can be installed: no libraries, and no dependencies of another. `buildFiles` hold all deployers. */
export function projectChartsOf(files: ProjectFiles, buildFiles: readonly SourceFile[]): ProjectChart[] {
  const charts = buildFiles.flatMap(({ uri }) => (isChartFile(uri) && chartManifestIn(files, folderOf(uri))) || []);
  if (charts.length === 0) return [];
  const folders = new Set(charts.map(({ folder }) => folder));
  const dependencies = new Set(charts.flatMap((chart) => chart.dependencies.map(({ folder }) => folder)));
  const isVendored = (folder: string): boolean =>
    [...foldersAbove(folder)].some((above) => fileNameOf(above) === 'charts' && folders.has(folderOf(above)));
  const deploying = new Set(
    buildFiles.filter(({ text }) => PRINTS_DEPLOYER.test(text)).map(({ uri }) => chartOfTemplate(uri)),
  );
  const elsewhere = valuesFilesByChart(files, folders);
  const counts = new Map<string, number>();
  for (const { name } of charts) counts.set(name, (counts.get(name) ?? 0) + 1);
  return charts
    .filter(({ folder, isLibrary }) => !isLibrary && !dependencies.has(folder) && !isVendored(folder))
    .map(({ folder, name }) => {
      const beside = [...files.list(folder), ...files.list(`${folder}/values`)].filter(hasValuesName);
      const named = counts.get(name) === 1 ? (elsewhere.get(name) ?? []) : [];
      const valuesFiles = [...beside, ...named].filter((uri) => uri !== `${folder}/values.yaml`);
      return { folder, name, valuesFiles, deploysOthers: deploying.has(folder) };
    });
}

/** The folder above `templates`, for a file that lies below one. */
export function chartOfTemplate(uri: string): string | undefined {
  const at = uri.lastIndexOf('/templates/');
  return at < 0 ? undefined : uri.slice(0, at);
}

/** The release is named after the chart, as is usual, and its namespace is left open. */
export function buildChartAlone(
  run: Run,
  key: string,
  chart: ProjectChart,
  valuesFile: string | undefined,
): Resource[] {
  const files = recordedFiles(run);
  const { folder, name, deploysOthers } = chart;
  const [chunk] = [valuesFile, `${folder}/Chart.yaml`].flatMap(
    (uri) => files.get(uri ?? '')?.allChunks.find((one) => !one.broken && resourceIn(one)) ?? [],
  );
  if (!chunk) return [];
  const root = fieldOf(resourceIn(chunk));
  const at: Field = isChartFile(chunk.uri) ? root.get('name') : (root.entries[0] ?? root);
  const layers = valuesFile === undefined ? [] : new Surroundings(files, valuesFile).valuesIn(valuesFile);
  const release = { at, chart: name, repository: '', folder, name, namespace: undefined, layers };
  const installer = { key, label: `chart ${name}`, root, chunk, isUninstalled: true, comesFirst: deploysOthers };
  return renderRelease(run, release, installer) ?? [];
}
