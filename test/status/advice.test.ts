// Walks all advice, and holds that a step which can cost data says so first and names the safeguard.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { globSync } from 'tinyglobby';
import { KIND_INFO } from '../../server/src/catalog/kinds';
import { KINDS } from '../../server/src/catalog/structure';
import { HELP_PROVIDERS, hover, RULES, statusReport } from '../../server/src/service';
import { open, readJsonLines } from '../support/fixtures';
import { riskyStepsIn, riskyStepsOf, unguarded } from './risky-advice';
import { attachment, claim, event, FINALIZER, live, named, pod, rpc, TIME, volume, yaml } from './support';

const inRepository = (pattern) =>
  globSync(pattern, { cwd: new URL('../..', import.meta.url).pathname, absolute: true });

/** A claim and its volume in every phase, under every policy, deleted or not, and tied to each other or not. */
function* lifecycles() {
  const deletions = [{}, { deletionTimestamp: TIME, finalizers: ['kubernetes.io/pvc-protection'] }];
  const references = [
    undefined,
    { name: 'db' },
    { name: 'db', uid: 'own' },
    { name: 'db', uid: 'old' },
    { name: 'other', uid: 'old' },
  ];
  for (const persistentVolumeReclaimPolicy of ['Retain', 'Delete', 'Recycle'])
    for (const deletion of deletions)
      for (const reference of references)
        for (const [claimPhase, volumePhase] of [
          ['Pending', 'Available'],
          ['Pending', 'Released'],
          ['Bound', 'Bound'],
          ['Lost', 'Released'],
          ['Lost', 'Bound'],
          ['Lost', 'Failed'],
        ])
          yield yaml(
            claim({
              request: '20Gi',
              metadata: { uid: 'own', ...deletion },
              spec: { volumeName: 'pv-1' },
              status: { phase: claimPhase },
            }),
            volume({
              metadata: { uid: 'volume', ...deletion },
              spec: { persistentVolumeReclaimPolicy, claimRef: reference && { namespace: 'shop', ...reference } },
              status: { phase: volumePhase },
            }),
            attachment({ status: { attached: true } }),
          );
}

function* attachFailures() {
  const down = named('v1', 'Node', 'node-a', { status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } });
  for (let errorCode = 1; errorCode <= 16; errorCode++) {
    yield yaml(attachment({ status: { attached: false, attachError: { errorCode } } }));
    const metadata = { deletionTimestamp: TIME, finalizers: [FINALIZER] };
    yield yaml(attachment({ metadata, status: { attached: true, detachError: { errorCode } } }), down);
  }
  const starting = live(pod({ nodeName: 'node-a' }, { phase: 'Pending' }));
  yield yaml(
    starting,
    event(starting, 'FailedAttachVolume', `AttachVolume.Attach failed for volume "pv-1" : ${rpc('InvalidArgument')}`),
  );
}

const INPUTS = [
  ...inRepository(['examples/**/*.yaml', 'test/data/**/*.yaml']).map((path) => readFileSync(path, 'utf8')),
  ...readJsonLines(new URL('../data/reports.jsonl', import.meta.url)).map((report) => report.yaml),
  ...readJsonLines(new URL('../data/status/incidents.jsonl', import.meta.url)).map(({ files }) => files['dump.yaml']),
  ...lifecycles(),
  ...attachFailures(),
].map((text) => open(text));

function assertGuarded(steps, atLeast) {
  assert.deepEqual(unguarded(steps), []);
  assert.ok(new Set(steps.map(({ text }) => text)).size >= atLeast, 'the walk has lost sight of the risky steps');
}

test('the walk tells a guarded step from an unguarded one', () => {
  const verdicts = (text) => riskyStepsIn(text).map(({ isGuarded }) => isGuarded);
  assert.deepEqual(verdicts('To change it, delete and recreate the object.'), [false]);
  assert.deepEqual(verdicts('Delete the claim. That can lose data, so set Retain first.'), [false]);
  assert.deepEqual(verdicts('This can lose data. Remove the finalizer.'), [false]);
  assert.deepEqual(verdicts('This can lose data, so set `Retain` first. Then delete the claim.'), [true]);
  assert.deepEqual(verdicts('Do not delete the claim. The provisioner deletes the disk.'), []);
});

test('the steps of the report', () =>
  assertGuarded(
    INPUTS.flatMap(({ file }) => riskyStepsOf(statusReport([file]))),
    12,
  ));

test('diagnostics and their fixes', () => {
  const diagnostics = INPUTS.flatMap(({ service, file }) => service.diagnose(file));
  const texts = diagnostics.flatMap(({ message, fixes }) => [
    message,
    ...fixes().map(({ title }) => `${message} ${title}`),
  ]);
  assertGuarded([...new Set(texts)].flatMap(riskyStepsIn), 8);
});

test('the descriptions of the rules', () =>
  assertGuarded(
    [...RULES.values()].flatMap(({ summary, description }) => riskyStepsIn(`${summary} ${description}`)),
    2,
  ));

function hoversIn({ file }) {
  const options = { providers: HELP_PROVIDERS, storageOnly: false };
  return file.sourceFile.text
    .split('\n')
    .flatMap((text, line) =>
      [text.search(/[^\s-]/), text.length - 1].flatMap(
        (character) => hover(file, { line, character: Math.max(character, 0) }, options)?.contents.value ?? [],
      ),
    );
}

test('the hover on every status', () => {
  const dumps = INPUTS.filter(({ file }) => /^\s*status:/m.test(file.sourceFile.text));
  const hovers = dumps.flatMap(({ file }) =>
    file.sourceFile.objects.flatMap((object) => {
      const status = object.root.get('status');
      const position = status.present && file.workspace.locate(object, status.keySpan).range.start;
      return (
        (position && hover(file, position, { providers: HELP_PROVIDERS, storageOnly: true })?.contents.value) || []
      );
    }),
  );
  assertGuarded([...new Set(hovers)].flatMap(riskyStepsIn), 8);
});

/** One manifest for each value of each field below `shape`. */
function* valuesOf(shape, values = []) {
  if (shape.kind === 'object') {
    for (const field of shape.type.fields.values())
      for (const value of valuesOf(field.shape, field.values)) yield { [field.name]: value };
  } else if (shape.kind === 'list') for (const value of valuesOf(shape.element, values)) yield [value];
  else yield* values.length > 0 ? values.map(({ value }) => value) : ['x'];
}

test('the hover on every field and value of the kinds that stand for data', () => {
  const kinds = [...KINDS.values()].filter(({ name }) => KIND_INFO.get(name).holdsData || name === 'VolumeAttachment');
  const manifests = kinds.flatMap(({ name, group, type }) =>
    [...valuesOf({ kind: 'object', type })].map((fields) =>
      yaml({ apiVersion: group ? `${group}/v1` : 'v1', kind: name, ...fields }),
    ),
  );
  const hovers = new Set(manifests.flatMap((text) => hoversIn(open(text))));
  assert.ok(hovers.size > 300);
  assertGuarded([...hovers].flatMap(riskyStepsIn), 1);
});
