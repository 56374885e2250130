// Converted projects on the real Pulumi engine and Kubernetes provider, against a real API server with the binder.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { engineTools } from '../../scripts/lib/pulumi-engine.mjs';
import { needsSnapshotCrds } from '../conformance/apiserver-snapshots';
import { documents } from '../support/storage';
import { movingTests } from './moving';
import {
  apply,
  getAll,
  otherKinds,
  provision,
  startStorageCluster,
  storageKinds,
  untilBound,
  without,
} from './support/cluster';
import { startProvisioner } from './support/judge-edit';
import { pythonHost } from './support/languages';
import { stackOf, stepsBesides } from './support/stacks';

const header = (apiVersion, kind, metadata) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: ${JSON.stringify(metadata)}\n`;
const countOf = (manifest) => manifest.match(/^kind: /gm).length;

const wholeFile = (name) => documents(storageKinds(name), otherKinds(name));

/** What two runs have in common, whatever their name, and whoever made them when. */
function comparable({ items }, name) {
  const differs =
    /^(?:uid|resourceVersion|generation|creationTimestamp|status|clusterIPs?|kubectl\.kubernetes\.io\/.*)$/;
  const isEmpty = (key, value) => key === 'annotations' && Object.keys(value).every((each) => differs.test(each));
  const text = JSON.stringify(items, (key, value) => (differs.test(key) || isEmpty(key, value) ? undefined : value));
  return JSON.parse(text.replaceAll(name, 'NAME'));
}

const versionsOf = ({ items }) =>
  items.map(({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.resourceVersion}`);

