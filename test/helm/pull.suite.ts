// The real Helm pulls from a chart repository and an OCI registry that this process serves.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { folderWith } from '../support/cli';
import { application, chart, CLAIM, helmRelease, SET } from './charts';
import { helmEnvironment, helmProject, realHelm, serve } from './support';

const VERSIONS = {
  '1.0.0': { 'templates/set.yaml': SET },
  '1.0.1': { 'templates/set.yaml': SET.replace('image: wiki', 'image: wiki:2') },
  '2.0.0': { 'templates/set.yaml': SET, 'templates/claim.yaml': CLAIM.replace('-pages', '-data') },
  '3.0.0': { 'templates/set.yaml': SET.replace('2Gi', '4Gi') },
  '4.0.0': { 'templates/set.yaml': `${SET}  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}\n` },
};

const digestOf = (body) => `sha256:${createHash('sha256').update(body).digest('hex')}`;

function publishToRegistry(routes, version, archive) {
  const blob = (mediaType, body) => {
    routes.set(`/v2/charts/wiki/blobs/${digestOf(body)}`, { body });
    return { mediaType: `application/vnd.cncf.helm.${mediaType}`, digest: digestOf(body), size: body.length };
  };
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const config = blob('config.v1+json', JSON.stringify({ apiVersion: 'v2', name: 'wiki', version }));
  const body = JSON.stringify({
    schemaVersion: 2,
    mediaType,
    config,
    layers: [blob('chart.content.v1.tar+gzip', archive)],
  });
  const headers = { 'content-type': mediaType, 'docker-content-digest': digestOf(body) };
  for (const name of [version, digestOf(body)]) routes.set(`/v2/charts/wiki/manifests/${name}`, { body, headers });
}

async function publish(t, versions) {
  const server = await serve(t);
  const env = { ...process.env, ...helmEnvironment(t).env };
  const wiki = versions.map((version) => {
    const cwd = folderWith(t, chart('wiki', VERSIONS[version], { version }));
    execFileSync(realHelm(), ['package', 'wiki'], { cwd, env });
    const body = readFileSync(join(cwd, `wiki-${version}.tgz`));
    server.routes.set(`/wiki-${version}.tgz`, { body });
    publishToRegistry(server.routes, version, body);
    return { apiVersion: 'v2', name: 'wiki', version, urls: [`wiki-${version}.tgz`] };
  });
  server.routes.set('/index.yaml', { body: stringify({ apiVersion: 'v1', entries: { wiki } }) });
  return server;
}

const repository = (url) =>
  stringify({
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'HelmRepository',
    metadata: { name: 'charts', namespace: 'shop' },
    spec: { url },
  });
const pinned = (version) => ({
  'app.yaml': helmRelease({}, { chart: 'wiki', version, sourceRef: { kind: 'HelmRepository', name: 'charts' } }),
});

test('a version bump is judged once both versions are pulled, and only pull uses the network', async (t) => {
  const { host, requests } = await publish(t, Object.keys(VERSIONS));
  const project = helmProject(t, { 'sources/all.yaml': repository(`http://${host}`), ...pinned('1.0.0') });
  assert.match((await project.run(['check'])).stderr, /kubestow charts pull/);
  assert.deepEqual(requests, []);

  for (const [version, status, expected] of [
    ['1.0.1', 0, /./],
    ['2.0.0', 1, /notes-pages/],
    ['3.0.0', 1, /4Gi/],
    ['4.0.0', 1, /whenDeleted/],
  ]) {
    project.write(pinned(version));
    if (version === '2.0.0') assert.match((await project.run(['plan'])).stdout, /not judged/i);
    const pulled = await project.run(['charts', 'pull']);
    assert.match(pulled.stdout, new RegExp(`wiki 1.0.0 from http://${host}\nPulled wiki ${version} from`));
    const count = requests.length;
    const plan = await project.run(['plan']);
    assert.equal(plan.status, status, plan.stdout);
    assert.match(plan.stdout, expected);
    assert.doesNotMatch(plan.stdout, /not judged/i);
    assert.equal(requests.length, count);
  }
});

test("an Application's chart and an umbrella's dependency come from a registry", async (t) => {
  const { host } = await publish(t, ['1.0.0', '1.0.1']);
  const dependencies = [{ name: 'wiki', version: '1.x', repository: `oci://${host}/charts` }];
  const project = helmProject(t, {
    'app.yaml': stringify(
      application({
        repoURL: `${host}/charts`,
        chart: 'wiki',
        targetRevision: '1.0.0',
        helm: { values: 'replicas: 1' },
      }),
    ),
    'all/Chart.yaml': stringify({ apiVersion: 'v2', name: 'all', version: '1.0.0', dependencies }),
    'all/Chart.lock': stringify({ dependencies: [{ ...dependencies[0], version: '1.0.1' }] }),
    'all/values.yaml': 'wiki:\n  replicas: 1\n  persistence: {size: 7GB}\n',
  });
  const { stdout } = await project.run(['charts', 'pull']);
  assert.equal(
    stdout,
    ['1.0.0', '1.0.1'].map((version) => `Pulled wiki ${version} from oci://${host}/charts\n`).join(''),
  );
  assert.deepEqual(await project.listed(), [
    'null/all-pages 7GB null',
    'null/data-all-0 2Gi null',
    'shop/data-notes-0 2Gi null',
    'shop/notes-pages 1Gi null',
  ]);
  assert.deepEqual(await project.findings(), ['all/values.yaml error invalid-quantity 7GB']);
});

test("a k3s HelmChart is rendered with its own values and its HelmChartConfig's, and its edits are judged", async (t) => {
  const { host } = await publish(t, ['1.0.0', '2.0.0']);
  const k3s = (kind, spec) =>
    stringify({ apiVersion: 'helm.cattle.io/v1', kind, metadata: { name: 'notes', namespace: 'kube-system' }, spec });
  const release = (version) =>
    k3s('HelmChart', {
      repo: `http://${host}`,
      chart: 'wiki',
      version,
      targetNamespace: 'shop',
      valuesContent: 'replicas: 3\npersistence: {size: 2Gi, storageClass: slow}\n',
      values: { persistence: { storageClass: 'fast' } },
      set: { replicas: 1 },
    });
  const config = (size) => k3s('HelmChartConfig', { valuesContent: `replicas: 4\npersistence: {size: ${size}}\n` });
  const project = helmProject(t, { 'app.yaml': release('1.0.0'), 'site/config.yaml': config('5Gi') });
  await project.run(['charts', 'pull']);
  assert.deepEqual(await project.listed(), ['shop/data-notes-0 2Gi null', 'shop/notes-pages 5Gi fast']);
  project.write({ 'site/config.yaml': config('4Gi') });
  // k3s installs a release anew when its upgrade is refused.
  assert.deepEqual(await project.findings('--since', 'HEAD'), ['site/config.yaml error storage-recreated 4Gi']);
  project.write({ 'app.yaml': release('2.0.0') });
  await project.run(['charts', 'pull']);
  assert.match((await project.run(['plan'])).stdout, /deleted +claim shop\/notes-pages/);
});

test('a chart that cannot be pulled is named with the cause', async (t) => {
  const { host } = await publish(t, ['1.0.0']);
  const project = helmProject(t, { 'source.yaml': repository(`http://${host}`), ...pinned('9.0.0') });
  const { status, stderr } = await project.run(['charts', 'pull']);
  assert.equal(status, 1);
  assert.match(stderr, /Cannot pull wiki 9\.0\.0 from .*not found/);
});
