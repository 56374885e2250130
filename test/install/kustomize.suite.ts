// What Kubestow builds is what the real kustomize prints.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { parseAllDocuments } from 'yaml';
import { buildFolder } from '../../server/src/derive/builds/builds';
import { SourceFile } from '../../server/src/model/source-file';
import { fixFiles } from '../../server/src/service';
import { toJson } from '../../server/src/syntax/nodes';
import { filesIn, OVERLAYS } from '../builds/support';
import { folderWith } from '../support/cli';
import { seededRandom } from '../support/random';
import { kustomization, project, uriOf } from '../support/storage';
import { companionsPath } from './companions';
import { generatedOverlay } from './generated-overlays';

const env = { PATH: companionsPath() };
const idOf = ({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`;
const sorted = (resources) => resources.toSorted((one, other) => (idOf(one) < idOf(other) ? -1 : 1));

function theirs(cwd, folder) {
  const { status, stdout, stderr, error } = spawnSync('kustomize', ['build', folder], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  assert.ifError(error);
  return {
    stderr,
    resources: status === 0 ? sorted(parseAllDocuments(stdout).map((document) => document.toJS())) : undefined,
  };
}

function ours(files, folder) {
  const sources = new Map(
    Object.entries(files).map(([path, text]) => [uriOf(path), new SourceFile(text, { uri: uriOf(path) })]),
  );
  const { resources, problems, unfollowed } = buildFolder({ get: (uri) => sources.get(uri) }, uriOf(folder));
  const stops = unfollowed.length > 0 || problems.some(({ code }) => code === 'defined-twice');
  return { stops, resources: sorted(resources.map(({ node }) => toJson(node))) };
}

function assertSame(cwd, files, folder) {
  const expected = theirs(cwd, folder);
  const actual = ours(files, folder);
  assert.ok(expected.resources, `kustomize stops in ${folder}: ${expected.stderr}`);
  assert.deepEqual(actual.resources.map(idOf), expected.resources.map(idOf));
  actual.resources.forEach((resource, index) =>
    assert.deepEqual({ id: idOf(resource), resource }, { id: idOf(resource), resource: expected.resources[index] }),
  );
}

test('the sample overlays', () => {
  const files = filesIn(OVERLAYS);
  const folders = readdirSync(OVERLAYS).filter((name) => `${name}/kustomization.yaml` in files);
  assert.ok(folders.length >= 9);
  for (const folder of folders) assertSame(OVERLAYS, files, folder);
});

const TREES = 500;
const BATCH = 20;
const FAILING_TREES = 40;

test(`${TREES} generated trees give the same resources, and ${FAILING_TREES} that cannot be built stop kustomize too`, (t) => {
  const random = seededRandom();
  const good = [];
  const failing = [];
  while (good.length < TREES || failing.length < FAILING_TREES) {
    const name = `t${good.length + failing.length}`;
    const files = generatedOverlay(random, name);
    (ours(files, `${name}/top`).stops ? failing : good).push({ folder: `${name}/top`, files });
  }
  for (let start = 0; start < TREES; start += BATCH) {
    const batch = good.slice(start, start + BATCH);
    const files = Object.assign(
      { 'all/kustomization.yaml': kustomization({ resources: batch.map(({ folder }) => `../${folder}`) }) },
      ...batch.map((tree) => tree.files),
    );
    assertSame(folderWith(t, files), files, 'all');
  }
  for (const { folder, files } of failing.slice(0, FAILING_TREES))
    assert.equal(theirs(folderWith(t, files), folder).resources, undefined, `kustomize builds ${folder}`);
});

const FIXED_TREES = 60;

/** Each gives a text a mistake that has a safe fix, and what undoes that in kustomize's output. */
const MISTAKES = [
  { right: /(?<=\d)Gi\b/g, wrong: 'gi', undo: (text) => text.replace(/(?<=\d)gi\b/g, 'Gi') },
  { right: /\bReadWriteOnce\b/g, wrong: 'RWO', undo: (text) => text.replace(/\bRWO\b/g, 'ReadWriteOnce') },
  {
    right: /(?<=storage\.k8s\.io\/|version: )v1\b/g,
    wrong: 'v1beta1',
    undo: (text) => text.replace(/(?<=storage\.k8s\.io\/)v1beta1/g, 'v1'),
  },
];

test(`after --fix, kustomize builds ${FIXED_TREES} generated trees as before, apart from the repairs`, (t) => {
  const random = seededRandom();
  const trees = [];
  for (let index = 0; trees.length < FIXED_TREES; index++) {
    const mistakes = MISTAKES.filter(() => random() < 0.7);
    const spoil = (text) => mistakes.reduce((spoilt, { right, wrong }) => spoilt.replace(right, wrong), text);
    const entries = Object.entries(generatedOverlay(random, `t${index}`)).map(([path, text]) => [path, spoil(text)]);
    const files = Object.fromEntries(entries);
    if (!ours(files, `t${index}/top`).stops) trees.push({ folder: `../t${index}/top`, files });
  }
  let fixedFiles = 0;
  for (let start = 0; start < FIXED_TREES; start += BATCH) {
    const batch = trees.slice(start, start + BATCH);
    const files = Object.assign({}, ...batch.map((tree) => tree.files));
    const service = project(files);
    // As with `check --fix FOLDER`, some files are not to be touched.
    const named = Object.keys(files).filter(() => random() < 0.8);
    const fixed = fixFiles(named.map((path) => service.view(uriOf(path), 34)));
    fixedFiles += fixed.size;
    const builtWith = (textOf) => {
      const all = kustomization({ resources: batch.map(({ folder }) => folder) });
      const texts = Object.fromEntries(Object.keys(files).map((path) => [path, textOf(path)]));
      const { resources, stderr } = theirs(folderWith(t, { ...texts, 'all/kustomization.yaml': all }), 'all');
      assert.ok(resources, stderr);
      return JSON.parse(MISTAKES.reduce((text, { undo }) => undo(text), JSON.stringify(resources)));
    };
    assert.deepEqual(
      builtWith((path) => fixed.get(uriOf(path)) ?? files[path]),
      builtWith((path) => files[path]),
    );
  }
  t.diagnostic(`${fixedFiles} files were fixed`);
  assert.ok(fixedFiles > FIXED_TREES / 2, `only ${fixedFiles} files were fixed`);
});
