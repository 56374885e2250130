// Runs the commands of each safe route, as they are printed, on a real API server with its controllers.
// The disks are folders, which the controller manager really deletes under the reclaim policy Delete.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { clusterTools, startCluster } from '../../scripts/lib/cluster.mjs';
import { claim, since, statefulSet, storageClass, volume, yaml } from '../changes/support';
import { installSnapshotKinds, needsSnapshotCrds } from './apiserver-snapshots';

const run = promisify(execFile);
const CONTROLLERS = ['persistentvolume-binder', 'pvc-protection', 'pv-protection', 'statefulset', 'garbagecollector'];
let cluster, disks;

before(async () => {
  // The deleter of hostPath volumes works only under /tmp.
  disks = mkdtempSync('/tmp/kubestow-disks-');
  const admission = ['PersistentVolumeClaimResize', 'StorageObjectInUseProtection'];
  cluster = await startCluster({
    admission,
    controllers: CONTROLLERS,
    controllerFlags: ['--pvclaimbinder-sync-period=1s'],
  });
});
after(() => {
  cluster?.stop();
  rmSync(disks, { recursive: true, force: true });
});

const apply = (...objects) => cluster.kubectl(['apply', '-f', '-'], yaml(...objects));
const core = async (path) => (await cluster.request('GET', `/api/v1/${path}`)).body;
const claimNamed = (name, namespace = 'default') => core(`namespaces/${namespace}/persistentvolumeclaims/${name}`);
const dataOn = (disk) =>
  existsSync(join(disks, disk, 'data')) ? readFileSync(join(disks, disk, 'data'), 'utf8') : undefined;

async function until(read) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(100)) {
    const value = await read();
    if (value) return value;
  }
  assert.fail(`never true: ${read}`);
}

const boundVolume = (name, namespace) =>
  until(async () => {
    const { spec, status } = await claimNamed(name, namespace);
    return status?.phase === 'Bound' && spec.volumeName;
  });

function disk(name, storageClassName, { data = 'precious', ...spec } = {}) {
  mkdirSync(join(disks, name), { recursive: true });
  if (data) writeFileSync(join(disks, name, 'data'), data);
  return volume(name, {
    csi: undefined,
    hostPath: { path: join(disks, name) },
    persistentVolumeReclaimPolicy: 'Delete',
    storageClassName,
    ...spec,
  });
}

/** A claim of its own class, bound to a disk of the same name that holds data. */
async function boundClaim(name) {
  const bound = claim(name, { storageClassName: name });
  await apply(disk(name, name), bound);
  assert.equal(await boundVolume(name), name);
  return bound;
}

/** Runs the route of an edit in one shell. `manifests` are applied, in turn, wherever a step says to apply. */
async function follow(earlier, edited, title, ...manifests) {
  const { route } = since(yaml(...earlier), yaml(...edited)).find((finding) => finding.route);
  assert.equal(route.title, title);
  const script = route.steps.flatMap(
    ({ text, commands }) =>
      commands ??
      (/\bApply\b/.test(text) ? `kubectl apply -f - <<'END'\n${yaml(...(manifests.shift() ?? edited))}END` : []),
  );
  const env = { PATH: clusterTools() + delimiter + process.env.PATH, KUBECONFIG: cluster.kubeconfig, HOME: disks };
  await run('sh', ['-ec', script.join('\n')], { env });
}

/** No kubelet runs here, so this runs a pod's command on the folders of its claims. */
async function runPod(name) {
  const path = `namespaces/default/pods/${name}`;
  const { containers, volumes } = await until(async () => (await core(path)).spec);
  let { command } = containers[0];
  for (const { name: mounted, mountPath } of containers[0].volumeMounts) {
    const folder = join(
      disks,
      await boundVolume(volumes.find((each) => each.name === mounted).persistentVolumeClaim.claimName),
    );
    command = command.map((word) => (word.startsWith(`${mountPath}/`) ? folder + word.slice(mountPath.length) : word));
  }
  await run(command[0], command.slice(1));
  await cluster.request(
    'PATCH',
    `/api/v1/${path}/status`,
    { status: { phase: 'Succeeded' } },
    'application/merge-patch+json',
  );
}

