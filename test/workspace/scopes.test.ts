// Which of several objects of one name a reference means.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deployment, documents, IS_DEFAULT, kustomization, project, pv, pvc, sc, uriOf } from '../support/storage';

const codesIn = (service, path) => service.diagnose(service.view(uriOf(path))).map(({ code }) => code);

function meant(files, from, kind, name, namespace) {
  const { snapshot: workspace } = project(files);
  return workspace
    .lookupFor(uriOf(from))
    .findByName(kind, name, namespace)
    .map((object) => object.chunk.uri.slice(uriOf('').length));
}

test('the same file comes first, then the kustomization, the folder and the workspace', () => {
  const claim = pvc('data', { storageClassName: 'fast' });
  const files = {
    'app/claim.yaml': documents(claim, sc('fast')),
    'app/kustomization.yaml': kustomization({ resources: ['claim.yaml', '../listed/class.yaml'] }),
    'listed/class.yaml': sc('fast'),
    'app/class.yaml': sc('fast'),
    'far/class.yaml': sc('fast'),
  };
  for (const expected of ['app/claim.yaml', 'listed/class.yaml', 'app/class.yaml', 'far/class.yaml']) {
    assert.deepEqual(meant(files, 'app/claim.yaml', 'StorageClass', 'fast'), [expected]);
    files[expected] = expected === 'app/claim.yaml' ? claim : '';
  }
});

test("namespaces keep claims apart, a kustomization's included", () => {
  const files = {
    'a/claim.yaml': pvc('data', { metadata: { namespace: 'a' } }),
    'b/claim.yaml': pvc('data'),
    'b/kustomization.yaml': kustomization({ namespace: 'b', resources: ['claim.yaml'] }),
    'web.yaml': deployment('web', 'data'),
  };
  const inNamespace = (namespace) => meant(files, 'web.yaml', 'PersistentVolumeClaim', 'data', namespace);
  assert.deepEqual(['a', 'b', 'c'].map(inNamespace), [['a/claim.yaml'], ['b/claim.yaml'], []]);
});

const claim = pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' });

test('an ambiguous match never warns', () => {
  assert.deepEqual(codesIn(project({ 'claim.yaml': claim, 'a/disk.yaml': pv('disk') }), 'claim.yaml'), [
    'claim-cannot-bind',
  ]);
  assert.deepEqual(
    codesIn(project({ 'claim.yaml': claim, 'a/disk.yaml': pv('disk'), 'b/disk.yaml': pv('disk') }), 'claim.yaml'),
    [],
  );
});

test('overlays and environments are alternatives', () => {
  const overlay = (name) => ({
    [`${name}/kustomization.yaml`]: kustomization({ resources: ['../base', 'class.yaml'] }),
    [`${name}/class.yaml`]: sc(name, { metadata: IS_DEFAULT }),
  });
  const files = { 'base/kustomization.yaml': kustomization({ resources: [] }), ...overlay('east'), ...overlay('west') };
  assert.deepEqual(codesIn(project(files), 'east/class.yaml'), []);
  assert.deepEqual(meant(files, 'east/class.yaml', 'StorageClass', 'west'), []);
  assert.deepEqual(codesIn(project({ 'prod/claim.yaml': claim, 'dev/disk.yaml': pv('disk') }), 'prod/claim.yaml'), []);
});

test('an object that a kustomization patches is not judged as written', () => {
  const files = {
    'claim.yaml': claim,
    'disk.yaml': pv('disk'),
    'bigger.yaml': 'apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: disk}\nspec: {capacity: {storage: 2Gi}}\n',
  };
  const service = project({
    ...files,
    'kustomization.yaml': kustomization({ resources: ['claim.yaml', 'disk.yaml'], patches: [{ path: 'bigger.yaml' }] }),
  });
  assert.deepEqual(
    Object.keys(files).flatMap((path) => codesIn(service, path)),
    [],
  );
  service.apply([{ uri: uriOf('kustomization.yaml') }]);
  assert.ok(codesIn(service, 'bigger.yaml').includes('missing-field'));
});

test("a cluster's dump is not paired with the manifests around it", () => {
  assert.deepEqual(
    codesIn(
      project({ 'app/claim.yaml': claim, 'dump.yaml': pv('disk', { metadata: { uid: '1' } }) }),
      'app/claim.yaml',
    ),
    [],
  );
});

test('a workspace folder is searched before the others', () => {
  const service = project({
    'one/app/claim.yaml': claim,
    'one/disks/disk.yaml': pv('disk'),
    'two/disk.yaml': pv('disk', { size: '2Gi' }),
  });
  assert.deepEqual(codesIn(service, 'one/app/claim.yaml'), []);
  service.apply([], [uriOf('one'), uriOf('two')]);
  assert.deepEqual(codesIn(service, 'one/app/claim.yaml'), ['claim-cannot-bind']);
});

test('findings follow a change, a removal and a return of another file', () => {
  const service = project({ 'claim.yaml': claim });
  for (const [text, expected] of [
    [pv('disk'), ['claim-cannot-bind']],
    [pv('disk', { size: '2Gi' }), []],
    [pv('disk'), ['claim-cannot-bind']],
    [undefined, []],
  ]) {
    if (text) service.apply([{ uri: uriOf('disk.yaml'), text: text }]);
    else service.apply([{ uri: uriOf('disk.yaml') }]);
    assert.deepEqual(codesIn(service, 'claim.yaml'), expected);
  }
});

test('kustomizations that list each other end', () => {
  const files = {
    'a/kustomization.yaml': kustomization({ resources: ['../b', 'claim.yaml'] }),
    'b/kustomization.yaml': kustomization({ resources: ['../a', 'disk.yaml'] }),
  };
  assert.deepEqual(
    meant({ ...files, 'a/claim.yaml': claim, 'b/disk.yaml': pv('disk') }, 'a/claim.yaml', 'PersistentVolume', 'disk'),
    ['b/disk.yaml'],
  );
});
