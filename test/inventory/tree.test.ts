import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { gapsIn, rowsBelow, totalsOf } from '../../server/src/service';
import { finish } from '../../server/src/text/work';
import { application, fluxKustomization } from '../builds/support';
import { deployment, documents, IS_DEFAULT, pvc, sc, statefulSet, uriOf } from '../support/storage';
import { claimsOf, inventoryOf, resource } from './support';

const apps = (size) =>
  fluxKustomization('apps', { path: './apps', prune: true, postBuild: { substitute: { SIZE: size } } });
const shop = { namespace: 'shop' };
const FLEET = {
  'clusters/east/all.yaml': documents(apps('100Gi'), fluxKustomization('classes', { path: './classes' })),
  'clusters/west/all.yaml': apps('10Gi'),
  'classes/class.yaml': sc('fast', { metadata: IS_DEFAULT }),
  'apps/kustomization.yaml': 'resources: [shop.yaml, wiki.yaml]\n',
  'apps/shop.yaml': documents(
    pvc('orders', { size: '${SIZE}', metadata: shop }),
    deployment('web', 'orders', { metadata: shop, strategy: { type: 'Recreate' } }),
  ),
  'apps/wiki.yaml': documents(
    pvc('pages', { size: '512Mi', storageClassName: 'slow', metadata: { namespace: 'wiki' } }),
    resource('k8up.io/v1', 'Schedule', { name: 'all', namespace: 'wiki' }, { backup: { schedule: '@daily' } }),
  ),
  'apps/unlisted.yaml': pvc('unlisted'),
  'apps/off/kustomization.yaml': 'resources: [claim.yaml]\n',
  'apps/off/claim.yaml': pvc('off'),
  '.archive/old/flux.yaml': fluxKustomization('old', { path: './.archive/old/app' }),
  '.archive/old/app/claim.yaml': pvc('old', { size: '1Ti' }),
};

/** The rows down to `depth`, indented. */
function outline(inventory, grouping, depth, path = []) {
  return rowsBelow(inventory, grouping, path).flatMap(({ key, label, description }) => [
    `${'  '.repeat(path.length)}${label}: ${description}`,
    ...(path.length + 1 < depth ? outline(inventory, grouping, depth, [...path, key]) : []),
  ]);
}

function rowsAt(inventory, ...labels) {
  const keyOf = (path, label) => rowsBelow(inventory, 'namespace', path).find((row) => row.label === label).key;
  return rowsBelow(
    inventory,
    'namespace',
    labels.reduce((path, label) => [...path, keyOf(path, label)], []),
  );
}

test('the tree goes from cluster to namespace to claim, with totals, and sets apart what nothing deploys', () => {
  const lines = outline(inventoryOf(FLEET), 'namespace', 3);
  assert.deepEqual(lines.slice(0, 11), [
    'clusters/east: 2 claims · 100.5Gi',
    '  shop: 1 claim · 100Gi',
    '    orders: 100Gi · fast',
    '  wiki: 1 claim · 512Mi',
    '    pages: 512Mi · slow',
    'clusters/west: 2 claims · 10.5Gi',
    '  shop: 1 claim · 10Gi',
    '    orders: 10Gi · unknown class',
    '  wiki: 1 claim · 512Mi',
    '    pages: 512Mi · slow',
    'Not deployed: 3 claims, not counted',
  ]);
  assert.deepEqual(
    rowsAt(inventoryOf(FLEET), 'Not deployed').map(({ label }) => label),
    ['off', 'old', 'unlisted'],
  );
});

test('it can go by class, or by risk', () => {
  assert.deepEqual(outline(inventoryOf(FLEET), 'class', 2).slice(1, 3), [
    '  fast: 1 claim · 100Gi',
    '  slow: 1 claim · 512Mi',
  ]);
  assert.deepEqual(outline(inventoryOf(FLEET), 'risk', 2).slice(1, 3), [
    '  May go with its app, and no backup in these files: 1 claim · 100Gi',
    '  May go with its app, backed up: 1 claim · 512Mi',
  ]);
});

