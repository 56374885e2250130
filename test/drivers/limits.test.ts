import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose } from '../support/fixtures';
import { documents, sc, snapshotClass } from '../support/storage';
import {
  assertOnly,
  assertQuiet,
  CINDER,
  claimOf,
  classOf,
  DIGITALOCEAN,
  found,
  LVM,
  SMB,
  snapshotClassOf,
  volumeOf,
} from './support';

const codesIn = (text) => diagnose(text).map(({ code }) => code);

test('Cinder takes a word that it cannot read for false', () => {
  assertOnly(snapshotClassOf(CINDER, { 'force-create': 'yes' }), 'warning misread-parameter-value: "yes"', /as false/);
});

test('LVM wants a regular expression, and a snapshot size of at most 100%', () => {
  assert.match(found(classOf(LVM, { vgpattern: '*-data' })).join(), /invalid-parameter-value/);
  for (const vgpattern of ['.*-data', '(?i)^(?P<pool>ssd|nvme)$', '[[:alpha:]]+', ''])
    assertQuiet(classOf(LVM, { vgpattern }));
  for (const snapSize of ['150%', '0.5%', '0', '5GB'])
    assert.match(found(snapshotClassOf(LVM, { snapSize })).join(), /invalid-parameter-value/, snapSize);
  for (const snapSize of ['1%', '50.5%', '100%', '5Gi', '10G']) assertQuiet(snapshotClassOf(LVM, { snapSize }));
});

test('SMB refuses a directory that climbs out of the share', () => {
  const withDirectory = (subDir) => found(volumeOf(SMB, 'id', { source: '//server/share', subDir })).join();
  assert.match(withDirectory('a/../../b'), /invalid-parameter-value/);
  assert.doesNotMatch(withDirectory('a..b/c'), /invalid-parameter-value/);
});

test('DigitalOcean makes volumes of up to 16Ti', () => {
  const sized = (size) => documents(classOf(DIGITALOCEAN), claimOf({ size }));
  assert.deepEqual(codesIn(sized('20Ti')), ['too-large-for-driver']);
  assert.deepEqual(codesIn(sized('16Ti')), []);
});

test('only the exact text true marks a default class', () => {
  const marked = (group, value) => ({
    metadata: { annotations: { [`${group}.kubernetes.io/is-default-class`]: value } },
  });
  assert.deepEqual(codesIn(snapshotClass('a', marked('snapshot.storage', '“true”'))), ['ineffective-default-mark']);
  assert.match(codesIn(sc('a', marked('storageclass', 'True'))).join(), /ineffective-default-mark/);
  for (const value of ['true', 'false', '']) assert.deepEqual(codesIn(sc('a', marked('storageclass', value))), []);
});
