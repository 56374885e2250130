import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ATTACHMENT, CLAIM, CLASS, itemsAt, labelsAt, VOLUME } from './support';

const MODES = ['ReadWriteOnce', 'ReadWriteMany', 'ReadOnlyMany', 'ReadWriteOncePod'];
const VOLUME_MODES = ['Filesystem', 'Block'];
const indented = (text, first) => first + text.trimEnd().replaceAll('\n', `\n${' '.repeat(first.length)}`);

function offers(cases) {
  for (const [name, [text, expected, options]] of Object.entries(cases))
    test(name, () => assert.deepEqual(labelsAt(text, options), expected));
}

describe('keys', () => {
  offers({
    'none that is present': [`${ATTACHMENT}spec:\n  nodeName: a\n  $0\n  source: {}`, ['attacher']],
    'none that a merge brings': [`${ATTACHMENT}spec:\n  <<: {nodeName: a, source: {}}\n  $0`, ['attacher']],
    'the key being edited': [`${ATTACHMENT}spec:\n  nodeName: a\n  att$0acher: b\n  source: {}`, ['attacher']],
    'storage in a map of sizes': [`${CLAIM}status:\n  allocatedResourceStatuses:\n    $0`, ['storage']],
    'either source': [`${ATTACHMENT}spec:\n  source:\n    $0`, ['inlineVolumeSpec', 'persistentVolumeName']],
    'no second source': [`${ATTACHMENT}spec:\n  source:\n    persistentVolumeName: a\n    $0`, []],
    'what an inline volume takes': [
      `${ATTACHMENT}spec:\n  source:\n    inlineVolumeSpec:\n      $0`,
      [
        'accessModes',
        'csi',
        'mountOptions',
        'persistentVolumeReclaimPolicy',
        'volumeAttributesClassName',
        'volumeMode',
      ],
    ],
  });

  test('required ones come first, and those that Kubernetes writes last', () => {
    assert.deepEqual(labelsAt(`${CLAIM}spec:\n  $0`).slice(0, 2), ['accessModes', 'resources']);
    assert.deepEqual(labelsAt('apiVersion: v1\nkind: PersistentVolume\n$0'), ['metadata', 'spec', 'status']);
    const metadata = labelsAt('apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  $0');
    assert.equal(metadata[0], 'name');
    assert.ok(metadata.indexOf('namespace') < metadata.indexOf('creationTimestamp'));
  });

  test('a volume is offered sources until it has one, the deprecated ones struck out', () => {
    const items = itemsAt(`${VOLUME}spec:\n  $0`);
    assert.deepEqual(
      items.slice(0, 3).map(({ label }) => label),
      ['accessModes', 'capacity', 'csi'],
    );
    assert.deepEqual(items.find(({ label }) => label === 'glusterfs').tags, [1]);
    assert.ok(!labelsAt(`${VOLUME}spec:\n  nfs: {}\n  $0`).includes('csi'));
  });

  test("annotations and finalizers are the kind's own", () => {
    assert.equal(labelsAt(`${CLASS}  annotations:\n    $0`)[0], 'storageclass.kubernetes.io/is-default-class');
    assert.ok(!labelsAt(`${CLAIM}  annotations:\n    $0`).includes('storageclass.kubernetes.io/is-default-class'));
    assert.equal(labelsAt(`${VOLUME}  finalizers:\n  - $0`)[0], 'kubernetes.io/pv-protection');
  });
});

describe('values', () => {
  offers({
    phases: [`${CLAIM}status:\n  phase: $0`, ['Pending', 'Bound', 'Lost']],
    booleans: [`${ATTACHMENT}status:\n  attached: $0`, ['true', 'false']],
    'no mode twice': [
      `${CLAIM}spec:\n  accessModes:\n  - ReadWriteOnce\n  - $0\n  - ReadOnlyMany`,
      ['ReadWriteMany', 'ReadWriteOncePod'],
    ],
    "a class's policies": [`${CLASS}reclaimPolicy: $0`, ['Delete', 'Retain']],
    "an inline volume's policy": [
      `${ATTACHMENT}spec:\n  source:\n    inlineVolumeSpec:\n      persistentVolumeReclaimPolicy: $0`,
      ['Retain'],
    ],
    'data sources': [`${CLAIM}spec:\n  dataSource:\n    kind: $0`, ['VolumeSnapshot', 'PersistentVolumeClaim']],
    'on the line below their key': [`${CLAIM}spec:\n  volumeMode:\n    $0`, VOLUME_MODES],
    'none for free text': [`${ATTACHMENT}spec:\n  nodeName: $0`, []],
  });

  test('no condition type twice', () => {
    const types = labelsAt(`${CLAIM}status:\n  conditions:\n  - type: Resizing\n  - type: $0`);
    assert.deepEqual([types.includes('Resizing'), types.includes('FileSystemResizePending')], [false, true]);
  });

  test('units follow the digits, each with its bytes', () => {
    const [first] = itemsAt(`${VOLUME}spec:\n  capacity:\n    storage: 1.5$0GB`);
    assert.deepEqual([first.label, first.labelDetails.description], ['1.5Gi', '1,610,612,736 bytes']);
  });

  test('a timestamp is the present time', () => {
    assert.match(
      labelsAt(`${ATTACHMENT}status:\n  attachError:\n    time: $0`)[0],
      /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/,
    );
  });
});

