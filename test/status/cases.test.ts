// Dumps on which an explanation is easy to get wrong, each with the right one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { collect } from '../../server/src/map/collect';
import { diagnose, open, readJsonLines, URI } from '../support/fixtures';
import { lenses, problemOf, reportOf } from './support';

const read = (path) => readFileSync(new URL(`../data/${path}`, import.meta.url), 'utf8');
const dump = (name) => read(`status/${name}.yaml`);
const adviceOf = ({ next }) => next.map(({ text, command = '' }) => `${text} ${command}`).join('\n');

test('a Lost claim never takes the volume of a live one', () => {
  const problem = problemOf(dump('lost-live'));
  assert.match(problem.cause, /belongs to the claim app\/live/);
  assert.match(adviceOf(problem), /^Leave the volume and its claimRef as they are/);
  assert.deepEqual(
    problem.next.flatMap(({ command }) => command ?? []),
    [],
  );
});

test('Recycle scrubs a released volume, so Retain comes first', () => {
  const { cause, next } = problemOf(dump('recycle'));
  assert.match(cause, /scrubs/);
  assert.match(next[0].command, /"Retain"/);
});

test('a claim that names a released volume needs the old uid cleared, and is one incident with it', () => {
  const { troubled } = reportOf(dump('names-released-volume'));
  assert.deepEqual(
    troubled.map(({ name, affected }) => [name, affected.map((other) => other.name)]),
    [['reports', ['pv-reports']]],
  );
  assert.match(adviceOf(troubled[0].problems[0]), /^Clear the old uid.*"uid":null[^\n]*$/);
});

test('NotFound on a resize means that the disk is gone', () => {
  const problem = problemOf(dump('notfound'));
  assert.match(problem.cause, /disk does not exist/);
  assert.doesNotMatch(adviceOf(problem), /Lower/);
});

test('a pending change of attributes class is about the class in the spec', () => {
  const problem = problemOf(dump('vac-pending'));
  assert.match(problem.cause, /goold/);
  assert.doesNotMatch(JSON.stringify(problem), /bad|iops/);
});

test('a change of attributes class that was taken back is over', () => {
  assert.deepEqual(lenses(dump('vac-rolledback')), ['Bound to pv1: 10Gi, change of attributes class cancelled']);
  assert.deepEqual(diagnose(dump('vac-rolledback')), []);
});

const INCIDENTS = {
  'volume-too-small': [['reports', 'no-volume-fits', /capacity is 1Gi, but the claim requests 5Gi/]],
  'missing-claim-dump': [['p', 'claim-not-found', /ledger/]],
  'wrong-classes': [
    ['uploads', 'claim-pending', /refuses ReadWriteMany/],
    ['reports', 'class-not-found', /gp33.*Did you mean gp3\?/],
    ['noclass', 'no-default-class', /default/],
    ['oldclass', 'class-not-found', /no StorageClass standard/],
  ],
  'incident-dump': [
    ['noclass', 'class-not-found', /fast-ssd/],
    ['quota', 'provisioning-failed', /VolumeLimitExceeded/],
    ['cpu', 'pod-unschedulable', /Insufficient cpu/],
    ['mount', 'mount-failed', /fsck found errors/],
    ['noclaim', 'claim-not-found', /ledger/],
    ['zone', 'no-node-fits-volume', /zone=b.*zone=a/],
  ],
};

for (const [name, expected] of Object.entries(INCIDENTS)) {
  test(`${name}: each cause is named once, and the map and check agree`, () => {
    const { troubled } = reportOf(dump(name));
    assert.deepEqual(
      troubled.map((entry) => [entry.state, entry.name, ...entry.problems.map(({ code }) => code)]),
      expected.map(([subject, code]) => ['stuck', subject, code]),
    );
    troubled.forEach(({ problems }, index) => assert.match(problems[0].cause, expected[index][2]));

    const { service, file } = open(dump(name));
    const titles = (objects) => objects.map((object) => `${object.kind} ${object.name}`).sort();
    const boxes = collect(
      { workspace: file.workspace, view: (uri) => service.view(uri), diagnose: (view) => service.diagnose(view) },
      [URI],
      false,
    );
    assert.deepEqual(
      titles(boxes.filter(({ health }) => health === 'trouble')),
      titles(troubled.flatMap((entry) => [entry, ...entry.affected])),
    );
    const warnings = service.diagnose(file).filter(({ severity }) => severity === 'warning');
    assert.deepEqual(titles(warnings.flatMap(({ objects }) => objects)), titles(troubled));
  });
}

for (const { summary, files, expect } of readJsonLines(new URL('../data/status/incidents.jsonl', import.meta.url))) {
  test(summary, () => {
    const text = files[expect.file];
    const line = text.split('\n').findIndex((written) => written.includes(expect.line_contains));
    const messages = diagnose(text).flatMap(({ range, message }) => (range.start.line === line ? message : []));
    const { troubled } = reportOf(text);
    assert.deepEqual([messages.length, troubled.length], [1, 1]);
    for (const word of expect.mentions)
      assert.ok(messages[0].includes(word) && troubled[0].problems[0].cause.includes(word), word);
  });
}

test('a dump that is cut off is explained as far as it is whole, and the cut is said', () => {
  for (const name of ['dump-no-tail', 'dump-no-head']) {
    const { troubled, unread, summary } = reportOf(read(`read/${name}.yaml`));
    assert.ok(troubled.length > 0, name);
    assert.equal(unread.length, 1);
    assert.match(summary, /1 unreadable\.$/);
  }
});

test('two dumps in a row, and one behind a prompt, are read whole', () => {
  const counts = (name) => {
    const { troubled, healthy, unread } = reportOf(read(`read/${name}.yaml`));
    return [troubled.length + healthy.length, unread.length];
  };
  assert.deepEqual(counts('two-dumps'), [5, 0]);
  assert.deepEqual(counts('bracket-prompt'), [9, 0]);
});

test('empty input is no all-clear', () =>
  assert.equal(reportOf('\n').summary, 'Nothing was read: the input is empty.'));
