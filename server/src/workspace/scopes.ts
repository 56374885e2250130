// Which objects an object can mean, from the nearest to the farthest.
import type { Distance } from './object-lookup';
import type { Place } from './place';

export interface Scope {
  /** Two scopes with one id hold the same places, so they can share results. */
  readonly id: string;
  readonly distance: Distance;
  readonly holds: (other: Place) => boolean;
  /** A shortcut: each of its places carries one of these labels. */
  readonly labels?: readonly string[];
}

export interface Scopes {
  readonly nearestFirst: readonly Scope[];
  /** What is applied whenever this place is: its build, or else its folder. */
  readonly appliedWith: Scope;
  /** What is known to reach its cluster: that of Flux or Argo CD, or else `appliedWith`. */
  readonly deployedWith: Scope;
  /** That, and where no deployer says more, all that is no alternative to it. */
  readonly cluster: Scope;
}

export function labelsOf({ uri, inProject, folder, environment, build }: Place): string[] {
  if (!inProject) return [uri];
  return [uri, `folder ${folder}`, `environment ${environment}`, ...(build === undefined ? [] : [`build ${build}`])];
}

/** Overlays and environments are alternatives: at most one of them reaches a cluster. */
function areAlternatives(one: Place, other: Place): boolean {
  if (one.build !== undefined && one.build === other.build) return false;
  if (one.environment && other.environment) return one.environment !== other.environment;
  return one.isVariant && other.isVariant;
}

const fileScope = ({ uri, build }: Place): Scope => ({
  id: `file ${build} ${uri}`,
  distance: 'file',
  labels: [uri],
  holds: (other) => other.uri === uri && other.build === build,
});

const buildScope = (build: string): Scope => ({
  id: `build ${build}`,
  distance: 'near',
  labels: [`build ${build}`],
  holds: (other) => other.build === build,
});

function nearestFirst(place: Place): Scope[] {
  const { folder, root, environment, isDump, kinds, build } = place;
  const viewpoint = `${place.isVariant && build} ${environment}`;
  const isCompatible = (other: Place): boolean => other.inProject && !areAlternatives(place, other);
  const scopes = [fileScope(place), ...(build === undefined ? [] : [buildScope(build)])];
  scopes.push({
    id: `folder ${isDump} ${kinds} ${viewpoint}/${folder}`,
    distance: 'near',
    labels: [`folder ${folder}`],
    // A dump belongs to its own cluster. Only a file of other kinds, right beside it, can be the rest of it.
    holds: (other) =>
      other.folder === folder && isCompatible(other) && (!(isDump || other.isDump) || (kinds & other.kinds) === 0),
  });
  if (place.isOneCluster) return [fileScope(place), { id: 'cluster', distance: 'near', holds: () => true }];
  if (isDump) return scopes;
  const labels = environment ? [`environment ${environment}`, 'environment '] : undefined;
  const holds = (other: Place): boolean => !other.isDump && isCompatible(other);
  if (root)
    scopes.push({
      id: `root ${viewpoint}/${root}`,
      distance: 'far',
      labels,
      holds: (other) => other.root === root && holds(other),
    });
  return [...scopes, { id: `workspace ${viewpoint}`, distance: 'far', labels, holds }];
}

function appliedWith(place: Place): Scope {
  const { folder, environment, build } = place;
  if (build !== undefined) return buildScope(build);
  if (place.isDump || !place.inProject) return fileScope(place);
  const holds = (other: Place): boolean =>
    other.folder === folder &&
    other.inProject &&
    !other.isDump &&
    other.build === undefined &&
    !areAlternatives(place, other);
  return { id: `applied ${environment}/${folder}`, distance: 'near', labels: [`folder ${folder}`], holds };
}

function deployedWith(place: Place): Scope {
  const { cluster } = place;
  if (cluster === undefined || place.isSetAside) return appliedWith(place);
  return {
    id: `cluster ${cluster}`,
    distance: 'far',
    holds: (other) => other.cluster === cluster && !other.isSetAside,
  };
}

function clusterScope(place: Place): Scope {
  const { build, folder, cluster, isSetAside, isOneCluster } = place;
  if (!isOneCluster && (cluster !== undefined || isSetAside)) return deployedWith(place);
  const farthest = nearestFirst(place).at(-1) ?? fileScope(place);
  // A file that lies beside those of a build, and is in none, has been left out.
  const isLeftOut = (other: Place): boolean =>
    build !== undefined && other.build === undefined && other.folder === folder;
  return {
    ...farthest,
    id: `cluster of ${build === undefined ? '' : folder} ${place.isDump && place.uri} ${farthest.id}`,
    labels: undefined,
    holds: (other) => other === place || (farthest.holds(other) && !other.isSetAside && !isLeftOut(other)),
  };
}

const known = new WeakMap<Place, Scopes>();

export function scopesOf(place: Place): Scopes {
  const scopes = known.get(place) ?? {
    nearestFirst: nearestFirst(place),
    appliedWith: appliedWith(place),
    deployedWith: deployedWith(place),
    cluster: clusterScope(place),
  };
  known.set(place, scopes);
  return scopes;
}
