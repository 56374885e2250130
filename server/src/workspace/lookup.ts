// The index as seen from one place. It can note what it was asked, so that an answer is known to be stale when that changes.
import { KIND_INFO } from '../catalog/kinds';
import { isDerived, type KubeObject } from '../model/objects';
import { fileNameOf } from '../text/uris';
import type { Bucket, Places } from './bucket';
import {
  ANY_NAMESPACE,
  keyPerKind,
  namespacedValues,
  type Found,
  type IndexKey,
  type ObjectLookup,
} from './object-lookup';
import type { Place } from './place';
import { scopesOf } from './scopes';

export interface Read {
  readonly key: IndexKey;
  readonly value: string;
  readonly version: number;
}

export interface Index extends Places {
  bucket(key: IndexKey, value: string): Bucket;
  /** The built object that stands for a written one; else the object itself. */
  applied(object: KubeObject): KubeObject;
}

const NONE: readonly KubeObject[] = [];

const isNamespaced = (kind: string): boolean => KIND_INFO.get(kind)?.namespaced === true;

export const byName = keyPerKind(({ kind, name }, namespace) => {
  if (!name) return [];
  return isNamespaced(kind) ? namespacedValues(namespace, name) : [name];
});

export class Lookup implements ObjectLookup {
  constructor(
    private readonly index: Index,
    private readonly place: Place,
    private readonly reads?: Read[],
    /** What a build makes of the namespaces that a file writes. */
    private readonly builtNamespaces?: ReadonlyMap<string | undefined, string | undefined>,
  ) {}

  private read(key: IndexKey, value: string): Bucket {
    const bucket = this.index.bucket(key, value);
    // Rules ask for the same few things in turn, so a short look back finds most repeats.
    if (this.reads && !this.reads.slice(-12).some((read) => read.key === key && read.value === value))
      this.reads.push({ key, value, version: bucket.version });
    return bucket;
  }

  findUnique(kind: string, name: string | undefined, namespace?: string): KubeObject | undefined {
    const found = this.findByName(kind, name, namespace);
    return found.length === 1 ? found[0] : undefined;
  }

  findByName(kind: string, name: string | undefined, namespace?: string): readonly KubeObject[] {
    if (!name) return NONE;
    return isNamespaced(kind)
      ? this.findNearestIn(byName(kind), this.builtNamespaces?.get(namespace) ?? namespace ?? '', name)
      : this.findNearest(byName(kind), name);
  }

  findNearest(key: IndexKey, value: string): readonly KubeObject[] {
    const [nearest] = this.findByDistance(key, value);
    return nearest?.objects ?? NONE;
  }

  findNearestIn(key: IndexKey, namespace: string, name: string): readonly KubeObject[] {
    // An unset namespace and `default` are taken for the same, and the one that is asked for goes first.
    const same = ['', 'default'].includes(namespace) ? [namespace, namespace ? '' : 'default'] : [namespace];
    const possible = namespace === 'default' ? same : [...same, namespace === '' ? ANY_NAMESPACE : ''];
    for (const scope of scopesOf(this.place).nearestFirst) {
      for (const tried of scope.distance === 'far' ? same : possible) {
        const objects = this.read(key, `${tried}/${name}`).select(scope, this.index);
        if (objects.length > 0) return objects;
      }
    }
    return NONE;
  }

  *findByDistance(key: IndexKey, value: string): Iterable<Found> {
    const bucket = this.read(key, value);
    for (const scope of scopesOf(this.place).nearestFirst) {
      const objects = bucket.select(scope, this.index);
      if (objects.length > 0) yield { distance: scope.distance, objects };
    }
  }

  exceeds(key: IndexKey, value: string, limit: number): boolean {
    const bucket = this.read(key, value);
    return (
      bucket.size > limit &&
      scopesOf(this.place).nearestFirst.some(
        (scope) => scope.distance !== 'far' && bucket.select(scope, this.index).length > limit,
      )
    );
  }

  findAppliedWith(key: IndexKey, value: string): readonly KubeObject[] {
    return this.read(key, value).select(scopesOf(this.place).appliedWith, this.index);
  }

  findDeployedWith(key: IndexKey, value: string): readonly KubeObject[] {
    return this.read(key, value).select(scopesOf(this.place).deployedWith, this.index);
  }

  findInCluster(key: IndexKey, value: string): readonly KubeObject[] {
    return this.read(key, value).select(scopesOf(this.place).cluster, this.index);
  }

  findNearestInCluster(key: IndexKey, value: string): readonly KubeObject[] {
    const { build, isOneCluster } = this.place;
    // The values of a chart are in no build, and yet may be installed with one.
    const isApplied = (object: KubeObject): boolean => build === undefined || isOneCluster || isDerived(object);
    const inCluster = this.findInCluster(key, value).filter(isApplied);
    if (inCluster.length < 2) return inCluster;
    for (const scope of scopesOf(this.place).nearestFirst) {
      const nearest = inCluster.filter((object) => scope.holds(this.index.placeOf(object)));
      if (nearest.length > 0) return nearest;
    }
    return inCluster;
  }

  isInOtherCluster(object: KubeObject): boolean {
    const { cluster, isSetAside, isOneCluster } = this.place;
    const other = this.index.placeOf(object);
    if (isOneCluster || isSetAside) return false;
    return other.isSetAside || (cluster !== undefined && other.cluster !== undefined && other.cluster !== cluster);
  }

  isInUnrelatedOverlay(object: KubeObject): boolean {
    const { cluster, build, uri, root, isOneCluster } = this.place;
    const other = this.index.placeOf(object);
    if (isOneCluster || cluster !== undefined || !other.isVariant || other.build === build) return false;
    // Overlays of one name, such as `wiki/east` and `backup/east`, go together.
    return !(build ?? uri)
      .slice(root.length)
      .split('/')
      .includes(fileNameOf(other.build ?? ''));
  }

  lookupFrom(object: KubeObject): ObjectLookup {
    const place = this.index.placeOf(this.index.applied(object));
    return place === this.place ? this : new Lookup(this.index, place, this.reads);
  }

  namespaceOf(object: KubeObject): string {
    const { namespace } = this.index.applied(object);
    return object.kindSpec?.namespaced === false
      ? ''
      : ((object.build ? undefined : this.builtNamespaces?.get(namespace)) ?? namespace ?? '');
  }
}
