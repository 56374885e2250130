import { lookUp } from '../../catalog/drivers';
import { reservedFor } from '../../catalog/reserved-parameters';
import { closest, tokenMeant, unknownTokens } from '../../cluster/parameter-spelling';
import { valueProblem } from '../../cluster/parameter-values';
import type { Parameters } from '../../cluster/parameters';
import { labelOf } from '../../model/field-label';
import { isFillInText, listed, quoted } from '../../text/wording';
import type { Fix, Rule } from '../rule';
import { didYouMean, driverCheck, HOW_TO_CHANGE_A_CLASS, removalFix, valueFix, type DriverFinding } from './check';

const invalidValue: Rule = {
  code: 'invalid-parameter-value',
  severity: 'warning',
  summary: "The driver, its sidecar or its backend refuses a parameter's value.",
  description: `The API server checks only that the value is a string. ${HOW_TO_CHANGE_A_CLASS}`,
};

const misreadValue: Rule = {
  code: 'misread-parameter-value',
  severity: 'warning',
  summary: 'The driver reads a value as something other than it says.',
  description:
    'Nothing fails, so nobody notices. Amazon EBS takes `encrypted: "True"` for false and provisions unencrypted disks; Google Persistent Disk ' +
    'takes a throughput of `"250"` for bytes.',
};

function* driverValues(parameters: Parameters): Iterable<DriverFinding> {
  const { who, outcome } = parameters;
  for (const at of parameters.entries) {
    const problem = valueProblem(at, parameters);
    if (!problem) continue;
    const { advice, right, readAs, passedOn } = problem;
    const refusal = passedOn
      ? `is not a value that Kubestow knows for ${who}. Unless it is a new one, ${outcome}`
      : `is refused by ${who}, so ${outcome}`;
    const verdict = readAs ? `is silently read by ${who} as ${readAs}` : refusal;
    const fixes = (): Fix[] => {
      if (right !== undefined) return [valueFix(parameters, at, right)];
      return at.text === '' ? [removalFix(parameters, at)] : [];
    };
    const message = `${labelOf(at)}: ${quoted(at.text ?? '')} ${verdict}. ${advice}`;
    yield { rule: readAs ? misreadValue : invalidValue, at, blocks: !readAs, message, fixes };
  }
}

function* secretTokens(parameters: Parameters): Iterable<DriverFinding> {
  for (const { key, formerly, tokens } of reservedFor(parameters.kind)?.keys ?? []) {
    const at = parameters.find(key) ?? parameters.find(formerly ?? key);
    const text = at?.string ?? '';
    const [token] = tokens ? unknownTokens(text, tokens) : [];
    if (!at || !tokens || token === undefined) continue;
    const right = tokenMeant(token, tokens);
    const message = `The CSI sidecar cannot fill in ${quoted(token)} in ${labelOf(at)}, so ${parameters.outcome}. It knows ${listed(tokens, 'and')}.`;
    const fixes = (): Fix[] =>
      right
        ? [
            valueFix(
              parameters,
              at,
              text.replaceAll(token, () => right),
            ),
          ]
        : [];
    yield { rule: invalidValue, at, blocks: true, message, fixes };
  }
}

function* fileSystem(parameters: Parameters): Iterable<DriverFinding> {
  const { kind, object, driver, who } = parameters;
  const at = kind === 'StorageClass' ? parameters.fsType : object.root.at('spec.csi.fsType');
  const text = at?.string;
  if (!driver?.fsTypes || !at || !text || isFillInText(text) || driver.fsTypes.includes(text.toLowerCase())) return;
  const right = closest(text, driver.fsTypes);
  const message = `${labelOf(at)}: ${quoted(text)} is not supported by ${who}, which takes ${listed(driver.fsTypes)}.${didYouMean(right)}`;
  yield { rule: invalidValue, at, message, fixes: () => (right ? [valueFix(parameters, at, right)] : []) };
}

function* translatedValues(parameters: Parameters): Iterable<DriverFinding> {
  const { field, plugin, who, outcome } = parameters;
  for (const at of plugin ? field.entries : []) {
    const allowed = lookUp(plugin?.onlyValues, at.name.toLowerCase());
    if (!allowed || !at.string || isFillInText(at.string) || allowed.includes(at.string)) continue;
    const message = `${labelOf(at)}: ${quoted(at.string)} is refused now that ${who} serves this class, so ${outcome}. Write ${listed(allowed)}.`;
    const fixes = (): Fix[] => allowed.map((value) => valueFix(parameters, at, value));
    yield { rule: invalidValue, at, blocks: true, message, fixes };
  }
}

export const parameterValues = driverCheck([invalidValue, misreadValue], (parameters) =>
  [driverValues, secretTokens, fileSystem, translatedValues].flatMap((find) => [...find(parameters)]),
);
