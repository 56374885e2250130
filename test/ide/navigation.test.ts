import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  complete,
  HELP_PROVIDERS,
  documentSymbols,
  findDefinitions,
  findReferences,
  hover,
  planRename,
  workspaceSymbols,
} from '../../server/src/service';
import { applyTextEdits, open, URI } from '../support/fixtures';
import {
  csiDriver,
  deployment,
  documents,
  DRIVER,
  pod,
  pv,
  pvc,
  sc,
  snapshot,
  snapshotClass,
  snapshotContent,
  statefulSet,
  uriOf,
  va,
  vac,
} from '../support/storage';

const HELP = { providers: HELP_PROVIDERS, storageOnly: false, snippets: false };
const TARGETS = {
  'class.yaml': sc('fast'),
  'volume.yaml': pv('disk'),
  'claim.yaml': pvc('data'),
  'attributes.yaml': vac('gold'),
  'driver.yaml': csiDriver(DRIVER),
  'snapshot.yaml': snapshot('nightly'),
  'content.yaml': snapshotContent('content'),
  'snapshot-class.yaml': snapshotClass('kept'),
};
const cursorOn = (text, key) => text.replace(new RegExp(`(\\b${key}: )(?![^]*\\b${key}: )`), (found) => `${found}$0`);

const REFERENCES = [
  ['storageClassName', pvc('user', { storageClassName: 'fast' }), 'class.yaml', 'fast'],
  ['storageClassName', statefulSet('user', { storageClassName: 'fast' }), 'class.yaml', 'fast'],
  ['volumeName', pvc('user', { volumeName: 'disk' }), 'volume.yaml', 'disk'],
  ['name', pv('user', { claimRef: { namespace: 'default', name: 'data' } }), 'claim.yaml', 'data'],
  ['persistentVolumeName', va('user', 'disk'), 'volume.yaml', 'disk'],
  ['claimName', pod('user', 'data'), 'claim.yaml', 'data'],
  ['claimName', deployment('user', 'data'), 'claim.yaml', 'data'],
  ['volumeAttributesClassName', pvc('user', { volumeAttributesClassName: 'gold' }), 'attributes.yaml', 'gold'],
  ['name', pvc('user', { dataSource: { kind: 'PersistentVolumeClaim', name: 'data' } }), 'claim.yaml', 'data'],
  [
    'name',
    pvc('user', { dataSourceRef: { apiGroup: 'snapshot.storage.k8s.io', kind: 'VolumeSnapshot', name: 'nightly' } }),
    'snapshot.yaml',
    'nightly',
  ],
  ['persistentVolumeClaimName', snapshot('user'), 'claim.yaml', 'data'],
  [
    'volumeSnapshotContentName',
    snapshot('user', { source: { volumeSnapshotContentName: 'content' } }),
    'content.yaml',
    'content',
  ],
  ['volumeSnapshotClassName', snapshot('user', { volumeSnapshotClassName: 'kept' }), 'snapshot-class.yaml', 'kept'],
  ['name', snapshotContent('user'), 'snapshot.yaml', 'nightly'],
  ['provisioner', sc('user'), 'driver.yaml', DRIVER],
  ['attacher', va('user', 'disk'), 'driver.yaml', DRIVER],
];

for (const [key, text, target, name] of REFERENCES) {
  test(`${/kind: (\w+)/.exec(text)[1]}'s ${key} leads to ${target}`, () => {
    const marked = cursorOn(text, key);
    const { file, position } = open(marked, { files: TARGETS });
    assert.deepEqual(
      findDefinitions(file, position).map(({ uri }) => uri),
      [uriOf(target)],
    );
    assert.ok(
      findReferences(file, position, false).some(({ uri, range }) => uri === URI && range.start.line === position.line),
    );
    assert.ok(hover(file, position, HELP).contents.value.includes(uriOf(target)));

    const renamed = planRename(file, position, 'other').edits;
    assert.equal(applyTextEdits(text, renamed.get(URI)), marked.replace(`$0${name}`, 'other'));
    assert.equal(
      applyTextEdits(TARGETS[target], renamed.get(uriOf(target))),
      TARGETS[target].replace(`name: ${name}`, 'name: other'),
    );

    const typing = open(
      marked.replace(`$0${name}`, () => '$0'),
      { files: TARGETS },
    );
    assert.ok(complete(typing.file, typing.position, HELP).items.some(({ label }) => label === name));
  });
}

test('the hover sums up its target, and keeps its text as text', () => {
  const files = { 'class.yaml': sc('fast', { reclaimPolicy: 'Retain', parameters: { '[a](command:x)': '`<b>`' } }) };
  const { file, position } = open(cursorOn(pvc('user', { storageClassName: 'fast' }), 'storageClassName'), { files });
  const { value } = hover(file, position, HELP).contents;
  assert.match(value, /provisioner: `disk\.example\.com`\n- reclaim policy: `Retain`/);
  assert.doesNotMatch(value, /\[a\]\(command/);
});

test("completion leaves out another namespace's claims", () => {
  const files = {
    'claims.yaml': documents(['shop', 'bank'].map((namespace) => pvc(`in-${namespace}`, { metadata: { namespace } }))),
  };
  const { file, position } = open(
    pod('app', 'x', { metadata: { namespace: 'shop' } }).replace('claimName: x', () => 'claimName: $0'),
    { files },
  );
  assert.deepEqual(
    complete(file, position, HELP).items.map(({ label }) => label),
    ['in-shop'],
  );
});

test('document symbols list the objects, with claim templates under their workload', () => {
  const { file } = open(
    documents(
      pvc('data', { size: '5Gi' }),
      statefulSet('db', {}),
      'apiVersion: v1\nkind: Service\nmetadata: {name: web}\n',
    ),
  );
  const outline = [...documentSymbols(file)].map(({ name, detail, children = [] }) => [
    name,
    detail,
    children.map((child) => child.name),
  ]);
  assert.deepEqual(outline, [
    ['data', 'PersistentVolumeClaim · 5Gi · RWO', []],
    ['db', 'StatefulSet', ['data']],
  ]);
});

test('workspace symbols put the closest name first', () => {
  const { service } = open(documents(['old-data', 'dx-a-t-a', 'data', 'database', 'logs'].map((name) => pvc(name))));
  assert.deepEqual(
    workspaceSymbols(service.snapshot, 'data').map(({ name }) => name),
    ['data', 'database', 'old-data', 'dx-a-t-a'],
  );
});