describe('the header', () => {
  offers({
    'every apiVersion': [
      'apiVersion: $0',
      [
        'v1',
        'storage.k8s.io/v1',
        'snapshot.storage.k8s.io/v1',
        'groupsnapshot.storage.k8s.io/v1',
        'groupsnapshot.storage.k8s.io/v1beta2',
      ],
    ],
    "an apiVersion's kinds": ['apiVersion: v1\nkind: $0', ['PersistentVolumeClaim', 'PersistentVolume']],
    'kinds over a written one': [CLAIM.replace('Claim', '$0Claim'), ['PersistentVolumeClaim', 'PersistentVolume']],
    'a list, once one is meant': [
      'apiVersion: v1\nkind: $0\nitems: []',
      ['List', 'PersistentVolumeClaimList', 'PersistentVolumeList', 'PersistentVolumeClaim', 'PersistentVolume'],
    ],
    'the kind key': ['apiVersion: storage.k8s.io/v1\nki$0', ['kind']],
    "a kind's apiVersion": ['kind: VolumeSnapshot\napiVersion: $0', ['snapshot.storage.k8s.io/v1']],
    'in JSON': ['{"apiVersion": "v1", "kind": "$0"}', ['PersistentVolumeClaim', 'PersistentVolume']],
  });

  test('an empty document gets whole manifests, wherever it is', () => {
    for (const text of ['$0', 'pv$0', '# a note\n$0\n', `${CLAIM}---\n$0`, `a: 1\n---\n$0\n---\n${CLAIM}`]) {
      assert.ok(labelsAt(text).includes('VolumeAttachment status patch'), text);
    }
    assert.ok(!labelsAt('apiVersion: v1\n$0').includes('VolumeAttachment'));
  });
});

describe('releases', () => {
  const versions = 'kind: VolumeAttachment\napiVersion: $0';
  const states = `${CLAIM}status:\n  allocatedResourceStatuses:\n    storage: $0`;
  offers({
    'old versions on 1.21': [
      versions,
      ['storage.k8s.io/v1', 'storage.k8s.io/v1beta1', 'storage.k8s.io/v1alpha1'],
      { release: 21 },
    ],
    'one version on 1.23': [versions, ['storage.k8s.io/v1'], { release: 23 }],
    'no ReadWriteOncePod on 1.24': [`${CLAIM}spec:\n  accessModes: [$0]`, MODES.slice(0, 3), { release: 24 }],
    'no values of a field that is gone': [`${CLAIM}status:\n  resizeStatus: $0`, [], { release: 34 }],
  });

  test('fields, values and kinds come and go', () => {
    const has = (text, label) => [25, 30, 34].map((release) => labelsAt(text, { release }).includes(label));
    assert.deepEqual(has(`${CLAIM}status:\n  $0`, 'resizeStatus'), [true, false, false]);
    assert.deepEqual(has(`${CLAIM}status:\n  $0`, 'allocatedResourceStatuses'), [false, true, true]);
    assert.deepEqual(has(states, 'NodeResizeFailed'), [false, true, false]);
    assert.deepEqual(has(states, 'NodeResizeInfeasible'), [false, false, true]);
    assert.deepEqual(has('kind: $0', 'VolumeAttributesClass'), [false, true, true]);
  });

  test('a field that the release drops comes last and says so', () => {
    const last = itemsAt(`${ATTACHMENT}status:\n  attachError:\n    $0`, { release: 34 }).at(-1);
    assert.deepEqual([last.label, last.labelDetails.description], ['errorCode', 'needs a feature gate']);
  });
});

