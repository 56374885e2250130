// Whether a claim's class lets it grow.
import { classOf } from '../cluster/binding/claim-class';
import type { ObjectUpdate } from '../cluster/updates/refusals';
import { classField } from '../model/binding-spec';
import type { KubeObject } from '../model/objects';
import { quoted } from '../text/wording';
import { VOLUMES_BY_CLASS } from '../workspace/keys';
import type { JudgedRefusal } from './outcome';
import type { Comparison } from './sides';

export type GrowthJudgement = Pick<JudgedRefusal, 'text' | 'likelihood' | 'className'>;

const expansionOf = (storageClass: KubeObject | undefined): boolean | undefined => {
  const field = storageClass?.root.get('allowVolumeExpansion');
  return field?.absent ? false : field?.boolean;
};

/** `was` is the start of the text. Undefined if the claim can grow. */
export function judgeGrowth(
  { before, after, isDump }: ObjectUpdate,
  was: string,
  comparison: Comparison,
): GrowthJudgement | undefined {
  const earlier = comparison.earlier.lookupFrom(before);
  const current = comparison.current.lookupFrom(after);
  const claim = !isDump && classField(after).present ? after : before;
  const field = classField(claim);
  if (field.string === '' || (isDump && field.absent))
    return { likelihood: 'certain', text: `${was}. A claim that has no class cannot grow, so the update is refused.` };
  if (!field.absent && field.string === undefined) return undefined;
  const defined = classOf(claim, current);
  const deployed = classOf(before, earlier);
  const allows = [expansionOf(defined), isDump || !defined ? expansionOf(deployed) : undefined];
  if (allows.includes(true)) return undefined;
  const className = (defined ?? deployed)?.name;
  if (className !== undefined && allows.includes(false)) {
    const text = `${was}. Class ${quoted(className)} does not have allowVolumeExpansion: true, so the update is refused.`;
    // Another class may have been the default when the claim was created.
    return { text, className, likelihood: field.absent ? 'likely' : 'certain' };
  }
  if (defined ?? deployed) return undefined;
  if (field.string === undefined) {
    const text = `${was}. The claim names no class, so it grows only if it got a default class that allows expansion.`;
    return { text, likelihood: 'unlikely' };
  }
  const isStatic = current.findNearest(VOLUMES_BY_CLASS, field.string).length > 0;
  const text = `${was}. The update is refused unless class ${quoted(field.string)}, which these files do not define, has allowVolumeExpansion: true.`;
  return { text, likelihood: isStatic ? 'likely' : 'unlikely' };
}
