// A class's parameters, read as its driver reads them.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import type { ParsedChunk } from '../model/objects';
import { listed } from '../text/wording';
import { CLASS_KINDS, DRIVER_FIELDS, driverFor, lookUp } from '../catalog/drivers';
import type { ClassFacts, ClassKind, Condition, Driver, Guarded, ParameterFacts, Test } from '../catalog/drivers';
import { isFillInText } from '../text/wording';
import { FS_TYPE_KEY, isOldFsTypeKey } from '../catalog/reserved-parameters';

/** Undefined where a template, a patch or a mistake leaves the answer open. */
export type Answer = boolean | undefined;

export interface KnownKey {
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
  return yes.test(text) ? true : no.test(text) ? false : undefined;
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

export const describeCondition = (condition: Condition): string =>
  listed(
    Object.entries(condition).map(([key, test]) => `${key} is ${describeTest(test)}`),
    'and',
  );

const OUTCOMES: Readonly<Record<ClassKind, string>> = {
  StorageClass: 'claims of this class get no volume',
  VolumeSnapshotClass: 'snapshots of this class fail',
  VolumeAttributesClass: 'no volume can take this class',
};

export class Parameters {
  readonly entries: readonly Field[];
  readonly facts: ClassFacts | undefined;
  private readonly byKey = new Map<string, Field>();

  constructor(
    readonly chunk: ParsedChunk,
    readonly field: Field,
    readonly kind: ClassKind,
    readonly driver: Driver | undefined,
    /** No patch will add to them. */
    readonly isFinal: boolean,
    /** What follows when the driver refuses them. */
    readonly outcome: string = OUTCOMES[kind],
  ) {
    this.facts = driver?.[kind] || undefined;
    this.entries = field.entries.filter(({ entry, name }) => !entry?.placeholder && !isFillInText(name));
    for (const entry of this.entries) {
      const known = this.known(entry.name);
      this.byKey.set(known?.facts.aliasOf ?? known?.key ?? entry.name, entry);
    }
  }

  /** The parameters of any kind of class. `driverName` overrules the driver that it names. */
  static of(object: KubeObject, isFinal = true, driverName?: string): Parameters | undefined {
    const kind = CLASS_KINDS.find((name) => name === object.kind);
    if (!kind) return undefined;
    const driver = driverFor(driverName ?? object.root.get(DRIVER_FIELDS[kind]).string);
    return new Parameters(object.chunk, object.root.get('parameters'), kind, driver, isFinal);
  }

  /** What the driver knows about a key as it is written. */
  known(written: string): KnownKey | undefined {
    const inherited = this.facts?.takesStorageClassKeys ? this.driver?.StorageClass : undefined;
    for (const facts of [this.facts, inherited]) {
      if (!facts) continue;
      const folded = written.toLowerCase();
      const key = facts.anyCase ? Object.keys(facts.parameters).find((name) => name.toLowerCase() === folded) : written;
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
    return this.isFinal && this.field.get(key).absent && this.entries.length === this.field.entries.length
      ? false
      : undefined;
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

  holds(condition: Condition): Answer {
    const answers = Object.entries(condition).map(([key, test]) => this.passes(key, test));
    return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
  }

  /** Whether a rule certainly applies. */
  admits({ when, unless }: Guarded): boolean {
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
