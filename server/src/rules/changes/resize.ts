// Edits of a claim's size.
import { classOf } from '../../cluster/updates/reclaim';
import type { Edit, Refusal } from '../../cluster/updates/refusals';
import { classField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import { VOLUMES_BY_CLASS } from '../../workspace/keys';
import type { Rule } from '../rule';
import { shown, type ChangeContext, type ChangeFinding } from './change';
import { allowExpansion, copyClaim } from './routes';

export const claimShrinks: Rule = {
  code: 'claim-shrinks',
  severity: 'error',
  summary: 'An edit lowers the size of a claim.',
  description:
    'A volume cannot shrink, so the API server refuses the update. From 1.32 a request may be lowered after a failed expansion, as long as it stays above `status.capacity`; only a dump shows that. To get a smaller volume, copy the data to a new claim.',
};

export const resizeNotAllowed: Rule = {
  code: 'resize-not-allowed',
  severity: 'error',
  summary: 'An edit grows a claim whose class does not allow expansion.',
  description:
    'The API server lets a claim grow only if it has a class and that has `allowVolumeExpansion: true`. It is a warning where the files suggest that there is no such class, and information where the class is named but defined elsewhere.',
};

const expansionOf = (storageClass: KubeObject | undefined): boolean | undefined => {
  const field = storageClass?.root.get('allowVolumeExpansion');
  return field?.absent ? false : field?.boolean;
};

function growthFinding(
  { before, after, isDump }: Edit,
  was: string,
  context: ChangeContext,
): ChangeFinding | undefined {
  const earlier = context.earlier.lookupFrom(before);
  const current = context.current.lookupFrom(after);
  const claim = !isDump && classField(after).present ? after : before;
  const field = classField(claim);
  const route = copyClaim(before, after, 'Move a claim to a larger volume');
  if (field.string === '' || (isDump && field.absent))
    return { route, message: `${was}. A claim that has no class cannot grow, so the update is refused.` };
  if (!field.absent && field.string === undefined) return undefined;
  const defined = classOf(claim, current);
  const deployed = classOf(before, earlier);
  const allows = [expansionOf(defined), isDump || !defined ? expansionOf(deployed) : undefined];
  if (allows.includes(true)) return undefined;
  const name = (defined ?? deployed)?.name;
  if (name !== undefined && allows.includes(false)) {
    const message = `${was}. Class ${quoted(name)} does not have allowVolumeExpansion: true, so the update is refused.`;
    // Another class may have been the default when the claim was created.
    return { message, route: allowExpansion(name), severity: field.absent ? 'warning' : undefined };
  }
  if (defined ?? deployed) return undefined;
  if (field.string === undefined) {
    const message = `${was}. The claim names no class, so the update is refused unless it got a default class that allows expansion.`;
    return { message, route, severity: 'warning' };
  }
  const isStatic = current.findNearest(VOLUMES_BY_CLASS, field.string).length > 0;
  const message = `${was}. The update is refused unless class ${quoted(field.string)}, which these files do not define, has allowVolumeExpansion: true.`;
  return { message, route: isStatic ? route : undefined, severity: isStatic ? 'warning' : 'info' };
}

export function resizeFinding(edit: Edit, refusal: Refusal, context: ChangeContext): ChangeFinding | undefined {
  const was = `The size was ${shown(refusal.was)}`;
  if (refusal.reason === 'grows') return growthFinding(edit, was, context);
  return {
    message: `${was} and is now ${shown(refusal.now)}. A claim cannot shrink, so the update is refused.`,
    route: copyClaim(edit.before, edit.after, 'Move a claim to a smaller volume'),
  };
}
