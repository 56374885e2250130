import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { allDocs } from '../../server/src/catalog/docs';
import { ALL_TYPES, KINDS } from '../../server/src/catalog/structure';

const docs = allDocs();
const fields = new Map(ALL_TYPES.flatMap((type) => [...type.fields.values()].map((field) => [field.id, field])));
const roots = [...KINDS.keys(), 'List', 'PersistentVolumeClaimTemplate'];
const innermost = (shape) => (shape.element ? innermost(shape.element) : shape);

function fieldOf(id) {
  const [type, name, inner] = id.split('.');
  const outer = fields.get(`${type}.${name}`);
  return inner && outer ? innermost(outer.shape).type?.fields.get(inner) : outer;
}

test('every kind and field has a doc', () => {
  assert.ok(fields.size > 300);
  assert.deepEqual(
    [...roots, ...fields.keys()].filter((id) => !docs.get(id)?.text),
    [],
  );
});

test('every doc has a kind or a field', () => {
  assert.deepEqual(
    [...docs.keys()].filter((id) => !roots.includes(id) && !fieldOf(id)),
    [],
  );
});

test('the documented values of a field are exactly those that it lists', () => {
  for (const { id, values } of fields.values()) {
    if (values) assert.deepEqual(new Set(docs.get(id).values.keys()), new Set(values.map(({ value }) => value)), id);
  }
});

test('every kind says who sets it and where to read on, for its fields to inherit', () => {
  for (const name of [...KINDS.keys(), 'List']) {
    const { setBy, link } = docs.get(name);
    assert.ok(setBy && link, name);
  }
});

test('every text is whole sentences, and every link and kind is well formed', () => {
  for (const [id, doc] of docs) {
    for (const { text, link, kinds = [] } of [doc, ...doc.values.values(), ...doc.keys.values()]) {
      assert.match(text, /^[A-Z`].{10,300}\.$/, id);
      assert.match(link ?? 'https://kubernetes.io/docs/', /^https:\/\/kubernetes\.io\/docs\/[\w/#-]*$/, id);
      assert.deepEqual(
        kinds.filter((kind) => !KINDS.has(kind)),
        [],
        id,
      );
    }
    if (doc.keys.size > 0) assert.equal(fieldOf(id).shape.kind, 'map', id);
  }
});

test('every file is loaded, no entry is in two, and every borrowed entry exists', () => {
  const folder = new URL('../../schemas/docs/', import.meta.url);
  const entries = readdirSync(folder).flatMap((name) =>
    Object.entries(JSON.parse(readFileSync(new URL(name, folder), 'utf8'))),
  );
  assert.deepEqual(entries.map(([id]) => id).sort(), [...docs.keys()].sort());
  const borrowed = entries.flatMap(([, { like, values }]) => [like, values]).filter((id) => typeof id === 'string');
  assert.deepEqual(
    borrowed.filter((id) => !docs.has(id)),
    [],
  );
});
