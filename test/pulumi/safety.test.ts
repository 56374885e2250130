// What keeps a converted program from losing data or hanging. test/engine shows the effect on the real engine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PULUMI_LANGUAGES } from '../../server/src/service';
import { documents, pv, pvc, sc, snapshot, snapshotClass, snapshotContent, STATIC } from '../support/storage';
import { manifest } from './gitops';
import { codeIn, converted, readFixture, refused, resourcesOf } from './support';

const ignoredIn = (text) => resourcesOf(text, { import: true })[0].options.ignoreChanges;

test('an import ignores what the cluster fills in, and nothing that the manifest sets', () => {
  assert.deepEqual(ignoredIn(pvc('a', { storageClassName: undefined })).toSorted(), [
    'metadata.annotations',
    'metadata.finalizers',
    'spec.storageClassName',
    'spec.volumeMode',
    'spec.volumeName',
  ]);
  assert.deepEqual(ignoredIn(pvc('a', { storageClassName: '', volumeName: 'v', volumeMode: 'Block' })), [
    'metadata.annotations',
    'metadata.finalizers',
  ]);
  assert.ok(ignoredIn(pv('a', { csi: undefined, hostPath: { path: '/a' } })).includes('spec.hostPath.type'));
  assert.ok(!ignoredIn(pv('a')).some((path) => path.includes('hostPath')));
  assert.ok(
    ignoredIn(pvc('a', { dataSource: { kind: 'PersistentVolumeClaim', name: 'b' } })).includes('spec.dataSourceRef'),
  );
});

test('an empty string that the cluster fills in is ignored, with or without an import', () => {
  const iscsi = { targetPortal: 'a', iqn: 'iqn.2001-04.com.example:a', lun: 0, iscsiInterface: '' };
  for (const [text, path] of [
    [pvc('a', { volumeName: '' }), 'spec.volumeName'],
    [pv('a', { csi: undefined, iscsi }), 'spec.iscsi.iscsiInterface'],
    [manifest('v1', 'Service', { name: 'a' }, { spec: { clusterIP: '' } }), 'spec.clusterIP'],
  ]) {
    assert.deepEqual(resourcesOf(text, { all: true })[0].options.ignoreChanges, [path]);
    assert.ok(resourcesOf(text, { all: true, import: true })[0].options.ignoreChanges.includes(path));
  }
});

test('owners are left out, and an import says that they still count', () => {
  const text = pvc('a', {
    metadata: { ownerReferences: [{ apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'db', uid: 'u' }] },
  });
  assert.deepEqual(resourcesOf(text)[0].inputs.metadata, { name: 'a' });
  assert.ok(ignoredIn(text).includes('metadata.ownerReferences'));
  assert.match(converted(text, { import: true }).said, /warning: .*deleting the StatefulSet db still deletes it/);
});

test('a custom resource is protected if it can make claims', () => {
  const isProtected = (apiVersion, kind, spec) =>
    resourcesOf(manifest(apiVersion, kind, { name: 'a' }, { spec }), { all: true })[0].options.protect === true;
  assert.ok(isProtected('postgresql.cnpg.io/v1', 'Cluster', { instances: 1 }));
  assert.ok(isProtected('example.com/v1', 'Queue', { nodes: [{ volumeClaimTemplate: {} }] }));
  assert.ok(isProtected('argoproj.io/v1alpha1', 'Application', { source: { chart: 'wiki' } }));
  assert.ok(!isProtected('cert-manager.io/v1', 'Certificate', { secretName: 'tls' }));
});

test("each earlier manager's steps stand in the program and in the messages, with names as single words", () => {
  for (const [metadata, step] of [
    [
      { annotations: { 'meta.helm.sh/release-name': 'a;b', 'meta.helm.sh/release-namespace': 'x' } },
      "kubectl delete secret --namespace=x --selector 'owner=helm,name=a;b'",
    ],
    [
      { labels: { 'helm.toolkit.fluxcd.io/name': 'wiki', 'helm.toolkit.fluxcd.io/namespace': 'x' } },
      `helmrelease.helm.toolkit.fluxcd.io/wiki --type=merge '--patch={"spec":{"suspend":true}}'`,
    ],
    [
      { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } },
      'persistentvolumeclaim/a kustomize.toolkit.fluxcd.io/prune=disabled',
    ],
    [
      { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:/PersistentVolumeClaim:x/a' } },
      'sync-options=Prune=false,Delete=false',
    ],
  ]) {
    const { code, said } = converted(pvc('a', { metadata }), { import: true });
    assert.ok(code.includes(step) && said.includes(step), said);
  }
  assert.doesNotMatch(converted(pvc('a'), { import: true }).code, /\$ kubectl/);
});

test('the id of an import and the object agree on the namespace', () => {
  for (const [namespace, expected] of [
    [undefined, 'default'],
    ['shop', 'shop'],
  ]) {
    const [{ name, inputs, options }] = resourcesOf(pvc('a'), { import: true, namespace });
    assert.deepEqual([name, inputs.metadata.namespace, options.import], ['a', expected, `${expected}/a`]);
  }
  assert.match(converted(pvc('a'), { import: true }).said, /adopted from the namespace default.*--namespace/);
});

