import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { assertOnly, assertQuiet, bound, claim, found, named, volume, yaml } from '../status/support';
import { fixed } from '../support/fixtures';
import {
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
} from './support';

const [ROX, RWX] = ['ReadOnlyMany', 'ReadWriteMany'];
const asking = (mode, volumeMode?, spec = {}) => yaml(claim({ spec: { accessModes: [mode], volumeMode, ...spec } }));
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
  const set = yaml(named('apps/v1', 'StatefulSet', 'db', { spec: { volumeClaimTemplates: [parse(asking(RWX))] } }));
  assertOnly(both(classOf(EBS), set), `warning unsupported-access-mode: ${RWX}`);
});

test('a claim that is not provisioned, or has a source, is left alone', () => {
  assertQuiet(asking(RWX));
  assertQuiet(both(classOf(EBS), asking(RWX, undefined, { volumeName: 'pv-1' })));
  assertQuiet(both(classOf(EBS), asking(RWX), yaml(volume({ spec: { accessModes: [RWX] } }))));
  assertQuiet(both(classOf(EBS), yaml(bound({ spec: { accessModes: [RWX] } }))));
  assertQuiet(both(classOf(EFS, { provisioningMode: undefined, fileSystemId: undefined }), asking(ROX)));
  assertQuiet(
    both(classOf(PD), asking(ROX, undefined, { dataSource: { kind: 'PersistentVolumeClaim', name: 'source' } })),
  );
});

test('a key that only changes volumes stops a new claim', () => {
  const text = (status) =>
    both(
      classOf(EBS),
      attributesOf(EBS, { iopspergb: '50' }),
      yaml(claim({ spec: { volumeAttributesClassName: 'gold' }, status })),
    );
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

test('features that a driver lacks are reported on classes and volumes', () => {
  assertOnly(classOf(EFS, {}, { allowVolumeExpansion: true }), 'warning unsupported-by-driver: true');
  assertOnly(
    classOf(EFS, {}, { mountOptions: ['tls', 'crossaccount'] }),
    'warning unsupported-by-driver: crossaccount',
  );
  const disk = (cachingMode) =>
    yaml(
      volume({
        spec: {
          csi: {
            driver: AZURE_DISK,
            volumeHandle: 'd',
            volumeAttributes: { skuName: 'PremiumV2_LRS', cachingMode, extra: 'x' },
          },
        },
      }),
    );
  assertOnly(disk('ReadOnly'), 'warning conflicting-parameters: ReadOnly');
  assertQuiet(disk('None'));
});

test('in-tree provisioners follow the release', () => {
  assertOnly(
    classOf('kubernetes.io/glusterfs'),
    'warning removed-provisioner: kubernetes.io/glusterfs',
    /removed in Kubernetes 1\.26/,
  );
  assertQuiet(classOf('kubernetes.io/glusterfs'), { release: 25 });
  assertOnly(
    classOf('kubernetes.io/gce-pd', { zone: 'a' }),
    'info migrated-provisioner: kubernetes.io/gce-pd',
    /pd\.csi\.storage\.gke\.io/,
  );
  assertQuiet(classOf('kubernetes.io/gce-pd'), { release: 20 });
  assert.deepEqual(
    found(
      classOf('kubernetes.io/vsphere-volume', { diskformat: 'zeroedthick', iopsLimit: '5', datastore: 'ds' }),
    ).slice(1),
    ['warning invalid-parameter-value: zeroedthick', 'warning unknown-parameter: iopsLimit'],
  );
});

test('an in-tree class is rewritten as Kubernetes translates it', () => {
  const rewritten = fixed(
    classOf('kubernetes.io/aws-ebs', { type: 'io1', iopsPerGB: '10', fsType: 'xfs', zones: 'a, b' }),
    'migrated-provisioner',
  );
  const { provisioner, parameters, allowedTopologies } = parse(rewritten);
  assert.equal(provisioner, EBS);
  assert.deepEqual(parameters, {
    type: 'io1',
    iopsPerGB: '10',
    'csi.storage.k8s.io/fstype': 'xfs',
    allowAutoIOPSPerGBIncrease: 'true',
  });
  assert.deepEqual(allowedTopologies, [
    { matchLabelExpressions: [{ key: 'topology.kubernetes.io/zone', values: ['a', 'b'] }] },
  ]);
  assertQuiet(rewritten);
  assert.equal(
    parse(fixed(classOf('kubernetes.io/gce-pd', { zone: 'a' }), 'migrated-provisioner')).parameters,
    undefined,
  );
});
