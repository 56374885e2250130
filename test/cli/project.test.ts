// A file is checked with the project around it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { REFUSED_CLAIM } from '../support/claims';
import { folderWith, kubestow } from '../support/cli';
import { kustomization, pv, pvc } from '../support/storage';
import { SMALL_BUT_COSTLY } from '../support/costly';

const CLAIM = pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' });

function findings(t, files, ...paths) {
  const { stdout } = kubestow(['check', '--format=json', ...paths], { cwd: folderWith(t, files) });
  return JSON.parse(stdout).map(({ file, code }) => `${file.replaceAll('\\', '/')} ${code}`);
}

test('a file passed alone is judged with its repository, and only its own findings are printed', (t) => {
  const files = { 'app/claim.yaml': CLAIM, 'disks/disk.yaml': pv('disk'), 'other/bad.yaml': REFUSED_CLAIM };
  assert.deepEqual(findings(t, { ...files, '.git/HEAD': '' }, 'app/claim.yaml'), ['app/claim.yaml claim-cannot-bind']);
  assert.deepEqual(findings(t, files, 'app/claim.yaml'), []);
});

test('outside a repository, it is judged with its folder and with what its kustomization names', (t) => {
  assert.deepEqual(findings(t, { 'claim.yaml': CLAIM, 'disk.yaml': pv('disk') }, 'claim.yaml'), [
    'claim.yaml claim-cannot-bind',
  ]);
  const overlay = {
    'app/claim.yaml': CLAIM,
    'app/kustomization.yaml': kustomization({ resources: ['claim.yaml', '../base'] }),
    'base/kustomization.yaml': kustomization({ resources: ['disk.yaml'] }),
    'base/disk.yaml': pv('disk'),
  };
  assert.deepEqual(findings(t, overlay, 'app'), ['app/claim.yaml claim-cannot-bind']);
});

test('.helmignore hides the templates that Helm does not render, and nothing else', (t) => {
  const files = {
    '.helmignore': 'old.yaml\n',
    'templates/old.yaml': REFUSED_CLAIM,
    'examples/old.yaml': REFUSED_CLAIM,
  };
  assert.deepEqual(findings(t, files), ['examples/old.yaml invalid-value']);
});

for (const [name, files] of Object.entries(SMALL_BUT_COSTLY))
  test(`${name} stop the run with a message, before they exhaust the memory`, (t) => {
    const { status, stderr } = kubestow(['check', '--format=github'], {
      cwd: folderWith(t, files()),
      env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=96' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    assert.match(stderr, /^kubestow: Not enough memory.*--max-old-space-size/);
    assert.equal(status, 2);
  });
