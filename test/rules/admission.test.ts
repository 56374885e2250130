import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { findings, fluxKustomization } from '../builds/support';
import { generateCase, predictRefusals } from '../conformance/admission-cases';
import { seededRandom } from '../support/random';
import { documents, kustomization, project, pvc, statefulSet, uriOf } from '../support/storage';

const metadata = { namespace: 'wiki' };
const limiter = (kind, spec, namespace = 'wiki') =>
  stringify({ apiVersion: 'v1', kind, metadata: { name: 'disk', namespace }, spec });
const quota = (hard, namespace?) => limiter('ResourceQuota', { hard }, namespace);
const TEN = quota({ 'requests.storage': '10Gi' });
const BIG = pvc('pages', { size: '50Gi', metadata });
const refusals = (files, service?) =>
  findings(files, service)
    .filter(({ code }) => code === 'claim-over-quota' || code === 'claim-outside-limit-range')
    .map(({ severity, under, message }) => `${severity} ${under}: ${message.replace(/ The API server.*?\./, '')}`);

test('the claims that are flagged are those that a real API server refused', () => {
  const { seed, verdicts } = JSON.parse(readFileSync(new URL('../data/admission-1.34.json', import.meta.url), 'utf8'));
  const random = seededRandom(seed);
  assert.equal(verdicts.length, 100);
  for (const [index, refused] of verdicts.entries())
    assert.deepEqual(predictRefusals(generateCase(`case-${index}`, random)), refused, `case ${index}`);
});

test('a claim that is larger than the quota of its build is an error', () => {
  const files = { 'kustomization.yaml': 'resources: [quota.yaml, pvc.yaml]\n', 'quota.yaml': TEN, 'pvc.yaml': BIG };
  assert.deepEqual(refusals(files), [
    'error 50Gi: This claim requests 50Gi, but the ResourceQuota "disk" sets requests.storage to 10Gi.',
  ]);
});

test('sizes add up, and so do the claims of a StatefulSet, which its controller creates', () => {
  const set = statefulSet('db', { resources: { requests: { storage: '4Gi' } } }, { replicas: 3 });
  const files = { 'kustomization.yaml': 'namespace: wiki\nresources: [all.yaml]\n', 'all.yaml': documents(TEN, set) };
  assert.deepEqual(refusals(files), [
    'warning 4Gi: The claim "data-db-2" requests 4Gi, but the ResourceQuota "disk" sets requests.storage to 10Gi, and other claims already take 8Gi.',
  ]);
});

test('counts and ranges name their limit', () => {
  const range = limiter('LimitRange', { limits: [{ type: 'PersistentVolumeClaim', min: { storage: '1Gi' } }] });
  const claims = [pvc('a', { metadata, size: '5Mi' }), pvc('b', { metadata }), pvc('c', { metadata })];
  assert.deepEqual(refusals({ 'all.yaml': documents(range, quota({ persistentvolumeclaims: '1' }), claims) }), [
    'error 5Mi: This claim requests 5Mi, but the LimitRange "disk" requires at least 1Gi.',
    'error c: This claim would be number 2 in its namespace, but the ResourceQuota "disk" sets persistentvolumeclaims to 1.',
  ]);
});

test('a quota of another namespace, overlay or folder, or one for pods, says nothing', () => {
  assert.deepEqual(refusals({ 'a.yaml': documents(quota({ 'requests.storage': '1Gi' }, 'shop'), BIG) }), []);
  assert.deepEqual(refusals({ 'one/a.yaml': TEN, 'other/b.yaml': BIG }), []);
  const forPods = limiter('ResourceQuota', { hard: { 'requests.storage': '1Gi' }, scopes: ['BestEffort'] });
  assert.deepEqual(refusals({ 'a.yaml': documents(forPods, BIG) }), []);
  const overlays = {
    'base/kustomization.yaml': 'resources: [pvc.yaml]\n',
    'base/pvc.yaml': BIG,
    'large/kustomization.yaml': 'resources: [../base]\n',
    'small/kustomization.yaml': 'resources: [../base, quota.yaml]\n',
    'small/quota.yaml': TEN,
  };
  assert.match(refusals(overlays).join(), /^error 50Gi: [^,]*,[^,]*\(Built by small\.\)$/);
});

test('a quota that another Flux Kustomization applies to the same cluster gives a warning', () => {
  const files = {
    'clusters/prod/all.yaml': documents(
      ['apps', 'limits'].map((name) => fluxKustomization(name, { path: `./${name}` })),
    ),
    'apps/pvc.yaml': BIG,
    'limits/kustomization.yaml': kustomization({ resources: ['quota.yaml'] }),
    'limits/quota.yaml': TEN,
  };
  assert.match(refusals(files).join(), /^warning 50Gi/);
});

test('a claim that exists already is not refused, and an edit of the quota is followed', () => {
  const live = pvc('pages', { size: '50Gi', metadata: { ...metadata, uid: '1' } });
  assert.deepEqual(refusals({ 'a.yaml': documents(TEN, live) }), []);
  const files = { 'quota.yaml': TEN, 'pvc.yaml': BIG };
  const service = project(files);
  assert.equal(refusals(files, service).length, 1);
  service.apply([{ uri: uriOf('quota.yaml'), text: TEN.replace('10Gi', '50Gi') }]);
  assert.deepEqual(refusals(files, service), []);
});
