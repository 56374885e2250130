import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { logicalName, projectName, resourceKey, variablesFor } from '../../server/src/pulumi/names';
import { codeIn, readFixture } from './support';

const identity = (fields) => ({ kind: 'PersistentVolumeClaim', patch: false, ...fields });

// A change to any of these makes Pulumi delete users' claims when they convert again.
test('logical names are what they have always been', () => {
  const pinned = [
    [{ name: 'data' }, 'data'],
    [{ name: 'data', namespace: 'db' }, 'db/data'],
    [{ name: 'data', namespace: 'default' }, 'default/data'],
    [{ name: 'data', namespace: 'db', patch: true }, 'db/data'],
    [{ name: 'EBS.csi_aws-1.com' }, 'EBS.csi_aws-1.com'],
    [{ name: 'data', generateName: 'x-' }, 'data'],
    [{ generateName: 'data-', namespace: 'db' }, 'db/data-*'],
    [{ name: 'a/b::c%*é' }, 'a%2Fb%3A%3Ac%25%2A%C3%A9'],
  ];
  for (const [fields, name] of pinned) assert.equal(logicalName(identity(fields)), name);
  assert.match(codeIn('yaml', readFixture('cases/snapshot.yaml')), /^ {4}name: VolumeSnapshot\/db\/nightly$/m);
});

const word = fc.string({ chunk: fc.constantFrom(...'aAb1-./*%2Fé'), minLength: 1, maxLength: 4 });
const identities = fc.uniqueArray(
  fc
    .record({ word, generated: fc.boolean(), namespace: fc.option(word, { nil: undefined }) })
    .map(({ word, generated, namespace }) => identity({ [generated ? 'generateName' : 'name']: word, namespace })),
  { selector: (each) => JSON.stringify(each), maxLength: 200, size: 'max' },
);

test('different objects never share a logical name', () => {
  fc.assert(
    fc.property(identities, (all) => new Set(all.map(resourceKey)).size === all.length),
    { seed: 1 },
  );
});

test('variables are distinct identifiers that do not depend on order', () => {
  const property = fc.property(identities, (all) => {
    const variables = variablesFor(all);
    const reversed = variablesFor(all.toReversed());
    assert.equal(new Set(variables.values()).size, all.length);
    for (const each of all) {
      assert.match(variables.get(each), /^[a-z]+[A-Z\d]\w*$/);
      assert.equal(variables.get(each), reversed.get(each));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('any text gives a project name that Pulumi, npm, Go and Maven take', () => {
  assert.deepEqual(['My Storage.v2', '2024', '-', '</x>', undefined].map(projectName), [
    'my-storage-v2',
    'storage-2024',
    'storage',
    'x',
    'storage',
  ]);
});
