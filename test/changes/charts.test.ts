// Edits that hand an object to a chart, or change a chart's values, and are safe.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claim, since, storageClass, summary, yaml } from './support';

test('a class that gives way to a chart beside it is not missed', () => {
  const around = { 'apps/claim.yaml': yaml(claim('notes')) };
  const before = {
    ...around,
    'csi/kustomization.yaml': yaml({ resources: ['class.yaml'] }),
    'csi/class.yaml': yaml(storageClass('block')),
  };
  const codes = (kustomization) =>
    since(before, { ...around, 'csi/kustomization.yaml': yaml(kustomization) }).map(({ code }) => code);
  assert.deepEqual(codes({ helmCharts: [{ name: 'some-driver', repo: 'https://example.com' }] }), []);
  assert.deepEqual(codes({ resources: [] }), ['class-removed']);
});

test("a chart's class with no parameters can stop being the default", () => {
  const release = (isDefaultClass) =>
    yaml({
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name: 'zfs' },
      spec: {
        chart: { spec: { chart: 'csi-driver-nfs' } },
        values: {
          storageClass: { create: true, name: 'nfs', parameters: {}, annotations: { default: `${isDefaultClass}` } },
        },
      },
    });
  assert.deepEqual(summary(since(release(true), release(false))), []);
});
