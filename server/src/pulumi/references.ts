// Which converted objects must exist before which, and an order that honours it.
import { isDataSource, KIND_INFO } from '../catalog/kinds';
import { textAt, valueAt, valuesAt } from './members';
import type { Member, Scalar } from './model';
import { isRelease, type ResourceInput } from './read/resource-input';
import { describeFound } from './read/found';

export interface ResourceLink {
  readonly target: ResourceInput;
  readonly through: Scalar;
}

interface Reference {
  readonly kind: string;
  readonly name: Scalar;
  readonly namespace: string | undefined;
}

/** Paths that hold a name, with the kind that it names. `*` takes the kind from beside the name. */
type Paths = Readonly<Record<string, string>>;

const inContainers = (paths: Paths): Paths =>
  Object.fromEntries(
    ['containers', 'initContainers'].flatMap((list) =>
      Object.entries(paths).map(([path, kind]) => [`${list}.[].${path}`, kind]),
    ),
  );

const IN_POD_SPEC: Paths = {
  serviceAccountName: 'ServiceAccount',
  priorityClassName: 'PriorityClass',
  runtimeClassName: 'RuntimeClass',
  'imagePullSecrets.[].name': 'Secret',
  'volumes.[].persistentVolumeClaim.claimName': 'PersistentVolumeClaim',
  'volumes.[].ephemeral.volumeClaimTemplate.spec.storageClassName': 'StorageClass',
  'volumes.[].csi.driver': 'CSIDriver',
  'volumes.[].configMap.name': 'ConfigMap',
  'volumes.[].secret.secretName': 'Secret',
  'volumes.[].projected.sources.[].configMap.name': 'ConfigMap',
  'volumes.[].projected.sources.[].secret.name': 'Secret',
  ...inContainers({
    'envFrom.[].configMapRef.name': 'ConfigMap',
    'envFrom.[].secretRef.name': 'Secret',
    'env.[].valueFrom.configMapKeyRef.name': 'ConfigMap',
    'env.[].valueFrom.secretKeyRef.name': 'Secret',
  }),
};

const BINDING: Paths = { 'roleRef.name': '*', 'subjects.[].name': '*' };

// A StatefulSet does not wait for its Service, since Pulumi waits for a Service to have pods.
const TO_OTHER_KINDS = new Map(
  Object.entries<Paths>({
    StatefulSet: { 'spec.volumeClaimTemplates.[].spec.storageClassName': 'StorageClass' },
    RoleBinding: BINDING,
    ClusterRoleBinding: BINDING,
    HorizontalPodAutoscaler: { 'spec.scaleTargetRef.name': '*' },
    Ingress: {
      'spec.ingressClassName': 'IngressClass',
      'spec.defaultBackend.service.name': 'Service',
      'spec.rules.[].http.paths.[].backend.service.name': 'Service',
      'spec.tls.[].secretName': 'Secret',
    },
  }),
);

function referencesAt(
  members: readonly Member[],
  steps: readonly string[],
  kind: string,
  namespace?: string,
): Reference[] {
  const holders =
    steps.length === 1
      ? [members]
      : valuesAt(members, steps.slice(0, -1)).map((each) => (each.kind === 'map' ? each.members : []));
  return holders.flatMap((holder) => {
    const name = valueAt(holder, steps.slice(-1));
    if (name?.kind !== 'scalar') return [];
    // An object reference may carry a namespace of its own beside the name.
    const own = steps.at(-1) === 'name' ? textAt(holder, 'namespace') : undefined;
    return { kind: kind === '*' ? (textAt(holder, 'kind') ?? '') : kind, name, namespace: own ?? namespace };
  });
}

/** The Secrets that a class names in its parameters. A provisioner needs them for the first claim. */
function secretsOfClass(inputs: readonly Member[]): Reference[] {
  return valuesAt(inputs, ['parameters']).flatMap((parameters) =>
    (parameters.kind === 'map' ? parameters.members : []).flatMap(({ key, value }) => {
      if (!key.endsWith('-secret-name') || value.kind !== 'scalar') return [];
      const namespace = valueAt(inputs, ['parameters', `${key}space`]);
      return {
        kind: 'Secret',
        name: value,
        namespace: namespace?.kind === 'scalar' ? String(namespace.value) : undefined,
      };
    }),
  );
}

const qualifiedKind = ({ kind, group }: ResourceInput): string => (group ? `${kind}.${group}` : kind);

