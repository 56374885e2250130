// What claims request, added up.
import { inBinaryUnits, Quantity } from '../catalog/quantity';
import { hasDoubt } from '../model/certainty';
import { addTo } from '../text/lists';
import { CLAIM } from '../workspace/keys';
import type { Workspace } from '../workspace/workspace';
import { compareNames, type InventoryItem } from './items';

export interface Sum {
  readonly claims: number;
  /** The sum of the sizes that are known, such as `1.5Ti`, and the same in bytes. */
  readonly size: string;
  readonly bytes: number;
  /** How many claims have a size that is unknown or invalid. */
  readonly unknownSizes: number;
}

export interface Total extends Sum {
  readonly by: 'cluster' | 'namespace' | 'class';
  readonly cluster: string | null;
  /** That of the namespace or class. Empty for claims that ask for no class; null where it is unknown. */
  readonly name: string | null;
}

function nanosOf({ size }: InventoryItem): bigint | undefined {
  const quantity = Quantity.parse(size ?? '');
  return quantity instanceof Quantity && quantity.nanos > 0n ? quantity.nanos : undefined;
}

export function sumOf(claims: readonly InventoryItem[]): Sum {
  const sizes = claims.flatMap((claim) => nanosOf(claim) ?? []);
  const nanos = sizes.reduce((sum, size) => sum + size, 0n);
  const unknownSizes = claims.length - sizes.length;
  return { claims: claims.length, size: inBinaryUnits(nanos), bytes: Number(nanos / 10n ** 9n), unknownSizes };
}

/** The items that share a key, in the order in which the keys first appear. */
export function groupsOf(
  items: readonly InventoryItem[],
  keyOf: (item: InventoryItem) => string | null,
): [InventoryItem, ...InventoryItem[]][] {
  const groups = new Map<string | null, InventoryItem[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return [...groups.values()] as [InventoryItem, ...InventoryItem[]][];
}

/** For each cluster: its own total, then that of each namespace and of each class, the largest first. */
export function totalsOf(items: readonly InventoryItem[]): Total[] {
  const counted = items.filter(({ kind, isDeployed }) => kind === CLAIM && isDeployed);
  return groupsOf(counted, ({ cluster }) => cluster.id)
    .sort(([one], [other]) => compareNames(one.cluster.label, other.cluster.label))
    .flatMap((claims): Total[] => {
      const cluster = claims[0].cluster.label || null;
      const totalsBy = (by: Total['by'], nameOf: (item: InventoryItem) => string | null): Total[] =>
        groupsOf(claims, nameOf)
          .map((group) => ({ by, cluster, name: nameOf(group[0]), ...sumOf(group) }))
          .sort((one, other) => other.bytes - one.bytes);
      return [
        ...totalsBy('cluster', () => cluster),
        ...totalsBy('namespace', ({ namespace }) => namespace),
        ...totalsBy('class', ({ storageClass }) => storageClass),
      ];
    });
}

/** Those to which the files give a value, as they are applied. A chart's own values only repeat its templates. */
export function countStorageObjects(workspace: Workspace, uris: readonly string[]): number {
  const objects = uris.flatMap((uri) => workspace.objectsFrom(uri));
  return new Set(objects.filter((object) => object.role === 'storage' && !hasDoubt(object, 'not-installed'))).size;
}