describe('damaged text', () => {
  const mode = '  volumeMode: $0\n';
  offers({
    'below a broken document': [`a: "open\nb: [\n---\n${CLAIM}spec:\n${mode}`, VOLUME_MODES],
    'below a half-typed key': [`${CLAIM}spec:\n  acc\n${mode}`, VOLUME_MODES],
    'above a half-typed key': [`${CLAIM}spec:\n${mode}  acc\n  volumeName: a`, VOLUME_MODES],
    'below an open quote': [`${CLAIM}  namespace: "open\nspec:\n${mode}`, VOLUME_MODES],
    'below an open bracket': [`${CLAIM}spec:\n  accessModes: [ReadWriteOnce\n${mode}`, VOLUME_MODES],
    'below a stray indent': [`${CLAIM}   namespace: a\nspec:\n${mode}`, VOLUME_MODES],
    'below a tab': [`${CLAIM}\tnamespace: a\nspec:\n${mode}`, VOLUME_MODES],
    'below an unknown alias': [`${CLAIM}  labels: *none\nspec:\n${mode}`, VOLUME_MODES],
    'with the kind last': [`spec:\n  acc\n${mode}${CLAIM}`, VOLUME_MODES],
    'siblings across the damage': [`${ATTACHMENT}spec:\n  $0\n  oops\n  nodeName: "a\n  source: {}`, ['attacher']],
  });
});

describe('templates', () => {
  const head = 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: {{ include "x.name" . }}-data\n';
  offers({
    'below actions': [
      `{{- if .Values.on }}\n${head}  labels:\n    {{- toYaml .l | nindent 4 }}\nspec:\n  accessModes:\n  - $0\n{{- end }}`,
      MODES,
    ],
    'in the first of two branches': [
      `${head}spec:\n{{- if .a }}\n  volumeMode: $0\n{{- else }}\n  volumeMode: Block\n{{- end }}`,
      VOLUME_MODES,
    ],
    'in the second of two branches': [
      `${head}spec:\n{{- if .a }}\n  volumeMode: Block\n{{- else }}\n  volumeMode: $0\n{{- end }}`,
      VOLUME_MODES,
    ],
    'below a key between actions': [
      `${head}spec:\n  {{ if .a }}volumeName: a{{ end }}\n  volumeMode: $0`,
      VOLUME_MODES,
    ],
    'beside a variable in brackets': [`${CLAIM}spec: {volumeName: \${NAME:=a}, volumeMode: $0}`, VOLUME_MODES],
    'nothing inside an action': [`${head}spec:\n  volumeMode: {{ .Values.$0 }}`, []],
    'nothing inside an open action': [`${head}spec:\n  {{- if $0\n  volumeName: {{ .v }}`, []],
    'nothing inside a variable': [`${CLAIM}spec:\n  volumeMode: \${MO$0DE}`, []],
  });
});

describe('lists', () => {
  const item = `${CLAIM}spec:\n  volumeMode: $0`;
  const json = (spec) => `{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "spec": {${spec}}}`;
  offers({
    "an item of kubectl's list": [
      `apiVersion: v1\nitems:\n${indented(CLAIM, '- ')}\n${indented(item, '- ')}\nkind: List\n`,
      VOLUME_MODES,
    ],
    'a new item': [`apiVersion: v1\nkind: List\nitems:\n${indented(CLAIM, '- ')}\n- $0`, ['apiVersion', 'kind']],
    "a new item's kind": [
      'apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: $0',
      ['PersistentVolumeClaim', 'PersistentVolume'],
    ],
    'a typed list': [
      'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachmentList\nitems:\n- spec:\n    $0',
      ['attacher', 'nodeName', 'source'],
    ],
    'the envelope': [`apiVersion: v1\nitems:\n${indented(CLAIM, '- ')}\nkind: List\n$0`, ['metadata']],
    'a long JSON list': [
      `{"apiVersion": "v1", "items": [\n${`${json('')},\n`.repeat(400)}${json('"volumeMode": "$0"')}\n], "kind": "List"}`,
      VOLUME_MODES,
    ],
    'a new item of a JSON list': [
      `{"apiVersion": "v1", "kind": "List", "items": [${json('')}, {$0}]}`,
      ['apiVersion', 'kind'],
    ],
  });
});

describe('status patches', () => {
  offers({
    "an attachment's keys": ['status:\n  attached: false\n  $0', ['attachError', 'attachmentMetadata', 'detachError']],
    'a phase': ['status:\n  phase: $0', ['Pending', 'Bound', 'Lost']],
    'a size': ['status:\n  capacity:\n    $0', ['storage']],
    'in JSON': ['{"status": {"attached": $0}}', ['true', 'false']],
    'a kind named in a comment': [
      '# kubestow: kind=PersistentVolume\nstatus:\n  phase: $0',
      ['Pending', 'Available', 'Bound', 'Released', 'Failed'],
    ],
    "nothing in a pod's status": ['status:\n  phase: Running\n  $0', []],
    'nothing beside foreign conditions': ['status:\n  conditions:\n  - type: Ready\n    $0', []],
    'nothing beside other keys': ['title: a\nstatus:\n  $0', []],
    "nothing on the key's own line": ['status: $0', []],
  });

  test('a lone status gets the keys of both kinds, each marked with its kind', () => {
    const owners = new Map(
      itemsAt('status:\n  $0').map(({ label, labelDetails }) => [label, labelDetails.description]),
    );
    assert.deepEqual([owners.get('phase'), owners.get('attached')], ['PersistentVolumeClaim', 'VolumeAttachment']);
  });
});

