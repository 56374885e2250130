import { declarationOf } from '../derive/declarations/declaration';
import type { Workspace } from '../workspace/workspace';
import { Quantity } from '../catalog/quantity';
import { CLAIM } from '../workspace/keys';
import type { InventoryItem } from './items';

export interface ClassTotal {
  /** Empty for claims that ask for no class; null where it is unknown. */
  readonly storageClass: string | null;
  readonly claims: number;
  /** The sum of the sizes that are known, such as `1.5Ti`. */
  readonly size: string;
  /** How many claims have a size that is unknown or invalid. */
  readonly unknownSizes: number;
}

const UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

function inBinaryUnits(bytes: number): string {
  const power = UNITS.findLastIndex((_, index) => index === 0 || bytes >= 1024 ** index);
  return `${Number((bytes / 1024 ** power).toFixed(2))}${UNITS[power]}`;
}

/** What the claims request of each class. */
export function totalsByClass(items: readonly InventoryItem[]): ClassTotal[] {
  const sums = new Map<string | null, { claims: number; nanos: bigint; unknownSizes: number }>();
  for (const { storageClass, size } of items.filter(({ kind }) => kind === CLAIM)) {
    const sum = sums.get(storageClass) ?? { claims: 0, nanos: 0n, unknownSizes: 0 };
    const quantity = Quantity.parse(size ?? '');
    sum.claims++;
    if (quantity instanceof Quantity && quantity.nanos > 0n) sum.nanos += quantity.nanos;
    else sum.unknownSizes++;
    sums.set(storageClass, sum);
  }
  return [...sums]
    .sort(([, one], [, other]) => Number(other.nanos - one.nanos))
    .map(([storageClass, { claims, nanos, unknownSizes }]) => ({
      storageClass,
      claims,
      size: inBinaryUnits(Number(nanos / 10n ** 9n)),
      unknownSizes,
    }));
}

/** Those to which the files give a value, as they are applied. A chart's own values only repeat its templates. */
export function countStorageObjects(workspace: Workspace, uris: readonly string[]): number {
  const objects = uris.flatMap((uri) => workspace.objectsFrom(uri));
  return new Set(objects.filter((object) => object.role === 'storage' && !declarationOf(object)?.isUninstalled)).size;
}
