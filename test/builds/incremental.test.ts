// An edit rebuilds only what read the file, and gives what a fresh start gives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toJson } from '../../server/src/syntax/nodes';
import { seededRandom } from '../support/random';
import { kustomization, project, pvc, uriOf } from '../support/storage';
import { application, findings, fluxKustomization } from './support';

const sync = (name, size, rest = {}) =>
  fluxKustomization(name, {
    path: `./apps/${name}`,
    components: ['../../part'],
    postBuild: { substitute: { APP: name, SIZE: size } },
    ...rest,
  });

function fleet(names) {
  const files = {
    'top.yaml': fluxKustomization('top', { path: './sync', targetNamespace: 'flux' }),
    'part/kustomization.yaml': kustomization({ kind: 'Component', resources: ['claim.yaml'] }),
    'part/claim.yaml': pvc('${APP}', { size: '${SIZE:=1Gi}' }),
    'notes.yaml': 'a: 1\n',
  };
  for (const name of names) {
    files[`sync/${name}.yaml`] = sync(name, '2Gi');
    files[`apps/${name}/kustomization.yaml`] = kustomization({ resources: ['cache.yaml'] });
    files[`apps/${name}/cache.yaml`] = pvc(`${name}-cache`);
  }
  return files;
}

test('an edit rebuilds only the builds that read the file', () => {
  const names = Array.from({ length: 50 }, (_, index) => `app${index}`);
  const service = project(fleet(names));
  const rebuilt = (path, text) => {
    const before = new Set(service.snapshot.builds);
    service.apply([{ uri: uriOf(path), text }]);
    return service.snapshot.builds.filter((build) => !before.has(build)).map(({ owner }) => owner.name);
  };
  assert.deepEqual(rebuilt('notes.yaml', 'a: 2\n'), []);
  assert.deepEqual(rebuilt('apps/app7/unlisted.yaml', pvc('a')), []);
  assert.deepEqual(rebuilt('apps/app7/cache.yaml', pvc('b')), ['app7']);
  assert.deepEqual(rebuilt('apps/app8/kustomization.yaml', kustomization({ resources: [] })), ['app8']);
  assert.deepEqual(rebuilt('sync/app9.yaml', sync('app9', '3Gi')), ['top', 'app9']);
  assert.equal(rebuilt('part/claim.yaml', pvc('${APP}')).length, names.length);
});

test('any run of edits ends where a fresh start does', () => {
  const settings = (size) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  SIZE: ${size}\n`;
  const patches = [{ target: { name: 'a-cache' }, path: '../patch.yaml' }];
  const versions = {
    'top.yaml': [fluxKustomization('top', { path: './sync' }), application('top', { path: 'sync' })],
    'sync/kustomization.yaml': [kustomization({ resources: ['a.yaml', 'settings.yaml'] })],
    'sync/settings.yaml': [settings('4GB'), settings('4Gi'), `# Moved\n${settings('4GB')}`],
    'sync/a.yaml': [
      sync('a', '2GB'),
      sync('a', '1Gi', { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'settings' }] } }),
    ],
    'sync/b.yaml': [sync('b', '2Gi', { path: './apps/a' }), sync('b', '5Gi'), 'kind: Kustomization\nspec: [\n'],
    'apps/a/kustomization.yaml': [
      kustomization({ resources: ['cache.yaml', '../b'] }),
      kustomization({ resources: ['cache.yaml'] }),
    ],
    'apps/a/cache.yaml': [pvc('a-cache', { size: '1GB' }), pvc('b-cache')],
    'part/kustomization.yaml': [kustomization({ kind: 'Component', resources: ['claim.yaml'], patches })],
    'part/claim.yaml': [pvc('${APP}', { size: '${OTHER:=1GB}' }), pvc('${APP}', { size: '${SIZE:=1Gi}' })],
    'patch.yaml': ['- {op: add, path: /spec/volumeMode, value: block}\n'],
  };
  const stateOf = (files, service) => ({
    builds: service.snapshot.builds.map(({ id, isVariant, isIncomplete, resources }) => [
      id,
      isVariant,
      isIncomplete,
      resources.map(({ node }) => toJson(node)),
    ]),
    findings: findings(files, service).map(({ file, code, range, message }) => [file, code, range, message]),
  });
  const random = seededRandom();
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const files = fleet(['a', 'b']);
  const service = project(files);
  const codes = new Set();
  for (let step = 0; step < 300; step++) {
    const path = pick(Object.keys(versions));
    const text = pick([...versions[path], ...versions[path], undefined]);
    if (text === undefined) delete files[path];
    else files[path] = text;
    service.apply([{ uri: uriOf(path), text }]);
    const state = stateOf(files, service);
    assert.deepEqual(state, stateOf(files, project(files)), `step ${step}, ${path}`);
    for (const [, code] of state.findings) codes.add(code);
  }
  for (const code of ['invalid-quantity', 'unread-variable', 'patch-matches-nothing']) assert.ok(codes.has(code), code);
});
