// Our binder beside a real kube-controller-manager, on seeded cases.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { clusterTools, NEWEST_SERVER, startCluster } from '../../scripts/lib/cluster.mjs';
import { bindingOf } from '../../server/src/cluster/binding/binder';
import { open } from '../support/fixtures';
import { SEED, seededRandom } from '../support/random';
import { documents, pv, pvc } from '../support/storage';
import { eventually } from '../support/waiting';
import { generateCase, LINKS } from './binder-cases';

const CASES = 400;
const CLASSES = '/apis/storage.k8s.io/v1/storageclasses';
const VOLUMES = '/api/v1/persistentvolumes';
const CLAIMS = '/api/v1/namespaces/default/persistentvolumeclaims';

function predict(yaml) {
  const { service, file } = open(yaml, { release: NEWEST_SERVER });
  const binding = bindingOf(file.sourceFile.objects.at(-1), file.lookup);
  const binds = binding.outcome === 'binds';
  return {
    warns: service.diagnose(file).some(({ code }) => code === 'claim-cannot-bind'),
    waitsForPod: binds && binding.waitsForPod,
    volumes: binds ? [binding.volume, ...binding.equals].map(({ name }) => name) : [],
  };
}

/** Applies the cases, volumes first, and returns the volume that each bound claim got. */
async function bindForReal({ request }, cases) {
  const list = async (path) => (await request('GET', path)).body.items;
  const createAll = async (path, texts) => {
    const waiting = texts.map((text) => parse(text));
    const create = async ({ metadata: { deletionTimestamp, ...metadata }, ...body }) => {
      const answer = await request('POST', path, { ...body, metadata });
      assert.ok(answer.ok, answer.body.message);
      if (deletionTimestamp) assert.ok((await request('DELETE', `${path}/${metadata.name}`)).ok);
    };
    await Promise.all(
      Array.from({ length: 8 }, async () => {
        while (waiting.length > 0) await create(waiting.pop());
      }),
    );
  };
  const bound = async () =>
    new Map(
      (await list(CLAIMS))
        .filter(({ status }) => status.phase === 'Bound')
        .map(({ metadata, spec }) => [metadata.name, spec.volumeName]),
    );

  await createAll(
    CLASSES,
    cases.map(({ storageClass }) => storageClass),
  );
  await createAll(
    VOLUMES,
    cases.flatMap(({ volumes }) => volumes),
  );
  await eventually(
    async () => (await sleep(500), (await list(VOLUMES)).every(({ status }) => status.phase !== 'Pending')),
  );
  await createAll(
    CLAIMS,
    cases.map(({ claim }) => claim),
  );

  // The binder takes claims in turn, so once a later one is bound it has seen all before. Repeat until such a round binds nothing else.
  for (let round = 0, before = -1; ; round++) {
    const name = `marker-${round}`;
    await createAll(VOLUMES, [pv(name, { storageClassName: name })]);
    await createAll(CLAIMS, [pvc(name, { storageClassName: name, volumeName: name })]);
    await eventually(
      async () => (await sleep(500), (await request('GET', `${CLAIMS}/${name}`)).body.status.phase === 'Bound'),
    );
    await sleep(3000);
    const now = await bound();
    if (now.size === before + 1) return now;
    before = now.size;
  }
}

test(`the binder agrees with kube-controller-manager on ${CASES} cases from seed ${SEED}`, async (t) => {
  const random = seededRandom();
  const cases = Array.from({ length: CASES }, (_, index) =>
    generateCase(`case-${index}`, LINKS[index % LINKS.length], random),
  );
  const cluster = await startCluster();
  t.after(cluster.stop);
  cluster.launch(join(clusterTools(), 'kube-controller-manager'), [
    `--kubeconfig=${cluster.kubeconfig}`,
    '--controllers=persistentvolume-binder-controller',
    '--leader-elect=false',
    '--bind-address=127.0.0.1',
    '--secure-port=0',
    '--kube-api-qps=1000',
    '--kube-api-burst=1000',
    '--pvclaimbinder-sync-period=3s',
  ]);
  const real = await bindForReal(cluster, cases);

  const disagreements = cases.flatMap(({ name, yaml }) => {
    const ours = predict(yaml);
    const boundTo = real.get(name);
    const agrees = boundTo
      ? !ours.warns && !ours.waitsForPod && ours.volumes.includes(boundTo)
      : ours.warns !== ours.waitsForPod;
    return agrees ? [] : `# bound to ${boundTo}, predicted ${JSON.stringify(ours)}\n${yaml}`;
  });
  assert.equal(disagreements.length, 0, documents(disagreements.slice(0, 3)));
  for (const link of LINKS) {
    const outcomes = cases.filter((one) => one.link === link).map(({ name }) => real.has(name));
    t.diagnostic(`${link}: ${outcomes.filter(Boolean).length} of ${outcomes.length} bound`);
    assert.equal(new Set(outcomes).size, 2, `the cases linked by ${link} all ended alike`);
  }
});
