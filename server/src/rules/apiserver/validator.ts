// The validations that the server repeats for many fields, each with its message and fix.
import { OLDEST_RELEASE, releaseName, type Release } from '../../catalog/releases';
import { removeEntry, replaceKey, replaceValue, setValue, type Literal } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Check, Context, Fix, FindingInput, Rule } from '../rule';
import { quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import {
  conflictingFields,
  duplicateValue,
  FIELD_RULES,
  invalidName,
  invalidValue,
  missingField,
  outOfRange,
  tooLong,
  unavailableValue,
} from './codes';
import { exampleOf } from './examples';
import type { NameForm } from './names';

export const byteLength = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : new TextEncoder().encode(text).length;

/** Before 1.34 a StatefulSet's templates are only decoded; each pod and claim is validated when it is created. */
const TEMPLATES_VALIDATED_SINCE = 34;
const isSetTemplate = (object: KubeObject): boolean => (object.owner ?? object).kind === 'StatefulSet';

/** Whether an older server stores the object despite this finding. */
export const isDeferrable = (object: KubeObject, rule: Rule): boolean =>
  isSetTemplate(object) &&
  (rule === unavailableValue || FIELD_RULES.includes(rule) || rule.code === 'undefined-volume');

function deferred(object: KubeObject, rule: Rule, finding: FindingInput): FindingInput {
  if (!isDeferrable(object, rule) || finding.at.shape?.kind === 'int64') return finding;
  const message = `${finding.message} The StatefulSet is accepted, but its pods never start.`;
  return { ...finding, message, severity: 'warning' };
}

export class Validator {
  readonly release: Context['release'];
  readonly report: Context['report'];
  private readonly isReleaseChosen: boolean;

  constructor(
    readonly object: KubeObject,
    context: Context,
  ) {
    this.release = context.release;
    this.isReleaseChosen = context.isReleaseChosen;
    this.report = this.validationDeferred
      ? (rule, finding) => context.report(rule, deferred(object, rule, finding))
      : context.report;
  }

  get validationDeferred(): boolean {
    return this.release < TEMPLATES_VALIDATED_SINCE && isSetTemplate(this.object);
  }

  /** Branches of a template may hold settings that never meet. */
  get hasNoTemplateBranches(): boolean {
    return this.object.chunk.template !== 'structure';
  }

  /** What the release drops, it does not validate. It forgets to prune an attachment's inline spec. */
  releaseKeeps(field: Field): boolean {
    return this.release >= (field.spec?.keptSince ?? 0) || field.path.includes('inlineVolumeSpec');
  }

  replacement(field: Field, value: string, safe = false): Fix {
    return { title: `Change to ${value}`, edits: replaceValue(this.object.chunk, field, value), safe };
  }

  /** For a fix that is right only from some release on. It is automatic only for a release that the user chose. */
  fromRelease(since: Release, fix: Fix): Fix {
    if (this.isReleaseChosen || since <= OLDEST_RELEASE) return fix;
    return { ...fix, warning: `needs Kubernetes ${releaseName(since)} or later, and no kubernetesVersion is set` };
  }

  removal(field: Field): Fix {
    return { title: `Remove ${field.name}`, edits: removeEntry(this.object.chunk, field) };
  }

  /** `why` continues the sentence "… is required". */
  required(field: Field, why = '', example: Literal | undefined = field.spec && exampleOf(field.spec)): void {
    if (!field.empty) return;
    const message = field.present ? `${labelOf(field)} must not be empty${why}.` : `${field.path} is required${why}.`;
    const fixes = (): Fix[] =>
      example === undefined
        ? []
        : [{ title: `Add required field ${field.name}`, edits: setValue(this.object.chunk, field, example) }];
    this.report(missingField, { at: field, message, fixes });
  }

  invalid(field: Field, requirement: string, rule: Rule = invalidValue): void {
    this.report(rule, { at: field, message: `${labelOf(field)} ${requirement}.` });
  }

  /** Where `field` conflicts with a `rival`, either may be the one that its author meant. */
  remove(rule: Rule, field: Field, message: string, rival?: Field): void {
    const fixes = (): Fix[] => (rival ? [field, rival] : [field]).map((unwanted) => this.removal(unwanted));
    this.report(rule, { at: field, on: 'key', message, fixes });
  }

  /** Validates a string that is set, even to `""`. */
  name(field: Field, form: NameForm, what: string = labelOf(field)): void {
    const text = field.node && typeof field.key === 'number' ? field.text : field.string;
    const fault = text === undefined ? undefined : form(text);
    if (text === undefined || !fault) return;
    const corrected = text.toLowerCase().replaceAll('_', '-');
    const fixes = (): Fix[] => (form(corrected) ? [] : [this.replacement(field, corrected)]);
    this.report(invalidName, { at: field, message: `${quoted(text)} is not valid as ${what}: ${fault}.`, fixes });
  }

  /** Validates a string that is set to more than `""`. */
  optionalName(field: Field, form: NameForm): void {
    if (field.string) this.name(field, form);
  }

  key(field: Field, form: NameForm, what: string): void {
    const fault = field.entry?.placeholder ? undefined : form(field.name);
    if (!fault) return;
    const corrected = field.name.toLowerCase();
    const fixes = (): Fix[] =>
      form(corrected)
        ? []
        : [{ title: `Change to ${corrected}`, edits: replaceKey(this.object.chunk, field, corrected) }];
    this.report(invalidName, {
      at: field,
      on: 'key',
      message: `${quoted(field.name)} is not valid as ${what}: ${fault}.`,
      fixes,
    });
  }

  noBacksteps(path: Field): void {
    if (path.string?.split('/').includes('..')) this.invalid(path, 'must not have ".." as one of its parts');
  }

  between(field: Field, least: number, most = Infinity): void {
    const value = field.integer;
    if (value === undefined || (value >= least && value <= most)) return;
    this.invalid(
      field,
      `is ${value}, and must be ${most === Infinity ? `${least} or more` : `from ${least} to ${most}`}`,
      outOfRange,
    );
  }

  /** The server reads a null in a map of quantities as zero. */
  positive(field: Field): void {
    const isZero = field.node !== undefined && field.absent;
    if (isZero || (field.quantity?.nanos ?? 1n) <= 0n)
      this.invalid(field, 'must be a size above zero, such as 10Gi', outOfRange);
  }

  notNegative(field: Field): void {
    if ((field.quantity?.nanos ?? 0n) < 0n) this.invalid(field, 'must not be negative', outOfRange);
  }

  atMostBytes(field: Field, limit: number): void {
    const size = byteLength(field.string ?? '');
    if (size > limit) this.invalid(field, `has ${size} bytes, and the limit is ${limit}`, tooLong);
  }

  atMostBytesInAll(map: Field, limit: number): void {
    const size = map.entries.reduce((sum, entry) => sum + byteLength(entry.name) + byteLength(entry.string ?? ''), 0);
    if (size > limit)
      this.report(tooLong, {
        at: map,
        on: 'key',
        message: `The keys and values of ${map.name} come to ${size} bytes, and the limit is ${limit}.`,
      });
  }

  unique(
    fields: readonly Field[],
    what: string,
    identityOf: (field: Field) => string | undefined = (field) => field.text,
  ): void {
    const seen = new Set<string>();
    for (const field of this.hasNoTemplateBranches ? fields : []) {
      const identity = identityOf(field);
      if (identity === undefined) continue;
      const named = field.text === undefined ? `This ${what}` : `The ${what} ${quoted(field.text)}`;
      if (seen.has(identity))
        this.report(duplicateValue, { at: field, message: `${named} is listed twice, and may be listed once.` });
      seen.add(identity);
    }
  }

  /** By default `""` counts as set; `isUnset` is for the sources where it does not. */
  exactlyOne(
    parent: Field,
    names: readonly [string, string],
    isUnset: (field: Field) => boolean = (field) => field.absent,
  ): void {
    const first = parent.get(names[0]);
    const second = parent.get(names[1]);
    const isSet = (field: Field): boolean =>
      field.present && !isUnset(field) && (field.string !== '' || !field.partial);
    if (parent.present && isUnset(first) && isUnset(second)) {
      const fixes = (): Fix[] =>
        [first, second].flatMap((field) =>
          field.shape?.kind === 'string'
            ? { title: `Add ${field.name}`, edits: setValue(this.object.chunk, field, 'change-me') }
            : [],
        );
      this.report(missingField, {
        at: parent,
        on: 'key',
        message: `${parent.path} needs one of ${first.name} and ${second.name}.`,
        fixes,
      });
    } else if (isSet(first) && isSet(second) && this.hasNoTemplateBranches) {
      const message = `${parent.path} has both ${first.name} and ${second.name}, and takes only one.`;
      this.report(conflictingFields, {
        at: parent,
        on: 'key',
        message,
        fixes: () => [this.removal(first), this.removal(second)],
      });
    }
  }
}

/** A check of the given kinds that speaks through the common rules. */
export function apiServerCheck(
  kinds: readonly string[] | undefined,
  run: (root: Field, validator: Validator) => void,
): Check {
  return { kinds, rules: FIELD_RULES, run: (object, context) => run(object.root, new Validator(object, context)) };
}
