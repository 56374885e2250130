// What the cursor's key or value belongs to, also in a document that has too little in it yet to be recognised.
import { isPatch } from '../../model/certainty';
import { nearest } from '../../text/spelling';
import { KINDS, type KindSpec } from '../../catalog/structure';
import { Field } from '../../model/field';
import { fieldAtOffset, type FieldAtOffset } from '../../model/source-file';
import type { Node } from '../../syntax/nodes';
import type { KubeObject } from '../../model/objects';
import type { FileView } from '../../workspace/view';
import type { Chunk } from '../../model/chunk';

/** Stands in for the word being typed. */
export const MARKER = 'kubestowcursor';

export interface CompletionPlace extends Omit<FieldAtOffset, 'object'> {
  /** Unset while the document does not say enough to be an object. */
  readonly object?: KubeObject;
  readonly kind?: KindSpec;
  /** For a derived object: the snapshot, with the repaired text, that it belongs to. */
  readonly view?: FileView;
  /** The key of a chart or an operator that would set this field, if it were written at the cursor. */
  readonly writtenKey?: string;
}

const PATCHED_KINDS = ['PersistentVolumeClaim', 'VolumeAttachment'].flatMap((name) => KINDS.get(name) ?? []);

const otherEntries = (field: Field): Field[] => field.entries.filter(({ name }) => name !== MARKER);
const rootAs = (node: Node, kind: KindSpec): Field => Field.root(node, { kind: 'object', type: kind.type }, false);

/** Another extension cannot match a schema to such a fragment. */
export const namesNoKind = (object: KubeObject): boolean => isPatch(object) && object.kindImplied;

/** The keys from an object's root down to `field`. */
export function keysTo(field: Field): string[] {
  return field.parent ? [...keysTo(field.parent), field.name] : [];
}

/** Every key and well-known value written here is one that the catalog has. */
function fits(field: Field): boolean {
  if (field.name === MARKER || field.string === MARKER) return true;
  const { string, spec } = field;
  if (!field.shape || (string !== undefined && spec?.values?.every(({ value }) => value !== string))) return false;
  return field.children.every(fits);
}

/** The keys of the top level, and some of `spec`, are this kind's or near misses. */
function resembles(root: Field, kind: KindSpec): boolean {
  const spec = root.node ? otherEntries(rootAs(root.node, kind).get('spec')) : [];
  const isOurs = ({ name }: Field): boolean => name === 'items' || nearest(name, kind.type.fields.keys()) !== undefined;
  return otherEntries(root).every(isOurs) && (spec.length === 0 || spec.some(({ shape }) => shape));
}

/** The kinds that a document without one may turn out to be. */
export function possibleKinds(root: Field): KindSpec[] {
  const apiVersion = root.get('apiVersion').string;
  const isOpen = apiVersion === undefined || apiVersion === MARKER;
  const kinds = [...KINDS.values()].filter(
    ({ versions }) => isOpen || versions.some((version) => version.apiVersion === apiVersion),
  );
  return kinds.some((kind) => resembles(root, kind)) ? kinds : [];
}

function placesInUnrecognised(node: Node, offset: number): CompletionPlace[] {
  const root = Field.root(node, undefined, false);
  const found = root.find(offset);
  if (!found) return [];
  const as = (kind: KindSpec): CompletionPlace[] => {
    const shaped = rootAs(node, kind).find(offset);
    return shaped ? [{ ...shaped, kind }] : [];
  };
  const written = root.get('kind');
  const named = KINDS.get(written.string ?? '');
  if (named) return !root.get('apiVersion').present && resembles(root, named) ? as(named) : [];
  if (written.present && written.string !== MARKER) return [];

  const [top, ...below] = keysTo(found.field);
  if (below.length === 0) return top === MARKER || top === 'kind' || top === 'apiVersion' ? [found] : [];
  // A `status` block on its own may become a patch, until something in it shows that it is another kind's.
  const isBareStatus = top === 'status' && root.entries.every(({ name }) => name === 'status' || name === 'metadata');
  return isBareStatus ? PATCHED_KINDS.filter((kind) => fits(rootAs(node, kind).get('status'))).flatMap(as) : [];
}

/** The item of a list that `field` lies in. */
function itemAround(field: Field): Field | undefined {
  const { parent } = field;
  return parent && (parent.parent?.path === 'items' && typeof parent.key === 'number' ? parent : itemAround(parent));
}

function topNode(chunk: Chunk): Node | undefined {
  return chunk.context.isItem && chunk.root?.type === 'list' ? chunk.root.items[0] : chunk.root;
}

/** There are several places where the kind is still open, and none in YAML that is not ours. */
export function placesAt(chunk: Chunk, offset: number): CompletionPlace[] {
  const site = fieldAtOffset(chunk, offset);
  if (site && site.object.role !== 'foreign') {
    const item = site.object.role === 'list' ? itemAround(site.field)?.node : undefined;
    return item ? placesInUnrecognised(item, offset) : [{ ...site, kind: site.object.kindSpec }];
  }
  const node = site?.object.root.node ?? topNode(chunk);
  return node ? placesInUnrecognised(node, offset) : [];
}
