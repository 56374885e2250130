// Typed access to schemas/drivers.json and drivers-common.json. drivers.schema.json describes each property.
import common from '../../../schemas/drivers-common.json';
import data from '../../../schemas/drivers.json';
import { KIND_INFO } from './kinds';
import type { Release } from './releases';

type Table<T> = Readonly<Record<string, T>>;

/** What a parameter's value must be like. */
export type Test =
  | readonly string[]
  | 'set'
  | { readonly atLeast: number }
  | { readonly startsWith: string }
  | { readonly notStartsWith: string };

/** Holds when every parameter passes its test. */
export type ParameterCondition = Table<Test>;

export interface ParameterFacts {
  readonly about: string;
  readonly type?: 'enum' | 'list' | 'boolean' | 'integer' | 'quantity' | 'octal' | 'json' | 'regex';
  readonly required?: boolean;
  readonly requiredToMount?: boolean;
  readonly allowsEmpty?: boolean;
  readonly anyCaseKey?: boolean;
  readonly default?: string;
  readonly values?: readonly string[];
  readonly anyCase?: boolean;
  readonly otherValues?: 'passed-on' | 'ignored';
  readonly valueNeeds?: Table<readonly string[]>;
  readonly parser?: 'go' | 'exact-true' | 'fold-true' | 'fold-strict';
  readonly impliedBy?: string;
  readonly min?: number;
  readonly max?: number;
  readonly powerOfTwo?: boolean;
  readonly unit?: string;
  readonly pattern?: string;
  readonly patternSays?: string;
  readonly tokens?: readonly string[];
  readonly onlyWith?: ParameterCondition;
  readonly fsTypes?: readonly string[];
  readonly aliasOf?: string;
  readonly deprecated?: boolean;
  readonly replacement?: string;
  readonly needsDriverOption?: boolean;
  readonly modifyOnly?: boolean;
  readonly internal?: boolean;
  readonly example?: string;
  readonly directory?: {
    readonly uniqueWith: readonly (readonly string[])[];
    readonly noun?: string;
    readonly separator?: string;
    readonly needsProvisionerSecret?: boolean;
    readonly keptWhen?: ParameterCondition;
    readonly movedWhen?: ParameterCondition;
  };
}

export interface Guarded {
  readonly when?: ParameterCondition;
  readonly unless?: ParameterCondition;
  /** A regular expression for a volume's handle. */
  readonly unlessHandle?: string;
}

export type ParameterRule = Guarded &
  (
    | { readonly needsOneOf: readonly string[] }
    | { readonly atMostOne: readonly string[]; readonly being?: Test }
    | { readonly forbids: string }
    | { readonly key: string; readonly above: string }
    | { readonly key: string; readonly mustBe: Test; readonly evenIfUnset?: boolean }
  );

export interface ClassFacts {
  readonly unknownKeys: 'refused' | 'ignored' | 'unsure' | 'open';
  readonly anyCase?: boolean;
  readonly takesStorageClassKeys?: boolean;
  readonly parameters: Table<ParameterFacts>;
  readonly prefixes?: Table<ParameterFacts>;
  readonly wrongKeys?: Table<{ readonly key?: string; readonly field?: string; readonly advice?: string }>;
  readonly rules?: readonly ParameterRule[];
}

/** A kind of claim that the driver does not provision. */
export interface UnsupportedClaim extends Guarded {
  readonly volumeMode?: string;
  readonly accessModes?: readonly string[];
  readonly unlessDataSource?: boolean;
  /** The step at which a static volume of this kind is refused too. */
  readonly onVolumes?: 'attach' | 'mount';
}

export const CLASS_KINDS = [
  'StorageClass',
  'VolumeAttributesClass',
  'VolumeSnapshotClass',
  'VolumeGroupSnapshotClass',
] as const;

/** The kinds that pass settings to a driver: classes their `parameters`, and a volume its `volumeAttributes`. */
export const PARAMETER_KINDS = [...CLASS_KINDS, 'PersistentVolume'] as const;
export type ParameterKind = (typeof PARAMETER_KINDS)[number];

