import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { collectMap, layOutMap, selectChains, toMermaid, toSvg } from '../../server/src/service';
import { listOf } from '../support/manifests';
import { cluster, deployment, documents, pod, project, pv, pvc, sc, snapshot, uriOf, va } from '../support/storage';

function nodesOf(files, only) {
  const service = project(files);
  const source = {
    workspace: service.snapshot,
    view: (uri) => service.view(uri),
    diagnose: (file) => service.diagnose(file),
  };
  return collectMap(source, (only ? [only] : Object.keys(files)).map(uriOf), only !== undefined);
}
const arrowsOf = (nodes) =>
  nodes.flatMap(({ name, edges }) => edges.map(({ to, state }) => `${name} ${state} ${to.name}`)).sort();
const fast = { storageClassName: 'fast' };

const CHAIN = {
  'web.yaml': deployment('web', 'data', { strategy: { type: 'Recreate' } }),
  'claim.yaml': pvc('data', fast),
  'rest.yaml': documents(pv('disk', fast), sc('fast'), snapshot('nightly'), va('attach', 'disk')),
  'unrelated.yaml': pvc('logs', { storageClassName: 'slow' }),
};

test('the chain runs from the workload to the driver, with attachments and snapshots hanging on it', () => {
  assert.deepEqual(arrowsOf(nodesOf(CHAIN)), [
    'attach named disk',
    'attach named node-a',
    'data expected disk',
    'disk named fast',
    'fast named disk.example.com',
    'logs dangling slow',
    'nightly named data',
    'web named data',
  ]);
});

test("a file's map follows its chains into other files, and no further", () => {
  const names = nodesOf(CHAIN, 'claim.yaml').map(({ name }) => name);
  assert.deepEqual(
    ['web', 'disk', 'fast', 'nightly', 'attach', 'logs'].filter((name) => !names.includes(name)),
    ['logs'],
  );
});

test('a claim that cannot bind is marked, and so is its link', () => {
  const [claim] = nodesOf({
    'a.yaml': documents(pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' }), pv('disk')),
  });
  assert.deepEqual([claim.health, arrowsOf([claim])], ['trouble', ['data broken disk']]);
});

test('a dump of 2,000 objects shows its troubled chains and the one at the cursor', async () => {
  const nodes = nodesOf({ 'dump.yaml': listOf(cluster(667)) });
  const { chains, summary } = selectChains(nodes, 'auto', 150, nodes.find(({ name }) => name === 'pv-5').object);
  assert.equal(
    summary,
    '2,002 objects in 667 chains, 6 in trouble. Showing the chain at the cursor and those in trouble.',
  );
  assert.deepEqual(
    chains.slice(0, 2).map((chain) => chain.map(({ name }) => name)),
    [
      ['pv-5', 'data-5', 'app-5'],
      ['data-99', 'pv-99', 'app-99'],
    ],
  );

  const { boxes } = await layOutMap(chains);
  const overlap = (a, b) =>
    a !== b && a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  assert.ok(boxes.length > 21);
  assert.ok(!boxes.some((a) => boxes.some((b) => overlap(a, b))));
});

test('no arrow runs behind a box', async () => {
  const dump = readFileSync(new URL('../../examples/stuck-dump.yaml', import.meta.url), 'utf8');
  const { boxes, arrows } = await layOutMap(
    selectChains(nodesOf({ ...CHAIN, 'dump/a.yaml': dump }), 'all', Infinity).chains,
  );
  // A curve stays within the rectangle between its two ends.
  const meets = (a, b, { x, y, width, height }) =>
    Math.min(a.x, b.x) < x + width - 1 &&
    Math.max(a.x, b.x) > x + 1 &&
    Math.min(a.y, b.y) < y + height &&
    Math.max(a.y, b.y) > y;
  const hidden = arrows.filter(({ points }) =>
    points.slice(1).some((point, index) => boxes.some((box) => meets(points[index], point, box))),
  );
  assert.ok(arrows.length > 20);
  assert.deepEqual(
    hidden.map(({ from, to }) => `${from.id} to ${to.id}`),
    [],
  );
});

test("an attachment's box gives the cause, and leaves its node to the arrow", async () => {
  const status = { attached: false, attachError: { message: 'rpc error: code = ResourceExhausted desc = full' } };
  const { boxes } = await layOutMap(
    selectChains(nodesOf({ 'a.yaml': va('attach', 'disk', { status }) }), 'all', Infinity).chains,
  );
  const { captions } = boxes.find(({ node }) => node.name === 'attach');
  assert.match(
    captions
      .filter(({ role }) => role === 'note')
      .map(({ text }) => text)
      .join(' '),
    /^⚠ Attach failed: the node has no free/,
  );
});

test('sizes and states stand on the nodes, and names stay text', async () => {
  const name = '<img src=x>"]--&\x1b';
  const nodes = nodesOf({
    'a.yaml': documents(pod('app', name), pvc(name, { size: '7Gi', status: { phase: 'Bound' } })),
  });
  const selection = selectChains(nodes, 'all', Infinity);
  for (const drawing of [toMermaid(selection), toSvg(await layOutMap(selection.chains), selection.summary)]) {
    assert.match(drawing, /7Gi · RWO · Bound/);
    assert.ok(!['<img', '"]--', '\x1b'].some((raw) => drawing.includes(raw)), drawing);
  }
});

test('claims that clone each other are drawn once', () => {
  const clone = (name, of) => pvc(name, { dataSource: { kind: 'PersistentVolumeClaim', name: of } });
  assert.deepEqual(arrowsOf(nodesOf({ 'a.yaml': documents(clone('a', 'b'), clone('b', 'a')) })), [
    'a named b',
    'b named a',
  ]);
});
