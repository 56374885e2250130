// A throwaway etcd and kube-apiserver, reachable on 127.0.0.1 only.
import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { condaEnvironment } from './tools.mjs';

export const NEWEST_SERVER = 34;
/** The minor releases that conda-forge has a server for. */
export const AVAILABLE_SERVERS = [17, 18, 20, 21, 22, 23, 24, 25, 29, 30, 31, 32, 33, NEWEST_SERVER];

// These answer from the cluster's state, not from the manifest.
const STATEFUL_ADMISSION =
  'NamespaceLifecycle,ServiceAccount,DefaultStorageClass,StorageObjectInUseProtection,PersistentVolumeClaimResize,LimitRanger,ResourceQuota';

/** The folder with etcd, kubectl and the newest kube-apiserver and kube-controller-manager. */
export const clusterTools = () =>
  condaEnvironment('cluster', ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'etcd']);

const serverTools = (release) =>
  release === NEWEST_SERVER
    ? clusterTools()
    : condaEnvironment(`kubernetes-1.${release}`, [`kubernetes-server=1.${release}`], ['--no-deps']);

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Resolves once the server is ready. Call `stop` when done; `launch` adds a program that stops with it. */
export async function startCluster({ release = NEWEST_SERVER, flags = [] } = {}) {
  const [etcd, apiserver] = [join(clusterTools(), 'etcd'), join(serverTools(release), 'kube-apiserver')];
  const folder = mkdtempSync(join(tmpdir(), 'kubestow-cluster-'));
  const file = (name) => join(folder, name);
  const [port, clientPort, peerPort] = await freePorts(3);
  const token = randomBytes(16).toString('hex');
  const children = [];

  function launch(program, args) {
    const log = openSync(file('log'), 'a');
    children.push(spawn(program, args, { stdio: ['ignore', log, log] }));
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
    const headers = { authorization: `Bearer ${token}`, 'content-type': contentType };
    const sent = https.request({ host: '127.0.0.1', port, method, path, agent, headers });
    sent.end(typeof body === 'object' ? JSON.stringify(body) : body);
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
  const [url, client, peer] = [
    `https://127.0.0.1:${port}`,
    `http://127.0.0.1:${clientPort}`,
    `http://127.0.0.1:${peerPort}`,
  ];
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
    `--disable-admission-plugins=${STATEFUL_ADMISSION}`,
    // Before 1.20 the server also opens a port without authentication.
    ...(release < 20 ? ['--insecure-port=0'] : []),
    ...flags,
  ]);

  const deadline = Date.now() + 240_000;
  while (Date.now() < deadline && children.every((child) => child.exitCode === null)) {
    await sleep(300);
    try {
      agent = new https.Agent({ ca: readFileSync(certificate), keepAlive: true });
      if ((await request('GET', '/readyz')).ok) return { kubeconfig: file('kubeconfig'), request, launch, stop };
    } catch {
      // The certificate is not written or the port is not open yet.
    }
  }
  const log = readFileSync(file('log'), 'utf8').split('\n').slice(-10).join('\n');
  stop();
  throw new Error(`kube-apiserver 1.${release} did not become ready:\n${log}`);
}
