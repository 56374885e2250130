// A class's parameters, or a volume's attributes, read as the driver reads them.
import { driverFor, driverPathsOf, inTreePlugin, lookUp, PARAMETER_KINDS } from '../catalog/drivers';
import type {
  ClassFacts,
  ParameterCondition,
  Driver,
  Guarded,
  InTreePlugin,
  ParameterFacts,
  ParameterKind,
  Test,
} from '../catalog/drivers';
import type { Release } from '../catalog/releases';
import { FS_TYPE_KEY, isOldFsTypeKey } from '../catalog/reserved-parameters';
import type { Field } from '../model/field';
import type { KubeObject, ParsedChunk } from '../model/objects';
import { isFillInText, listed } from '../text/wording';

/** Undefined where a template, a patch or a mistake leaves the answer open. */
type Answer = boolean | undefined;

interface KnownKey {
  /** In its customary spelling. */
  readonly key: string;
  readonly facts: ParameterFacts;
}

/** What the driver makes of a boolean's text; undefined where it cannot read it. */
export function readBoolean(text: string, parser: ParameterFacts['parser']): Answer {
  if (parser === 'exact-true') return text === 'true';
  if (parser === 'fold-true') return text.toLowerCase() === 'true';
  const [yes, no] =
    parser === 'fold-strict'
      ? [/^true$/i, /^false$/i]
      : [/^(?:1|t|T|true|True|TRUE)$/, /^(?:0|f|F|false|False|FALSE)$/];
  if (yes.test(text)) return true;
  return no.test(text) ? false : undefined;
}

export function isListed(text: string, { values = [], anyCase }: ParameterFacts): boolean {
  return values.some((value) => (anyCase ? value.toLowerCase() === text.toLowerCase() : value === text));
}

export function describeTest(test: Test): string {
  if (test === 'set') return 'set';
  if ('atLeast' in test) return `${test.atLeast} or more`;
  if ('startsWith' in test) return `a ${test.startsWith} one`;
  return 'notStartsWith' in test ? `other than a ${test.notStartsWith} one` : listed(test);
}

export const describeCondition = (condition: ParameterCondition): string =>
  listed(
    Object.entries(condition).map(([key, test]) => `${key} is ${describeTest(test)}`),
    'and',
  );

const OUTCOMES: Readonly<Record<ParameterKind, string>> = {
  StorageClass: 'claims of this class get no volume',
  VolumeSnapshotClass: 'snapshots of this class fail',
  VolumeGroupSnapshotClass: 'group snapshots of this class fail',
  VolumeAttributesClass: 'no volume can take this class',
  PersistentVolume: 'no pod can mount this volume',
};

/** Whether the translation of an in-tree class hands a parameter to the driver as it is written. */
export function isPassedOn(key: string, { renameKeys, zoneParameters, keepsOnly }: InTreePlugin): boolean {
  const folded = key.toLowerCase();
  return !lookUp(renameKeys, folded) && !zoneParameters?.includes(folded) && (keepsOnly?.includes(folded) ?? true);
}

export class Parameters {
  /** The map as it is written. */
  readonly field: Field;
  /** Those with a literal key that reach the driver under that key. */
  readonly entries: readonly Field[];
  readonly facts: ClassFacts | undefined;
  private readonly byKey = new Map<string, Field>();
  private readonly hasOpenKeys: boolean;

  private constructor(
    readonly object: KubeObject,
    readonly kind: ParameterKind,
    /** Where the object names its driver. */
    readonly driverField: Field,
    readonly driver: Driver | undefined,
    /** Set where Kubernetes translates an in-tree class for the driver. */
    readonly plugin: InTreePlugin | undefined,
  ) {
    this.field = object.root.at(kind === 'PersistentVolume' ? 'spec.csi.volumeAttributes' : 'parameters');
    this.facts = driver?.[kind] || undefined;
    const written = this.field.entries;
    const literal = written.filter(({ entry, name }) => !entry?.placeholder && !isFillInText(name));
    this.hasOpenKeys = literal.length < written.length;
    this.entries = plugin ? literal.filter(({ name }) => isPassedOn(name, plugin)) : literal;
    for (const entry of this.entries) {
      const known = this.known(entry.name);
      this.byKey.set(known?.facts.aliasOf ?? known?.key ?? entry.name, entry);
    }
  }

