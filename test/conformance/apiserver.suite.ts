// Compares our verdicts with a real kube-apiserver's on seeded mutations of valid manifests.
// KUBESTOW_SEED, KUBESTOW_CASES and KUBESTOW_RELEASE (a minor number) choose other cases and servers.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { after, before, test } from 'node:test';
import { stringify } from 'yaml';
import { NEWEST_SERVER, startCluster } from '../../scripts/lib/cluster.mjs';
import { KINDS } from '../../server/src/catalog/structure';
import { SourceFile } from '../../server/src/model/source-file';
import { fixAll } from '../../server/src/service';
import { fileMaker, renderings } from '../properties/fix-texts';
import { diagnose, open } from '../support/fixtures';
import { SEED, seededRandom } from '../support/random';
import { collectionOf, judgeWith } from './apiserver-judge';
import { mutator, VALID } from './apiserver-mutations';
import { workloadMaker } from './apiserver-pods';
import { installSnapshotKinds, needsSnapshotCrds } from './apiserver-snapshots';
import { isSameField } from './blame';
import { unmatchedWarnings } from './warnings';

const CASES = Number(process.env.KUBESTOW_CASES ?? 5000);
const release = Number(process.env.KUBESTOW_RELEASE ?? NEWEST_SERVER);
const isStrict = release >= 25;
const hasCrds = isStrict && !needsSnapshotCrds.skip;

let cluster;
before(async () => {
  cluster = await startCluster({ release });
  if (hasCrds) await installSnapshotKinds(cluster);
});
after(() => cluster?.stop());

const valueAt = (object, path) => path.split('.').reduce((value, key) => value?.[key], object);

/** The gated fields that an object sets to more than nothing, outside lists. */
function gatedPaths(field) {
  const isSet = field.present && !field.empty;
  return isSet && field.spec?.gate && field.shape === field.spec.shape
    ? [field.path, ...field.entries.flatMap(gatedPaths)]
    : field.entries.flatMap(gatedPaths);
}

function misjudgesDrop(yaml, findings, stored) {
  const [{ root, role }] = new SourceFile(yaml).objects;
  if (role !== 'storage' || root.at('metadata.uid').present) return false;
  const said = findings.filter(({ code }) => code === 'dropped-field').map(({ path }) => path);
  const lost = gatedPaths(root).filter((path) => valueAt(stored, path) === undefined);
  return (
    said.some((path) => valueAt(stored, path) !== undefined) ||
    lost.some((path) => !said.some((ours) => isSameField(ours, path)))
  );
}

function disagreement(yaml, findings, verdict) {
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (verdict.accepted && errors.length > 0) return 'false alarm';
  if (!verdict.accepted && errors.length === 0) return 'missed';
  // Older servers garble some of the paths that they blame.
  if (
    release === NEWEST_SERVER &&
    verdict.fields.length > 0 &&
    !errors.some(({ path }) => verdict.fields.some((field) => isSameField(path, field)))
  )
    return 'wrong field';
  if (verdict.accepted && misjudgesDrop(yaml, findings, verdict.stored)) return 'wrong about a dropped field';
  return verdict.accepted && unmatchedWarnings(verdict.warnings, findings).length > 0 ? 'missed warning' : undefined;
}

async function compare(t, count, next) {
  const judge = judgeWith(cluster, VALID);
  const pending = Array.from({ length: count }, next).values();
  const disagreements = [];
  const counts = { accepted: 0, refused: 0 };

  async function work() {
    for (const object of pending) {
      const yaml = stringify(object, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
      // A status without a spec is a patch to us, and a create is the wrong question for a patch.
      if ('status' in object && !('spec' in object)) continue;
      if (!hasCrds && KINDS.get(object.kind)?.custom) continue;
      const findings = diagnose(yaml, { release });
      if (!isStrict && findings.some(({ code }) => code === 'unavailable-field')) continue;
      const verdict = await judge(object);
      counts[verdict.accepted ? 'accepted' : 'refused']++;
      const how = disagreement(yaml, findings, verdict);
      const ours = findings
        .filter(({ severity }) => severity === 'error')
        .map(({ path, message }) => `${path}: ${message}`);
      if (how)
        disagreements.push(
          `${how}: ${JSON.stringify(object)}\n  server: ${verdict.message || verdict.warnings}\n  ours: ${ours.join('; ')}`,
        );
    }
  }
  await Promise.all([work(), work(), work(), work()]);

  t.diagnostic(`the server accepted ${counts.accepted} and refused ${counts.refused}`);
  assert.ok(Math.min(counts.accepted, counts.refused) > count / 5, 'the cases must fall on both sides');
  assert.equal(disagreements.length, 0, disagreements.join('\n'));
}

test(`${CASES} mutations get the verdict of kube-apiserver 1.${release} (seed ${SEED})`, (t) => {
  if (!hasCrds)
    t.diagnostic(
      `the snapshot kinds are left out: ${needsSnapshotCrds.skip || 'the server is too old for their CRDs'}`,
    );
  return compare(t, CASES, mutator(seededRandom(), release, !isStrict));
});

const WORKLOADS = Math.ceil(CASES / 4);
const needsStrict = { skip: !isStrict && 'the server does not refuse unknown fields' };

test(`the volumes and mounts of ${WORKLOADS} workloads get its verdict, too`, needsStrict, (t) =>
  compare(t, WORKLOADS, workloadMaker(seededRandom())),
);

test(
  'apply, fix all, apply: the server accepts every automatic fix of an object that it has',
  { skip: release !== NEWEST_SERVER },
  async (t) => {
    const pairs = Array.from({ length: 1500 }, fileMaker(seededRandom()))
      .filter((text) => !text.includes('{{'))
      .flatMap((text) => {
        const [written, fixed] = [text, fixAll(open(text).file)].map(renderings);
        return written.slice(0, written.length / 4).map((object, index) => [object, fixed[index]]);
      })
      .filter(([written, fixed]) => !isDeepStrictEqual(written, fixed))
      .map((pair, index) =>
        pair.map((object) => ({ ...object, metadata: { ...object.metadata, name: `fixed-${index}` } })),
      );
    const deployable = [];
    // Without strict validation, as Helm applies them.
    for (const pair of pairs)
      if ((await cluster.request('POST', `${collectionOf(pair[0])}?dryRun=All`, pair[0])).ok) deployable.push(pair);
    t.diagnostic(`${deployable.length} of ${pairs.length} fixed objects could be deployed before their fix`);
    assert.ok(deployable.length >= 10);
    for (const side of [0, 1]) {
      const list = { apiVersion: 'v1', kind: 'List', items: deployable.map((pair) => pair[side]) };
      await cluster.kubectl(['apply', '--validate=false', '-f', '-'], JSON.stringify(list));
    }
  },
);
