import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CORPUS, diagnose, needsCorpus, readJsonLines } from '../support/fixtures';

const errorsIn = (file, release) => diagnose(readFileSync(join(CORPUS, file), 'utf8'), { release }).filter(({ severity }) => severity === 'error');
const filesWith = (wanted) => readJsonLines(join(CORPUS, 'verdicts.jsonl')).filter(({ verdict }) => wanted.includes(verdict)).map(({ file }) => file);

test('real manifests that the server accepts, and templates, get no error', needsCorpus, () => {
  const files = filesWith(['accepted', 'template']);
  assert.ok(files.length > 200);
  assert.deepEqual(files.filter((file) => errorsIn(file, 34).length + errorsIn(file).length > 0), []);
});

test('real manifests that the server refuses get one', needsCorpus, () => {
  const files = filesWith(['refused']);
  assert.ok(files.length > 20);
  assert.deepEqual(files.filter((file) => errorsIn(file, 34).length === 0), []);
});

test('the schemas know every field of the upstream fixtures', needsCorpus, () => {
  const files = filesWith(['refused']).filter((file) => file.startsWith('kubernetes-api/'));
  assert.ok(files.length > 10);
  assert.deepEqual(files.flatMap((file) => errorsIn(file).filter(({ code }) => /unknown-field|unavailable-field|wrong-type/.test(code))), []);
});
