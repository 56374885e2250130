// Previews and stack exports that the real engine has printed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { generatedEdits, UNFORESEEABLE } from '../engine/support/edits';
import { diagnose, open, readJsonLines } from '../support/fixtures';
import { attemptPlan, isStoppedByPlan, planOfPreview, RECORDED_EDITS } from './previews';
import { readFixture } from './support';

const recorded = readJsonLines(RECORDED_EDITS);
const previewOf = (name) => structuredClone(recorded.find((edit) => edit.name === name).preview);
const sample = (name) => readFixture(`../data/previews/${name}.json`);
const stopsOf = (preview) => planOfPreview(preview).entries.filter(({ verdict }) => verdict === 'stop');
const commandsOf = ({ route }) => route.steps.flatMap(({ commands = [] }) => commands);

test('a plan stops exactly where pulumi up then failed or cost a claim', () => {
  assert.deepEqual(
    recorded.map(({ name }) => name),
    generatedEdits().map(({ name }) => name),
  );
  assert.deepEqual(
    recorded.filter(({ preview }) => isStoppedByPlan(preview)).map(({ name }) => name),
    recorded
      .filter(({ name, upFailed, lostClaims }) => (upFailed || lostClaims.length > 0) && !name.endsWith(UNFORESEEABLE))
      .map(({ name }) => name),
  );
});

test('a growth whose class is outside the stack is said to be not judged', () => {
  const misses = recorded.filter(({ name }) => name.endsWith(UNFORESEEABLE));
  assert.equal(misses.length, 2);
  for (const { preview } of misses) {
    const { verdict, reasons } = planOfPreview(preview).entries.find(({ action }) => action === 'not-judged');
    assert.equal(verdict, 'warning');
    assert.match(reasons[0], /does not check that the class allows expansion/);
  }
});

test('a renamed resource is said to be deleted, with the alias that the engine accepted', () => {
  const [entry, ...others] = stopsOf(previewOf('logical-name'));
  assert.deepEqual([entry.action, entry.name, entry.size, others], ['deleted', 'orders', '10Gi', []]);
  const { after } = generatedEdits().find(({ name }) => name === 'logical-name-alias');
  assert.deepEqual(commandsOf(entry), [
    `aliases: ${JSON.stringify(JSON.parse(after).resources.orders.options.aliases)}`,
  ]);
});

test("an entry points at the program's line, and its remedy is in the program's language", () => {
  const preview = previewOf('logical-name');
  const { newState } = preview.steps.find(({ op }) => op === 'create');
  newState.sourcePosition = 'project:///venv/lib/site-packages/pulumi/resource.py#9';
  newState.stackTrace = [{ sourcePosition: 'project:///app/__main__.py#12,5' }];
  const [entry] = stopsOf(preview);
  assert.deepEqual(commandsOf(entry), ['aliases=[pulumi.Alias(name="orders")]']);
  assert.deepEqual([entry.place.uri, entry.place.line], ['file:///project/app/__main__.py', 12]);
  const [refused] = stopsOf(sample('preview-typescript-secret'));
  assert.deepEqual([refused.action, refused.place.uri, refused.place.line], ['refused', 'file:///project/index.ts', 4]);
});

test('a replacement names its cause, and the option that avoids it', () => {
  const [entry] = stopsOf(sample('preview-replace-access-modes'));
  assert.deepEqual([entry.action, commandsOf(entry)[0]], ['recreated', 'ignoreChanges: ["spec.accessModes"]']);
  assert.match(entry.reasons.join(' '), /spec.accessModes\[0\].*--skip-preview/);
});

test('a replacement that the command line asks for is not put down to a field', () => {
  const [entry] = stopsOf(sample('replace-flag'));
  assert.match(entry.reasons[0], /because --replace/);
  assert.deepEqual(commandsOf(entry), ['retainOnDelete: true']);
});

