import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { collectMap, layOutMap, selectChains, toMermaid, toSvg } from '../../server/src/service';
import { fluxKustomization } from '../builds/support';
import { resource } from '../inventory/support';
import { listOf } from '../support/manifests';
import {
  cluster,
  deployment,
  documents,
  kustomization,
  pod,
  project,
  pv,
  pvc,
  sc,
  snapshot,
  uriOf,
  va,
} from '../support/storage';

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
const ALL = { show: 'all', whole: 60, most: Infinity };
const layoutOf = (files, width = 600) => layOutMap(selectChains(nodesOf(files), ALL).chains, width);
const wordsOn = ({ captions }, wanted) =>
  captions
    .filter(({ role }) => role === wanted)
    .map(({ text }) => text)
    .join('');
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

test('a dump of 2,000 objects shows its troubled chains and the one at the cursor', () => {
  const nodes = nodesOf({ 'dump.yaml': listOf(cluster(667)) });
  const { chains, summary } = selectChains(nodes, {
    show: 'auto',
    whole: 60,
    most: 150,
    atCursor: nodes.find(({ name }) => name === 'pv-5').object,
  });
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

  const { boxes } = layOutMap(chains, 600);
  const overlap = (a, b) =>
    a !== b && a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  assert.ok(boxes.length > 21);
  assert.ok(!boxes.some((a) => boxes.some((b) => overlap(a, b))));
});

test('no arrow runs behind a box', () => {
  const dump = readFileSync(new URL('../../examples/stuck-dump.yaml', import.meta.url), 'utf8');
  const { boxes, arrows } = layoutOf({ ...CHAIN, 'dump/a.yaml': dump });
  // A curve stays within the rectangle between its two ends.
  const meets = (a, b, { x, y, width, height }) =>
    Math.min(a.x, b.x) < x + width - 1 &&
    Math.max(a.x, b.x) > x + 1 &&
    Math.min(a.y, b.y) < y + height &&
    Math.max(a.y, b.y) > y;
  const hidden = arrows.filter(({ points }) =>
    points.slice(1).some((point, index) => boxes.some((box) => meets(points[index], point, box))),
  );
  assert.ok(arrows.length > 10);
  assert.deepEqual(
    hidden.map(({ from, to }) => `${from.node.id} to ${to.node.id}`),
    [],
  );
});

