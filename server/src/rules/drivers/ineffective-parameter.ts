import { CLASS_KINDS, type ParameterFacts } from '../../catalog/drivers';
import { valueProblem } from '../../cluster/parameter-values';
import { describeCondition, type Parameters } from '../../cluster/parameters';
import { labelOf } from '../../model/field-label';
import { isFillInText, listed, quoted } from '../../text/wording';
import type { Rule } from '../rule';
import { driverCheck, removalFix, type DriverFinding } from './check';

const rule: Rule = {
  code: 'ineffective-parameter',
  severity: 'warning',
  summary: 'A parameter does not apply to the chosen disk type or file system.',
  description: 'The volume does not get what the parameter asks for, and some backends refuse to create it.',
};

/** The condition under which a parameter applies, and what stands in its place here. */
function unmetCondition({ onlyWith, fsTypes }: ParameterFacts, parameters: Parameters): string | undefined {
  if (onlyWith && parameters.holds(onlyWith) === false) {
    const [key = ''] = Object.keys(onlyWith);
    const value = parameters.valueOf(key);
    if (!value) return `${describeCondition(onlyWith)}, and here it is unset`;
    const actual = parameters.find(key) ? quoted(value) : `${value} by default`;
    return `${describeCondition(onlyWith)}, and here it is ${actual}`;
  }
  const fsType = parameters.fsType?.string?.toLowerCase();
  if (!fsTypes || !fsType || isFillInText(fsType) || fsTypes.includes(fsType)) return undefined;
  if (parameters.driver?.fsTypes?.includes(fsType) === false) return undefined;
  return `the file system is ${listed(fsTypes)}, and here it is ${quoted(fsType)}`;
}

function* find(parameters: Parameters): Iterable<DriverFinding> {
  for (const at of parameters.entries) {
    const facts = parameters.known(at.name)?.facts;
    const condition = facts && at.text !== '' && at.string !== 'false' ? unmetCondition(facts, parameters) : undefined;
    if (!condition || valueProblem(at, parameters)) continue;
    const message = `${labelOf(at)} applies only when ${condition}. Remove it, or change that.`;
    yield { rule, at, on: 'key', message, fixes: () => [removalFix(parameters, at)] };
  }
}

export const ineffectiveParameter = driverCheck([rule], find, CLASS_KINDS);
