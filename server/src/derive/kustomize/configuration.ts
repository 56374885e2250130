// Where kustomize's transformers write: its built-in field specs, and those that `configurations` add.
import { KIND_INFO } from '../../catalog/kinds';
import type { Node } from '../../syntax/nodes';
import { fieldSpecsAt, kindPatternOf, splitPath, type TransformedField, type NameReference } from './field-specs';
import { itemsAt } from './trees';

const TABLES = [
  'namespace',
  'namePrefix',
  'nameSuffix',
  'commonLabels',
  'labels',
  'templateLabels',
  'commonAnnotations',
  'replicas',
] as const;

export type TransformerConfiguration = Readonly<Record<(typeof TABLES)[number], readonly TransformedField[]>> & {
  readonly nameReference: readonly NameReference[];
};

/** `kinds` are words such as `Deployment` or `batch/Job`. */
function specs(kinds: string, paths: string | readonly string[], create = false): TransformedField[] {
  return kinds.split(' ').flatMap((word) => {
    const [kind, group] = word.split('/').reverse();
    return [paths].flat().map((path) => ({ group, kind, path: splitPath(path, '/'), create }));
  });
}

const inPods = (kinds: string, ...paths: string[]): TransformedField[] =>
  kinds.split(' ').flatMap((kind) =>
    specs(
      kind,
      paths.map((path) => `${KIND_INFO.get(kind)?.podSpec?.replaceAll('.', '/')}/${path}`),
    ),
  );

const inTemplates = (field: string): TransformedField[] => [
  ...specs('', `metadata/${field}`, true),
  ...specs(
    'ReplicationController Deployment ReplicaSet DaemonSet apps/StatefulSet batch/Job',
    `spec/template/metadata/${field}`,
    true,
  ),
  ...specs(
    'batch/CronJob',
    [`spec/jobTemplate/metadata/${field}`, `spec/jobTemplate/spec/template/metadata/${field}`],
    true,
  ),
];

const TEMPLATE_LABELS = [
  ...inTemplates('labels'),
  ...specs('apps/StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels', true),
];

const POD_SELECTORS = [
  'topologySpreadConstraints',
  ...['podAffinity', 'podAntiAffinity'].flatMap((affinity) => [
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
  ]),
].map((path) => `spec/template/spec/${path}/labelSelector/matchLabels`);

const WORKLOADS = 'Pod Deployment StatefulSet DaemonSet Job CronJob';

const WITH_POD_TEMPLATES = `${WORKLOADS} ReplicaSet PodTemplate`;
const WEBHOOKS = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration';

const inContainers = (...paths: string[]): string[] =>
  paths.flatMap((path) => [`containers/${path}`, `initContainers/${path}`]);

const nginx = (...keys: string[]): string[] =>
  keys.map((key) => `metadata/annotations/nginx.ingress.kubernetes.io\\/${key}`);

