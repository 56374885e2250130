import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import packageJson from '../../package.json';
import { CLAIM, OLD_CLAIM, REFUSED_CLAIM, TINY_CLAIM } from '../support/claims';
import { folderWith, kubestow } from '../support/cli';

function check(cwd, args, input?) {
  const { status, stdout } = kubestow(['check', '--format', 'json', ...args], { cwd, input });
  return { status, found: JSON.parse(stdout).map(({ file, severity, code }) => `${file} ${severity} ${code}`) };
}

test('errors fail the run, and warnings only past --max-warnings', (t) => {
  const cwd = folderWith(t, { 'good.yaml': CLAIM, 'tiny.yaml': TINY_CLAIM, 'bad.yaml': REFUSED_CLAIM });
  assert.deepEqual(check(cwd, ['good.yaml']), { status: 0, found: [] });
  assert.deepEqual(check(cwd, ['bad.yaml']), { status: 1, found: ['bad.yaml error invalid-value'] });
  assert.deepEqual(
    [[], ['--max-warnings=1'], ['--max-warnings=0']].map((flags) => check(cwd, ['tiny.yaml', ...flags]).status),
    [0, 0, 1],
  );
});

test('folders, globs and standard input are read, each file once', (t) => {
  const cwd = folderWith(t, {
    'a/x.yaml': REFUSED_CLAIM,
    'b/y.yml': REFUSED_CLAIM,
    'b/notes.md': REFUSED_CLAIM,
    'b/[z].txt': REFUSED_CLAIM,
  });
  const files = (...args) =>
    check(cwd, args, REFUSED_CLAIM).found.map((line) => line.split(' ')[0].replaceAll('\\', '/'));
  assert.deepEqual(files(), ['a/x.yaml', 'b/y.yml']);
  assert.deepEqual(files('b', 'a/x.yaml', './a', '*/x.yaml'), ['b/y.yml', 'a/x.yaml']);
  assert.deepEqual(files('**/*.{yml,md}'), ['b/notes.md', 'b/y.yml']);
  assert.deepEqual(files('b/*'), ['b/y.yml']);
  assert.deepEqual(files('b/[z].txt', '-'), ['b/[z].txt', '<stdin>']);
});

test('a patch named alone is known from the kustomization above it', (t) => {
  const patch = 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  volumeMode: Block\n';
  const cwd = folderWith(t, {
    '.git/HEAD': '',
    'kustomization.yaml': 'resources: [claim.yaml]\npatches:\n  - path: p/listed.yaml\n',
    'claim.yaml': CLAIM,
    'p/listed.yaml': patch,
    'p/other.yaml': patch,
  });
  assert.deepEqual(check(join(cwd, 'p'), ['listed.yaml']), { status: 0, found: [] });
  assert.equal(check(join(cwd, 'p'), ['other.yaml']).status, 1);
});

test('the nearest configuration applies, and flags win over it', (t) => {
  const cwd = folderWith(t, {
    '.kubestow.yaml': 'rules:\n  tiny-size: error\n',
    'tiny.yaml': TINY_CLAIM,
    'old/.kubestow.yml': 'kubernetesVersion: 1.25\nrules:\n  tiny-size: off\n',
    'old/claim.yaml': OLD_CLAIM,
  });
  assert.deepEqual(check(cwd, ['.']).found, ['tiny.yaml error tiny-size']);
  assert.deepEqual(check(cwd, ['-'], TINY_CLAIM).found, ['<stdin> error tiny-size']);
  assert.deepEqual(check(cwd, ['tiny.yaml', '--config', 'old/.kubestow.yml']).found, []);
  assert.equal(check(cwd, ['old', '--kubernetes-version', '1.34']).status, 1);
});

for (const [args, message] of [
  [['check', 'a.yaml', 'absent.yaml'], /Cannot read absent\.yaml: no such file/],
  [['check', '*.yml'], /\*\.yml matches no YAML or JSON file/],
  [['check', 'empty'], /empty matches no YAML or JSON file/],
  [['check', 'misconfigured'], /\.kubestow\.yaml:1:1: "rulez" is not a setting/],
  [['check', '--config', 'absent.yaml', 'a.yaml'], /Cannot read absent\.yaml/],
  [['check', '--format', 'xml'], /choices are text, json, sarif, github/],
  [['check', '--kubernetes-version', '1.16'], /Give a release from 1\.17/],
  [['check', '--max-warnings', 'few'], /Give a whole number/],
  [['check', '--fix', '-'], /cannot take standard input/],
  [['chek'], /Did you mean check/],
  [['rules', 'tiny'], /No rule has the code tiny/],
  [['lsp'], /kubestow lsp --stdio/],
  [[], /Usage: kubestow/],
]) {
  test(`exit 2 and a clear message: kubestow ${args.join(' ')}`, (t) => {
    const cwd = folderWith(t, {
      'a.yaml': CLAIM,
      'empty/notes.md': '',
      'misconfigured/.kubestow.yaml': 'rulez:\n',
      'misconfigured/a.yaml': CLAIM,
    });
    const { status, stdout, stderr } = kubestow(args, { cwd });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, message);
  });
}

test('--help, --version and rules', () => {
  assert.equal(kubestow(['--version']).stdout, `${packageJson.version}\n`);
  const { status, stdout } = kubestow(['--help']);
  assert.equal(status, 0);
  for (const command of ['check', 'convert', 'explain', 'graph', 'rules', 'lsp'])
    assert.match(stdout, new RegExp(`^  ${command} `, 'm'));
  assert.match(kubestow(['rules']).stdout, /^ {2}tiny-size +warning +\w/m);
  assert.match(kubestow(['rules', 'tiny-size']).stdout, /^tiny-size \(warning\): .+\n\n.+/);
});
