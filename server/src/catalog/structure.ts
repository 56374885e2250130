// The kinds and their fields: what servers publish, with the overlay's corrections applied.
import overlay from '../../../schemas/overlay.json';
import snapshots from '../../../schemas/snapshots.json';
import structure from '../../../schemas/structure.json';
import { existsIn, OLDEST_RELEASE, type Lifetime, type Release } from './releases';

export type Shape =
  | { readonly kind: 'string' | 'boolean' | 'int32' | 'int64' | 'quantity' | 'time' | 'json' }
  | { readonly kind: 'list' | 'map'; readonly element: Shape }
  | { readonly kind: 'object'; readonly type: ObjectType };

export interface ObjectType {
  readonly name: string;
  readonly fields: ReadonlyMap<string, FieldSpec>;
}

export interface ValueSpec extends Lifetime {
  readonly value: string;
  readonly replacedBy?: string;
}

export interface FieldSpec extends Lifetime {
  /** `Type.field`, unique in the catalog. */
  readonly id: string;
  readonly name: string;
  readonly shape: Shape;
  readonly required: boolean;
  /** Well-known values of the field, or of its elements. */
  readonly values?: readonly ValueSpec[];
  /** The server also accepts values that are not listed. */
  readonly open: boolean;
  /** Before this release the server accepts the field and drops it, unless `gate` is on. May be Infinity. */
  readonly keptSince: Release;
  readonly gate?: string;
  readonly replacedBy?: string;
  /** Set where only these versions of a custom resource have the field. */
  readonly apiVersions?: readonly string[];
}

export interface VersionSpec extends Lifetime {
  readonly apiVersion: string;
  /** Served only where the cluster's operator has switched it on. */
  readonly offByDefault: boolean;
  /** From here on the version counts as unserved, since it is off and its successor is there. */
  readonly refusedFrom?: Release;
  /** A custom resource's definition still serves it, with a warning. */
  readonly deprecated?: boolean;
}

export interface KindSpec {
  readonly name: string;
  readonly plural: string;
  /** Empty for the core group. */
  readonly group: string;
  readonly namespaced: boolean;
  /** A custom resource, which the server validates by other means than a built-in kind. */
  readonly custom: boolean;
  /** The most stable first. */
  readonly versions: readonly VersionSpec[];
  readonly type: ObjectType;
}

interface FieldData extends Partial<Lifetime> {
  type?: string;
  required?: boolean;
  values?: string[];
  open?: boolean;
  keptSince?: Release;
  gate?: string;
  replacedBy?: string;
  apiVersions?: string[];
}
type VersionData = Partial<Omit<VersionSpec, 'apiVersion'>>;
type Table<T> = Record<string, T | undefined>;
type KindData = { plural: string; namespaced: boolean; versions: Table<VersionData> };

const typeSources: Table<Table<FieldData>>[] = [structure.types, snapshots.types, overlay.types];
const versionCorrections: Table<Table<VersionData>> = overlay.versions;
const valuesSince: Table<Release> = overlay.valuesSince;
const valuesReplaced: Table<Pick<ValueSpec, 'until' | 'replacedBy'>> = overlay.valuesReplaced;

const ALWAYS: Lifetime = { since: OLDEST_RELEASE, until: Infinity };
const LEAF_SHAPES = ['string', 'boolean', 'int32', 'int64', 'quantity', 'time', 'json'] as const;
const builtTypes = new Map<string, ObjectType>();

function shapeOf(notation: string): Shape {
  if (notation.startsWith('[')) return { kind: 'list', element: shapeOf(notation.slice(1, -1)) };
  if (notation.startsWith('{')) return { kind: 'map', element: shapeOf(notation.slice(1, -1)) };
  const leaf = LEAF_SHAPES.find((kind) => kind === notation);
  return leaf ? { kind: leaf } : { kind: 'object', type: objectType(notation) };
}

function fieldSpec(owner: string, name: string, data: FieldData): FieldSpec {
  if (!data.type) throw new Error(`The schemas give no type for ${owner}.${name}.`);
  return {
    id: `${owner}.${name}`,
    name,
    shape: shapeOf(data.type),
    required: data.required ?? false,
    values: data.values?.map((value) => ({
      value,
      since: valuesSince[value] ?? OLDEST_RELEASE,
      until: Infinity,
      ...valuesReplaced[value],
    })),
    open: data.open ?? false,
    since: data.since ?? OLDEST_RELEASE,
    until: data.until ?? Infinity,
    keptSince: data.keptSince ?? (data.gate ? Infinity : OLDEST_RELEASE),
    gate: data.gate,
    replacedBy: data.replacedBy,
    apiVersions: data.apiVersions,
  };
}

export function objectType(name: string): ObjectType {
  const built = builtTypes.get(name);
  if (built) return built;
  const merged = new Map<string, FieldData>();
  for (const source of typeSources) {
    for (const [field, data] of Object.entries(source[name] ?? {}))
      merged.set(field, { ...merged.get(field), ...data });
  }
  if (merged.size === 0) throw new Error(`The schemas have no type ${name}.`);
  const type = { name, fields: new Map([...merged].map(([field, data]) => [field, fieldSpec(name, field, data)])) };
  builtTypes.set(name, type);
  return type;
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

function kindSpec(name: string, { plural, namespaced, versions }: KindData): KindSpec {
  const instability = (apiVersion: string): number =>
    apiVersion.includes('alpha') ? 2 : Number(apiVersion.includes('beta'));
  const apiVersions = Object.keys(versions).sort((a, b) => instability(a) - instability(b));
  return {
    name,
    plural,
    namespaced,
    group: groupOf(apiVersions[0] ?? ''),
    custom: name in snapshots.kinds,
    versions: apiVersions.map((apiVersion) => ({
      apiVersion,
      ...ALWAYS,
      offByDefault: false,
      ...versions[apiVersion],
      ...versionCorrections[name]?.[apiVersion],
    })),
    type: objectType(name),
  };
}

export const KINDS: ReadonlyMap<string, KindSpec> = new Map(
  Object.entries<KindData>({ ...structure.kinds, ...snapshots.kinds }).map(([name, data]) => [
    name,
    kindSpec(name, data),
  ]),
);

/** The types that a document, or a part of a workload, can start with. */
export const ROOT_TYPES: readonly ObjectType[] = [...KINDS.keys(), 'PersistentVolumeClaimTemplate', 'List'].map(
  objectType,
);

/** Every type that some manifest can hold. */
export const ALL_TYPES: readonly ObjectType[] = [...builtTypes.values()];

/** The most stable version of `kind` that `release` has, if it has the kind at all. */
export function preferredVersion(kind: KindSpec, release: Release): VersionSpec | undefined {
  return kind.versions.find((version) => existsIn(version, release));
}
