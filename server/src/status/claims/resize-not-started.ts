// A claim that requests more than it has, with no resize under way.
import { driverFor, workingDriverName } from '../../catalog/drivers';
import { mayChangeInBuild } from '../../model/certainty';
import { classField, sizeField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { kubectlDescribe, patch } from '../../cluster/kubectl';
import { findCurrent } from '../dump';
import { evidenceAt, stepsOf, type StatusIssue } from '../explanation';
import { truncate } from '../words';
import { PICK_UP, sizesOf, STEPS } from './resize-steps';

export const resizeNotStarted: Rule = {
  code: 'resize-not-started',
  severity: 'warning',
  summary: 'A claim requests more than it has, and no resize is under way.',
  description:
    'Either the class does not allow expansion, the driver cannot do it or its resizer is not running. It is information where the volume already ' +
    'shows the new size, which an edit by hand can cause.',
};

export function notStarted(claim: KubeObject, lookup: ObjectLookup): StatusIssue {
  const at = sizeField(claim);
  const title = `Resize${sizesOf(claim)} has not started`;
  const capacity = evidenceAt(claim, 'status.capacity.storage');
  const common = { rule: resizeNotStarted, state: 'stuck', at, steps: stepsOf(STEPS, PICK_UP) } as const;
  const gap = `The request is ${at.quantityText} and the capacity ${capacity?.at.quantityText}`;

  const volume = findCurrent(lookup, 'PersistentVolume', claim.root.at('spec.volumeName').string);
  const volumeSize = volume && sizeField(volume).quantity;
  if (volumeSize && at.quantity && volumeSize.compare(at.quantity) >= 0) {
    return {
      ...common,
      severity: 'info',
      headline: `${title}: the volume already claims ${volumeSize.text}`,
      cause: `${gap}, while the volume already says ${volumeSize.text}. If somebody edited the volume by hand, Kubernetes sees nothing left to enlarge.`,
      evidence: [capacity, evidenceAt(volume, 'spec.capacity.storage')],
      next: [
        { text: "Compare with the real disk. If it is smaller, set the volume's capacity back to the real size." },
      ],
    };
  }
  const className = classField(claim).string;
  const storageClass = findCurrent(lookup, 'StorageClass', className);
  const driver = driverFor(workingDriverName(storageClass?.root.get('provisioner').string));
  if (className === '' || driver?.expands === false) {
    const reason = driver
      ? `the ${driver.title} driver does not enlarge volumes`
      : 'a claim without a class cannot be enlarged';
    const next = [{ text: 'If the volume is really too small, copy its data to a larger claim.' }];
    return {
      ...common,
      headline: `${title}: ${reason}`,
      cause: `${gap}, and ${reason}.`,
      evidence: [capacity, evidenceAt(storageClass, 'provisioner')],
      next,
    };
  }
  const allowed =
    storageClass && !mayChangeInBuild(storageClass) ? storageClass.root.get('allowVolumeExpansion') : undefined;
  if (storageClass && allowed && (allowed.absent || allowed.boolean === false)) {
    return {
      ...common,
      headline: `${title}: its class does not allow expansion`,
      cause: `${gap}, but the class ${truncate(className ?? '')} lacks allowVolumeExpansion: true, so the API server refuses to raise the request.`,
      evidence: [capacity, evidenceAt(storageClass, allowed.absent ? 'metadata.name' : 'allowVolumeExpansion')],
      next: [
        {
          text: 'If its driver can enlarge volumes, allow it on the class first.',
          command: patch(storageClass, { allowVolumeExpansion: true }),
        },
      ],
    };
  }
  return {
    ...common,
    headline: `${title}: no resizer has picked it up`,
    cause: `${gap}, but no resizer has picked the change up.`,
    evidence: [capacity],
    next: [
      {
        text: 'Check that the driver can enlarge volumes, and that its csi-resizer sidecar is running.',
        command: kubectlDescribe(claim),
      },
    ],
  };
}
