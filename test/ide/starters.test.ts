import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseAllDocuments } from 'yaml';
import { NEWEST_RELEASE, OLDEST_RELEASE } from '../../server/src/catalog/releases';
import { KINDS } from '../../server/src/catalog/structure';
import { starterManifests } from '../../server/src/ide';
import { diagnose } from '../support/fixtures';
import { accept, CLAIM, itemsAt } from './support';

const objectsOf = (text) => parseAllDocuments(text).map((document) => document.toJS());

test('no starter has an error or a warning in any release', () => {
  for (let release = OLDEST_RELEASE; release <= NEWEST_RELEASE; release++) {
    const starters = starterManifests(release);
    assert.ok(starters.length >= 12);
    for (const { label, text } of starters) {
      const faults = diagnose(text, { release }).filter(
        ({ severity }) => severity === 'error' || severity === 'warning',
      );
      assert.deepEqual(
        faults.map(({ message }) => message),
        [],
        `${label} on 1.${release}`,
      );
    }
  }
});

test('every kind has a starter', () => {
  const kinds = starterManifests(NEWEST_RELEASE).flatMap(({ text }) => objectsOf(text).map(({ kind }) => kind));
  assert.deepEqual(new Set(kinds), new Set(KINDS.keys()));
});

test('starters follow the release', () => {
  const textOf = (label, release) => starterManifests(release).find((starter) => starter.label === label)?.text;
  assert.match(textOf('CSIDriver', 17), /^apiVersion: storage.k8s.io\/v1beta1$/m);
  assert.equal(textOf('VolumeAttributesClass', 33), undefined);
});

test('tab stops that share a number share their text', () => {
  for (const { label, snippet } of starterManifests(NEWEST_RELEASE)) {
    const stops = new Set(snippet.match(/\$\{\d+:[^}]*\}/g));
    assert.equal(new Set([...stops].map((stop) => stop.split(':')[0])).size, stops.size, label);
  }
});

test("a starter takes the file's indentation and line ends, and stays the same objects", () => {
  const above = `${CLAIM.replace('  name', '    name')}---\n`.replaceAll('\n', '\r\n');
  for (const { label, text } of starterManifests(NEWEST_RELEASE)) {
    const inserted = accept(`${above}$0`, label, { snippets: false }).slice(above.length, -2);
    assert.match(inserted, /\r\nmetadata:\r\n {4}name: /);
    assert.doesNotMatch(inserted, /[^\r]\n/);
    assert.deepEqual(objectsOf(inserted), objectsOf(text));
  }
});

test('a starter is found by its short name', () => {
  assert.match(itemsAt('pvc$0').find(({ label }) => label === 'PersistentVolumeClaim').filterText, /\bpvc\b/);
});
