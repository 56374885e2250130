import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, kubestow } from '../support/cli';
import { cluster, documents, pod, pvc } from '../support/storage';

test('graph prints Mermaid or SVG for the files of a folder', (t) => {
  const cwd = folderWith(t, { 'app.yaml': pod('app', 'data'), 'storage/claim.yaml': pvc('data') });
  const mermaid = kubestow(['graph', '.'], { cwd });
  assert.equal(mermaid.status, 0);
  assert.match(
    mermaid.stdout,
    /^flowchart LR\n[^]*n1\["Pod<br>app"\][^]*n2\["PersistentVolumeClaim<br>data<br>1Gi · RWO"\][^]*n1 --> n2/,
  );
  assert.match(kubestow(['graph', '.', '--format', 'svg'], { cwd }).stdout, /^<svg xmlns=[^]*>data<[^]*<\/svg>\n$/);
});

test('a large graph keeps to the troubled chains unless all are asked for', () => {
  const input = documents(cluster(200));
  const { stdout, stderr } = kubestow(['graph', '-'], { input });
  assert.deepEqual([stdout.includes('pv-99<'), stdout.includes('pv-98<')], [true, false]);
  assert.match(stderr, /2 in trouble.*--show all/);
  assert.ok(kubestow(['graph', '-', '--show', 'all'], { input }).stdout.includes('pv-98<'));
});

test('graph exits with 2 on a path that is not there', () => {
  assert.equal(kubestow(['graph', 'no-such-file.yaml']).status, 2);
});
