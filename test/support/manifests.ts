// Small valid manifests for tests to build on.

export const claim = ({ metadata = '', size = '1Gi', spec = '', rest = '' } = {}) => `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
${metadata}spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: ${size}
${spec}${rest}`;

export const attachment = ({ version = 'v1', rest = '' } = {}) => `apiVersion: storage.k8s.io/${version}
kind: VolumeAttachment
metadata:
  name: attach
spec:
  attacher: csi.example.com
  nodeName: node-a
  source:
    persistentVolumeName: pv-1
${rest}`;

export const storageClass = (rest = '') => `apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: csi.example.com
${rest}`;

export const statefulSet = (template) => `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicaz: many
  volumeClaimTemplates:
${template}`;

/** The documents as the items of a List, laid out as kubectl prints one. */
export const listOf = (documents) =>
  `apiVersion: v1\nitems:\n${documents.map((document) => `- ${document.trimEnd().replaceAll('\n', '\n  ')}\n`).join('')}kind: List\nmetadata:\n  resourceVersion: ""\n`;
