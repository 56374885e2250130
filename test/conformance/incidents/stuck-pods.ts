// Stuck states that show on a pod, its StatefulSet or its attachment, in the form of stuck-claims.ts.
import { inZone, LATE, NO_PROVISIONER, ZONE } from './objects';

const NO_AFFINITY = /PersistentVolume's node affinity/;

export const STUCK_PODS = {
  'missing-claim': {
    subject: 'Pod app-1',
    code: 'claim-not-found',
    cause: /ledger.*does not exist.*Did you mean ledgers\?/,
    affected: ['Pod app-2'],
    async play(s) {
      await s.create(s.node('a'));
      await s.bound('ledgers');
      for (const name of ['app-1', 'app-2'])
        await s.unschedulable(await s.create(s.pod(name, ['ledger'])), /"ledger" not found/);
    },
  },
  'other-zone': {
    subject: 'Pod app',
    code: 'no-node-fits-volume',
    cause: /zone=z.*zone=a/,
    affected: ['PersistentVolumeClaim data', 'PersistentVolume other-zone-data'],
    async play(s) {
      await s.create(s.node('a'));
      await s.bound('data', inZone('z'));
      await s.unschedulable(await s.create(s.pod('app', ['data'])), NO_AFFINITY);
    },
  },
  'tainted-zone': {
    subject: 'Pod app',
    code: 'no-node-fits-volume',
    cause: /tainted-zone-b.*taint dedicated/,
    affected: ['PersistentVolumeClaim data', 'PersistentVolume tainted-zone-data'],
    async play(s) {
      await s.create(s.node('a'), s.node('b', { zone: 'y', taints: [{ key: 'dedicated', effect: 'NoSchedule' }] }));
      await s.bound('data', inZone('y'));
      await s.unschedulable(await s.create(s.pod('app', ['data'])), NO_AFFINITY);
    },
  },
  'two-zones': {
    subject: 'Pod app',
    code: 'no-node-fits-volume',
    cause: /zone=a.*zone=b.*No node fits them all/,
    affected: [
      'PersistentVolumeClaim one',
      'PersistentVolume two-zones-one',
      'PersistentVolumeClaim two',
      'PersistentVolume two-zones-two',
    ],
    async play(s) {
      await s.create(s.node('a'), s.node('b', { zone: 'b' }));
      await s.bound('one', inZone('a'));
      await s.bound('two', inZone('b'));
      await s.unschedulable(await s.create(s.pod('app', ['one', 'two'])), NO_AFFINITY);
    },
  },
  'zone-label': {
    subject: 'Pod app',
    code: 'no-node-fits-volume',
    cause: /zone=x/,
    affected: ['PersistentVolumeClaim data', 'PersistentVolume zone-label-data'],
    async play(s) {
      await s.create(s.node('a'));
      await s.bound('data', {}, {}, { [ZONE]: 'x' });
      await s.unschedulable(await s.create(s.pod('app', ['data'])), /no available volume zone/);
    },
  },
  'class-topology': {
    subject: 'Pod app',
    code: 'no-node-fits-volume',
    cause: /class class-topology-class.*zone=w.*zone=a/,
    affected: ['PersistentVolumeClaim data'],
    async play(s) {
      const allowedTopologies = [{ matchLabelExpressions: [{ key: ZONE, values: ['w'] }] }];
      await s.create(s.node('a'), s.storageClass({ ...LATE, allowedTopologies }), s.claim('data'));
      await s.unschedulable(await s.create(s.pod('app', ['data'])), /didn't find available/);
    },
  },
  'local-elsewhere': {
    subject: 'Pod app',
    code: 'no-node-fits-volume',
    cause: /local-elsewhere-disk.*zone=v/,
    affected: ['PersistentVolumeClaim data'],
    async play(s) {
      await s.create(
        s.node('a'),
        s.storageClass({ ...NO_PROVISIONER, ...LATE }),
        s.volume('disk', inZone('v')),
        s.claim('data'),
      );
      await s.unschedulable(await s.create(s.pod('app', ['data'])), /didn't find available/);
    },
  },
  'attach-limit': {
    subject: 'Pod second',
    code: 'attach-limit-reached',
    cause: /attach-limit-a allows 1/,
    affected: ['PersistentVolumeClaim two', 'PersistentVolume attach-limit-two'],
    async play(s) {
      await s.create(s.node('a', { limit: 1 }));
      await s.bound('one');
      await s.bound('two');
      await s.run(await s.create(s.pod('first', ['one'])));
      await s.attach('one');
      await s.unschedulable(await s.create(s.pod('second', ['two'])), /exceed max volume count/);
    },
  },
  'no-capacity': {
    subject: 'Pod app',
    code: 'no-storage-capacity',
    cause: /5Gi.*2Gi/,
    affected: ['PersistentVolumeClaim data'],
    async play(s) {
      await s.create(
        s.csiDriver({ storageCapacity: true }),
        s.capacity('a', '2Gi'),
        s.capacity('unused', '1Ti'),
        s.node('a'),
        s.storageClass(LATE),
        s.claim('data'),
      );
      await s.unschedulable(await s.create(s.pod('app', ['data'])), /enough free storage/);
    },
  },
  'set-quota': {
    subject: 'StatefulSet db',
    code: 'quota-exceeded',
    cause: /data-db-0.*requests\.storage.*1Gi/,
    async play(s) {
      await s.until(await s.create(s.quota({ 'requests.storage': '1Gi' })), ({ status }) => status.used);
      await s.create(s.storageClass(), s.statefulSet('db'));
      await s.event(/exceeded quota/);
    },
  },
  'ephemeral-quota': {
    subject: 'Pod app',
    code: 'quota-exceeded',
    cause: /app-scratch.*persistentvolumeclaims/,
    async play(s) {
      await s.until(await s.create(s.node('a'), s.quota({ persistentvolumeclaims: '0' })), ({ status }) => status.used);
      const volumes = [{ name: 'scratch', ephemeral: { volumeClaimTemplate: { spec: s.claimSpec({}) } } }];
      await s.unschedulable(
        await s.create(s.storageClass(), s.pod('app', [], { volumes })),
        /ephemeral volume controller/,
      );
      await s.event(/exceeded quota/);
    },
  },
  'multi-attach': {
    subject: 'Pod new',
    code: 'multi-attach',
    cause: /multi-attach-a.*pod old/,
    affected: ['PersistentVolumeClaim data', 'PersistentVolume multi-attach-data'],
    async play(s) {
      await s.create(s.node('a'), s.node('b'));
      await s.bound('data');
      await s.run(await s.create(s.pod('old', ['data'], s.on('a'))));
      await s.attach('data');
      await s.create(s.pod('new', ['data'], s.on('b')));
      await s.event(/Multi-Attach error/);
    },
  },
  'one-pod-only': {
    subject: 'Pod second',
    code: 'claim-in-use',
    cause: /ReadWriteOncePod.*first/,
    affected: ['PersistentVolumeClaim data', 'PersistentVolume one-pod-only-data'],
    async play(s) {
      const modes = { accessModes: ['ReadWriteOncePod'] };
      await s.create(s.node('a'));
      await s.bound('data', modes, modes);
      await s.run(await s.create(s.pod('first', ['data'])));
      await s.attach('data');
      await s.unschedulable(await s.create(s.pod('second', ['data'])), /ReadWriteOncePod/);
    },
  },
  'attach-error': {
    subject: 'VolumeAttachment',
    code: 'attach-error',
    cause: /does not know the disk/,
    affected: ['Pod app', 'PersistentVolumeClaim data', 'PersistentVolume attach-error-data'],
    async play(s) {
      await s.create(s.node('a'));
      await s.bound('data');
      await s.create(s.pod('app', ['data']));
      await s.attach('data', {
        attached: false,
        attachError: { message: 'rpc error: code = NotFound desc = no such disk' },
      });
      await s.event(/no such disk/);
    },
  },
  'no-cpu': {
    subject: 'Pod app',
    code: 'pod-unschedulable',
    cause: /Insufficient cpu/,
    affected: ['PersistentVolumeClaim data'],
    async play(s) {
      await s.create(s.node('a'), s.storageClass(LATE), s.claim('data'));
      await s.unschedulable(await s.create(s.pod('app', ['data'], s.greedy)), /Insufficient cpu/);
    },
  },
};
