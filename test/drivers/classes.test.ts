import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { fixed } from '../support/fixtures';
import { statefulSet } from '../support/storage';
import {
  assertOnly,
  assertQuiet,
  claimOf,
  found,
  volumeOf,
  attributesOf,
  AZURE_DISK,
  AZURE_FILE,
  CEPHFS,
  classOf,
  EBS,
  EFS,
  LONGHORN,
  NFS,
  PD,
  RBD,
  secret,
  VSPHERE,
  SMB,
  EKS_AUTO,
  FILESTORE,
  CINDER,
  PORTWORX,
  TOPOLVM,
  ZFS,
  LVM,
  HETZNER,
  DIGITALOCEAN,
} from './support';

const ROX = 'ReadOnlyMany';
const RWX = 'ReadWriteMany';
const asking = (mode, volumeMode?, spec = {}) => claimOf({ accessModes: [mode], volumeMode, ...spec });
const both = (...documents) => documents.join('---\n');

// Whether a file system, and then a block volume, is provisioned as ReadOnlyMany and as ReadWriteMany.
const MODES = [
  [EBS, {}, 'no no no no'],
  [EBS, { type: 'io2', iops: '1000' }, 'no no no yes'],
  [EFS, {}, 'no yes no no'],
  [PD, {}, 'no no no yes'],
  [PD, { type: 'hyperdisk-ml' }, 'yes no yes yes'],
  [PD, { type: 'hyperdisk-extreme' }, 'no no no no'],
  [AZURE_DISK, {}, 'no no no no'],
  [AZURE_DISK, { maxshares: '2' }, 'no no yes yes'],
  [AZURE_FILE, {}, 'yes yes no no'],
  [RBD, {}, 'no no no yes'],
  [CEPHFS, {}, 'no yes no no'],
  [NFS, {}, 'yes yes no no'],
  [LONGHORN, {}, 'no yes no yes'],
  [LONGHORN, { dataLocality: 'strict-local' }, 'no no no no'],
  [LONGHORN, { dataLocality: 'strict-local', migratable: 'true' }, 'no yes no yes'],
  [VSPHERE, {}, 'yes yes no no'],
  ...[SMB, FILESTORE].map((driver) => [driver, {}, 'yes yes no no']),
  ...[TOPOLVM, LVM, HETZNER, DIGITALOCEAN].map((driver) => [driver, {}, 'no no no no']),
  ...[CINDER, PORTWORX, ZFS].map((driver) => [driver, {}, 'yes yes yes yes']),
  [EKS_AUTO, {}, 'yes no yes yes'],
  ['csi.example.com', {}, 'yes yes yes yes'],
];

for (const [driver, parameters, expected] of MODES) {
  test(`access modes of ${driver} ${JSON.stringify(parameters)}`, () => {
    const answer = (mode, volumeMode) =>
      ['yes', 'no'][found(both(classOf(driver, parameters), asking(mode, volumeMode))).length];
    assert.equal(
      [undefined, 'Block'].flatMap((volumeMode) => [answer(ROX, volumeMode), answer(RWX, volumeMode)]).join(' '),
      expected,
    );
  });
}

test('a refused mode is underlined, explained and fixed', () => {
  assertOnly(
    both(classOf(EBS), asking(RWX, 'Block')),
    `warning unsupported-access-mode: ${RWX}`,
    /raw block volume unless the class's type is io2/,
  );
  assertOnly(both(classOf(NFS), asking('ReadWriteOnce', 'Block')), 'warning unsupported-access-mode: Block');
  assert.equal(
    fixed(both(classOf(EBS), asking(RWX)), 'unsupported-access-mode'),
    both(classOf(EBS), asking('ReadWriteOnce')),
  );
});

test('the class may be the default, in another file, or that of a claim template', () => {
  const byDefault = classOf(
    EBS,
    {},
    { metadata: { name: 'fast', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } } },
  );
  assertOnly(
    asking(RWX, undefined, { storageClassName: undefined }),
    `warning unsupported-access-mode: ${RWX}`,
    /default class/,
    { files: { 'class.yaml': byDefault } },
  );
  const set = statefulSet('db', parse(asking(RWX)).spec);
  assertOnly(both(classOf(EBS), set), `warning unsupported-access-mode: ${RWX}`);
});

