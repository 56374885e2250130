import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { attachment, bound, yaml } from '../status/support';
import { folderWith, kubestow } from '../support/cli';

const DUMP = readFileSync(new URL('../../examples/stuck-dump.yaml', import.meta.url), 'utf8');

test('explain prints the troubled objects and then the counts', (t) => {
  const { status, stdout, stderr } = kubestow(['explain', 'dump.yaml'], { cwd: folderWith(t, { 'dump.yaml': DUMP }) });
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(
    stdout,
    /^STUCK PersistentVolumeClaim shop\/archive \(dump\.yaml:44\)\n.*\n {2}Cause: [^]*? {2}Evidence: line 70: [^]*? {2}Next: /,
  );
  assert.match(stdout, /CAN LOSE DATA: [^]*? remove the\s+finalizer by hand\.\n +kubectl patch /);
  assert.ok(stdout.endsWith('\n3 stuck (holding up 2 more objects), 4 healthy.\n'));
});

test('explain reads standard input, with or without a dash, and prints JSON', () => {
  for (const dash of [['-'], []]) {
    const { troubled, healthy } = JSON.parse(
      kubestow(['explain', ...dash, '--format', 'json'], { input: DUMP }).stdout,
    );
    const { problems, ...first } = troubled[0];
    const summary = 'Resize 8Ti → 80Ti failed: the driver refuses this size';
    assert.deepEqual(first, {
      file: '<stdin>',
      line: 44,
      kind: 'PersistentVolumeClaim',
      namespace: 'shop',
      name: 'archive',
      state: 'stuck',
      summary,
      affected: [],
    });
    assert.deepEqual(problems[0].evidence[0], {
      file: '<stdin>',
      line: 70,
      path: 'status.allocatedResourceStatuses.storage',
      value: 'ControllerResizeInfeasible',
    });
    assert.deepEqual([troubled.length, healthy], [3, 4]);
  }
});

test('explain reads the output of kubectl get -o json', () => {
  const input = JSON.stringify(
    { apiVersion: 'v1', items: [bound({ request: '20Gi' }), bound()], kind: 'List' },
    undefined,
    4,
  );
  assert.match(kubestow(['explain'], { input }).stdout, /has not started[^]*1 stuck, 1 healthy\./);
});

test('explain says when there is nothing to explain, or it cannot read', (t) => {
  assert.equal(
    kubestow(['explain'], { input: 'apiVersion: v1\nkind: ConfigMap\n' }).stdout,
    'There is no claim, volume, attachment or snapshot here.\n',
  );
  const prose = kubestow(['explain'], { input: 'it is stuck\n' });
  assert.deepEqual([prose.status, /Paste the output of kubectl describe/.test(prose.stdout)], [1, true]);
  const broken = kubestow(['explain'], { input: `${yaml(bound())}  broken: [\n` });
  assert.equal(broken.status, 1);
  assert.match(broken.stdout, /^UNREADABLE <stdin>:\d+: /);
  const missing = kubestow(['explain', 'nowhere.yaml'], { cwd: folderWith(t) });
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /Cannot read nowhere\.yaml/);
  assert.equal(kubestow(['explain', '--format', 'xml'], { input: '' }).status, 2);
});

test("a driver's message cannot steer the terminal", () => {
  const input = yaml(attachment({ status: { attached: false, attachError: { message: 'red \u001b[31m text' } } }));
  const { stdout } = kubestow(['explain'], { input });
  assert.ok(stdout.includes('\\u001b[31m') && !stdout.includes('\u001b'));
});