test('the remedy for a resource of a ConfigGroup or a Chart is one that the program can apply', () => {
  const entryOf = (claim) => stopsOf(sample('group-renamed')).find(({ name }) => name === claim);
  assert.match(entryOf('grouped').route.steps[0].text, /resourcePrefix of "group2" to "group"/);
  assert.match(commandsOf(entryOf('chart')).join('\n'), /^pulumi state delete \S+$/);
});

test("a new name, path or namespace in Flux's own resources stops the plan, unless they are suspended", () => {
  const preview = JSON.parse(sample('flux-moved'));
  const fluxStops = () => stopsOf(preview).filter(({ kind }) => kind !== 'Release');
  assert.deepEqual(
    fluxStops()
      .map(({ reasons }) => /changes (.*), which/.exec(reasons[0])[1])
      .sort(),
    ['spec.path and spec.targetNamespace', 'spec.releaseName'],
  );
  for (const { urn, newState } of preview.steps) if (urn.includes('fluxcd.io')) newState.inputs.spec.suspend = true;
  assert.deepEqual(fluxStops(), []);
});

test('other edits of an Application are a warning if they change what it deploys, and else nothing', () => {
  const urn = 'urn:pulumi:dev::shop::kubernetes:argoproj.io/v1alpha1:Application::shop';
  const stateOf = (source) => ({
    type: urn.split('::')[2],
    inputs: { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'shop' }, spec: { source } },
  });
  const verdictOf = (source) =>
    planOfPreview({ steps: [{ op: 'update', urn, oldState: stateOf({}), newState: stateOf(source) }] }).entries[0]
      ?.verdict;
  const edits = [
    { helm: { releaseName: 'other' } },
    { targetRevision: 'v2' },
    { helm: { values: 'a: b' } },
    { helm: { valuesObject: { route: { path: '/' } } } },
  ];
  assert.deepEqual(edits.map(verdictOf), ['stop', 'warning', 'warning', undefined]);
});

test('an ApplicationSet stops the plan when it goes, or loses an entry', () => {
  const urn = 'urn:pulumi:dev::shop::kubernetes:argoproj.io/v1alpha1:ApplicationSet::shops';
  const stateOf = (...apps) => ({
    type: urn.split('::')[2],
    inputs: {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'ApplicationSet',
      metadata: { name: 'shops' },
      spec: { generators: [{ list: { elements: apps.map((app) => ({ app })) } }] },
    },
  });
  const stops = (op, newState) => isStoppedByPlan({ steps: [{ op, urn, oldState: stateOf('a', 'b'), newState }] });
  assert.deepEqual(
    [stops('delete'), stops('update', stateOf('a')), stops('update', stateOf('a', 'b', 'c'))],
    [true, true, false],
  );
});

test("a release's values are not passed over where its chart has only an operator's resource", () => {
  const preview = previewOf('release-without-claim');
  const { outputs } = preview.steps.find(({ op }) => op === 'update').oldState;
  const stopsWith = (kind) => {
    outputs.resourceNames = { [kind]: ['shop/wiki'] };
    return isStoppedByPlan(preview);
  };
  assert.deepEqual(['Cluster.postgresql.cnpg.io/postgresql.cnpg.io/v1', 'ConfigMap/v1'].map(stopsWith), [true, false]);
});

test('the failure of a resource with a secret value names the field, and not the value', () => {
  const { reasons } = stopsOf(sample('secrets-refused')).find(({ name }) => name === 'extra');
  assert.match(reasons[0], /spec.volumeMode: Unsupported value\. /);
});

test('the policy decides what is said of the data, where the preview shows it', () => {
  const preview = previewOf('static-claim-removal');
  const volume = previewOf('volume-policy').steps.find(({ op }) => op === 'update');
  volume.oldState.outputs.metadata.name = preview.steps.find(
    ({ op }) => op === 'delete',
  ).oldState.outputs.spec.volumeName;
  const dataWith = (...steps) =>
    stopsOf({ ...preview, steps: [...preview.steps.filter(({ op }) => op === 'delete'), ...steps] })[0].data;
  assert.deepEqual(
    [dataWith(), dataWith({ ...volume, op: 'same', newState: volume.oldState }), dataWith(volume)],
    ['may-be-lost', 'retained', 'lost'],
  );
});

