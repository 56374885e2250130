import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { rulesPage } from '../../scripts/lib/rules-page';
import { checkObject } from '../../server/src/diagnostics/findings';
import { RULES, RULES_BY_GROUP } from '../../server/src/service';
import { diagnose, open } from '../support/fixtures';
import { attachment, claim, listOf, statefulSet, storageClass } from '../support/manifests';

const brief = (text, options) =>
  diagnose(text, options)
    .filter(({ severity }) => severity === 'error' || severity === 'warning')
    .map(({ severity, code, under }) => `${severity} ${code} ${under}`);
const gives = (name, text, expected, options) => test(name, () => assert.deepEqual(brief(text, options), expected));

describe('one finding for one mistake, on the key or value', () => {
  gives('a misspelt required key', claim().replace('accessModes', 'acessModes'), ['error unknown-field acessModes']);
  gives('a misplaced size', claim().replace('      storage', '    storage'), ['error unknown-field storage']);
  gives('a bad unit', claim({ size: '25GB' }), ['error invalid-quantity 25GB']);
  gives('a number among strings', claim({ spec: '  volumeMode: 5\n' }), ['error wrong-type 5']);
  gives('a missing field, on its parent', attachment().replace('  nodeName: node-a\n', ''), [
    'error missing-field spec',
  ]);
  gives('a missing spec, on the kind', 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: a}\n', [
    'error missing-field kind: PersistentVolumeClaim',
  ]);
  gives('a key with a slash', storageClass('parameters:\n  a/b~c: on\n'), ['error wrong-type on']);
  gives('a near miss of a kind', claim().replace('Persistent', 'Persistant'), [
    'error unknown-kind PersistantVolumeClaim',
  ]);
  gives('a near miss of a group', storageClass().replace('k8s.io', 'k8s.oi'), [
    'error unknown-api-version storage.k8s.oi/v1',
  ]);

  test('a value behind an alias, on the alias and linked to its anchor', () => {
    const [found] = diagnose(storageClass('allowVolumeExpansion: &flag true\nparameters:\n  a: *flag\n'));
    assert.deepEqual([found.under, found.related[0].location.range.start.line, found.fixes()], ['*flag', 5, []]);
  });
});

describe('slips that the server accepts', () => {
  gives('a phase in the wrong case', 'status:\n  phase: bound\n', ['warning unrecognised-value bound']);
  gives('an unknown mode in a status', 'status:\n  accessModes: [ReadWriteTwice]\n', [
    'warning unrecognised-value ReadWriteTwice',
  ]);
  gives(
    'a repeated condition',
    'status:\n  conditions:\n  - {type: Resizing, status: "False"}\n  - {type: Resizing, status: "False"}\n',
    ['warning repeated-condition Resizing'],
  );
  gives(
    "another controller's condition",
    claim({ rest: 'status:\n  conditions:\n  - {type: BackupDone, status: "True"}\n' }),
    [],
  );
  gives('a duplicate key', claim({ spec: '  volumeName: a\n  volumeName: b\n' }), ['warning duplicate-key volumeName']);
  gives('thousandths', claim({ size: '500m' }), ['warning tiny-size 500m']);
  gives('no unit', claim({ size: '5' }), ['warning tiny-size 5']);
  gives('a size in bytes', claim({ size: '1073741824' }), []);
  gives('a snapshot source with no group', claim({ spec: '  dataSource: {kind: VolumeSnapshot, name: a}\n' }), [
    'warning dropped-field dataSource',
  ]);
});

describe('what is not ours gets nothing', () => {
  for (const [name, text] of Object.entries({
    'another kind': 'apiVersion: v1\nkind: ConfigMap\ndata: {a: 1, a: [\n',
    "another group's kind": 'apiVersion: example.com/v1\nkind: StorageClass\nspec: {size: 1}\n',
    'a Node': 'apiVersion: v1\nkind: Node\nmetadata: {name: a}\n',
    "a pod's status": 'status:\n  phase: Running\n  conditions: [{type: Ready, status: true}]\n',
    "a node's status": 'status:\n  capacity: {cpu: 4, ephemeral-storage: 5GB}\n',
    'settings that name a kind': 'cache:\n  kind: PersistentVolumeClaim\n  accessModes: RWO\n  size: 5GB\n',
    'a configuration with a kind': 'kind: PersistentVolumeClaim\nenabled: true\nsize: 5GB\n',
    'a kustomization':
      'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches:\n- target: {kind: PersistentVolumeClaim}\n',
    'a broken role':
      'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nrules:\n- apiGroups: [storage.k8s.io\n',
  })) {
    test(name, () => assert.deepEqual(diagnose(text), []));
  }
});

