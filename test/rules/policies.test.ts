import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { completeConfiguration, readConfiguration } from '../../server/src/service';
import { findings, fluxKustomization } from '../builds/support';
import { resource } from '../inventory/support';
import { documents, IS_DEFAULT, project, pvc, sc, statefulSet, uriOf } from '../support/storage';

const policies = (...list) => ({ '.kubestow.yaml': stringify({ policies: list }) });
const ofPolicies = (files, service?) => findings(files, service).filter(({ code }) => code.startsWith('policy-'));
const broken = (files, service?) =>
  ofPolicies(files, service).map(({ file, code, under }) => `${file} ${code} ${under}`);
const sizePatch = (size) => pvc('data', { size });

const OVERLAYS = {
  'base/kustomization.yaml': 'resources: [claim.yaml]\n',
  'base/claim.yaml': pvc('data', { size: '20Gi' }),
  'dev/kustomization.yaml': 'namespace: team-a\nresources: [../base]\n',
  'prod/kustomization.yaml': 'namespace: shop\nresources: [../base]\npatches: [{path: size.yaml}]\n',
  'prod/size.yaml': sizePatch('500Gi'),
};

test('there is no policy until one is written', () => {
  assert.deepEqual(broken({ ...OVERLAYS, '.kubestow.yaml': 'policies:\n' }), []);
});

test("a finding has the policy's severity and message, and stands where the value is set", () => {
  const files = {
    ...OVERLAYS,
    ...policies({ maxSize: '100Gi', severity: 'warning', message: 'Ask the platform team.' }),
  };
  const [found, ...others] = ofPolicies(files);
  assert.deepEqual([found.file, found.under, found.severity, others], ['prod/size.yaml', '500Gi', 'warning', []]);
  assert.match(
    found.message,
    /^Ask the platform team\. \(This claim requests 500Gi, and a policy allows at most 100Gi\.\)/,
  );
  assert.deepEqual(broken({ ...OVERLAYS, ...policies({ maxSize: '500Gi' }) }), []);
});

test('paths and namespaces choose among the builds of one base', () => {
  const inScope = (scope) =>
    ofPolicies({ ...OVERLAYS, ...policies({ maxSize: '10Gi', ...scope }) }).map(({ under }) => under);
  for (const paths of [['prod'], ['./prod/'], ['pro*/**'], ['!dev']])
    assert.deepEqual(inScope({ paths }), ['500Gi'], paths[0]);
  assert.deepEqual(inScope({ paths: ['base'] }), ['20Gi', '500Gi']);
  assert.deepEqual(inScope({ namespaces: ['team-*'] }), ['20Gi']);
  assert.deepEqual(inScope({ namespaces: ['!team-*'] }), ['500Gi']);
  assert.deepEqual(inScope({ namespaces: ['shop'], paths: ['dev'] }), []);
});

test("a cluster's folder covers all that is deployed from it, and may hold the configuration", () => {
  const files = {
    'clusters/prod/apps.yaml': fluxKustomization('apps', { path: './apps', targetNamespace: 'prod' }),
    'clusters/test/apps.yaml': fluxKustomization('apps', { path: './apps', targetNamespace: 'test' }),
    'apps/claim.yaml': pvc('data'),
  };
  const namespaces = (more) =>
    ofPolicies({ ...files, ...more }).flatMap(({ objects }) => objects.map((one) => one.namespace));
  assert.deepEqual(namespaces(policies({ paths: ['clusters/prod'], requireClass: true })), ['prod']);
  assert.deepEqual(namespaces({ 'clusters/test/.kubestow.yaml': 'policies: [{requireClass: true}]\n' }), ['test']);
});

test('two policies on one value are both reported, each with its severity', () => {
  const both = policies({ maxSize: '10Gi', severity: 'info', paths: ['dev'] }, { maxSize: '15Gi', paths: ['dev'] });
  assert.deepEqual(
    ofPolicies({ ...OVERLAYS, ...both }).map(({ severity }) => severity),
    ['info', 'error'],
  );
});

test('a class must be allowed, also where it is the default, and an unknown one breaks nothing', () => {
  const messages = (...texts) =>
    ofPolicies({ 'a.yaml': documents(texts), ...policies({ allowedClasses: ['fast'] }) }).map(({ message }) => message);
  assert.deepEqual(messages(pvc('a', { storageClassName: 'fast' }), pvc('b', { storageClassName: '${CLASS}' })), []);
  assert.deepEqual(messages(pvc('a', { storageClassName: 'slow' })), [
    'A policy does not allow the class "slow". Use "fast".',
  ]);
  assert.deepEqual(messages(pvc('a'), sc('fast', { metadata: IS_DEFAULT })), []);
  assert.match(
    messages(pvc('a'), sc('slow', { metadata: IS_DEFAULT })).join(),
    /default class, "slow", which a policy/,
  );
  assert.match(messages(pvc('a')).join(), /default class, which these files do not show/);
});

