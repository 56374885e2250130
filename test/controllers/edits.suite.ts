// Lets the real Flux and Argo CD reconcile each scenario. UPDATE_VERDICTS=1 records what they did.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { RELEASES, startControllers } from './live/controllers';
import { judge } from './live/deployment';
import { generatedScenarios } from './scenarios/generated';
import { tableScenarios } from './scenarios/table';
import { recordVerdict, resultOf } from './verdicts';

const RUNS_OF_A_RACE = 6;
const scenarios = [...tableScenarios(), ...generatedScenarios()];

async function verdictOn(scenario, controllers) {
  for (let runs = 1; ; runs++) {
    const verdict = await judge(controllers, scenario);
    if (verdict.lost.length > 0 || !scenario.isRace || runs === RUNS_OF_A_RACE) return { runs, ...verdict };
  }
}

for (const release of RELEASES) {
  // A scenario mostly waits, so many run at once.
  describe(release.name, { concurrency: 16 }, () => {
    let controllers;
    before(async () => (controllers = await startControllers(release)));
    after(() => controllers?.stop());

    for (const scenario of scenarios) {
      const { name, digest, tool, onlyOn = release.name, keptBy, expected } = scenario;
      if (tool !== release.tool || onlyOn !== release.name) continue;
      test(name, async () => {
        const verdict = { scenario: name, release: release.name, digest, ...(await verdictOn(scenario, controllers)) };
        if (process.env.UPDATE_VERDICTS) recordVerdict(verdict);
        if (expected) assert.equal(resultOf([verdict]), keptBy === release.name ? 'kept' : expected);
      });
    }
  });
}