describe('on the real engine', { concurrency: 2, ...needsSnapshotCrds }, () => {
  let cluster;
  let stopProvisioner;
  before(async () => {
    engineTools();
    pythonHost();
    cluster = await startStorageCluster();
    stopProvisioner = await startProvisioner(cluster);
    await apply(cluster, wholeFile('applied'));
    await untilBound(cluster, 'applied', 'files');
  });
  after(async () => {
    await stopProvisioner?.();
    cluster?.stop();
  });

  movingTests(() => cluster);

  /** Applies every storage kind with kubectl, and lets the claims bind. */
  async function deployed(name, more = '') {
    const manifest = documents(storageKinds(name), more || []);
    await apply(cluster, manifest);
    await untilBound(cluster, name, 'files');
    return { manifest, volume: await provision(cluster, name) };
  }

  // The real Java SDK that the registries serve is 3.30.2.
  for (const [language, ...flags] of [['go'], ['java', '--sdk', '3'], ['typescript'], ['python'], ['yaml']]) {
    test(`${language}: a whole file creates what kubectl apply does, and then has nothing to do`, async (t) => {
      const name = `from-${language}`;
      const manifest = wholeFile(name);
      const { pulumi, cli } = await stackOf(t, cluster, manifest, language, ['--all', ...flags]);
      await cli(['config', 'set', '--secret', `${name}-token-token`, 'not-a-real-token']);
      const steps = await pulumi('up');
      assert.deepEqual([stepsBesides(steps, 'create'), steps.length], [[], countOf(manifest)]);
      assert.deepEqual(
        comparable(await getAll(cluster, manifest), name),
        comparable(await getAll(cluster, wholeFile('applied')), 'applied'),
      );
      assert.deepEqual(stepsBesides(await pulumi('preview'), 'same'), []);
      const state = await cli(['stack', 'export']);
      for (const secret of ['not-a-real-token', btoa('not-a-real-token')]) assert.ok(!state.includes(secret));
    });
  }

  test('the source files of bound claims are adopted unchanged, and what holds data survives a destroy', async (t) => {
    const { manifest } = await deployed('source');
    const live = await getAll(cluster, manifest);
    const { pulumi, folder } = await stackOf(t, cluster, manifest, 'typescript', ['--import', '--all']);
    const steps = await pulumi('up');
    assert.deepEqual(stepsBesides(steps, 'import', 'same'), []);
    assert.equal(stepsBesides(steps, 'same').length, countOf(manifest));
    assert.deepEqual(versionsOf(await getAll(cluster, manifest)), versionsOf(live));

    const program = join(folder, 'index.ts');
    writeFileSync(
      program,
      readFileSync(program, 'utf8').replace('"example.com/owner": "storage"', '"example.com/owner": "us"'),
    );
    const edited = await pulumi('up', { env: { PULUMI_K8S_ENABLE_PATCH_FORCE: 'true' } });
    assert.match(stepsBesides(edited, 'same').join('\n'), /^update StorageClass source-static [^\n]*$/);

    const deleted = await pulumi('destroy', { args: ['--exclude-protected'] });
    assert.match(stepsBesides(deleted).join('\n'), /delete VolumeAttachment/);
    const holdsData = live.items.filter(({ kind }) =>
      /^(?:Namespace|PersistentVolume|Volume(?:Group)?Snapshot(?!Class))/.test(kind),
    );
    const kept = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: holdsData });
    assert.deepEqual(versionsOf(await getAll(cluster, kept)), versionsOf({ items: holdsData }));
  });

  test('a dump is adopted unchanged, and a provisioned volume can then be set to Retain', async (t) => {
    const { manifest, volume } = await deployed('dump');
    const provisioned = header('v1', 'PersistentVolume', { name: volume });
    const everything = documents(manifest, provisioned);
    const dump = await cluster.kubectl(['get', '-f', '-', '-o', 'yaml'], without(everything, /^kind: Namespace/m));
    const live = await getAll(cluster, everything);
    const { pulumi, folder, notes } = await stackOf(t, cluster, dump, 'python', ['--import']);
    const steps = await pulumi('up');
    assert.deepEqual(
      [stepsBesides(steps, 'import', 'same'), stepsBesides(steps, 'same').length],
      [[], countOf(manifest)],
    );
    assert.deepEqual(versionsOf(await getAll(cluster, everything)), versionsOf(live));

    const program = join(folder, '__main__.py');
    writeFileSync(
      program,
      readFileSync(program, 'utf8').replace('volume_reclaim_policy="Delete"', 'volume_reclaim_policy="Retain"'),
    );
    const [, variable, value] = /(PULUMI_\w+)=(\w+) pulumi up/.exec(notes);
    assert.equal(stepsBesides(await pulumi('up', { env: { [variable]: value } }), 'same').length, 1);
    const [{ spec }] = (await getAll(cluster, provisioned)).items;
    assert.deepEqual([spec.persistentVolumeReclaimPolicy, spec.claimRef.name], ['Retain', 'db']);
    await untilBound(cluster, 'dump', 'db');
  });

  test('adopting other kinds replaces none, and --namespace says where they are', async (t) => {
    const { manifest } = await deployed('others', otherKinds('others'));
    const chosen = without(
      manifest,
      /^kind: (?!PersistentVolumeClaim|Deployment|Service$|StatefulSet|Secret|RoleBinding)/m,
    );
    const unplaced = chosen.replace(/^ {2}namespace: others\n|(?<=^metadata: .*), namespace: others/gm, '');
    const { pulumi, cli } = await stackOf(t, cluster, unplaced, 'yaml', ['--import', '--all', '--namespace', 'others']);
    await cli(['config', 'set', '--secret', 'token-token', 'not-a-real-token']);
    const plan = await pulumi('preview');
    assert.equal(stepsBesides(plan, 'same', 'update').length, countOf(chosen));
    assert.deepEqual(stepsBesides(plan, 'import', 'same', 'update'), []);
    assert.doesNotMatch(stepsBesides(plan, 'import', 'same').join(), /PersistentVolumeClaim/);
  });

  test('patches relabel and resize a bound claim and retain its volume, and a destroy leaves both', async (t) => {
    const { volume } = await deployed('patched');
    const claim = (name, labels) => header('v1', 'PersistentVolumeClaim', { name, namespace: 'patched', labels });
    const patches = documents(
      `${claim('db', { app: 'orders' })}spec: {resources: {requests: {storage: 20Gi}}}\n`,
      claim('files', { backup: 'daily' }),
      `${header('v1', 'PersistentVolume', { name: volume })}spec: {persistentVolumeReclaimPolicy: Retain}\n`,
    );
    const state = async () => {
      const [db, files, disk] = (await getAll(cluster, patches)).items;
      const phases = [db, files, disk].map(({ status, metadata }) => metadata.deletionTimestamp ?? status.phase);
      return [
        db.metadata.labels.app,
        db.spec.resources.requests.storage,
        disk.spec.persistentVolumeReclaimPolicy,
        files.metadata.labels?.backup,
        ...phases,
      ];
    };
    const { pulumi } = await stackOf(t, cluster, patches, 'yaml', ['--patch']);
    await pulumi('up');
    assert.deepEqual(await state(), ['orders', '20Gi', 'Retain', 'daily', 'Bound', 'Bound', 'Bound']);
    assert.deepEqual(stepsBesides(await pulumi('preview'), 'same'), []);
    await pulumi('destroy');
    assert.deepEqual(await state(), ['orders', '20Gi', 'Retain', undefined, 'Bound', 'Bound', 'Bound']);
  });

  test("kotlin: a claim's status patch exports the live status, and a VolumeAttachment is created", async (t) => {
    const { volume } = await deployed('seeds');
    const spec = { attacher: 'seeds.csi.example.com', nodeName: 'node', source: { persistentVolumeName: volume } };
    const attachment = `${header('storage.k8s.io/v1', 'VolumeAttachment', { name: 'from-kotlin' })}spec: ${JSON.stringify(spec)}\n`;
    const statusPatch = `${header('v1', 'PersistentVolumeClaim', { name: 'db', namespace: 'seeds' })}status: {phase: Lost}\n`;
    const { pulumi, cli } = await stackOf(t, cluster, documents(statusPatch, attachment), 'kotlin');
    await pulumi('up');
    assert.equal(JSON.parse(await cli(['stack', 'output', '--json'])).seedsDbClaimPatchStatus.phase, 'Bound');
    assert.deepEqual((await getAll(cluster, attachment)).items[0].spec, spec);
  });
});
