import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { fixed } from '../support/fixtures';
import { pv } from '../support/storage';
import {
  assertOnly,
  assertQuiet,
  AZURE_DISK,
  AZURE_FILE,
  CINDER,
  classOf,
  EBS,
  findings,
  found,
  PD,
  PORTWORX,
  secret,
  VSPHERE,
} from './support';

const FS_TYPE = 'csi.storage.k8s.io/fstype';
const ZONE = 'topology.kubernetes.io/zone';
const OLD_ZONE = 'failure-domain.beta.kubernetes.io/zone';
const zones = (key, ...values) => [{ matchLabelExpressions: [{ key, values }] }];
const inTree = (name, parameters?, allowedTopologies?) =>
  classOf(`kubernetes.io/${name}`, parameters, { allowedTopologies });
const PORTWORX_CALLS = [
  'provisioner',
  'controller-publish',
  'node-publish',
  'node-stage',
  'controller-expand',
  'node-expand',
];

// A class, and the provisioner, parameters and topologies that csi-translation-lib makes of it.
const TRANSLATIONS = [
  [
    inTree('aws-ebs', { type: 'io1', iopsPerGB: '10', fsType: 'xfs', zones: 'a,b' }),
    EBS,
    { type: 'io1', iopsPerGB: '10', [FS_TYPE]: 'xfs', allowAutoIOPSPerGBIncrease: 'true' },
    zones('topology.ebs.csi.aws.com/zone', 'a', 'b'),
  ],
  [
    inTree('aws-ebs', { type: 'gp2' }, zones(OLD_ZONE, 'a')),
    EBS,
    { type: 'gp2' },
    zones('topology.ebs.csi.aws.com/zone', 'a'),
  ],
  [inTree('gce-pd', { zone: 'a' }), PD, undefined, zones('topology.gke.io/zone', 'a')],
  [
    inTree('gce-pd', { fstype: 'xfs' }, [...zones(ZONE, 'a'), ...zones('rack', 'r')]),
    PD,
    { [FS_TYPE]: 'xfs' },
    [...zones('topology.gke.io/zone', 'a'), ...zones('rack', 'r')],
  ],
  [
    inTree('azure-disk', { fsType: 'xfs' }, zones(ZONE, 'westus-1', '0')),
    AZURE_DISK,
    { fsType: 'xfs' },
    zones('topology.disk.csi.azure.com/zone', 'westus-1', ''),
  ],
  [
    inTree('azure-file', { skuName: 'Standard_LRS' }, zones(ZONE, 'a')),
    AZURE_FILE,
    { skuName: 'Standard_LRS' },
    zones(ZONE, 'a'),
  ],
  [
    inTree('cinder', { fsType: 'xfs', availability: 'nova' }, zones(ZONE, 'nova')),
    CINDER,
    { [FS_TYPE]: 'xfs', availability: 'nova' },
    zones('topology.cinder.csi.openstack.org/zone', 'nova'),
  ],
  [
    inTree('vsphere-volume', { datastore: 'ds', diskformat: 'thin', storagePolicyName: 'gold' }, zones(ZONE, 'a')),
    VSPHERE,
    {
      'datastore-migrationparam': 'ds',
      'diskformat-migrationparam': 'thin',
      storagePolicyName: 'gold',
      csimigration: 'true',
    },
    zones('topology.csi.vmware.com/zone', 'a'),
  ],
  [
    inTree('portworx-volume', {
      repl: '2',
      'openstorage.io/auth-secret-name': 'key',
      'openstorage.io/auth-secret-namespace': 'storage',
    }),
    PORTWORX,
    Object.assign({ repl: '2' }, ...PORTWORX_CALLS.map((call) => secret(`${call}-`))),
    undefined,
  ],
];

for (const [text, ...expected] of TRANSLATIONS) {
  test(`${JSON.stringify(parse(text).parameters)} is rewritten for ${expected[0]} as Kubernetes translates it`, () => {
    const rewritten = fixed(text, 'migrated-provisioner');
    const { provisioner, parameters, allowedTopologies } = parse(rewritten);
    assert.deepEqual([provisioner, parameters, allowedTopologies], expected);
    assertQuiet(rewritten);
  });
}

test('no rewrite is offered where it would lose or guess a setting', () => {
  for (const text of [
    inTree('gce-pd', { zone: 'a' }, zones(ZONE, 'b')),
    inTree('gce-pd', { zones: '${ZONES}' }),
    inTree('aws-ebs', { iopsPerGB: '10', allowAutoIOPSPerGBIncrease: 'false' }),
    inTree('vsphere-volume', { colour: 'blue' }),
    inTree('vsphere-volume', { iopsLimit: '5' }),
    `${inTree('gce-pd', { type: 'pd-ssd' })}  {{- toYaml .Values.parameters | nindent 2 }}\n`,
  ])
    assert.deepEqual(
      findings(text)
        .find(({ code }) => code === 'migrated-provisioner')
        .fixes(),
      [],
      text,
    );
});

test('in-tree provisioners follow the release', () => {
  const gluster = 'warning removed-provisioner: kubernetes.io/glusterfs';
  assertOnly(inTree('glusterfs'), gluster, /was removed in Kubernetes 1\.26/);
  assertOnly(inTree('glusterfs'), gluster, /is deprecated, and from Kubernetes 1\.26/, { release: 25 });
  assertQuiet(inTree('glusterfs'), { release: 24 });
  assertOnly(inTree('gce-pd', { zone: 'a' }), 'info migrated-provisioner: kubernetes.io/gce-pd', /pd\.csi/);
  assertQuiet(inTree('gce-pd', { colour: 'blue' }), { release: 20 });
});

test('the parameters of a translated class are those of its driver', () => {
  assert.deepEqual(found(inTree('aws-ebs', { encrypted: 'True', fsType: 'xfs' })).slice(1), [
    'warning misread-parameter-value: "True"',
  ]);
  assert.deepEqual(
    found(
      inTree('vsphere-volume', { diskformat: 'zeroedthick', iopsLimit: '5', datastore: 'ds', colour: 'blue' }),
    ).slice(1),
    [
      'warning invalid-parameter-value: zeroedthick',
      'warning unknown-parameter: iopsLimit',
      'warning unknown-parameter: colour',
    ],
  );
});

test('a migrated source is a warning in a manifest, and information in a dump', () => {
  const volume = (metadata?) => pv('old', { csi: undefined, gcePersistentDisk: { pdName: 'a' }, metadata });
  assertOnly(volume(), 'warning migrated-volume-source: gcePersistentDisk');
  assertOnly(volume({ uid: 'u' }), 'info migrated-volume-source: gcePersistentDisk');
  assertQuiet(volume(), { release: 22 });
});