test('a red box gives the whole reason, however narrow the page', () => {
  const files = {
    'a.yaml': documents(pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' }), pv('disk')),
  };
  for (const width of [300, 600, 1200]) {
    const box = layoutOf(files, width).boxes.find(({ node }) => node.name === 'data');
    assert.ok(box.node.note.length > 60);
    assert.equal(wordsOn(box, 'note'), `⚠ ${box.node.note}`);
  }
});

const TWO_TEAMS = {
  'a.yaml': documents(
    sc('fast'),
    ...['a', 'b', 'c'].map((name) => pvc(name, { ...fast, metadata: { namespace: 'apps' } })),
    pvc('db', { ...fast, metadata: { namespace: 'shop' } }),
    pvc('logs', { storageClassName: 'slow', metadata: { namespace: 'shop' }, size: '1GB' }),
  ),
};

test('sections go by namespace with trouble first, and lanes are labelled', () => {
  assert.deepEqual(
    layoutOf(TWO_TEAMS).headings.map(({ text }) => text),
    [
      '⚠ In trouble · Namespace shop',
      'Claims',
      'Namespace apps',
      'Namespace shop',
      'Shared by all namespaces',
      'Classes',
      'Drivers',
    ],
  );
});

test('a shared class is drawn once, and its users name it in place of arrows', () => {
  const { boxes, arrows } = layoutOf(TWO_TEAMS);
  const uses = (name) => boxes.filter(({ node }) => node.name === name).map((box) => wordsOn(box, 'use'));
  assert.deepEqual(
    [uses('fast'), uses('db'), uses('logs')],
    [['used by 4 on this map'], ['class fast'], ['class slow (not in these files)']],
  );
  assert.deepEqual(
    arrows.map(({ from, to }) => `${from.node.name} ${to.node.name}`),
    ['fast disk.example.com'],
  );
});

test('a filter keeps the chains that have each word in a name, a class or a namespace', () => {
  const nodes = nodesOf(TWO_TEAMS);
  const kept = (filter) => selectChains(nodes, { ...ALL, filter }).chains.map(([{ name }]) => name);
  assert.deepEqual(
    [kept('LOG'), kept('shop'), kept('fast shop'), kept('none')],
    [['logs'], ['logs', 'db'], ['db'], []],
  );
  assert.match(selectChains(nodes, { ...ALL, filter: 'none' }).summary, /1 in trouble\. The filter matches none\./);
});

test('a mistake in an overlay marks the claim that is built from it', () => {
  const patch = {
    target: { kind: 'PersistentVolumeClaim' },
    patch: '- {op: add, path: /spec/volumeMode, value: Blok}',
  };
  const [claim] = nodesOf({
    'claim.yaml': pvc('data'),
    'kustomization.yaml': kustomization({ resources: ['claim.yaml'], patches: [patch] }),
  });
  assert.equal(claim.health, 'trouble');
  assert.match(claim.note, /Blok/);
});

test('sizes and states stand on the nodes, and names stay text', () => {
  const name = '<img src=x>"]--&\x1b';
  const nodes = nodesOf({
    'a.yaml': documents(pod('app', name), pvc(name, { size: '7Gi', status: { phase: 'Bound' } })),
  });
  const selection = selectChains(nodes, ALL);
  for (const drawing of [toMermaid(selection), toSvg(layOutMap(selection.chains, 900), selection.summary)]) {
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

test('each box names its build, and what nothing deploys is set apart and not counted', () => {
  const files = {
    'base/kustomization.yaml': kustomization({ resources: ['claim.yaml'] }),
    'base/claim.yaml': pvc('data'),
    'east/kustomization.yaml': kustomization({ resources: ['../base'] }),
    'west/kustomization.yaml': kustomization({ resources: ['../base'] }),
    '.archive/old.yaml': pvc('old'),
  };
  const details = layoutOf(files, 2000).boxes.map((box) => wordsOn(box, 'detail').replace(/^.*RWO/, ''));
  assert.deepEqual(details, ['built by east', 'built by west', 'not deployed']);
  assert.equal(
    selectChains(nodesOf(files), ALL).summary,
    '2 objects in 2 chains, none in trouble. 1 object not deployed.',
  );
});

test('a claim that a chart declares and VolSync backs up is one box', () => {
  const values = { controllers: { main: {} }, persistence: { data: { size: '1Gi', accessMode: 'ReadWriteOnce' } } };
  const release = resource(
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    { name: 'wiki' },
    { chart: { spec: { chart: 'app-template' } }, values },
  );
  const source = resource('volsync.backube/v1alpha1', 'ReplicationSource', { name: 'copy' }, { sourcePVC: 'wiki' });
  const files = {
    'apps.yaml': documents(
      ['app', 'backup'].map((name) => fluxKustomization(name, { path: `./${name}`, targetNamespace: 'docs' })),
    ),
    'app/release.yaml': release,
    'backup/source.yaml': source,
  };
  const claims = nodesOf(files).filter(({ kind }) => kind === 'PersistentVolumeClaim');
  assert.deepEqual(
    claims.map(({ name, health }) => `${name} ${health}`),
    ['wiki fine'],
  );
});

test('a claim leads to the class of its own cluster', () => {
  const clusters = ['east', 'west'];
  const files = Object.fromEntries([
    ['apps/claim.yaml', pvc('data', fast)],
    ...clusters.flatMap((name) => [
      [
        `clusters/${name}/all.yaml`,
        documents(fluxKustomization('apps', { path: './apps' }), fluxKustomization('classes', { path: `./${name}` })),
      ],
      [`${name}/class.yaml`, sc('fast')],
    ]),
  ]);
  const claims = nodesOf(files).filter(({ kind }) => kind === 'PersistentVolumeClaim');
  assert.deepEqual(
    claims.map(({ cluster, edges }) => [cluster, ...edges.map(({ to }) => to.cluster)]),
    clusters.map((name) => [`clusters/${name}`, `clusters/${name}`]),
  );
});
