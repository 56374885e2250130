import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { disk, uriOfPath } from '../../server/src/node/disk';
import { isIgnored, walk } from '../../server/src/project/walk';
import { folderWith } from '../support/cli';

const emptyFiles = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

const walked = async (root) => (await walk(disk, uriOfPath(root))).map((uri) => uri.slice(uriOfPath(root).length + 1));

test('ignore files apply as git reads them, and isIgnored agrees', async (t) => {
  const kept = ['Kustomization', 'a.yaml', 'app/keep.gen.yaml', 'app/top.yaml', 'b.JSON'];
  const ignored = ['top.yaml', 'x.gen.yaml', 'out/a.yaml', 'app/out/a.yaml', 'app/local.yml', 'node_modules/p/a.yaml'];
  const root = folderWith(t, {
    ...emptyFiles(...kept, ...ignored, 'notes.md'),
    '.gitignore': 'out/\r\n*.gen.yaml\r\n/top.yaml\r\n',
    'app/.kubestowignore': 'local.yml\n!keep.gen.yaml\n',
  });
  assert.deepEqual(await walked(root), kept);
  for (const path of [...kept, ...ignored])
    assert.equal(await isIgnored(disk, uriOfPath(root), uriOfPath(join(root, path))), ignored.includes(path), path);
});

test("a repository's ignore files reach into a subfolder, but never hide the folder that was asked for", async (t) => {
  const root = folderWith(t, {
    ...emptyFiles('.git/HEAD', 'app/a.yaml', 'app/b.yaml', 'out/deep/a.yaml'),
    '.gitignore': 'app/b.yaml\nout/\n',
  });
  assert.deepEqual(await walked(join(root, 'app')), ['a.yaml']);
  assert.deepEqual(await walked(join(root, 'out')), ['deep/a.yaml']);
});

test('links are followed once, and loops end', async (t) => {
  const top = folderWith(t, emptyFiles('root/app/a.yaml', 'outside/b.yaml', 'unrelated/c.yaml'));
  const links = {
    'root/app/up': '..',
    'root/above': '..',
    'root/self': 'self',
    'root/gone.yaml': 'nowhere',
    'root/x': '../outside',
    'root/y': '../outside',
    'outside/again': '.',
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(top, path));
  assert.deepEqual(await walked(join(top, 'root')), ['app/a.yaml', 'x/b.yaml']);
});
