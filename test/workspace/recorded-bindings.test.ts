import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bindingOf } from '../../server/src/cluster/binding/binder';
import { open, readJsonLines } from '../support/fixtures';

const cases = readJsonLines(new URL('../data/binder-1.34.jsonl', import.meta.url));
const cannotBind = (service, uri) =>
  service.diagnose(service.view(uri, 34)).some(({ code }) => code === 'claim-cannot-bind');

test('claim-cannot-bind appears exactly where the real binder left the claim unbound', () => {
  assert.equal(cases.length, 200);
  const wrong = cases.filter(({ yaml, boundTo }) => {
    const { service, file } = open(yaml);
    return cannotBind(service, file.uri) !== (boundTo === null);
  });
  assert.deepEqual(
    wrong.map(({ id }) => id),
    [],
  );
});

test('it still does when the cases are files of one folder, or spread over a file for each object', () => {
  const together = open('', {
    files: Object.fromEntries(cases.map(({ yaml }, index) => [`${index}.yaml`, yaml])),
  }).service;
  const apart = open('').service;
  for (const [index, { yaml }] of cases.entries()) {
    yaml
      .split('---\n')
      .reverse()
      .forEach((text, part) => apart.apply([{ uri: `file:///project/${index}/${part}.yaml`, text }]));
  }
  for (const [index, { id, boundTo }] of cases.entries()) {
    assert.equal(cannotBind(together, `file:///project/${index}.yaml`), boundTo === null, id);
    assert.equal(cannotBind(apart, `file:///project/${index}/0.yaml`), boundTo === null, id);
  }
});

test('the volume that the real binder chose is the one predicted, or its equal', () => {
  for (const { id, yaml, boundTo } of cases.filter((one) => one.boundTo)) {
    const { file } = open(yaml);
    const binding = bindingOf(file.sourceFile.objects.at(-1), file.lookup);
    assert.equal(binding.outcome, 'binds', id);
    assert.ok(
      [binding.volume, ...binding.equals].some(({ name }) => name === boundTo),
      id,
    );
  }
});