test('the namespace option leaves a written namespace and a cluster-scoped kind alone, and must be a name', () => {
  const text = documents(pvc('a', { metadata: { namespace: 'own' } }), sc('b'));
  assert.deepEqual(
    resourcesOf(text, { namespace: 'shop' }).map(({ inputs }) => inputs.metadata.namespace),
    ['own', undefined],
  );
  assert.match(refused(text, { namespace: 'Shop/1' }), /not a valid namespace/);
});

test('whatever holds data is protected, and the program says from what', () => {
  const text = documents(pvc('a'), pv('b'), snapshot('c'), snapshotContent('d'), snapshotClass('e'), sc('f'));
  assert.deepEqual(
    resourcesOf(text)
      .flatMap(({ name, options }) => (options.protect ? name : []))
      .sort(),
    ['a', 'b', 'c', 'd'],
  );
  for (const language of PULUMI_LANGUAGES)
    assert.equal(codeIn(language, text).match(/Without protect, .* deletes it/g).length, 4);
  assert.doesNotMatch(codeIn('go', text, { protect: false }), /protect/i);
});

test('a patch says which fields it takes over, and keeps an annotation that the manifest sets', () => {
  const text =
    'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: a, annotations: {pulumi.com/patchForce: "false"}}\nspec: {resources: {requests: {storage: 2Gi}}}\n';
  const [{ inputs, options }] = resourcesOf(text, { patch: true });
  assert.deepEqual(
    [inputs.metadata.annotations, options],
    [{ 'pulumi.com/patchForce': 'false', 'pulumi.com/skipAwait': 'true' }, { retainOnDelete: true }],
  );
  assert.match(
    converted(text.replace(/, annotations: .*?\}/, ''), { patch: true }).log,
    /^[^\n]*takes over spec.resources.requests.storage of PersistentVolumeClaim a[^\n]*$/,
  );
});

test("check's errors are repeated and counted, and the program is still written", () => {
  const { log } = converted(pvc('Data_1', { accessModes: ['RWO'], size: '25GB' }));
  assert.deepEqual(log.match(/(?<=^in.yaml:\d+:\d+: warning: .*\()[a-z-]+(?=\)$)/gm).sort(), [
    'invalid-name',
    'invalid-quantity',
    'invalid-value',
  ]);
  assert.match(log, /warning: kubestow check finds 3 errors/);
  assert.equal(converted(pvc('a')).log, '');
});

test('errors in an object that is not selected are not repeated', () => {
  const selections = [{ start: { line: 0, character: 0 }, end: { line: 0, character: 3 } }];
  const { log, resourceCount, unselectedCount } = converted([
    { name: 'in.yaml', text: documents(pvc('a'), pvc('B')), selections },
  ]);
  assert.deepEqual([log, resourceCount, unselectedCount], ['', 1, 1]);
});

test('a claim that cannot bind is said to hold Pulumi up, unless Pulumi does not wait for it', () => {
  const claim = pvc('a', { storageClassName: 'local', size: '5Gi' });
  const local = (more) => sc('local', { provisioner: STATIC, ...more });
  const small = pv('small', { storageClassName: 'local' });
  assert.match(
    converted(documents(claim, local(), small)).said,
    /warning: This claim cannot bind.*"small".*Pulumi waits five minutes/,
  );
  assert.match(
    converted(documents(claim, local())).said,
    /warning: No volume is provisioned.*Pulumi waits five minutes/,
  );
  const late = documents(claim, local({ volumeBindingMode: 'WaitForFirstConsumer' }));
  assert.equal(converted(late).said, '');
  assert.match(converted(late, { sdk: 3 }).said, /binds only once a pod uses it/);
  assert.doesNotMatch(converted(documents(claim, local()), { import: true }).said, /five minutes/);
});

test('pasted dumps convert, and what was cut off is said, in the program too', () => {
  const pasted = (name) => converted(readFixture(`../data/read/${name}.yaml`));
  for (const name of ['two-dumps', 'two-lists', 'bracket-prompt', 'ansi'])
    assert.doesNotMatch(pasted(name).log, /Unread/);
  assert.ok(pasted('two-dumps').resourceCount >= 2);
  for (const name of ['dump-no-head', 'dump-no-tail']) {
    const { log, code } = pasted(name);
    assert.match(log, /warning: Unread: /);
    assert.match(code, /part of the input could not be read:\n\/\/ - in.yaml:\d+/);
  }
});

test('equal copies count once; copies that differ stop conversion, unless the options choose', () => {
  const files = (size) => [
    { name: 'a.yaml', text: pvc('data') },
    { name: 'b.yaml', text: pvc('data', { size }) },
  ];
  assert.match(converted(files('1Gi')).said, /^b.yaml:2:1: note: .* also declared at a.yaml:2, with the same content/);
  assert.match(
    refused(files('2Gi')),
    /^b.yaml:2:1: error: .* also declared at a.yaml:2.\nerror: .*a.yaml and b.yaml .*--duplicates first/,
  );
  for (const [duplicates, size] of [
    ['first', '1Gi'],
    ['last', '2Gi'],
  ]) {
    assert.deepEqual(
      resourcesOf(files('2Gi'), { duplicates }).map(({ inputs }) => inputs.spec.resources.requests.storage),
      [size],
    );
    assert.match(converted(files('2Gi'), { duplicates }).said, /warning: .* this one is left out/);
  }
});
