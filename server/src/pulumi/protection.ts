// Which resources get `protect`, and what the program says about it. Pulumi's own error advises removing the option.
import { KIND_INFO } from '../catalog/kinds';
import { mayMakeClaims } from './claim-makers';
import { textAt } from './members';
import { isRelease, type ResourceInput } from './read/resource-input';

function whatElseIsDeleted(input: ResourceInput): string | undefined {
  const { kind, group = '', inputs, object, isBuiltIn, root, file } = input;
  if (object.role === 'storage') {
    if (kind === 'PersistentVolumeClaim') return 'its disk, unless the reclaim policy of its volume is Retain';
    if (kind === 'PersistentVolume') return 'its disk, unless its reclaim policy is Retain';
    return KIND_INFO.get(kind)?.holdsData ? 'its data, unless the deletion policy is Retain' : undefined;
  }
  if (isRelease(input)) return 'the claims of its chart';
  if (!isBuiltIn)
    return mayMakeClaims(group, kind, root.get('spec').node, file) ? 'may delete the claims that it makes' : undefined;
  if (kind === 'Namespace') return 'every claim and snapshot in it';
  if (kind === 'CustomResourceDefinition') return 'every object of its kind';
  const deletesClaims = textAt(inputs, 'spec.persistentVolumeClaimRetentionPolicy.whenDeleted') === 'Delete';
  return kind === 'StatefulSet' && deletesClaims ? 'its claims, as whenDeleted is Delete' : undefined;
}

/** The comment for a resource that is to be protected. Undefined where deleting it costs no data. */
export function protectionComment(input: ResourceInput): string[] | undefined {
  // Deleting a patch leaves its object.
  const loss = input.patch ? undefined : whatElseIsDeleted(input);
  return loss === undefined
    ? undefined
    : ['Without protect, Pulumi can replace or destroy this, which deletes it and', `${loss}.`];
}
