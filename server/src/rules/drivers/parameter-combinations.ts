// Parameters that need or exclude one another.
import type { Guarded, ParameterRule } from '../../catalog/drivers';
import { FS_TYPE_KEY, isOldFsTypeKey, reservedFor } from '../../catalog/reserved-parameters';
import { keyMeant } from '../../cluster/parameter-spelling';
import { valueProblem } from '../../cluster/parameter-values';
import { describeCondition, describeTest, type Parameters } from '../../cluster/parameters';
import type { Field } from '../../model/field';
import { labelOf } from '../../model/field-label';
import { listed, quoted } from '../../text/wording';
import type { Fix, Rule } from '../rule';
import { driverCheck, removalFix, settingFix, type DriverFinding } from './check';

const missingParameter: Rule = {
  code: 'missing-parameter',
  severity: 'warning',
  summary: 'A parameter or volume attribute that the driver requires, always or beside another, is missing.',
  description:
    'A class with no parameters at all is not reported, since it may only label volumes that are created by hand.',
};

const conflictingParameters: Rule = {
  code: 'conflicting-parameters',
  severity: 'warning',
  summary: 'Two parameters do not go together.',
  description:
    'The driver or its sidecar refuses the combination. That includes a reserved key beside its older spelling, such as `fsType`.',
};

/** A key that is misspelt, or refused for being empty, has a finding already. */
function isMissing(key: string, parameters: Parameters): boolean {
  if (parameters.isSet(key) !== false) return false;
  const written = parameters.find(key);
  if (written) return !valueProblem(written, parameters);
  return !parameters.entries.some(({ name }) => keyMeant(name, parameters) === key);
}

const whenText = ({ when }: Guarded): string => (when ? ` when ${describeCondition(when)}` : '');

/** The parameter that brings a rule into force. */
const triggerOf = ({ when = {} }: Guarded, parameters: Parameters): Field | undefined =>
  Object.keys(when)
    .map((key) => parameters.find(key))
    .find(Boolean);

function missing(
  keys: readonly string[],
  guard: Guarded,
  parameters: Parameters,
  outcome = parameters.outcome,
): DriverFinding[] {
  if (!keys.every((key) => isMissing(key, parameters))) return [];
  const fixes = (): Fix[] =>
    keys.map((key) => {
      const facts = parameters.known(key)?.facts;
      return {
        ...settingFix(parameters, key, facts?.example ?? facts?.values?.[0] ?? `<${key}>`),
        title: `Add ${key}`,
      };
    });
  const message = `${listed(keys)} is required by ${parameters.who}${whenText(guard)}. Without it, ${outcome}.`;
  const at = triggerOf(guard, parameters) ?? parameters.field;
  return [{ rule: missingParameter, at, on: 'key', blocks: outcome === parameters.outcome, message, fixes }];
}

function broken(rule: ParameterRule, parameters: Parameters): DriverFinding[] {
  if ('needsOneOf' in rule) return missing(rule.needsOneOf, rule, parameters);
  const { chunk, who, outcome } = parameters;
  const conflict = (at: Field, on: 'key' | 'value', text: string, fixes?: () => Fix[]): DriverFinding[] => [
    { rule: conflictingParameters, at, on, blocks: true, fixes, message: `${text}, or ${outcome}.` },
  ];
  if ('atMostOne' in rule) {
    const [first, second] = rule.atMostOne
      .flatMap((key) => (parameters.passes(key, rule.being ?? 'set') ? (parameters.find(key) ?? []) : []))
      .toSorted((a, b) => a.keySpan.start - b.keySpan.start);
    // In a template, each may stand in a branch of its own.
    if (!first || !second || chunk.template === 'structure' || first.isPlaceholder || second.isPlaceholder) return [];
    const text = `${labelOf(second)} and ${labelOf(first)} exclude each other in ${who}. Keep one`;
    return conflict(second, 'key', text, () => [removalFix(parameters, second), removalFix(parameters, first)]);
  }

  const key = 'forbids' in rule ? rule.forbids : rule.key;
  const at = parameters.isSet(key) ? parameters.find(key) : undefined;
  if ('forbids' in rule) {
    if (!at) return [];
    const text = `${labelOf(at)} is refused by ${who}${whenText(rule)}. Remove one of them`;
    return conflict(at, 'key', text, () => [removalFix(parameters, at)]);
  }
  if (at && valueProblem(at, parameters)) return [];
  if ('above' in rule) {
    const floor = parameters.find(rule.above)?.string;
    if (!at || !floor || !(Number(at.string) <= Number(floor))) return [];
    return conflict(at, 'value', `${labelOf(at)} must be above ${rule.above}, which is ${floor}`);
  }

  if (parameters.passes(key, rule.mustBe) !== false) return [];
  const right = Array.isArray(rule.mustBe) ? String(rule.mustBe[0]) : undefined;
  const fixes = (): Fix[] => (right ? [settingFix(parameters, key, right)] : []);
  const text = `${key} must be ${describeTest(rule.mustBe)}${whenText(rule)}`;
  if (at) return conflict(at, 'value', `${text}, not ${quoted(at.string ?? '')}. Change it`, fixes);
  const trigger = triggerOf(rule, parameters);
  if (!rule.evenIfUnset || !trigger || !isMissing(key, parameters)) return [];
  const message = `${text}. Add it, or ${outcome}.`;
  return [{ rule: missingParameter, at: trigger, on: 'key', blocks: true, message, fixes }];
}

function* bothSpellings(parameters: Parameters): Iterable<DriverFinding> {
  const keys = reservedFor('StorageClass')?.keys ?? [];
  for (const at of parameters.kind === 'StorageClass' ? parameters.entries : []) {
    const successor = isOldFsTypeKey(at.name) ? FS_TYPE_KEY : keys.find(({ formerly }) => formerly === at.name)?.key;
    if (!successor || !parameters.find(successor)) continue;
    const message = `${at.name} is the older spelling of ${successor}. The provisioner refuses both together, so ${parameters.outcome}. Remove ${at.name}.`;
    yield {
      rule: conflictingParameters,
      at,
      on: 'key',
      message,
      blocks: true,
      fixes: () => [removalFix(parameters, at)],
    };
  }
}

export const parameterCombinations = driverCheck([missingParameter, conflictingParameters], function* (parameters) {
  yield* bothSpellings(parameters);
  const { facts } = parameters;
  if (!facts || parameters.mayBeOnlyALabel) return;
  for (const [key, { required, requiredToMount }] of Object.entries(facts.parameters)) {
    if (required) yield* missing([key], {}, parameters);
    if (requiredToMount) yield* missing([key], {}, parameters, 'volumes are provisioned but cannot be mounted');
  }
  for (const rule of facts.rules ?? []) if (parameters.admits(rule)) yield* broken(rule, parameters);
});
