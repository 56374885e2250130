// A whole Flux repository that is in use. It is not ours to copy, so it is read where it lies, beside the corpus.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { Service, totalsOf } from '../../server/src/service';
import { filesIn, findings } from '../builds/support';
import { itemsIn } from '../inventory/support';
import { CORPUS, needsCorpus, readJsonLines } from '../support/fixtures';
import { uriOf } from '../support/storage';

const OUTSIDE = join(CORPUS, '../outside');

const SIZE = /^(\s*(?:size|storage|\w*capacity): (?:\$\{\w+:=)?\d+)[GMT]i\b/i;
const MODE = /^([^#]*)ReadWriteOnce/;
const CLASS = /^(\s*storageClass(?:Name)?: (?:\$\{\w+:=)?)[\w-]+/;
const MISTAKES = [
  [SIZE, '$1GB'],
  [SIZE, '$1gi'],
  [MODE, '$1ReadWriteOnly'],
  [CLASS, '$1no-such-class'],
];

function load(more = {}) {
  const files = { ...filesIn(join(OUTSIDE, 'onedr0p-home-ops')), ...more };
  const service = new Service();
  service.apply(
    Object.entries(files).map(([path, text]) => ({ uri: uriOf(path), text })),
    [uriOf('')],
  );
  return { files, service };
}

const isAlarm = ({ severity }) => severity === 'error' || severity === 'warning';
const alarmsIn = ({ files, service }) =>
  findings(files, service)
    .filter(isAlarm)
    .map(({ file, message }) => `${file}: ${message}`);
const LISTED_CLASSES = { '.kubestow.yaml': 'storageClasses: [ceph-block]\n' };

describe('a real repository', needsCorpus, () => {
  test('raises no alarm, with or without a list of classes', () => {
    assert.deepEqual(alarmsIn(load()), []);
    assert.deepEqual(alarmsIn(load(LISTED_CLASSES)), []);
  });

  test('lists the claims that kustomize builds, each with its workload, and those of charts and operators', () => {
    const { files, service } = load();
    const items = itemsIn(service, Object.keys(files).map(uriOf));
    const expected = readJsonLines(join(OUTSIDE, 'onedr0p-claims.jsonl'));
    assert.equal(expected.length, 20);
    for (const { name, size, storageClass } of expected) {
      const same = items.filter((item) => item.name === name);
      assert.deepEqual(
        same.map((item) => [item.size, item.storageClass, item.usedBy.length]),
        [[size, storageClass, 1]],
        name,
      );
    }
    const observability = items.filter(({ namespace }) => namespace === 'o11y');
    assert.deepEqual(observability.map(({ size }) => size).sort(), ['1Gi', '50Gi', '50Gi', '5Gi', '5Gi']);
    // Real kustomize and Helm gave the 21 claims of `default`, and 101Gi in `o11y`. The other three have no chart at hand.
    assert.deepEqual(
      totalsOf(items)
        .filter(({ by }) => by === 'namespace')
        .map(({ name, claims, size }) => `${name} ${claims} ${size}`),
      ['default 21 151Gi', 'o11y 5 111Gi', 'actions-runner-system 1 10Gi'],
    );
  });

  test('has a mistake at any size, mode or class reported on its own line', () => {
    const { files, service } = load(LISTED_CLASSES);
    const missed = [];
    let planted = 0;
    for (const [path, text] of Object.entries(files)) {
      const lines = text.split('\n');
      for (const [index, line] of lines.entries()) {
        for (const [pattern, mistake] of MISTAKES.filter(([where]) => where.test(line))) {
          planted++;
          service.apply([{ uri: uriOf(path), text: lines.with(index, line.replace(pattern, mistake)).join('\n') }]);
          const found = findings({ [path]: text }, service).filter(isAlarm);
          if (!found.some(({ range }) => range.start.line === index)) missed.push(`${path}:${index + 1} ${mistake}`);
          service.apply([{ uri: uriOf(path), text }]);
        }
      }
    }
    assert.equal(planted, 36);
    assert.deepEqual(missed, []);
  });
});
