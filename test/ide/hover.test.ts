import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ATTACHMENT, CLAIM, CLASS, hoverAt, VOLUME } from './support';

function says(cases) {
  for (const [name, [text, patterns, options]] of Object.entries(cases)) {
    test(name, () => {
      for (const pattern of patterns) assert.match(hoverAt(text, options)?.text ?? '', pattern);
    });
  }
}

function isSilent(cases) {
  for (const [name, [text, options]] of Object.entries(cases))
    test(name, () => assert.equal(hoverAt(text, options), undefined));
}

const size = (text) => `${CLAIM}spec:\n  resources:\n    requests:\n      storage: $0${text}`;

describe('on a key', () => {
  says({
    'every fact': [
      `${ATTACHMENT}spec:\n  atta$0cher: a`,
      [
        /`attacher`\*\* · string · required · \[Reference\]\(https:/,
        /CSI driver/,
        /Set by:\*\* the attach/,
        /immutable/,
        /Releases:\*\* all/,
      ],
    ],
    'default and values': [
      `${CLAIM}spec:\n  volume$0Mode: Block`,
      [/optional/, /Default:\*\* `Filesystem`/, /Values:\*\* `Filesystem`, `Block`/],
    ],
    'a gated field': [
      `${CLAIM}status:\n  allocatedResource$0Statuses: {}`,
      [/1\.28 and later; silently dropped before 1\.32 unless .*RecoverVolume/],
    ],
    'a field that is gone': [
      `${CLAIM}status:\n  resize$0Status: ""`,
      [/Not in Kubernetes 1\.34/, /took its place/, /1\.23 to 1\.27/],
      { release: 34 },
    ],
    'no older than its parent': [
      `${CLAIM}spec:\n  dataSourceRef:\n    na$0me: a`,
      [/1\.22 and later; silently dropped before 1\.24/],
    ],
    'no older than its kind': [
      'apiVersion: storage.k8s.io/v1\nkind: VolumeAttributesClass\nmetadata:\n  na$0me: a',
      [/1\.29 and later/],
    ],
    "a volume's field that can change": [`${VOLUME}spec:\n  mount$0Options: []`, [/Can change:\*\* yes/]],
    'the same field inside an attachment': [
      `${ATTACHMENT}spec:\n  source:\n    inlineVolumeSpec:\n      mount$0Options: []`,
      [/immutable/],
    ],
    'a shared field with a meaning of its own': [ATTACHMENT.replace('name', 'na$0me'), [/SHA-256/]],
    'a well-known annotation': [
      `${CLAIM}  annotations:\n    volume.kubernetes.io/sel$0ected-node: a`,
      [/Set by:\*\* the scheduler/],
    ],
    'a deprecated source': [`${VOLUME}spec:\n  r$0bd: {}`, [/Deprecated:.*1\.31/]],
    'a claim template': [
      'apiVersion: apps/v1\nkind: StatefulSet\nspec:\n  volumeClaimTemplates:\n  - spec:\n      res$0ources: {}',
      [/from this template/],
    ],
  });
});

describe('on a value', () => {
  says({
    "a claim's phase": [`${CLAIM}status:\n  phase: Pen$0ding`, [/No volume is bound yet/]],
    "a volume's phase of the same name": [`${VOLUME}status:\n  phase: Pen$0ding`, [/Just created/]],
    'a mode in brackets': [`${CLAIM}spec:\n  accessModes: [ReadWrite$0Once]`, [/one node/]],
    'a resize state': ['status:\n  allocatedResourceStatuses:\n    storage: Node$0ResizePending', [/waits for a pod/]],
    'a renamed state': [
      `${CLAIM}status:\n  allocatedResourceStatuses: {storage: Node$0ResizeFailed}`,
      [/Not in Kubernetes 1\.37/, /1\.28 to 1\.30/],
    ],
    'a boolean as kubectl reads it': [`${ATTACHMENT}status:\n  attached: n$0o`, [/does not prove/]],
    'a finalizer': [`${CLAIM}  finalizers:\n  - kubernetes.io/pvc$0-protection`, [/until no pod uses it/]],
    'an alias': [`${CLAIM}spec:\n  accessModes: [&m ReadWriteMany]\nstatus:\n  accessModes: [*$0m]`, [/many nodes/]],
    'a kind': [ATTACHMENT.replace('Attachment', '$0Attachment'), [/cluster-wide/, /v1alpha1`:\*\* up to 1\.22/]],
    'an apiVersion that is gone': [ATTACHMENT.replace('/v1', '/v1$0beta1'), [/Not in Kubernetes/, /up to 1\.21/]],
    "free text, by its field's words": [`${ATTACHMENT}spec:\n  nodeName: no$0de-1`, [/`nodeName`/]],
    'a binary size': [size('10Gi'), [/= 10,737,418,240 bytes/, /10 GiB, or about 10\.74 GB/]],
    'a size that no float holds': [size('9007199254740993'), [/9,007,199,254,740,993 bytes/]],
    'a size with an exponent': [size('1e3'), [/= 1,000 bytes/]],
    'half a byte': [size('500m'), [/= 0\.5 bytes/, /thousandths/]],
  });
});

describe('in files as people have them', () => {
  says({
    'below a half-typed key': [`${CLAIM}spec:\n  acc\n  volumeMode: Bl$0ock`, [/raw device/]],
    'with CRLF, below a broken document': [
      `a: [\n---\n${CLAIM}spec:\n  volumeMode: Bl$0ock\n`.replaceAll('\n', '\r\n'),
      [/raw device/],
    ],
    'in a template': [`{{- if .on }}\n${CLAIM}spec:\n  volume$0Name: {{ .name }}\n{{- end }}`, [/`volumeName`/]],
    'in the first of two branches': [
      `${CLAIM}spec:\n{{- if .a }}\n  volumeMode: Bl$0ock\n{{- else }}\n  volumeMode: Filesystem\n{{- end }}`,
      [/raw device/],
    ],
    'in JSON': ['{"apiVersion": "v1", "kind": "PersistentVolume", "spec": {"volumeMode": "Bl$0ock"}}', [/raw device/]],
  });

  test("the range is the word's, also in a list's item and its envelope", () => {
    const list =
      'apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: PersistentVolume\n  spec: {volumeMode: "Block"}\nkind: List\n';
    assert.equal(hoverAt(list.replace('Block', 'Bl$0ock')).under, '"Block"');
    assert.equal(hoverAt(list.replace('List', 'Li$0st')).under, 'List');
  });
});

test('a class without reclaimPolicy says that it means Delete', () => {
  const text = `${CLASS}provisioner: csi.example.com\n`;
  for (const word of ['StorageClass', 'fast', 'csi.example'])
    assert.match(hoverAt(text.replace(word, () => `$0${word}`)).text, /means \*\*Delete/);
  assert.doesNotMatch(hoverAt(`${text}reclaimPolicy: Retain`.replace('fast', 'fa$0st')).text, /means \*\*Delete/);
  assert.doesNotMatch(hoverAt(`# kubestow: patch\n${text}`.replace('fast', 'fa$0st')).text, /means \*\*Delete/);
});

test("contributions follow the catalog's words, and stand alone on a name", () => {
  const providers = [{ describe: ({ field }) => `about ${field.name}` }];
  assert.match(hoverAt(`${CLAIM}spec:\n  volume$0Name: a`, { providers }).text, /Releases[^]*about volumeName$/);
  assert.equal(hoverAt(`${CLAIM}spec:\n  volumeName: $0a`, { providers }).text, 'about volumeName');
  const pod = 'apiVersion: v1\nkind: Pod\nspec:\n  volumes:\n  - persistentVolumeClaim:\n      claimName: da$0ta';
  assert.equal(hoverAt(pod, { providers }).text, 'about claimName');
});

describe('beside another YAML extension', () => {
  const options = { storageOnly: true };
  isSilent({
    'no field docs': [`${CLAIM}spec:\n  volume$0Mode: Block`, options],
    'no kind docs': [CLAIM.replace('Claim', '$0Claim'), options],
  });
  says({
    meanings: [`${CLAIM}spec:\n  volumeMode: Bl$0ock`, [/raw device/], options],
    sizes: [size('1Ki'), [/1,024 bytes/], options],
  });
});

describe('silence', () => {
  isSilent({
    'other YAML': ['spec:\n  accessModes: [ReadWrite$0Once]'],
    "another group's kind": ['apiVersion: example.com/v1\nkind: Storage$0Class\naccessModes: []'],
    'the rest of a workload': [
      'apiVersion: apps/v1\nkind: StatefulSet\nspec:\n  repl$0icas: 1\n  volumeClaimTemplates: []',
    ],
    "a workload's kind": ['apiVersion: apps/v1\nkind: Stateful$0Set\nspec:\n  volumeClaimTemplates: []'],
    'a comment': [`${CLAIM}spec:\n  # volume$0Mode\n  volumeName: a`],
    'an unknown key': [`${CLAIM}spec:\n  construc$0tor: a`],
    "a user's label": [`${CLAIM}  labels:\n    __pro$0to__: a`],
    'an action': [size('{{ .size }}')],
  });
});
