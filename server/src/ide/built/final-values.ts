// What each build makes of one written value.
import { KINDS } from '../../catalog/structure';
import type { Build, BuiltResource } from '../../derive/builds/build';
import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import { templatesOf, type BuildName, type KubeObject } from '../../model/objects';
import { resourceIn } from '../../model/origins';
import type { ChunkText, ScalarNode, Span } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { addTo } from '../../text/lists';
import { mountsOf } from '../../workspace/keys';
import type { FileView } from '../../workspace/view';
import type { Workspace } from '../../workspace/workspace';
import { fieldsBelow } from '../hover/derived-sites';
import { follow, rootField, type WrittenValue } from './written-value';

export interface FinalValue {
  /** Undefined for what a chart or an operator makes of a file that no build includes. */
  readonly build: BuildName | undefined;
  /** Undefined where the build takes the field away. */
  readonly node: ScalarNode | undefined;
  /** Something that cannot be followed may still change it. */
  readonly isOpen: boolean;
  /** Set where the value ends up in another field than the one that is written, as that of a variable does. */
  readonly usedIn?: Use;
}

interface Use {
  readonly object: KubeObject;
  readonly field: Field;
}

// A patch file is read twice, so its chunks are told by their text.
const isSameChunk = (one: ChunkText | undefined, other: ChunkText | undefined): boolean =>
  one !== undefined && one.uri === other?.uri && one.text === other.text;

export const isWrittenWithin = (part: Span, whole: Span): boolean =>
  whole.start <= part.start && part.end <= whole.end && isSameChunk(part.origin?.chunk, whole.origin?.chunk);

/** Of a workload, only what decides its claims. */
const storageValuesOf = cached((object: KubeObject): Field[] => {
  if (isPatch(object) || object.role === 'foreign') return [];
  const replicas = templatesOf(object).length > 0 ? [object.root.at('spec.replicas')] : [];
  const fields = object.kindSpec ? [...fieldsBelow(object.root)] : [...mountsOf(object), ...replicas];
  return fields.filter(({ node }) => node?.type === 'scalar');
});

const usesIn = (objects: readonly KubeObject[], isMeant: (node: ScalarNode) => boolean): Use[] =>
  objects.flatMap((object) =>
    storageValuesOf(object)
      .filter(({ node }) => isMeant(node as ScalarNode))
      .map((field) => ({ object, field })),
  );

const usesOf = (node: Span, workspace: Workspace): Use[] =>
  usesIn(workspace.derivedFrom(node.origin?.chunk.uri ?? ''), (value) => isWrittenWithin(value, node));

const valueOfUse = (use: Use): FinalValue => ({
  build: use.object.build,
  node: use.field.node as ScalarNode,
  isOpen: false,
  usedIn: use,
});

/** The builds that read a file, also where nothing of it is left in what they give. */
const buildsReading = ({ workspace, uri }: FileView): Build[] => [
  ...new Set([...workspace.buildsOf(uri), ...workspace.builds.filter(({ reads }) => reads.has(uri))]),
];

function isTarget({ node, chunk }: BuiltResource, written: WrittenValue, isInPatch: boolean): boolean {
  const { kind, name } = written.target ?? {};
  const root = rootField(node);
  if (root.get('kind').string !== kind) return false;
  if (!isInPatch) return isSameChunk(chunk, written.node.origin?.chunk);
  const names = [root, rootField(resourceIn(chunk))].map((one) => one.at('metadata.name').string);
  return name !== undefined && names.includes(name);
}

/** The same field of the same resource, after every patch and variable. */
function valuesAtTarget(file: FileView, written: WrittenValue): FinalValue[] {
  const { kind = '', steps = [] } = written.target ?? {};
  const isInPatch = written.isEmbedded || file.sourceFile.isPatch;
  // Many builds share one value, and its uses are looked for once.
  const usesAt = new Map<string, Map<string | undefined, Use[]>>();
  const usesByBuild = (node: ScalarNode): Map<string | undefined, Use[]> => {
    const key = `${node.start} ${node.origin?.chunk.uri} ${node.origin?.chunk.text}`;
    const known = usesAt.get(key);
    if (known) return known;
    const byBuild = new Map<string | undefined, Use[]>();
    for (const use of usesOf(node, file.workspace)) addTo(byBuild, use.object.build?.id, use);
    usesAt.set(key, byBuild);
    return byBuild;
  };
  const values: FinalValue[] = [];
  for (const build of buildsReading(file)) {
    for (const resource of build.resources.filter((one) => isTarget(one, written, isInPatch))) {
      const final = follow(rootField(resource.node), steps).node;
      const node = final?.type === 'scalar' ? final : undefined;
      if (KINDS.has(kind) || (node && usesByBuild(node).has(build.id)))
        values.push({ build, node, isOpen: resource.partial });
    }
  }
  const direct = new Set(values.map(({ build }) => build?.id));
  const elsewhere = [...usesAt.values()].flatMap((byBuild) => [...byBuild].filter(([id]) => !direct.has(id)));
  return [...values, ...elsewhere.flatMap(([, uses]) => uses.map(valueOfUse))];
}

// Matches `spec.values.` in `spec.values.persistence.size`, and `data[values.yaml].` in `data[values.yaml].size`.
const VALUES_HOLDER = /^.*?(?:\bvalues(?:Object|Inline|Content)?|\[[^\]]*\.ya?ml\])\./;

/** Where later values of the same release set the same key. */
function valuesOfSameKey(file: FileView, { path }: WrittenValue): FinalValue[] {
  const { workspace, uri } = file;
  const ofSoleReleases = buildsReading(file).flatMap((build) => {
    const objects = workspace.objectsOf(build).filter(({ role }) => role !== 'foreign');
    return objects.every(({ chunk }) => chunk === objects[0]?.chunk) ? objects : [];
  });
  const objects = [...new Set([...workspace.derivedFrom(uri), ...ofSoleReleases])];
  return usesIn(objects, ({ origin }) => origin?.path.replace(VALUES_HOLDER, '') === path).map(valueOfUse);
}

/** Empty for a value that has no bearing on storage, or that no build reads. */
export function finalValuesOf(file: FileView, written: WrittenValue): FinalValue[] {
  const found = written.target ? valuesAtTarget(file, written) : valuesOfSameKey(file, written);
  const direct = new Set(found.flatMap(({ build, usedIn }) => (usedIn ? [] : [build?.id])));
  const fields = new Set(found.map(({ usedIn }) => usedIn?.field));
  const others = usesOf(written.node, file.workspace).filter(
    ({ object, field }) => !direct.has(object.build?.id) && !fields.has(field),
  );
  return [...found, ...others.map(valueOfUse)];
}

/** Whether builds read the value as part of a storage object or of a patch to one, whatever becomes of it. */
export function isReadAsStorage(file: FileView, { target }: WrittenValue): boolean {
  const builds = buildsReading(file);
  return KINDS.has(target?.kind ?? '') && builds.length > 0 && !builds.some(({ isIncomplete }) => isIncomplete);
}
