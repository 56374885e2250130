import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { SharedMap } from '../../server/src/text/shared-map';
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
        versions.push({ shared: shared.with(new Map(changes)), plain: new Map(entries) });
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
