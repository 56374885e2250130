import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isStopped } from '../../server/src/service';
import { SEED, seededRandom } from '../support/random';
import { claimNamesOf, edited, filesOf, fleet } from './fleets';
import { claim, plan, since, yaml } from './support';

const random = seededRandom();
const pick = (list) => list[Math.floor(random() * list.length)];

const EDITS = Array.from({ length: 40 * Number(process.env.KUBESTOW_EFFORT ?? 1) }, () => {
  const original = fleet(pick);
  const before = filesOf(original);
  const after = filesOf(edited(original, pick));
  return { original, before, after, planned: plan(before, after) };
});

const nameOf = ({ namespace, name }) => `${namespace}/${name}`;
const linesOf = ({ entries }) =>
  entries.map((entry) => `${nameOf(entry)} ${entry.action} ${entry.data} ${entry.verdict}`).sort();
const edit = (files, path, change) => ({ ...files, [path]: change(files[path]) });
const anyPath = (files) => pick(Object.keys(files));
const inClaims = (files, change) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      /^kind: PersistentVolumeClaim$/m.test(text) ? change(text) : text,
    ]),
  );
const withNamesake = (files) => ({ ...files, 'fixtures/data.yaml': yaml(claim('data', { size: '9Gi' })) });
const withOldComment = (files) =>
  inClaims(files, (text) => `# kubestow: acknowledge shop/data\n# kubestow: disable-file storage-removed\n${text}`);
const withUnknownKey = (files) => inClaims(files, (text) => text.replace('\nspec:\n', '\nspec:\n  colour: blue\n'));

const UNRELATED = {
  'settings with comments': (before, after) => [before, { ...after, '.vscode/settings.json': '{ // a\n"b": [,\n' }],
  'a broken file': (before, after) => [before, { ...after, 'ansible/site.yaml': 'a: "{% if\n- b: [\n' }],
  'a comment': (before, after) => [before, edit(after, anyPath(after), (text) => `# a patch, disabled\n${text}`)],
  'other line ends': (before, after) => [before, edit(after, anyPath(after), (text) => text.replaceAll('\n', '\r\n'))],
  'a comment that was there': (before, after) => [withOldComment(before), withOldComment(after)],
  'an unknown key': (before, after) => [withUnknownKey(before), withUnknownKey(after)],
  'a namesake': (before, after) => [withNamesake(before), withNamesake(after)],
};

test(`the edits have outcomes of every common kind (seed ${SEED})`, () => {
  const actions = new Set(EDITS.flatMap(({ planned }) => planned.entries.map(({ action }) => action)));
  for (const action of ['unchanged', 'created', 'refused', 'deleted', 'recreated', 'kept', 'left-behind'])
    assert.ok(actions.has(action), action);
});

test('every claim of the baseline has exactly one outcome', () => {
  for (const { original, planned } of EDITS) {
    const known = planned.entries.filter(
      ({ kind, action }) => kind === 'PersistentVolumeClaim' && action !== 'created',
    );
    assert.deepEqual(known.map(nameOf).sort(), claimNamesOf(original).sort());
  }
});

test('whatever is kept or lost has a reason', () => {
  for (const { action, reasons } of EDITS.flatMap(({ planned }) => planned.entries))
    assert.ok(['unchanged', 'created', 'updated'].includes(action) || reasons.length > 0, action);
});

test('an unrelated file, comment or key never changes an outcome', () => {
  const noises = Object.entries(UNRELATED);
  for (const [index, { before, after, planned }] of EDITS.entries()) {
    for (const [name, noise] of [noises[index % noises.length], pick(noises)]) {
      const lines = linesOf(plan(...noise(before, after))).filter((line) => !line.startsWith('undefined/'));
      assert.deepEqual(lines, linesOf(planned), `${name}, edit ${index}`);
    }
  }
});

test('naming only the changed files gives the same changes', () => {
  const changesIn = (planned) => linesOf(planned).filter((line) => !line.endsWith('unchanged intact ok'));
  for (const { before, after, planned } of EDITS) {
    const named = Object.keys(after).filter((path) => after[path] !== before[path]);
    assert.deepEqual(changesIn(plan(before, after, named)), changesIn(planned), named.join());
  }
});

test('a check, which skips what an edit cannot reach, stops the same objects as a plan', () => {
  const inPlace = EDITS.slice(0, 10).map(({ before }) => {
    const path = pick(Object.keys(before).filter((one) => before[one].includes('5Gi')));
    const after = edit(before, path, (text) => text.replace('5Gi', '1Gi'));
    return { before, after, planned: plan(before, after) };
  });
  for (const { before, after, planned } of [...inPlace, ...EDITS.slice(0, 10)]) {
    const stopped = planned.entries.filter(({ verdict }) => verdict === 'stop').map(({ namespace }) => namespace);
    const errors = since(before, after).filter(({ severity }) => severity === 'error');
    const named = errors.flatMap((error) => error.edit.names.map((name) => name.split('/')[0]));
    assert.deepEqual(new Set(named), new Set(stopped));
  }
});

test('the comment that a plan asks for lets it pass', () => {
  for (const { before, after, planned } of EDITS.filter((one) => isStopped(one.planned))) {
    const comment = `# kubestow: acknowledge ${planned.entries.flatMap((entry) => entry.acknowledgeAs ?? []).join(' ')}\n`;
    assert.equal(
      isStopped(
        plan(
          before,
          edit(after, 'classes.yaml', (text) => comment + text),
        ),
      ),
      false,
    );
  }
});
