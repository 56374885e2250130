// A screen may only spare work: it must let through all that a later step would accept.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KINDS } from '../../server/src/catalog/structure';
import { DECLARING_WORDS, EDITING_WORDS, KEY_OR_KIND_WORDS } from '../../server/src/model/storage-words';
import { SourceFile } from '../../server/src/service';
import { filesIn } from '../builds/support';

const storageIn = (text, options) =>
  new SourceFile(text, options).objects.filter(({ kindSpec }) => kindSpec).map(({ kind, name }) => `${kind} ${name}`);

test('the barest manifest of each storage kind passes every screen', () => {
  for (const [kind, { versions }] of KINDS) {
    const text = `apiVersion: ${versions[0].apiVersion}\nkind: ${kind}\nmetadata:\n  name: a\n`;
    assert.deepEqual(storageIn(text, {}), [`${kind} a`]);
    assert.match(kind, KEY_OR_KIND_WORDS);
    assert.match(text, DECLARING_WORDS);
    assert.match(text, EDITING_WORDS);
  }
});

test('the screens lose no storage object that parsing everything finds', () => {
  const files = Object.entries(filesIn('test/data')).filter(([path]) => path.endsWith('.yaml'));
  assert.ok(files.length > 100);
  for (const [path, text] of files) assert.deepEqual(storageIn(text, {}), storageIn(text, { everything: true }), path);
});
