// One record for each kind, from schemas/kinds.json.
import data from '../../../schemas/kinds.json';
import { OLDEST_RELEASE, type Release } from './releases';
import { KINDS, objectType } from './structure';

/** Keys and list indexes, from an object's root. */
export type Steps = readonly (string | number)[];

/** In a pattern, the step that stands for every item of a list. */
export const EVERY_ITEM = '[]';

export interface KindPath {
  /** Such as `spec.drivers[].name` or `metadata.annotations[example.com/key]`. */
  readonly path: string;
  readonly steps: readonly string[];
}

/**
 * What an update may do to a field and to all below it that has no rule of its own.
 * `once`: set it while it is unset. `grow`: raise it, on a bound claim. `when-bound`: change it, on a bound claim.
 * `keep-set`: anything but unset it. `add-remove`: add and remove items.
 */
export type Mutability = 'always' | 'never' | 'once' | 'grow' | 'when-bound' | 'keep-set' | 'add-remove';

export interface UpdateRule extends KindPath {
  readonly rule: Mutability;
  /** Before this release the field is immutable. */
  readonly since: Release;
  /** The versions of a custom resource, such as `v1beta1`, that lack the rule. */
  readonly exceptIn?: readonly string[];
  /** The field may be added and removed. */
  readonly ifBothSet?: boolean;
}

export interface KindReference extends KindPath {
  readonly kind: string;
  /** This object is reserved for the one that it names, so it is created first. */
  readonly reserves?: boolean;
}

export type DefaultValue = string | boolean | readonly string[];

/** One line of an object's summary. */
export interface SummaryLine {
  readonly label: string;
  /** This is a path, or a name such as `<class>` for a fact that `workspace/summary.ts` works out. */
  readonly path: string;
  readonly orPath?: string;
  /** An unset field shows as its default, and as `false` if it has none. */
  readonly orDefault?: boolean;
}

export interface KindInfo {
  readonly name: string;
  /** `evidence`: read from dumps to explain a status, and never validated. */
  readonly role: 'storage' | 'workload' | 'evidence';
  /** Empty for the core group. */
  readonly group: string;
  readonly namespaced: boolean;
  /** As kubectl takes it. */
  readonly shortName?: string;
  /** What a sentence calls it, in lower case. */
  readonly noun: string;
  /** Deleting it can delete a disk or a snapshot. */
  readonly holdsData?: boolean;
  /** A claim's `dataSource` may name it. */
  readonly isDataSource?: boolean;
  /** Many objects name the same one, and are no more related for it. */
  readonly isShared?: boolean;
  /** This field says what becomes of the disk or snapshot when the object, or one of this class, is deleted. */
  readonly policy?: string;
  /** Hovers and the map show these lines. What matters most comes first. */
  readonly summary: readonly SummaryLine[];
  /** Where a workload keeps its pod's spec. */
  readonly podSpec?: string;
  /** Fields that tell the kind of a document that names none. The first kind of its group that has one wins. */
  readonly recognisedBy: readonly string[];
  /** The fields that name another object, apart from data sources and a pod's volumes. */
  readonly references: readonly KindReference[];
  /** What the API server stores where a field is unset and its parent is there. */
  readonly defaults: readonly (KindPath & { readonly value: DefaultValue })[];
  /** Elsewhere the server cannot tell `""`, `0` and `false` from a field that is not written. */
  readonly emptyDiffersFromUnset: readonly KindPath[];
  /** Written by the API server or a controller. */
  readonly serverSet: readonly KindPath[];
  /** The fields that decide which disk it stands for, what that starts with, and whether it outlives the object. */
  readonly decidesData: readonly KindPath[];
  /** The most specific first. A field under none of them may always change. */
  readonly updates: readonly UpdateRule[];
}

type Table<T> = Readonly<Record<string, T>>;
type Listed = 'recognisedBy' | 'emptyDiffersFromUnset' | 'serverSet' | 'decidesData';
interface KindData
  extends
    Partial<Omit<KindInfo, Listed | 'references' | 'defaults' | 'updates' | 'summary'>>,
    Partial<Record<Listed, readonly string[]>> {
  readonly role: KindInfo['role'];
  readonly noun: string;
  readonly references?: Table<string | Omit<KindReference, keyof KindPath>>;
  readonly defaults?: Table<DefaultValue>;
  readonly summary?: Table<string | Omit<SummaryLine, 'label'>>;
  readonly updates?: Table<Mutability | Omit<UpdateRule, keyof KindPath>>;
}

