// Lets the real Flux and Argo CD reconcile each scenario. UPDATE_VERDICTS=1 records what they did.
import assert from 'node:assert/strict';
import { judge } from './live/deployment';
import { underEachRelease } from './live/releases';
import { generatedScenarios } from './scenarios/generated';
import { tableScenarios } from './scenarios/table';
import { recordVerdict, resultOf } from './verdicts';

const RUNS_OF_A_RACE = 4;
const scenarios = [...tableScenarios(), ...generatedScenarios()];

async function verdictOn(scenario, controllers) {
  for (let runs = 1; ; runs++) {
    const verdict = await judge(controllers, scenario);
    if (verdict.lost.length > 0 || !scenario.isRace || runs === RUNS_OF_A_RACE) return { runs, ...verdict };
  }
}

underEachRelease(scenarios, async (scenario, controllers, release) => {
  const { name, digest, keptBy, expected } = scenario;
  const verdict = { scenario: name, release, digest, ...(await verdictOn(scenario, controllers)) };
  if (process.env.UPDATE_VERDICTS) recordVerdict(verdict);
  if (expected) assert.equal(resultOf([verdict]), keptBy === release ? 'kept' : expected);
});