describe('workloads', () => {
  const set = 'apiVersion: apps/v1\nkind: StatefulSet\nspec:\n';
  const pod = 'apiVersion: v1\nkind: Pod\nspec:\n  volumes:\n  - name: a\n';
  offers({
    "a StatefulSet's template": [`${set}  volumeClaimTemplates:\n  - spec:\n      accessModes: [$0]`, MODES],
    'a template with no dash yet': [
      `${set}  volumeClaimTemplates:\n    $0`,
      ['metadata', 'spec', 'apiVersion', 'kind', 'status'],
    ],
    'an ephemeral template': [`${pod}    ephemeral:\n      volumeClaimTemplate:\n        $0`, ['spec', 'metadata']],
    "an ephemeral template's metadata": [
      `${pod}    ephemeral:\n      volumeClaimTemplate:\n        metadata:\n          $0`,
      ['annotations', 'labels'],
    ],
    'nothing in the rest': [`${set}  $0\n  volumeClaimTemplates: []`, []],
    'nothing at the top': [`${set}  volumeClaimTemplates: []\n$0`, []],
  });

  test('contributions are asked about the rest', () => {
    const providers = [{ suggest: ({ object, field }) => [{ text: `${object.kind}/${field.path}` }] }];
    const labels = labelsAt(`${pod}    persistentVolumeClaim:\n      claimName: $0`, { providers });
    assert.deepEqual(labels, ['Pod/spec.volumes[0].persistentVolumeClaim.claimName']);
  });
});

describe('silence', () => {
  offers({
    'a compose file': ['services:\n  web:\n    $0', []],
    'the top of other YAML': ['name: ci\n$0', []],
    'a kind key in other YAML': ['name: ci\nkind: $0', []],
    "another group's header": ['apiVersion: apps/v1\nkind: $0', []],
    "a pod's kind": ['apiVersion: v1\nkind: P$0od\nspec:\n  containers: []', []],
    "another group's kind of the same name": ['apiVersion: example.com/v1\nkind: StorageClass\n$0', []],
    'a ConfigMap beside a claim': [`${CLAIM}---\napiVersion: v1\nkind: ConfigMap\n$0`, []],
    'a comment': [`${CLAIM}spec:\n  # vol$0`, []],
    'a comment after a value': [`${CLAIM}spec:\n  volumeMode: # $0`, []],
    'block text': [`${CLAIM}  annotations:\n    note: |\n      volumeMode: $0`, []],
    'an alias': [`${CLAIM}spec:\n  volumeMode: *$0`, []],
    'after a closed value': [`${CLAIM}spec:\n  accessModes: [] $0`, []],
    'below an unknown key': [`${CLAIM}spec:\n  unknown:\n    $0`, []],
    'a separator line': [`${CLAIM}--- $0`, []],
  });
});

describe('contributions', () => {
  const providers = [
    {
      suggest: ({ on }) =>
        on === 'key' ? [{ text: 'type' }, { text: 'iops' }] : [{ text: 'Retain', detail: 'theirs' }],
    },
  ];
  offers({ 'keys that are present are left out': [`${CLASS}parameters:\n  type: a\n  $0`, ['iops'], { providers }] });

  test('they come first, and nothing shows twice', () => {
    const items = itemsAt(`${CLASS}reclaimPolicy: $0`, { providers });
    assert.deepEqual(
      items.map(({ label, detail }) => [label, detail]),
      [
        ['Retain', 'theirs'],
        ['Delete', undefined],
      ],
    );
  });
});

describe('beside another YAML extension', () => {
  const options = { storageOnly: true };
  offers({
    'no fields': [`${CLAIM}spec:\n  $0`, [], options],
    'no kinds': ['apiVersion: v1\nkind: $0', [], options],
    'no booleans': [`${CLASS}allowVolumeExpansion: $0`, [], options],
    'still values': [`${CLAIM}spec:\n  volumeMode: $0`, VOLUME_MODES, options],
    'still the size key': [`${VOLUME}spec:\n  capacity:\n    $0`, ['storage'], options],
    'still a patch that names no kind': [
      'status:\n  attached: true\n  $0',
      ['attachError', 'attachmentMetadata', 'detachError'],
      options,
    ],
  });
});
