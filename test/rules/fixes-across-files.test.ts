// Fixes for many files are proven together, on what the builds make of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixFiles } from '../../server/src/service';
import { findings } from '../builds/support';
import { kustomization, project, pvc, sc, uriOf } from '../support/storage';

function fixed(files, paths = Object.keys(files)) {
  const service = project(files);
  const texts = fixFiles(paths.map((path) => service.view(uriOf(path), 34)));
  return Object.fromEntries(Array.from(texts, ([uri, text]) => [uri.slice(uriOf('').length), text]));
}

const beta = (text) => text.replace('storage.k8s.io/v1', 'storage.k8s.io/v1beta1');
const overlay = (patch, rest = {}) => ({
  'base/kustomization.yaml': 'resources: [class.yaml, claim.yaml]\n',
  'base/class.yaml': beta(sc('fast')),
  'base/claim.yaml': pvc('data', { size: '10gi' }),
  'prod/kustomization.yaml': kustomization({ resources: ['../base'], patches: [patch] }),
  ...rest,
});

test('a patch and its base move to a new apiVersion together, or not at all', () => {
  const patch =
    'apiVersion: storage.k8s.io/v1beta1\nkind: StorageClass\nmetadata: {name: fast}\nreclaimPolicy: Retain\n';
  const files = overlay({ path: 'patch.yaml' }, { 'prod/patch.yaml': patch });
  for (const path of ['base/class.yaml', 'prod/patch.yaml']) assert.deepEqual(fixed(files, [path]), {});
  assert.deepEqual(Object.keys(fixed(files)).sort(), ['base/claim.yaml', 'base/class.yaml', 'prod/patch.yaml']);
});

for (const [harm, patch] of Object.entries({
  'a target stop matching': '[{op: add, path: /reclaimPolicy, value: Retain}]',
  'a deleted object come back': '{$patch: delete, kind: StorageClass, metadata: {name: any}}',
})) {
  test(`a fix that would make ${harm} is withheld, and the sound one beside it is made`, () => {
    const files = overlay({ target: { kind: 'StorageClass', version: 'v1beta1' }, patch });
    assert.deepEqual(Object.keys(fixed(files)), ['base/claim.yaml']);
  });
}

test('a fix that would make a JSON patch fail is withheld', () => {
  const patch = '[{op: test, path: /spec/resources/requests/storage, value: 10gi}]';
  assert.ok(!('base/claim.yaml' in fixed(overlay({ target: { kind: 'PersistentVolumeClaim' }, patch }))));
});

test('a file that SOPS has signed gets no fix of any kind', () => {
  const files = { 'a.yaml': `${pvc('a', { size: '10gi' })}sops:\n  mac: ENC[AES256_GCM,data:eA==,type:str]\n` };
  assert.deepEqual(fixed(files), {});
  const found = findings(files);
  assert.ok(found.some(({ code }) => code === 'invalid-quantity'));
  assert.deepEqual(
    found.flatMap(({ fixes }) => fixes()),
    [],
  );
});
