// Plays scenarios on a real control plane. There is no kubelet and no driver, so `run`, `attach` and `provision` write what those would.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCluster } from '../../../scripts/lib/cluster.mjs';
import { objectsFor } from './objects';

const MAX_WAIT_MS = 300_000;
const ATTACHMENTS = '/apis/storage.k8s.io/v1/volumeattachments';

export const startControlPlane = (flags = []) =>
  startCluster({
    admission: ['DefaultStorageClass', 'StorageObjectInUseProtection', 'PersistentVolumeClaimResize', 'ResourceQuota'],
    // Without the node controller, nothing would take the taint not-ready off again.
    flags: ['--disable-admission-plugins=TaintNodesByCondition', ...flags],
    controllers: [
      'persistentvolume-binder-controller',
      'persistentvolume-attach-detach-controller',
      'persistentvolume-protection-controller',
      'persistentvolumeclaim-protection-controller',
      'ephemeral-volume-controller',
      'resourcequota-controller',
      'statefulset-controller',
    ],
    controllerFlags: ['--pvclaimbinder-sync-period=3s'],
    scheduler: true,
  });

function collectionOf({ apiVersion, kind, metadata: { namespace } }) {
  const plural = kind.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se') + 's';
  return `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ''}/${plural}`;
}

const pathOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;

export async function stageFor({ request }, namespace) {
  async function send(method, path, body?, type?) {
    const answer = await request(method, path, body, type);
    assert.ok(answer.ok, `${namespace}: ${answer.body.message}`);
    return answer.body;
  }
  async function waitFor(what, find) {
    for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await sleep(500)) {
      const found = await find();
      if (found) return found;
    }
    assert.fail(`${namespace}: gave up waiting for ${what}`);
  }
  const patch = (object, change, part = '') =>
    send('PATCH', pathOf(object) + part, change, 'application/merge-patch+json');
  const until = (object, holds) =>
    waitFor(`${object.metadata.name} to meet ${holds}`, async () => {
      const { ok, body } = await request('GET', pathOf(object));
      return ok && holds(body) && body;
    });
  const objects = objectsFor(namespace);
  const attachmentOf = (volume) =>
    waitFor('an attachment', async () => {
      const { items } = await send('GET', ATTACHMENTS);
      const found = items.find(({ spec }) => spec.source.persistentVolumeName === objects.own(volume));
      return found && { ...found, apiVersion: 'storage.k8s.io/v1', kind: 'VolumeAttachment' };
    });
  const stage = {
    ...objects,
    patch,
    until,
    /** Resolves to the last object. */
    async create(...all) {
      let created;
      for (const object of all.flat()) created = await send('POST', collectionOf(object), object);
      return created;
    },
    remove: (object) => send('DELETE', pathOf(object), { gracePeriodSeconds: 0 }),
    gone: (object) =>
      waitFor(
        `${object.metadata.name} to be deleted`,
        async () => (await request('GET', pathOf(object))).status === 404,
      ),
    phase: (object, phase) => until(object, ({ status }) => status.phase === phase),
    event: (pattern) =>
      waitFor(`an Event like ${pattern}`, async () =>
        (await send('GET', `/api/v1/namespaces/${namespace}/events`)).items.some(({ message }) =>
          pattern.test(message),
        ),
      ),
    unschedulable: (pod, pattern) =>
      until(pod, ({ status }) => status.conditions?.some(({ message }) => pattern.test(message))),
    /** Creates a volume and a claim of one name, and waits until they are bound. */
    async bound(name, volumeSpec = {}, claimSpec = {}, labels = {}) {
      const claim = objects.claim(name, { volumeName: objects.own(name), ...claimSpec });
      return stage.phase(await stage.create(objects.volume(name, volumeSpec, labels), claim), 'Bound');
    },
    async run(pod) {
      await until(pod, ({ spec }) => spec.nodeName);
      await patch(pod, { status: { phase: 'Running' } }, '/status');
    },
    async attach(volume, status = { attached: true }) {
      const attachment = await attachmentOf(volume);
      await patch(attachment, {
        metadata: { finalizers: [`external-attacher/${objects.driver.replaceAll('.', '-')}`] },
      });
      await patch(attachment, { status }, '/status');
      return attachment;
    },
    async provision(claim) {
      const { name, uid } = (
        await until(claim, ({ metadata }) => metadata.annotations?.['volume.kubernetes.io/storage-provisioner'])
      ).metadata;
      await stage.create(objects.volume(name, { claimRef: { namespace, name, uid } }));
      await stage.phase(claim, 'Bound');
    },
  };
  await send('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  return stage;
}