describe('routes', { concurrency: 2 }, () => {
  test('without a route, deleting a claim deletes its data', async () => {
    await boundClaim('careless');
    await cluster.kubectl(['delete', 'pvc', 'careless']);
    await until(() => dataOn('careless') === undefined);
  });

  test('keep the data of a claim that is removed', async () => {
    const other = storageClass('unrelated');
    await follow([await boundClaim('removed'), other], [other], 'Keep the data');
    await cluster.kubectl(['delete', 'pvc', 'removed']);
    const { spec } = await until(async () =>
      ((found) => found.status.phase === 'Released' && found)(await core('persistentvolumes/removed')),
    );
    assert.deepEqual([spec.persistentVolumeReclaimPolicy, dataOn('removed')], ['Retain', 'precious']);
  });

  test('rename a claim, into another namespace, and keep its volume', async () => {
    await cluster.kubectl(['create', 'namespace', 'team']);
    const renamed = claim('new-name', { storageClassName: 'old-name', metadata: { namespace: 'team' } });
    await follow([await boundClaim('old-name')], [renamed], 'Rename a claim and keep its volume');
    assert.deepEqual([await boundVolume('new-name', 'team'), dataOn('old-name')], ['old-name', 'precious']);
  });

  test('recreate a claim with other access modes', async () => {
    const edited = claim('modes', { storageClassName: 'modes', accessModes: ['ReadWriteOncePod'] });
    await follow([await boundClaim('modes')], [edited], 'Recreate a claim and keep its volume');
    assert.deepEqual([await boundVolume('modes'), dataOn('modes')], ['modes', 'precious']);
    assert.deepEqual((await claimNamed('modes')).status.accessModes, ['ReadWriteOncePod']);
  });

  test('move a claim to another class', async () => {
    const old = await boundClaim('slow');
    await apply(disk('fast', 'fast', { data: '' }));
    const edited = claim('slow', { storageClassName: 'fast' });
    await Promise.all([follow([old], [edited], 'Move a claim to another class'), runPod('copy-of-slow')]);
    assert.deepEqual([await boundVolume('slow'), dataOn('fast'), dataOn('slow')], ['fast', 'precious', 'precious']);
  });

  test('replace a class', async () => {
    const [old, edited] = ['a', 'b'].map((type) => storageClass('replaced', { parameters: { type } }));
    await apply(old);
    await boundClaim('replaced');
    await assert.rejects(apply(edited), /forbidden/i);
    await follow([old], [edited], 'Replace a class');
    const { body } = await cluster.request('GET', '/apis/storage.k8s.io/v1/storageclasses/replaced');
    assert.deepEqual(
      [body.parameters, await boundVolume('replaced'), dataOn('replaced')],
      [{ type: 'b' }, 'replaced', 'precious'],
    );
  });

  test('allow a class to expand', async () => {
    const fixed = storageClass('expanded');
    await apply(fixed);
    const old = await boundClaim('expanded');
    const grown = claim('expanded', { storageClassName: 'expanded', size: '9Gi' });
    await assert.rejects(apply(grown), /must support resize/);
    const expanding = { ...fixed, allowVolumeExpansion: true };
    // The admission plugin reads classes from a cache, which follows the edit a moment later.
    await follow([fixed, old], [fixed, grown], 'Allow the class to expand volumes', [expanding], [old]);
    await until(() => apply(grown).catch(() => undefined));
  });

  test('replace a volume and keep its disk', async () => {
    const bound = await boundClaim('retyped');
    const edited = disk('retyped', 'retyped', {
      data: '',
      hostPath: { path: join(disks, 'retyped'), type: 'Directory' },
    });
    const old = disk('retyped', 'retyped', { data: '' });
    const retained = disk('retyped', 'retyped', { data: '', persistentVolumeReclaimPolicy: 'Retain' });
    await follow([old], [edited], 'Replace a volume and keep its disk', [retained], [edited, bound]);
    assert.deepEqual([await boundVolume('retyped'), dataOn('retyped')], ['retyped', 'precious']);
    assert.equal((await core('persistentvolumes/retyped')).spec.hostPath.type, 'Directory');
  });

  for (const [name, title, change, size] of [
    ['grown', "Grow a StatefulSet's claims", { size: '9Gi' }, '9Gi'],
    ['labelled', 'Replace a StatefulSet and keep its claims', { metadata: { labels: { a: 'b' } } }, '5Gi'],
  ]) {
    test(title, async () => {
      const template = { metadata: { labels: { app: name } }, spec: { containers: [{ name: 'a', image: 'a' }] } };
      // With this policy, an ordinary delete would take the claims along.
      const spec = {
        template,
        selector: { matchLabels: { app: name } },
        replicas: 2,
        podManagementPolicy: 'Parallel',
        persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
      };
      const [old, edited] = [{}, change].map((more) =>
        statefulSet(name, [claim('data', { storageClassName: name, ...more })], spec),
      );
      await apply(
        storageClass(name, { allowVolumeExpansion: true }),
        disk(`${name}-a`, name),
        disk(`${name}-b`, name),
        old,
      );
      const state = () =>
        Promise.all(
          [0, 1].map(async (index) => [
            await boundVolume(`data-${name}-${index}`),
            (await claimNamed(`data-${name}-${index}`)).metadata.uid,
            await until(async () => (await core(`namespaces/default/pods/${name}-${index}`)).metadata.uid),
          ]),
        );
      const running = await state();
      await assert.rejects(apply(edited), /forbidden/i);
      await follow([old], [edited], title);
      assert.deepEqual(await state(), running);
      for (const index of [0, 1]) {
        const { metadata, spec: stored } = await claimNamed(`data-${name}-${index}`);
        assert.deepEqual([stored.resources.requests.storage, metadata.deletionTimestamp], [size, undefined]);
      }
    });
  }

  test('keep the content of a snapshot that is removed', needsSnapshotCrds, async () => {
    await installSnapshotKinds(cluster);
    const apiVersion = 'snapshot.storage.k8s.io/v1';
    const snapshot = {
      apiVersion,
      kind: 'VolumeSnapshot',
      metadata: { name: 'nightly' },
      spec: { source: { volumeSnapshotContentName: 'kept' } },
    };
    const spec = {
      driver: 'a.example.com',
      deletionPolicy: 'Delete',
      source: { snapshotHandle: 'a' },
      volumeSnapshotRef: { name: 'nightly', namespace: 'default' },
    };
    await until(() =>
      apply(snapshot, { apiVersion, kind: 'VolumeSnapshotContent', metadata: { name: 'kept' }, spec }).catch(
        () => undefined,
      ),
    );
    const status = { boundVolumeSnapshotContentName: 'kept' };
    await cluster.request(
      'PATCH',
      `/apis/${apiVersion}/namespaces/default/volumesnapshots/nightly/status`,
      { status },
      'application/merge-patch+json',
    );
    await follow([snapshot, storageClass('unrelated')], [storageClass('unrelated')], 'Keep the data');
    assert.equal(
      (await cluster.request('GET', `/apis/${apiVersion}/volumesnapshotcontents/kept`)).body.spec.deletionPolicy,
      'Retain',
    );
  });
});