  /** Undefined for another kind, and for a volume whose driver is not known. */
  static of(object: KubeObject, release: Release = Infinity): Parameters | undefined {
    const kind = PARAMETER_KINDS.find((name) => name === object.kind);
    const [path] = kind ? driverPathsOf(kind) : [];
    if (!kind || !path) return undefined;
    const driverField = object.root.at(path);
    const inTree = kind === 'StorageClass' ? inTreePlugin(driverField.string) : undefined;
    const plugin = inTree?.translatedSince !== undefined && release >= inTree.translatedSince ? inTree : undefined;
    const driver = driverFor(plugin?.driver ?? driverField.string);
    return driver || kind !== 'PersistentVolume'
      ? new Parameters(object, kind, driverField, driver, plugin)
      : undefined;
  }

  get chunk(): ParsedChunk {
    return this.object.chunk;
  }

  /** What follows when the driver refuses them. */
  get outcome(): string {
    return OUTCOMES[this.kind];
  }

  /** A class without parameters may only label volumes or snapshots that are created by hand. */
  get mayBeOnlyALabel(): boolean {
    return this.kind !== 'PersistentVolume' && this.field.entries.length === 0;
  }

  /** What the driver knows about a key as it is written. */
  known(written: string): KnownKey | undefined {
    const inherited = this.facts?.takesStorageClassKeys ? this.driver?.StorageClass : undefined;
    for (const facts of [this.facts, inherited]) {
      if (!facts) continue;
      const folded = written.toLowerCase();
      const key = lookUp(facts.parameters, written)
        ? written
        : Object.keys(facts.parameters).find(
            (name) => name.toLowerCase() === folded && (facts.anyCase ?? facts.parameters[name]?.anyCaseKey),
          );
      const exact = lookUp(facts.parameters, key);
      if (key && exact) return { key, facts: exact };
      const prefixed = Object.entries(facts.prefixes ?? {}).find(([prefix]) => written.startsWith(prefix))?.[1];
      if (prefixed) return { key: written, facts: prefixed };
    }
    return undefined;
  }

  /** Where a key is written, in any spelling that the driver takes. */
  find(key: string): Field | undefined {
    return this.byKey.get(key);
  }

  isSet(key: string): Answer {
    const field = this.find(key);
    if (field) return field.present && field.string !== '';
    return this.field.get(key).absent && !this.hasOpenKeys ? false : undefined;
  }

  /** The value in force, default included: empty if there is none, and undefined if it is open or invalid. */
  valueOf(key: string): string | undefined {
    const facts = this.known(key)?.facts;
    if (this.isSet(key) === false) return facts?.default ?? '';
    const text = this.find(key)?.string;
    if (text === undefined || isFillInText(text)) return undefined;
    if (facts?.type === 'boolean') return readBoolean(text, facts.parser)?.toString();
    return facts?.type === 'enum' && !isListed(text, facts) ? undefined : text;
  }

  passes(key: string, test: Test): Answer {
    if (test === 'set') return this.isSet(key);
    const value = this.valueOf(key)?.toLowerCase();
    if (value === undefined) return undefined;
    if ('atLeast' in test) return Number.isNaN(Number(value)) ? undefined : Number(value) >= test.atLeast;
    if ('startsWith' in test) return value.startsWith(test.startsWith);
    if ('notStartsWith' in test) return !value.startsWith(test.notStartsWith);
    const items = this.known(key)?.facts.type === 'list' ? value.split(',') : [value];
    return test.some((wanted) => items.includes(wanted.toLowerCase()));
  }

  holds(condition: ParameterCondition): Answer {
    const answers = Object.entries(condition).map(([key, test]) => this.passes(key, test));
    if (answers.includes(false)) return false;
    return answers.includes(undefined) ? undefined : true;
  }

  /** Whether a rule certainly applies. */
  admits({ when, unless, unlessHandle }: Guarded): boolean {
    if (unlessHandle && this.kind === 'PersistentVolume') {
      const handle = this.object.root.at('spec.csi.volumeHandle').string;
      if (handle === undefined || isFillInText(handle) || new RegExp(unlessHandle).test(handle)) return false;
    }
    return (!when || this.holds(when) === true) && (!unless || this.holds(unless) === false);
  }

  /** The entry that chooses the file system, in either spelling. */
  get fsType(): Field | undefined {
    return this.find(FS_TYPE_KEY) ?? this.entries.find(({ name }) => isOldFsTypeKey(name));
  }

  /** Such as "the Amazon EBS driver". */
  get who(): string {
    return this.driver ? `the ${this.driver.title} driver` : 'the driver';
  }
}