export const BUILT_IN: TransformerConfiguration = {
  namespace: [
    { kind: 'Namespace', version: 'v1', path: ['metadata', 'name'], create: true },
    ...specs('apiregistration.k8s.io/APIService', 'spec/service/namespace', true),
    ...specs('CustomResourceDefinition', 'spec/conversion/webhook/clientConfig/service/namespace'),
  ],
  namePrefix: specs('', 'metadata/name'),
  nameSuffix: specs('', 'metadata/name'),
  labels: [],
  templateLabels: TEMPLATE_LABELS,
  commonLabels: [
    ...TEMPLATE_LABELS,
    ...specs('Service ReplicationController', 'spec/selector', true),
    ...specs('Deployment ReplicaSet DaemonSet apps/StatefulSet', 'spec/selector/matchLabels', true),
    ...specs('apps/Deployment apps/StatefulSet', POD_SELECTORS),
    ...specs('batch/Job policy/PodDisruptionBudget', 'spec/selector/matchLabels'),
    ...specs(
      'networking.k8s.io/NetworkPolicy',
      ['spec', 'spec/ingress/from', 'spec/egress/to'].map((path) => `${path}/podSelector/matchLabels`),
    ),
    ...specs('batch/CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
  ],
  commonAnnotations: inTemplates('annotations'),
  replicas: specs('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas', true),
  nameReference: [
    {
      kind: 'PersistentVolumeClaim',
      fieldSpecs: inPods(`${WORKLOADS} ReplicationController`, 'volumes/persistentVolumeClaim/claimName'),
    },
    {
      kind: 'PersistentVolume',
      fieldSpecs: [
        ...specs('PersistentVolumeClaim', 'spec/volumeName'),
        ...specs('ClusterRole', 'rules/resourceNames'),
      ],
    },
    {
      group: 'storage.k8s.io',
      version: 'v1',
      kind: 'StorageClass',
      fieldSpecs: [
        ...specs('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
        ...specs('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
      ],
    },
    {
      kind: 'Service',
      version: 'v1',
      fieldSpecs: [
        ...specs('apps/StatefulSet', 'spec/serviceName'),
        ...specs('Ingress', ['spec/rules/http/paths/backend/service/name', 'spec/defaultBackend/service/name']),
        ...specs('APIService', 'spec/service/name'),
        ...specs(WEBHOOKS, 'webhooks/clientConfig/service'),
      ],
    },
    {
      kind: 'ServiceAccount',
      fieldSpecs: [
        ...inPods(`${WORKLOADS} ReplicationController`, 'serviceAccountName'),
        ...specs('RoleBinding ClusterRoleBinding', 'subjects'),
      ],
    },
    { kind: 'Role', fieldSpecs: specs('RoleBinding', 'roleRef/name') },
    { kind: 'ClusterRole', fieldSpecs: specs('RoleBinding ClusterRoleBinding', 'roleRef/name') },
    { kind: 'PriorityClass', fieldSpecs: inPods(`${WORKLOADS} ReplicationController`, 'priorityClassName') },
    { kind: 'ValidatingAdmissionPolicy', fieldSpecs: specs('ValidatingAdmissionPolicyBinding', 'spec/policyName') },
    ...['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController'].map((kind) => ({
      kind,
      fieldSpecs: specs('HorizontalPodAutoscaler', 'spec/scaleTargetRef/name'),
    })),
    {
      kind: 'ConfigMap',
      fieldSpecs: [
        ...inPods(
          WITH_POD_TEMPLATES,
          'volumes/configMap/name',
          'volumes/projected/sources/configMap/name',
          ...inContainers('env/valueFrom/configMapKeyRef/name', 'envFrom/configMapRef/name'),
        ),
        ...specs('Role ClusterRole', 'rules/resourceNames'),
        ...specs('Ingress', nginx('fastcgi-params-configmap')),
      ],
    },
    {
      kind: 'Secret',
      fieldSpecs: [
        ...inPods(
          WITH_POD_TEMPLATES,
          'volumes/secret/secretName',
          'volumes/projected/sources/secret/name',
          'imagePullSecrets/name',
          ...inContainers('env/valueFrom/secretKeyRef/name', 'envFrom/secretRef/name'),
        ),
        ...specs('Role ClusterRole', 'rules/resourceNames'),
        ...specs('ServiceAccount', 'imagePullSecrets/name'),
        ...specs('Ingress', ['spec/tls/secretName', ...nginx('auth-secret', 'auth-tls-secret')]),
        ...specs('PersistentVolume', 'spec/azureFile/secretName'),
        ...specs(
          'StorageClass',
          ['secretName', 'adminSecretName', 'userSecretName', 'secretRef'].map((key) => `parameters/${key}`),
        ),
      ],
    },
  ],
};

const covers = (one: TransformedField, other: TransformedField): boolean =>
  one.path.join('/') === other.path.join('/') &&
  (['group', 'version', 'kind'] as const).every((part) => !one[part] || one[part] === other[part]);

/** With what the documents of `configurations` files add. */
export function configurationWith(documents: Iterable<Node>): TransformerConfiguration {
  const configuration = { ...BUILT_IN };
  for (const node of documents) {
    for (const table of TABLES) {
      const known = configuration[table];
      const added = fieldSpecsAt(node, table).filter((spec) => !known.some((other) => covers(other, spec)));
      configuration[table] = [...known, ...added];
    }
    configuration.nameReference = [
      ...configuration.nameReference,
      ...itemsAt(node, 'nameReference').map((item) => ({
        ...kindPatternOf(item),
        fieldSpecs: fieldSpecsAt(item, 'fieldSpecs'),
      })),
    ];
  }
  return configuration;
}
