// Nothing that a repository holds leads a read or a write outside it. "Outside" is a sibling in a temporary folder.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { application, fluxKustomization } from '../builds/support';
import { repositoryIn } from '../changes/git';
import { folderWith, kubestow } from '../support/cli';
import { connect } from '../support/lsp';
import { kustomization, pvc } from '../support/storage';

const MARK = 'outside-mark';
const OUTSIDE = {
  'outside/text': MARK,
  'outside/vars.env': `SIZE=${MARK}\n`,
  'outside/values.yaml': `persistence: {enabled: true, size: ${MARK}}\n`,
  'outside/base/kustomization.yaml': 'resources: [claim.yaml]\n',
  'outside/base/claim.yaml': pvc(MARK, { size: '10gi' }),
};

const sizedBy = (generator) =>
  kustomization({
    resources: ['../claim.yaml'],
    configMapGenerator: [{ name: 's', ...generator }],
    replacements: [
      {
        source: { kind: 'ConfigMap', name: 's', fieldPath: 'data.SIZE' },
        targets: [{ select: { kind: 'PersistentVolumeClaim' }, fieldPaths: ['spec.resources.requests.storage'] }],
      },
    ],
  });

/** Each of these files names one path that must be refused. */
const namers = (top) => ({
  'file/kustomization.yaml': sizedBy({ files: ['SIZE=../../outside/text'] }),
  'env/kustomization.yaml': sizedBy({ envs: ['../../outside/vars.env'] }),
  'absolute/kustomization.yaml': sizedBy({ files: [`SIZE=${top}/outside/text`] }),
  'token/kustomization.yaml': sizedBy({ files: ['SIZE=../.git/config'] }),
  'linked-token/kustomization.yaml': sizedBy({ files: ['SIZE=../settings.txt'] }),
  'through-link/kustomization.yaml': sizedBy({ files: ['SIZE=../linked/text'] }),
  'base/kustomization.yaml': 'resources: [../../outside/base]\n',
  'values/kustomization.yaml': kustomization({
    helmCharts: [{ name: 'grafana', valuesFile: '../../outside/values.yaml' }],
  }),
  'flux.yaml': fluxKustomization('a', { path: '../outside/base' }),
  'argo.yaml': application('a', { path: '../outside/base' }),
  'argo-values.yaml': application('b', { path: 'chart', helm: { valueFiles: ['../../outside/values.yaml'] } }),
});

function repositoryBesideSecrets(t) {
  const top = folderWith(t, { ...OUTSIDE, 'repo/claim.yaml': pvc('ledger') });
  const repository = repositoryIn(join(top, 'repo'));
  const { folder, commit } = repository;
  appendFileSync(join(folder, '.git/config'), `# ${MARK}\n`);
  const links = { linked: '../outside', 'linked.yaml': '../outside/base/claim.yaml', 'settings.txt': '.git/config' };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path));
  commit({ ...namers(top), 'chart/Chart.yaml': 'apiVersion: v2\nname: grafana\nversion: 1.0.0\n' });
  return { ...repository, top, refused: [...Object.keys(namers(top)), 'linked', 'linked.yaml'].sort() };
}

const filesWith = (code, { stdout }) =>
  JSON.parse(stdout)
    .flatMap((found) => (found.code === code ? found.file : []))
    .sort();

test('each path and link that leads outside gets a finding, and nothing there is read or fixed', (t) => {
  const { top, folder: cwd, refused, git } = repositoryBesideSecrets(t);
  const checked = kubestow(['check', '--fix', '--format', 'json'], { cwd });
  assert.deepEqual(filesWith('outside-repository', checked), refused);
  assert.match(checked.stdout, /SIZE=\.\.\/\.\.\/outside\/text/);
  const others = [['list'], ['check', '*.yaml'], ['check', 'linked.yaml']].map((args) => kubestow(args, { cwd }));
  assert.deepEqual(
    others.map(({ status }) => status),
    [0, 2, 2],
  );
  git('rm', '-rq', '.');
  const removal = kubestow(['check', '--since', 'HEAD'], { cwd });
  assert.match(removal.stdout, /ledger/);
  for (const { stdout, stderr } of [checked, ...others, removal]) assert.ok(!(stdout + stderr).includes(MARK), stdout);
  assert.equal(readFileSync(join(top, 'outside/base/claim.yaml'), 'utf8'), OUTSIDE['outside/base/claim.yaml']);
});

