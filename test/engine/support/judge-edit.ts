// Has the real engine preview and apply one edit, and looks at what has become of the claims.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { folderWith } from '../../support/cli';
import { eventually } from '../../support/waiting';
import { CHART, DRIVER } from './edits';
import { startStack } from './stacks';

/** What no judgement needs, and what would name this machine. */
const NOT_RECORDED =
  /^(?:managedFields|__inputs|stackTrace|sourcePosition|propertyDependencies|dependencies|created|modified|config)$/;

const claimsIn = async (cluster, namespace) =>
  (await cluster.request('GET', `/api/v1/namespaces/${namespace}/persistentvolumeclaims`)).body.items;

/** Adds the classes `growing` and `fixed`, and gives a volume to each claim that waits for their driver. Resolves to a way to stop. */
export async function startProvisioner(cluster) {
  for (const name of ['growing', 'fixed']) {
    const storageClass = { metadata: { name }, provisioner: DRIVER, allowVolumeExpansion: name === 'growing' };
    await cluster.request('POST', '/apis/storage.k8s.io/v1/storageclasses', storageClass);
  }
  let isStopped = false;
  async function provisionAll() {
    const { items = [] } = (await cluster.request('GET', '/api/v1/persistentvolumeclaims')).body;
    for (const { metadata, spec } of items) {
      if (spec.volumeName || metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] !== DRIVER) continue;
      const { accessModes, storageClassName, volumeMode, resources } = spec;
      const { name, namespace, uid } = metadata;
      await cluster.request('POST', '/api/v1/persistentvolumes', {
        metadata: { name: `pvc-${uid}`, annotations: { 'pv.kubernetes.io/provisioned-by': DRIVER } },
        spec: {
          accessModes,
          storageClassName,
          volumeMode,
          capacity: resources.requests,
          persistentVolumeReclaimPolicy: 'Delete',
          claimRef: { name, namespace, uid },
          csi: { driver: DRIVER, volumeHandle: uid },
        },
      });
    }
  }
  const running = (async () => {
    for (; !isStopped; await sleep(500)) await provisionAll();
  })();
  return () => {
    isStopped = true;
    return running;
  };
}

/** Whether the StatefulSet controller and the garbage collector have nothing left to do. */
async function isSettled(cluster, namespace) {
  const itemsAt = async (group, kind) =>
    (await cluster.request('GET', `${group}/namespaces/${namespace}/${kind}`)).body.items;
  const sets = await itemsAt('/apis/apps/v1', 'statefulsets');
  const pods = await itemsAt('/api/v1', 'pods');
  const claims = await claimsIn(cluster, namespace);
  const owners = new Set([...sets, ...pods].map(({ metadata }) => metadata.uid));
  return (
    pods.length === sets.reduce((sum, { spec }) => sum + spec.replicas, 0) &&
    sets.every(({ metadata, status }) => status.observedGeneration === metadata.generation) &&
    claims.every(({ metadata }) => (metadata.ownerReferences ?? []).every(({ uid }) => owners.has(uid)))
  );
}

/** Resolves to `{ name, preview, upFailed, lostClaims }`. */
export async function judgeEdit(t, cluster, { name, namespace, claimCount, before, after, showsSames }) {
  const folder = folderWith(t, { ...CHART, 'Pulumi.yaml': before });
  const { cli, attempt } = await startStack(t, cluster, folder);
  await cli(['up', '--yes', '--skip-preview']);
  const claims = await eventually(async () => {
    const found = await claimsIn(cluster, namespace);
    return found.length === claimCount && found.every(({ status }) => status.phase === 'Bound') && found;
  });

  writeFileSync(join(folder, 'Pulumi.yaml'), after);
  const preview = await attempt(['preview', '--json', ...(showsSames ? ['--show-sames'] : [])]);
  // A preview that has just passed need not be made again.
  const up = await attempt(['up', '--yes', ...(preview.failed ? [] : ['--skip-preview'])]);
  await eventually(() => isSettled(cluster, namespace));
  const left = (await claimsIn(cluster, namespace)).filter(({ metadata }) => !metadata.deletionTimestamp);
  const printed = JSON.parse(preview.stdout, (key, value) => (NOT_RECORDED.test(key) ? undefined : value));
  return {
    name,
    upFailed: up.failed,
    lostClaims: claims
      .map(({ metadata }) => metadata)
      .filter(({ uid }) => !left.some((each) => each.metadata.uid === uid))
      .map((each) => each.name),
    preview: { ...printed, diagnostics: printed.diagnostics?.filter(({ severity }) => severity === 'error') },
  };
}
