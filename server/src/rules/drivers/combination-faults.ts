// Parameters that need, exclude or disable one another.
import { addEntries, setValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { Fix } from '../rule';
import { listed, quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import type { ParameterRule } from '../../catalog/drivers';
import { removalFix, type Fault } from './fault';
import { isFillInText } from '../../text/wording';
import { keyMeant } from './key-faults';
import { describeCondition, describeTest, type KnownKey, type Parameters } from '../../cluster/parameters';

/** A key that is only misspelt has a finding already. */
function isMissing(key: string, parameters: Parameters): boolean {
  return parameters.isSet(key) === false && !parameters.entries.some(({ name }) => keyMeant(name, parameters) === key);
}

function additionFix(key: string, parameters: Parameters): Fix {
  const value = parameters.known(key)?.facts.values?.[0] ?? `<${key}>`;
  const { chunk, field } = parameters;
  const written = parameters.find(key);
  return {
    title: `Add ${key}`,
    edits: written ? setValue(chunk, written, value) : addEntries(chunk, field, { [key]: value }),
  };
}

/** The parameter that brings a rule into force. */
const triggerOf = ({ when = {} }: ParameterRule, parameters: Parameters): Field | undefined =>
  Object.keys(when)
    .map((key) => parameters.find(key))
    .find(Boolean);

function ruleFault(rule: ParameterRule, parameters: Parameters): Fault | undefined {
  const { chunk, who, outcome } = parameters;
  const when = rule.when ? ` when ${describeCondition(rule.when)}` : '';
  const trigger = triggerOf(rule, parameters);
  const conflict = (at: Field, text: string, fixes: () => Fix[] = () => [removalFix(chunk, at)]): Fault => {
    return { code: 'conflicting-parameters', at, blocks: true, fixes, message: `${text}, or ${outcome}.` };
  };

  if ('needsOneOf' in rule) {
    if (!rule.needsOneOf.every((key) => isMissing(key, parameters))) return undefined;
    const message = `${listed(rule.needsOneOf)} is required by ${who}${when}. Without it, ${outcome}.`;
    const fixes = (): Fix[] => rule.needsOneOf.map((key) => additionFix(key, parameters));
    return { code: 'missing-parameter', at: trigger ?? parameters.field, on: 'key', blocks: true, message, fixes };
  }
  if ('atMostOne' in rule) {
    const written = rule.atMostOne.flatMap((key) =>
      parameters.passes(key, rule.being ?? 'set') ? (parameters.find(key) ?? []) : [],
    );
    const [first, second] = written.toSorted((a, b) => a.keySpan.start - b.keySpan.start);
    // In a template, each may stand in a branch of its own.
    if (!first || !second || chunk.template === 'structure' || first.isPlaceholder || second.isPlaceholder)
      return undefined;
    const text = `${labelOf(second)} and ${labelOf(first)} exclude each other in ${who}. Keep one`;
    return { ...conflict(second, text, () => [removalFix(chunk, second), removalFix(chunk, first)]), on: 'key' };
  }
  const key = 'forbids' in rule ? rule.forbids : rule.key;
  const at = parameters.isSet(key) ? parameters.find(key) : undefined;
  if ('forbids' in rule)
    return at && { ...conflict(at, `${labelOf(at)} is refused by ${who}${when}. Remove one of them`), on: 'key' };
  if ('above' in rule) {
    const floor = parameters.find(rule.above)?.string;
    return at && floor && Number(at.string) <= Number(floor)
      ? conflict(at, `${labelOf(at)} must be above ${rule.above}, which is ${floor}`, () => [])
      : undefined;
  }

  if (parameters.passes(key, rule.mustBe) !== false) return undefined;
  const right = Array.isArray(rule.mustBe) ? String(rule.mustBe[0]) : undefined;
  const place = parameters.find(key) ?? parameters.field.get(key);
  const fixes = (): Fix[] =>
    right ? [{ title: `Set ${key} to "${right}"`, edits: setValue(chunk, place, right) }] : [];
  const text = `${key} must be ${describeTest(rule.mustBe)}${when}`;
  if (at) return conflict(at, `${text}, not ${quoted(at.string ?? '')}. Change it`, fixes);
  if (!rule.evenIfUnset || !trigger || !isMissing(key, parameters)) return undefined;
  return { ...conflict(trigger, `${text}. Add it`, fixes), code: 'missing-parameter', on: 'key' };
}

export function combinationFaults(parameters: Parameters, rules: readonly ParameterRule[]): Fault[] {
  return rules.flatMap((rule) => (parameters.admits(rule) ? (ruleFault(rule, parameters) ?? []) : []));
}

/** A parameter that means nothing beside the others. */
export function ineffectiveFault(
  at: Field,
  { facts: { onlyWith, fsTypes } }: KnownKey,
  parameters: Parameters,
): Fault | undefined {
  const fault = (condition: string, actual: string): Fault => ({
    code: 'ineffective-parameter',
    at,
    on: 'key',
    message: `${labelOf(at)} applies only when ${condition}, and here it is ${actual}. Remove it, or change that.`,
    fixes: () => [removalFix(parameters.chunk, at)],
  });
  if (at.string === '' || at.string === 'false') return undefined;
  if (onlyWith && parameters.holds(onlyWith) === false) {
    const [key = ''] = Object.keys(onlyWith);
    const value = parameters.valueOf(key);
    if (value) return fault(describeCondition(onlyWith), parameters.find(key) ? quoted(value) : `${value} by default`);
  }
  const fsType = parameters.fsType?.string?.toLowerCase();
  if (
    !fsTypes ||
    !fsType ||
    isFillInText(fsType) ||
    fsTypes.includes(fsType) ||
    parameters.driver?.fsTypes?.includes(fsType) === false
  )
    return undefined;
  return fault(`the file system is ${listed(fsTypes)}`, quoted(fsType));
}
