// Edits whose objects the files do not show, or that nothing deploys.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { isStopped } from '../../server/src/service';
import { applyTextEdits } from '../support/fixtures';
import { argo, flux } from './fleets';
import { claim, plan, since, statefulSet, summary, yaml } from './support';

const inShop = (name, fields = {}) => claim(name, { ...fields, metadata: { namespace: 'shop' } });
const SETTINGS = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } };

const underFlux = (objects, spec = {}) => ({
  'cluster/root.yaml': yaml(flux('flux-system', 'cluster')),
  'cluster/shop.yaml': yaml(flux('shop', 'apps/shop', spec)),
  'apps/shop/all.yaml': yaml(SETTINGS, ...objects),
});

const changes = (before, after) =>
  plan(before, after)
    .entries.filter(({ action, verdict }) => action !== 'unchanged' || verdict !== 'ok')
    .map(({ name, action, verdict }) => `${name} ${action} ${verdict}`);

const gaps = (before, after, named = []) => plan(before, after, named).gaps.map(({ text }) => text);

describe('a release whose chart is not at hand', () => {
  const release = (chart, spec = {}) => ({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name: 'app', namespace: 'shop' },
    spec: { chart: { spec: { chart } }, ...spec },
  });
  const removing = (owner) => [underFlux([owner]), underFlux([])];
  const persistence = (values) => ({ values: { persistence: { enabled: true, ...values } } });

  test('fails the plan when it is uninstalled, if its name or its values suggest data', () => {
    const renaming = [underFlux([release('gitea')]), underFlux([release('gitea', { releaseName: 'git' })])];
    for (const edit of [removing(release('gitea')), removing(release('wiki', persistence())), renaming]) {
      assert.deepEqual(changes(...edit), ['app not-judged stop']);
      assert.deepEqual(
        since(...edit).map(({ severity, code, file }) => `${severity} ${code} ${file}`),
        ['error edit-not-judged apps/shop/all.yaml'],
      );
    }
  });

  test('fails the plan when it gets another fullnameOverride, if its values show a claim', () => {
    const named = (names) =>
      underFlux([release('wiki', { values: { ...names, persistence: { enabled: true, size: '5Gi' } } })]);
    const before = named({ fullnameOverride: 'one' });
    for (const after of [named({ fullnameOverride: 'two' }), named({})]) {
      assert.ok(isStopped(plan(before, after)));
      assert.match(summary(since(before, after)).join(), /^error edit-not-judged/);
    }
    assert.ok(!isStopped(plan(before, named({ fullnameOverride: 'one', nameOverride: 'other' }))));
  });

  test('is only named if nothing suggests data, or if its objects stay', () => {
    for (const owner of [
      release('keda'),
      release('postgres-operator'),
      release('gitea', persistence({ enabled: false })),
      release('gitea', persistence({ existingClaim: 'git' })),
      release('gitea', { suspend: true }),
    ]) {
      assert.deepEqual(changes(...removing(owner)), []);
      assert.match(gaps(...removing(owner)).join(), /^HelmRelease app is deleted/);
    }
  });

  test('is acknowledged by its quick fix', () => {
    const [before, after] = removing(release('gitea'));
    const [{ file, fixes }] = since(before, after);
    const acknowledged = { ...after, [file]: applyTextEdits(after[file], fixes()[0].edits) };
    assert.deepEqual(changes(before, acknowledged), ['app not-judged acknowledged']);
    assert.deepEqual(since(before, acknowledged), []);
  });

  test('fails the plan also where only the files that remain are named', () => {
    const listing = (...files) => ({ ...underFlux([]), 'apps/shop/kustomization.yaml': yaml({ resources: files }) });
    const before = { ...listing('all.yaml', 'git.yaml'), 'apps/shop/git.yaml': yaml(release('gitea')) };
    assert.ok(isStopped(plan(before, listing('all.yaml'), ['apps/shop/kustomization.yaml'])));
  });
});

test('an edit of what generates unknown Applications or claims is named', () => {
  const set = (env) => ({
    'apps/shop/all.yaml': yaml(inShop('a')),
    'set.yaml': yaml({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'ApplicationSet',
      metadata: { name: 'shops' },
      spec: {
        generators: [{ clusters: { selector: { matchLabels: { env } } } }],
        template: { metadata: { name: '{{name}}' }, spec: argo('shop', 'apps/shop').spec },
      },
    }),
  });
  assert.match(gaps(set('prod'), set('test')).join(), /do not show which Applications it generates/);
  const resourceSet = (...apps) =>
    yaml({
      apiVersion: 'fluxcd.controlplane.io/v1',
      kind: 'ResourceSet',
      metadata: { name: 'claims' },
      spec: { inputs: apps.map((app) => ({ app })), resourcesTemplate: yaml(claim('<< inputs.app >>')) },
    });
  assert.match(gaps(resourceSet('a', 'b'), resourceSet('a')).join(), /ResourceSet/);
});