test('the language server stays inside too', async (t) => {
  const { folder, refused } = repositoryBesideSecrets(t);
  const editor = await connect(t, { folders: [folder] });
  for (const path of refused) {
    const isRefused = (found) => found.some(({ code }) => code === 'outside-repository');
    await editor.diagnostics(pathToFileURL(join(folder, path)).href, isRefused);
  }
  const symbols = await editor.request('workspace/symbol', { query: '' });
  assert.ok(!JSON.stringify([symbols, editor.sent('textDocument/publishDiagnostics')]).includes(MARK));
});

test('a base above the folder and a link are followed inside a repository, and only there', (t) => {
  const top = folderWith(t, {
    'base/kustomization.yaml': 'resources: [claim.yaml]\n',
    'base/claim.yaml': pvc('ledger'),
    'apps/a/kustomization.yaml': 'namePrefix: a-\nresources: [../../base]\n',
    'apps/b/kustomization.yaml': 'namePrefix: b-\nresources: [linked]\n',
  });
  symlinkSync('../../base', join(top, 'apps/b/linked'));
  const cwd = join(top, 'apps');
  const refused = () => filesWith('outside-repository', kubestow(['check', '--format', 'json'], { cwd }));
  assert.deepEqual(refused(), ['a/kustomization.yaml', 'b/kustomization.yaml', 'b/linked']);
  assert.match(kubestow(['list', 'apps'], { cwd: top }).stdout, /a-ledger[^]*b-ledger/);
  repositoryIn(top);
  assert.deepEqual(refused(), []);
  assert.match(kubestow(['list'], { cwd }).stdout, /a-ledger[^]*b-ledger/);
});

test('what a kustomization lists is never skipped in silence', (t) => {
  const lists = (path) => `resources: [${path}]\n`;
  const cwd = folderWith(t, {
    '.gitignore': 'generated.yaml\n',
    'missing/kustomization.yaml': lists('gone.yaml'),
    'ignored/kustomization.yaml': lists('generated.yaml'),
    'empty/kustomization.yaml': lists('folder'),
    'empty/folder/notes.txt': '',
    'remote/kustomization.yaml': lists('"https://127.0.0.1/base?ref=v1"'),
    'syntax/kustomization.yaml': 'resources: [a\n',
    'shape/kustomization.yaml': 'resources: a.yaml\n',
    'key/kustomization.yaml': 'resorces: []\n',
    'jinja/kustomization.yaml': 'resources: []\n{% if private %}\nnamespace: a\n{% endif %}\n',
    '.archive/a/kustomization.yaml': lists('../base'),
    'templates/a/kustomization.yaml': lists('../base'),
    'uses/kustomization.yaml': lists('templates/a'),
    'uses/templates/a/kustomization.yaml': lists('../base'),
    'flux/kustomization.yaml': fluxKustomization('a', { path: './elsewhere' }),
  });
  const found = JSON.parse(kubestow(['check', '--format', 'json'], { cwd }).stdout);
  assert.deepEqual(
    found.map(({ file, severity, code }) => `${file.split('/')[0]}: ${severity} ${code}`),
    [
      '.archive: info missing-resource',
      'empty: warning missing-resource',
      'ignored: info missing-resource',
      'key: error invalid-kustomization',
      'missing: warning missing-resource',
      'remote: info remote-base',
      'shape: error invalid-kustomization',
      'syntax: error invalid-kustomization',
      'templates: info missing-resource',
      'uses: warning missing-resource',
    ],
  );
});

test('no text is taken for a command of a CI runner', (t) => {
  const cwd = folderWith(t, { '::error::a.yaml': pvc('a', { size: '##[error]b' }), ' ::warning::c.yaml': pvc('::d') });
  for (const args of [['check'], ['list'], ['check', '--format', 'json']]) {
    const { stdout, stderr } = kubestow(args, { cwd });
    assert.match(stdout, /error::a\.yaml/);
    assert.doesNotMatch(stdout + stderr, /^\s*::|##\[/m);
  }
});
