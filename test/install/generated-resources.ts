// Random resources, and patches that mostly fit them.
const claimSpec = (storage, rest = {}) => ({
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage } },
  ...rest,
});

const API_VERSIONS = {
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  CronJob: 'batch/v1',
  StorageClass: 'storage.k8s.io/v1',
  VolumeSnapshot: 'snapshot.storage.k8s.io/v1',
  Database: 'example.com/v1',
  RoleBinding: 'rbac.authorization.k8s.io/v1',
};

export class RandomResources {
  constructor(random, name) {
    this.random = random;
    this.name = name;
  }

  pick = (...choices) => choices[Math.floor(this.random() * choices.length)];
  chance = (share) => this.random() < share;
  some = (share, choices) => choices.filter(() => this.chance(share));
  times = (most, make) => Array.from({ length: 1 + Math.floor(this.random() * most) }, make);
  size = () => this.pick('1Gi', '20Gi', '500Mi', '10GB');
  word = () => this.pick('red', 'green', 'blue');
  nameOf = (kind) => `${this.name}-${kind.toLowerCase()}`;

  head(kind, metadata = {}) {
    return { apiVersion: API_VERSIONS[kind] ?? 'v1', kind, metadata: { name: this.nameOf(kind), ...metadata } };
  }

  podSpec() {
    const volumes = [
      { name: 'data', persistentVolumeClaim: { claimName: this.nameOf('PersistentVolumeClaim') } },
      { name: 'settings', configMap: { name: this.nameOf('ConfigMap') } },
      { name: 'keys', secret: { secretName: this.nameOf('Secret') } },
    ];
    const main = {
      name: 'main',
      image: this.pick('shop', 'shop:1.0', 'example.com:5000/shop@sha256:abc'),
      envFrom: [{ configMapRef: { name: this.nameOf('ConfigMap') } }],
      volumeMounts: volumes.map(({ name }) => ({ name, mountPath: `/${name}` })),
    };
    const spread = [
      { topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule', labelSelector: { matchLabels: { a: 'b' } } },
    ];
    return {
      serviceAccountName: this.nameOf('ServiceAccount'),
      containers: [main, { name: 'side', image: 'side' }],
      volumes,
      ...(this.chance(0.3) && { topologySpreadConstraints: spread }),
    };
  }

  bodies() {
    const storageClassName = this.nameOf('StorageClass');
    const template = () => ({ metadata: { labels: { app: 'shop' } }, spec: this.podSpec() });
    const selector = { matchLabels: { app: 'shop' } };
    const templates = ['logs', 'cache'].map((name) => ({
      metadata: { name },
      spec: claimSpec('1Gi', { storageClassName }),
    }));
    return {
      PersistentVolumeClaim: {
        spec: claimSpec(this.size(), { storageClassName, volumeName: this.nameOf('PersistentVolume') }),
      },
      PersistentVolume: {
        spec: {
          capacity: { storage: this.size() },
          accessModes: ['ReadWriteOnce', 'ReadOnlyMany'],
          storageClassName,
          claimRef: { name: this.nameOf('PersistentVolumeClaim'), namespace: 'default' },
          nfs: { server: 'nas', path: '/a/b/c' },
        },
      },
      StorageClass: {
        provisioner: 'disk.example.com',
        parameters: { type: 'ssd', iops: '3000', secretName: this.nameOf('Secret') },
      },
      Deployment: { spec: { replicas: 2, selector, template: template() } },
      StatefulSet: {
        spec: { serviceName: this.nameOf('Service'), selector, template: template(), volumeClaimTemplates: templates },
      },
      CronJob: { spec: { jobTemplate: { spec: { template: template() } } } },
      Pod: { spec: this.podSpec() },
      VolumeSnapshot: { spec: { source: { persistentVolumeClaimName: this.nameOf('PersistentVolumeClaim') } } },
      Database: {
        spec: { claim: this.nameOf('PersistentVolumeClaim'), volumes: [{ name: 'a', size: '1Gi' }, { name: 'b' }] },
      },
      Service: { spec: { ports: [{ port: 80 }] } },
      ServiceAccount: {},
      RoleBinding: {
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: 'reader' },
        subjects: [this.nameOf('ServiceAccount'), 'default'].map((name) => ({ kind: 'ServiceAccount', name })),
      },
    };
  }

