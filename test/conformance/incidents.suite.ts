// Incidents made with a real scheduler and controller manager, dumped with kubectl, and explained by the command.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { explanationOf, statusSummaries } from '../../server/src/service';
import { riskyStepsOf, unguarded } from '../status/risky-advice';
import { folderWith, kubestow } from '../support/cli';
import { open } from '../support/fixtures';
import { printForms } from './incidents/forms';
import { judgeForms, RECORDED_FORMS } from './incidents/judge-forms';
import { HEALTHY } from './incidents/healthy';
import { testLiveCluster } from './incidents/live-cluster';
import { stageFor, startControlPlane } from './incidents/stage';
import { STUCK_CLAIMS } from './incidents/stuck-claims';
import { STUCK_PODS } from './incidents/stuck-pods';
import { auditLog } from './incidents/users';

const STUCK = { ...STUCK_CLAIMS, ...STUCK_PODS };
const STATE = [
  'pvc',
  'pv',
  'storageclass',
  'volumeattachment',
  'pod',
  'statefulset',
  'resourcequota',
  'node',
  'csinode',
  'csidriver',
  'csistoragecapacity',
];

let cluster, dump, report;
const audit = auditLog();
const stages = new Map();

const get = (kinds, format = 'yaml') => cluster.kubectl(['get', kinds.join(), '--all-namespaces', '-o', format]);

function explain(args, options) {
  const { status, stdout, stderr } = kubestow(['explain', '--format', 'json', ...args], options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** Cluster-scoped objects carry their scenario's name at the start of their own. */
const belongsTo = (scenario) => (object) =>
  object.namespace ? object.namespace === scenario : object.name.startsWith(`${scenario}-`);
const entriesOf = (scenario, { troubled } = report) =>
  troubled.filter((entry) => [entry, ...entry.affected].some(belongsTo(scenario)));
const label = ({ kind, name }) => (kind === 'VolumeAttachment' ? kind : `${kind} ${name}`);
const outline = ({ troubled }) =>
  troubled
    .map((entry) => `${entry.state} ${entry.namespace} ${label(entry)}: ${entry.problems.map(({ code }) => code)}`)
    .sort();

before(async () => {
  cluster = await startControlPlane(audit.flags);
  const plays = [...Object.entries(STUCK).map(([name, { play }]) => [name, play]), ...Object.entries(HEALTHY)];
  await Promise.all(
    plays.map(async ([name, play]) => {
      stages.set(name, await stageFor(cluster, name));
      await play(stages.get(name));
    }),
  );
  dump = await get([...STATE, 'events']);
  report = explain([], { input: dump });
});
after(() => {
  cluster?.stop();
  audit.remove();
});

for (const [scenario, { subject, code, cause, affected = [] }] of Object.entries(STUCK)) {
  test(`stuck: ${scenario}`, () => {
    const entries = entriesOf(scenario);
    assert.deepEqual(
      entries.map((entry) => [
        entry.state,
        label(entry),
        entry.problems.map((problem) => problem.code),
        entry.affected.map(label).sort(),
      ]),
      [['stuck', subject, [code], affected.toSorted()]],
    );
    assert.match(entries[0].problems[0].cause, cause);
  });
}

for (const scenario of Object.keys(HEALTHY))
  test(`healthy: ${scenario}`, () => assert.deepEqual(entriesOf(scenario), []));

test('there is no other entry', () => assert.equal(report.troubled.length, Object.keys(STUCK).length));

test('every step that can cost data says so first', () => assert.deepEqual(unguarded(riskyStepsOf(report)), []));

test('the lens, the map and check agree with the report', () => {
  const { service, file } = open(dump);
  const told = new Set(report.troubled.flatMap((entry) => [entry, ...entry.affected].map(({ line }) => line)));
  const lineOf = (object) => file.workspace.locate(object, object.root.keySpan).range.start.line + 1;
  const marked = [...statusSummaries(file)].filter(({ state }) => state !== 'healthy');
  assert.deepEqual(new Set(marked.map(({ objectLine }) => objectLine)), told);
  // The map colours a box by its explanation, or by a warning on it.
  assert.deepEqual(
    new Set(file.sourceFile.objects.filter((object) => explanationOf(file, object)?.state === 'stuck').map(lineOf)),
    told,
  );
  const warnings = service.diagnose(file).filter(({ severity }) => severity === 'warning' || severity === 'error');
  assert.deepEqual(
    warnings.filter(({ objects }) => !told.has(lineOf(objects[0].owner ?? objects[0]))).map(({ message }) => message),
    [],
  );
  const warned = new Set(warnings.map(({ objects }) => lineOf(objects[0])));
  assert.deepEqual(
    report.troubled.filter((entry) => ![entry, ...entry.affected].some(({ line }) => warned.has(line))),
    [],
  );
});

test('the causes are the same from JSON, with the newer Events, and one kind to a file', async (t) => {
  const files = {};
  for (const kind of [...STATE, 'events.events.k8s.io']) files[`${kind}/dump.json`] = await get([kind], 'json');
  assert.deepEqual(outline(explain(Object.keys(files), { cwd: folderWith(t, files) })), outline(report));
});

test('every incident is still stuck once its Events have expired', async () => {
  const expired = explain([], { input: await get(STATE) });
  const changed = outline(expired).filter((line) => !outline(report).includes(line));
  assert.deepEqual(changed, ['stuck ephemeral-quota Pod app: pod-unschedulable']);
  assert.equal(expired.troubled.length, report.troubled.length);
});

test("each of kubectl's other forms gives the dump's cause or none", async (t) => {
  const printed = await printForms(cluster);
  if (process.env.UPDATE_GOLDEN) writeFileSync(RECORDED_FORMS, `${JSON.stringify(printed, undefined, 2)}\n`);
  await judgeForms(t, printed);
});

test('--cluster', (t) => testLiveCluster(t, cluster, audit, report));

/** Runs a suggested command as a shell would read it. Its words hold no quotes of their own. */
const run = (command) =>
  cluster.kubectl(
    command
      .match(/'[^']*'|\S+/g)
      .slice(1)
      .map((word) => word.replaceAll("'", '')),
  );

test('from the claims alone, the suggested command fetches what shows the cause', async () => {
  const claims = explain([], { input: await get(['pvc']) });
  for (const scenario of ['missing-class', 'no-cpu', 'no-driver', 'class-topology']) {
    const [entry] = entriesOf(scenario, claims);
    assert.equal(entry.state, 'waiting');
    const fetched = explain([], { input: await run(entry.problems[0].next[0].command) });
    assert.equal(entriesOf(scenario, fetched)[0].problems[0].code, STUCK[scenario].code);
  }
});

test('the suggested commands make the claims bind', async () => {
  for (const scenario of ['named-released', 'restored']) {
    for (const { command } of entriesOf(scenario)[0].problems[0].next) await run(command);
    const stage = stages.get(scenario);
    await stage.phase(stage.claim('data'), 'Bound');
  }
});