test("an operator's resource is judged as its manifest would be", () => {
  const urn = 'urn:pulumi:dev::shop::kubernetes:postgresql.cnpg.io/v1:Cluster::orders';
  const stateOf = (size, more) => ({
    type: urn.split('::')[2],
    inputs: {
      apiVersion: 'postgresql.cnpg.io/v1',
      kind: 'Cluster',
      metadata: { name: 'orders', namespace: 'shop' },
      spec: { instances: 2, storage: { size }, ...more },
    },
  });
  const entriesOf = (op, newState) =>
    planOfPreview({ steps: [{ op, urn, oldState: stateOf('10Gi'), newState }] }).entries;
  const stops = (...step) => entriesOf(...step).some(({ verdict }) => verdict === 'stop');
  const updates = [stateOf('20Gi'), stateOf('[secret]'), stateOf('10Gi', { instances: 3 }), stateOf('5Gi')];
  assert.deepEqual(
    updates.map((state) => stops('update', state)),
    [false, false, false, true],
  );
  assert.match(entriesOf('delete')[0].reasons[0], /Its claims go with it: orders-1 \(10Gi\)/);
});

test('a loss can be acknowledged by name, and a failure cannot', () => {
  const verdictsOf = (name) => attemptPlan(sample(name), ['shop/orders']).plan.entries.map(({ verdict }) => verdict);
  assert.deepEqual(['preview-replace-name', 'preview-replace-access-modes'].map(verdictsOf), [
    ['acknowledged'],
    ['stop'],
  ]);
});

test('a preview that fails for another reason is no all-clear', () => {
  const { plan, isCutShort } = attemptPlan({
    diagnostics: [{ severity: 'error', message: 'error: index.ts(3,1): no such name\n' }],
    duration: 1,
  });
  assert.ok(isCutShort);
  assert.match(plan.gaps.map(({ text }) => text).join(' '), /no such name.*may lack steps/);
});

test('what is no preview is refused with its cause, and a preview as an editor saves it is read', () => {
  const text = JSON.stringify(previewOf('removal'), undefined, 2);
  assert.match(attemptPlan(sample('stack-export')).message, /stack export, which holds no edit/);
  assert.match(attemptPlan(text.slice(0, 900)).message, /not whole JSON/);
  assert.match(attemptPlan('').message, /not a Pulumi preview/);
  assert.ok(isStoppedByPlan(`\uFEFF${text.replaceAll('\n', '\r\n')}`));
});

test('the rules see the objects of a preview, but not its unknown and secret values', () => {
  const codesIn = (text) =>
    diagnose(text)
      .filter(({ severity }) => severity === 'error')
      .map(({ code }) => code);
  const text = sample('preview-typescript-secret');
  assert.deepEqual(codesIn(text), ['invalid-quantity']);
  const shown = '{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\\"hunter2\\""}';
  for (const value of ['"04da6b54-80e4-46f7-96ec-b56ff0331ba9"', '"[secret]"', shown])
    assert.deepEqual(codesIn(text.replace('"10GB"', value).replace('["ReadWriteOnce"]', value)), []);
});

test('an export gives its objects as the cluster returned them', () => {
  const { objects } = open(sample('stack-export')).file.sourceFile;
  const claim = objects.find(({ kind }) => kind === 'PersistentVolumeClaim');
  assert.deepEqual([claim.namespace, claim.root.at('status.phase').string], ['shop', 'Bound']);
  assert.deepEqual(
    diagnose(sample('stack-export')).filter(({ severity }) => severity === 'error'),
    [],
  );
});