test('a claim says who uses it, what becomes of its data and what backs it up, and opens the line that sets its size', () => {
  const inventory = inventoryOf(FLEET);
  assert.deepEqual(
    rowsAt(inventory, 'clusters/east', 'shop', 'orders').map(({ label }) => label),
    [
      'Size: 100Gi',
      'Class: fast',
      'Used by: Deployment/web',
      'If its app is removed: lost',
      'Backup: none in these files',
      'Built by: Flux Kustomization apps from apps',
    ],
  );
  const [{ location, icon }] = rowsAt(inventory, 'clusters/east', 'shop');
  assert.deepEqual([location.uri, icon], [uriOf('clusters/east/all.yaml'), 'at-risk']);
  const backup = rowsAt(inventory, 'clusters/west', 'wiki', 'pages').find(({ label }) => label.startsWith('Backup'));
  assert.deepEqual([backup.label, backup.location.uri], ['Backup: K8up Schedule all', uriOf('apps/wiki.yaml')]);
});

test('a finding shows on the claim of the build that has it', () => {
  const inventory = inventoryOf({ ...FLEET, 'clusters/west/all.yaml': apps('10GB') });
  const icons = ['clusters/east', 'clusters/west'].map((cluster) => rowsAt(inventory, cluster, 'shop')[0].icon);
  assert.deepEqual(icons, ['at-risk', 'error']);
  assert.match(rowsAt(inventory, 'clusters/west', 'shop', 'orders')[0].label, /10GB/);
  assert.equal(rowsAt(inventory)[1].description, '2 claims · 512Mi, and 1 of unknown size');
});

test("Argo CD's destinations are clusters, without the password of an address", () => {
  const to = (name, destination) => application(name, { path: 'app' }, { destination });
  const files = {
    'apps.yaml': documents(to('a', { name: 'eu' }), to('b', { server: 'https://me:secret@us.example.com' })),
    'app/set.yaml': statefulSet('db', {}, { replicas: 3 }),
  };
  const totals = totalsOf(claimsOf(files)).filter(({ by }) => by === 'cluster');
  assert.deepEqual(
    totals.map(({ cluster, claims, size }) => `${cluster} ${claims} ${size}`),
    ['eu 3 3Gi', 'https://us.example.com 3 3Gi'],
  );
});

test('a Flux Kustomization that its parent leaves out deploys nothing, and an app may be called archive', () => {
  const files = {
    'flux/all.yaml': fluxKustomization('all', { path: './apps' }),
    'apps/kustomization.yaml': 'resources: [archive/flux.yaml]\n',
    ...Object.fromEntries(
      ['archive', 'paused'].flatMap((name) => [
        [`apps/${name}/flux.yaml`, fluxKustomization(name, { path: `./apps/${name}/app` })],
        [`apps/${name}/app/claim.yaml`, pvc(name)],
      ]),
    ),
  };
  assert.deepEqual(
    claimsOf(files).map(({ name, isDeployed }) => `${name} ${isDeployed}`),
    ['archive true', 'paused false'],
  );
});

test('a default class in a folder that no build includes is not given to a built claim', () => {
  const files = {
    'hack/laptop/class.yaml': sc('laptop-nfs', { metadata: IS_DEFAULT }),
    'wiki/base/kustomization.yaml': 'resources: [pvc.yaml]\n',
    'wiki/base/pvc.yaml': pvc('pages'),
    'wiki/production/kustomization.yaml': 'resources: [../base]\n',
  };
  assert.deepEqual(
    claimsOf(files).map(({ storageClass }) => storageClass),
    [null],
  );
});

test('a folder that an ArtifactGenerator copies as a whole is built by the Kustomization that applies it', () => {
  for (const path of ['./', './wiki']) {
    const artifacts = [{ name: 'wiki', copy: [{ from: '@repo/apps/wiki/', to: '@artifact/' }] }];
    const generator = resource(
      'source.extensions.fluxcd.io/v1beta1',
      'ArtifactGenerator',
      { name: 'apps' },
      { artifacts },
    );
    const sourceRef = { kind: 'ExternalArtifact', name: 'wiki' };
    const files = {
      'flux/all.yaml': documents(generator, fluxKustomization('wiki', { path, sourceRef, targetNamespace: 'docs' })),
      'apps/wiki/claim.yaml': pvc('pages'),
    };
    assert.deepEqual(
      claimsOf(files).map(({ namespace }) => namespace),
      ['docs'],
      path,
    );
  }
});

