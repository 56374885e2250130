// Lets the real Flux and Argo CD reconcile each scenario. UPDATE_VERDICTS=1 records what they did.
import assert from 'node:assert/strict';
import { judge } from './live/deployment';
import { underEachRelease } from './live/releases';
import { planAgainst } from './plans';
import { generatedScenarios } from './scenarios/generated';
import { tableScenarios } from './scenarios/table';
import { recordVerdict, resultOf } from './verdicts';

/** A race that kept everything is run again, so many times at once. KUBESTOW_EFFORT adds rounds. */
const REPEATS = Array.from({ length: Number(process.env.KUBESTOW_EFFORT ?? 1) }, () => 3);
const scenarios = [...tableScenarios(), ...generatedScenarios()];

async function verdictOn(scenario, controllers) {
  const runs = [await judge(controllers, scenario)];
  const losing = () => runs.find(({ lost }) => lost.length > 0);
  for (const count of scenario.isRace ? REPEATS : []) {
    if (losing()) break;
    runs.push(...(await Promise.all(Array.from({ length: count }, () => judge(controllers, scenario)))));
  }
  return { runs: runs.length, ...(losing() ?? runs[0]) };
}

underEachRelease(scenarios, async (scenario, controllers, release) => {
  const { name, digest, keptBy, expected, isRace } = scenario;
  const verdict = { scenario: name, release, digest, ...(await verdictOn(scenario, controllers)) };
  if (process.env.UPDATE_VERDICTS) recordVerdict(verdict);
  assert.deepEqual(planAgainst(scenario, verdict.lost).missed, []);
  // A race may go the safe way every time.
  if (expected && !isRace) assert.equal(resultOf([verdict]), keptBy === release ? 'kept' : expected);
});
