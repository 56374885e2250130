// States in which storage holds nothing up, by namespace. Many were stuck first, so that their Events still tell of trouble.
import { inZone, LATE, NO_PROVISIONER, ZONE } from './objects';

async function start(s, pod, volume = 'data') {
  await s.run(pod);
  await s.attach(volume);
}

export const HEALTHY = {
  async 'static-pair'(s) {
    await s.create(s.node('a'));
    await s.bound('data');
    await start(s, await s.create(s.pod('app', ['data'])));
  },
  async 'unused-claim'(s) {
    await s.bound('data');
  },
  async 'spare-volume'(s) {
    await s.phase(await s.create(s.volume('spare')), 'Available');
  },
  async 'larger-volume'(s) {
    await s.phase(
      await s.create(
        s.volume('small', { capacity: { storage: '1Gi' } }),
        s.volume('large', { capacity: { storage: '9Gi' } }),
        s.claim('data'),
      ),
      'Bound',
    );
  },
  async provisioned(s) {
    await s.provision(await s.create(s.node('a'), s.storageClass(), s.claim('data')));
    await start(s, await s.create(s.pod('app', ['data'])));
  },
  async 'provisioned-late'(s) {
    const claim = await s.create(s.node('a'), s.storageClass(LATE), s.claim('data'));
    const pod = await s.create(s.pod('app', ['data']));
    await s.provision(claim);
    await start(s, pod);
  },
  async 'just-scheduled'(s) {
    await s.create(s.node('a'));
    await s.bound('data');
    await s.create(s.pod('app', ['data']));
    await s.attach('data');
  },
  async 'no-attacher'(s) {
    await s.create(s.csiDriver({ attachRequired: false }), s.node('a'), s.node('b'));
    const modes = { accessModes: ['ReadWriteMany'] };
    await s.bound('data', { ...modes, csi: undefined, nfs: { server: 'files', path: '/' } }, modes);
    for (const node of ['a', 'b']) await s.run(await s.create(s.pod(node, ['data'], s.on(node))));
  },
  async 'one-node-two-pods'(s) {
    await s.create(s.node('a'));
    await s.bound('data');
    await start(s, await s.create(s.pod('first', ['data'])));
    await s.until(await s.create(s.pod('second', ['data'])), ({ spec }) => spec.nodeName);
  },
  async 'right-zone'(s) {
    await s.create(s.node('a'), s.node('b', { zone: 'b' }));
    await s.bound('data', inZone('b'));
    await start(s, await s.create(s.pod('app', ['data'])));
  },
  async 'right-topology'(s) {
    const allowedTopologies = [{ matchLabelExpressions: [{ key: ZONE, values: ['b'] }] }];
    const claim = await s.create(
      s.node('a'),
      s.node('b', { zone: 'b' }),
      s.storageClass({ ...LATE, allowedTopologies }),
      s.claim('data'),
    );
    const pod = await s.create(s.pod('app', ['data']));
    await s.provision(claim);
    await start(s, pod);
  },
  async 'local-volume'(s) {
    await s.create(
      s.node('a'),
      s.storageClass({ ...NO_PROVISIONER, ...LATE }),
      s.volume('data', inZone('a')),
      s.claim('data'),
    );
    await start(s, await s.create(s.pod('app', ['data'])));
    await s.phase(s.claim('data'), 'Bound');
  },
  async 'inline-volume'(s) {
    await s.until(
      await s.create(s.node('a'), s.pod('app', [], { volumes: [{ name: 'keys', csi: { driver: s.driver } }] })),
      ({ spec }) => spec.nodeName,
    );
  },
  async 'cpu-not-storage'(s) {
    await s.create(s.node('a'));
    await s.bound('data');
    await s.unschedulable(await s.create(s.pod('app', ['data'], s.greedy)), /Insufficient cpu/);
  },
  async 'full-quota'(s) {
    await s.until(await s.create(s.quota({ 'requests.storage': '5Gi' })), ({ status }) => status.used);
    await s.bound('data');
  },
  async 'class-came'(s) {
    const claim = await s.create(s.node('a'), s.claim('data'));
    await s.event(/not found/);
    await s.create(s.storageClass());
    await s.provision(claim);
  },
  async 'claim-came'(s) {
    const pod = await s.create(s.node('a'), s.pod('app', ['data']));
    await s.event(/"data" not found/);
    await s.bound('data');
    await start(s, pod);
  },
  async 'volume-came'(s) {
    const claim = await s.create(s.claim('data', { volumeName: s.own('data') }));
    await s.create(s.volume('data', { capacity: { storage: '1Gi' } }));
    await s.event(/too small/);
    await s.patch(s.volume('data'), { spec: { capacity: { storage: '5Gi' } } });
    await s.phase(claim, 'Bound');
  },
  async 'node-came'(s) {
    await s.create(s.node('a'));
    await s.bound('data', inZone('u'));
    const pod = await s.create(s.pod('app', ['data']));
    await s.event(/node affinity/);
    await s.create(s.node('b', { zone: 'u' }));
    await start(s, pod);
  },
  async 'attach-retried'(s) {
    await s.create(s.node('a'));
    await s.bound('data');
    await s.create(s.pod('app', ['data']));
    await s.attach('data', {
      attached: false,
      attachError: { message: 'rpc error: code = Unavailable desc = try again' },
    });
    await s.event(/try again/);
    await s.attach('data', { attached: true, attachError: null });
  },
  async 'claim-replaced'(s) {
    const first = await s.create(s.claim('data', { storageClassName: 'unheard-of' }));
    await s.event(/not found/);
    await s.remove(first);
    await s.gone(first);
    await s.bound('data');
  },
  async 'pod-replaced'(s) {
    await s.create(s.node('a'));
    await s.bound('data');
    const first = await s.create(s.pod('app', ['other']));
    await s.event(/"other" not found/);
    await s.remove(first);
    await s.gone(first);
    await start(s, await s.create(s.pod('app', ['data'])));
  },
  async 'quota-raised'(s) {
    const quota = await s.create(s.node('a'), s.storageClass(), s.quota({ 'requests.storage': '1Gi' }));
    await s.until(quota, ({ status }) => status.used);
    await s.create(s.statefulSet('db'));
    await s.event(/exceeded quota/);
    await s.patch(quota, { spec: { hard: { 'requests.storage': '9Gi' } } });
    await s.provision(s.claim('data-db-0'));
    await start(s, s.pod('db-0', []), 'data-db-0');
  },
};