test('a class that keeps data does so only in the cluster that has it', () => {
  const files = { ...FLEET, 'classes/class.yaml': sc('fast', { metadata: IS_DEFAULT, reclaimPolicy: 'Retain' }) };
  const orders = claimsOf(files).filter(({ name }) => name === 'orders');
  assert.deepEqual(
    orders.map(({ cluster, ifRemoved }) => `${cluster.label} ${ifRemoved.data}`),
    ['clusters/east retained', 'clusters/west may-be-lost'],
  );
});

test('a class that two clusters define differently is taken from the cluster of the claim', () => {
  const cluster = (name, reclaimPolicy) => ({
    [`clusters/${name}/all.yaml`]: documents(apps('1Gi'), fluxKustomization('classes', { path: `./classes-${name}` })),
    [`classes-${name}/class.yaml`]: sc('fast', { reclaimPolicy }),
  });
  const files = {
    ...cluster('east', 'Retain'),
    ...cluster('north', 'Delete'),
    'clusters/west/all.yaml': apps('1Gi'),
    'apps/claim.yaml': pvc('orders', { storageClassName: 'fast' }),
  };
  const fates = (all) => claimsOf(all).map(({ ifRemoved }) => ifRemoved.data);
  assert.deepEqual(fates(files), ['retained', 'lost', 'may-be-lost']);
  assert.deepEqual(fates({ ...files, 'classes-north/class.yaml': '' }), ['retained', 'may-be-lost', 'may-be-lost']);
});

test('a claim that only one volume can serve has the policy of that volume', () => {
  const volume = (persistentVolumeReclaimPolicy) =>
    resource(
      'v1',
      'PersistentVolume',
      { name: 'photos' },
      {
        storageClassName: 'photos',
        capacity: { storage: '1Ti' },
        accessModes: ['ReadWriteOnce'],
        persistentVolumeReclaimPolicy,
        csi: { driver: 'nfs.csi.k8s.io', volumeHandle: 'photos' },
      },
    );
  const claim = (name) => pvc(name, { storageClassName: 'photos' });
  const fates = (...texts) => claimsOf({ 'a.yaml': documents(texts) }).map(({ ifRemoved }) => ifRemoved.data);
  const manual = sc('photos', { provisioner: 'kubernetes.io/no-provisioner', reclaimPolicy: 'Retain' });
  assert.deepEqual(fates(claim('a'), volume('Retain')), ['retained']);
  assert.deepEqual(fates(claim('a'), volume('Delete'), manual), ['lost']);
  assert.deepEqual(fates(claim('a'), claim('b'), volume('Retain')), ['may-be-lost', 'may-be-lost']);
  assert.deepEqual(fates(claim('a'), volume('Retain'), sc('photos')), ['lost']);
});

const whereabouts = (files) =>
  claimsOf(files).map(({ name, cluster, isDeployed }) => `${name} ${isDeployed ? cluster.label : 'not deployed'}`);

test("a chart's source that has the name of an artifact does not hide the folder that the artifact holds", () => {
  const artifacts = [{ name: 'wiki', copy: [{ from: '@repo/apps/wiki/**', to: '@artifact/' }] }];
  const files = {
    'clusters/east/all.yaml': documents(
      resource('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', { name: 'apps' }, { artifacts }),
      resource('source.toolkit.fluxcd.io/v1', 'OCIRepository', { name: 'wiki' }, { url: 'oci://charts.example/wiki' }),
      fluxKustomization('base', { path: './base', sourceRef: { kind: 'GitRepository', name: 'flux-system' } }),
      fluxKustomization('wiki', { path: './', sourceRef: { kind: 'ExternalArtifact', name: 'wiki' } }),
    ),
    'base/class.yaml': sc('fast'),
    'apps/wiki/claim.yaml': pvc('pages'),
  };
  assert.deepEqual(whereabouts(files), ['pages clusters/east']);
});

