// The objects that a kustomization selects by kind and name: patch targets, inline patches, replacements and health checks.
import { KINDS } from '../../catalog/structure';
import type { Build } from '../../derive/builds/build';
import { isKustomization, KUSTOMIZATION_NAMES } from '../../derive/builds/builds';
import { documentsIn } from '../../derive/kustomize/embedded';
import { isPatch } from '../../model/certainty';
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { resourceIn } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import type { ChunkText } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { addTo } from '../../text/lists';
import { childOf, folderOf, resolveUri } from '../../text/uris';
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

const isComponent = ({ text }: SourceFile): boolean => /^kind: *["']?Component\b/m.test(text);

/** How a snapshot's kustomizations refer to other files, read backwards. */
const indexOf = cached((workspace: Workspace) => {
  const includers = new Map<SourceFile, SourceFile[]>();
  const patchers = new Map<string, SourceFile[]>();
  for (const file of workspace.sourceFiles()) {
    if (!isKustomization(file.uri)) continue;
    for (const included of includedBy(file, workspace)) addTo(includers, included, file);
    const root = rootOf(file.allChunks.find((chunk) => resourceIn(chunk)));
    const paths = root.get('patches').items.flatMap((patch) => patch.get('path').string ?? patch.string ?? []);
    for (const path of new Set([...paths, ...root.get('patchesStrategicMerge').strings]))
      addTo(patchers, resolveUri(folderOf(file.uri), path), file);
  }
  const buildsByOwner = new Map<ChunkText, Build[]>();
  for (const build of workspace.builds) if (build.owner) addTo(buildsByOwner, build.owner.resource.chunk, build);
  return { includers, patchers, buildsByOwner, objectsInReach: new Map<SourceFile, KubeObject[]>() };
});

/** The objects that a kustomization can select. A component works on those of whatever includes it. */
function objectsSelectableBy(kustomization: SourceFile, workspace: Workspace): KubeObject[] {
  const { includers, objectsInReach: known } = indexOf(workspace);
  const cachedObjects = known.get(kustomization);
  if (cachedObjects) return cachedObjects;
  const files = new Set([kustomization]);
  for (const file of files) for (const other of (isComponent(file) && includers.get(file)) || []) files.add(other);
  for (const file of files)
    if (isKustomization(file.uri)) for (const next of includedBy(file, workspace)) files.add(next);
  const objects = [...files].flatMap((file) => file.objects);
  known.set(kustomization, objects);
  return objects;
}

/** For each kustomization that lists a file as a patch, the objects that the patch can select. */
export const objectsPatchedBy = (uri: string, workspace: Workspace): KubeObject[][] =>
  (indexOf(workspace).patchers.get(uri) ?? []).map((file) => objectsSelectableBy(file, workspace));

/** The objects of a build, as they are written. */
export const writtenObjectsOf = cached(({ resources }: Build): KubeObject[] =>
  [...new Set(resources.map(({ chunk }) => chunk))].flatMap(({ objects }) => objects),
);

/** The storage objects of a list, by kind and name. */
export const storageNamed = cached((objects: readonly KubeObject[]): ReadonlyMap<string, KubeObject[]> => {
  const byName = new Map<string, KubeObject[]>();
  for (const object of objects)
    if (object.role === 'storage' && !isPatch(object)) addTo(byName, `${object.kind}/${object.name}`, object);
  return byName;
});

function objectsInReach(file: SourceFile, chunk: Chunk, workspace: Workspace): KubeObject[] {
  if (isKustomization(file.uri)) return objectsSelectableBy(file, workspace);
  return [...new Set(indexOf(workspace).buildsByOwner.get(chunk)?.flatMap(writtenObjectsOf))];
}

/** The maps at and below `field` that may hold a `name` and a `namespace`, with the kind that they select. */
function* selectorsIn(field: Field): Generator<{ kind: string; holder: Field }> {
  const { node } = field;
  const holdsPatch = field.key === 'patch' || field.parent?.key === 'patchesStrategicMerge';
  if (node?.type === 'scalar' && holdsPatch) {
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
      inReach ??= objectsInReach(file, chunk, workspace);
      const named = storageNamed(inReach).get(`${kind}/${name}`) ?? [];
      const exact = named.filter((object) => object.namespace === namespace);
      return { kind, name, chunk, field, targets: namespace && exact.length > 0 ? exact : named };
    });
  });
}
