// A fix for a built or declared object lands where the value is written, or is withheld.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixAll } from '../../server/src/service';
import { applyTextEdits } from '../support/fixtures';
import { claim } from '../support/manifests';
import { documents, kustomization, project, pv, pvc, sc, STATIC, uriOf } from '../support/storage';

const base = (text = claim()) => ({
  'base/claim.yaml': text,
  'base/kustomization.yaml': kustomization({ resources: ['claim.yaml'] }),
});
const overlay = (name, body = {}) => ({
  [`${name}/kustomization.yaml`]: kustomization({ resources: ['../base'], ...body }),
});
const patch = (spec) => `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n${spec}`;
const sized = (size) => patch(`  resources:\n    requests:\n      storage: ${size}\n`);
const release = (size) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: app
spec:
  chart: {spec: {chart: app-template}}
  values:
    persistence:
      data:
        type: persistentVolumeClaim
        accessMode: ReadWriteOnce
        size: ${size}
`;
const flux = (size) => ({
  ...base(claim({ size: '${SIZE}' })),
  'ks.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: app}\nspec:\n  path: ./base\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild:\n    substitute:\n      SIZE: ${size}\n`,
});

function fixesIn(files, path) {
  const service = project(files);
  return service.diagnose(service.view(uriOf(path))).flatMap(({ fixes }) => fixes());
}

for (const [place, path, files] of [
  [
    'a base of two overlays',
    'base/claim.yaml',
    (size) => ({ ...base(claim({ size })), ...overlay('dev'), ...overlay('prod', { namePrefix: 'prod-' }) }),
  ],
  [
    'a patch file',
    'prod/size.yaml',
    (size) => ({ ...base(), ...overlay('prod', { patches: [{ path: 'size.yaml' }] }), 'prod/size.yaml': sized(size) }),
  ],
  [
    'an inline patch',
    'prod/kustomization.yaml',
    (size) => ({ ...base(), ...overlay('prod', { patches: [{ patch: sized(size) }] }) }),
  ],
  [
    'a JSON patch',
    'prod/kustomization.yaml',
    (size) => ({
      ...base(),
      ...overlay('prod', {
        patches: [
          {
            target: { kind: 'PersistentVolumeClaim' },
            patch: `- op: replace\n  path: /spec/resources/requests/storage\n  value: ${size}\n`,
          },
        ],
      }),
    }),
  ],
  ["a Flux Kustomization's variable", 'ks.yaml', flux],
  ['Helm values', 'release.yaml', (size) => ({ 'release.yaml': release(size) })],
])
  test(`a size is repaired in ${place}`, () => {
    const before = files('10gi');
    const after = files('10Gi');
    const [fix, ...others] = fixesIn(before, path);
    assert.deepEqual([fix.uri, fix.safe, others], [uriOf(path), true, []]);
    assert.equal(applyTextEdits(before[path], fix.edits), after[path]);
    assert.equal(fixAll(project(before).view(uriOf(path))), after[path]);
  });

test('a key is renamed and a comment kept inside an inline patch', () => {
  const files = (key) => ({
    ...base(),
    ...overlay('prod', { patches: [{ patch: patch(`  ${key}: Block # raw\n`) }] }),
  });
  const path = 'prod/kustomization.yaml';
  assert.equal(
    applyTextEdits(files('volumeMod')[path], fixesIn(files('volumeMod'), path)[0].edits),
    files('volumeMode')[path],
  );
});

test('a fix in a base says which other overlay it changes', () => {
  const files = {
    ...base(pvc('data', { size: '5Gi', storageClassName: 'manual' })),
    ...overlay('dev', { resources: ['../base', 'disk.yaml'] }),
    ...overlay('prod'),
    'dev/disk.yaml': documents(sc('manual', { provisioner: STATIC }), pv('disk', { storageClassName: 'manual' })),
  };
  assert.match(fixesIn(files, 'base/claim.yaml')[0].title, /^Request 1Gi.*also changes it in prod\)$/);
});

test("a fix is not automatic where it would change an overlay's own setting", () => {
  const annotated = (name) => `  annotations:\n    volume.beta.kubernetes.io/storage-class: ${name}\n`;
  const slow = `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n${annotated('slow')}`;
  const files = {
    ...base(claim({ metadata: annotated('fast') })),
    ...overlay('dev'),
    ...overlay('prod', { patches: [{ patch: slow }] }),
  };
  for (const path of ['base/claim.yaml', 'prod/kustomization.yaml'])
    assert.equal(fixAll(project(files).view(uriOf(path))), files[path]);
});

test('no fix writes a key that the chart does not read', () => {
  const disk = documents(
    sc('manual', { provisioner: STATIC }),
    pv('disk', { storageClassName: 'manual', volumeMode: 'Block' }),
  );
  const files = { 'release.yaml': documents(`${release('1Gi')}        storageClass: manual\n`, disk) };
  const service = project(files);
  const [found] = service.diagnose(service.view(uriOf('release.yaml')));
  assert.deepEqual([found.code, found.fixes()], ['claim-cannot-bind', []]);
});