test('an Application below a remote component is followed to its claims', () => {
  const files = (...resources) => ({
    'owners/kustomization.yaml': yaml({ resources, components: ['https://example.com/extras'] }),
    'owners/settings.yaml': yaml(SETTINGS),
    ...(resources.includes('shop.yaml') && { 'owners/shop.yaml': yaml(argo('shop', 'apps/shop', true)) }),
    'apps/shop/all.yaml': yaml(inShop('a')),
  });
  assert.ok(isStopped(plan(files('settings.yaml', 'shop.yaml'), files('settings.yaml'))));
});

test('a claim is not judged once the next document follows it without ---', () => {
  const before = underFlux([inShop('a')]);
  const after = { ...before, 'apps/shop/all.yaml': before['apps/shop/all.yaml'] + yaml(SETTINGS) };
  assert.deepEqual(changes(before, after), ['a not-judged stop']);
  assert.match(summary(since(before, after)).join(), /^error edit-not-judged/);
});

test('so are the claims in a Namespace, or below an owner, that the next document overwrites', () => {
  const namespace = yaml({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
  const before = { ...underFlux([inShop('a')]), 'apps/shop/namespace.yaml': namespace };
  for (const path of ['apps/shop/namespace.yaml', 'cluster/shop.yaml'])
    assert.deepEqual(changes(before, { ...before, [path]: before[path] + yaml(SETTINGS) }), ['a not-judged stop']);
});

test('a claim that no longer parses fails the plan', () => {
  const before = yaml(inShop('a'));
  for (const after of [`<<<<<<< HEAD\n${before}=======\n>>>>>>> main\n`, `${before} volumeMode: [Block\n`])
    assert.ok(isStopped(plan(before, after)), after);
});

describe('what nothing deploys', () => {
  const beside = (folder, size = '5Gi') => ({
    ...underFlux([]),
    [`${folder}/kustomization.yaml`]: yaml({ resources: ['b.yaml'] }),
    [`${folder}/b.yaml`]: yaml(inShop('b', { size })),
  });

  test('can be deleted from an archive, and an update that would be refused there is a warning', () => {
    assert.deepEqual(changes(beside('.archive/b'), underFlux([])), ['b kept ok']);
    assert.deepEqual(changes(beside('.archive/b'), beside('.archive/b', '1Gi')), ['b updated warning']);
  });

  test('is never told by a guess alone', () => {
    assert.deepEqual(changes(beside('apps/by-hand'), underFlux([])), ['b deleted stop']);
    assert.deepEqual(changes({ 'deprecated/b.yaml': yaml(inShop('b')) }, {}), ['b deleted stop']);
  });
});

test('a StatefulSet that Flux replaces by force is not refused, and keeps its claims', () => {
  const forced = (serviceName, size) =>
    underFlux([statefulSet('db', [claim('data', { size })], { serviceName })], { force: true });
  assert.deepEqual(changes(forced('a', '5Gi'), forced('b', '5Gi')), ['data-db-0 kept ok']);
  assert.deepEqual(changes(forced('a', '5Gi'), forced('a', '9Gi')), ['data-db-0 kept warning']);
});

test('turning pruning on takes a safeguard away', () => {
  const [before, after] = [false, true].map((prune) => underFlux([inShop('a')], { prune }));
  assert.deepEqual(summary(since(before, after)), ['warning safeguard-removed @ prune: true']);
});

test('a deployer that adopts an overlay removes nothing', () => {
  const overlay = { 'shop/kustomization.yaml': yaml({ resources: ['a.yaml'] }), 'shop/a.yaml': yaml(inShop('a')) };
  for (const owner of [flux('shop', 'shop'), argo('shop', 'shop', true)])
    assert.deepEqual(changes(overlay, { ...overlay, 'owner.yaml': yaml(owner) }), []);
});

test('a .sourceignore in any folder above a claim takes it out, unless a nearer one takes it back', () => {
  const before = underFlux([inShop('a')]);
  const ignoring = { ...before, 'apps/.sourceignore': 'all.yaml\n' };
  assert.deepEqual(changes(before, ignoring), ['a deleted stop']);
  assert.deepEqual(changes(before, { ...ignoring, 'apps/shop/.sourceignore': '!all.yaml\n' }), []);
});
