import { CLASS_KINDS } from '../../catalog/drivers';
import { RESERVED_PREFIX, reservedFor } from '../../catalog/reserved-parameters';
import { reservedKeyMeant } from '../../cluster/parameter-spelling';
import type { Parameters } from '../../cluster/parameters';
import { quoted } from '../../text/wording';
import type { Fix, Rule } from '../rule';
import { didYouMean, driverCheck, HOW_TO_CHANGE_A_CLASS, removalFix, renameFix, type DriverFinding } from './check';

const rule: Rule = {
  code: 'unknown-reserved-parameter',
  severity: 'warning',
  summary: 'A key under csi.storage.k8s.io/ is not one of the reserved ones.',
  description: `The API server stores the class, and the CSI sidecar then refuses every claim or snapshot of it. The keys are case-sensitive. ${HOW_TO_CHANGE_A_CLASS}`,
};

function* find(parameters: Parameters): Iterable<DriverFinding> {
  const reserved = reservedFor(parameters.kind);
  if (!reserved) return;
  for (const at of parameters.entries) {
    if (reserved.addedBySidecar.includes(at.name)) {
      const message = `${at.name} is filled in by the CSI sidecar, which refuses it from a class, so ${parameters.outcome}. Remove it.`;
      yield { rule, at, on: 'key', message, blocks: true, fixes: () => [removalFix(parameters, at)] };
      continue;
    }
    const meant = reservedKeyMeant(at.name, parameters);
    const blocks = at.name.startsWith(RESERVED_PREFIX);
    if (meant ? at.name === meant.key || at.name === meant.formerly : !blocks) continue;
    const effect = blocks
      ? `The CSI sidecar refuses unknown keys under ${RESERVED_PREFIX}, so ${parameters.outcome}.`
      : 'The CSI sidecar does not read it.';
    const message = `${quoted(at.name)} is not a reserved key. ${effect}${didYouMean(meant?.key)}`;
    const fixes = (): Fix[] => [
      meant && !parameters.find(meant.key) ? renameFix(parameters, at, meant.key) : removalFix(parameters, at),
    ];
    yield { rule, at, on: 'key', message, blocks, fixes };
  }
}

export const reservedKeys = driverCheck([rule], find, CLASS_KINDS);
