// The objects that a kustomization selects by kind and name: patch targets, inline patches, replacements and health checks.
import { KINDS } from '../../catalog/structure';
import { isKustomization, KUSTOMIZATION_NAMES } from '../../derive/builds/builds';
import { documentsIn } from '../../derive/kustomize/embedded';
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { resourceIn } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import type { ChunkText } from '../../syntax/nodes';
import { childOf, fileNameOf, folderOf, resolveUri } from '../../text/uris';
import type { Workspace } from '../../workspace/workspace';

export interface KustomizeTarget {
  readonly kind: string;
  readonly name: string;
  readonly chunk: ChunkText;
  readonly field: Field;
  readonly targets: readonly KubeObject[];
}

const GITOPS_GROUP = /kustomize\.toolkit\.fluxcd\.io|argoproj\.io/;

const rootOf = (chunk: Chunk | undefined): Field => Field.root(chunk && resourceIn(chunk), undefined, false);

function includedBy({ uri, allChunks }: SourceFile, workspace: Workspace): SourceFile[] {
  const root = rootOf(allChunks.find((chunk) => resourceIn(chunk)));
  return ['resources', 'bases', 'components']
    .flatMap((key) => root.get(key).strings)
    .map((path) => resolveUri(folderOf(uri), path).replace(/\/$/, ''))
    .flatMap((place) => [place, ...KUSTOMIZATION_NAMES.map((name) => childOf(place, name))])
    .flatMap((place) => workspace.sourceFile(place) ?? []);
}

/** The files whose objects a kustomization can select. A component works on those of whatever includes it. */
function filesInReach(kustomization: SourceFile, workspace: Workspace): SourceFile[] {
  const files = new Set([kustomization]);
  const isComponent = ({ text }: SourceFile): boolean => /^kind: *["']?Component\b/m.test(text);
  const others = isComponent(kustomization)
    ? [...workspace.sourceFiles()].filter(({ uri }) => isKustomization(uri))
    : [];
  for (const file of files) {
    if (isComponent(file))
      for (const other of others) if (includedBy(other, workspace).includes(file)) files.add(other);
  }
  for (const file of files)
    if (isKustomization(file.uri)) for (const next of includedBy(file, workspace)) files.add(next);
  return [...files];
}

/** For each kustomization that lists a file as a patch, the objects that the patch can select. */
export function objectsPatchedBy(uri: string, workspace: Workspace): KubeObject[][] {
  const listsIt = (file: SourceFile): boolean => {
    const root = rootOf(file.allChunks.find((chunk) => resourceIn(chunk)));
    const paths = root.get('patches').items.flatMap((patch) => patch.get('path').string ?? patch.string ?? []);
    return [...paths, ...root.get('patchesStrategicMerge').strings].some(
      (path) => resolveUri(folderOf(file.uri), path) === uri,
    );
  };
  return [...workspace.sourceFiles()]
    .filter(
      (file) => isKustomization(file.uri) && file.text.includes(decodeURIComponent(fileNameOf(uri))) && listsIt(file),
    )
    .map((file) => filesInReach(file, workspace).flatMap(({ objects }) => objects));
}

function objectsInReach(file: SourceFile, chunk: Chunk, workspace: Workspace): KubeObject[] {
  if (isKustomization(file.uri)) return filesInReach(file, workspace).flatMap(({ objects }) => objects);
  const builds = workspace.builds.filter(({ owner }) => owner?.resource.chunk === chunk);
  const chunks = new Set(builds.flatMap(({ resources }) => resources.map((resource) => resource.chunk)));
  return [...chunks].flatMap(({ objects }) => objects);
}

/** The maps at and below `field` that may hold a `name` and a `namespace`, with the kind that they select. */
function* selectorsIn(field: Field): Generator<{ kind: string; holder: Field }> {
  const { node } = field;
  const isPatch = field.key === 'patch' || field.parent?.key === 'patchesStrategicMerge';
  if (node?.type === 'scalar' && isPatch) {
    for (const document of documentsIn(node) ?? []) {
      const root = Field.root(document, undefined, false);
      yield { kind: root.get('kind').string ?? '', holder: root.get('metadata') };
    }
  }
  yield { kind: field.get('kind').string ?? '', holder: field };
  for (const child of field.children) yield* selectorsIn(child);
}

/** With `only`, just those of that name. */
export function kustomizeTargetsIn(file: SourceFile, workspace: Workspace, only?: string): KustomizeTarget[] {
  if (!isKustomization(file.uri) && !GITOPS_GROUP.test(file.text)) return [];
  return file.allChunks.flatMap((chunk) => {
    if (!(isKustomization(file.uri) || GITOPS_GROUP.test(chunk.text)) || chunk.broken) return [];
    let inReach: KubeObject[] | undefined;
    return [...selectorsIn(rootOf(chunk))].flatMap(({ kind, holder }) => {
      const field = holder.get('name');
      const namespace = holder.get('namespace').string;
      const name = field.string;
      if (!KINDS.has(kind) || !name || name !== (only ?? name)) return [];
      const named = (inReach ??= objectsInReach(file, chunk, workspace)).filter(
        (object) => object.role === 'storage' && !object.patch && object.kind === kind && object.name === name,
      );
      const exact = named.filter((object) => object.namespace === namespace);
      return { kind, name, chunk, field, targets: namespace && exact.length > 0 ? exact : named };
    });
  });
}
