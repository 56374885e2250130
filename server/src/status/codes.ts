import type { StatusIssueCode } from './explanation';
import type { Rule } from '../rules/rule';

type Entry = Omit<Rule, 'code'>;

const warning = (summary: string, description: string): Entry => ({ severity: 'warning', summary, description });
const info = (summary: string, description: string): Entry => ({ severity: 'info', summary, description });

export const STATUS_RULES: Readonly<Record<StatusIssueCode, Entry>> = {
  'claim-pending': info(
    'A claim has no volume yet, and the dump shows what it waits for.',
    'Under `WaitForFirstConsumer` that is a pod, which is normal. Once the claim carries a `storage-provisioner` annotation, it is that provisioner, ' +
      "and the claim's events tell the rest.",
  ),
  'claim-lost': warning(
    "A claim's volume is gone, or bound to another claim.",
    'This often follows a restore, where the claim gets a new uid. The disk may well exist: set the volume to `Retain` before you rebuild the pair.',
  ),
  'claim-terminating': warning(
    'A deleted claim is held by a finalizer.',
    '`kubernetes.io/pvc-protection` lets it go with its last pod. Under the policy `Delete` the disk goes too, so set the volume to `Retain` first to keep it.',
  ),
  'exported-binding': warning(
    'A claim is marked as bound but has no uid.',
    'It is an export that was only half cleaned. With `pv.kubernetes.io/bind-completed`, the binder does not look for a volume, and the claim can come up Lost.',
  ),
  'resize-not-started': warning(
    'A claim requests more than it has, and no resize is under way.',
    'Either the class does not allow expansion, the driver cannot do it or its resizer is not running. It is information where the volume already ' +
      'shows the new size, which an edit by hand can cause.',
  ),
  'resize-in-progress': info(
    'A resize is under way.',
    'The backend enlarges the disk, and the kubelet enlarges the file system once a pod mounts the volume.',
  ),
  'resize-failing': warning(
    'A resize failed and is being retried.',
    "The condition's message holds the driver's answer. `FailedPrecondition` is only information: the driver enlarges volumes offline, so stop the pods.",
  ),
  'resize-infeasible': warning(
    'The driver or the kubelet has given up on a resize.',
    'If the backend refused, lower the request to a size that it allows and that is still above `status.capacity`. If the node did, the disk has grown ' +
      "already: read the log of the driver's node plugin.",
  ),
  'resize-remembered': info(
    'allocatedResources is above the request.',
    'An earlier resize asked for more. Quota counts the larger figure, and nothing needs editing.',
  ),
  'modify-not-started': warning(
    'A change of attributes class has not started.',
    '`Pending` mostly means that the class does not exist. With no `modifyVolumeStatus` at all, the driver or its resizer may not support attributes classes.',
  ),
  'modify-in-progress': info(
    'A change of attributes class is under way.',
    'If the claim names yet another class meanwhile, this change is finished first.',
  ),
  'modify-failing': warning(
    'A change of attributes class failed and is being retried.',
    "The `ModifyVolumeError` condition holds the driver's answer.",
  ),
  'modify-infeasible': warning(
    "The driver refuses an attributes class's parameters.",
    'Parameters cannot be edited, so name another class in the claim, or the one that it had.',
  ),
  'volume-unhealthy': warning(
    "The driver reports a problem with a claim's volume.",
    'It comes from `status.healthStatus`, on clusters that monitor volume health.',
  ),
  'volume-released': info(
    "A volume's claim is gone.",
    'Under `Retain` the data stays, and no claim can bind until the uid is taken out of `claimRef`. Under `Delete` the disk is deleted next.',
  ),
  'volume-failed': warning(
    'Kubernetes could not delete or recycle a released volume.',
    '`status.message` says why. To keep the data, set the policy to `Retain`.',
  ),
  'volume-terminating': warning(
    'A deleted volume is still held.',
    'It goes once its claim and its attachments have. Under the policy `Delete`, so does its disk.',
  ),
  'volume-will-be-deleted': warning(
    'A volume with the policy Delete is tied to a uid that no claim has.',
    'Applying an exported volume does this, because its claim gets a new uid. Kubernetes takes the volume for released and deletes the disk. ' +
      'Set `Retain` and remove `claimRef.uid` first. A dumped volume is reported only if its claim is there with another uid.',
  ),
  'unattachable-access-modes': warning(
    'A CSI volume lists ReadOnlyMany and ReadWriteOnce without ReadWriteMany.',
    'The attacher has no CSI access mode for that pair and refuses to attach. It is a hint where nothing shows whether the driver attaches volumes.',
  ),
  'attach-pending': info(
    'No attacher has handled an attachment.',
    "It has no finalizer, no error and is not attached. Check the driver's controller pod.",
  ),
  'attach-error': warning(
    'An attach failed.',
    'The message explains the gRPC code, taken from `errorCode` or else from the text of the error.',
  ),
  'detach-error': warning(
    'A detach failed.',
    'The attachment stays until a retry succeeds, and a single-node volume cannot move meanwhile. If its PersistentVolume is gone, create that again.',
  ),
  'detach-unfinished': warning(
    'A deleted attachment is held by a finalizer.',
    'The attacher removes it once the disk is detached. Removing it by hand is safe only if the backend shows the disk as detached, so no quick fix does.',
  ),
  'attachment-name': warning(
    "An attachment's name is not the one that the kubelet looks for.",
    "That is `csi-` and the SHA-256 of the volume's handle, its driver and the node's name. In-tree volumes are left alone, and so is an attachment " +
      'with an inline volume unless its name looks like a hash.',
  ),
  'wrong-attacher': warning(
    "An attachment's attacher is not its volume's driver, or needs no attachments.",
    'Each attacher handles only the attachments that name it, and only for volumes of its own driver.',
  ),
  'attachment-holds-volume': warning(
    "An attachment's volume has been deleted.",
    'The attacher refuses to attach it, and the volume stays Terminating. Both go once no pod wants the volume.',
  ),
  'driver-not-on-node': warning(
    "The node's CSINode does not list the attacher.",
    "The driver's node plugin has not registered there. Check its DaemonSet and tolerations.",
  ),
  'attached-to-down-node': warning(
    'A volume is attached to a node that is not ready.',
    'The taint `node.kubernetes.io/out-of-service` detaches it at once. If the machine still runs, that can corrupt the disk, so confirm first that it is off.',
  ),
  'multi-attach': warning(
    'A single-node volume has attachments on two nodes.',
    'The new one cannot succeed until the old one is detached.',
  ),
  'snapshot-error': warning(
    'A snapshot or its content reports an error.',
    'The controller retries, and clears the error when it succeeds.',
  ),
  'snapshot-not-ready': info(
    'A snapshot is not ready to use.',
    'Claims that restore from it stay Pending until it is.',
  ),
};
