// Whole files on which a finding or a fix once did harm.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'yaml';
import { diagnose, fixed } from '../support/fixtures';
import { assertOnly, assertQuiet, findings, found } from './support';

const read = (name) => readFileSync(new URL(`../data/drivers/${name}.yaml`, import.meta.url), 'utf8');

for (const name of ['azure-files-sku', 'longhorn', 'tanzu'])
  test(`${name}.yaml is sound`, () => assert.deepEqual(diagnose(read(name)), []));

test('the Google driver does not read the standard zone label', () => {
  const text = read('gce-topology');
  assertOnly(text, 'warning unsupported-topology-key: topology.kubernetes.io/zone', /topology\.gke\.io\/zone/);
  const inTree = text.replace('pd.csi.storage.gke.io', 'kubernetes.io/gce-pd');
  assert.equal(fixed(inTree, 'migrated-provisioner'), fixed(text, 'unsupported-topology-key'));
});

test('a fixed share name under Delete says the loss first, and then the safeguard', () => {
  const text = read('azure-files-share');
  assertOnly(text, 'warning shared-subdirectory: shared', /^Deleting one claim erases the files of all.*Retain first/);
  assert.equal(
    parse(fixed(text, 'shared-subdirectory', /pv\.metadata/)).parameters.shareName,
    'shared-${pv.metadata.name}',
  );
  assertQuiet(fixed(text, 'shared-subdirectory', /Retain/));
});

test('the EBS driver refuses empty numbers', () => {
  assert.deepEqual(found(read('empty-integer')), Array(2).fill('warning invalid-parameter-value: ""'));
});

test('in-tree classes, volumes and inline sources are reported alike', () => {
  const expected = [
    'info migrated-provisioner: kubernetes.io/aws-ebs',
    'warning removed-provisioner: kubernetes.io/rbd',
    'warning migrated-volume-source: awsElasticBlockStore',
    'warning deprecated-volume-source: rbd',
    'warning deprecated-volume-source: glusterfs',
    'warning deprecated-volume-source: cephfs',
  ];
  for (const release of [30, 34]) assert.deepEqual(found(read('in-tree'), { release }), expected);
});

test('no fix of a class is automatic', () => {
  const fixes = ['gce-topology', 'azure-files-share', 'empty-integer', 'in-tree']
    .flatMap((name) => findings(read(name)))
    .flatMap((finding) => finding.fixes());
  assert.ok(fixes.length >= 6);
  assert.deepEqual(
    fixes.filter(({ safe }) => safe),
    [],
  );
});
