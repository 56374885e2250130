// Which converted objects must exist before which, and an order that honours it.
import type { Member, Scalar } from './model';
import type { ResourceInput } from './read/draft';
import { describe } from './read/sources';
import { textAt, valueAt } from './read/values';

export interface Link {
  readonly target: ResourceInput;
  readonly through: Scalar;
}

const CLAIM = 'PersistentVolumeClaim';
const VOLUME_SPEC = { storageClassName: 'StorageClass', volumeAttributesClassName: 'VolumeAttributesClass' };
const under = (prefix: string, fields: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(fields).map(([path, kind]) => [`${prefix}.${path}`, kind]));

/** By kind: the paths that hold the name of another object, and its kind. */
const NAMES: Record<string, Record<string, string> | undefined> = {
  PersistentVolumeClaim: under('spec', { ...VOLUME_SPEC, volumeName: 'PersistentVolume' }),
  PersistentVolume: under('spec', { ...VOLUME_SPEC, 'csi.driver': 'CSIDriver' }),
  StorageClass: { provisioner: 'CSIDriver' },
  VolumeAttachment: under('spec', {
    attacher: 'CSIDriver',
    nodeName: 'CSINode',
    'source.persistentVolumeName': 'PersistentVolume',
  }),
  CSIStorageCapacity: { storageClassName: 'StorageClass' },
  VolumeAttributesClass: { driverName: 'CSIDriver' },
  VolumeSnapshot: under('spec', {
    volumeSnapshotClassName: 'VolumeSnapshotClass',
    'source.persistentVolumeClaimName': CLAIM,
    'source.volumeSnapshotContentName': 'VolumeSnapshotContent',
  }),
  VolumeSnapshotContent: under('spec', { driver: 'CSIDriver', volumeSnapshotClassName: 'VolumeSnapshotClass' }),
  VolumeSnapshotClass: { driver: 'CSIDriver' },
};

// Pulumi waits for a claim to be bound, so the volume that is reserved for it has to come first, not after.
const RESERVED_FOR: Record<string, readonly [path: string, kind: string] | undefined> = {
  PersistentVolume: ['spec.claimRef', CLAIM],
  VolumeSnapshotContent: ['spec.volumeSnapshotRef', 'VolumeSnapshot'],
};
const SOURCE_GROUPS = new Map([
  [CLAIM, undefined],
  ['VolumeSnapshot', 'snapshot.storage.k8s.io'],
]);
const NAMESPACED = new Set([CLAIM, 'VolumeSnapshot', 'CSIStorageCapacity']);

const addressOf = (kind: string, name: unknown, namespace = 'default'): string =>
  JSON.stringify([kind, name, NAMESPACED.has(kind) ? namespace : '']);

function* referencesIn({
  kind,
  inputs,
  namespace,
  patch,
}: ResourceInput): Generator<readonly [kind: string, name: Scalar, namespace: string | undefined]> {
  function* at(
    members: readonly Member[],
    path: readonly string[],
    target: string,
    where = namespace,
  ): ReturnType<typeof referencesIn> {
    const name = valueAt(members, path);
    if (name?.kind === 'scalar') yield [target, name, where];
  }
  if (patch) yield* at(inputs, ['metadata', 'name'], kind);
  for (const [path, target] of Object.entries(NAMES[kind] ?? {})) yield* at(inputs, path.split('.'), target);
  if (kind === CLAIM || kind === 'PersistentVolume')
    yield* at(inputs, ['metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class'], 'StorageClass');
  for (const key of kind === CLAIM ? ['dataSource', 'dataSourceRef'] : []) {
    const source = textAt(inputs, `spec.${key}.kind`) ?? '';
    if (!SOURCE_GROUPS.has(source) || SOURCE_GROUPS.get(source) !== textAt(inputs, `spec.${key}.apiGroup`)) continue;
    yield* at(inputs, ['spec', key, 'name'], source, textAt(inputs, `spec.${key}.namespace`));
  }
  const drivers = valueAt(inputs, ['spec', 'drivers']);
  for (const { value } of drivers?.kind === 'list' ? drivers.members : [])
    if (value.kind === 'map') yield* at(value.members, ['name'], 'CSIDriver');
}

function findLinks(drafts: readonly ResourceInput[]): Map<ResourceInput, Link[]> {
  const byAddress = new Map(
    drafts
      .filter(({ patch, name }) => !patch && name)
      .map((each) => [addressOf(each.kind, each.name, each.namespace), each]),
  );
  const links = new Map<ResourceInput, Link[]>(drafts.map((each) => [each, []]));
  const link = (from: ResourceInput, target: ResourceInput | undefined, through: Scalar): void => {
    const own = links.get(from) ?? [];
    if (target && target !== from && !own.some((known) => known.target === target)) own.push({ target, through });
  };
  for (const each of drafts) {
    for (const [kind, name, namespace] of referencesIn(each))
      link(each, byAddress.get(addressOf(kind, name.value, namespace)), name);
  }
  for (const each of drafts) {
    const [path, kind] = RESERVED_FOR[each.kind] ?? [];
    const user =
      kind &&
      byAddress.get(addressOf(kind, textAt(each.inputs, `${path}.name`), textAt(each.inputs, `${path}.namespace`)));
    const name = user && valueAt(user.inputs, ['metadata', 'name']);
    if (user && name && name.kind === 'scalar') link(user, each, name);
  }
  return links;
}

/** The objects in written order, except that each follows what it depends on. */
export function inDependencyOrder(drafts: readonly ResourceInput[]): Map<ResourceInput, Link[]> {
  const links = findLinks(drafts);
  const ordered = new Map<ResourceInput, Link[]>();
  const entered = new Set<ResourceInput>();
  // A stack of our own, since a chain of clones may be thousands long.
  const stack: { draft: ResourceInput; next: number }[] = [];
  const enter = (draft: ResourceInput): void => {
    if (!entered.has(draft)) stack.push({ draft, next: 0 });
    entered.add(draft);
  };
  for (const start of drafts) {
    enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { draft } = top;
      const own = links.get(draft) ?? [];
      const link = own[top.next++];
      if (link) {
        enter(link.target);
        continue;
      }
      for (const { target } of own.filter((each) => !ordered.has(each.target))) {
        const circle = `${describe(draft)} and ${describe(target)} need each other, directly or through others`;
        draft.reporter.say(
          'warning',
          draft.root.keySpan,
          `${circle}. Pulumi allows no circle, so the first does not wait for the second.`,
        );
      }
      ordered.set(
        draft,
        own.filter(({ target }) => ordered.has(target)),
      );
      stack.pop();
    }
  }
  return ordered;
}
