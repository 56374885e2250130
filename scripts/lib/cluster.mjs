// A throwaway control plane, reachable on 127.0.0.1 only.
import { execFile, spawn } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { condaEnvironment } from './tools.mjs';

export const NEWEST_SERVER = 34;
/** The minor releases that conda-forge has a server for. */
export const AVAILABLE_SERVERS = [17, 18, 20, 21, 22, 23, 24, 25, 29, 30, 31, 32, 33, NEWEST_SERVER];

// These answer from the cluster's state, not from the manifest.
const STATEFUL_ADMISSION = [
  'NamespaceLifecycle',
  'ServiceAccount',
  'DefaultStorageClass',
  'StorageObjectInUseProtection',
  'PersistentVolumeClaimResize',
  'LimitRanger',
  'ResourceQuota',
];
const COMPONENT_FLAGS = ['--leader-elect=false', '--secure-port=0', '--kube-api-qps=500', '--kube-api-burst=500'];

/** The folder with etcd, kubectl and the newest kube-apiserver, kube-controller-manager and kube-scheduler. */
export const clusterTools = () =>
  condaEnvironment('cluster', ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'etcd']);

const serverTools = (release) =>
  release === NEWEST_SERVER
    ? clusterTools()
    : condaEnvironment(`kubernetes-1.${release}`, [`kubernetes-server=1.${release}`], ['--no-deps']);

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/**
 * Resolves once the API server is ready. Call `stop` when done; `launch` adds a program that stops with it.
 *
 * - `flags`: more for kube-apiserver.
 * - `admission`: the plugins of STATEFUL_ADMISSION to leave on.
 * - `controllers`: those that kube-controller-manager runs, such as `persistentvolume-binder`, with `controllerFlags`.
 * - `scheduler`: whether kube-scheduler runs.
 * - `crds`: files of CustomResourceDefinitions to install.
 */
export async function startCluster({
  release = NEWEST_SERVER,
  flags = [],
  admission = [],
  controllers = [],
  controllerFlags = [],
  scheduler = false,
  crds = [],
} = {}) {
  const etcd = join(clusterTools(), 'etcd');
  const apiserver = join(serverTools(release), 'kube-apiserver');
  const folder = mkdtempSync(join(tmpdir(), 'kubestow-cluster-'));
  const file = (name) => join(folder, name);
  const [port, clientPort, peerPort] = await freePorts(3);
  const token = randomBytes(16).toString('hex');
  const children = [];

  function launch(program, args, env = process.env) {
    const log = openSync(file('log'), 'a');
    children.push(spawn(program, args, { env, stdio: ['ignore', log, log] }));
  }
  function stop() {
    for (const child of children) child.kill('SIGKILL');
    agent?.destroy();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    process.off('exit', stop);
  }
  let agent;
  process.on('exit', stop);

  async function request(method, path, body, contentType = 'application/json') {
    const payload = typeof body === 'object' ? JSON.stringify(body) : (body ?? '');
    // Node states no length for a DELETE, and the server would take its body for the next request.
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': contentType,
      'content-length': Buffer.byteLength(payload),
    };
    const sent = https.request({ host: '127.0.0.1', port, method, path, agent, headers });
    sent.end(payload);
    const [response] = await once(sent, 'response');
    const answer = await text(response);
    return {
      status: response.statusCode,
      ok: response.statusCode < 300,
      warnings: response.headersDistinct.warning ?? [],
      body: answer.startsWith('{') ? JSON.parse(answer) : answer,
    };
  }

  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(file('sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(file('tokens.csv'), `${token},admin,admin,system:masters\n`);
  const url = `https://127.0.0.1:${port}`;
  const client = `http://127.0.0.1:${clientPort}`;
  const peer = `http://127.0.0.1:${peerPort}`;
  const certificate = file('serving/apiserver.crt');
  writeFileSync(
    file('kubeconfig'),
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'local',
      clusters: [{ name: 'local', cluster: { server: url, 'certificate-authority': certificate } }],
      users: [{ name: 'admin', user: { token } }],
      contexts: [{ name: 'local', context: { cluster: 'local', user: 'admin' } }],
    }),
  );

  const disabled = STATEFUL_ADMISSION.filter((plugin) => !admission.includes(plugin));
  launch(etcd, [
    `--data-dir=${file('etcd')}`,
    `--listen-client-urls=${client}`,
    `--advertise-client-urls=${client}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
  ]);
  launch(apiserver, [
    `--etcd-servers=${client}`,
    `--cert-dir=${file('serving')}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=10.0.0.0/24',
    `--token-auth-file=${file('tokens.csv')}`,
    '--authorization-mode=RBAC',
    `--service-account-issuer=${url}`,
    `--service-account-key-file=${file('sa.key')}`,
    `--service-account-signing-key-file=${file('sa.key')}`,
    ...(disabled.length > 0 ? [`--disable-admission-plugins=${disabled.join(',')}`] : []),
    // Before 1.20 the server also opens a port without authentication.
    ...(release < 20 ? ['--insecure-port=0'] : []),
    ...flags,
  ]);

  async function isReady() {
    try {
      agent = new https.Agent({ ca: readFileSync(certificate), keepAlive: true });
      return (await request('GET', '/readyz')).ok;
    } catch {
      // The certificate is not written or the port is not open yet.
      return false;
    }
  }

  /** Resolves to what kubectl prints, and rejects if it fails. */
  async function kubectl(args, input = '') {
    const own = [`--kubeconfig=${file('kubeconfig')}`, `--cache-dir=${file('cache')}`];
    const running = promisify(execFile)(join(clusterTools(), 'kubectl'), [...own, ...args], { maxBuffer: 2 ** 28 });
    // A kubectl that exits without reading says why in its own output.
    running.child.stdin.on('error', () => undefined).end(input);
    return (await running).stdout;
  }

  const deadline = Date.now() + 240_000;
  while (!(await isReady())) {
    if (Date.now() > deadline || children.some((child) => child.exitCode !== null)) {
      const log = readFileSync(file('log'), 'utf8').split('\n').slice(-10).join('\n');
      stop();
      throw new Error(`kube-apiserver 1.${release} did not become ready:\n${log}`);
    }
    await sleep(300);
  }

  const launchComponent = (name, args) =>
    launch(join(serverTools(release), name), [`--kubeconfig=${file('kubeconfig')}`, ...COMPONENT_FLAGS, ...args]);
  if (controllers.length > 0)
    launchComponent('kube-controller-manager', [
      `--controllers=${controllers.join(',')}`,
      `--flex-volume-plugin-dir=${file('flex')}`,
      ...controllerFlags,
    ]);
  if (scheduler) launchComponent('kube-scheduler', []);
  if (crds.length > 0) {
    await kubectl(['create', ...crds.flatMap((path) => ['-f', path])]);
    await kubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
  }
  return { kubeconfig: file('kubeconfig'), request, kubectl, launch, stop };
}
