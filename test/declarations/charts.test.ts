// The names here are those that `helm template` gives for the same values.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toJson } from '../../server/src/syntax/nodes';
import { findings, summaries } from '../builds/support';
import { diagnose, fixed } from '../support/fixtures';
import { project } from '../support/storage';
import { listed, release } from './support';

const DATA = 'data: {size: 1Gi, accessMode: ReadWriteOnce, storageClass: fast}';
const CONTROLLER = 'controllers:\n  main: {containers: {}}';

for (const [version, name] of [
  ['2.6.0', 'shop-data'],
  ['3.7.3', 'shop-data'],
  ['4.1.1', 'shop'],
  [undefined, 'shop'],
]) {
  test(`app-template ${version ?? 'of no given version'} calls its only claim ${name}`, () => {
    assert.deepEqual(listed(release('app-template', `${CONTROLLER}\npersistence:\n  ${DATA}`, { version })), [
      `${name} 1Gi fast ReadWriteOnce Deployment/shop`,
    ]);
  });
}

test('app-template gives each controller the claims that it mounts', () => {
  const values = `controllers:
  web: {}
  db:
    type: statefulset
    replicas: 2
    statefulset:
      volumeClaimTemplates: [{name: pg, size: 5Gi, accessMode: ReadWriteOnce, storageClass: "-"}]
persistence:
  ${DATA}
  cache: {size: 2Gi, accessMode: ReadWriteMany, suffix: v2, advancedMounts: {web: {app: [{path: /c}]}}}
  old: {enabled: false, size: 9GB}
  tmp: {type: emptyDir}`;
  assert.deepEqual(listed(release('app-template', values)), [
    'pg-shop-db-0 5Gi  ReadWriteOnce StatefulSet/shop-db',
    'pg-shop-db-1 5Gi  ReadWriteOnce StatefulSet/shop-db',
    'shop-cache-v2 2Gi ? ReadWriteMany Deployment/shop-web',
    'shop-data 1Gi fast ReadWriteOnce Deployment/shop-web,StatefulSet/shop-db',
  ]);
  assert.deepEqual(diagnose(release('app-template', values)), []);
});

test('version 1 of app-template is told by its values', () => {
  const values = `controller: {type: statefulset}
volumeClaimTemplates: [{name: pg, size: 5Gi, accessMode: ReadWriteOnce}]
persistence:
  on-by-choice: {enabled: true, size: 1Gi, accessMode: ReadWriteOnce}
  ${DATA}`;
  assert.deepEqual(listed(release('app-template', values)), [
    'pg-shop-0 5Gi ? ReadWriteOnce StatefulSet/shop',
    'shop-on-by-choice 1Gi ? ReadWriteOnce StatefulSet/shop',
  ]);
});

test('an existing claim that is named after the release is followed', () => {
  const claim =
    'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: shop-cache, namespace: apps}\nspec: {}\n';
  const values = `${CONTROLLER}\npersistence:\n  cache: {existingClaim: "{{ .Release.Name }}-cache"}`;
  assert.deepEqual(listed({ 'claim.yaml': claim, 'app.yaml': release('app-template', values) }), [
    'shop-cache ? ? ? Deployment/shop',
  ]);
});

test('a mistake in values is an error on its own text, with its written path and a fix', () => {
  const text = release('app-template', `persistence:\n  data:\n    size: 10GB\n    accessMode: RWO`);
  assert.deepEqual(
    diagnose(text).map(({ severity, under, path }) => `${severity} ${under} ${path}`),
    ['error 10GB spec.values.persistence.data.size', 'error RWO spec.values.persistence.data.accessMode'],
  );
  assert.equal(fixed(text, diagnose(text)[1].code), text.replace('RWO', 'ReadWriteOnce'));
});

const CHARTS = [
  ['postgresql', '{}', ['data-shop-postgresql-0 8Gi ? ReadWriteOnce StatefulSet/shop-postgresql'], 'bitnami'],
  [
    'postgresql',
    'architecture: replication\nglobal: {defaultStorageClass: slow}\nprimary: {persistence: {size: 1Gi, storageClass: fast}}',
    [
      'data-shop-postgresql-primary-0 1Gi fast ReadWriteOnce StatefulSet/shop-postgresql-primary',
      'data-shop-postgresql-read-0 8Gi slow ReadWriteOnce StatefulSet/shop-postgresql-read',
    ],
    'bitnami',
  ],
  ['redis', 'architecture: standalone\nmaster: {persistence: {enabled: false}}', [], 'bitnami'],
  ['ghost', 'persistence: {size: 3Gi, storageClass: "-"}', ['? 3Gi  ? HelmRelease/shop'], 'bitnami'],
  ['grafana', '{}', []],
  ['grafana', 'persistence: {enabled: true}', ['shop-grafana 10Gi ? ReadWriteOnce Deployment/shop-grafana']],
  [
    'grafana',
    'fullnameOverride: g\npersistence: {enabled: true, type: sts, storageClassName: fast}',
    ['storage-g-0 10Gi fast ReadWriteOnce StatefulSet/g'],
  ],
  [
    'loki',
    'deploymentMode: SingleBinary\nsingleBinary: {persistence: {size: 3Gi}}',
    ['storage-shop-loki-0 3Gi ? ReadWriteOnce StatefulSet/shop-loki'],
  ],
  [
    'kube-prometheus-stack',
    `fullnameOverride: k
grafana: {persistence: {enabled: true}}
prometheus: {prometheusSpec: {storageSpec: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 9Gi}}}}}}}`,
    [
      'prometheus-k-prometheus-db-prometheus-k-prometheus-0 9Gi ? ReadWriteOnce StatefulSet/prometheus-k-prometheus',
      'shop-grafana 10Gi ? ReadWriteOnce Deployment/shop-grafana',
    ],
  ],
  ['rook-ceph-cluster', '{}', ['class ceph-block', 'class ceph-bucket', 'class ceph-filesystem']],
  ['longhorn', 'persistence: {defaultClassReplicaCount: 2}', ['class longhorn']],
  [
    'democratic-csi',
    'csiDriver: {name: nas.example.com}\nstorageClasses: [{name: nas, parameters: {detachedVolumesFromSnapshots: true}}]',
    ['class nas'],
  ],
  ['aws-ebs-csi-driver', 'storageClasses: [{name: gp3, parameters: {type: gp3}}]', ['class gp3']],
  ['hcloud-csi', '{}', ['class hcloud-volumes']],
];