  mergeBody(kind) {
    const volume = () =>
      this.pick(
        { name: 'data', persistentVolumeClaim: { readOnly: true } },
        { name: 'data', persistentVolumeClaim: null, emptyDir: {} },
        { name: 'settings', $patch: 'delete' },
        { name: this.word(), emptyDir: {} },
      );
    const mount = {
      name: 'data',
      mountPath: this.pick('/data', '/other'),
      ...this.pick({ subPath: 'a' }, { $patch: 'delete' }),
    };
    const pod = this.pick(
      { volumes: [volume()] },
      { volumes: [{ name: 'extra', emptyDir: {} }, volume()] },
      { volumes: [{ $patch: 'replace' }, { name: 'only', emptyDir: {} }] },
      { volumes: null },
      { containers: [{ name: this.pick('main', 'side', 'new'), volumeMounts: [mount] }] },
    );
    const bodies = {
      PersistentVolumeClaim: [
        { spec: { resources: { requests: { storage: this.size() } } } },
        { spec: { resources: { $patch: 'replace', limits: { storage: this.size() } }, storageClassName: null } },
        { spec: { accessModes: ['ReadWriteMany'], selector: { matchLabels: { a: this.word(), b: null } } } },
        { spec: { resources: { $patch: 'delete' } } },
      ],
      PersistentVolume: [
        { spec: { capacity: { storage: this.size() }, nfs: null, hostPath: { path: '/x' } } },
        { spec: { mountOptions: ['hard'] } },
      ],
      StorageClass: [{ parameters: { type: null, iops: this.pick(100, '200') } }, { allowVolumeExpansion: true }],
      Deployment: [{ spec: { template: { spec: pod } } }],
      StatefulSet: [
        { spec: { template: { spec: pod } } },
        { spec: { volumeClaimTemplates: [{ metadata: { name: 'logs' }, spec: claimSpec(this.size()) }] } },
      ],
      CronJob: [{ spec: { jobTemplate: { spec: { template: { spec: pod } } } } }],
      Pod: [{ spec: pod }],
      Database: [{ spec: { volumes: [{ name: 'b', size: this.size() }] } }],
    };
    return this.chance(0.04) ? { $patch: 'delete' } : this.pick(...(bodies[kind] ?? [{}]));
  }

  mergePatch(kind, metadata) {
    const more = this.pick(
      {},
      {},
      { labels: { tier: this.word() } },
      { annotations: { note: this.word() } },
      { finalizers: [this.word()] },
    );
    return { ...this.head(kind, { ...more, ...metadata }), ...this.mergeBody(kind) };
  }

  jsonPatch(kind) {
    const operations = {
      PersistentVolumeClaim: [
        { op: 'replace', path: '/spec/resources/requests/storage', value: this.size() },
        { op: 'add', path: `/spec/accessModes/${this.pick('-', 0, 1, -1)}`, value: 'ReadOnlyMany' },
        { op: 'replace', path: '/spec/volumeMode', value: 'Block' },
        { op: 'remove', path: '/spec/volumeName' },
        { op: 'copy', from: '/spec/resources/requests', path: '/spec/resources/limits' },
        { op: 'test', path: '/spec/accessModes/0', value: 'ReadWriteOnce' },
      ],
      PersistentVolume: [
        { op: 'move', from: '/spec/accessModes/0', path: '/spec/accessModes/1' },
        { op: 'replace', path: '/spec/capacity', value: { storage: this.size() } },
      ],
      StorageClass: [{ op: 'add', path: '/parameters/csi.storage.k8s.io~1fstype', value: 'xfs' }],
      StatefulSet: [
        { op: 'replace', path: '/spec/volumeClaimTemplates/0/spec/resources/requests/storage', value: this.size() },
        { op: 'remove', path: '/spec/volumeClaimTemplates/1' },
      ],
    };
    const common = [
      { op: 'add', path: '/metadata/labels', value: { tier: this.word() } },
      { op: 'replace', path: '/metadata/name', value: `${this.nameOf(kind)}-${this.word()}` },
    ];
    return this.times(2, () => this.pick(...common, ...(operations[kind] ?? []), ...(operations[kind] ?? [])));
  }
}
