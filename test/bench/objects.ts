// The benchmark's input: claims and attachments with status, as a cluster prints them. One in twenty is in trouble.
import { createHash } from 'node:crypto';

const DRIVER = 'ebs.csi.aws.com';
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const uid = (text) => sha256(text).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

const claim = (index, isTroubled) => `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  creationTimestamp: "2025-03-04T10:00:00Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app: app-${index % 40}
  name: data-${index}
  namespace: team-${index % 25}
  uid: ${uid(`claim ${index}`)}
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: ${isTroubled ? 20 : 10}Gi
  storageClassName: gp3
  volumeMode: Filesystem
  volumeName: pv-${index}
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 10Gi
${isTroubled ? '  conditions:\n  - status: "True"\n    type: FileSystemResizePending\n' : ''}  phase: Bound
`;

const attachment = (index, isTroubled) => `apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata:
  creationTimestamp: "2025-03-04T10:00:00Z"
  finalizers:
  - external-attacher/ebs-csi-aws-com
  name: csi-${sha256(`vol-${index}${DRIVER}node-${index % 100}`)}
  uid: ${uid(`attachment ${index}`)}
spec:
  attacher: ${DRIVER}
  nodeName: node-${index % 100}
  source:
    persistentVolumeName: pv-${index}
status:
${
  isTroubled
    ? "  attachError:\n    message: 'rpc error: code = ResourceExhausted desc = no free slot'\n  attached: false"
    : '  attached: true\n  attachmentMetadata:\n    devicePath: /dev/xvdaa'
}
`;

export const objectAt = (index) => (index % 2 === 0 ? claim : attachment)(index >> 1, (index >> 1) % 20 === 19);
export const objects = (count) => Array.from({ length: count }, (_, index) => objectAt(index));
export const asDocuments = (count) => objects(count).join('---\n');
