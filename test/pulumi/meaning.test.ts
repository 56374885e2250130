import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PULUMI_LANGUAGES } from '../../server/src/pulumi';
import { claim, codeIn, converted, documents, readFixture, refused, resourcesOf, storageClass } from './support';

const dependenciesOf = (input) =>
  resourcesOf(input).map(({ name, options }) => [name, ...(options.dependsOn ?? []).map((target) => target.name)]);
const cloneOf = (name) => `  dataSource: {kind: PersistentVolumeClaim, name: ${name}}\n`;
const volume = (spec, metadata = '') =>
  `apiVersion: v1\nkind: PersistentVolume\nmetadata:\n  name: disk\n${metadata}spec:\n${spec}`;
const STATUS_PATCH =
  'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nstatus:\n  phase: Bound # by hand\n';

test('an object follows what it names, and is otherwise left in its place', () => {
  const text = documents(
    claim('z'),
    claim('a', '  storageClassName: fast\n'),
    storageClass('slow'),
    storageClass('fast'),
  );
  assert.deepEqual(dependenciesOf(text), [['z'], ['fast'], ['a', 'fast'], ['slow']]);
});

test('a name in another namespace, or of another group, is no reference', () => {
  assert.deepEqual(dependenciesOf(documents(claim('b', cloneOf('a')), claim('a', '', '  namespace: other\n'))), [
    ['b'],
    ['other/a'],
  ]);
  const foreign = '  dataSource: {apiGroup: example.com, kind: PersistentVolumeClaim, name: a}\n';
  assert.deepEqual(dependenciesOf(documents(claim('b', foreign), claim('a'))), [['b'], ['a']]);
});

test('a claim waits for the volume that is reserved for it, never the other way round', () => {
  const text = documents(
    claim('data', '  volumeName: disk\n'),
    volume('  claimRef: {name: data, namespace: default}\n'),
  );
  assert.deepEqual(dependenciesOf(text), [['disk'], ['data', 'disk']]);
  assert.equal(converted(text).said, '');
});

test('a cycle is cut, with a warning', () => {
  const text = documents(claim('a', cloneOf('b')), claim('b', cloneOf('a')), claim('c', cloneOf('c')));
  assert.deepEqual(dependenciesOf(text), [['b'], ['a', 'b'], ['c']]);
  assert.match(
    converted(text).said,
    /^in.yaml:\d+:1: warning: Pulumi does not allow dependency cycles, .* PersistentVolumeClaim b on PersistentVolumeClaim a is omitted.$/,
  );
});

test('a chain of thousands of clones is put in order', () => {
  const text = documents(...Array.from({ length: 6000 }, (_, index) => claim(`c${index}`, cloneOf(`c${index + 1}`))));
  const names = codeIn('yaml', text).match(/(?<=^ {4}name: ).*/gm);
  assert.deepEqual([names.length, names[0], names.at(-1)], [6000, 'c5999', 'c0']);
});

test('lists of mixed kinds give their storage items, in block style and as JSON', () => {
  const items = [
    { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' } },
    { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name: 'a' }, provisioner: 'p' },
  ];
  const block = `apiVersion: v1\nitems:\n${items.map((item) => `- ${JSON.stringify(item)}\n`).join('')}kind: List\nmetadata: {resourceVersion: ""}\n`;
  for (const text of [block, JSON.stringify({ apiVersion: 'v1', kind: 'List', items })]) {
    assert.deepEqual(
      resourcesOf(text).map(({ name }) => name),
      ['a'],
    );
    assert.match(
      converted(text).said,
      /^in.yaml:\d+:\d+: note: Pod web is left out: only storage kinds are converted without --all.$/,
    );
    assert.match(converted(text).code, /^\/\/ - Pod web$/m);
  }
});

