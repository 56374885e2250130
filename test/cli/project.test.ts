// A file is checked with the project around it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { REFUSED_CLAIM } from '../support/claims';
import { folderWith, kubestow } from '../support/cli';
import { kustomization, pv, pvc } from '../support/storage';
import { times } from '../support/lists';
import { listOf } from '../support/manifests';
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

test('the memory limit holds for the whole run', (t) => {
  const volume = pv('NAME');
  const volumes = (file) =>
    Array.from({ length: 9000 }, (_, index) => volume.replaceAll('NAME', `pv-${file}-${index}`)).join('---\n');
  const cwd = folderWith(t, Object.fromEntries([0, 1, 2, 3, 4, 5].map((file) => [`${file}.yaml`, volumes(file)])));
  const { status, stdout } = kubestow(['check'], {
    cwd,
    env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' },
  });
  assert.match(stdout, /5\.yaml:1:1: error: This file is not checked: .*little memory/);
  assert.equal(status, 1);
});

test('the memory limit holds for what builds make of the files, too', (t) => {
  const volume = pv('NAME');
  const settings = (file) =>
    times(
      12_000,
      (index) => `apiVersion: v1\nkind: Service\nmetadata:\n  name: s-${file}-${index}\nspec:\n  a: {b: [c, d]}\n`,
    );
  const overlays = {
    'base/all.yaml': times(1000, (index) => volume.replaceAll('NAME', `pv-${index}`)).join('---\n'),
    'base/kustomization.yaml': kustomization({ resources: ['all.yaml'] }),
    ...Object.fromEntries(
      times(200, (index) => [
        `${index}/kustomization.yaml`,
        kustomization({ resources: ['../base'], namePrefix: `a${index}-` }),
      ]),
    ),
  };
  const withoutStorage = {
    ...Object.fromEntries(times(6, (file) => [`${file}.yaml`, settings(file).join('---\n')])),
    'kustomization.yaml': kustomization({ resources: times(6, (file) => `${file}.yaml`) }),
  };
  const uncutList = {
    ...overlays,
    'base/all.yaml': listOf(times(1000, (index) => volume.replaceAll('NAME', `pv-${index}`)))
      .replaceAll('kind: PersistentVolume', 'kind: *kind')
      .replace('*kind', '&kind PersistentVolume'),
  };
  for (const files of [overlays, uncutList, withoutStorage]) {
    const { status, stdout } = kubestow(['check'], {
      cwd: folderWith(t, files),
      env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' },
    });
    assert.match(
      stdout,
      /kustomization\.yaml:\d+:\d+: error: With this, the builds .*little memory.*\[limit-exceeded\]/,
    );
    assert.equal(status, 1);
  }
});

for (const [name, files] of Object.entries(SMALL_BUT_COSTLY))
  test(`${name} stop the run with a word, before they exhaust the memory`, (t) => {
    const { status, stderr } = kubestow(['check', '--format=github'], {
      cwd: folderWith(t, files()),
      env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=96' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    assert.match(stderr, /^kubestow: Cannot go on: .*little memory.*--max-old-space-size/);
    assert.equal(status, 2);
  });
