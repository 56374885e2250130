import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { isStopped, planJson, planMarkdown, planText, routeLines } from '../../server/src/service';
import { applyTextEdits } from '../support/fixtures';
import { argo, flux } from './fleets';
import { claim, plan, ROOT, since, statefulSet, storageClass, summary, volume, yaml } from './support';

const inShop = (name, fields = {}) => claim(name, { ...fields, metadata: { namespace: 'shop', ...fields.metadata } });
const SETTINGS = yaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } });
const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } };
const without = (files, ...starts) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !starts.some((start) => path.startsWith(start))));
const moved = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path.replace(from, to), text.replaceAll(from, to)]));
const changes = (before, after) =>
  plan(before, after)
    .entries.filter(({ action }) => action !== 'unchanged')
    .map(({ cluster, name, action, verdict }) => [cluster, name, action, verdict].filter(Boolean).join(' '))
    .sort();

const cluster = (name, ...claims) => ({
  [`sites/${name}/root.yaml`]: yaml(flux('flux-system', `sites/${name}`)),
  [`sites/${name}/shop.yaml`]: yaml(flux('shop', `apps/${name}`)),
  [`apps/${name}/settings.yaml`]: SETTINGS,
  ...Object.fromEntries(claims.map((own) => [`apps/${name}/${own}.yaml`, yaml(inShop(own))])),
});

describe('ownership', () => {
  const names = Array.from({ length: 40 }, (_, index) => `disk${index}`);
  const before = cluster('tokyo', ...names);

  test('the top Kustomization takes every claim below it along, when it is renamed or deleted', () => {
    const renamed = { ...before, 'sites/tokyo/root.yaml': yaml(flux('root', 'sites/tokyo')) };
    for (const [after, action] of [
      [renamed, 'recreated'],
      [without(before, 'sites/tokyo/root'), 'deleted'],
    ]) {
      assert.deepEqual(changes(before, after), names.map((name) => `sites/tokyo ${name} ${action} stop`).sort());
      assert.equal(since(before, after).length, 1);
    }
  });

  test('the route for a renamed Kustomization protects all its claims', () => {
    const [{ route, line }] = since(before, { ...before, 'sites/tokyo/shop.yaml': yaml(flux('store', 'apps/tokyo')) });
    assert.equal(line, 'name: store');
    for (const name of names) assert.match(routeLines(route).join('\n'), new RegExp(`\\b${name}\\b`));
  });

  test('a Kustomization that is left running still prunes what its folder loses', () => {
    const orphaning = {
      ...cluster('tokyo', 'a', 'b'),
      'sites/tokyo/root.yaml': yaml(flux('flux-system', 'sites/tokyo', { prune: false })),
    };
    assert.deepEqual(changes(orphaning, without(orphaning, 'sites/tokyo/shop', 'apps/tokyo/a')), [
      'sites/tokyo a deleted stop',
      'sites/tokyo b kept ok',
    ]);
  });

  test('an owner that moves to another namespace is told apart from itself', () => {
    const one = cluster('tokyo', 'a');
    const after = {
      ...one,
      'sites/tokyo/shop.yaml': one['sites/tokyo/shop.yaml'].replace('namespace: flux-system', 'namespace: shop'),
    };
    const [{ message, line }] = since(one, after);
    assert.equal(line, 'namespace: shop');
    assert.match(
      message,
      /^Claim "shop\/a" is deleted and created again\. Flux deletes it with Flux Kustomization shop,/,
    );
  });

  test('an owner that is applied again further down its own tree is no change, and has its claims once', () => {
    const files = {
      'seed/kustomization.yaml': 'resources: [../owners]\n',
      'owners/kustomization.yaml': 'resources: [all.yaml]\n',
      'owners/all.yaml': yaml(argo('root', 'owners', true), argo('shop', 'shop', true)),
      'shop/claim.yaml': yaml(inShop('a')),
    };
    assert.deepEqual(
      plan(files, { ...files, 'notes.yaml': 'a: b\n' }).entries.map(({ action }) => action),
      ['unchanged'],
    );
  });

  test('an app that was switched off earlier can be deleted', () => {
    const files = {
      'cluster/apps.yaml': yaml(flux('apps', 'apps')),
      'apps/kustomization.yaml': 'resources: [wiki/ks.yaml]\n',
      ...Object.fromEntries(
        ['wiki', 'shop'].flatMap((app) => [
          [`apps/${app}/ks.yaml`, yaml(flux(app, `apps/${app}/app`))],
          [`apps/${app}/app/claim.yaml`, yaml(inShop(app))],
        ]),
      ),
    };
    assert.deepEqual(changes(files, without(files, 'apps/shop')), ['shop kept ok']);
  });

  test('a policy of Retain makes a deletion a warning, unless the same edit brings it or takes it away', () => {
    const files = (policy, ...claims) => yaml(volume('disk', { persistentVolumeReclaimPolicy: policy }), ...claims);
    const bound = inShop('a', { volumeName: 'disk' });
    const verdict = (was, now) => plan(files(was, bound), files(now)).entries.find(({ name }) => name === 'a').verdict;
    assert.deepEqual(
      [verdict('Retain', 'Retain'), verdict('Delete', 'Retain'), verdict('Retain', 'Delete')],
      ['warning', 'stop', 'stop'],
    );
  });
});

