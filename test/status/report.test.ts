import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { COPY_COMMAND, reportPage } from '../../client/src/status/page';
import { explanationOf, HELP_PROVIDERS, statusReport, statusSummaries } from '../../server/src/service';
import { kubectl, shellWord } from '../../server/src/cluster/kubectl';
import { hoverAt, labelsAt } from '../ide/support';
import { diagnose, open, URI } from '../support/fixtures';
import { attachment, bound, FINALIZER, hashed, reportOf, storageClass, TIME, volume, yaml } from './support';

const DUMP = readFileSync(new URL('../../examples/stuck-dump.yaml', import.meta.url), 'utf8');
const HELP = { providers: HELP_PROVIDERS };
const hoverOn = (text, word) => hoverAt(text.replace(word, `$0${word}`), HELP).text;
const resizing = yaml(
  bound({ request: '20Gi', status: { allocatedResourceStatuses: { storage: 'NodeResizePending' } } }),
);

test('the example has no error, and lists what is stuck, then a count', () => {
  assert.deepEqual(
    diagnose(DUMP).filter(({ severity }) => severity === 'error'),
    [],
  );
  const { troubled, summary } = reportOf(DUMP);
  assert.deepEqual(
    troubled.map(({ state, problems }) => `${state} ${problems[0].code}`),
    ['stuck resize-infeasible', 'stuck attach-error', 'stuck detach-error'],
  );
  assert.equal(summary, '3 stuck (holding up 2 more objects), 4 healthy.');
});

test('each piece of evidence names the line that holds it', () => {
  const evidence = reportOf(DUMP).troubled.flatMap(({ problems }) => problems.flatMap((problem) => problem.evidence));
  assert.ok(evidence.length > 10);
  for (const { line, value } of evidence) assert.ok(DUMP.split('\n')[line - 1].includes(value), `${line}: ${value}`);
});

test('evidence from another file names that file', () => {
  const { troubled } = reportOf(yaml(bound({ request: '20Gi' })), {
    files: { 'class.yaml': yaml(storageClass({ allowVolumeExpansion: false })) },
  });
  const { uri, line, value } = troubled[0].problems[0].evidence.at(-1);
  assert.deepEqual([uri, line, value], ['file:///project/class.yaml', 6, 'false']);
});

test('a document that cannot be read does not pass for healthy', () => {
  const { unread, summary } = reportOf(`${yaml(bound())}---\n${yaml(bound())}  broken: [\n`);
  assert.equal(unread.length, 1);
  assert.equal(summary, '1 healthy, 1 unreadable.');
});

test('no cut of the example makes a rule or the report throw', () => {
  for (let end = 200; end < DUMP.length; end += 97) {
    const { service, file } = open(DUMP.slice(0, end));
    assert.deepEqual(
      service.diagnose(file).filter(({ code }) => code === 'internal-error'),
      [],
    );
    assert.ok(statusReport([file]).troubled.length <= [...statusSummaries(file)].length + 1);
  }
});

test('an edit explains anew only what it touches', () => {
  const { service } = open(DUMP);
  const explained = () =>
    service.view(URI).sourceFile.objects.flatMap((object) => explanationOf(service.view(URI), object)?.issues ?? []);
  const before = explained();
  service.apply([{ uri: URI, text: DUMP.replace('storage: NodeResizePending', 'storage: NodeResizeInProgress') }]);
  const changed = explained().filter((issue) => !before.includes(issue));
  assert.deepEqual(
    changed.map(({ headline }) => headline),
    [
      'Resizing 10Gi → 20Gi: the kubelet is enlarging the file system',
      'Attach to ip-10-0-1-17.ec2.internal failed: the node has no free attachment slot',
    ],
  );
});

test('the hover tells the steps once, on status, and marks the current one', () => {
  assert.match(
    hoverOn(resizing, 'status:'),
    /3\. ✓ The storage backend enlarges the disk\n4\. ▶ \*\*A pod mounts the volume\*\* \(now\)\n5\. The kubelet/,
  );
  assert.match(hoverOn(resizing, 'NodeResizePending'), /\*\*Resizing 10Gi → 20Gi.*mount it\*\*$/);
  for (const word of ['accessModes', 'phase', 'Bound', 'capacity', 'allocatedResourceStatuses'])
    assert.doesNotMatch(hoverOn(resizing, word), /Resizing 10Gi/, word);
  assert.match(hoverOn(yaml(bound({ request: '5Gi' })), 'status:'), /larger than the request is normal/);
});

test('the hover puts the risk ahead of the step, and keeps a message as text', () => {
  const detachError = { message: '[click](https://example.com) <b>' };
  const text = hoverOn(
    yaml(
      attachment({
        metadata: { finalizers: [FINALIZER], deletionTimestamp: TIME },
        status: { attached: true, detachError },
      }),
    ),
    'status:',
  );
  assert.match(text, /Can lose data\.\*\* If the disk.*As a last resort/);
  assert.ok(text.includes('\\[click\\]\\(https') && text.includes('\\<b\\>'));
});

test('the hover on a class without a reclaim policy says that disks are deleted', () => {
  assert.match(hoverOn(yaml(storageClass()), 'StorageClass'), /Delete/);
});

test("an attachment's name completes to the hash", () => {
  const text = yaml(attachment({ metadata: { name: 'HERE' } })).replace('HERE', '$0');
  assert.deepEqual(labelsAt(`${text}---\n${yaml(volume())}`, HELP), [hashed('node-a')]);
  assert.deepEqual(labelsAt(text, HELP), []);
});

test(
  'a shell reads any quoted word back unchanged',
  { skip: process.platform === 'win32' && 'this needs a POSIX shell' },
  () => {
    const words = [
      "it's",
      '$(echo no)',
      '`echo no`',
      'a b;c',
      '*',
      '~',
      '#x',
      '=x',
      '',
      ...fc.sample(fc.string(), { numRuns: 300, seed: 1 }),
    ];
    const { stdout } = spawnSync('sh', ['-c', `printf '%s\\n' ${words.map(shellWord).join(' ')}`], {
      encoding: 'utf8',
    });
    assert.deepEqual(stdout.split('\n').slice(0, -1), words);
  },
);

test('a name cannot become an option or a second line', () => {
  assert.equal(
    kubectl('get', { kind: 'PersistentVolumeClaim', name: '--all', namespace: '-A' }),
    'kubectl get pvc/--all --namespace=-A',
  );
  assert.equal(kubectl('get', { kind: 'Pod', name: 'a; b' }), "kubectl get pod 'a; b'");
  for (const name of ['a\nb', 'a\u001b[2J', undefined]) assert.equal(kubectl('get', { kind: 'Pod', name }), undefined);
});

test("the editor's page keeps names as text, and copies a command exactly", () => {
  const report = reportOf(resizing.replace('name: db', 'name: <i>"%41'));
  const page = reportPage(report, { subject: '<u>.yaml', nonce: 'nonce' });
  assert.doesNotMatch(page, /<[iu]>/);
  const query = new RegExp(`command:${COPY_COMMAND}\\?([^"]*)`).exec(page)[1].replaceAll('&#39;', "'");
  assert.deepEqual(JSON.parse(decodeURIComponent(decodeURIComponent(query))), [
    report.troubled[0].problems[0].next[0].command,
  ]);
});
