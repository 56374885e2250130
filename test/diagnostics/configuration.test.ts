import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import {
  completeConfiguration,
  configurationSchema,
  NEWEST_RELEASE,
  OLDEST_RELEASE,
  readConfiguration,
} from '../../server/src/service';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

test('1.30 is a release and off is a severity, quoted or not', () => {
  const expected = {
    release: 30,
    severities: { 'tiny-size': 'off' },
    storageClasses: undefined,
    policies: [],
    problems: [],
  };
  assert.deepEqual(readConfiguration('kubernetesVersion: 1.30\nrules:\n  tiny-size: off\n'), expected);
  assert.deepEqual(readConfiguration('{"kubernetesVersion": "1.30", "rules": {"tiny-size": "off"}}'), expected);
});

test('an empty configuration is sound', () => {
  for (const text of ['', '# nothing yet\n', 'rules:\n']) assert.deepEqual(readConfiguration(text).problems, []);
});

for (const [text, line, message] of [
  ['rule: {}', 0, /"rule" is not a setting\. Did you mean rules\?/],
  ['\nkubernetesVersion: 1.3', 1, /"1\.3" is not a supported release/],
  ['kubernetesVersion:', 0, /"" is not a supported release/],
  ['rules: [tiny-size]', 0, /rules maps codes to severities/],
  ['rules:\n  tiny-size: warn', 1, /"warn" is not a severity for tiny-size\. Use one of off, /],
  ['rules:\n  __proto__: off', 1, /"__proto__" is not a rule's code/],
  ['rules: {}\nrules: {}', 1, /cannot be read\. .*"rules"/],
  ['rules: {}\n---\nrules: {}', 1, /more than one document/],
  ['storageClasses: fast', 0, /storageClasses is a list of names/],
  ['storageClasses:\n- fast\n- Slow', 2, /"Slow" is not the name of a StorageClass: it has "S"/],
  ['- rules', 0, /is a map with the keys/],
  ['['.repeat(50_000), 0, /cannot be read\. .*nested more than 200 levels/],
  [`rules: {}\n---\n${'- '.repeat(20_000)}a`, 2, /nested more than 200 levels/],
  ['{a: '.repeat(20_000), 0, /nested more than 200 levels/],
  ['#'.repeat(200_000), 0, /at most 100000 characters/],
]) {
  test(`a bad configuration is explained: ${JSON.stringify(text.slice(0, 40))}`, () => {
    const { problems } = readConfiguration(text);
    assert.deepEqual(
      problems.map(({ range }) => range.start.line),
      [line],
    );
    assert.match(problems[0].message, message);
  });
}

test('keys, codes, severities and releases are completed', () => {
  const labels = (line) =>
    completeConfiguration(`rules:\n${line}`, { line: 1, character: line.length }).map(({ label }) => label);
  assert.deepEqual(labels('ku'), ['kubernetesVersion', 'storageClasses', 'declarations', 'policies', 'rules']);
  assert.ok(labels('  tiny').includes('tiny-size'));
  assert.ok(labels('  tiny-size: ').includes('off'));
  assert.ok(labels('kubernetesVersion: 1.').includes('1.30'));
  assert.deepEqual(labels('# '), []);
});

test('the published schema is current and tells good from bad', () => {
  const schema = readJson('schemas/configuration.json');
  assert.deepEqual(schema, configurationSchema(), 'run npm run docs:rules');
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  assert.ok(validate({ kubernetesVersion: '1.30', rules: { 'tiny-size': 'off' } }));
  for (const bad of [{ rule: {} }, { rules: { 'tiny-sise': 'off' } }, { rules: { 'tiny-size': 'warn' } }])
    assert.ok(!validate(bad));
});

test("the editor's setting offers every release", () => {
  const offered = readJson('package.json').contributes.configuration.properties['kubestow.kubernetesVersion'].enum;
  assert.deepEqual(offered, [
    'auto',
    ...Array.from({ length: NEWEST_RELEASE - OLDEST_RELEASE + 1 }, (_, age) => `1.${NEWEST_RELEASE - age}`),
  ]);
});
