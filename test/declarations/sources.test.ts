// Where values come from.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, findings, summaries } from '../builds/support';
import { project, uriOf } from '../support/storage';
import { listed, release, resource } from './support';

const VALUES = 'persistence:\n  enabled: true\n  size: 10GB\n';
const where = (files) => findings(files).map(({ file, severity, under }) => `${file} ${severity} ${under}`);
const GRAFANA = { chart: 'grafana', repoURL: 'https://charts.example.com' };

test('chartRef leads to the chart and its version, also in another folder', () => {
  const source = resource(
    'source.toolkit.fluxcd.io/v1',
    'OCIRepository',
    'url: oci://example.com/helm/app-template\nref: {tag: 3.7.3}',
    'shared',
  );
  const text = release(undefined, 'persistence: {data: {size: 1Gi, accessMode: ReadWriteOnce}}', {
    spec: { chartRef: { kind: 'OCIRepository', name: 'shared' } },
  });
  const service = project({ 'apps/shop/app.yaml': text, 'sources/shared.yaml': source });
  service.apply([], [uriOf('')]);
  assert.deepEqual(service.snapshot.objectsFrom(uriOf('apps/shop/app.yaml')).map(({ name }) => name)[0], 'shop-data');
});

test("Flux puts the target namespace before a release's name", () => {
  const text = release('grafana', 'persistence: {enabled: true}', { spec: { targetNamespace: 'ops' } });
  assert.match(listed(text)[0], /^ops-shop-grafana /);
});

const FROM_GENERATOR = {
  'kustomization.yaml': 'resources: [app.yaml]\nconfigMapGenerator:\n- name: settings\n  files: [values.yaml]\n',
  'app.yaml': release('grafana', 'persistence: {storageClassName: fast}', {
    spec: { valuesFrom: [{ kind: 'ConfigMap', name: 'settings' }] },
  }),
  'values.yaml': VALUES,
};

test("a generator's file is read through valuesFrom, once", () => {
  assert.deepEqual(where(FROM_GENERATOR), ['values.yaml error 10GB']);
  assert.deepEqual(listed(FROM_GENERATOR), ['shop-grafana 10GB fast ReadWriteOnce Deployment/shop-grafana']);
});

test('values from the cluster leave the defaults unknown, and nothing missing', () => {
  const spec = { valuesFrom: [{ kind: 'Secret', name: 'elsewhere' }] };
  assert.deepEqual(listed(release('grafana', 'persistence: {enabled: true}', { spec })), [
    'shop-grafana ? ? ? Deployment/shop-grafana',
  ]);
  const incomplete = (options) =>
    summaries({ 'app.yaml': release('app-template', 'persistence: {data: {size: 1Gi}}', options) });
  assert.deepEqual(incomplete({}), ['app.yaml missing-field data']);
  assert.deepEqual(incomplete({ spec }), []);
});

test("an Application's values are read from a string, an object and parameters", () => {
  const parameters = [
    { name: 'persistence.enabled', value: 'true' },
    { name: 'persistence.size', value: '10GB' },
  ];
  for (const helm of [
    { values: VALUES },
    { valuesObject: { persistence: { enabled: true, size: '10GB' } } },
    { parameters },
  ])
    assert.deepEqual(where({ 'app.yaml': application('shop', { ...GRAFANA, helm }) }), ['app.yaml error 10GB']);
});

test("an Application's values file is judged as the chart reads it, and listed once", () => {
  const files = {
    'argo/app.yaml': application('shop', { ...GRAFANA, helm: { valueFiles: ['$values/sites/a/values.yaml'] } }),
    'sites/a/values.yaml': VALUES,
  };
  assert.deepEqual(where(files), ['sites/a/values.yaml error 10GB']);
  assert.deepEqual(listed(files), ['shop-grafana 10GB ? ReadWriteOnce Deployment/shop-grafana']);
});

test("a kustomization's helmCharts and a k3s HelmChart are releases too", () => {
  const kustomization =
    'helmCharts:\n- {name: grafana, repo: https://example.com, releaseName: g, valuesFile: site.yaml}\n';
  assert.deepEqual(where({ 'kustomization.yaml': kustomization, 'site.yaml': VALUES }), ['site.yaml error 10GB']);
  const chart = resource(
    'helm.cattle.io/v1',
    'HelmChart',
    `chart: grafana\nvaluesContent: |\n${VALUES.replace(/^/gm, '  ')}`,
  );
  assert.deepEqual(where({ 'app.yaml': chart }), ['app.yaml error 10GB']);
});

test('a values file on its own gets warnings, whatever it is called', () => {
  assert.deepEqual(where({ 'values-prod.yaml': VALUES, 'prod.yaml': VALUES }), [
    'values-prod.yaml warning 10GB',
    'prod.yaml warning 10GB',
  ]);
});

test("an umbrella chart's values go to its dependencies", () => {
  const files = {
    'Chart.yaml':
      'name: all\ndependencies:\n- {name: grafana, alias: dash, repository: https://example.com}\n- {name: longhorn, repository: https://example.com, condition: disks}\n',
    'values.yaml': 'disks: false\ndash:\n  persistence: {enabled: true, size: 10GB}\n',
  };
  assert.deepEqual(where(files), ['values.yaml error 10GB']);
  assert.equal(listed(files).length, 1);
});

test('without Helm, the values of a chart in the project give a guess with no name', () => {
  const files = {
    'chart/Chart.yaml': 'name: grafana\n',
    'chart/values.yaml': 'persistence: {enabled: true, size: 1Gi}\n',
    'app.yaml': application('shop', { path: 'chart', helm: { valuesObject: { persistence: { size: '2GB' } } } }),
  };
  assert.deepEqual(where(files), ['app.yaml warning 2GB']);
  assert.ok(listed(files).includes('? 2GB ? ? Application/shop'));
});