const DRIVER_PATHS = new Map(
  [...KIND_INFO].map(([name, { references }]) => [
    name,
    references.flatMap(({ kind, path }) => (kind === 'CSIDriver' ? path : [])),
  ]),
);

/** The fields in which a kind names a driver. */
export const driverPathsOf = (kind: string): readonly string[] => DRIVER_PATHS.get(kind) ?? [];

/** A kind of class is `false` where the driver does not support it, and missing where nothing is known. */
export interface Driver extends Partial<Readonly<Record<ParameterKind, ClassFacts | false>>> {
  readonly title: string;
  readonly about: string;
  readonly source?: string;
  readonly sourceNote?: string;
  readonly takesPrefix?: boolean;
  readonly attaches?: boolean;
  readonly expands?: boolean;
  readonly zonal?: boolean;
  readonly zonalUnless?: ParameterCondition;
  readonly topologyKeys?: readonly string[];
  readonly zoneKey?: string;
  readonly volumeHandle?: Guarded & { readonly pattern: string; readonly says: string };
  readonly fsTypes?: readonly string[];
  readonly fileDriver?: string;
  readonly maxSize?: string;
  readonly refusedMountOptions?: readonly string[];
  readonly secrets?: readonly string[];
  readonly refuses?: readonly UnsupportedClaim[];
  readonly meanings?: Table<string>;
}

/** A plugin that was part of Kubernetes itself. It is either translated to `driver` or gone. Keys are in lower case. */
export interface InTreePlugin {
  /** Its field in a PersistentVolume or in a pod's volume. */
  readonly volumeSource: string;
  readonly driver?: string;
  readonly translatedSince?: Release;
  readonly deprecatedIn?: Release;
  readonly removedIn?: Release;
  /** The keys that take over a parameter's value. */
  readonly renameKeys?: Table<readonly string[]>;
  /** The parameters that become `allowedTopologies`. */
  readonly zoneParameters?: readonly string[];
  /** What takes the place of the standard zone labels in `allowedTopologies`. */
  readonly zoneKey?: string;
  /** A zone that is a bare number is a fault domain, which the driver calls `""`. */
  readonly clearsFaultDomains?: boolean;
  readonly addWhenSet?: Table<Table<string>>;
  readonly addAlways?: Table<string>;
  /** Where set, every other parameter that is neither renamed nor refused is dropped. */
  readonly keepsOnly?: readonly string[];
  readonly refusedKeys?: readonly string[];
  readonly onlyValues?: Table<readonly string[]>;
}

export const STANDARD_ZONE_LABELS = ['topology.kubernetes.io/zone', 'failure-domain.beta.kubernetes.io/zone'];

// The tests hold the file to its schema, which TypeScript cannot read from JSON.
const DRIVERS = data.drivers as unknown as Table<Driver>;
const IN_TREE: Table<InTreePlugin> = common.inTree;

/** Looks up a user's text, which may be `constructor`. */
export function lookUp<T>(table: Table<T> | undefined, key: string | undefined): T | undefined {
  return table && key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}

export const driverNames = (): string[] => Object.keys(DRIVERS);

const TAKING_A_PREFIX = driverNames().filter((name) => DRIVERS[name]?.takesPrefix);

export const driverFor = (name: string | undefined): Driver | undefined =>
  lookUp(DRIVERS, TAKING_A_PREFIX.find((known) => name?.endsWith(`.${known}`)) ?? name);

export const inTreePlugin = (name: string | undefined): InTreePlugin | undefined => lookUp(IN_TREE, name);

const BY_VOLUME_SOURCE = new Map(Object.values(IN_TREE).map((plugin) => [plugin.volumeSource, plugin]));
export const inTreePluginOfSource = (key: string): InTreePlugin | undefined => BY_VOLUME_SOURCE.get(key);

/** The name of the CSI driver that does a provisioner's work. */
export function workingDriverName(provisioner: string | undefined): string | undefined {
  const plugin = inTreePlugin(provisioner);
  return plugin?.translatedSince ? plugin.driver : provisioner;
}
