import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { kubestow } from '../support/cli';
import { CORPUS, diagnose, needsCorpus, readJsonLines } from '../support/fixtures';

const errorsIn = (file, release) =>
  diagnose(readFileSync(join(CORPUS, file), 'utf8'), { release }).filter(({ severity }) => severity === 'error');
const filesWith = (wanted) =>
  readJsonLines(join(CORPUS, 'verdicts.jsonl'))
    .filter(({ verdict }) => wanted.includes(verdict))
    .map(({ file }) => file);

test('real manifests that the server accepts, and templates, get no error', needsCorpus, () => {
  const files = filesWith(['accepted', 'template']);
  assert.ok(files.length > 200);
  assert.deepEqual(
    files.filter((file) => errorsIn(file, 34).length + errorsIn(file).length > 0),
    [],
  );
});

test('real manifests that the server refuses get one', needsCorpus, () => {
  const files = filesWith(['refused']);
  assert.ok(files.length > 20);
  assert.deepEqual(
    files.filter((file) => errorsIn(file, 34).length === 0),
    [],
  );
});

test('the schemas know every field of the upstream fixtures', needsCorpus, () => {
  const files = filesWith(['refused']).filter((file) => file.startsWith('kubernetes-api/'));
  assert.ok(files.length > 10);
  assert.deepEqual(
    files.flatMap((file) =>
      errorsIn(file).filter(({ code }) => /unknown-field|unavailable-field|wrong-type/.test(code)),
    ),
    [],
  );
});

test('checked together, under a tenth of the accepted manifests get a warning', needsCorpus, () => {
  const accepted = filesWith(['accepted']);
  const findings = JSON.parse(
    kubestow(['check', '.', '--format=json', '--kubernetes-version=1.34'], { cwd: CORPUS }).stdout,
  );
  const flagged = (wanted) =>
    accepted.filter((file) => findings.some((found) => found.file === file && found.severity === wanted));
  assert.deepEqual(flagged('error'), []);
  assert.ok(flagged('warning').length < accepted.length / 10, flagged('warning').join('\n'));
});
