// The files of charts as they were in a baseline. Helm needs them all, whereas a snapshot holds only manifests.
import { folderOf, type Baseline, type Workspace } from '../service';
import { renderCharts, type ChartSide, type FileOverrides, type Renderer, type RenderOptions } from './charts';
import { EarlierTree, type Revision } from './earlier-tree';
import type { FileSystem } from './file-system';

function wasInChart(path: string, { files }: Revision): boolean {
  for (let folder = folderOf(path); folder !== ''; folder = folderOf(folder))
    if (files.has(`${folder}/Chart.yaml`)) return true;
  return files.has('Chart.yaml');
}

/** Where the charts of some revisions differ from the disk. */
export async function chartFilesAt(revisions: readonly Revision[], fs: FileSystem): Promise<FileOverrides> {
  const overrides = new Map<string, Uint8Array | undefined>();
  for (const revision of revisions) {
    const tree = new EarlierTree(revision, fs);
    const paths = [...revision.changed].filter((path) => wasInChart(path, revision) && !revision.links.has(path));
    const contents = await revision.readBytes(paths);
    for (const path of paths) {
      const uri = tree.uriOf(path);
      if (uri !== undefined) overrides.set(uri, contents.get(path));
    }
  }
  return overrides;
}

/** The baseline with its own charts rendered. Undefined where Helm may not run. */
export async function renderBaseline(
  { workspace: earlier, chartFiles, moved }: Baseline,
  current: Workspace,
  rendererFor: (overrides: () => FileOverrides) => Renderer | undefined,
  options: RenderOptions,
): Promise<ChartSide | undefined> {
  const manifests = earlier.urisDifferingFrom(current).map((uri) => [uri, earlier.sourceFile(uri)?.text] as const);
  const overrides: FileOverrides = new Map([...manifests, ...(chartFiles ?? [])]);
  const renderer = rendererFor(() => overrides);
  return renderer && { renderer, moved, workspace: await renderCharts(earlier, renderer, { ...options, moved }) };
}
