// Edits of resources that own no claim in a build, but take claims with them.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { flux } from './fleets';
import { claim, plan, restored, since, summary, yaml } from './support';

const stopped = (before, after) =>
  plan(before, after)
    .entries.filter(({ verdict }) => verdict === 'stop')
    .map(({ kind, name }) => `${kind} ${name}`);

describe('a CustomResourceDefinition', () => {
  const NAME = 'clusters.postgresql.cnpg.io';
  const definition = (kind, name, group) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name },
    spec: { group, names: { kind } },
  });
  const DATABASE = {
    apiVersion: 'postgresql.cnpg.io/v1',
    kind: 'Cluster',
    metadata: { name: 'ledger', namespace: 'shop' },
    spec: { instances: 1, storage: { size: '5Gi' } },
  };
  const files = (resources, { spec = {}, patches = undefined } = {}) => ({
    'cluster/all.yaml': yaml(
      flux('flux-system', 'cluster'),
      flux('shop', 'shop'),
      flux('operators', 'operators', spec),
    ),
    'shop/database.yaml': yaml(DATABASE),
    'operators/kustomization.yaml': yaml({ resources: ['settings.yaml', ...resources], patches }),
    'operators/settings.yaml': yaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } }),
    'operators/clusters.yaml': yaml(definition('Cluster', NAME, 'postgresql.cnpg.io')),
    'operators/other.yaml': yaml(definition('Cluster', 'clusters.example.com', 'example.com')),
  });
  const BOTH = ['clusters.yaml', 'other.yaml'];

  test('that is pruned under a database stops the plan, until it is acknowledged', () => {
    const after = files(['other.yaml']);
    assert.deepEqual(stopped(files(BOTH), after), [`CustomResourceDefinition ${NAME}`]);
    const [finding, ...others] = since(files(BOTH), after);
    assert.deepEqual([finding.severity, finding.file, others], ['error', 'operators/kustomization.yaml', []]);
    assert.match(finding.message, /That deletes Cluster ledger/);
    assert.deepEqual(stopped(files(BOTH), restored(finding, after)), []);
  });

  test('goes with the Kustomization that applies it', () => {
    const after = { ...files(BOTH), 'cluster/all.yaml': yaml(flux('flux-system', 'cluster'), flux('shop', 'shop')) };
    assert.deepEqual(stopped(files(BOTH), after), [`CustomResourceDefinition ${NAME}`]);
  });

  test('passes if nothing is of its kind, nothing prunes it, or it only moves', () => {
    assert.deepEqual(stopped(files(BOTH), files(['clusters.yaml'])), []);
    const mark = '[{op: add, path: /metadata/annotations, value: {kustomize.toolkit.fluxcd.io/prune: disabled}}]';
    const patches = [{ target: { kind: 'CustomResourceDefinition' }, patch: mark }];
    for (const keeping of [{ spec: { prune: false } }, { patches }])
      assert.deepEqual(stopped(files(BOTH, keeping), files([], keeping)), []);
    const moved = { ...files(['new.yaml']), 'operators/new.yaml': files([])['operators/clusters.yaml'] };
    assert.deepEqual(stopped(files(BOTH), moved), []);
  });
});

describe('a ResourceSet that writes claims', () => {
  const set = (inputs, metadata = {}) =>
    yaml({
      apiVersion: 'fluxcd.controlplane.io/v1',
      kind: 'ResourceSet',
      metadata: { name: 'claims' },
      spec: { inputs, resourcesTemplate: yaml(claim('<< inputs.app >>', { size: '<< inputs.size >>', metadata })) },
    });
  const WIKI = { app: 'wiki', size: '1Gi' };
  const SHOP = { app: 'shop', size: '1Gi' };

  test('stops the plan when it is deleted, or an input is removed or renamed', () => {
    for (const after of ['', set([WIKI]), set([WIKI, { ...SHOP, app: 'store' }])]) {
      assert.deepEqual(stopped(set([WIKI, SHOP]), after), ['ResourceSet claims']);
      assert.match(summary(since(set([WIKI, SHOP]), after)).join(), /^error edit-not-judged/);
    }
  });

  test('passes a new input, another size, and claims that are marked to be kept', () => {
    assert.deepEqual(stopped(set([WIKI]), set([{ ...WIKI, size: '2Gi' }, SHOP])), []);
    const kept = { annotations: { 'fluxcd.controlplane.io/prune': 'disabled' } };
    assert.deepEqual(stopped(set([WIKI, SHOP], kept), set([WIKI], kept)), []);
  });
});
