// Our ResourceQuota and LimitRange rules beside a real API server's admission, on seeded cases.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'yaml';
import { startCluster } from '../../scripts/lib/cluster.mjs';
import { SEED, seededRandom } from '../support/random';
import { documents } from '../support/storage';
import { eventually } from '../support/waiting';
import { CLASSES, generateCase, predictRefusals } from './admission-cases';

const CASES = process.env.KUBESTOW_EFFORT ? 600 : 100;

function refuserIn({ ok, body }) {
  if (ok) return undefined;
  if (body.message.includes('exceeded quota')) return 'ResourceQuota';
  assert.match(body.message, /(?:minimum|maximum) storage usage per PersistentVolumeClaim/);
  return 'LimitRange';
}

test(`quotas and limit ranges refuse the claims that we say, in ${CASES} namespaces from seed ${SEED}`, async (t) => {
  const random = seededRandom();
  const cases = Array.from({ length: CASES }, (_, index) => generateCase(`case-${index}`, random));
  const { request, stop } = await startCluster({
    admission: ['ResourceQuota', 'LimitRanger', 'DefaultStorageClass'],
    controllers: ['resourcequota-controller'],
  });
  t.after(stop);
  const create = (text) => {
    const object = parse(text);
    const { namespace } = object.metadata;
    const path = namespace
      ? `/api/v1/namespaces/${namespace}/${object.kind.toLowerCase()}s`
      : '/apis/storage.k8s.io/v1/storageclasses';
    return request('POST', path, object);
  };
  for (const { namespace } of cases) await request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  for (const text of [...CLASSES, ...cases.flatMap(({ limits }) => limits)]) {
    const answer = await create(text);
    assert.ok(answer.ok, answer.body.message);
  }
  // A quota refuses everything until its controller has counted what the namespace holds.
  await eventually(async () => {
    const { items } = (await request('GET', '/api/v1/resourcequotas')).body;
    return items.every(({ spec, status }) => Object.keys(spec.hard).every((key) => status.used?.[key] !== undefined));
  });

  const verdicts = [];
  for (const one of cases) {
    const refused = [];
    for (const text of one.claims) {
      const refuser = refuserIn(await create(text));
      if (refuser) refused.push(`${parse(text).metadata.name} ${refuser}`);
    }
    verdicts.push(refused);
    assert.deepEqual(predictRefusals(one), refused, documents(one.limits, one.claims));
  }
  const refusals = verdicts.flat();
  const byQuota = refusals.filter((refusal) => refusal.endsWith('ResourceQuota')).length;
  t.diagnostic(`${CASES * 4} claims: ${byQuota} refused by a quota, ${refusals.length - byQuota} by a limit range`);
  assert.ok(byQuota > CASES / 4 && refusals.length - byQuota > CASES / 4 && refusals.length < CASES * 3);
  if (process.env.UPDATE_GOLDEN)
    writeFileSync('test/data/admission-1.34.json', `${JSON.stringify({ seed: SEED, verdicts })}\n`);
});