/** The keys of a volume's spec that say where its storage is. */
export const VOLUME_SOURCES: readonly string[] = [...objectType('PersistentVolumeSpec').fields.values()]
  .filter(({ shape }) => shape.kind === 'object' && shape.type.name.endsWith('VolumeSource'))
  .map(({ name }) => name);

/** Annotations that kubectl or a controller adds. People write a few of them on purpose, too. */
export const CONTROLLER_ANNOTATIONS: ReadonlySet<string> = new Set(data.everyKind.controllerAnnotations);

function pathsOf(written: string): KindPath[] {
  const paths = written.includes('<source>')
    ? VOLUME_SOURCES.map((source) => written.replace('<source>', source))
    : [written];
  return paths.map((path) => ({
    path,
    steps: Array.from(path.matchAll(/\[([^\]]+)\]|\[\]|[^.[]+/g), ([step, key]) => key ?? step),
  }));
}

const rowsOf = <T, R>(table: Table<T> | undefined, read: (value: T) => R): (KindPath & R)[] =>
  Object.entries(table ?? {}).flatMap(([written, value]) =>
    pathsOf(written).map((path) => ({ ...path, ...read(value) })),
  );

function readKind(name: string, kind: KindData): KindInfo {
  const updates = { ...(data.everyKind.updates as KindData['updates']), ...kind.updates };
  return {
    ...kind,
    name,
    group: KINDS.get(name)?.group ?? kind.group ?? '',
    namespaced: KINDS.get(name)?.namespaced ?? kind.namespaced ?? false,
    recognisedBy: kind.recognisedBy ?? [],
    summary: Object.entries(kind.summary ?? data.everyKind.summary).map(([label, line]) =>
      typeof line === 'string' ? { label, path: line } : { label, ...line },
    ),
    references: rowsOf(kind.references, (target) => (typeof target === 'string' ? { kind: target } : target)),
    defaults: rowsOf(kind.defaults, (value) => ({ value })),
    emptyDiffersFromUnset: (kind.emptyDiffersFromUnset ?? []).flatMap(pathsOf),
    serverSet: [...data.everyKind.serverSet, ...(kind.serverSet ?? [])].flatMap(pathsOf),
    decidesData: (kind.decidesData ?? []).flatMap(pathsOf),
    updates: rowsOf(updates, (rule) => (typeof rule === 'string' ? { rule, since: OLDEST_RELEASE } : rule)).sort(
      (a, b) => b.steps.length - a.steps.length,
    ),
  };
}

export const KIND_INFO: ReadonlyMap<string, KindInfo> = new Map(
  Object.entries(data.kinds as Table<KindData>).map(([name, kind]) => [name, readKind(name, kind)]),
);

/** Whether `steps` lead to `pattern` or to something below it. */
export const isWithin = (steps: Steps, pattern: KindPath): boolean =>
  pattern.steps.every((step, index) =>
    step === EVERY_ITEM ? typeof steps[index] === 'number' : step === steps[index],
  );

export const isAt = (steps: Steps, pattern: KindPath): boolean =>
  steps.length === pattern.steps.length && isWithin(steps, pattern);

/** The rule that holds for a field; undefined where it may always change. */
export const updateRuleAt = (kind: string, steps: Steps): UpdateRule | undefined =>
  KIND_INFO.get(kind)?.updates.find((rule) => isWithin(steps, rule));

export function updateAt(kind: string, steps: Steps, release: Release): Mutability {
  const found = updateRuleAt(kind, steps);
  if (!found) return 'always';
  return release < found.since ? 'never' : found.rule;
}

export const defaultAt = (kind: string, steps: Steps): DefaultValue | undefined =>
  KIND_INFO.get(kind)?.defaults.find((field) => isAt(steps, field))?.value;

/** Whether a claim's `dataSource` with this kind and group is kept. The server drops any other that stands alone. */
export function isDataSource(kind: string | undefined, apiGroup: string | undefined): boolean {
  const info = KIND_INFO.get(kind ?? '');
  return info?.isDataSource === true && info.group === (apiGroup ?? '');
}