describe('clusters', () => {
  const before = { ...cluster('tokyo', 'a'), ...cluster('amsterdam', 'a', 'b') };

  test('a claim that moves to another cluster is deleted in the first', () => {
    assert.deepEqual(changes(before, { ...cluster('tokyo', 'a', 'b'), ...cluster('amsterdam', 'a') }), [
      'sites/amsterdam b deleted stop',
      'sites/tokyo b created ok',
    ]);
  });

  test('folders that move and build the same are no change', () => {
    assert.deepEqual(changes(before, moved(before, 'tokyo', 'osaka')), []);
    assert.deepEqual(changes(before, moved(before, 'sites/', 'clusters/')), []);
    const plain = { 'staging/claim.yaml': yaml(inShop('a')) };
    assert.deepEqual(changes(plain, moved(plain, 'staging', 'prod')), []);
  });

  test('a Namespace counts only in its own cluster', () => {
    const files = { ...before, 'apps/tokyo/ns.yaml': yaml(NAMESPACE), 'apps/amsterdam/ns.yaml': yaml(NAMESPACE) };
    assert.deepEqual(changes(files, without(files, 'apps/tokyo/ns')), ['sites/tokyo a deleted stop']);
  });

  test('an Application that goes to another cluster leaves its data behind', () => {
    const files = { 'app.yaml': yaml(argo('shop', 'shop', true)), 'shop/claim.yaml': yaml(inShop('a')) };
    assert.deepEqual(changes(files, moved(files, 'kubernetes.default.svc', 'eu.example.com')), [
      'a left-behind warning',
      'https://eu.example.com a created ok',
    ]);
  });
});

describe('what cannot be read', () => {
  const files = { ...cluster('tokyo', 'a'), 'apps/tokyo/kustomization.yaml': 'resources: [a.yaml]\n' };

  test('a kustomization or an owner that no longer parses leaves its claims not judged', () => {
    for (const path of ['apps/tokyo/kustomization.yaml', 'sites/tokyo/shop.yaml']) {
      const after = { ...files, [path]: '{ "a: [\n' };
      assert.deepEqual(changes(files, after), ['sites/tokyo a not-judged stop']);
      assert.deepEqual(
        since(files, after).map(({ file }) => file),
        [path],
      );
    }
  });

  test('a Namespace that no longer parses leaves the claims in it not judged', () => {
    const before = { 'ns.yaml': yaml(NAMESPACE), 'a.yaml': yaml(inShop('a')) };
    assert.deepEqual(changes(before, { ...before, 'ns.yaml': '{ "a: [\n' }), ['a not-judged stop']);
  });

  test('a baseline that does not parse, a remote base and a chart that is not at hand are named', () => {
    const gaps = (before, after) =>
      plan(before, after)
        .gaps.map(({ text }) => text)
        .join();
    assert.match(gaps(`${yaml(claim('a'))}  "broken\n`, yaml(claim('a'))), /cannot be read in the baseline/);
    const remote = (ref) => ({ 'kustomization.yaml': `resources: ['https://me:secret@example.com/db?ref=${ref}']\n` });
    assert.match(gaps(remote(1), remote(2)), /remote base "https:\/\/example\.com\/db\?ref=1"/);
    const release = {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name: 'tools' },
      spec: { chart: { spec: { chart: 'tools' } } },
    };
    assert.match(
      gaps(yaml(release), SETTINGS),
      /HelmRelease tools is deleted, and only the storage that its values show is judged/,
    );
  });
});

