// `--cluster`, with the real kubectl against the server that holds the incidents.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { clusterTools } from '../../../scripts/lib/cluster.mjs';
import { kubectlReader } from '../../../server/src/node/cluster';
import { GROUPS_FOR } from '../../../server/src/project/cluster';
import { folderWith, kubestow } from '../../support/cli';
import { pvc } from '../../support/storage';
import { kubeconfigWithUsers, OWN_NAMESPACE } from './users';

const codesOf = ({ troubled }) => troubled.map(({ name, problems }) => `${name}: ${problems.map(({ code }) => code)}`);

/** `report` is what the dump of the whole cluster gives. */
export async function testLiveCluster(t, cluster, audit, report) {
  const config = await kubeconfigWithUsers(cluster);
  const cwd = folderWith(t, { kubeconfig: JSON.stringify(config) });
  const env = { PATH: clusterTools(), HOME: folderWith(t) };
  const run = (command, kubeconfig = 'kubeconfig') =>
    kubestow([...command.split(' '), '--cluster', `--kubeconfig=${kubeconfig}`], { cwd, env });

  await t.test('explain finds what the dump shows, and names the kinds that are not installed', () => {
    const { status, stdout, stderr } = run('explain --all-namespaces --format=json');
    assert.equal(status, 0, stderr);
    assert.deepEqual(codesOf(JSON.parse(stdout)).sort(), codesOf(report).sort());
    assert.match(JSON.parse(stdout).notes[0].text, /^Not read, because they are not installed: volumesnapshots/);
  });

  await t.test("explain keeps to the context's namespace, without the volumes of others", () => {
    const { troubled, healthy } = JSON.parse(run('explain --format=json').stdout);
    assert.deepEqual(codesOf({ troubled }), ['data: class-not-found']);
    assert.ok(healthy < report.healthy / 4);
  });

  await t.test('what a restricted user may not list is not read, and is not taken to be missing', () => {
    const { status, stdout } = run('explain --context=developer --format=json');
    const { troubled, unread } = JSON.parse(stdout);
    assert.deepEqual([status, codesOf({ troubled })], [1, ['data: class-not-found']]);
    assert.ok(
      troubled[0].problems[0].evidence.some(({ path }) => path === 'message'),
      'an Event says so',
    );
    assert.ok(unread.some(({ message }) => message.startsWith('Not read: storageclasses')));
  });

  await t.test('graph draws the cluster', () =>
    assert.match(run('graph --namespace=attach-error').stdout, /attach-error-data/),
  );

  await t.test('list shows its claims', () => {
    const items = JSON.parse(run('list --format=json').stdout).filter(({ kind }) => kind === 'PersistentVolumeClaim');
    assert.deepEqual(
      items.map(({ namespace, name, size, usedBy }) => [namespace, name, size, usedBy.length]),
      [[OWN_NAMESPACE, 'data', '5Gi', 1]],
    );
  });

  await t.test('plan compares the files with it, in their namespace', () => {
    const claim = { storageClassName: 'static-pair-class', metadata: { namespace: 'static-pair' } };
    const plan = (size, context) => {
      writeFileSync(join(cwd, 'claim.yaml'), pvc('data', { ...claim, size }));
      return run(`plan claim.yaml --context=${context}`);
    };
    const shrunk = plan('1Gi', 'operator');
    assert.deepEqual([plan('5Gi', 'operator').status, shrunk.status], [0, 1], shrunk.stdout + shrunk.stderr);
    assert.match(shrunk.stdout, /5Gi/);
    // A claim that cannot be seen must not pass for a new one.
    const blind = plan('1Gi', 'developer');
    assert.deepEqual([blind.status, /may not list all of its claims/.test(blind.stderr)], [2, true]);
  });

  await t.test('an expired login and an unknown context get a message', () => {
    for (const [context, message] of [
      ['expired', /does not accept your login/],
      ['nowhere', /has no such context/],
    ]) {
      const { status, stdout, stderr } = run(`explain --context=${context}`);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, message);
    }
  });

  await t.test('a server that never answers gets a message', async (own) => {
    const dead = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    own.after(() => dead.close());
    await once(dead, 'listening');
    const clusters = [{ name: 'local', cluster: { server: `https://127.0.0.1:${dead.address().port}` } }];
    writeFileSync(join(cwd, 'dead'), JSON.stringify({ ...config, clusters }));
    // This process is blocked while the command runs, so the port takes the connection and says nothing.
    const { status, stderr } = run('explain', 'dead');
    assert.deepEqual([status, /did not answer within 8 seconds/.test(stderr)], [2, true], stderr);
  });

  await t.test('a read that is cancelled fails, and gives no part of the cluster', async (own) => {
    const { PATH } = process.env;
    own.after(() => (process.env.PATH = PATH));
    process.env.PATH = clusterTools();
    const cancelled = new AbortController();
    const request = { kubeconfig: join(cwd, 'kubeconfig'), namespaces: [''], groups: GROUPS_FOR.explain };
    const reading = kubectlReader.read(request, { signal: cancelled.signal, onProgress: () => cancelled.abort() });
    await assert.rejects(reading, /Reading the cluster was cancelled/);
  });

  await t.test('the audit log has reads only, and none of a Secret', () => {
    const requests = audit.requests();
    const resources = new Set(requests.map(({ objectRef }) => objectRef?.resource));
    assert.deepEqual([...new Set(requests.map(({ verb }) => verb))].sort(), ['get', 'list']);
    assert.deepEqual(
      ['persistentvolumeclaims', 'events', 'secrets', 'configmaps'].map((resource) => resources.has(resource)),
      [true, true, false, false],
    );
  });
}
