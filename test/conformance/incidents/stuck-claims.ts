// Stuck states that show on a claim, by namespace. Each gives one entry: its `subject`, rule `code` and `cause`, and the objects that it holds up.
import { LATE, NO_PROVISIONER } from './objects';

const UNBOUND = /unbound immediate/;

export const STUCK_CLAIMS = {
  'missing-class': {
    subject: 'PersistentVolumeClaim data',
    code: 'class-not-found',
    cause: /no StorageClass premium/,
    affected: ['Pod app'],
    async play(s) {
      await s.unschedulable(
        await s.create(s.node('a'), s.claim('data', { storageClassName: 'premium' }), s.pod('app', ['data'])),
        UNBOUND,
      );
      await s.event(/"premium" not found/);
    },
  },
  'misspelt-class': {
    subject: 'PersistentVolumeClaim data',
    code: 'class-not-found',
    cause: /Did you mean misspelt-class-class\?/,
    async play(s) {
      await s.create(s.storageClass(), s.claim('data', { storageClassName: s.own('clsas') }));
      await s.event(/not found/);
    },
  },
  'no-default': {
    subject: 'PersistentVolumeClaim data',
    code: 'no-default-class',
    cause: /no class is marked as the default/,
    async play(s) {
      await s.create(s.claim('data', { storageClassName: undefined }));
      await s.event(/no storage class is set/);
    },
  },
  'too-small': {
    subject: 'PersistentVolumeClaim data',
    code: 'no-volume-fits',
    cause: /too-small-near.*capacity is 4Gi/,
    async play(s) {
      await s.phase(
        await s.create(
          s.volume('far', { capacity: { storage: '1Gi' }, volumeMode: 'Block' }),
          s.volume('near', { capacity: { storage: '4Gi' } }),
        ),
        'Available',
      );
      await s.create(s.claim('data'));
      await s.event(/not found/);
    },
  },
  'wrong-mode': {
    subject: 'PersistentVolumeClaim data',
    code: 'claim-pending',
    cause: /the claim needs ReadWriteMany/,
    affected: ['Pod app'],
    async play(s) {
      await s.create(s.node('a'), s.storageClass({ ...NO_PROVISIONER, ...LATE }), s.volume('disk'));
      await s.unschedulable(
        await s.create(s.claim('data', { accessModes: ['ReadWriteMany'] }), s.pod('app', ['data'])),
        /didn't find available/,
      );
    },
  },
  'named-mismatch': {
    subject: 'PersistentVolumeClaim data',
    code: 'claim-pending',
    cause: /volumeMode is Block/,
    async play(s) {
      await s.create(s.volume('disk', { volumeMode: 'Block' }), s.claim('data', { volumeName: s.own('disk') }));
      await s.event(/incompatible volumeMode/);
    },
  },
  'named-missing': {
    subject: 'PersistentVolumeClaim data',
    code: 'no-volume-fits',
    cause: /named-missing-gone, which does not exist/,
    play: (s) => s.create(s.claim('data', { volumeName: s.own('gone') })),
  },
  'named-released': {
    subject: 'PersistentVolumeClaim data',
    code: 'claim-pending',
    cause: /uid .* of an earlier claim/,
    affected: ['PersistentVolume named-released-data'],
    async play(s) {
      const claim = await s.bound('data');
      await s.remove(claim);
      await s.gone(claim);
      await s.phase(s.volume('data'), 'Released');
      await s.create(s.claim('data', { volumeName: s.own('data') }));
      await s.event(/already bound to a different claim/);
    },
  },
  lost: {
    subject: 'PersistentVolumeClaim data',
    code: 'claim-lost',
    cause: /lost-data has been deleted/,
    async play(s) {
      const claim = await s.bound('data');
      await s.remove(s.volume('data'));
      await s.patch(s.volume('data'), { metadata: { finalizers: null } });
      await s.phase(claim, 'Lost');
    },
  },
  restored: {
    subject: 'PersistentVolumeClaim data',
    code: 'claim-lost',
    cause: /records another claim's uid/,
    affected: ['PersistentVolume restored-data'],
    async play(s) {
      const claimRef = { namespace: 'restored', name: 'data', uid: 'of-the-old-cluster' };
      const claim = s.claim('data', { volumeName: s.own('data') });
      claim.metadata.annotations = { 'pv.kubernetes.io/bind-completed': 'yes' };
      await s.phase(await s.create(s.volume('data', { claimRef })), 'Released');
      await s.phase(await s.create(claim), 'Lost');
    },
  },
  terminating: {
    subject: 'PersistentVolumeClaim data',
    code: 'claim-terminating',
    cause: /old/,
    affected: ['Pod new'],
    async play(s) {
      await s.create(s.node('a'));
      const claim = await s.bound('data');
      await s.run(await s.create(s.pod('old', ['data'])));
      await s.attach('data');
      await s.remove(claim);
      await s.until(claim, ({ metadata }) => metadata.deletionTimestamp);
      await s.unschedulable(await s.create(s.pod('new', ['data'], s.greedy)), /is being deleted/);
    },
  },
  'no-driver': {
    subject: 'PersistentVolumeClaim data',
    code: 'driver-not-installed',
    cause: /no-driver\.csi\.example\.com/,
    affected: ['Pod app'],
    async play(s) {
      await s.create(s.node('a', { hasDriver: false }), s.storageClass(), s.claim('data'));
      await s.unschedulable(await s.create(s.pod('app', ['data'])), UNBOUND);
      await s.event(/external provisioner/);
    },
  },
  'driver-elsewhere': {
    subject: 'PersistentVolumeClaim data',
    code: 'driver-not-on-node',
    cause: /driver-elsewhere-b does not list/,
    affected: ['Pod app'],
    async play(s) {
      await s.create(
        s.node('a'),
        s.node('b', { hasDriver: false }),
        s.storageClass(LATE),
        s.claim('data'),
        s.pod('app', ['data'], s.on('b')),
      );
      await s.event(/external provisioner/);
    },
  },
  'pinned-pod': {
    subject: 'PersistentVolumeClaim data',
    code: 'claim-pending',
    cause: /sets nodeName/,
    affected: ['Pod app'],
    play: (s) =>
      s.create(s.node('a'), s.storageClass(LATE), s.claim('data'), s.pod('app', ['data'], { nodeName: s.own('a') })),
  },
};