function referencesIn(input: ResourceInput): Reference[] {
  const { inputs, targetNamespace, patch } = input;
  const kind = qualifiedKind(input);
  const info = KIND_INFO.get(kind);
  const at = (steps: readonly string[], target: string): Reference[] =>
    referencesAt(inputs, steps, target, targetNamespace);
  const all = (paths: Paths, above = ''): Reference[] =>
    Object.entries(paths).flatMap(([path, target]) => at((above + path).split('.'), target));
  const dataSources = ['spec.dataSource', 'spec.dataSourceRef'].filter((path) =>
    isDataSource(textAt(inputs, `${path}.kind`), textAt(inputs, `${path}.apiGroup`)),
  );
  return [
    ...(targetNamespace ? at(isRelease(input) ? ['namespace'] : ['metadata', 'namespace'], 'Namespace') : []),
    ...(patch ? at(['metadata', 'name'], kind) : []),
    ...(info?.references ?? []).flatMap(({ steps, kind: target, reserves }) => (reserves ? [] : at(steps, target))),
    ...all(Object.fromEntries(dataSources.map((path) => [`${path}.name`, '*']))),
    ...(info?.podSpec ? all(IN_POD_SPEC, `${info.podSpec}.`) : []),
    ...all(TO_OTHER_KINDS.get(kind) ?? {}),
    ...(kind === 'StorageClass' ? secretsOfClass(inputs) : []),
  ];
}

class Targets {
  private readonly byAddress = new Map<string, ResourceInput>();

  constructor(inputs: readonly ResourceInput[]) {
    for (const input of inputs) {
      const { name, patch, namespaced, targetNamespace = 'default', inputs: members } = input;
      if (patch || !name) continue;
      this.byAddress.set(JSON.stringify([qualifiedKind(input), name, namespaced ? targetNamespace : '']), input);
      if (qualifiedKind(input) === 'CustomResourceDefinition')
        this.byAddress.set(`${textAt(members, 'spec.names.kind')}.${textAt(members, 'spec.group')}`, input);
    }
  }

  find({ kind, name, namespace = 'default' }: Reference): ResourceInput | undefined {
    const inside = (scope: string): ResourceInput | undefined =>
      this.byAddress.get(JSON.stringify([kind, name.value, scope]));
    return inside(namespace) ?? inside('');
  }

  definitionOf({ kind, apiVersion }: ResourceInput): ResourceInput | undefined {
    return this.byAddress.get(`${kind}.${apiVersion.split('/')[0]}`);
  }
}

function findLinks(inputs: readonly ResourceInput[]): Map<ResourceInput, ResourceLink[]> {
  const targets = new Targets(inputs);
  const links = new Map<ResourceInput, ResourceLink[]>(inputs.map((each) => [each, []]));
  /** Without `through`, the object's own name stands for the reference. */
  const link = (from: ResourceInput | undefined, target: ResourceInput | undefined, through?: Scalar): void => {
    const own = from && links.get(from);
    const name = through ?? (from && valueAt(from.inputs, ['metadata', 'name']));
    if (own && target && target !== from && name?.kind === 'scalar' && !own.some((known) => known.target === target))
      own.push({ target, through: name });
  };
  for (const each of inputs) {
    for (const reference of referencesIn(each)) link(each, targets.find(reference), reference.name);
    link(each, targets.definitionOf(each));
  }
  // Pulumi waits for a claim to be bound, so the volume that is reserved for it has to come first, not after.
  for (const each of inputs) {
    for (const { steps, kind, reserves } of KIND_INFO.get(qualifiedKind(each))?.references ?? [])
      for (const reference of reserves ? referencesAt(each.inputs, steps, kind) : [])
        link(targets.find(reference), each);
  }
  return links;
}

/** Namespaces first, then the objects in written order, except that each follows what it depends on. */
export function inDependencyOrder(inputs: readonly ResourceInput[]): Map<ResourceInput, ResourceLink[]> {
  const links = findLinks(inputs);
  const ordered = new Map<ResourceInput, ResourceLink[]>();
  const entered = new Set<ResourceInput>();
  // A stack of our own, since a chain of clones may be thousands long.
  const stack: { input: ResourceInput; next: number }[] = [];
  const enter = (input: ResourceInput): void => {
    if (!entered.has(input)) stack.push({ input, next: 0 });
    entered.add(input);
  };
  for (const start of [...inputs.filter((each) => qualifiedKind(each) === 'Namespace'), ...inputs]) {
    enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { input } = top;
      const own = links.get(input) ?? [];
      const link = own[top.next++];
      if (link) {
        enter(link.target);
        continue;
      }
      for (const { target } of own.filter((each) => !ordered.has(each.target))) {
        input.reporter.say(
          'warning',
          input.root.keySpan,
          `Pulumi does not allow dependency cycles, so the dependency of ${describeFound(input)} on ${describeFound(target)} is omitted.`,
        );
      }
      ordered.set(
        input,
        own.filter(({ target }) => ordered.has(target)),
      );
      stack.pop();
    }
  }
  return ordered;
}
