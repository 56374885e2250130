// With KUBESTOW_EFFORT, the real engine judges every generated edit again, and test/data/pulumi-edits.jsonl is rewritten.
// Without it, engine.suite.ts has a few of them judged, and `npm test` replays the recording.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { engineTools } from '../../scripts/lib/pulumi-engine.mjs';
import { isStoppedByPlan, RECORDED_EDITS } from '../pulumi/previews';
import { readJsonLines } from '../support/fixtures';
import { startStorageCluster } from './support/cluster';
import { generatedEdits, UNFORESEEABLE } from './support/edits';
import { judgeEdit, startProvisioner } from './support/judge-edit';

const skip = process.env.KUBESTOW_EFFORT ? false : 'set KUBESTOW_EFFORT to record the edits again';

describe('every generated edit of a program', { concurrency: 3, skip }, () => {
  const edits = generatedEdits();
  // A run of only some edits keeps the other verdicts.
  const verdicts = new Map(readJsonLines(RECORDED_EDITS).map((verdict) => [verdict.name, verdict]));
  let cluster;
  let stopProvisioner;
  before(async () => {
    engineTools();
    cluster = await startStorageCluster();
    stopProvisioner = await startProvisioner(cluster);
  });
  after(async () => {
    await stopProvisioner?.();
    cluster?.stop();
    const lines = edits.flatMap(({ name }) => (verdicts.has(name) ? `${JSON.stringify(verdicts.get(name))}\n` : []));
    writeFileSync(RECORDED_EDITS, lines.join(''));
  });

  for (const edit of edits) {
    test(edit.name, async (t) => {
      const verdict = await judgeEdit(t, cluster, edit);
      verdicts.set(edit.name, verdict);
      const isCostly = verdict.upFailed || verdict.lostClaims.length > 0;
      assert.equal(isStoppedByPlan(verdict.preview), isCostly && !edit.name.endsWith(UNFORESEEABLE));
    });
  }
});
