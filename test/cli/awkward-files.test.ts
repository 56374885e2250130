import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { CLAIM, REFUSED_CLAIM } from '../support/claims';
import { folderWith, KUBESTOW, kubestow } from '../support/cli';

const ENCODINGS = {
  'UTF-8 with a byte order mark': (source) => Buffer.from(`\uFEFF${source}`),
  "PowerShell's UTF-16": (source) => Buffer.from(`\uFEFF${source.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': (source) => Buffer.from(`\uFEFF${source}`, 'utf16le').swap16(),
};

for (const [name, encode] of Object.entries(ENCODINGS)) {
  test(`${name} gives the same findings, and --fix keeps it`, (t) => {
    const file = (claim) => `${claim}# größe 📦\n`;
    const cwd = folderWith(t, { 'a.yaml': encode(file(REFUSED_CLAIM)) });
    const findings = (input) => kubestow(['check', '--format=json', '-'], { input }).stdout;
    assert.match(findings(encode(file(REFUSED_CLAIM))), /invalid-value/);
    assert.equal(findings(encode(file(REFUSED_CLAIM))), findings(file(REFUSED_CLAIM)));
    assert.equal(kubestow(['check', '--fix'], { cwd }).status, 0);
    assert.deepEqual(readFileSync(join(cwd, 'a.yaml')), encode(file(CLAIM)));
  });
}

test('--fix replaces a file whole, keeps its mode and its links, and leaves sound files alone', (t) => {
  const cwd = folderWith(t, { 'real.yaml': REFUSED_CLAIM, 'sound.yaml': CLAIM.replace('name: data', 'name: logs') });
  const real = join(cwd, 'real.yaml');
  const sound = join(cwd, 'sound.yaml');
  chmodSync(real, 0o640);
  symlinkSync('real.yaml', join(cwd, 'link.yaml'));
  const before = [statSync(real), statSync(sound)];
  assert.match(kubestow(['check', '--fix', 'link.yaml', 'sound.yaml'], { cwd }).stdout, /no findings\. Fixed 1 file\./);
  assert.equal(readFileSync(real, 'utf8'), CLAIM);
  assert.notEqual(statSync(real).ino, before[0].ino);
  assert.deepEqual([statSync(real).mode, statSync(sound).mtimeMs], [before[0].mode, before[1].mtimeMs]);
  assert.ok(lstatSync(join(cwd, 'link.yaml')).isSymbolicLink());
  assert.equal(readdirSync(cwd).length, 3);
});

test('--fix does not rewrite a file whose other bytes it would spoil', (t) => {
  const latin1 = Buffer.from(`${REFUSED_CLAIM}# größe\n`, 'latin1');
  const cwd = folderWith(t, { 'a.yaml': latin1 });
  const { status, stderr } = kubestow(['check', '--fix'], { cwd });
  assert.equal(status, 2);
  assert.match(stderr, /Cannot fix a\.yaml: it is not valid UTF-8/);
  assert.deepEqual(readFileSync(join(cwd, 'a.yaml')), latin1);
});

test('a binary file is refused by name and skipped in a folder', (t) => {
  const cwd = folderWith(t, { 'a.yaml': Buffer.from([0x1f, 0x8b, 8, 0, 0, 0]), 'b.yaml': CLAIM });
  const named = kubestow(['check', 'a.yaml'], { cwd });
  const walked = kubestow(['check'], { cwd });
  assert.deepEqual([named.status, walked.status], [2, 0]);
  for (const { stderr } of [named, walked]) assert.match(stderr, /a\.yaml: it holds binary data/);
});

test('a 300 MB file gets a finding that names the limit, within a small heap', (t) => {
  const cwd = folderWith(t, { 'a.yaml': CLAIM });
  truncateSync(join(cwd, 'a.yaml'), 300e6);
  const { status, stdout } = kubestow(['check'], {
    cwd,
    env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=64' },
  });
  assert.equal(status, 1);
  assert.match(stdout, /^a\.yaml:1:1: error: .* larger than \d+ MiB.* \[limit-exceeded\]/);
});

test('a file that fills the heap ends the run with a message and the way out', (t) => {
  const cwd = folderWith(t, { 'a.yaml': `${CLAIM}---\n`.repeat(40_000) });
  const { status, stderr } = kubestow(['check'], {
    cwd,
    env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=96' },
  });
  assert.equal(status, 2);
  assert.match(stderr, /^kubestow: Not enough memory.*--max-old-space-size/);
});

