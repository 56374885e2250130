import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv';
import data from '../../schemas/drivers.json';
import schema from '../../schemas/drivers.schema.json';
import { driverHelp } from '../../server/src/ide/help/drivers';
import { PARAMETER_KINDS } from '../../server/src/catalog/drivers';
import { CLASS, labelsAt } from '../ide/support';
import { assertQuiet, claimOf, classOf, found } from './support';

const validate = new Ajv({ allErrors: true, strictTypes: false }).compile(schema);

function keysNamedBy({ when = {}, unless = {}, onlyWith = {}, ...rest }) {
  const single = [rest.key, rest.above, rest.forbids, rest.aliasOf, rest.impliedBy];
  return [
    ...Object.keys({ ...when, ...unless, ...onlyWith }),
    ...(rest.needsOneOf ?? []),
    ...(rest.atMostOne ?? []),
    ...single,
  ].filter(Boolean);
}

test('the facts fit their schema', () => {
  assert.ok(validate(data), JSON.stringify(validate.errors));
  assert.ok(!validate({ drivers: { a: { title: 'A', about: 'A.', zonel: true } } }));
});

for (const [name, driver] of Object.entries(data.drivers)) {
  test(`the facts of ${name} name only parameters and values that it has`, () => {
    assert.match(driver.source, /\/[0-9a-f]{40}\b/, 'its source is a recorded commit');
    for (const kind of PARAMETER_KINDS) {
      const { parameters = {}, rules = [] } = driver[kind] || {};
      const { refuses = [], zonalUnless, volumeHandle = {} } = driver;
      const ofDriver =
        {
          StorageClass: [...refuses, { when: zonalUnless }],
          PersistentVolume: [...refuses.filter(({ onVolumes }) => onVolumes), volumeHandle],
        }[kind] ?? [];
      for (const key of [...rules, ...ofDriver, ...Object.values(parameters)].flatMap(keysNamedBy))
        assert.ok(key in parameters, `${kind}: ${key}`);
      for (const [key, facts] of Object.entries(parameters)) {
        if (facts.type === 'enum' || facts.type === 'list')
          assert.ok(facts.values.includes(facts.default ?? facts.values[0]), key);
        assert.equal(facts.type === 'boolean', 'parser' in facts, key);
      }
    }
  });
}

test('the driver that the manual adds works with no code', (t) => {
  const manual = readFileSync(new URL('../../docs/drivers.md', import.meta.url), 'utf8');
  const added = JSON.parse(`{${/```json\n([^]*?)```/.exec(manual)[1]}}`);
  const [name] = Object.keys(added);
  const text = `${classOf(name, { tier: 'Fast', replicas: '9' })}---\n${claimOf({ accessModes: ['ReadWriteMany'] })}`;
  assertQuiet(text);

  Object.assign(data.drivers, added);
  t.after(() => delete data.drivers[name]);
  assert.ok(validate(data), JSON.stringify(validate.errors));
  assert.deepEqual(found(text), [
    'warning missing-parameter: parameters',
    'warning invalid-parameter-value: Fast',
    'warning invalid-parameter-value: "9"',
    'warning unsupported-access-mode: ReadWriteMany',
  ]);
  assert.deepEqual(labelsAt(`${CLASS}provisioner: ${name}\nparameters:\n  tier: $0\n`, { providers: [driverHelp] }), [
    'fast',
    'cheap',
  ]);
});
