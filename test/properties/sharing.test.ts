// The structures that versions share, each held to the plain one that it stands for.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { changedItems, spliced } from '../../server/src/text/difference';
import { Offsets } from '../../server/src/text/offsets';
import { SharedMap } from '../../server/src/text/shared-map';
import { comparing } from '../../server/src/text/windows';
import { finish } from '../../server/src/text/work';
import { holds } from './texts';

test('every version of a shared map stays what a copied map would be', () => {
  const change = fc.tuple(fc.nat(600).map(String), fc.option(fc.nat(3), { nil: undefined }));
  // Long batches pass the point at which the changes are merged in.
  const batch = fc.oneof(fc.array(change, { maxLength: 5 }), fc.array(change, { minLength: 200, maxLength: 400 }));
  holds(
    60,
    fc.property(fc.array(fc.tuple(fc.nat(2), batch), { maxLength: 8 }), (steps) => {
      const versions = [{ shared: new SharedMap(), plain: new Map() }];
      for (const [back, changes] of steps) {
        const { shared, plain } = versions.at(-1 - back) ?? versions[0];
        const entries = [...new Map([...plain, ...changes])].filter(([, value]) => value !== undefined);
        versions.push({ shared: finish(shared.with(new Map(changes))), plain: new Map(entries) });
      }
      const last = versions.at(-1);
      for (const { shared, plain } of versions) {
        const values = [...shared.values()];
        assert.deepEqual(new Map(Array.from(shared.keys(), (key, index) => [key, values[index]])), plain);
        assert.equal(values.length, plain.size);
        const keys = [...new Set([...plain.keys(), ...last.plain.keys()])].sort();
        for (const key of keys) assert.equal(shared.get(key), plain.get(key));
        assert.deepEqual(
          shared.differingKeys(last.shared),
          keys.filter((key) => plain.get(key) !== last.plain.get(key)),
        );
      }
    }),
  );
});

test('moved offsets are those that were moved one by one', () => {
  const move = fc.tuple(fc.integer({ min: 1, max: 5 }), fc.integer({ min: -3, max: 9 }));
  holds(
    300,
    fc.property(fc.array(move, { maxLength: 6 }), (moves) => {
      let plain = [5, 25, 45, 65, 85];
      let offsets = new Offsets(plain);
      for (const [first, growth] of moves) {
        plain = plain.map((offset, index) => (index >= first ? offset + growth : offset));
        offsets = offsets.moved(first, growth);
      }
      for (let index = -1; index <= plain.length; index++) assert.equal(offsets.at(index), plain[index]);
      for (let at = 0; at < 150; at++)
        assert.equal(
          offsets.lastAtOrBefore(at),
          plain.findLastIndex((offset) => offset <= at),
        );
    }),
  );
});

test('a spliced list differs from each earlier one as its copy does', () => {
  const first = ['a', 'b', 'c', 'd'];
  const second = spliced(first, 1, 1, ['x', 'y']);
  const third = spliced(second, 3, 1, []);
  assert.deepEqual(changedItems(first, second), [['b'], ['x', 'y']]);
  for (const before of [first, second, third])
    assert.deepEqual(changedItems(before, third), changedItems(before, [...third]));
});

test('long texts that differ in one character, anywhere, are told apart', () => {
  const text = 'a line\n'.repeat(100_000);
  assert.ok(finish(comparing(text, structuredClone(text))));
  assert.ok(!finish(comparing(text, `${text}x`)));
  for (const at of [0, 262_149, 400_000, text.length - 1])
    assert.ok(!finish(comparing(text, `${text.slice(0, at)}x${text.slice(at + 1)}`)));
});
