import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { diagnose } from '../support/fixtures';
import { accept, ATTACHMENT, CLAIM, CLASS, itemsAt } from './support';

/** Each case is the text below `head`, the item to accept, and what that leaves. */
function inserts(head, cases) {
  for (const [name, [before, label, after]] of Object.entries(cases)) {
    test(name, () => assert.equal(accept(head + before, label), head + after));
    test(`${name}, with CRLF`, () => {
      const crlf = (text) => text.replaceAll('\n', '\r\n');
      assert.equal(accept(crlf(head + before), label), crlf(head + after));
    });
  }
}

describe('block style', () => {
  inserts(CLAIM, {
    'a scalar key': ['spec:\n  vol$0', 'volumeMode', 'spec:\n  volumeMode: $0'],
    'a map key': ['spec:\n  $0\n', 'resources', 'spec:\n  resources:\n    $0\n'],
    'a list key above a sibling': [
      'spec:\n  acc$0\n  volumeMode: Block',
      'accessModes',
      'spec:\n  accessModes:\n    - $0\n  volumeMode: Block',
    ],
    'a key that has its colon': ['spec:\n  volu$0meName: Block', 'volumeMode', 'spec:\n  volumeMode$0: Block'],
    'a value': ['spec:\n  volumeMode: B$0', 'Block', 'spec:\n  volumeMode: Block$0'],
    'over the rest of a value': [
      'spec:\n  volumeMode: Fi$0lesystem # raw?',
      'Block',
      'spec:\n  volumeMode: Block$0 # raw?',
    ],
    'against a colon': ['spec:\n  volumeMode:$0', 'Block', 'spec:\n  volumeMode: Block$0'],
    'against a comment': ['spec:\n  volumeMode: $0# raw', 'Block', 'spec:\n  volumeMode: Block$0 # raw'],
    'against a dash': ['spec:\n  accessModes:\n  -$0', 'ReadWriteOnce', 'spec:\n  accessModes:\n  - ReadWriteOnce$0'],
    'in an open quote': [
      'spec:\n  volumeMode: "B$0\n  volumeName: a',
      'Block',
      'spec:\n  volumeMode: "Block"$0\n  volumeName: a',
    ],
    'in single quotes': ["spec:\n  volumeMode: '$0'", 'Block', "spec:\n  volumeMode: 'Block'$0"],
    'an item with no dash yet': [
      'spec:\n  accessModes:\n    Re$0',
      'ReadWriteOnce',
      'spec:\n  accessModes:\n    - ReadWriteOnce$0',
    ],
    'a further item': [
      'spec:\n  accessModes:\n    - ReadWriteOnce\n    $0\n  volumeMode: Block',
      'ReadOnlyMany',
      'spec:\n  accessModes:\n    - ReadWriteOnce\n    - ReadOnlyMany$0\n  volumeMode: Block',
    ],
    "an item from its key's line": [
      'spec:\n  accessModes: $0',
      'ReadWriteOnce',
      'spec:\n  accessModes: \n    - ReadWriteOnce$0',
    ],
    "a key from its parent's line": ['spec: $0', 'resources', 'spec: \n  resources:\n    $0'],
    'a key after a dash': [
      'status:\n  conditions:\n  - $0\n    status: "True"',
      'type',
      'status:\n  conditions:\n  - type: $0\n    status: "True"',
    ],
    'a key of an item with no dash yet': [
      'status:\n  conditions:\n    $0',
      'type',
      'status:\n  conditions:\n    - type: $0',
    ],
    'a list inside an item': [
      'spec:\n  selector:\n    matchExpressions:\n      - val$0',
      'values',
      'spec:\n  selector:\n    matchExpressions:\n      - values:\n          - $0',
    ],
    'a string that looks like a boolean': [
      'status:\n  conditions:\n  - status: $0',
      'True',
      'status:\n  conditions:\n  - status: "True"$0',
    ],
    'a unit': [
      'spec:\n  resources:\n    requests:\n      storage: 25$0',
      '25Gi',
      'spec:\n  resources:\n    requests:\n      storage: 25Gi$0',
    ],
    'after an anchor': ['spec:\n  volumeMode: &mode $0', 'Block', 'spec:\n  volumeMode: &mode Block$0'],
    'after text outside the BMP': [
      'spec: {volumeName: "😀", volumeMode: B$0}',
      'Block',
      'spec: {volumeName: "😀", volumeMode: Block$0}',
    ],
  });
  inserts(CLASS, {
    'a boolean': ['allowVolumeExpansion: $0', 'true', 'allowVolumeExpansion: true$0'],
    'a boolean out of its quotes': ['allowVolumeExpansion: "t$0"', 'true', 'allowVolumeExpansion: true$0'],
    "an annotation's boolean word": [
      '  annotations:\n    storageclass.kubernetes.io/is-default-class: $0',
      'true',
      '  annotations:\n    storageclass.kubernetes.io/is-default-class: "true"$0',
    ],
  });
  inserts('', {
    'the only apiVersion': [
      'kind: VolumeAttachment\n$0',
      'apiVersion',
      'kind: VolumeAttachment\napiVersion: storage.k8s.io/v1$0',
    ],
    'behind a byte order mark': [
      '\uFEFFapiVersion: v1\nkind: Pers$0',
      'PersistentVolume',
      '\uFEFFapiVersion: v1\nkind: PersistentVolume$0',
    ],
  });
});

