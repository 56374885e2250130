// Edits of a Pulumi YAML program. Each starts from only the resources that it needs. NAME is the case's own namespace.
import { seededRandom } from '../../support/random';

const CORE = 'kubernetes:core/v1';
export const DRIVER = 'edits.csi.example.com';

const claimSpec = (more = {}) => ({
  accessModes: ['ReadWriteOnce'],
  storageClassName: 'growing',
  resources: { requests: { storage: '10Gi' } },
  ...more,
});
const inNamespace = (name, more = {}) => ({ name, namespace: '${space.metadata.name}', ...more });
const claim = (name, spec = {}, options = {}) => ({
  type: `${CORE}:PersistentVolumeClaim`,
  properties: { metadata: inNamespace(name), spec: claimSpec(spec) },
  options,
});
const namespace = (name) => ({ type: `${CORE}:Namespace`, properties: { metadata: { name } }, options: {} });

const statefulSet = (name, policy) => ({
  type: 'kubernetes:apps/v1:StatefulSet',
  properties: {
    // No pod is ever scheduled.
    metadata: inNamespace(name, { annotations: { 'pulumi.com/skipAwait': 'true' } }),
    spec: {
      replicas: 2,
      serviceName: name,
      podManagementPolicy: 'Parallel',
      persistentVolumeClaimRetentionPolicy: { whenDeleted: policy, whenScaled: policy },
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: { containers: [{ name, image: 'queue:1' }] } },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec() }],
    },
  },
});

/** What a program can start with, and how many claims each part gives. */
const PARTS = {
  orders: [1, { orders: claim('orders') }],
  guarded: [1, { guarded: claim('guarded', {}, { protect: true }) }],
  retained: [1, { retained: claim('retained', {}, { retainOnDelete: true }) }],
  fixed: [1, { fixed: claim('fixed', { storageClassName: 'fixed' }) }],
  settings: [
    0,
    { settings: { type: `${CORE}:ConfigMap`, properties: { metadata: inNamespace('settings'), data: { mode: 'a' } } } },
  ],
  spare: [
    0,
    {
      spare: {
        type: 'kubernetes:storage.k8s.io/v1:StorageClass',
        properties: { metadata: { name: 'NAME' }, provisioner: DRIVER, parameters: { type: 'ssd' } },
      },
    },
  ],
  autonamed: [
    1,
    {
      auto: {
        type: 'kubernetes:storage.k8s.io/v1:StorageClass',
        properties: { provisioner: DRIVER, parameters: { type: 'ssd' } },
      },
      onAuto: {
        type: `${CORE}:PersistentVolumeClaim`,
        name: 'on-auto',
        properties: {
          metadata: { namespace: '${space.metadata.name}' },
          spec: claimSpec({ storageClassName: '${auto.metadata.name}' }),
        },
      },
    },
  ],
  archive: [
    1,
    {
      disk: {
        type: `${CORE}:PersistentVolume`,
        properties: {
          metadata: { name: 'NAME' },
          spec: {
            accessModes: ['ReadWriteOnce'],
            capacity: { storage: '10Gi' },
            storageClassName: 'manual',
            persistentVolumeReclaimPolicy: 'Retain',
            nfs: { server: 'nas', path: '/a' },
          },
        },
        // A volume that is bound is never deleted.
        options: { customTimeouts: { delete: '15s' } },
      },
      archive: claim('archive', { storageClassName: 'manual', volumeName: '${disk.metadata.name}' }),
    },
  ],
  queue: [2, { queue: statefulSet('queue', 'Retain') }],
  cache: [2, { cache: statefulSet('cache', 'Delete') }],
  wiki: [
    1,
    {
      wiki: {
        type: 'kubernetes:helm.sh/v3:Release',
        properties: {
          name: 'wiki',
          namespace: '${space.metadata.name}',
          chart: './chart',
          values: { title: 'a', persistence: { enabled: true, size: '1Gi' } },
        },
      },
    },
  ],
};

export const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: wiki\nversion: 1.0.0\n',
  'chart/templates/all.yaml': `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data: {title: {{ .Values.title | quote }}}
{{- if .Values.persistence.enabled }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ .Release.Name }}}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: growing
  resources: {requests: {storage: {{ .Values.persistence.size }}}}
{{- end }}
`,
};

/** Sets a value below a resource, at keys that are joined by dots. */
const set = (path, value) => (resources) => {
  const keys = path.split('.');
  const holder = keys.slice(0, -1).reduce((above, key) => (above[key] ??= {}), resources);
  holder[keys.at(-1)] = structuredClone(value);
};
const remove = (key) => (resources) => delete resources[key];
const rename = (key, name) => set(`${key}.name`, name);
const SIZE = 'properties.spec.resources.requests.storage';
const ORDERS_URN = `urn:pulumi:test::edits::${CORE}:PersistentVolumeClaim::orders`;

