// The baseline has all that git tracks and a build reads, for the command and for the editor.
import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { repositoryIn } from '../changes/git';
import { folderWith, kubestow } from '../support/cli';
import { connect } from '../support/lsp';
import { pvc, sc } from '../support/storage';
import { eventually } from '../support/waiting';

const ledger = (size = '10Gi') => pvc('ledger', { size, metadata: { namespace: 'shop' } });
const base = (folder, claim) => ({
  [`${folder}/kustomization.yaml`]: 'resources: [p.yaml]\n',
  [`${folder}/p.yaml`]: claim,
});

function link({ folder }, path, target) {
  rmSync(join(folder, path), { force: true });
  symlinkSync(target, join(folder, path));
}

function withSubmodule(repository) {
  repository.write({ ...base('base', ledger()), 'app/kustomization.yaml': 'resources: [../base]\n' });
  const inner = repositoryIn(join(repository.folder, 'base'));
  repository.git('submodule', 'add', '--quiet', './base', 'base');
  repository.commit();
  return inner;
}

/** Each makes a commit and an edit, and gives the changed paths and what must be said. */
const EDITS = {
  'a tracked file that .gitignore matches shrinks'({ commit, write }) {
    commit({ 'data/p.yaml': ledger() });
    commit({ '.gitignore': 'data/\n' });
    write({ 'data/p.yaml': ledger('1Gi') });
    return { changed: ['data/p.yaml'], says: /claim-shrinks/ };
  },
  'a tracked folder that .gitignore matches is deleted'({ commit, git }) {
    commit({ 'data/p.yaml': ledger() });
    commit({ '.gitignore': 'data/\n' });
    git('rm', '-rq', 'data');
    return { changed: ['data/p.yaml'], says: /storage-removed/ };
  },
  'a file that git is told not to look at shrinks'({ commit, write, git }) {
    commit({ 'p.yaml': ledger() });
    git('update-index', '--assume-unchanged', 'p.yaml');
    write({ 'p.yaml': ledger('1Gi') });
    return { changed: ['p.yaml'], says: /claim-shrinks/ };
  },
  'a resource with any name is dropped and deleted'({ commit, write }) {
    commit({ 'app/kustomization.yaml': 'resources: [claim.txt, ../class.yaml]\n', 'app/claim.txt': ledger() });
    write({ 'app/kustomization.yaml': 'resources: [../class.yaml]\n', 'app/claim.txt': undefined });
    return { changed: ['app/kustomization.yaml'], says: /storage-removed/ };
  },
  'an overlay drops a base that it reached through a link'(repository) {
    repository.write({
      ...base('base', ledger()),
      'app/kustomization.yaml': 'namePrefix: a-\nresources: [linked, ../class.yaml]\n',
    });
    link(repository, 'app/linked', '../base');
    repository.commit();
    rmSync(join(repository.folder, 'app/linked'));
    repository.write({ 'app/kustomization.yaml': 'namePrefix: a-\nresources: [../class.yaml]\n' });
    return { changed: ['app/kustomization.yaml'], says: /a-ledger/ };
  },
  'a link is pointed at a smaller base'(repository) {
    const app = { 'app/kustomization.yaml': 'namePrefix: a-\nresources: [linked]\n' };
    repository.write({ ...base('large', ledger()), ...base('small', ledger('1Gi')), ...app });
    link(repository, 'app/linked', '../large');
    repository.commit();
    link(repository, 'app/linked', '../small');
    return { changed: ['app/linked'], says: /claim-shrinks/ };
  },
  'a file behind a link shrinks'(repository) {
    repository.write({ 'shared/claim.txt': ledger(), 'app/kustomization.yaml': 'resources: [p.yaml]\n' });
    link(repository, 'app/p.yaml', '../shared/claim.txt');
    repository.commit();
    repository.write({ 'shared/claim.txt': ledger('1Gi') });
    return { changed: ['shared/claim.txt'], says: /claim-shrinks/ };
  },
  'a submodule moves to a commit that renames the claim'(repository) {
    withSubmodule(repository).commit({ 'p.yaml': ledger().replace('ledger', 'journal') });
    repository.git('add', 'base');
    return { changed: ['base'], says: /storage-renamed/ };
  },
  'a submodule is taken away'(repository) {
    withSubmodule(repository);
    rmSync(join(repository.folder, 'base'), { recursive: true });
    return { changed: ['base'], says: /submodule is not checked out/ };
  },
  'a file is stored through a filter'({ git, commit, write }) {
    git('config', 'filter.crypt.clean', 'git stripspace --comment-lines');
    commit({ '.gitattributes': 'p.yaml filter=crypt\n', 'p.yaml': ledger() });
    write({ 'p.yaml': ledger('1Gi') });
    return { changed: ['p.yaml'], says: /filter crypt/ };
  },
  'a file that did not parse is deleted'({ commit, write }) {
    commit({ 'p.yaml': `${ledger()}\t\n` });
    write({ 'p.yaml': undefined });
    return { changed: ['p.yaml'], says: /p\.yaml/ };
  },
};

for (const [name, edit] of Object.entries(EDITS)) {
  test(name, async (t) => {
    const repository = repositoryIn(folderWith(t, { 'class.yaml': sc('fast') }));
    const { changed, says } = edit(repository);
    const { folder: cwd } = repository;
    for (const paths of [['.'], changed]) {
      const { stdout, stderr } = kubestow(['check', '--since', 'HEAD', ...paths], { cwd });
      assert.match(stdout + stderr, says, `with ${paths}`);
    }
    const editor = await connect(t, { folders: [cwd], hasCommands: false, settings: { changes: { since: 'HEAD' } } });
    await editor.open(sc('fast'), pathToFileURL(join(cwd, 'class.yaml')).href);
    await eventually(() =>
      says.test(JSON.stringify(editor.sent('textDocument/publishDiagnostics', 'window/showMessage'))),
    );
  });
}

test('a folder that is named through a link is compared in its own repository', (t) => {
  const cwd = folderWith(t, { 'repo/apps/shop/p.yaml': ledger() });
  repositoryIn(join(cwd, 'repo')).write({ 'apps/shop/p.yaml': ledger('1Gi') });
  symlinkSync('repo/apps/shop', join(cwd, 'shop'));
  assert.match(kubestow(['check', '--since', 'HEAD', 'shop'], { cwd }).stdout, /^shop.p\.yaml.*claim-shrinks/m);
});

test('a copy that .git/info/exclude hides is not read', (t) => {
  const { folder: cwd, write } = repositoryIn(folderWith(t, { 'p.yaml': ledger(), 'class.yaml': sc('fast') }));
  write({ '.git/info/exclude': 'copy/\n', 'copy/p.yaml': ledger(), 'p.yaml': undefined });
  assert.match(kubestow(['check', '--since', 'HEAD'], { cwd }).stdout, /storage-removed/);
});
