// Where kustomize's transformers write: its built-in field specs, and those that `configurations` add.
import { POD_SPEC_PATHS } from '../../model/recognise';
import type { MapNode, Node } from '../../syntax/nodes';
import type { ResourceId } from './resources';
import { entryOf, isNull, isTrueAt, itemsAt, mapItems, newEntry, newMap, textAt, withEntry } from './trees';

/** A part that is left out matches anything. */
export type KindPattern = Partial<Pick<ResourceId, 'group' | 'version' | 'kind'>>;

export interface FieldSpec extends KindPattern {
  readonly path: readonly string[];
  readonly create?: boolean;
}

/** Fields that hold the name of a resource of one kind. */
export interface NameReference extends KindPattern {
  readonly fieldSpecs: readonly FieldSpec[];
}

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

export type Configuration = Readonly<Record<(typeof TABLES)[number], readonly FieldSpec[]>> & {
  readonly nameReference: readonly NameReference[];
};

export const matchesKind = ({ group, version, kind }: KindPattern, id: ResourceId): boolean =>
  (!kind || kind === id.kind) && (!group || group === id.group) && (!version || version === id.version);

export const splitPath = (path: string, separator: '/' | '.'): string[] =>
  path
    .split(separator === '/' ? /(?<!\\)\// : /(?<!\\)\./)
    .filter((step) => step !== '')
    .map((step) => step.replaceAll(`\\${separator}`, separator));

/** `kinds` are words such as `Deployment` or `batch/Job`. */
function specs(kinds: string, paths: string | readonly string[], create = false): FieldSpec[] {
  return kinds.split(' ').flatMap((word) => {
    const [kind, group] = word.split('/').reverse();
    return [paths].flat().map((path) => ({ group, kind, path: splitPath(path, '/'), create }));
  });
}

const inPods = (kinds: string, ...paths: string[]): FieldSpec[] =>
  kinds.split(' ').flatMap((kind) =>
    specs(
      kind,
      paths.map((path) => `${POD_SPEC_PATHS.get(kind)?.replaceAll('.', '/')}/${path}`),
    ),
  );

const inTemplates = (field: string): FieldSpec[] => [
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

/** Of kustomize's own, those that bear on storage and on the pods that use it. */
export const BUILT_IN: Configuration = {
  namespace: [{ kind: 'Namespace', version: 'v1', path: ['metadata', 'name'], create: true }],
  namePrefix: specs('', 'metadata/name'),
  nameSuffix: specs('', 'metadata/name'),
  labels: [],
  templateLabels: TEMPLATE_LABELS,
  commonLabels: [
    ...TEMPLATE_LABELS,
    ...specs('Service ReplicationController', 'spec/selector', true),
    ...specs('Deployment ReplicaSet DaemonSet apps/StatefulSet', 'spec/selector/matchLabels', true),
    ...specs('apps/Deployment apps/StatefulSet', POD_SELECTORS),
    ...specs('batch/Job', 'spec/selector/matchLabels'),
    ...specs('batch/CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
  ],
  commonAnnotations: inTemplates('annotations'),
  replicas: specs('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas', true),
  nameReference: [
    {
      kind: 'PersistentVolumeClaim',
      fieldSpecs: inPods(`${WORKLOADS} ReplicationController`, 'volumes/persistentVolumeClaim/claimName'),
    },
    { kind: 'PersistentVolume', fieldSpecs: specs('PersistentVolumeClaim', 'spec/volumeName') },
    {
      group: 'storage.k8s.io',
      version: 'v1',
      kind: 'StorageClass',
      fieldSpecs: [
        ...specs('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
        ...specs('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
      ],
    },
    { kind: 'Service', version: 'v1', fieldSpecs: specs('apps/StatefulSet', 'spec/serviceName') },
    {
      kind: 'ConfigMap',
      fieldSpecs: inPods(
        `${WORKLOADS} ReplicaSet PodTemplate`,
        'volumes/configMap/name',
        'volumes/projected/sources/configMap/name',
      ),
    },
    {
      kind: 'Secret',
      fieldSpecs: [
        ...inPods(
          `${WORKLOADS} ReplicaSet PodTemplate`,
          'volumes/secret/secretName',
          'volumes/projected/sources/secret/name',
        ),
        ...specs('PersistentVolume', 'spec/azureFile/secretName'),
        ...specs(
          'StorageClass',
          ['secretName', 'adminSecretName', 'userSecretName', 'secretRef'].map((key) => `parameters/${key}`),
        ),
      ],
    },
  ],
};

const kindPatternOf = (node: Node): KindPattern => ({
  group: textAt(node, 'group'),
  version: textAt(node, 'version'),
  kind: textAt(node, 'kind'),
});

export const fieldSpecsAt = (node: Node, key: string): FieldSpec[] =>
  itemsAt(node, key).map((spec) => ({
    ...kindPatternOf(spec),
    path: splitPath(textAt(spec, 'path'), '/'),
    create: isTrueAt(spec, 'create'),
  }));

const covers = (one: FieldSpec, other: FieldSpec): boolean =>
  one.path.join('/') === other.path.join('/') &&
  (['group', 'version', 'kind'] as const).every((part) => !one[part] || one[part] === other[part]);

/** With what the documents of `configurations` files add. */
export function configurationWith(documents: Iterable<Node>): Configuration {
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

/** Gives the new value of a field, or undefined to leave it. The field is undefined where it is unset. */
export type FieldChange = (field: Node | undefined) => Node | undefined;

function changeBelow(node: Node, path: readonly string[], create: boolean, change: FieldChange): Node {
  const [step, ...rest] = path;
  if (node.type === 'list') return mapItems(node, (item) => changeBelow(item, path, create, change));
  if (node.type !== 'map' || step === undefined) return node;
  const key = step.replace(/\[\]$/, '');
  const entry = entryOf(node, key);
  const field = isNull(entry?.value) ? undefined : entry?.value;
  if (!field && (!create || key !== step)) return node;
  const value = rest.length === 0 ? change(field) : changeBelow(field ?? newMap(node), rest, create, change);
  if (!value || value === field) return node;
  return withEntry(node, entry ? { ...entry, value } : newEntry(value, key, value));
}

/** Changes each field that one of `fieldSpecs` names in a resource of that `id`. Lists on the way are entered. */
export function changeFields(
  node: MapNode,
  id: ResourceId,
  fieldSpecs: readonly FieldSpec[],
  change: FieldChange,
): MapNode {
  for (const spec of fieldSpecs)
    if (matchesKind(spec, id)) node = changeBelow(node, spec.path, spec.create === true, change) as MapNode;
  return node;
}
