// What the catalog knows about one place, given the fields above it.
import { allDocs, type Doc } from '../../catalog/docs';
import { VOLUME_SOURCES, type Steps } from '../../catalog/kinds';
import { OLDEST_RELEASE, type Lifetime, type Release } from '../../catalog/releases';
import type { FieldSpec, KindSpec, Shape } from '../../catalog/structure';
import type { Field } from '../../model/field';
import type { CompletionPlace } from '../completion/target';

export interface Availability extends Lifetime {
  readonly keptSince: Release;
  readonly gate?: string;
}

const PLAIN_NAMES: Partial<Record<Shape['kind'], string>> = {
  int32: 'integer',
  int64: 'integer',
  time: 'timestamp',
  json: 'object',
};

export function typeName(shape: Shape): string {
  if (shape.kind === 'object') return shape.type.name;
  if (!('element' in shape)) return PLAIN_NAMES[shape.kind] ?? shape.kind;
  const element = typeName(shape.element);
  return `${shape.kind} of ${shape.element.kind === 'object' ? element : `${element.replace(/y$/, 'ie')}s`}`;
}

/** `field` and the places above it that the catalog describes, innermost first. */
function lineage(field: Field | undefined): Field[] {
  return field?.spec ? [field, ...lineage(field.parent)] : [];
}

/** The words on a field or a map's well-known key. A list's item has those of the list. */
export function docOf(field: Field): Doc | undefined {
  const { parent, spec } = field;
  if (!parent || !spec) return undefined;
  if (parent.shape?.kind === 'list') return docOf(parent);
  if (parent.shape?.kind === 'map') return docOf(parent)?.keys.get(field.name);
  return allDocs().get(`${parent.spec?.id ?? ''}.${spec.name}`) ?? allDocs().get(spec.id);
}

/** Who sets a place, what comes of changing it and where to read more: the nearest answer at or above it. */
export function inheritedFacts({ field, kind, object }: CompletionPlace): Pick<Doc, 'setBy' | 'onChange' | 'link'> {
  const docs = [...lineage(field).map(docOf), allDocs().get(kind?.name ?? 'List')].filter((doc) => doc !== undefined);
  const template = object?.role === 'claim-template' ? allDocs().get('PersistentVolumeClaimTemplate') : undefined;
  return {
    setBy: docs.find((doc) => doc.setBy)?.setBy,
    onChange: template?.onChange ?? docs.find((doc) => doc.onChange)?.onChange,
    link: docs.find((doc) => doc.link)?.link,
  };
}

/** The way to a field from the root of its kind. */
export const stepsInKind = (field: Field): Steps =>
  lineage(field)
    .map(({ key }) => key ?? '')
    .reverse();

function kindSince(kind: KindSpec | undefined): Release {
  return kind ? Math.min(...kind.versions.map(({ since }) => since)) : OLDEST_RELEASE;
}

/** A field is no older than its parents and its kind, and is dropped with them. */
export function availabilityOf({ field, kind }: CompletionPlace): Availability {
  const specs = lineage(field).flatMap(({ spec }): FieldSpec | [] => spec ?? []);
  const keptSince = Math.max(...specs.map((spec) => spec.keptSince));
  return {
    since: Math.max(kindSince(kind), ...specs.map(({ since }) => since)),
    until: Math.min(...specs.map(({ until }) => until)),
    keptSince,
    gate: specs.find((spec) => spec.keptSince === keptSince)?.gate,
  };
}

const isInlineSpec = (field: Field | undefined): boolean =>
  field?.spec?.id === 'VolumeAttachmentSource.inlineVolumeSpec';
const INLINE_FIELDS = [
  'accessModes',
  'csi',
  'mountOptions',
  'persistentVolumeReclaimPolicy',
  'volumeAttributesClassName',
  'volumeMode',
];
const INLINE_VALUES = new Map([
  ['persistentVolumeReclaimPolicy', 'Retain'],
  ['volumeMode', 'Filesystem'],
]);

/** The schemas call none of an object's header required, though no manifest does without it. */
export function isRequired({ field, object }: CompletionPlace): boolean {
  const { parent, name } = field;
  if (isInlineSpec(parent)) return name === 'accessModes' || name === 'csi';
  if (parent?.shape?.kind !== 'object') return false;
  if (field.spec?.required) return true;
  // A condition without its merge key is refused in a patch.
  if (parent.shape.type.name.endsWith('Condition') && (name === 'type' || name === 'status')) return true;
  const root = lineage(field).at(-1)?.parent;
  const type = root?.shape?.kind === 'object' ? root.shape.type.name : undefined;
  if (type === 'PersistentVolumeClaimTemplate') return false;
  if (parent === root && (name === 'apiVersion' || name === 'kind')) return object?.kindImplied !== true;
  if (type === 'List') return name === 'items';
  return parent === root
    ? name === 'metadata'
    : field.spec?.id === 'ObjectMeta.name' && !parent.get('generateName').present;
}

const ONE_OF_TYPES = [
  'VolumeAttachmentSource',
  'VolumeGroupSnapshotSource',
  'VolumeGroupSnapshotContentSource',
  'VolumeSnapshotSource',
  'VolumeSnapshotContentSource',
  'FlockerVolumeSource',
];

/** One of several keys of which a map takes exactly one. */
export function isAlternative({ parent, shape, name }: Field): boolean {
  const owner = parent?.shape?.kind === 'object' ? parent.shape.type.name : '';
  if (owner === 'PersistentVolumeSpec') return VOLUME_SOURCES.includes(name);
  return shape !== undefined && ONE_OF_TYPES.includes(owner);
}

/** The type has this key, but the server refuses it here or beside what is written. */
export function isKeyRuledOut(field: Field): boolean {
  const { parent, name } = field;
  if (isInlineSpec(parent)) return !INLINE_FIELDS.includes(name);
  if (parent?.spec?.id === 'PersistentVolumeClaimTemplate.metadata') return name !== 'labels' && name !== 'annotations';
  return isAlternative(field) && parent?.entries.some(isAlternative) === true;
}

export function isValueRuledOut({ parent, name }: Field, value: string): boolean {
  return isInlineSpec(parent) && (INLINE_VALUES.get(name) ?? value) !== value;
}
