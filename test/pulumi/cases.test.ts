// Faults that other converters are reported to have. test/sdks runs the same manifests in every language.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { codeIn, converted, readFixture, resourcesOf } from './support';

const manifest = (name) => readFixture(`cases/${name}.yaml`);
const only = (name, options = {}) => {
  const resources = resourcesOf(manifest(name), options);
  assert.equal(resources.length, 1);
  return resources[0];
};
const holds = (code, ...pieces) =>
  pieces.forEach((piece) => assert.ok(code.includes(piece), `no ${piece} in\n${code}`));

test('a CSI placeholder and dollars arrive unchanged', () => {
  assert.deepEqual(Object.values(only('csi-placeholders').inputs.parameters), ['${pvc.name}', 'costs $$5 for $USER']);
  holds(codeIn('kotlin', manifest('csi-placeholders')), '"\\${pvc.name}"', '"costs \\$\\$5 for \\$USER"');
  holds(codeIn('yaml', manifest('csi-placeholders')), '$${pvc.name}', 'costs $$$$5 for $$USER');
});

test('escapes are undone once', () => {
  const { inputs } = only('escapes');
  assert.equal(inputs.metadata.annotations.note, 'one\ntwo');
  assert.equal(inputs.spec.csi.volumeAttributes.source, '\\\\nas\\users');
  holds(codeIn('java', manifest('escapes')), '"one\\ntwo"', '"\\\\\\\\nas\\\\users"');
});

test('strings over several lines keep their exact line breaks', () => {
  assert.deepEqual(only('multi-line').inputs.metadata.annotations, {
    quoted: 'first\nsecond',
    stripped: 'say "hi"\nEOF',
    kept: 'line\n',
  });
});

test('an exported claim loses what the cluster added, and can be adopted', () => {
  const { inputs, options } = only('exported', { import: true });
  assert.deepEqual(Object.keys(inputs), ['metadata', 'spec']);
  assert.deepEqual(inputs.metadata, { name: 'data', namespace: 'db' });
  assert.equal(inputs.spec.volumeName, 'pv-1');
  assert.equal(options.import, 'db/data');
  const { said, importable } = converted(manifest('exported'));
  holds(
    said,
    'metadata.managedFields, metadata.resourceVersion and metadata.uid',
    'in.yaml:12:1: note: status is left out',
  );
  assert.equal(importable, true);
});

test('a snapshot is a custom resource whose keys keep their spelling', () => {
  const { type, inputs } = only('snapshot');
  assert.deepEqual([type, inputs.kind], ['apiextensions.CustomResource', 'VolumeSnapshot']);
  holds(
    codeIn('python', manifest('snapshot')),
    'k8s.apiextensions.CustomResource(',
    '"volumeSnapshotClassName": "keep"',
  );
  holds(codeIn('yaml', manifest('snapshot')), 'type: kubernetes:yaml/v2:ConfigGroup');
});

test('a snapshot class has its fields at the top, in Python too', () => {
  assert.equal(only('snapshot-class').inputs.deletionPolicy, 'Retain');
  const code = codeIn('python', manifest('snapshot-class'));
  holds(
    code,
    'pulumi.CustomResource(',
    '"kubernetes:snapshot.storage.k8s.io/v1:VolumeSnapshotClass"',
    '\n        "driver": "csi.example.com"',
  );
  assert.doesNotMatch(code, /spec/);
});

test('names that are no identifiers give legal variables', () => {
  const resources = resourcesOf(manifest('odd-names'));
  assert.deepEqual(
    resources.map(({ inputs }) => inputs.metadata.name),
    ['ebs.csi.aws.com', '10.0.0.7', 'default'],
  );
  assert.deepEqual(resources[1].inputs.spec, { drivers: [] });
  assert.deepEqual(codeIn('java', manifest('odd-names')).match(/(?<=var )\w+/g), [
    'ebsCsiAwsComDriver',
    'node10007',
    'defaultClass',
  ]);
});

test('one name in two namespaces gives two resources, whatever their order', () => {
  const declarations = (text) =>
    codeIn('typescript', text)
      .match(/const \w+ = .*\n.*/g)
      .sort();
  const [blue, green] = manifest('same-name').split('---\n');
  assert.deepEqual(
    resourcesOf(manifest('same-name')).map(({ name }) => name),
    ['blue/data', 'green/data'],
  );
  assert.deepEqual(declarations(`${green}---\n${blue}`), [...declarations(blue), ...declarations(green)]);
});

test('nulls are left out and an empty string stays', () => {
  const { inputs } = only('empty-values');
  assert.deepEqual(inputs.metadata, { name: 'static' });
  assert.equal(inputs.spec.storageClassName, '');
  assert.equal(converted(manifest('empty-values')).importable, false);
});

test('comments stay comments', () => {
  assert.deepEqual(only('comments').inputs.mountOptions, ['nfsvers=4.1', 'hard']);
  holds(
    codeIn('kotlin', manifest('comments')),
    '// quoted\n',
    '// the filer speaks only 4.1 */\n',
    '"hard", // never soft\n',
    '// an empty last document\n',
  );
});

test('numbers in a map of strings keep their spelling, with a warning each', () => {
  assert.deepEqual(only('typed-parameters').inputs.parameters, { iops: '3000', encrypted: 'true', mode: '0770' });
  const { code, messages } = converted(manifest('typed-parameters'), { language: 'java' });
  assert.deepEqual(
    messages.map(({ severity }) => severity),
    ['warning', 'warning', 'warning', 'warning'], // The last counts them as errors of check.
  );
  holds(
    code,
    ...['Term', 'LabelRequirement'].map(
      (name) => `import com.pulumi.kubernetes.core.v1.inputs.TopologySelector${name}Args;`,
    ),
  );
});

test('members are spelt as each SDK spells them', () => {
  assert.deepEqual(only('member-names').inputs.spec.fc, { targetWWNs: ['5000000000000001'], lun: 0 });
  holds(codeIn('python', manifest('member-names')), 'target_wwns=["5000000000000001"]', 'lun=0');
  holds(codeIn('go', manifest('member-names')), 'Fc: &corev1.FCVolumeSourceArgs{', 'TargetWWNs: pulumi.StringArray{');
  holds(
    codeIn('csharp', manifest('member-names')),
    'Fc = new FCVolumeSourceArgs',
    'TargetWWNs = new[] { "5000000000000001" }',
  );
});

test('a typed list gives a resource for each item', () => {
  const { type, name, inputs } = only('list');
  assert.deepEqual([type, name, Object.keys(inputs)], ['storage.v1.VolumeAttachment', 'csi-1', ['metadata', 'spec']]);
});

test('a claim is protected unless that is switched off', () => {
  assert.deepEqual(only('protected').options, { protect: true });
  assert.deepEqual(only('protected', { protect: false }).options, {});
});