for (const [chart, values, expected, repository] of CHARTS) {
  test(`${chart} with ${values.replaceAll('\n', '; ')}`, () => {
    const text = release(chart, values, { repository });
    assert.deepEqual(listed(text), expected);
    assert.deepEqual(diagnose(text), []);
  });
}

test("a chart's class is the one that its template writes, and is checked against its driver", () => {
  const pool =
    'cephBlockPools:\n- name: fast\n  storageClass: {enabled: true, name: block, isDefault: true, reclaimPolicy: Retain}';
  const text = release('rook-ceph-cluster', `${pool}\ncephFileSystems: []\ncephObjectStores: []`);
  const [storageClass] = project({ 'app.yaml': text }).snapshot.objects();
  assert.deepEqual(toJson(storageClass.root.node), {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'block', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner: 'rook-ceph.rbd.csi.ceph.com',
    parameters: { pool: 'fast', clusterID: 'apps' },
    reclaimPolicy: 'Retain',
    volumeBindingMode: 'Immediate',
    allowVolumeExpansion: true,
  });
  const wrong = release(
    'aws-ebs-csi-driver',
    'storageClasses: [{name: a, reclaimPolicy: Keep, parameters: {tpye: gp3}}]',
  );
  assert.deepEqual(
    diagnose(wrong).map(({ under }) => under),
    ['Keep', 'tpye'],
  );
});

test("another word for a known chart's key is flagged, and can be changed", () => {
  const text = release('grafana', 'persistence:\n  enabled: true\n  storageClass: fast');
  assert.deepEqual(summaries({ 'app.yaml': text }), ['app.yaml value-not-read storageClass']);
  assert.equal(fixed(text, 'value-not-read'), text.replace('storageClass:', 'storageClassName:'));
  assert.deepEqual(
    diagnose(release('grafana', 'persistence: {enabled: true, storageClass: a}', { repository: 'bitnami' })),
    [],
  );
});

test('a block that is one level too high is moved to where it is read', () => {
  const values = `prometheus:
  prometheusSpec:
    retention: 2d
  storageSpec:
    volumeClaimTemplate: {spec: {resources: {requests: {storage: 9Gi}}}}`;
  const text = release('kube-prometheus-stack', values);
  assert.deepEqual(listed(text), []);
  assert.match(listed(fixed(text, 'value-not-read'))[0], / 9Gi /);
});

test('an unknown chart is read by the usual shapes, and gets warnings only', () => {
  const values = `persistence: {size: 10GB, accessModes: [ReadWriteOnly]}
worker: {dataStorage: {size: 1Gi, storageClass: Fast_SSD}}
runner: {workVolume: {resources: {requests: {storage: 5 Gi}}}}`;
  assert.deepEqual(
    diagnose(release('custom', values)).map(({ severity, under }) => `${severity} ${under}`),
    ['warning 10GB', 'warning ReadWriteOnly', 'warning Fast_SSD', 'warning 5 Gi'],
  );
});

test('what only looks like storage is left alone', () => {
  const values = `cache: {size: 10GB}
storage: {size: 10GB, type: memory}
backup: {s3: {storageClass: STANDARD_IA, size: 1GB}}
archive: {storageClass: GLACIER}
vault: {accessMode: private}
off: {enabled: false, persistence: {size: 1GB}}
a: {persistence: {type: emptyDir, size: 1GB}}
b: {persistence: {size: 10}}
c: {persistence: {size: small}}
d: {persistence: {existingClaim: data, size: 1GB}}`;
  assert.deepEqual(diagnose(release('custom', values)), []);
  assert.deepEqual(listed(release('custom', values)), []);
});

test('a class that the configuration does not list is flagged wherever values name it', () => {
  const files = {
    '.kubestow.yaml': 'storageClasses: [fast]\n',
    'known.yaml': release('grafana', 'persistence: {enabled: true, storageClassName: nowhere}'),
    'unknown.yaml': release('custom', 'global: {storageClass: nowhere}\npersistence: {storageClass: fast}', {
      name: 'b',
    }),
  };
  assert.deepEqual(
    findings(files).map(({ file, severity, under }) => `${file} ${severity} ${under}`),
    ['known.yaml warning nowhere', 'unknown.yaml warning nowhere'],
  );
});
