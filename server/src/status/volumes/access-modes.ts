import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { StatusIssue } from '../explanation';
import type { Rule } from '../../rules/rule';

export const unattachableAccessModes: Rule = {
  code: 'unattachable-access-modes',
  severity: 'warning',
  summary: 'A CSI volume lists ReadOnlyMany and ReadWriteOnce without ReadWriteMany.',
  description:
    'The attacher has no CSI access mode for that pair and refuses to attach. It is a hint where nothing shows whether the driver attaches volumes.',
};

export function mixesAccessModes(spec: Field): boolean {
  const modes = spec.get('accessModes');
  const has = (mode: string): boolean => modes.strings.includes(mode);
  const isSettled = !modes.partial && modes.strings.length === modes.items.length;
  return spec.get('csi').present && has('ReadOnlyMany') && has('ReadWriteOnce') && !has('ReadWriteMany') && isSettled;
}

/** The attacher must pick one CSI access mode for a volume, and has none for this pair. `attaches` is undefined for an unknown driver. */
export function unattachableModes(
  object: KubeObject,
  spec: Field,
  attaches: boolean | undefined,
): StatusIssue | undefined {
  const modes = spec.get('accessModes');
  const at = modes.items.find(({ string }) => string === 'ReadOnlyMany');
  if (!at || attaches === false || !mixesAccessModes(spec)) return undefined;
  return {
    rule: unattachableAccessModes,
    state: 'stuck',
    severity: attaches ? 'warning' : 'hint',
    at,
    headline: 'Cannot be attached: it lists both ReadOnlyMany and ReadWriteOnce',
    cause: `${attaches ? 'Every' : 'If its driver attaches volumes, every'} attach fails, since the CSI attacher refuses a volume that lists both ReadOnlyMany and ReadWriteOnce.`,
    evidence: [{ object, at: modes }],
    next: [{ text: 'Keep one of the two.' }],
  };
}
