// Edits that a real API server has judged.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { against, restored, since } from '../changes/support';
import { readJsonLines } from '../support/fixtures';

const CASES = readJsonLines(new URL('../data/updates-1.34.jsonl', import.meta.url));
const has = (findings, ...severities) => findings.some(({ severity }) => severities.includes(severity));
const ids = (cases) => cases.map(({ id }) => id);

const fromDump = ({ context, live, after }) => against(`${context}---\n${live}`, after);
const fromGit = ({ context, before }, after) =>
  since({ 'classes.yaml': context, 'app.yaml': before }, { 'classes.yaml': context, 'app.yaml': after });

test('against a dump, an edit is an error exactly where the server refuses it', () => {
  assert.equal(CASES.length, 455);
  assert.deepEqual(ids(CASES.filter((edit) => has(fromDump(edit), 'error') === edit.accepted)), []);
});

test('since a revision, no accepted edit is an error, and every refused edit of what is bound is reported', () => {
  const bound = CASES.filter(({ kind, bound: isBound }) => isBound || kind !== 'PersistentVolumeClaim');
  assert.deepEqual(ids(CASES.filter((edit) => edit.accepted && has(fromGit(edit, edit.after), 'error'))), []);
  assert.deepEqual(
    ids(bound.filter((edit) => !edit.accepted && !has(fromGit(edit, edit.after), 'error', 'warning', 'info'))),
    [],
  );
});

test('the quick fixes undo every refusal', () => {
  const isUndone = (judge, text) => {
    for (let round = 0; round < 8; round++) {
      const error = judge(text).find(({ severity }) => severity === 'error');
      if (!error || error.fixes().length === 0) return !error;
      text = restored(error, { 'app.yaml': text })['app.yaml'];
    }
    return false;
  };
  const refused = CASES.filter(({ accepted }) => !accepted);
  assert.deepEqual(ids(refused.filter((edit) => !isUndone((after) => fromGit(edit, after), edit.after))), []);
  assert.deepEqual(ids(refused.filter((edit) => !isUndone((after) => fromDump({ ...edit, after }), edit.after))), []);
});