describe('patches', () => {
  const partial = 'apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  volumeMode: Blok\n';
  gives(
    'a status without a spec',
    'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nstatus: {attached: "yes"}\n',
    ['error wrong-type "yes"'],
  );
  gives('a bare status', 'status:\n  attached: true\n  attachErorr: {}\n', ['error unknown-field attachErorr']);
  gives('a bare status in JSON', '{"status": {"capacity": {"storage": "-1Gi"}}}', ['error out-of-range "-1Gi"']);
  gives('a comment', `# kubestow: patch\n${partial}`, ['error invalid-value Blok']);
  gives('a merge directive', `$patch: replace\n${partial}`, ['error invalid-value Blok']);
  gives('a named fragment', '# kubestow: kind=PersistentVolumeClaim\nstatus:\n  phase: pending\n', [
    'warning unrecognised-value pending',
  ]);
});

describe('lists and claim templates', () => {
  gives("kubectl's List", listOf([claim(), claim({ size: '1GB' })]), ['error invalid-quantity 1GB']);
  gives('a broken item leaves the others checked', listOf([claim({ size: '"1' }), claim({ size: '1GB' })]), [
    'error yaml-syntax storage: "1',
    'error invalid-quantity 1GB',
  ]);
  gives(
    'items that take their kind from the list',
    'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachmentList\nitems:\n- metadata: {name: a}\n  spec: {attacher: a, nodeName: B, source: {persistentVolumeName: c}}\n',
    ['error invalid-name B'],
  );
  gives(
    'a JSON list',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: [{ apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name: 'a' }, provisioner: 5 }],
    }),
    ['error wrong-type 5'],
  );

  const set = statefulSet(
    '  - metadata: {name: data}\n    spec: {accessModes: [RWO], resources: {requests: {storage: 1Gi}}}\n',
  );
  gives("a StatefulSet's template, and nothing else of it", set, ['error invalid-value RWO']);
  gives('the same before 1.34, which accepts it', set, ['warning invalid-value RWO'], { release: 33 });
  gives(
    'an ephemeral volume',
    'apiVersion: v1\nkind: Pod\nspec:\n  volumes:\n  - name: a\n    ephemeral:\n      volumeClaimTemplate:\n        metadata: {name: a}\n        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n',
    ['error forbidden-field name'],
  );
});

describe('releases', () => {
  const resizing = claim({ rest: 'status:\n  resizeStatus: ""\n' });
  const failed = 'status:\n  allocatedResourceStatuses: {storage: NodeResizeFailed}\n';
  const messageOf = (text, release) => diagnose(text, { release }).find(({ severity }) => severity === 'error').message;
  gives('v1alpha1 on 1.22', attachment({ version: 'v1alpha1' }), [], { release: 22 });
  gives(
    'v1beta1 on 1.21',
    attachment({ version: 'v1beta1' }),
    ['warning deprecated-api-version storage.k8s.io/v1beta1'],
    { release: 21 },
  );
  gives('resizeStatus on 1.25', resizing, [], { release: 25 });
  gives(
    'a mode that is yet to come',
    claim().replace('Once', 'OncePod'),
    ['error unavailable-value ReadWriteOncePod'],
    { release: 25 },
  );
  gives(
    'a field that is yet to come',
    claim({ spec: '  volumeAttributesClassName: a\n' }),
    ['error unavailable-field volumeAttributesClassName'],
    { release: 28 },
  );
  gives(
    'a dropped field is not validated',
    claim({ spec: '  volumeAttributesClassName: A\n' }),
    ['warning dropped-field volumeAttributesClassName'],
    { release: 33 },
  );
  gives(
    'an export shows that the gate is on',
    claim({ metadata: '  uid: u\n', spec: '  volumeAttributesClassName: a\n' }),
    [],
    { release: 33 },
  );

  test('an error says when a thing went and what replaced it', () => {
    assert.match(
      messageOf(attachment({ version: 'v1alpha1' }), 34),
      /removed in Kubernetes 1\.23\. Use storage\.k8s\.io\/v1\./,
    );
    assert.match(messageOf(resizing, 34), /removed in Kubernetes 1\.28 and replaced by allocatedResourceStatuses/);
    assert.match(messageOf(failed, 34), /replaced by NodeResizeInfeasible in Kubernetes 1\.31/);
  });
  test('a negative errorCode is refused from 1.35', () => {
    const text = attachment({ rest: 'status: {attachError: {errorCode: -1}}' });
    assert.deepEqual(
      [34, 35].map((release) => brief(text, { release }).filter((line) => line.startsWith('error'))),
      [[], ['error out-of-range -1']],
    );
  });
});