/** By name: the part that it starts from, and its changes. What each costs is left to the engine to show. */
const EDITS = {
  grow: ['orders', set(`orders.${SIZE}`, '20Gi')],
  shrink: ['orders', set(`orders.${SIZE}`, '5Gi')],
  label: ['orders', set('orders.properties.metadata.labels.team', 'shop')],
  'access-modes': ['orders', set('orders.properties.spec.accessModes', ['ReadWriteMany'])],
  'access-modes-ignored': [
    'orders',
    set('orders.properties.spec.accessModes', ['ReadWriteMany']),
    set('orders.options.ignoreChanges', ['spec.accessModes']),
  ],
  'other-class': ['orders', set('orders.properties.spec.storageClassName', 'fixed')],
  'volume-mode': ['orders', set('orders.properties.spec.volumeMode', 'Block')],
  'object-name': ['orders', set('orders.properties.metadata.name', 'orders-data')],
  'logical-name': ['orders', rename('orders', 'ordersData')],
  'logical-name-alias': ['orders', rename('orders', 'ordersData'), set('orders.options.aliases', [ORDERS_URN])],
  parent: ['orders', set('orders.options.parent', '${space}')],
  move: [
    'orders',
    set('other', namespace('NAME-other')),
    set('orders.properties.metadata.namespace', '${other.metadata.name}'),
  ],
  removal: ['orders', remove('orders')],
  protection: ['orders', set('orders.options.protect', true)],
  'replace-on-changes': [
    'orders',
    set('orders.properties.metadata.labels.team', 'shop'),
    set('orders.options.replaceOnChanges', ['metadata.labels']),
  ],
  'own-provider': [
    'orders',
    set('own', { type: 'pulumi:providers:kubernetes', properties: { suppressDeprecationWarnings: true } }),
    set('orders.options.provider', '${own}'),
  ],
  'namespace-name': ['orders', set('space.properties.metadata.name', 'NAME-new')],
  'namespace-logical-name': ['orders', rename('space', 'shop')],
  'namespace-of-statefulset': ['queue', rename('space', 'shop')],
  'empty-namespace': ['settings', set('space.properties.metadata.name', 'NAME-new')],
  'protected-removal': ['guarded', remove('guarded')],
  'protected-replace': ['guarded', set('guarded.properties.metadata.name', 'guarded-data')],
  'retained-removal': ['retained', remove('retained')],
  'retained-object-name': ['retained', set('retained.properties.metadata.name', 'retained-data')],
  'retained-logical-name': ['retained', rename('retained', 'kept')],
  'grow-fixed': ['fixed', set(`fixed.${SIZE}`, '20Gi')],
  'grow-own-class': ['autonamed', set(`onAuto.${SIZE}`, '20Gi')],
  'new-claim': ['settings', set('extra', claim('extra'))],
  'new-claim-bad-size': ['settings', set('extra', claim('extra', { resources: { requests: { storage: '10GB' } } }))],
  'new-namespace-bad-claim': [
    'settings',
    set('other', namespace('NAME-other')),
    set('extra', claim('extra', { accessModes: ['RWO'] })),
    set('extra.properties.metadata.namespace', '${other.metadata.name}'),
  ],
  'config-map': ['settings', set('settings.properties.data.mode', 'b')],
  'class-parameters': ['spare', set('spare.properties.parameters.type', 'hdd')],
  'class-expansion': ['spare', set('spare.properties.allowVolumeExpansion', true)],
  'class-removal': ['spare', remove('spare')],
  'autonamed-class': ['autonamed', set('auto.properties.parameters.type', 'hdd')],
  'volume-policy': ['archive', set('disk.properties.spec.persistentVolumeReclaimPolicy', 'Delete')],
  'volume-path': ['archive', set('disk.properties.spec.nfs.path', '/b')],
  'static-claim-removal': ['archive', remove('archive')],
  'retaining-set-image': ['queue', set('queue.properties.spec.template.spec.containers.0.image', 'queue:2')],
  'retaining-set-scale-down': ['queue', set('queue.properties.spec.replicas', 1)],
  'retaining-set-removal': ['queue', remove('queue')],
  'retaining-set-template': [
    'queue',
    set('queue.properties.spec.volumeClaimTemplates.0.spec.resources.requests.storage', '20Gi'),
  ],
  'deleting-set-scale-up': ['cache', set('cache.properties.spec.replicas', 3)],
  'deleting-set-scale-down': ['cache', set('cache.properties.spec.replicas', 1)],
  'deleting-set-removal': ['cache', remove('cache')],
  'release-title': ['wiki', set('wiki.properties.values.title', 'b')],
  'release-grow': ['wiki', set('wiki.properties.values.persistence.size', '2Gi')],
  'release-without-claim': ['wiki', set('wiki.properties.values.persistence.enabled', false)],
  'release-removal': ['wiki', remove('wiki')],
};

/** Without its unchanged resources, a preview shows neither that a namespace is empty nor what a class allows. */
const NEED_SAMES = ['empty-namespace', 'grow-own-class'];

/** The class of this claim is outside the stack, and the preview passes. No plan can tell that the growth fails. */
export const UNFORESEEABLE = 'grow-fixed';

function caseOf(names, index) {
  const parts = [...new Set(names.map((name) => EDITS[name][0]))].map((part) => PARTS[part]);
  const before = Object.assign({ space: namespace('NAME') }, ...parts.map(([, resources]) => resources));
  const after = structuredClone(before);
  for (const name of names) for (const change of EDITS[name].slice(1)) change(after);
  const programOf = (resources) =>
    JSON.stringify({ name: 'edits', runtime: 'yaml', resources }).replaceAll('NAME', `edit-${index}`);
  return {
    name: names.join(' and '),
    namespace: `edit-${index}`,
    claimCount: parts.reduce((sum, [count]) => sum + count, 0),
    before: programOf(before),
    after: programOf(after),
    showsSames: index % 2 === 1 || names.some((name) => NEED_SAMES.includes(name)),
  };
}

/** Every edit alone, and then seeded pairs of edits to different parts. */
export function generatedEdits(pairCount = 6) {
  const random = seededRandom(1);
  const names = Object.keys(EDITS);
  const local = names.filter((name) => !/namespace|move/.test(name) && !NEED_SAMES.includes(name));
  const pick = (among) => among[Math.floor(random() * among.length)];
  const pairs = Array.from({ length: pairCount }, () => {
    const first = pick(local);
    return [first, pick(local.filter((name) => EDITS[name][0] !== EDITS[first][0]))];
  });
  return [...names.map((name) => [name]), ...pairs].map(caseOf);
}
