import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { fixAll } from '../../server/src/service';
import { applyTextEdits, diagnose, open } from '../support/fixtures';
import { SEED, seededRandom } from '../support/random';
import { fileMaker, meaning, renderings } from './fix-texts';

const FILES = 400;
const files = Array.from({ length: FILES }, fileMaker(seededRandom()));
const options = { release: 34 };
const commentsOf = (text) => (text.match(/# note \d+/g) ?? []).sort();
const actionsOf = (text) => (text.match(/\{\{.*?\}\}|\$\{\w+\}/g) ?? []).sort();

/** The findings whose repair is automatic unless the text around them is in the way. */
const repairable = (text) =>
  diagnose(text, options).filter(
    ({ code, under, path }) =>
      (code === 'deprecated-annotation' && path.startsWith('metadata')) ||
      (code === 'wrong-type' && !under.startsWith('*')) ||
      /^(?:10gi|5GiB|readwriteonce|RWO|block|retain)$/.test(under),
  );

test(`fix all keeps the meaning of every object, in every branch (seed ${SEED})`, (t) => {
  let faults = 0;
  let withheld = 0;
  for (const text of files) {
    const after = fixAll(open(text, options).file);
    const message = `${text}\n=== became ===\n${after}`;
    assert.deepEqual(renderings(after).map(meaning), renderings(text).map(meaning), message);
    assert.deepEqual([commentsOf(after), actionsOf(after)], [commentsOf(text), actionsOf(text)], message);
    const left = repairable(after);
    if (!/[&{]|storageClassName/.test(text)) assert.deepEqual(left, [], message);
    faults += repairable(text).length;
    withheld += left.length;
  }
  t.diagnostic(`${withheld} of ${faults} automatic fixes were withheld`);
  assert.ok(faults > 2 * FILES, `only ${faults} faults`);
  assert.ok(withheld < faults / 4, `${withheld} of ${faults} were withheld`);
});

test(`a quick fix changes one object, or makes the same repair in each (seed ${SEED})`, (t) => {
  let offered = 0;
  let withheld = 0;
  for (const text of files.slice(0, FILES / 2)) {
    const before = renderings(text);
    const perRendering = before.length / 4;
    for (const found of diagnose(text, options).filter(({ under }) => !under.startsWith('*'))) {
      const fixes = found.fixes();
      offered += fixes.length;
      withheld += Number(fixes.length === 0 && /^(?:invalid-|wrong-type|deprecated-annotation)/.test(found.code));
      for (const { title, edits } of fixes) {
        const after = applyTextEdits(text, edits);
        const message = `${title}\n${text}\n=== became ===\n${after}`;
        const changed = renderings(after).flatMap((object, index) =>
          isDeepStrictEqual(object, before[index]) ? [] : { object, old: before[index], index: index % perRendering },
        );
        const count = new Set(changed.map(({ index }) => index)).size;
        const isSharedError = found.severity === 'error' && changed.every(({ object }) => object.kind !== 'Bystander');
        assert.ok(count === 1 || (count > 1 && isSharedError && !title.includes('write out')), message);
        assert.deepEqual(commentsOf(after), commentsOf(text), message);
      }
    }
  }
  t.diagnostic(`${offered} quick fixes were offered, and ${withheld} findings had theirs withheld`);
  assert.ok(offered > FILES && withheld < offered / 8, `${offered} offered, ${withheld} withheld`);
});
