// Keys at the wrong depth, and list items that a stray dash has split.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixAll } from '../../server/src/service';
import { diagnose, fixed, open } from '../support/fixtures';
import { attachment, claim, storageClass } from '../support/manifests';

const under = (entry) => claim({ rest: `      ${entry}\n` });
const withoutModes = (text) => text.replace('  accessModes: [ReadWriteOnce]\n', '');

for (const [name, before, after, advice] of [
  [
    'a class under requests',
    under('storageClassName: fast'),
    claim({ spec: '  storageClassName: fast\n' }),
    /It belongs under spec\.$/,
  ],
  [
    'modes under requests',
    withoutModes(under('accessModes: [ReadWriteMany]')),
    withoutModes(claim({ spec: '  accessModes: [ReadWriteMany]\n' })),
    /It belongs under spec\.$/,
  ],
  [
    'limits under requests',
    under('limits: {storage: 2Gi}'),
    claim({ rest: '    limits: {storage: 2Gi}\n' }),
    /It belongs under spec\.resources\.$/,
  ],
  [
    'a switch under parameters',
    storageClass('parameters:\n  a: b\n  allowVolumeExpansion: true\n'),
    storageClass('parameters:\n  a: b\nallowVolumeExpansion: true\n'),
    /It belongs at the top level\.$/,
  ],
  [
    'attached under spec',
    attachment({ rest: '  attached: true\n' }),
    attachment({ rest: 'status:\n  attached: true\n' }),
    /It belongs under status\.$/,
  ],
]) {
  test(`${name} is told where it belongs, and moves there`, () => {
    const [found, ...others] = diagnose(before);
    assert.deepEqual([found.code, others], ['unknown-field', []]);
    assert.match(found.message, advice);
    assert.equal(fixed(before, 'unknown-field'), after);
    assert.equal(fixAll(open(before).file), before);
  });
}

test('a label that is named like a field only needs its quotes', () => {
  assert.equal(diagnose(claim({ metadata: '  labels:\n    generation: 2\n' }))[0].code, 'wrong-type');
});

const unkeyed = (text) => diagnose(text).filter(({ code }) => code === 'missing-merge-key');

test('a condition that is split into three items has two without their type', () => {
  const conditions =
    '  conditions:\n  - type: Resizing\n  - status: "True"\n  - lastTransitionTime: "2025-01-31T09:00:00Z"\n';
  for (const text of [`status:\n${conditions}`, claim({ rest: `status:\n${conditions}` })]) {
    assert.deepEqual(
      unkeyed(text).map((found) => found.under),
      ['status', 'lastTransitionTime'],
    );
    assert.match(unkeyed(text)[0].message, /has no type, .* replace its dash with a space/);
  }
});

test("a workload's patch needs the keys of its lists, unless it replaces them", () => {
  const patch = (first) =>
    `# kubestow: patch\napiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    volumeMounts: [${first}{name: data, readOnly: true}]\n`;
  assert.match(unkeyed(patch(''))[0].message, /volumeMounts has no mountPath, so kubectl patch refuses it/);
  assert.deepEqual(unkeyed(patch('{$patch: replace}, ')), []);
});
