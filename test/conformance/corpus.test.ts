import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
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

test(
  'checked together, the accepted manifests get the recorded warnings (UPDATE_GOLDEN=1 records them)',
  needsCorpus,
  () => {
    const accepted = filesWith(['accepted']);
    const findings = JSON.parse(
      kubestow(['check', '.', '--format=json', '--kubernetes-version=1.34'], { cwd: CORPUS }).stdout,
    );
    const flagged = (wanted) => {
      const own = findings.filter(({ file, severity }) => severity === wanted && accepted.includes(file));
      return [...new Set(own.map(({ file, code }) => `${file} ${code}`))].sort();
    };
    assert.deepEqual(flagged('error'), []);
    const recorded = new URL('../data/corpus-warnings.txt', import.meta.url);
    if (process.env.UPDATE_GOLDEN) writeFileSync(recorded, `${flagged('warning').join('\n')}\n`);
    assert.deepEqual(flagged('warning'), readFileSync(recorded, 'utf8').trim().split('\n'));
  },
);
