// The objects that scenarios are made of. Every name that a cluster shares ends in RUN, so that many can run side by side.
export const RUN = 'run0';
export const named = (name) => `${name}-${RUN}`;

export const GIT_HOST = 'https://git.example.com';
export const CHART_HOST = 'https://charts.example.com';
export const IN_CLUSTER = 'https://kubernetes.default.svc';
export const CHART_VERSION = '12.11.1';
export const SHOP = named('shop');
export const FLUX_NAMESPACE = named('flux');

export const FLUX = 'kustomize.toolkit.fluxcd.io';
export const KEPT_BY_FLUX = { [`${FLUX}/prune`]: 'disabled' };
export const KEPT_BY_HELM = { 'helm.sh/resource-policy': 'keep' };
export const syncOptions = (options) => ({ 'argocd.argoproj.io/sync-options': options });

export const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const configMap = (name, inNamespace) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: inNamespace },
  data: { colour: 'blue' },
});

export const storageClass = (name) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: named(name) },
  provisioner: 'disk.example.com',
  allowVolumeExpansion: true,
});

const claimSpec = () => ({
  accessModes: ['ReadWriteOnce'],
  storageClassName: named('fast'),
  resources: { requests: { storage: '5Gi' } },
});

export const claim = (name, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, namespace: SHOP, ...metadata },
  spec: claimSpec(),
});

function workload(kind, name, pod, spec) {
  const containers = [{ name: 'main', image: 'example.com/main:1' }];
  // No kubelet confirms that a pod has ended. With no grace period, none has to.
  const template = {
    metadata: { labels: { app: name } },
    spec: { containers, terminationGracePeriodSeconds: 0, ...pod },
  };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace: SHOP },
    spec: { selector: { matchLabels: { app: name } }, template, ...spec },
  };
}

/** Its pods have a node, so they keep their claims from being deleted, as running pods do. */
export const statefulSet = (name, spec = {}) =>
  workload(
    'StatefulSet',
    name,
    { nodeName: 'node' },
    {
      serviceName: name,
      replicas: 2,
      podManagementPolicy: 'Parallel',
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec() }],
      ...spec,
    },
  );

export const deployment = (name, claimName) =>
  workload('Deployment', name, { nodeName: 'node', volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });

export const gitRepository = () => ({
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'GitRepository',
  metadata: { name: 'flux-system', namespace: FLUX_NAMESPACE },
  spec: { interval: '1h', url: `${GIT_HOST}/${RUN}.git`, ref: { branch: 'main' } },
});

export const kustomization = (name, path, spec = {}) => ({
  apiVersion: `${FLUX}/v1`,
  kind: 'Kustomization',
  metadata: { name, namespace: FLUX_NAMESPACE },
  spec: {
    interval: '1h',
    retryInterval: '10s',
    path: `./${path}`,
    prune: true,
    sourceRef: { kind: 'GitRepository', name: 'flux-system' },
    ...spec,
  },
});

export const helmRepository = (name) => ({
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'HelmRepository',
  metadata: { name, namespace: SHOP },
  spec: { interval: '1h', url: `${CHART_HOST}/${name}` },
});

const chartValues = (name, annotations) => ({
  fullnameOverride: name,
  persistence: { enabled: true, size: '5Gi', storageClassName: named('fast'), annotations },
});

export const helmRelease = (name, { annotations, ...spec } = {}) => ({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name, namespace: SHOP },
  spec: {
    interval: '1h',
    chart: {
      spec: { chart: 'grafana', version: CHART_VERSION, sourceRef: { kind: 'HelmRepository', name: 'grafana' } },
    },
    install: { disableWait: true },
    upgrade: { disableWait: true },
    uninstall: { disableWait: true },
    values: chartValues(name, annotations),
    ...spec,
  },
});

const applicationSpec = (source) => ({
  project: 'default',
  source,
  destination: { server: IN_CLUSTER, namespace: SHOP },
  syncPolicy: { automated: { prune: true } },
});

const gitSource = (path) => ({ repoURL: `${GIT_HOST}/${RUN}.git`, targetRevision: 'main', path });

export const application = (name, path) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: named(name), namespace: 'argocd', finalizers: ['resources-finalizer.argocd.argoproj.io'] },
  spec: applicationSpec(gitSource(path)),
});

export const chartApplication = (name, annotations) => ({
  ...application(name, ''),
  spec: applicationSpec({
    repoURL: `${CHART_HOST}/grafana`,
    chart: 'grafana',
    targetRevision: CHART_VERSION,
    helm: { valuesObject: chartValues(name, annotations) },
  }),
});

/** It makes an Application for each of the named folders of `apps/`. */
export const applicationSet = (name, apps, syncPolicy) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'ApplicationSet',
  metadata: { name: named(name), namespace: 'argocd' },
  spec: {
    generators: [{ list: { elements: apps.map((app) => ({ app })) } }],
    syncPolicy,
    template: { metadata: { name: named('{{app}}') }, spec: applicationSpec(gitSource('apps/{{app}}')) },
  },
});