describe('templates and variables', () => {
  const chart = `{{- if .Values.on }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "name" . }}-data
  labels:
    {{- include "labels" . | nindent 4 }}
    {{ .Values.key }}: "{{ index .Values "a" }}"
spec:
  {{- /* a comment
         on two lines */}}
  accessModes: {{ toYaml .Values.modes | nindent 4 }}
  {{- if .Values.class }}
  storageClassName: a
  {{- else }}
  storageClassName: ""
  {{- end }}
{{- end }}
`;
  gives('actions are unknown values', chart, []);
  gives('keys around them are still checked', chart.replace('accessModes', 'accesModes'), [
    'error unknown-field accesModes',
  ]);
  gives('so are values', chart.replace('Name: ""', 'Name: A'), ['error invalid-name A']);
  gives(
    'variables',
    claim({ size: '${SIZE:=5Gi}', spec: '  storageClassName: ${CLASS}-a\n' }).replace('[ReadWriteOnce]', '[${MODE}]'),
    [],
  );
  gives("CSI's tokens are ordinary text", claim({ spec: '  storageClassName: ${pvc.name}\n' }), [
    'error invalid-name ${pvc.name}',
  ]);
  gives('an action in a comment makes no template', claim({ size: '1: 2', rest: '# {{ x }}\n' }), [
    'error yaml-syntax 1: 2',
  ]);
});

describe('files as people save them', () => {
  const clean = `# größe 😀\n${claim({ metadata: '  labels: {ü😀: a, b: -x}\n', size: '1GB' })}`;
  const placed = (text) => diagnose(text).map(({ code, range }) => ({ code, range }));
  test('a byte order mark, CRLF and empty documents change nothing', () => {
    assert.equal(placed(clean).length, 3);
    for (const text of [
      `\uFEFF${clean}`,
      clean.replaceAll('\n', '\r\n'),
      `${clean}---\n---\n# nothing\n...\n`,
      clean.trimEnd(),
    ])
      assert.deepEqual(placed(text), placed(clean));
  });
  gives('a tab is named', claim().replace('  name', '\tname'), ['error tab-indentation \t']);
  gives(
    'tabs in JSON are fine',
    JSON.stringify(
      { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name: 'a' }, provisioner: 'a' },
      null,
      '\t',
    ),
    [],
  );
  gives('an open quote ends with its document', `${claim({ size: "'1" })}---\n${claim({ size: '0' })}`, [
    "error yaml-syntax storage: '1",
    'error out-of-range 0',
  ]);
});

describe('suppression', () => {
  const twice = (first, second = '') => claim({ size: `5${second}`, metadata: `${first}  namespace: A\n` });
  gives('none', twice(''), ['error invalid-name A', 'warning tiny-size 5']);
  gives('the next line', twice('  # kubestow: disable-next-line invalid-name -- set by the pipeline\n\n'), [
    'warning tiny-size 5',
  ]);
  gives('this line', twice('', ' # kubestow: disable-line tiny-size, wrong-type'), ['error invalid-name A']);
  gives('another code', twice('  # kubestow: disable-next-line tiny-size\n'), [
    'error invalid-name A',
    'warning tiny-size 5',
  ]);
  gives('one code in the file', twice('# kubestow: disable-file tiny-size\n'), ['error invalid-name A']);
  gives('all in the file', twice('# kubestow: disable-file\n'), []);
});

test('a crash in a rule is an error, and the other rules still run', () => {
  const [object] = open(claim()).file.sourceFile.objects;
  const rule = RULES.get('tiny-size');
  const crashing = { rules: [rule], run: () => assert.fail('boom') };
  const working = {
    rules: [rule],
    run: ({ root }, { report }) => report(rule, { at: root.get('spec'), message: 'ran' }),
  };
  const [crash, other] = checkObject(object, { release: 34 }, [crashing, working]);
  assert.deepEqual(
    [crash.rule.code, crash.severity, /tiny-size.*boom/.test(crash.message), other.message],
    ['internal-error', 'error', true, 'ran'],
  );
});

test('codes are unique and kebab-case', () => {
  const codes = RULES_BY_GROUP.flatMap(({ rules }) => rules.map(({ code }) => code));
  assert.deepEqual(
    codes.filter((code, index) => codes.indexOf(code) !== index || !/^[a-z]+(-[a-z]+)+$/.test(code)),
    [],
  );
});

test('the rules page is up to date (npm run docs:rules)', () => {
  assert.equal(readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8'), rulesPage());
});

test('a paste that does not parse is not passed off as clean', () => {
  for (const key of ['apiVersion', 'kind']) {
    const [found, ...others] = diagnose(claim().replace(`${key}: `, `${key}:\u00a0`));
    assert.deepEqual([found.code, found.under, others], ['yaml-syntax', '\u00a0', []]);
    assert.match(found.message, /no-break space/);
  }
  const fenced = (text) => diagnose(`\`\`\`yaml\n# pasted\n${text}\`\`\`\n`).map(({ code }) => code);
  assert.deepEqual(fenced(listOf([claim()])), ['yaml-syntax']);
  assert.deepEqual(
    fenced(
      listOf([
        'apiVersion: v1\nkind: Pod\nspec:\n  volumes:\n  - name: a\n    persistentVolumeClaim: {claimName: a}\n',
      ]),
    ),
    [],
  );
});
