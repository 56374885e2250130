// Changes that the workspace takes in steps, with questions and edits in between.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readContents } from '../../server/src/service';
import { everyOf } from '../../server/src/workspace/neighbours';
import { documents, kustomization, project, pv, pvc, uriOf } from '../support/storage';

const disks = (count) => documents(Array.from({ length: count }, (_, index) => pv(`disk-${index}`)));
const replacing = (workspace, path, text) => workspace.replaceInSteps(uriOf(path), text && readContents(uriOf(path), text, workspace.isPatch(uriOf(path))));
const finish = (steps) => [...steps];
const disksSeen = (workspace) => workspace.neighboursOf(uriOf('claim.yaml')).matching(everyOf('PersistentVolume'), '').length;
const PATCHING = kustomization({ patches: [{ path: 'disks.yaml' }] });

test('a small file is never missing while it is replaced', () => {
  const { workspace } = project({ 'claim.yaml': pvc('data'), 'disks.yaml': disks(3) });
  const seen = Array.from(replacing(workspace, 'disks.yaml', disks(4)), () => disksSeen(workspace));
  assert.deepEqual([...new Set(seen), disksSeen(workspace)], [3, 4]);
});

test('a large file that is opened while it is being removed comes back whole', () => {
  const { workspace } = project({ 'claim.yaml': pvc('data'), 'disks.yaml': disks(200) });
  assert.equal(disksSeen(workspace), 200);
  const steps = replacing(workspace, 'disks.yaml', undefined);
  steps.next();
  assert.ok(disksSeen(workspace) < 200);
  workspace.set(uriOf('disks.yaml'), disks(200));
  finish(steps);
  assert.equal(disksSeen(workspace), 200);
});

test('a file that became a patch while it was read is one after settling', () => {
  const { workspace } = project({ 'claim.yaml': pvc('data'), 'kustomization.yaml': PATCHING });
  assert.equal(disksSeen(workspace), 0);
  finish(workspace.replaceInSteps(uriOf('disks.yaml'), readContents(uriOf('disks.yaml'), disks(1), false)));
  finish(workspace.settleInSteps());
  assert.equal(disksSeen(workspace), 0);
});

test('an edit of a kustomization outranks a settling that is under way', () => {
  const { workspace } = project({ 'claim.yaml': pvc('data'), 'disks.yaml': disks(1) });
  assert.equal(disksSeen(workspace), 1);
  finish(replacing(workspace, 'kustomization.yaml', PATCHING));
  const steps = workspace.settleInSteps();
  steps.next();
  workspace.set(uriOf('kustomization.yaml'), kustomization({ resources: [] }));
  assert.equal(disksSeen(workspace), 1);
  finish(steps);
  assert.equal(disksSeen(workspace), 1);
});

test('a long answer follows a file into a kustomization', () => {
  const listing = (...resources) => kustomization({ resources: ['claim.yaml', ...resources] });
  const { workspace } = project({ 'claim.yaml': pvc('data'), 'a/disks.yaml': disks(10), 'b/disks.yaml': disks(20), 'kustomization.yaml': listing('a/disks.yaml') });
  assert.equal(disksSeen(workspace), 10);
  finish(replacing(workspace, 'kustomization.yaml', listing('b/disks.yaml')));
  finish(workspace.settleInSteps());
  assert.equal(disksSeen(workspace), 20);
});