test('a status patch is a Patch resource that exports its typed status', () => {
  assert.deepEqual(resourcesOf(STATUS_PATCH, { import: true }), [
    {
      type: 'core.v1.PersistentVolumeClaimPatch',
      name: 'data',
      inputs: { metadata: { name: 'data', annotations: { 'pulumi.com/skipAwait': 'true' } } },
      options: {},
    },
  ]);
  for (const language of PULUMI_LANGUAGES) {
    const { code, said } = converted(STATUS_PATCH, { language });
    assert.match(code, /PersistentVolumeClaimStatusPatch/);
    assert.match(code, /dataClaimPatchStatus/);
    assert.match(code, /(?:#|\/\/) by hand/);
    assert.match(said, /in.yaml:4:1: note: status is left out.*PersistentVolumeClaimStatusPatch/);
  }
});

test('a flag, a comment or a kustomization makes a patch, which may lack required fields', () => {
  const partial = 'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nmetadata: {name: a}\nspec: {nodeName: b}\n';
  assert.match(refused(partial), /in.yaml:4:1: error: VolumeAttachment a lacks the required field spec.attacher/);
  for (const resources of [
    resourcesOf(partial, { patch: true }),
    resourcesOf(`# kubestow: patch\n${partial}`),
    resourcesOf([{ name: 'p.yaml', text: partial }], { beside: { 'kustomization.yaml': 'patches: [{path: p.yaml}]' } }),
  ]) {
    assert.equal(resources[0].type, 'storage.v1.VolumeAttachmentPatch');
  }
  assert.match(codeIn('go', partial, { patch: true }), /&storagev1.VolumeAttachmentSpecPatchArgs\{/);
});

test('a null in a patch, which would remove a field, is warned of', () => {
  assert.match(
    converted(claim('a', '  selector: null\n'), { patch: true }).said,
    /7:3: warning: spec.selector is null and is left out/,
  );
});

test('a null in a map is the empty string that the API server makes of it', () => {
  const text = storageClass('a', 'parameters:\n  flag:\n');
  assert.deepEqual(resourcesOf(text)[0].inputs.parameters, { flag: '' });
  assert.match(converted(text).said, /7:3: warning: parameters.flag has no value/);
});

test("controllers' annotations and finalizers go only from an exported object", () => {
  const metadata =
    '  annotations: {pv.kubernetes.io/provisioned-by: x}\n  finalizers: [kubernetes.io/pv-protection, example.com/ours]\n';
  const spec = '  claimRef: {name: data, uid: u, resourceVersion: "1"}\nstatus: {phase: Bound}\n';
  const exported = volume(spec, `${metadata}  uid: v\n`);
  assert.deepEqual(resourcesOf(exported)[0].inputs, {
    metadata: { name: 'disk', finalizers: ['example.com/ours'] },
    spec: { claimRef: { name: 'data' } },
  });
  assert.match(
    converted(exported).said,
    /spec.claimRef.uid, the annotation pv.kubernetes.io\/provisioned-by and the controllers' finalizers/,
  );
  assert.equal(resourcesOf(exported, { import: true })[0].inputs.spec.claimRef.uid, 'u');
  assert.deepEqual(Object.keys(resourcesOf(volume(spec, metadata))[0].inputs.metadata), [
    'name',
    'annotations',
    'finalizers',
  ]);
});

test('a note that holds for many objects is made once', () => {
  const { said } = converted(documents(...['a', 'b', 'c'].map((name) => claim(name, '', '  uid: u\n'))));
  assert.equal(
    said,
    'in.yaml:5:3: note: Left out, as set by the cluster: metadata.uid. The same holds in 2 more places.',
  );
});

test('an import names the namespace of namespaced kinds only', () => {
  const ids = resourcesOf(documents(claim('a'), volume('  storageClassName: x\n', '  namespace: stray\n')), {
    import: true,
  }).map(({ options }) => options.import);
  assert.deepEqual(ids, ['default/a', 'disk']);
  assert.match(
    converted(readFixture('cases/snapshot.yaml'), { language: 'yaml', import: true }).said,
    /warning: This object is not adopted: a ConfigGroup/,
  );
});

test('a removed API version converts as written, for either SDK', () => {
  const text =
    'apiVersion: storage.k8s.io/v1alpha1\nkind: VolumeAttachment\nmetadata: {name: a}\nspec: {attacher: a, nodeName: b, source: {}}\n';
  for (const sdk of [3, 4]) {
    const { code, said } = converted(text, { language: 'go', sdk });
    assert.ok(
      code.includes(`storagev1alpha1 "github.com/pulumi/pulumi-kubernetes/sdk/v${sdk}/go/kubernetes/storage/v1alpha1"`),
    );
    assert.match(said, /1:13: note: VolumeAttachment in storage.k8s.io\/v1alpha1 was removed in Kubernetes 1.2\d/);
  }
});

test('what an SDK lacks goes by its generic form, with a note', () => {
  const attributes = 'apiVersion: storage.k8s.io/v1\nkind: VolumeAttributesClass\nmetadata: {name: a}\ndriverName: d\n';
  assert.equal(converted(attributes, { language: 'java' }).said, '');
  assert.match(
    converted(attributes, { language: 'kotlin' }).said,
    /The Kotlin SDK 4.23.0 has no class for VolumeAttributesClass .* generic CustomResource/,
  );
  const { code, said } = converted(claim('a', '  volumeAttributesClassName: gold\n'), { language: 'python', sdk: 3 });
  assert.match(said, /7:3: note: The Python SDK 3.30.2 has no spec.volumeAttributesClassName/);
  assert.match(code, /"kubernetes:core\/v1:PersistentVolumeClaim"[^]*"volumeAttributesClassName": "gold"/);
  assert.match(refused(attributes, { language: 'yaml', sdk: 3 }), /no generic way to declare VolumeAttributesClass a/);
});

test('a key that the TypeScript SDK loses is written safely and warned of', () => {
  const text = storageClass('a', 'parameters: {__proto__: x}\n');
  assert.deepEqual(Object.keys(resourcesOf(text)[0].inputs.parameters), ['__proto__']);
  assert.match(converted(text).said, /warning: .*"__proto__"/);
  assert.equal(converted(text, { language: 'go' }).said, '');
});

test('fields keep their order, and aliases and merges are resolved', () => {
  const text =
    'provisioner: p\nparameters: &shared {z: "1", a: "2"}\nkind: StorageClass\napiVersion: storage.k8s.io/v1\nmetadata: {name: a, labels: {<<: *shared, m: "3"}}\n';
  assert.equal(
    JSON.stringify(resourcesOf(text)[0].inputs),
    '{"provisioner":"p","parameters":{"z":"1","a":"2"},"metadata":{"name":"a","labels":{"z":"1","a":"2","m":"3"}}}',
  );
});

test('every comment is carried over once, in every language, except directives', () => {
  const text = `# c1\n--- # c2\n# kubestow: ignore\napiVersion: v1 # c3\nkind: List\nitems:\n# c4\n- apiVersion: storage.k8s.io/v1\n  kind: CSINode # c5\n  metadata: # c6
    name: a # c7\n    uid: u # c8\n    labels: # c9\n  spec:\n    drivers:\n    # c10\n    - name: d # c11\n      # c12\n      nodeID: i\n      topologyKeys: [ # c13\n        a, # c14\n      ]\n  # c15\n`;
  for (const language of PULUMI_LANGUAGES) {
    for (const source of [text, text.replaceAll('\n', '\r\n')]) {
      const code = codeIn(language, source);
      assert.deepEqual(
        code
          .match(/(?<=(?:#|\/\/) c)\d+$/gm)
          .map(Number)
          .sort((a, b) => a - b),
        Array.from({ length: 15 }, (_, index) => index + 1),
      );
      assert.match(code, /\bd\b.* c11\n\s*(?:#|\/\/) c12\n.*node_?id/i);
      assert.doesNotMatch(code, /kubestow|\r/);
    }
  }
});

test('a selection takes the objects that it touches, and faults elsewhere do not matter', () => {
  const text = documents(storageClass('a'), storageClass('b'), 'kind: [\n');
  const lines = (from, to) => [
    { name: 'in.yaml', text, selections: [{ start: { line: from, character: 0 }, end: { line: to, character: 0 } }] },
  ];
  assert.deepEqual(
    resourcesOf(lines(7, 8)).map(({ name }) => name),
    ['b'],
  );
  assert.deepEqual(
    resourcesOf(lines(0, 6)).map(({ name }) => name),
    ['a'],
  );
  assert.deepEqual(
    resourcesOf(lines(4, 7)).map(({ name }) => name),
    ['a', 'b'],
  );
  assert.equal(refused(lines(5, 6)), 'error: The selection holds no storage object to convert.');
});
