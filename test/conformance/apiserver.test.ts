// The recorded verdicts of kube-apiserver 1.34.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose, readJsonLines } from '../support/fixtures';
import { isSameField } from './blame';
import { unmatchedWarnings } from './warnings';

const cases = readJsonLines(new URL('../data/apiserver-1.34.jsonl', import.meta.url)).map((recorded) => {
  const findings = diagnose(recorded.yaml, { release: 34 });
  return { ...recorded, findings, errors: findings.filter(({ severity }) => severity === 'error') };
});
const idsOf = (selected) => selected.map(({ id }) => id);

test('no accepted manifest gets an error', () => {
  assert.deepEqual(idsOf(cases.filter(({ accepted, errors }) => accepted && errors.length > 0)), []);
});

test('every refused manifest gets one, except for two that await a substitution', () => {
  assert.deepEqual(idsOf(cases.filter(({ accepted, errors }) => !accepted && errors.length === 0)), [
    'pvc/quantity-type/5',
    'sc/yaml-syntax/6',
  ]);
});

test('an error is on a field that the server blames', () => {
  const isBlamed = ({ path }, fields) => fields.some((field) => isSameField(path, field));
  // The server stops at its first failing stage. Status and a snapshot's cross-field rules come later.
  const isOfLaterStage = ({ path }, kind) =>
    path.startsWith('status.') || (kind === 'VolumeSnapshotContent' && /^spec\.(source|volumeSnapshotRef)/.test(path));
  const misplaced = cases.filter(
    ({ kind, fields, errors }) =>
      fields.length > 0 && errors.some((error) => !isBlamed(error, fields) && !isOfLaterStage(error, kind)),
  );
  assert.deepEqual(idsOf(misplaced), []);

  const unblamed = cases.filter(
    ({ fields, errors }) => fields.length > 0 && errors.length > 0 && !errors.some((error) => isBlamed(error, fields)),
  );
  // A status without a spec is a patch to us.
  assert.deepEqual(idsOf(unblamed), ['content/multi-fault/2']);
});

test("the server's warnings are ours, except where it calls a whole size fractional", () => {
  const warned = cases.filter(({ accepted, warnings }) => accepted && warnings.length > 0);
  assert.ok(warned.length > 20);
  assert.deepEqual(
    warned.flatMap(({ warnings, findings }) => unmatchedWarnings(warnings, findings)),
    [],
  );
});

test('no value gets two errors, and every error underlines something', () => {
  const isRepeated = ({ errors }) => new Set(errors.map(({ path }) => path)).size < errors.length;
  assert.deepEqual(idsOf(cases.filter(isRepeated)), []);
  assert.deepEqual(idsOf(cases.filter(({ errors }) => errors.some(({ under }) => under === ''))), []);
});
