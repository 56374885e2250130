// Generated edits, applied by the real kubectl to real API servers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KINDS } from '../../server/src/catalog/structure';
import { NEWEST_SERVER, startCluster } from '../../scripts/lib/cluster.mjs';
import { against, since, storageClass, yaml } from '../changes/support';
import { seededRandom } from '../support/random';
import { installSnapshotKinds, needsSnapshotCrds } from './apiserver-snapshots';
import { generateEdits } from './updates-cases';

// 1.25 predates four changes to the rules: late default classes, recovery from expansion, node labels, CSIDriver fields.
const RELEASES = process.env.KUBESTOW_RELEASES?.split(',').map(Number) ?? [NEWEST_SERVER, 25];
const ROUNDS = Number(process.env.KUBESTOW_ROUNDS ?? 24);
const CLASSES = [storageClass('growing', { allowVolumeExpansion: true }), storageClass('fixed')];

function collectionOf({ apiVersion, kind }) {
  const { plural = 'statefulsets', namespaced = true } = KINDS.get(kind) ?? {};
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/${namespaced ? 'namespaces/default/' : ''}${plural}`;
}

/** The names of the objects that the server takes, and what it says of the others. */
async function apply(cluster, objects, ...flags) {
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
  const { stdout, stderr = '' } = await cluster
    .kubectl(['apply', '--validate=false', '-o', 'name', '-f', '-', ...flags], list)
    .then(
      (printed) => ({ stdout: printed }),
      (error) => error,
    );
  return { accepted: new Set(stdout.match(/edit-\d+/g)), stderr };
}

async function bind(cluster, { name, before, capacity }) {
  const patch = (path, body) =>
    cluster.request('PATCH', `${collectionOf(before)}/${name}${path}`, body, 'application/merge-patch+json');
  const { spec } = (await patch('', { spec: { volumeName: before.spec.volumeName || 'disk' } })).body;
  const storage = capacity === 'request' ? spec.resources.requests.storage : capacity;
  const status = {
    phase: 'Bound',
    capacity: { storage },
    currentVolumeAttributesClassName: spec.volumeAttributesClassName,
  };
  assert.ok((await patch('/status', { status })).ok);
}

async function verdicts(cluster) {
  await installSnapshotKinds(cluster);
  await apply(cluster, CLASSES);
  const valid = [];
  for (const edit of generateEdits(seededRandom(), ROUNDS)) {
    const isValid = async (object) => (await cluster.request('POST', `${collectionOf(object)}?dryRun=All`, object)).ok;
    if ((await isValid(edit.before)) && (await isValid(edit.after))) valid.push(edit);
  }
  const created = await apply(
    cluster,
    valid.map(({ before }) => before),
  );
  assert.equal(created.accepted.size, valid.length, created.stderr);
  for (const edit of valid) {
    if (edit.capacity) await bind(cluster, edit);
    edit.live = (await cluster.request('GET', `${collectionOf(edit.before)}/${edit.name}`)).body;
  }
  const { accepted } = await apply(
    cluster,
    valid.map(({ after }) => after),
    '--dry-run=server',
  );
  return valid.map((edit) => ({ ...edit, isAccepted: accepted.has(edit.name) }));
}

const has = (findings, ...severities) => findings.some(({ severity }) => severities.includes(severity));
const describe = ({ before, after, capacity, isAccepted }) => JSON.stringify({ isAccepted, capacity, before, after });

for (const release of RELEASES) {
  test(`1.${release} refuses the edits that are reported as refused`, needsSnapshotCrds, async (t) => {
    const cluster = await startCluster({ release, admission: ['PersistentVolumeClaimResize'] });
    t.after(() => cluster.stop());
    const edits = await verdicts(cluster);
    const refused = edits.filter(({ isAccepted }) => !isAccepted);
    t.diagnostic(`${edits.length} edits, ${refused.length} refused`);
    assert.ok(refused.length > ROUNDS * 5 && edits.length - refused.length > ROUNDS * 5);

    const fromDump = ({ live, after }) => against(yaml(...CLASSES, live), yaml(after), release);
    assert.deepEqual(edits.filter((edit) => has(fromDump(edit), 'error') === edit.isAccepted).map(describe), []);

    // Git takes a claim to be bound, with all that it asked for.
    const assumed = edits.filter(
      ({ before, after, capacity }) =>
        (before.kind !== 'PersistentVolumeClaim' || capacity === 'request') && yaml(before) !== yaml(after),
    );
    const isWrong = ({ before, after, isAccepted }) => {
      const found = since(yaml(...CLASSES, before), yaml(...CLASSES, after), release);
      return isAccepted ? has(found, 'error') : !has(found, 'error', 'warning');
    };
    assert.deepEqual(assumed.filter(isWrong).map(describe), []);
  });
}