describe('an invalid manifest', () => {
  const labelled = (fields) => yaml(inShop('a', { ...fields, metadata: { labels: { tier: 'not valid' } } }));

  test('is refused if the edit makes it so, and is reported only once by a check', () => {
    const edit = [yaml(inShop('a')), yaml(inShop('a', { size: '5GiB' }), inShop('b', { accessModes: ['RWO'] }))];
    assert.deepEqual(changes(...edit), ['a refused stop', 'b refused stop']);
    assert.deepEqual(since(...edit), []);
  });

  test('in the baseline neither fails a plan nor hides a refusal', () => {
    assert.deepEqual(changes(labelled({}), labelled({ size: '9Gi' })), ['a updated ok']);
    assert.deepEqual(changes(labelled({}), labelled({ size: '1Gi' })), ['a refused stop']);
  });
});

test('a claim that a StatefulSet and a manifest both define has one outcome', () => {
  const policy = { whenDeleted: 'Delete' };
  const set = statefulSet('db', [claim('data')], {
    metadata: { namespace: 'shop' },
    persistentVolumeClaimRetentionPolicy: policy,
  });
  const { entries } = plan(yaml(set, inShop('data-db-0')), yaml(inShop('data-db-0')));
  assert.deepEqual(
    entries.map(({ name, action }) => `${name} ${action}`),
    ['data-db-0 deleted'],
  );
});

test('a loss that the configuration allows is not called safe', () => {
  const after = { '.kubestow.yaml': 'rules:\n  storage-removed: warning\n' };
  const planned = plan(yaml(inShop('a')), after);
  assert.equal(isStopped(planned), false);
  assert.match(planMarkdown(planned, { nameOf: String }), /Passes as acknowledged: 1 object can lose data/);
});

describe('a removal is shown', () => {
  test('on the list that lost its entry', () => {
    const files = (...apps) => ({
      'kustomization.yaml': yaml({ resources: apps }),
      ...Object.fromEntries(['a', 'b', 'c'].map((app) => [`${app}.yaml`, yaml(inShop(app))])),
    });
    assert.deepEqual(summary(since(files('a.yaml', 'b.yaml', 'c.yaml'), files('a.yaml', 'c.yaml'))), [
      'error storage-removed @ resources:',
    ]);
  });

  test('on its owner or in the deleted file, and never in a bystander', () => {
    const owned = cluster('tokyo', 'a');
    assert.deepEqual(
      since(owned, without(owned, 'apps/tokyo/a')).map(({ file }) => file),
      ['sites/tokyo/shop.yaml'],
    );
    const plain = { '.yamlfmt.yaml': 'a: b\n', 'shop/claim.yaml': yaml(inShop('a')) };
    assert.deepEqual(
      since(plain, without(plain, 'shop')).map(({ file }) => file),
      ['shop/claim.yaml'],
    );
  });
});

