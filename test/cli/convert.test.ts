import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { claim, codeIn, readFixture, storageClass } from '../pulumi/support';
import { folderWith, KUBESTOW, kubestow } from '../support/cli';

test('the program goes to standard output and the notes to standard error', () => {
  const input = readFixture('cases/exported.yaml');
  const { status, stdout, stderr } = kubestow(['convert', '-', '--to', 'kotlin'], { input });
  assert.deepEqual([status, stdout], [0, codeIn('kotlin', input)]);
  assert.match(stderr, /^<stdin>:6:3: note: Left out[^]*Pass --import/);
});

test('each flag reaches the converter', () => {
  const input = claim('a');
  const flagged = (...flags) => kubestow(['convert', '-', '--to', 'go', ...flags], { input }).stdout;
  assert.equal(
    flagged('--sdk', '3', '--import', '--no-protect'),
    codeIn('go', input, { sdk: 3, import: true, protect: false }),
  );
  assert.equal(flagged('--patch'), codeIn('go', input, { patch: true }));
  assert.equal(flagged('--all', '--namespace', 'shop'), codeIn('go', input, { all: true, namespace: 'shop' }));
});

test('a fault exits with 1, names its place and writes nothing', (t) => {
  const cwd = folderWith(t, { 'good.yaml': storageClass('a'), 'bad.yaml': claim('a', '  "\\e[2J": 1\n') });
  for (const out of [[], ['--out', 'project']]) {
    const { status, stdout, stderr } = kubestow(['convert', 'good.yaml', 'bad.yaml', '--to', 'java', ...out], { cwd });
    assert.deepEqual(
      [status, stdout, existsSync(join(cwd, 'project')), stderr.includes('\x1b')],
      [1, '', false, false],
    );
    assert.match(stderr, /^bad.yaml:7:3: error: Unknown field/);
  }
});

test('bad usage exits with 2 and says what would be right', () => {
  for (const [args, message] of [
    [['-'], /--to/],
    [['-', '--to', 'rust'], /typescript, python, go/],
    [['-', '--to', 'go', '--sdk', '5'], /4, 3/],
    [['missing.yaml', '--to', 'go'], /missing.yaml/],
  ]) {
    const { status, stderr } = kubestow(['convert', ...args], { input: '' });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test('--out makes one project of a folder, as its kustomization builds it', (t) => {
  const cwd = folderWith(t, {
    'k8s/claim.yaml': claim('a', '  storageClassName: fast\n'),
    'k8s/deep/class.yaml': storageClass('fast'),
    'k8s/grow.yaml': claim('a', '  volumeMode: Block\n'),
    'k8s/kustomization.yaml': 'resources: [claim.yaml, deep/class.yaml]\npatches: [{path: grow.yaml}]\n',
  });
  const { status, stdout, stderr } = kubestow(['convert', 'k8s', '--to', 'python', '--out', 'new/shop'], { cwd });
  assert.deepEqual([status, stdout], [0, ''], stderr);
  assert.deepEqual(readdirSync(join(cwd, 'new/shop')).sort(), ['Pulumi.yaml', '__main__.py', 'requirements.txt']);
  assert.match(readFileSync(join(cwd, 'new/shop/Pulumi.yaml'), 'utf8'), /^name: shop$/m);
  assert.match(
    readFileSync(join(cwd, 'new/shop/__main__.py'), 'utf8'),
    /volume_mode="Block"[^]*depends_on=\[fast_class\]/,
  );
});

test('--out=~/infra is in the home folder, though the shell leaves that tilde alone', (t) => {
  const cwd = folderWith(t, { 'a.yaml': claim('a') });
  const home = folderWith(t);
  const env = { ...process.env, HOME: home, USERPROFILE: home };
  const { status, stderr } = kubestow(['convert', 'a.yaml', '--to', 'yaml', '--out=~/infra'], { cwd, env });
  assert.equal(status, 0, stderr);
  assert.deepEqual([readdirSync(join(home, 'infra')), readdirSync(cwd)], [['Pulumi.yaml'], ['a.yaml']]);
});

test('--out overwrites nothing, follows no dangling link, and leaves nothing half done', (t) => {
  const cwd = folderWith(t, {
    'a.yaml': claim('a'),
    'taken/main.go': 'mine',
    'linked/keep': '',
    'blocked/src': 'a file',
  });
  symlinkSync(join(cwd, 'elsewhere'), join(cwd, 'linked/go.mod'));
  for (const [out, language, left] of [
    ['taken', 'go', ['main.go']],
    ['linked', 'go', ['go.mod', 'keep']],
    ['blocked', 'java', ['src']],
  ]) {
    const { status, stderr } = kubestow(['convert', 'a.yaml', '--to', language, '--out', out], { cwd });
    assert.deepEqual([status, readdirSync(join(cwd, out)).sort()], [2, left]);
    assert.match(stderr, /would overwrite|Cannot write the project to blocked: not a directory/);
  }
  assert.equal(readFileSync(join(cwd, 'taken/main.go'), 'utf8'), 'mine');
});

test('--out leaves no file or folder after Ctrl-C, or after a write that fails half way', (t) => {
  const cwd = folderWith(t, { 'a.yaml': storageClass('a', `parameters: {long: ${'x'.repeat(20_000)}}\n`) });
  const args = [KUBESTOW, 'convert', 'a.yaml', '--to', 'java', '--out', 'new/shop'];
  const hook = new URL('convert-interrupt.mjs', import.meta.url).href;
  const interrupted = spawnSync(process.execPath, ['--import', hook, ...args], { cwd });
  assert.deepEqual([interrupted.signal, readdirSync(cwd)], ['SIGINT', ['a.yaml']]);
  const limited = spawnSync('sh', ['-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath, ...args], {
    cwd,
    encoding: 'utf8',
  });
  assert.deepEqual([limited.status, readdirSync(cwd)], [2, ['a.yaml']]);
  assert.match(limited.stderr, /Cannot write the project to new\/shop: file too large/);
});
