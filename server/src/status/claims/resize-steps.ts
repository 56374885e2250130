// The steps of a resize, and its sizes in words.
import { sizeField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';

export const STEPS = [
  'You raise the request',
  "The driver's resizer picks it up",
  'The storage backend enlarges the disk',
  'A pod mounts the volume',
  'The kubelet enlarges the file system',
  'status.capacity shows the new size',
];
export const PICK_UP = 1;
export const BACKEND = 2;
export const MOUNT = 3;
export const NODE = 4;

/** Such as ` 10Gi → 20Gi`, as far as the sizes are known. */
export function sizesOf(claim: KubeObject): string {
  const from = claim.root.at('status.capacity.storage').quantity;
  const targets = [sizeField(claim), claim.root.at('status.allocatedResources.storage')].map(
    ({ quantity }) => quantity,
  );
  const to = targets.find((size) => size && (!from || size.compare(from) > 0));
  if (to) return from ? ` ${from.text} → ${to.text}` : ` to ${to.text}`;
  return from ? ` from ${from.text}` : '';
}
