// The sentence on what becomes of the data.
import { policyOf } from '../../cluster/updates/reclaim';
import type { KubeObject } from '../../model/objects';
import { subjectOf, type ChangeContext } from './change';

/** What happens to the disk or the snapshot once `object`, of the baseline, is deleted. */
export function diskSentence(object: KubeObject, { earlier, current }: ChangeContext): string {
  const policy = policyOf(object, earlier.lookupFrom(object)) ?? policyOf(object, current.lookupFor(object.chunk.uri));
  const data = object.kind.includes('Snapshot') ? 'The snapshot on the storage system' : 'The disk';
  if (!policy) return `${data} is then deleted too, unless its policy is Retain, which these files do not show.`;
  const { holder, field, value } = policy;
  const reason = `${holder === object ? 'it' : subjectOf(holder)} has ${field.name}: ${value}`;
  if (value === 'Retain')
    return `${data} is kept, since ${reason}, but nothing uses it until it is bound again by hand.`;
  return `${data} is then ${value === 'Recycle' ? 'erased' : 'deleted too'}, with its data, since ${reason}.`;
}
