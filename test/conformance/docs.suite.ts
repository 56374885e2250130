// What hover says about defaults and about changing a field, against a real API server.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startCluster } from '../../scripts/lib/cluster.mjs';
import { KINDS } from '../../server/src/catalog/structure';
import { describeDefault, describeUpdate } from '../../server/src/ide/help/describe-updates';
import { SourceFile } from '../../server/src/model/source-file';

const secret = { name: 'a', namespace: 'default' };
const labels = (value) => ({ matchLabels: { zone: value } });
const size = (storage) => ({ storage });
const volume = (source) => ({ spec: { accessModes: ['ReadWriteOnce'], capacity: size('1Gi'), ...source } });
const csi = { driver: 'csi.example.com', volumeHandle: 'a' };
const nfs = { server: 'a', path: '/a' };

/** A kind, the least that it needs, and other valid values by path. */
const SAMPLES = [
  [
    'PersistentVolumeClaim',
    { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: size('1Gi') } } },
    {
      'metadata.labels': { a: 'b' },
      'metadata.annotations': { a: 'b' },
      'spec.accessModes': ['ReadWriteMany'],
      'spec.volumeMode': 'Block',
      'spec.selector': labels('a'),
      'spec.resources.limits': size('2Gi'),
      'spec.dataSource': { kind: 'PersistentVolumeClaim', name: 'a' },
      'spec.dataSourceRef': { kind: 'PersistentVolumeClaim', name: 'a' },
    },
  ],
  [
    'PersistentVolume',
    volume({ nfs }),
    {
      'spec.accessModes': ['ReadWriteMany'],
      'spec.capacity': size('2Gi'),
      'spec.claimRef': secret,
      'spec.mountOptions': ['noatime'],
      'spec.persistentVolumeReclaimPolicy': 'Delete',
      'spec.storageClassName': 'a',
      'spec.volumeMode': 'Block',
      'spec.nfs.server': 'b',
      'spec.nfs.readOnly': true,
    },
  ],
  [
    'PersistentVolume',
    volume({ csi }),
    { 'spec.csi.volumeHandle': 'b', 'spec.csi.nodeExpandSecretRef': secret, 'spec.volumeAttributesClassName': 'a' },
  ],
  ['PersistentVolume', volume({ hostPath: { path: '/a' } }), { 'spec.hostPath.type': 'File' }],
  ['PersistentVolume', volume({ iscsi: { targetPortal: 'a', iqn: 'iqn.2001-04.com.example:a' } }), {}],
  ['PersistentVolume', volume({ rbd: { monitors: ['a'], image: 'a' } }), {}],
  ['PersistentVolume', volume({ azureDisk: { diskName: 'a', diskURI: 'https://example.com/a.vhd' } }), {}],
  ['PersistentVolume', volume({ scaleIO: { gateway: 'a', system: 'a', volumeName: 'a' } }), {}],
  [
    'StorageClass',
    { provisioner: 'csi.example.com' },
    {
      provisioner: 'other.example.com',
      parameters: { a: 'b' },
      reclaimPolicy: 'Retain',
      volumeBindingMode: 'WaitForFirstConsumer',
      allowVolumeExpansion: true,
      mountOptions: ['noatime'],
      allowedTopologies: [{ matchLabelExpressions: [{ key: 'zone', values: ['a'] }] }],
    },
  ],
  [
    'VolumeAttachment',
    { spec: { attacher: 'csi.example.com', nodeName: 'a', source: { persistentVolumeName: 'a' } } },
    {
      'spec.attacher': 'other.example.com',
      'spec.nodeName': 'b',
      'spec.source.persistentVolumeName': 'b',
    },
  ],
  [
    'CSIDriver',
    { spec: {} },
    {
      'spec.attachRequired': false,
      'spec.volumeLifecycleModes': ['Ephemeral'],
      'spec.podInfoOnMount': true,
      'spec.fsGroupPolicy': 'File',
      'spec.storageCapacity': true,
      'spec.requiresRepublish': true,
      'spec.seLinuxMount': true,
      'spec.tokenRequests': [{ audience: 'a' }],
    },
  ],
  [
    'CSIStorageCapacity',
    { storageClassName: 'a' },
    { storageClassName: 'b', nodeTopology: labels('a'), capacity: '1Gi', maximumVolumeSize: '1Gi' },
  ],
  [
    'VolumeAttributesClass',
    { driverName: 'csi.example.com', parameters: { a: 'b' } },
    { driverName: 'other.example.com', parameters: { a: 'c' } },
  ],
];

const objectOf = (body) => new SourceFile(JSON.stringify(body)).objects[0];
const nest = (path, value) => path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);

function* leavesOf(field) {
  if (field.node.type === 'scalar') yield field;
  for (const child of field.children) if (child.name !== 'metadata') yield* leavesOf(child);
}

let cluster;
before(async () => (cluster = await startCluster()));
after(() => cluster?.stop());

for (const [index, [name, least, changes]] of SAMPLES.entries()) {
  test(`${name} ${index}: the documented defaults and immutable fields are the server's`, async () => {
    const kind = KINDS.get(name);
    const { apiVersion } = kind.versions[0];
    const collection = `/${kind.group ? 'apis' : 'api'}/${apiVersion}/${kind.namespaced ? 'namespaces/default/' : ''}${kind.plural}`;
    const sent = { apiVersion, kind: name, metadata: { name: `sample-${index}` }, ...least };
    const created = await cluster.request('POST', collection, sent);
    assert.ok(created.ok, created.body.message);

    const written = new Set(Array.from(leavesOf(objectOf(sent).root), ({ path }) => path));
    const stored = objectOf(created.body);
    for (const leaf of leavesOf(stored.root)) {
      if (written.has(leaf.path) || !leaf.present || leaf.shape.kind === 'time') continue;
      assert.equal(
        /^`([^`]*)`/.exec(describeDefault({ field: typeof leaf.key === 'number' ? leaf.parent : leaf, kind }))?.[1],
        String(leaf.node.value) || '""',
        leaf.path,
      );
    }

    for (const [path, value] of Object.entries(changes)) {
      const { ok, body } = await cluster.request(
        'PATCH',
        `${collection}/sample-${index}?dryRun=All`,
        nest(path, value),
        'application/merge-patch+json',
      );
      const said = describeUpdate({ field: stored.root.at(path), kind }, 34);
      assert.equal(ok, said.startsWith('yes'), `${path}: ${said}; ${body.message}`);
    }
  });
}
