// Holds `kubestow plan` to what the real Flux and Argo CD did.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planAgainst } from './plans';
import { generatedScenarios } from './scenarios/generated';
import { tableScenarios } from './scenarios/table';
import { readVerdicts, resultOf } from './verdicts';

const ALL_VERDICTS = readVerdicts();

function replayed(scenario) {
  const { name, digest, expected } = scenario;
  const verdicts = ALL_VERDICTS.filter((verdict) => verdict.scenario === name);
  const isRecorded = verdicts.length > 0 && verdicts.every((verdict) => verdict.digest === digest);
  const lost = verdicts.flatMap((verdict) => verdict.lost);
  return { name, expected, isRecorded, result: resultOf(verdicts), ...planAgainst(scenario, lost) };
}

const table = tableScenarios().map(replayed);
const generated = generatedScenarios().map(replayed);
const all = [...table, ...generated];
const names = (cases) => cases.map(({ name }) => name);

test('every scenario has a verdict on its present files. If not, run test:controllers with UPDATE_VERDICTS=1', () => {
  assert.deepEqual(names(all.filter(({ isRecorded }) => !isRecorded)), []);
  assert.deepEqual(names(table.filter(({ result, expected }) => result !== expected)), []);
});

test('the plan stops at every claim that the controllers lost', () => {
  assert.deepEqual(
    all.flatMap(({ name, missed }) => missed.map((claim) => `${name}: ${claim}`)),
    [],
  );
});

test('the plan stops every row of the table that fails to apply, and none that is kept', () => {
  assert.deepEqual(names(table.filter(({ result, isStopped }) => isStopped === (result === 'kept'))), []);
});

test('the plan stops at most 3% of the generated edits that keep everything', (context) => {
  const kept = generated.filter(({ result }) => result === 'kept');
  const stopped = names(kept.filter(({ isStopped }) => isStopped));
  const lost = generated.filter(({ result }) => result === 'lost');
  context.diagnostic(
    `Of ${generated.length} edits, ${lost.length} lose a claim. ${stopped.length} of the ${kept.length} that keep everything are stopped.`,
  );
  assert.ok(stopped.length <= kept.length * 0.03, stopped.join('\n'));
});
