// The ways in which people get Kubestow, each tried outside the checkout. Those that use git take the last commit.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { repositoryIn } from '../changes/git';
import { claim, yaml } from '../changes/support';
import { pathToFileURL } from 'node:url';
import { REFUSED_CLAIM } from '../support/claims';
import { folderWith } from '../support/cli';
import { companionsPath } from './companions';

// Every install here needs the packages that the checkout has already fetched.
process.env.npm_config_prefer_offline = 'true';

const CHECKOUT = process.cwd();
const run = (command, cwd, options = {}) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe', ...options });

function assertWorks(command, cwd) {
  const { status, stdout } = spawnSync(command, ['check', '--format=sarif', '-'], {
    cwd,
    input: REFUSED_CLAIM,
    encoding: 'utf8',
  });
  assert.equal(status, 1);
  const [{ results, tool }] = JSON.parse(stdout).runs;
  assert.equal(results[0].ruleId, 'invalid-value');
  assert.equal(tool.driver.rules[results[0].ruleIndex].id, 'invalid-value');
  const initialize = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'initialize',
    params: { processId: null, capabilities: {} },
  });
  const input = `Content-Length: ${initialize.length}\r\n\r\n${initialize}`;
  assert.match(
    run(`(cat; sleep 3) | ${command} lsp --stdio || true`, cwd, { input }),
    /"serverInfo":\{"name":"Kubestow"/,
  );
}

test('the packed tarball installs a working command', (t) => {
  const folder = folderWith(t);
  run(`npm pack --pack-destination ${folder}`, CHECKOUT);
  run(`npm install --global --prefix ${folder} --engine-strict ./kubestow-*.tgz`, folder);
  assertWorks(join(folder, 'bin/kubestow'), folder);
});

test('a git URL installs a working command', (t) => {
  const folder = folderWith(t, { 'package.json': '{}' });
  run(`npm install --engine-strict git+${pathToFileURL(CHECKOUT)}`, folder);
  assertWorks(join(folder, 'node_modules/.bin/kubestow'), folder);
});

test('the pre-commit hooks stop a refused claim, and a commit that deletes one', (t) => {
  const { folder: cwd, write } = repositoryIn(folderWith(t, { 'old.yaml': yaml(claim('old')) }));
  write({ 'claim.yaml': REFUSED_CLAIM });
  const source = folderWith(t);
  run(`git clone ${CHECKOUT} ${source} && git add claim.yaml && git rm --cached old.yaml`, cwd);
  const env = { ...process.env, PATH: companionsPath() };
  // With no hook named, both run from one installation.
  const { status, stdout } = spawnSync('pre-commit', ['try-repo', source], { cwd, env, encoding: 'utf8' });
  assert.match(stdout, /claim\.yaml:6:17: error/);
  assert.match(stdout, /may be deleted {2}claim old/);
  assert.equal(status, 1);
});

test('npm start works on a fresh clone, without VS Code and with it', (t) => {
  const clone = folderWith(t);
  run(`git clone ${CHECKOUT} .`, clone);
  const editors = (script) => {
    const bin = folderWith(t, { code: script, 'code-insiders': script, codium: script });
    for (const name of ['code', 'code-insiders', 'codium']) chmodSync(join(bin, name), 0o755);
    return { env: { ...process.env, TMPDIR: bin, PATH: bin + delimiter + process.env.PATH } };
  };

  const tour = run('npm start 2>&1', clone, editors('#!/bin/sh\nexit 127\n'));
  for (const shown of [/\[invalid-quantity\]/, /@pulumi\/kubernetes/, /code --install-extension kubestow\.vsix/])
    assert.match(tour, shown);
  assert.doesNotMatch(tour, /EBADENGINE|kubestow: Cannot/);
  assert.ok(statSync(join(clone, 'kubestow.vsix')).size < 3e6);

  const calls = run('npm start', clone, editors('#!/bin/sh\necho "called $*"\n')).match(/^called .*/gm);
  assert.match(calls[0], /--user-data-dir \S+ --extensions-dir \S+ --install-extension \S+kubestow\.vsix$/);
  assert.ok(calls[1].startsWith(calls[0].split('--install-extension')[0]));
  assert.ok(existsSync(calls[1].split(' ').at(-1)));
});
