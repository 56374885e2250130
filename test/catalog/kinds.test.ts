import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KIND_INFO } from '../../server/src/catalog/kinds';
import { KINDS } from '../../server/src/catalog/structure';

const stepInto = (shape, step) => (shape?.kind === 'object' ? shape.type.fields.get(step)?.shape : shape?.element);

test('the storage kinds with a record are those with a structure', () => {
  const recorded = [...KIND_INFO.values()].filter(({ role }) => role === 'storage').map(({ name }) => name);
  assert.deepEqual(recorded.sort(), [...KINDS.keys()].sort());
});

test('every path in the record of a storage kind is a field of it, and every reference names a kind', () => {
  for (const { name, type } of KINDS.values()) {
    const { references, defaults, emptyDiffersFromUnset, decidesData, updates, recognisedBy } = KIND_INFO.get(name);
    const paths = [...references, ...defaults, ...emptyDiffersFromUnset, ...decidesData, ...updates];
    for (const steps of [...paths.map(({ steps }) => steps), ...recognisedBy.map((path) => path.split('.'))])
      assert.ok(steps.reduce(stepInto, { kind: 'object', type }), `${name}: ${steps.join('.')}`);
    for (const { kind } of references) assert.ok(KINDS.has(kind), kind);
  }
});
