import { CLASS_KINDS } from '../../catalog/drivers';
import { FS_TYPE_KEY, reservedFor } from '../../catalog/reserved-parameters';
import type { Parameters } from '../../cluster/parameters';
import type { Fix, Rule } from '../rule';
import { driverCheck, removalFix, renameFix, type DriverFinding } from './check';

const rule: Rule = {
  code: 'deprecated-parameter',
  severity: 'info',
  dependsOnRelease: true,
  summary: 'A parameter has a newer spelling, or no longer does anything.',
  description: 'It is still accepted. Change it when you next create the class.',
};

function* find(parameters: Parameters): Iterable<DriverFinding> {
  const reserved = reservedFor(parameters.kind)?.keys ?? [];
  for (const at of parameters.entries) {
    const successor = reserved.find(({ key, formerly }) => formerly === at.name && key !== FS_TYPE_KEY)?.key;
    const facts = parameters.known(at.name)?.facts;
    if (!successor && !facts?.deprecated) continue;
    const replacement = successor ?? facts?.replacement;
    const hasBoth = replacement !== undefined && parameters.find(replacement) !== undefined;
    // The sidecar refuses both spellings of a reserved key, which is a conflict.
    if (hasBoth && (successor ?? replacement === FS_TYPE_KEY)) continue;
    const message = `${at.name} is deprecated${successor ? '' : ` in ${parameters.who}`}${replacement ? `. Write ${replacement}.` : ' and does nothing. Remove it.'}`;
    const fixes = (): Fix[] => [
      replacement && !hasBoth ? renameFix(parameters, at, replacement) : removalFix(parameters, at),
    ];
    yield { rule, at, on: 'key', message, fixes };
  }
}

export const deprecatedParameter = driverCheck([rule], find, CLASS_KINDS);
