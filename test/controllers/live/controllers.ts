// Starts a control plane with one release of Flux or Argo CD. Every program listens on 127.0.0.1 only.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { clusterTools, freePorts, startCluster } from '../../../scripts/lib/cluster.mjs';
import { gitopsTools } from '../../../scripts/lib/gitops-tools.mjs';
import { condaEnvironment } from '../../../scripts/lib/tools.mjs';
import { companionsPath } from '../../install/companions';
import { driveDisks } from './disks';
import { mirrorCluster } from './mirror';
import { serveRepositories } from './repositories';
import { until } from './waiting';

const MAIN_SET = 'flux-2.7-argocd-3.2';
const ARGO_MODULE = 'github.com/argoproj/argo-cd/v3';
const KUBERNETES_CONTROLLERS =
  'garbagecollector namespace statefulset deployment replicaset persistentvolume-binder pvc-protection pv-protection';
const FLUX_FLAGS = [
  '--metrics-addr=0',
  '--health-addr=0',
  '--enable-leader-election=false',
  '--events-addr=',
  '--concurrent=8',
  '--min-retry-delay=500ms',
  '--max-retry-delay=5s',
  '--log-level=error',
];

const loopback = (port) => `127.0.0.1:${port}`;

async function install(cluster, ...crdPaths) {
  await cluster.kubectl(['apply', '--server-side', ...crdPaths.flatMap((path) => ['-f', path])]);
  const isEstablished = ({ status }) =>
    status.conditions?.some((one) => one.type === 'Established' && one.status === 'True');
  await until(async () => {
    const { body } = await cluster.request('GET', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions');
    return body.items.every(isEstablished);
  });
}

async function startFlux(set, cluster, folder, env) {
  const storage = loopback((await freePorts(1))[0]);
  const waitBriefly = '--requeue-dependency=1s';
  const programs = [
    [
      MAIN_SET,
      'source-controller',
      `--storage-path=${folder}/artifacts`,
      `--storage-addr=${storage}`,
      `--storage-adv-addr=${storage}`,
    ],
    [set, 'kustomize-controller', waitBriefly, '--no-remote-bases'],
    [set, 'helm-controller', waitBriefly],
  ];
  mkdirSync(join(folder, 'artifacts'));
  const crdsOf = ([from, name]) => join(gitopsTools(from).sourceOf(`github.com/fluxcd/${name}`), 'config/crd/bases');
  await install(cluster, ...programs.map(crdsOf));
  for (const [from, name, ...flags] of programs)
    cluster.launch(join(gitopsTools(from).bin, name), [...FLUX_FLAGS, ...flags], env);
}

const ARGO_SETUP = `
apiVersion: v1
kind: Secret
metadata: { name: argocd-secret, labels: { app.kubernetes.io/part-of: argocd } }
stringData: { server.secretkey: for-this-test }
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: { name: default }
spec:
  sourceRepos: ['*']
  destinations: [{ server: '*', namespace: '*' }]
  clusterResourceWhitelist: [{ group: '*', kind: '*' }]
`;

async function startArgo(set, cluster, folder, sharedEnv) {
  const { bin, sourceOf } = gitopsTools(set);
  const manifests = join(sourceOf(ARGO_MODULE), 'manifests');
  await install(
    cluster,
    ...['application', 'applicationset', 'appproject'].map((name) => `${manifests}/crds/${name}-crd.yaml`),
  );
  await cluster.kubectl(['create', 'namespace', 'argocd']);
  const settings = readFileSync(`${manifests}/base/config/argocd-cm.yaml`, 'utf8');
  await cluster.kubectl(['apply', '-n', 'argocd', '-f', '-'], `${settings}\n---${ARGO_SETUP}`);

  const [redis, repo, repoMetrics, metrics, webhook] = await freePorts(5);
  const env = {
    ...sharedEnv,
    ARGOCD_FAKE_IN_CLUSTER: 'true',
    ARGOCD_GPG_ENABLED: 'false',
    ARGOCD_ASK_PASS_SOCK: join(folder, 'ask-pass.sock'),
    ARGOCD_PLUGINSOCKFILEPATH: mkdtempSync(join(folder, 'plugins-')),
    ARGOCD_LOG_LEVEL: 'warn',
  };
  const launch = (name, ...args) =>
    cluster.launch(join(bin, 'argocd'), [name, ...args.flatMap((arg) => arg.split(' '))], env);
  const redisServer = join(condaEnvironment('redis', ['redis-server']), 'redis-server');
  cluster.launch(redisServer, ['--bind', '127.0.0.1', '--port', String(redis), '--save', '', '--dir', folder]);
  launch(
    'argocd-repo-server',
    `--address 127.0.0.1 --port ${repo} --metrics-address 127.0.0.1 --metrics-port ${repoMetrics}`,
    `--redis ${loopback(redis)} --disable-tls --revision-cache-expiration 1s --loglevel warn`,
  );
  launch('argocd-application-controller', loopback(repo), loopback(metrics));
  launch(
    'argocd-applicationset-controller',
    `--namespace argocd --argocd-repo-server ${loopback(repo)} --repo-server-plaintext --enable-scm-providers=false`,
    `--metrics-addr 0 --probe-addr 0 --webhook-addr ${loopback(webhook)} --loglevel warn`,
  );
}

const TOOLS = {
  flux: { start: startFlux, kinds: ['GitRepository', 'Kustomization', 'HelmRelease'] },
  argo: { start: startArgo, kinds: ['Application', 'ApplicationSet'] },
};

export const RELEASES = [
  { name: 'Flux 2.7', tool: 'flux', set: MAIN_SET },
  { name: 'Flux 2.9', tool: 'flux', set: 'flux-2.9' },
  { name: 'Argo CD 3.2', tool: 'argo', set: MAIN_SET },
];

export async function startControllers({ tool, set }) {
  const path = [gitopsTools(MAIN_SET).bin, clusterTools(), companionsPath()].join(delimiter);
  const folder = mkdtempSync(join(tmpdir(), 'kubestow-gitops-'));
  const started = await startCluster({
    admission: ['NamespaceLifecycle', 'StorageObjectInUseProtection', 'PersistentVolumeClaimResize'],
    controllers: KUBERNETES_CONTROLLERS.split(' '),
    controllerFlags: ['--pvclaimbinder-sync-period=5s'],
  });
  // A busy server closes an idle connection just as it is used again.
  const request = (...args) => started.request(...args).catch(() => started.request(...args));
  const cluster = { ...started, request };
  const env = { PATH: path, HOME: folder, TMPDIR: folder, KUBECONFIG: cluster.kubeconfig, GOGC: '400' };
  try {
    await TOOLS[tool].start(set, cluster, folder, env);
  } catch (error) {
    cluster.stop();
    throw error;
  }
  const repositories = await serveRepositories(folder, env);
  const { disks, onChange } = driveDisks(cluster);
  const mirror = mirrorCluster(cluster, TOOLS[tool].kinds, onChange);

  function stop() {
    for (const part of [mirror, repositories, cluster]) part.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  let runs = 0;
  return { cluster, repositories, mirror, disks, env, stop, nextRun: () => `run${++runs}` };
}