describe('an acknowledgement', () => {
  const before = { 'app.yaml': yaml(storageClass('block'), inShop('a'), inShop('b', { size: '1Gi' })) };
  const after = { 'app.yaml': yaml(storageClass('block')) };
  const acknowledging = (finding) => finding.fixes().find(({ title }) => title.startsWith('Acknowledge'));

  test('is written by a quick fix, for each claim by name', () => {
    const [first, second] = since(before, after).map(acknowledging);
    assert.deepEqual(
      [first.title, second.title],
      ['a', 'b'].map((name) => `Acknowledge that shop/${name} can lose data`),
    );
    assert.deepEqual(changes(before, { 'app.yaml': applyTextEdits(after['app.yaml'], first.edits) }), [
      'a deleted acknowledged',
      'b deleted stop',
    ]);
  });

  test('goes in the configuration when no file is left', () => {
    const [{ uri, text }] = acknowledging(since(yaml(inShop('a')), {})[0]).creates;
    assert.equal(uri, `${ROOT}/.kubestow.yaml`);
    assert.equal(isStopped(plan(yaml(inShop('a')), { '.kubestow.yaml': text })), false);
  });

  test('is not renewed by moving its file or naming another object beside it', () => {
    const old = { ...before, 'notes.yaml': '# kubestow: acknowledge shop/a\n' };
    assert.deepEqual(changes(old, { ...after, 'other.yaml': '# kubestow: acknowledge shop/a shop/b\n' }), [
      'a deleted stop',
      'b deleted acknowledged',
    ]);
  });

  test('of a StatefulSet covers all its claims', () => {
    const policy = { whenDeleted: 'Delete' };
    const set = yaml(statefulSet('db', [claim('data')], { replicas: 3, persistentVolumeClaimRetentionPolicy: policy }));
    assert.equal(isStopped(plan(set, '# kubestow: acknowledge db\n')), false);
  });
});

describe('a printed plan', () => {
  const nameOf = (uri) => decodeURIComponent(uri.slice(ROOT.length + 1));
  const files = (...claims) => yaml(storageClass('block', { allowVolumeExpansion: true }), inShop('same'), ...claims);
  const planned = plan(files(inShop('grown'), inShop('old', { size: '1Ti' })), files(inShop('grown', { size: '8Gi' })));

  test('has trouble first, sizes and totals, and the comment that lets it pass', () => {
    const text = planText(planned, { nameOf, show: (part) => part });
    assert.match(text, /may be deleted {2}claim shop\/old {2}1Ti[^]*updated {2}claim shop\/grown {2}5Gi → 8Gi/);
    assert.match(text, /Plan: 1 deleted \(1Ti\), 1 updated \(8Gi\), 1 unchanged \(5Gi\)\./);
    assert.match(text, /# kubestow: acknowledge shop\/old$/);
    assert.doesNotMatch(text, /shop\/same/);
  });

  test('lists every object in JSON', () => {
    const { passes, objects } = planJson(planned, nameOf);
    assert.deepEqual(
      [passes, ...objects.map(({ name, outcome, data }) => `${name} ${outcome} ${data}`)],
      [false, 'old deleted lost', 'grown updated intact', 'same unchanged intact'],
    );
  });

  test("keeps users' text from becoming Markdown", () => {
    const hostile = '<img src=x> [a](command:b) @team | ```';
    const before = { 'root.yaml': yaml(flux(hostile, 'app')), 'app/a.yaml': yaml(inShop('a')), 'app/b.yaml': SETTINGS };
    const markdown = planMarkdown(plan(before, without(before, 'app/a')), { nameOf });
    const prose = markdown.replace(/^ *(`{3,})\w*\n[^]*?^ *\1$/gm, '');
    assert.match(prose, /\\<img/);
    assert.doesNotMatch(prose, /(?<!\\)<img|(?<!\\)\]\(command/);
  });

  test('is cut to the length of a comment, and says so', () => {
    const claims = Array.from({ length: 300 }, (_, index) => inShop(`disk${index}`));
    const markdown = planMarkdown(plan(files(...claims), files()), { nameOf, maxLength: 20_000 });
    assert.ok(markdown.length <= 20_000);
    assert.match(markdown, /300 deleted[^]*cut short[^]*shop\/disk0/);
  });
});
