import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KIND_INFO } from '../../server/src/catalog/kinds';
import { KINDS } from '../../server/src/catalog/structure';
import { CLAIM, CLASS, hoverAt, VOLUME } from './support';

const canChange = (text, options) => /Can change:\*\* (.*?) *\n/.exec(hoverAt(text, options).text)[1];
const template = (kind, spec) => `apiVersion: apps/v1\nkind: ${kind}\nspec:\n${spec}`;

test('a field with exceptions below it lists them', () => {
  assert.equal(canChange(`${CLAIM}spec:\n  res$0ources: {}`), 'no, except for `requests.storage`');
  assert.equal(canChange(`${VOLUME}sp$0ec: {}`), 'yes, except for the volume source, `volumeMode`, `nodeAffinity`');
});

test('the answer is that of the targeted release', () => {
  const text = `${CLAIM}spec:\n  storage$0ClassName: a`;
  assert.equal(canChange(text, { release: 34 }), 'only from unset to a value, from 1.26');
  assert.match(canChange(text, { release: 25 }), /^not in 1\.25/);
});

test('a claim template changes with its workload', () => {
  const ofSet = '  volumeClaimTemplates:\n  - spec:\n      res$0ources: {}';
  const ephemeral =
    '  template:\n    spec:\n      volumes:\n      - ephemeral:\n          volumeClaimTemplate:\n            sp$0ec: {}';
  assert.match(canChange(template('StatefulSet', ofSet)), /^no.*can lose.*--cascade=orphan/);
  assert.match(canChange(template('Deployment', ephemeral)), /^yes/);
});

test('advice to recreate what holds data first says that this can lose it, and names the safeguard', () => {
  const holders = [...KIND_INFO.values()].filter(({ holdsData }) => holdsData);
  assert.ok(holders.length >= 4);
  for (const { name } of holders) {
    const text = `apiVersion: ${KINDS.get(name).versions[0].apiVersion}\nkind: ${name}\nmetadata:\n  na$0me: a`;
    assert.match(canChange(text), /can lose its data: first set .*`Retain`.*then delete and recreate/, name);
  }
  assert.match(canChange(`${CLAIM}spec:\n  access$0Modes: []`), /can lose its data/);
  assert.equal(canChange(`${CLASS}provi$0sioner: a`), 'no, it is immutable; delete and recreate the object');
});
