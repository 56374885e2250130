// Seeded repositories of Flux Kustomizations, Applications and overlays, and edits of them.
import { claim, statefulSet, storageClass, yaml } from './support';

export const flux = (name, path, spec = {}) => ({
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
  metadata: { name, namespace: 'flux-system' },
  spec: { path: `./${path}`, prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' }, ...spec },
});

export const argo = (name, path, cascades) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd', finalizers: cascades ? ['resources-finalizer.argocd.argoproj.io'] : [] },
  spec: {
    source: { repoURL: 'https://example.com/fleet.git', path },
    destination: { server: 'https://kubernetes.default.svc' },
    syncPolicy: { automated: { prune: true } },
  },
});

const MARKS = [
  {},
  {},
  { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' },
  { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' },
];

/** `pick` chooses one item of a list. */
export function fleet(pick) {
  const app = (name) => ({
    name,
    owner: name,
    folder: `apps/${name}`,
    isListed: true,
    keeps: pick([false, false, true]),
    hasNamespace: pick([true, false]),
    replicas: pick([0, 0, 2, 3]),
    policy: pick(['Retain', 'Delete']),
    claims: pick([['data'], ['data', 'logs']]).map((own) => ({ name: own, size: '5Gi', annotations: pick(MARKS) })),
  });
  return { tool: pick(['flux', 'argo', 'none']), parent: 'apps', apps: ['shop', 'wiki', 'mail'].map(app) };
}

const EDITS = [
  (app) => app.claims.pop(),
  (app) => app.claims[0] && (app.claims[0].name += '-new'),
  (app) => app.claims[0] && (app.claims[0].size = '1Gi'),
  (app) => app.claims[0] && (app.claims[0].annotations = {}),
  (app) => (app.owner += '-new'),
  (app) => (app.folder = `moved/${app.name}`),
  (app) => (app.isListed = false),
  (app) => (app.hasNamespace = false),
  (app) => (app.replicas = Math.min(app.replicas, 1)),
  (app, all) => (all.apps = all.apps.filter((other) => other !== app)),
  (_, all) => (all.parent = 'workloads'),
];

export function edited(original, pick) {
  const copy = structuredClone(original);
  for (const app of [pick(copy.apps), pick(copy.apps)]) pick(EDITS)(app, copy);
  return copy;
}

/** As `namespace/name`. */
export const claimNamesOf = ({ apps }) =>
  apps.flatMap(({ name, claims, replicas }) => [
    ...claims.map((own) => `${name}/${own.name}`),
    ...Array.from({ length: replicas }, (_, ordinal) => `${name}/store-db-${ordinal}`),
  ]);

function filesOfApp({ name, folder, claims, hasNamespace, replicas, policy }) {
  const retention = { whenDeleted: policy, whenScaled: policy };
  const resources = {
    'settings.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { a: 'b' } },
    ...(hasNamespace && { 'namespace.yaml': { apiVersion: 'v1', kind: 'Namespace', metadata: { name } } }),
    ...(replicas > 0 && {
      'db.yaml': statefulSet('db', [claim('store')], { replicas, persistentVolumeClaimRetentionPolicy: retention }),
    }),
    ...Object.fromEntries(
      claims.map(({ name: own, size, annotations }) => [
        `${own}.yaml`,
        claim(own, { size, metadata: { annotations } }),
      ]),
    ),
  };
  const all = { ...resources, 'kustomization.yaml': { namespace: name, resources: Object.keys(resources) } };
  return Object.entries(all).map(([file, object]) => [`${folder}/${file}`, yaml(object)]);
}

export function filesOf({ tool, parent, apps }) {
  const files = Object.fromEntries([['classes.yaml', yaml(storageClass('block'))], ...apps.flatMap(filesOfApp)]);
  if (tool === 'none') return files;
  const ownerOf = (name, path, keeps) =>
    tool === 'flux' ? flux(name, path, { prune: !keeps }) : argo(name, path, !keeps);
  for (const { name, owner, folder, keeps } of apps) files[`owners/${name}.yaml`] = yaml(ownerOf(owner, folder, keeps));
  const listed = apps.filter(({ isListed }) => isListed).map(({ name }) => `${name}.yaml`);
  files['owners/kustomization.yaml'] = yaml({ resources: listed });
  files['cluster/apps.yaml'] = yaml(ownerOf(parent, 'owners', false));
  files['cluster/root.yaml'] = yaml(ownerOf('flux-system', 'cluster', false));
  return files;
}
