// Which kustomizations the named files and folders stand for.
import { isKustomization, type FolderBuild } from '../../derive/builds/builds';
import type { BuildName } from '../../model/objects';
import { folderOf, isInside } from '../../text/uris';
import type { PulumiInput, PulumiSource } from '../options';

export interface KustomizeBuild extends FolderBuild {
  readonly source: PulumiSource;
  /** With the id of the workspace's own build of the folder, whose findings then count. */
  readonly name: BuildName;
}

function build(source: PulumiSource): KustomizeBuild[] {
  const { workspace, uri } = source.file;
  const folder = folderOf(uri);
  const built = workspace.kustomizeBuild(folder);
  const id = workspace.builds.find((known) => known.folder === folder)?.id ?? folder;
  const label = source.name.replace(/[/\\]?[^/\\]*$/, '') || '.';
  return built ? [{ ...built, source, name: { id, label } }] : [];
}

const isComponent = ({ file }: PulumiSource): boolean => file.sourceFile.allChunks[0]?.objects[0]?.kind === 'Component';

/** A folder with a kustomization of its own stands for that alone. Any other stands for those in it that no other includes. */
export function chooseKustomizations({ sources, folders = [] }: PulumiInput): KustomizeBuild[] {
  const kustomizations = sources.filter(({ file, selections }) => isKustomization(file.uri) && !selections);
  const named = kustomizations.filter(({ file, found }) => !found || folders.includes(folderOf(file.uri)));
  const others = kustomizations
    .filter(
      (source) => !isComponent(source) && !named.some(({ file }) => isInside(folderOf(file.uri), source.file.uri)),
    )
    .flatMap(build);
  const isIncluded = (inner: KustomizeBuild): boolean =>
    others.some((outer) => outer.reads.has(inner.source.file.uri) && !inner.reads.has(outer.source.file.uri));
  return [...named.flatMap(build), ...others.filter((each) => !isIncluded(each))];
}