test('a claim that is not provisioned, or has a source, is left alone', () => {
  assertQuiet(asking(RWX));
  assertQuiet(both(classOf(EBS), asking(RWX, undefined, { volumeName: 'pv-1' })));
  assertQuiet(both(classOf(EBS), asking(RWX), volumeOf('csi.example.com', 'v', undefined, { accessModes: [RWX] })));
  assertQuiet(both(classOf(EBS), asking(RWX, undefined, { volumeName: 'pv-1', status: { phase: 'Bound' } })));
  assertQuiet(
    both(
      classOf(EFS, { provisioningMode: undefined, fileSystemId: undefined, directoryPerms: undefined }),
      asking(ROX),
    ),
  );
  assertQuiet(
    both(classOf(PD), asking(ROX, undefined, { dataSource: { kind: 'PersistentVolumeClaim', name: 'source' } })),
  );
});

test('a key that only changes volumes stops a new claim', () => {
  const text = (status) =>
    both(classOf(EBS), attributesOf(EBS, { iopspergb: '50' }), claimOf({ volumeAttributesClassName: 'gold', status }));
  assertOnly(text({ phase: 'Pending' }), 'warning unsupported-by-driver: gold');
  assertQuiet(text(undefined));
});

test('Ceph needs its secrets, under any prefix', () => {
  const rook = (parameters, allowVolumeExpansion = true) =>
    classOf(`rook-ceph.${RBD}`, { clusterID: 'c', pool: 'p', ...parameters }, { allowVolumeExpansion });
  const basic = { ...secret('provisioner-'), ...secret('node-stage-') };
  assertOnly(rook(basic), 'warning missing-driver-secret: true', /controller-expand-secret-name/);
  assert.equal(fixed(rook(basic), 'missing-driver-secret'), rook({ ...basic, ...secret('controller-expand-') }));
  assertOnly(
    rook(secret('provisioner-'), false),
    'warning missing-driver-secret: parameters',
    /node-stage-secret-name/,
  );
  assertQuiet(rook(basic, false));
  assertQuiet(rook(secret('')));
  assertQuiet(classOf(`not${RBD}`, { a: 'b' }));
});

test('zonal disks should wait for their pod', () => {
  const immediate = (driver, parameters = {}, rest = {}) =>
    classOf(driver, parameters, { volumeBindingMode: undefined, ...rest });
  assertOnly(immediate(EBS), `info zonal-immediate-binding: ${EBS}`);
  assertOnly(immediate(PD, {}, { volumeBindingMode: 'Immediate' }), 'info zonal-immediate-binding: Immediate');
  assert.equal(parse(fixed(immediate(EBS), 'zonal-immediate-binding')).volumeBindingMode, 'WaitForFirstConsumer');
  assertQuiet(immediate(AZURE_DISK, { skuName: 'Premium_ZRS' }));
  assertQuiet(immediate(NFS));
  assertQuiet(immediate(EBS, {}, { allowedTopologies: [{ matchLabelExpressions: [{ key: 'zone', values: ['a'] }] }] }));
});

test('a shared directory is safe under Retain', () => {
  assertQuiet(classOf(NFS, { subDir: 'data' }, { reclaimPolicy: 'Retain' }));
  assert.equal(
    parse(fixed(classOf(NFS, { subDir: 'data' }), 'shared-subdirectory', /retain/)).parameters.onDelete,
    'retain',
  );
});

test('features that a driver lacks are reported', () => {
  assertOnly(classOf(EFS, {}, { allowVolumeExpansion: true }), 'warning unsupported-by-driver: true');
  assertOnly(
    classOf(EFS, {}, { mountOptions: ['tls', 'crossaccount'] }),
    'warning unsupported-by-driver: crossaccount',
  );
});

test('an SMB directory is deleted only where the provisioner has a Secret', () => {
  assertQuiet(classOf(SMB, { subDir: 'data' }));
  assertOnly(classOf(SMB, { subDir: 'data', ...secret('provisioner-') }), 'warning shared-subdirectory: data');
});

test('a standard zone label is reported only where the driver reads another key', () => {
  const zoned = (driver, ...keys) =>
    classOf(
      driver,
      {},
      { allowedTopologies: [{ matchLabelExpressions: keys.map((key) => ({ key, values: ['a'] })) }] },
    );
  const ZONE = 'topology.kubernetes.io/zone';
  for (const driver of [PD, FILESTORE, CINDER]) {
    assertOnly(zoned(driver, ZONE), `warning unsupported-topology-key: ${ZONE}`);
    assertQuiet(fixed(zoned(driver, ZONE), 'unsupported-topology-key'));
  }
  for (const driver of [EBS, AZURE_DISK, ZFS, 'csi.example.com']) assertQuiet(zoned(driver, ZONE));
  assertQuiet(zoned(PD, ZONE, 'topology.gke.io/zone'));
});
