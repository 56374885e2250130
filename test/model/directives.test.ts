import assert from 'node:assert/strict';
import { test } from 'node:test';
import { directivesIn } from '../../server/src/model/directives';
import { summaries } from '../builds/support';

const read = (text) => directivesIn(text).map(({ directive }) => directive);

test('a comment gives its scope, codes, reason and line', () => {
  assert.deepEqual(directivesIn('a: 1\r\nb: 2 # kubestow: disable-line one, two -- shop/data -- moved\r\n'), [
    { line: 1, directive: { type: 'disable', scope: 'line', codes: ['one', 'two'], reason: 'shop/data -- moved' } },
  ]);
  assert.deepEqual(read('# kubestow: acknowledge shop/a--b, c -- not a patch'), [
    { type: 'acknowledge', names: ['shop/a--b', 'c'], reason: 'not a patch' },
  ]);
  assert.deepEqual(read('#kubestow:disable-file'), [{ type: 'disable', scope: 'file', codes: [], reason: '' }]);
  assert.deepEqual(read('# kubestow: patch, kind=CSINode'), [{ type: 'patch' }, { type: 'kind', kind: 'CSINode' }]);
});

test('what only looks like a directive is none', () => {
  for (const text of ['url: a#kubestow: patch', '# kubestow: disable-lines', '# kubestow: do not patch this'])
    assert.deepEqual(read(text), []);
});

for (const comment of [
  'disable-file tiny-size -- until the next patch release',
  'disable-file tiny-size until the next patch release',
  'kind=PersistentVolumeClaim -- not a patch',
]) {
  test(`"${comment}" does not make a document a patch`, () => {
    const claim = `# kubestow: ${comment}\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: a}\nspec: {volumeMode: Block}\n`;
    assert.match(summaries({ 'claim.yaml': claim }).join(), /missing-field/);
  });
}
