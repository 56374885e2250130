import type { Parameters } from '../../cluster/parameters';
import { isLive } from '../../model/objects';
import { isFillInText, quoted } from '../../text/wording';
import type { Rule } from '../rule';
import { driverCheck, HOW_TO_CHANGE_A_VOLUME, type DriverFinding } from './check';

const rule: Rule = {
  code: 'invalid-volume-handle',
  severity: 'warning',
  summary: "A volume's handle is not in the form that its driver reads.",
  description: `${HOW_TO_CHANGE_A_VOLUME} The API server takes any text for \`volumeHandle\`, so the volume binds, and then fails to attach or mount. A volume that was exported from a cluster is not reported.`,
};

// Examples mark the part to fill in with brackets, braces or a dollar sign, which no handle has.
const HAS_PART_TO_FILL_IN = /[[{$]/;

function find(parameters: Parameters): DriverFinding[] {
  // People disguise the IDs in a dump before they share it.
  if (isLive(parameters.object) || parameters.object.root.at('status.phase').present) return [];
  const form = parameters.driver?.volumeHandle;
  const at = parameters.object.root.at('spec.csi.volumeHandle');
  const text = at.string;
  if (!form || !text || new RegExp(form.pattern).test(text)) return [];
  if (isFillInText(text) || HAS_PART_TO_FILL_IN.test(text) || !parameters.admits(form)) return [];
  const message = `${quoted(text)} is not a volume handle of ${parameters.who}, so ${parameters.outcome}. It takes ${form.says}.`;
  return [{ rule, at, message }];
}

export const volumeHandle = driverCheck([rule], find, ['PersistentVolume']);