test('an app that the overlay of a cluster does not pick is listed as not deployed', () => {
  const app = (name) => [
    [`apps/base/${name}/flux.yaml`, fluxKustomization(name, { path: `./apps/base/${name}/app` })],
    [`apps/base/${name}/app/claim.yaml`, pvc(name)],
  ];
  const release = resource(
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    { name: 'd' },
    { chart: { spec: { chart: 'd' } } },
  );
  const files = {
    'clusters/east/all.yaml': fluxKustomization('all', { path: './apps/east' }),
    'apps/east/kustomization.yaml': 'resources: [../base/a/flux.yaml, ../base/b/flux.yaml]\n',
    ...Object.fromEntries(['a', 'b', 'c'].flatMap(app)),
    'apps/base/d/kustomization.yaml': 'resources: [all.yaml]\n',
    'apps/base/d/all.yaml': documents(pvc('d'), release),
    'apps/base/remote/kustomization.yaml': 'resources: ["https://127.0.0.1/base"]\n',
  };
  assert.deepEqual(whereabouts(files), ['a clusters/east', 'b clusters/east', 'c not deployed', 'd not deployed']);
});

test('an ApplicationSet that cannot be followed may deploy any overlay, and its clusters are not taken for one', () => {
  const set = (name) =>
    resource(
      'argoproj.io/v1alpha1',
      'ApplicationSet',
      { name },
      {
        generators: [{ clusters: {} }],
        template: {
          metadata: { name: `${name}-{{name}}` },
          spec: {
            source: { repoURL: 'https://git.example/all', path: `apps/${name}` },
            destination: { server: '{{server}}' },
          },
        },
      },
    );
  const files = Object.fromEntries([
    ...['prod', 'test'].map((name) => [`argo/${name}/set.yaml`, set(name)]),
    ...['prod', 'test', 'edge'].flatMap((name) => [
      [`apps/${name}/kustomization.yaml`, 'resources: [claim.yaml]\n'],
      [`apps/${name}/claim.yaml`, pvc(name)],
    ]),
  ]);
  assert.deepEqual(whereabouts(files), ['edge ', 'prod argo/prod', 'test argo/test']);
});

test('the claims of a chart that kustomize installs belong to its builds, also where the chart is not at hand', () => {
  const chart = {
    name: 'grafana',
    repo: 'https://127.0.0.1/charts',
    releaseName: 'grafana',
    valuesFile: 'values.yaml',
  };
  const ways = [
    { 'development/app/kustomization.yaml': stringify({ helmCharts: [chart] }) },
    {
      'development/app/kustomization.yaml': 'generators: [chart.yaml]\n',
      'development/app/chart.yaml': stringify({
        apiVersion: 'builtin',
        kind: 'HelmChartInflationGenerator',
        metadata: { name: 'chart' },
        ...chart,
      }),
    },
  ];
  for (const way of ways) {
    const files = {
      'apps.yaml': application('app', { path: 'development/app' }, { destination: { name: 'eu' } }),
      'development/app/values.yaml': 'persistence: {enabled: true, size: 5Gi}\n',
      ...way,
    };
    assert.deepEqual(whereabouts(files), ['grafana eu']);
  }
});

test('each step that leaves a build incomplete is named once, where it is written and without its password', () => {
  const files = {
    'base/kustomization.yaml':
      'resources: ["https://me:secret@127.0.0.1/db"]\nhelmCharts: [{name: wiki, repo: "https://127.0.0.1"}]\n',
    'east/kustomization.yaml': 'resources: [../base]\n',
    'west/kustomization.yaml': 'resources: [../base]\n',
  };
  const gaps = finish(gapsIn(inventoryOf(files).workspace, Object.keys(files).map(uriOf)));
  assert.deepEqual(
    gaps.filter(({ isChart }) => !isChart),
    [
      {
        uri: uriOf('base/kustomization.yaml'),
        reason: 'has the resource "https://127.0.0.1/db", which cannot be followed',
      },
    ],
  );
});

test('the clusters go without the folders that they all lie in', () => {
  const files = Object.fromEntries(
    Object.entries(FLEET).map(([path, text]) => [path.replace(/^clusters/, 'kubernetes/clusters'), text]),
  );
  assert.deepEqual(
    rowsAt(inventoryOf(files)).map(({ label }) => label),
    ['clusters/east', 'clusters/west', 'Not deployed'],
  );
});
