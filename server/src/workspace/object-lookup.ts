import type { KubeObject } from '../model/objects';

/** A way to look objects up, such as attachments by their volume. Declare each once, with `type IndexKey`. */
export interface IndexKey {
  readonly kinds: readonly string[];
  /** `namespace` is where the object ends up; empty if that is left open. */
  readonly valuesOf: (object: KubeObject, namespace: string) => readonly string[];
}

/** `near` is the same kustomization or folder; `far` is the rest of the workspace. */
export type Distance = 'file' | 'near' | 'far';

export interface Found {
  readonly distance: Distance;
  readonly objects: readonly KubeObject[];
}

/**
 * The objects that one file's objects can mean. Patches and claim templates are not among them.
 * A long result is the same array until it changes, so what is derived from it can be kept in a WeakMap.
 */
export interface ObjectLookup {
  /** The one object of this name in the nearest scope that has any. Undefined if absent or ambiguous. */
  findUnique(kind: string, name: string | undefined, namespace?: string): KubeObject | undefined;
  /** Every object of this name in the nearest scope that has any. */
  findByName(kind: string, name: string | undefined, namespace?: string): readonly KubeObject[];
  /** All objects with this value, from the nearest scope that has any. */
  findNearest(key: IndexKey, value: string): readonly KubeObject[];
  /** `matching` for a key whose values come from `namespacedValues`. An open namespace fits any other that is near. */
  findNearestIn(key: IndexKey, namespace: string, name: string): readonly KubeObject[];
  /** The objects with this value in each scope that has any, nearest first. Farther scopes may repeat nearer objects. */
  findByDistance(key: IndexKey, value: string): Iterable<Found>;
  /** The objects with this value that are applied whenever this file is, its own included. Use it to find conflicts. */
  findAppliedWith(key: IndexKey, value: string): readonly KubeObject[];
  /** Those, and the ones that Flux or Argo CD applies to the same cluster. */
  findDeployedWith(key: IndexKey, value: string): readonly KubeObject[];
  /** Those, and where no deployer says which cluster this goes to, all that may go to the same. */
  findInCluster(key: IndexKey, value: string): readonly KubeObject[];
  /** `findNearest` among those of `findInCluster`. What is built does not see a file that is in no build. */
  findNearestInCluster(key: IndexKey, value: string): readonly KubeObject[];
  /** Whether the files show that an object goes to another cluster than this one, or to none. */
  isInOtherCluster(object: KubeObject): boolean;
  /** Whether an object comes from one of several overlays, and nothing says that this place goes with that one. */
  isInUnrelatedOverlay(object: KubeObject): boolean;
  /** Whether more than `limit` objects that are not far have this value. */
  exceeds(key: IndexKey, value: string, limit: number): boolean;
  /** The neighbours of another object, to follow a chain from where that one is written. */
  lookupFrom(object: KubeObject): ObjectLookup;
  /** Where an object ends up, a kustomization's namespace included. Empty if that is left to whoever applies it. */
  namespaceOf(object: KubeObject): string;
}

export const ANY_NAMESPACE = '*';

export const namespacedValues = (namespace: string, name: string): string[] => [
  `${namespace}/${name}`,
  `${ANY_NAMESPACE}/${name}`,
];

/** A key for each kind. */
export function keyPerKind(valuesOf: IndexKey['valuesOf']): (kind: string) => IndexKey {
  const keys = new Map<string, IndexKey>();
  return (kind) => {
    const key = keys.get(kind) ?? { kinds: [kind], valuesOf };
    keys.set(kind, key);
    return key;
  };
}

/** Every object of a kind, under the empty value. */
export const everyOf = keyPerKind(() => ['']);