test('JSON past the size limit may be data, so it is skipped in a folder and refused by name', (t) => {
  const cwd = folderWith(t, { 'claim.yaml': CLAIM, 'huge.JSON': '{}' });
  truncateSync(join(cwd, 'huge.JSON'), 70e6);
  const { status, stderr } = kubestow(['check'], { cwd });
  assert.equal(status, 0);
  assert.match(stderr, /^Skipped huge\.JSON: it is larger than 64 MiB[^\n]*\n$/);
  assert.equal(kubestow(['check', 'huge.JSON'], { cwd }).status, 1);
});

test('a file past a limit is named when it only stands beside the one that is checked', (t) => {
  const cwd = folderWith(t, { 'claim.yaml': CLAIM, 'class.yaml': '' });
  truncateSync(join(cwd, 'class.yaml'), 70e6);
  const { status, stderr } = kubestow(['check', 'claim.yaml'], { cwd });
  assert.equal(status, 0);
  assert.match(stderr, /^The files are read without .*class\.yaml: it is larger than 64 MiB/);
});

test('too many files around the one that is checked are named, in a repository and outside one', (t) => {
  const cwd = folderWith(t, { 'claim.yaml': CLAIM, 'apart/claim.yaml': CLAIM });
  for (let index = 0; index < 20_000; index++) writeFileSync(join(cwd, `${index}.yaml`), '');
  const limit = `${cwd} has more than 20000 YAML and JSON files, which is Kubestow's limit, so`;
  assert.equal(kubestow(['check', 'claim.yaml'], { cwd }).stderr, `${limit} the rest are not read.\n`);
  mkdirSync(join(cwd, '.git'));
  assert.equal(
    kubestow(['check', 'apart/claim.yaml'], { cwd }).stderr,
    `${limit} each file is checked only with those beside it.\n`,
  );
});

test(
  'what cannot be read or written is named, and the rest is still checked',
  { skip: process.platform === 'win32' },
  (t) => {
    const cwd = folderWith(t, { 'closed/a.yaml': CLAIM, 'secret.yaml': CLAIM, 'read-only.yaml': REFUSED_CLAIM });
    // Root may read anything, so it runs a copy of the command as nobody.
    copyFileSync(join(dirname(KUBESTOW), 'cli.js'), join(cwd, 'cli.js'));
    for (const [path, mode] of Object.entries({ '.': 0o777, closed: 0, 'secret.yaml': 0, 'read-only.yaml': 0o444 }))
      chmodSync(join(cwd, path), mode);
    const asNobody = 'if (process.getuid() === 0) process.setuid(65534); require("./cli.js")';
    const { status, stdout, stderr } = spawnSync(process.execPath, ['-e', asNobody, 'check', '--fix'], {
      cwd,
      encoding: 'utf8',
    });
    chmodSync(join(cwd, 'closed'), 0o700);
    assert.equal(status, 2);
    for (const failure of ['read closed', 'read secret.yaml', 'fix read-only.yaml'])
      assert.ok(stderr.includes(`Cannot ${failure}: permission denied.`), stderr);
    assert.match(stdout, /^read-only\.yaml:6:17: error/);
  },
);

test('a glob ends in a loop of links, and gives each file once', (t) => {
  const cwd = folderWith(t, { 'app/a.yaml': REFUSED_CLAIM });
  symlinkSync('..', join(cwd, 'app/up'));
  assert.deepEqual(
    JSON.parse(kubestow(['check', '--format=json', '**/*.yaml'], { cwd }).stdout).map(({ file }) => file),
    ['app/a.yaml'],
  );
});

test('a reader that leaves early causes no noise, and the exit code still tells', async (t) => {
  const files = Object.fromEntries(
    Array.from({ length: 20 }, (_, index) => [`${index}.yaml`, `${REFUSED_CLAIM}---\n`.repeat(100)]),
  );
  const child = spawn(process.execPath, [KUBESTOW, 'check'], { cwd: folderWith(t, files) });
  child.stdout.once('data', () => child.stdout.destroy());
  assert.deepEqual(await Promise.all([text(child.stderr), once(child, 'exit')]), ['', [1, null]]);
});