test("policies hold for claim templates, and for what an operator or a chart's values declare", () => {
  const values = { persistence: { enabled: true, size: '70Gi' } };
  const files = {
    'set.yaml': statefulSet('db', { resources: { requests: { storage: '50Gi' } } }),
    'db.yaml': resource(
      'postgresql.cnpg.io/v1',
      'Cluster',
      { name: 'pg' },
      { instances: 2, storage: { size: '60Gi' } },
    ),
    'release.yaml': resource(
      'helm.toolkit.fluxcd.io/v2',
      'HelmRelease',
      { name: 'grafana' },
      { chart: { spec: { chart: 'grafana' } }, values },
    ),
    '.archive/old.yaml': pvc('old', { size: '80Gi' }),
    ...policies({ maxSize: '10Gi' }),
  };
  assert.deepEqual(broken(files), [
    'set.yaml policy-size 50Gi',
    'db.yaml policy-size 60Gi',
    'release.yaml policy-size 70Gi',
  ]);
});

test('data must survive its app: by a mark, by no pruning, or by Retain', () => {
  const check = ({ prune = true, reclaimPolicy = 'Delete', annotations = undefined }) =>
    broken({
      'flux.yaml': fluxKustomization('app', { path: './app', prune }),
      'app/claim.yaml': pvc('data', { storageClassName: 'fast', metadata: { annotations } }),
      'app/class.yaml': sc('fast', { reclaimPolicy }),
      ...policies({ requireDataSurvives: true }),
    });
  assert.deepEqual(check({}), ['app/claim.yaml policy-data-survives data']);
  assert.deepEqual(check({ prune: false }), []);
  assert.deepEqual(check({ reclaimPolicy: 'Retain' }), []);
  assert.deepEqual(check({ annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } }), []);
});

test("a backup that comes or goes in another file makes the claim's file stale", () => {
  const stale = new Set();
  const files = { 'claim.yaml': pvc('data'), ...policies({ requireBackup: true }) };
  const service = project(files, { onStale: (uris) => uris.forEach((uri) => stale.add(uri)) });
  assert.match(ofPolicies(files, service)[0].message, /there is none in these files/);
  stale.clear();
  const text = resource('velero.io/v1', 'Schedule', { name: 'daily' }, { schedule: '@daily' });
  service.apply([{ uri: uriOf('backup/schedule.yaml'), text }]);
  assert.ok(stale.has(uriOf('claim.yaml')));
  assert.deepEqual(broken(files, service), []);
});

test("a policy's error hides no other finding, and a comment excuses one claim", () => {
  const rules = policies({ maxSize: 100 });
  const codes = (files) => findings(files).map(({ code }) => code);
  const odd = { 'a.yaml': pvc('data', { size: '500' }) };
  assert.ok(codes(odd).length > 0);
  assert.deepEqual(codes({ ...odd, ...rules }), [...codes(odd), 'policy-size']);
  const excused = pvc('data').replace('1Gi', '1Gi # kubestow: disable-line policy-size -- agreed');
  assert.deepEqual(broken({ 'a.yaml': excused, ...rules }), []);
});

for (const [text, message] of [
  ['policies: {maxSize: 1Gi}', /policies is a list/],
  ['policies: [{maxsize: 1Gi}]', /"maxsize" is not a key of policies\[0\]\. Did you mean maxSize\?/],
  ['policies: [{maxSize: 10GB}]', /"10GB" is not a size/],
  ['policies: [{paths: [prod]}]', /requires nothing/],
  ['policies: [{paths: prod, requireClass: true}]', /paths must be a list/],
  ['policies: [{paths: [../prod], requireClass: true}]', /cannot lead out/],
  ['policies: [{severity: fatal, requireClass: true}]', /must be error, warning, info or hint/],
  ['policies: [{allowedClasses: [Fast SSD]}]', /not the name of a StorageClass/],
]) {
  test(`the mistake in \`${text}\` is named`, () => {
    const { problems, policies: read } = readConfiguration(text);
    assert.match(problems.map((problem) => problem.message).join(), message);
    assert.deepEqual(read, []);
  });
}

test('the keys and values of a policy are completed', () => {
  const labels = (text) => {
    const lines = text.split('\n');
    return completeConfiguration(text, { line: lines.length - 1, character: lines.at(-1).length }).map(
      ({ label }) => label,
    );
  };
  for (const text of ['policies:\n  - ', 'policies:\n- max', 'policies:\r\n  - paths:\r\n      - prod\r\n    req'])
    assert.ok(labels(text).includes('requireBackup'), text);
  assert.deepEqual(labels('policies:\n  - severity: '), ['error', 'warning', 'info', 'hint']);
  assert.deepEqual(labels('policies:\n  - maxSize: 1Gi\n    requireClass: '), ['true', 'false']);
  assert.deepEqual(labels('policies:\n  - paths:\n      - '), []);
});
