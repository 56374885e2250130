// A real API server with the binder, and what the engine's tests do to it.
import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { startCluster } from '../../../scripts/lib/cluster.mjs';
import { installSnapshotKinds } from '../../conformance/apiserver-snapshots';
import { eventually } from '../../support/waiting';

const fixture = (path) => (name) => readFileSync(new URL(path, import.meta.url), 'utf8').replaceAll('NAME', name);
export const storageKinds = fixture('../shop.yaml');
export const otherKinds = fixture('../../pulumi/whole.yaml');

export const without = (manifest, pattern) =>
  manifest
    .split(/^---\n/m)
    .filter((text) => !pattern.test(text))
    .join('---\n');

export async function startStorageCluster() {
  const cluster = await startCluster({
    flags: ['--runtime-config=storage.k8s.io/v1beta1=true'],
    admission: [
      'NamespaceLifecycle',
      'DefaultStorageClass',
      'StorageObjectInUseProtection',
      'PersistentVolumeClaimResize',
    ],
    // Without the garbage collector, Pulumi's deletions never end.
    controllers: [
      'persistentvolume-binder',
      'pvc-protection',
      'pv-protection',
      'volumeattributesclass-protection-controller',
      'namespace',
      'garbagecollector',
      'statefulset',
    ],
    controllerFlags: ['--pvclaimbinder-sync-period=2s'],
  });
  await installSnapshotKinds(cluster);
  return cluster;
}

export const getAll = async (cluster, manifest) =>
  JSON.parse(await cluster.kubectl(['get', '-f', '-', '-o', 'json'], manifest));

export async function apply(cluster, manifest) {
  const first = parseAllDocuments(manifest).filter((document) =>
    /^(?:Namespace|CustomResourceDefinition)$/.test(document.get('kind')),
  );
  if (first.length > 0)
    await cluster.kubectl(['apply', '-f', '-'], first.map((each) => JSON.stringify(each)).join('\n'));
  await cluster.kubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
  await cluster.kubectl(['apply', '-f', '-'], manifest);
}

export async function untilBound(cluster, namespace, name) {
  const path = `/api/v1/namespaces/${namespace}/persistentvolumeclaims/${name}`;
  await eventually(async () => (await cluster.request('GET', path)).body.status.phase === 'Bound');
}

/** Does for the claim `db` what a scheduler and a provisioner would. Resolves to the volume's name once it is bound. */
export async function provision(cluster, namespace) {
  const driver = `${namespace}.csi.example.com`;
  const annotations = { 'volume.kubernetes.io/selected-node': 'node' };
  const path = `/api/v1/namespaces/${namespace}/persistentvolumeclaims/db?fieldManager=kube-scheduler`;
  const { metadata, spec } = (
    await cluster.request('PATCH', path, { metadata: { annotations } }, 'application/merge-patch+json')
  ).body;
  const name = `${namespace}-provisioned`;
  await cluster.request('POST', '/api/v1/persistentvolumes?fieldManager=csi-provisioner', {
    metadata: { name, annotations: { 'pv.kubernetes.io/provisioned-by': driver } },
    spec: {
      accessModes: spec.accessModes,
      capacity: spec.resources.requests,
      storageClassName: spec.storageClassName,
      persistentVolumeReclaimPolicy: 'Delete',
      claimRef: { namespace, name: 'db', uid: metadata.uid },
      csi: { driver, volumeHandle: 'disk-1' },
    },
  });
  await untilBound(cluster, namespace, 'db');
  return name;
}
