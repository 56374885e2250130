import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { repositoryIn } from '../changes/git';
import { claim, storageClass, yaml } from '../changes/support';
import { folderWith, kubestow } from '../support/cli';

const [OLD, MOVED] = ['block', 'fast'].map((storageClassName) => yaml(claim('notes', { storageClassName })));
const repository = (t, files) => repositoryIn(folderWith(t, files));

function check(cwd, args, options = {}) {
  const { status, stdout, stderr } = kubestow(['check', '--format', 'json', ...args], { cwd, ...options });
  const findings = stdout ? JSON.parse(stdout) : [];
  return { status, stderr, findings, found: findings.map(({ file, code }) => `${file} ${code}`) };
}

test('--since reports an edit with its old value and its route, and without the flag nothing is said', (t) => {
  const { folder, write } = repository(t, { 'claim.yaml': OLD });
  write({ 'claim.yaml': MOVED });
  const { status, findings } = check(folder, ['--since', 'HEAD']);
  const [{ file, line, severity, path, message, route }] = findings;
  assert.deepEqual([status, file, line, severity, path], [1, 'claim.yaml', 8, 'error', 'spec.storageClassName']);
  assert.match(message, /was "block"/);
  assert.match(route.steps[0].commands[0], /kubectl get pvc notes/);
  assert.deepEqual(check(folder, []).found, []);
  for (const [format, pattern] of [
    ['text', /Move a claim to another class:\n +1\. .*\n +PV=/],
    ['github', /^::error file=claim\.yaml,line=8.*%0AMove a claim/],
    ['sarif', /"markdown": ".*### Move a claim/],
  ])
    assert.match(kubestow(['check', '--since', 'HEAD', '--format', format], { cwd: folder }).stdout, pattern);
});

test('a moved, untracked, re-encoded or ignored file is no change', (t) => {
  const { folder, write } = repository(t, {
    'a/ä claim.yaml': Buffer.from(`\uFEFF${OLD.replaceAll('\n', '\r\n')}`, 'utf16le'),
    '.kubestowignore': 'fixtures\n',
    'fixtures/claim.yaml': yaml(claim('sample')),
  });
  write({ 'a/ä claim.yaml': undefined, 'b/new.yaml': OLD, 'fixtures/claim.yaml': undefined });
  assert.deepEqual(check(folder, ['--since', 'HEAD']).found, []);
  write({ 'b/new.yaml': MOVED });
  assert.deepEqual(check(folder, ['--since', 'HEAD']).found, ['b/new.yaml immutable-field']);
});

test('A... is the merge base, so what the other branch did since is no edit', (t) => {
  const { folder, git, commit } = repository(t, { 'claim.yaml': OLD });
  git('branch', 'topic');
  commit({ 'later.yaml': yaml(claim('later')) });
  git('checkout', '--quiet', 'topic');
  commit({ 'claim.yaml': MOVED });
  assert.deepEqual(check(folder, ['--since', 'main...']).found, ['claim.yaml immutable-field']);
  assert.equal(check(folder, ['--since', 'main']).found.length, 2);
});

test('a removal is reported in a file that exists, is an error, and counts only under the given paths', (t) => {
  const kustomization = (...resources) => yaml({ resources });
  const { folder, write } = repository(t, {
    'app/kustomization.yaml': kustomization('class.yaml', 'claim.yaml'),
    'app/class.yaml': yaml(storageClass('block')),
    'app/claim.yaml': OLD,
    'other/class.yaml': yaml(storageClass('other')),
  });
  write({ 'app/claim.yaml': undefined, 'app/kustomization.yaml': kustomization('class.yaml') });
  const { status, found } = check(folder, ['--since', 'HEAD']);
  assert.deepEqual([status, found], [1, ['app/kustomization.yaml storage-removed']]);
  assert.equal(check(join(folder, 'app'), ['--since', 'HEAD']).status, 1);
  assert.deepEqual(check(folder, ['--since', 'HEAD', 'other']).found, []);
});

test('plan compares with HEAD, fails on a loss until it is acknowledged, and never on older findings', (t) => {
  const old = { 'old.yaml': yaml(claim('odd', { accessModes: ['RWO'] })) };
  const { folder, write } = repository(t, { ...old, 'claim.yaml': OLD });
  const plan = (...args) => kubestow(['plan', ...args], { cwd: folder });
  write({ 'claim.yaml': undefined });
  const stopped = plan();
  assert.equal(stopped.status, 1);
  assert.match(stopped.stdout, /deleted +claim notes +5Gi/);
  write({ 'old.yaml': `${/# kubestow: .*/.exec(stopped.stdout)[0]}\n${old['old.yaml']}` });
  const passed = plan('--format', 'json');
  assert.deepEqual([passed.status, JSON.parse(passed.stdout).objects[0].verdict], [0, 'acknowledged']);
  assert.equal(plan('--since', 'nowhere').status, 2);
});

test('plan lets the first commit of a repository pass', (t) => {
  const { folder, git } = repository(t, { 'claim.yaml': OLD });
  git('update-ref', '-d', 'HEAD');
  const { status, stdout } = kubestow(['plan'], { cwd: folder });
  assert.deepEqual([status, /Plan: .*/.exec(stdout)?.[0]], [0, 'Plan: 1 created (5Gi).']);
});

test('an overlay that is checked alone reports the edit of its base', (t) => {
  const { folder, write } = repository(t, {
    'base/kustomization.yaml': 'resources: [claim.yaml]\n',
    'base/claim.yaml': OLD,
    'prod/kustomization.yaml': 'resources: [../base]\n',
  });
  write({ 'base/claim.yaml': MOVED });
  assert.deepEqual(check(folder, ['--since', 'HEAD', 'prod']).found, ['base/claim.yaml immutable-field']);
});

test('what keeps --since from reading the revision is said, with exit status 2', (t) => {
  const { folder, git, commit } = repository(t, { 'claim.yaml': OLD });
  commit();
  const plain = folderWith(t, { 'claim.yaml': OLD });
  const shallow = folderWith(t);
  git('clone', '--quiet', '--depth', '1', pathToFileURL(folder).href, shallow);
  for (const [cwd, args, pattern, options] of [
    [folder, ['--since', 'nowhere'], /no revision "nowhere"/],
    [folder, ['--since=--all'], /no revision "--all"/],
    [shallow, ['--since', 'HEAD~1'], /shallow.*fetch-depth: 0/],
    [plain, ['--since', 'HEAD'], /not a git repository/, { env: { ...process.env, LC_ALL: 'C' } }],
    [folder, ['--since', 'HEAD'], /needs git, which is not on PATH/, { env: { PATH: plain } }],
    [folder, ['--since', 'HEAD', '-'], /cannot take standard input/, { input: OLD }],
    [folder, ['--since', 'HEAD', '--against', plain], /cannot be used with/],
    [folder, ['--against', 'missing.yaml'], /Cannot read missing\.yaml: no such file/],
    [folder, ['--against', '.'], /cannot be compared with itself/],
  ]) {
    const { status, stderr } = check(cwd, args, options);
    assert.deepEqual([status, pattern.test(stderr)], [2, true], stderr);
  }
});

const live = (object) => ({
  ...object,
  metadata: { namespace: 'default', uid: 'a', ...object.metadata },
  status: { phase: 'Bound' },
});
const DUMP = yaml({ apiVersion: 'v1', kind: 'List', items: [live(claim('notes')), live(claim('of-another-team'))] });

test('--against takes a dump from anywhere, and says nothing of its other objects', (t) => {
  const folder = folderWith(t, { 'app/claim.yaml': MOVED, 'dump.yaml': DUMP });
  for (const [args, input] of [
    [['app', '--against', 'dump.yaml']],
    [['--against', 'dump.yaml']],
    [['app/claim.yaml', '--against', '-'], DUMP],
  ])
    assert.deepEqual(check(folder, args, { input }).found, ['app/claim.yaml immutable-field'], args.join(' '));
  assert.deepEqual(check(folder, ['-', '--against', 'dump.yaml'], { input: MOVED }).found, ['<stdin> immutable-field']);
});

test('--against takes earlier manifests, as a folder that is built or as one file', (t) => {
  const tree = (top, size) => ({
    [`${top}/kustomization.yaml`]: yaml({
      namespace: 'apps',
      resources: ['claim.yaml'],
      patches: [
        { target: { name: 'notes' }, patch: `[{op: replace, path: /spec/resources/requests/storage, value: ${size}}]` },
      ],
    }),
    [`${top}/claim.yaml`]: OLD,
  });
  const folder = folderWith(t, {
    ...tree('old', '50Gi'),
    ...tree('new', '20Gi'),
    'one/a.yaml': OLD,
    'one/b.yaml': MOVED,
  });
  assert.deepEqual(check(folder, ['new', '--against', 'old']).found, ['new/kustomization.yaml claim-shrinks']);
  assert.deepEqual(
    check(folder, ['one/b.yaml', '--against', 'one/a.yaml']).found.filter((found) => /immutable/.test(found)),
    ['one/b.yaml immutable-field'],
  );
});

test('a baseline that is empty or cannot be parsed does not pass in silence', (t) => {
  const folder = folderWith(t, { 'app/claim.yaml': MOVED, 'empty.yaml': '', 'broken.yaml': `${OLD}  a: [\n` });
  assert.match(check(folder, ['app', '--against', 'empty.yaml']).stderr, /empty\.yaml holds no storage object/);
  assert.match(check(folder, ['app', '--against', 'broken.yaml']).stderr, /Part of broken\.yaml cannot be read/);
});

test('with --tracked, a file that is left out of the commit neither stands in for a claim nor acknowledges it', (t) => {
  const { folder, write, git } = repository(t, { 'claim.yaml': OLD });
  const statusOf = (...flags) => kubestow(['plan', ...flags], { cwd: folder }).status;
  write({ 'claim.yaml': undefined, 'new/ä claim.yaml': OLD, 'notes.yaml': '# kubestow: acknowledge notes\n' });
  assert.deepEqual([statusOf(), statusOf('--tracked')], [0, 1]);
  git('add', 'new');
  assert.equal(statusOf('--tracked'), 0);
});
