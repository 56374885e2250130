import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claim, converted, documents, refused, resourcesOf, storageClass } from './support';

const volume = (spec) => `apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: a}\nspec:\n  ${spec}\n`;

const REFUSALS = {
  'a syntax error in any document': [
    documents(storageClass('a'), 'kind: Pod\nspec: [\n'),
    /^in.yaml:8:\d+: error: This is not valid YAML/,
  ],
  'a tab': [storageClass('a', 'parameters:\n\ta: b\n'), /^in.yaml:7:1: error: .*tab/],
  'a Helm action': [
    storageClass('{{ .Values.name }}'),
    /^in.yaml:4:9: error: This is a template: "\{\{ .Values.name \}\}"/,
  ],
  'a Helm branch': [
    storageClass('a', '# {{ note }}\n{{- if .Values.x }}\nreclaimPolicy: Retain\n{{- end }}\n'),
    /^in.yaml:7:1: error: This is a template/,
  ],
  'a quoted action as a name': [
    storageClass('"{{ .Values.name }}"'),
    /^in.yaml:4:9: error: metadata.name .* template[^\n]*$/,
  ],
  'a variable in a namespace': [
    claim('a', '', '  namespace: team-${TEAM}\n'),
    /^in.yaml:5:14: error: metadata.namespace .* template/,
  ],
  'a variable as a quantity': [
    claim('a', '  resources:\n    requests:\n      storage: ${SIZE}Gi\n'),
    /^in.yaml:9:16: error: .* template/,
  ],
  'a variable as a boolean': [
    storageClass('a', 'allowVolumeExpansion: ${GROW}\n'),
    /^in.yaml:6:23: error: .* template/,
  ],
  'a variable in an enum': [storageClass('a', 'reclaimPolicy: $POLICY\n'), /^in.yaml:6:16: error: .* template/],
  'a variable as a whole value': [
    volume('nfs: {path: /x, server: "${SERVER}"}'),
    /^in.yaml:5:27: error: spec.nfs.server .* template/,
  ],
  'a variable as a field': [storageClass('a', '${FIELD}: x\n'), /^in.yaml:6:1: error: The key .* template/],
  'an unknown field': [
    claim('a', '  storageClasName: x\n'),
    /^in.yaml:7:3: error: Unknown field "spec.storageClasName".* Did you mean storageClassName\?$/,
  ],
  'an unknown field with no value': [claim('a', '  constructor:\n'), /^in.yaml:7:3: error: Unknown field/],
  'an unknown field in status': [
    claim('a', 'status: {phse: Bound}\n'),
    /^in.yaml:7:10: error: Unknown field "status.phse"/,
  ],
  'a status on a kind that has none': [
    storageClass('a', 'status: {}\n'),
    /^in.yaml:6:1: error: Unknown field "status"/,
  ],
  'an unknown field of a list': [
    `apiVersion: v1\nkind: List\nitem: []\n---\n${claim('a')}`,
    /^in.yaml:3:1: error: Unknown field "item"/,
  ],
  'a string for a list': [
    storageClass('a', 'mountOptions: hard\n'),
    /^in.yaml:6:15: error: mountOptions must be a list, not the string "hard"/,
  ],
  'a string for a boolean': [
    storageClass('a', 'allowVolumeExpansion: "true"\n'),
    /must be true or false, not the string "true"/,
  ],
  'a map for a string': [storageClass('a', 'parameters: {a: {b: c}}\n'), /parameters.a must be a string, not a map/],
  'a fraction for an integer': [volume('fc: {lun: 1.5}'), /spec.fc.lun must be a 32-bit integer/],
  'half a surrogate pair': [storageClass('a', 'parameters: {a: "\ud800"}\n'), /half of a surrogate pair/],
  'a misspelt kind': [
    claim('a').replace('Persistent', 'Persistant'),
    /^in.yaml:2:7: error: Unknown kind .* Did you mean PersistentVolumeClaim\?$/,
  ],
  'a wrong apiVersion': [
    storageClass('a').replace('storage.k8s.io/v1', 'v1'),
    /^in.yaml:1:13: error: StorageClass has no apiVersion "v1"/,
  ],
  'a bare status patch': [
    '# resize\nstatus:\n  phase: Bound\n',
    /^in.yaml:2:1: error: This status patch has no metadata.name, and Pulumi needs the name of the PersistentVolumeClaim/,
  ],
  'an object with no name': [storageClass('""'), /^in.yaml:4:3: error: This StorageClass has no metadata.name/],
  'a merge directive': [
    `$patch: delete\n${claim('a')}`,
    /^in.yaml:1:1: error: "\$patch" is a directive of strategic merge patches/,
  ],
  'one object twice': [
    documents(storageClass('a'), storageClass('a').replace('/v1', '/v1beta1')),
    /^in.yaml:8:1: error: StorageClass a is also declared at in.yaml:2\./,
  ],
  'only other kinds': [
    'apiVersion: v1\nkind: Pod\nmetadata: {name: web}\n',
    /^error: in.yaml holds no storage object to convert, only Pod web. Other kinds need --all.$/,
  ],
  'an empty file': ['', /^error: in.yaml holds no storage object to convert.$/],
};

for (const [what, [text, message]] of Object.entries(REFUSALS))
  test(`${what} stops conversion`, () => assert.match(refused(text), message));

test('all faults are reported at once', () => {
  assert.deepEqual(refused(documents(claim('a', '  x: 1\n'), claim('b', '  z: 1\n'))).match(/^in.yaml:\d+/gm), [
    'in.yaml:7',
    'in.yaml:15',
  ]);
});

test('what looks like a placeholder in free text is carried over, with a note', () => {
  const text = storageClass('a', 'parameters: {tag: "{{ .PVCName }}", "${KEY}": x}\nmountOptions: ["${OPTION}"]\n');
  const { parameters, mountOptions } = resourcesOf(text)[0].inputs;
  assert.deepEqual([parameters, mountOptions], [{ tag: '{{ .PVCName }}', '${KEY}': 'x' }, ['${OPTION}']]);
  assert.equal(converted(text).said.match(/note: .* carried over as it stands/g).length, 3);
});

test('a bare status with a name converts', () => {
  assert.equal(
    resourcesOf('metadata: {name: a}\nstatus: {attached: true}\n')[0].type,
    'storage.v1.VolumeAttachmentPatch',
  );
});

test("a snapshot content's time in nanoseconds is no obstacle, being status", () => {
  const spec = 'spec: {driver: d, deletionPolicy: Delete, source: {volumeHandle: h}, volumeSnapshotRef: {name: a}}';
  const text = `apiVersion: snapshot.storage.k8s.io/v1\nkind: VolumeSnapshotContent\nmetadata: {name: a}\n${spec}\nstatus: {creationTime: 1714557600000000000}\n`;
  assert.match(converted(text).said, /status is left out.*no typed status output/);
});

test('a template in a folder stops conversion only if it holds storage', () => {
  const found = (name, text) => ({ name, text, found: true });
  const good = found('class.yaml', storageClass('a'));
  assert.match(
    converted([found('pod.yaml', 'kind: Pod\nmetadata: {{ toYaml . }}\n'), good]).said,
    /^pod.yaml:1:1: note: Skipped/,
  );
  assert.match(refused([found('claim.yaml', claim('{{ .Name }}')), good]), /^claim.yaml:4:9: error/);
});
