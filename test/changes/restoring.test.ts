// The fix that undoes an edit changes what its title says, and nothing else.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { kustomization, pvc } from '../support/storage';
import { restored, since } from './support';

const BASE = { 'base/kustomization.yaml': 'resources: [claim.yaml]\n', 'base/claim.yaml': pvc('data') };
const target = { kind: 'PersistentVolumeClaim' };
const mergePatch = (size, note) =>
  `kind: PersistentVolumeClaim\nmetadata:\n  name: data\n  labels: {note: ${note}}\nspec:\n  storageClassName: fast\n  resources:\n    requests:\n      storage: ${size}\n`;
const overlay = (...patches) => ({
  ...BASE,
  'prod/kustomization.yaml': kustomization({ resources: ['../base'], patches }),
});
const shrinkIn = (before, after) => since(before, after).find(({ code }) => code === 'claim-shrinks');

const FORMS = {
  'an inline merge patch': (size, note) => overlay({ target, patch: mergePatch(size, note) }),
  'an inline JSON patch': (size, note) =>
    overlay({
      target,
      patch: `- op: replace\n  path: /spec/resources/requests/storage\n  value: ${size}\n- op: add\n  path: /metadata/labels\n  value: {note: ${note}}\n`,
    }),
  'a patch file': (size, note) => ({
    ...overlay({ target, path: 'size.yaml' }),
    'prod/size.yaml': mergePatch(size, note),
  }),
};

for (const [form, files] of Object.entries(FORMS)) {
  test(`in ${form}, only the size goes back`, () => {
    const after = files('2Gi', 'new');
    const finding = shrinkIn(files('8Gi', 'old'), after);
    assert.equal(finding.fixes()[0].title, 'Restore 8Gi, as in HEAD');
    assert.deepEqual(restored(finding, after), files('8Gi', 'new'));
  });
}

test('where a patch was dropped, the base that another overlay shares is left alone', () => {
  const staging = { 'staging/kustomization.yaml': 'resources: [../base]\nnamespace: staging\n' };
  const patch = '- {op: replace, path: /spec/resources/requests/storage, value: 8Gi}\n';
  const before = { ...overlay({ target, patch }), ...staging };
  const after = { ...overlay(), ...staging };
  assert.deepEqual(restored(shrinkIn(before, after), after), before);
});
