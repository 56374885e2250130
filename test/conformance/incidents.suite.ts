// Incidents made with a real scheduler and controller manager, dumped with kubectl, and explained by the command.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { before, test } from 'node:test';
import { HEALTHY } from './incidents/healthy';
import { stageFor, startControlPlane } from './incidents/stage';
import { STUCK } from './incidents/stuck';

test('dump', async (t) => {
  const cluster = await startControlPlane();
  t.after(cluster.stop);
  const start = Date.now();
  const plays = [...Object.entries(STUCK).map(([name, { play }]) => [name, play]), ...Object.entries(HEALTHY)];
  const results = await Promise.allSettled(plays.map(async ([name, play]) => { await play(await stageFor(cluster, name)); console.log(name, Date.now() - start); }));
  writeFileSync('/tmp/scratch/status/real.yaml', await cluster.kubectl(['get', 'pvc,pv,sc,volumeattachment,pod,sts,node,csinode,csidriver,csistoragecapacity,quota,events', '-A', '-o', 'yaml']));
  assert.deepEqual(results.filter((r) => r.reason).map((r) => r.reason.message), []);
});