describe("the file's own indentation", () => {
  const wide = CLAIM.replace('  name', '    name');
  inserts(wide, { 'four spaces': ['spec:\n    $0', 'resources', 'spec:\n    resources:\n        $0'] });
  inserts(`${CLAIM}  finalizers:\n  - example.com/x\n`, {
    'dashes under their key': ['spec:\n  $0', 'accessModes', 'spec:\n  accessModes:\n  - $0'],
  });
  inserts(`${wide}---\n`, {
    'from another document': ['kind: StorageClass\n$0', 'parameters', 'kind: StorageClass\nparameters:\n    $0'],
  });
});

describe('flow style', () => {
  inserts(CLAIM, {
    'an item': [
      'spec:\n  accessModes: [ReadWriteOnce, $0]',
      'ReadOnlyMany',
      'spec:\n  accessModes: [ReadWriteOnce, ReadOnlyMany$0]',
    ],
    'an open bracket above a sibling': [
      'spec:\n  accessModes: [Re$0\n  volumeMode: Block',
      'ReadWriteOnce',
      'spec:\n  accessModes: [ReadWriteOnce$0\n  volumeMode: Block',
    ],
    'a key': ['spec: {volumeMode: Block, $0}', 'resources', 'spec: {volumeMode: Block, resources: {$0}}'],
    'a key before another': [
      'spec: { $0 volumeMode: Block }',
      'accessModes',
      'spec: { accessModes: [$0], volumeMode: Block }',
    ],
    'several open brackets': [
      'spec: {resources: {requests: {$0',
      'storage',
      'spec: {resources: {requests: {storage: $0',
    ],
    'an item with no bracket yet': [
      'spec: {accessModes: $0}',
      'ReadWriteOnce',
      'spec: {accessModes: [ReadWriteOnce$0]}',
    ],
    'a key of an item': ['status:\n  conditions: [$0]', 'type', 'status:\n  conditions: [{type: $0}]'],
  });
});

describe('JSON', () => {
  inserts('{\n  "apiVersion": "v1",\n  "kind": "PersistentVolumeClaim",\n', {
    'a key in quotes': ['  "sp$0"\n}', 'spec', '  "spec": {$0}\n}'],
    'a key with no quotes yet': ['  $0\n}', 'spec', '  "spec": {$0}\n}'],
    'the comma after': ['  "$0"\n  "spec": {}\n}', 'metadata', '  "metadata": {$0},\n  "spec": {}\n}'],
    'the comma before': ['  "spec": {}\n  "$0"\n}', 'metadata', '  "spec": {},\n  "metadata": {$0}\n}'],
    'a value': ['  "spec": {"volumeMode":$0}\n}', 'Block', '  "spec": {"volumeMode": "Block"$0}\n}'],
    'an open quote': [
      '  "spec": {"volumeMode": "B$0, "volumeName": "a"}\n}',
      'Block',
      '  "spec": {"volumeMode": "Block"$0, "volumeName": "a"}\n}',
    ],
    'a file that ends early': [
      '  "spec": {\n    "accessModes": ["$0',
      'ReadWriteOnce',
      '  "spec": {\n    "accessModes": ["ReadWriteOnce"$0',
    ],
  });
});

test('a client without snippets gets no snippet syntax', () => {
  for (const text of ['$0', `${ATTACHMENT}spec: {$0}`]) {
    const items = itemsAt(text, { snippets: false });
    assert.ok(items.length > 2);
    for (const { insertTextFormat, textEdit } of items)
      assert.deepEqual([insertTextFormat, textEdit.newText.includes('$')], [1, false]);
  }
});

test('a dollar sign in a contributed key is escaped in a snippet', () => {
  const providers = [{ suggest: () => [{ text: '${pvc.name}' }] }];
  assert.equal(itemsAt(`${CLASS}parameters: {$0 a: b}`, { providers })[0].textEdit.newText, '"\\${pvc.name}": $0,');
});

test('a quoted word is filtered with its quote', () => {
  assert.equal(itemsAt(`${CLAIM}spec:\n  volumeMode: "F$0"`)[0].filterText, '"Filesystem"');
});

test('a key opens the list again only where the client names a command', () => {
  const text = `${CLAIM}spec:\n  $0`;
  assert.equal(itemsAt(text)[0].command, undefined);
  assert.equal(itemsAt(text, { suggestCommand: 'suggest' })[0].command.command, 'suggest');
});

test('a whole claim can be written from nothing', () => {
  const steps = [
    'apiVersion',
    'v1',
    '\n',
    'kind',
    'PersistentVolumeClaim',
    '\n',
    'metadata',
    'name',
    ' data\n',
    'spec',
    'accessModes',
  ];
  let text = '$0';
  for (const step of [...steps, 'ReadWriteOnce', '\n  ', 'resources', 'requests', 'storage', '10Gi']) {
    text = step.includes('\n') ? text.replace('$0', () => `${step.replace(/^ /, '')}$0`) : accept(text, step);
  }
  assert.equal(
    text,
    `${CLAIM}spec:\n  accessModes:\n    - ReadWriteOnce\n  resources:\n    requests:\n      storage: 10Gi$0`,
  );
  assert.deepEqual(diagnose(text), []);
});
