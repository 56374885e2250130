// Which files a file's objects can mean, from the nearest to the farthest.
import type { IndexedFile } from './indexed-file';
import type { Distance } from './neighbours';

export interface Scope {
  /** Two scopes with one id hold the same files, so they can share results. */
  readonly id: string;
  readonly distance: Distance;
  readonly holds: (other: IndexedFile) => boolean;
  /** A shortcut: each of its files carries one of these labels. */
  readonly labels?: readonly string[];
}

export function labelsOf({ uri, onDisk, folder, environment, placement }: IndexedFile): string[] {
  if (!onDisk) return [uri];
  const kustomizations = [...placement.listedBy.map((lister) => `list ${lister}`), ...Array.from(placement.builds, (build) => `build ${build}`)];
  return [uri, `folder ${folder}`, `environment ${environment}`, ...kustomizations];
}

/** Overlays and environments are alternatives: at most one of them reaches a cluster. */
function areAlternatives(one: IndexedFile, other: IndexedFile): boolean {
  if (one.environment && other.environment) return one.environment !== other.environment;
  return one.placement.variant && other.placement.variant;
}

function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  if (one.size > other.size) return overlap(other, one);
  for (const member of one) if (other.has(member)) return true;
  return false;
}

// A set of builds can be long, and files share it, so it goes by a number.
const numbers = new WeakMap<object, number>();
let lastNumber = 0;
function numberOf(shared: object): number {
  if (!numbers.has(shared)) numbers.set(shared, ++lastNumber);
  return numbers.get(shared) ?? 0;
}

const ownScope = (file: IndexedFile): Scope => ({ id: file.uri, distance: 'file', labels: [file.uri], holds: (other) => other === file });

function kustomizationScopes({ placement }: IndexedFile): Scope[] {
  const { listedBy, builds } = placement;
  if (listedBy.length === 0) return [];
  const listers = new Set(listedBy);
  return [
    {
      id: `list ${numberOf(placement)}`,
      distance: 'near',
      labels: listedBy.map((lister) => `list ${lister}`),
      holds: (other) => other.placement.listedBy.some((lister) => listers.has(lister)),
    },
    {
      id: `build ${numberOf(builds)}`,
      distance: 'near',
      labels: Array.from(builds, (build) => `build ${build}`),
      holds: (other) => overlap(builds, other.placement.builds),
    },
  ];
}

export function scopesOf(file: IndexedFile): Scope[] {
  const { folder, root, environment, isDump, kinds } = file;
  const outlook = `${file.placement.variant} ${environment}`;
  const isCompatible = (other: IndexedFile): boolean => other.onDisk && !areAlternatives(file, other);
  const scopes = [ownScope(file), ...kustomizationScopes(file)];
  scopes.push({
    id: `folder ${isDump} ${kinds} ${outlook}/${folder}`,
    distance: 'near',
    labels: [`folder ${folder}`],
    // A dump belongs to its own cluster. Only a file of other kinds, right beside it, can be the rest of it.
    holds: (other) => other.folder === folder && isCompatible(other) && (!(isDump || other.isDump) || (kinds & other.kinds) === 0),
  });
  if (isDump) return scopes;
  const labels = environment ? [`environment ${environment}`, 'environment '] : undefined;
  const holds = (other: IndexedFile): boolean => !other.isDump && isCompatible(other);
  if (root) scopes.push({ id: `root ${outlook}/${root}`, distance: 'far', labels, holds: (other) => other.root === root && holds(other) });
  return [...scopes, { id: `workspace ${outlook}`, distance: 'far', labels, holds }];
}

/** The files that are applied whenever this one is: what all its builds include, or else its folder. */
export function companyOf(file: IndexedFile): Scope {
  const { folder, environment, placement } = file;
  const [firstBuild] = placement.builds;
  if (firstBuild !== undefined) {
    const holds = ({ placement: { builds } }: IndexedFile): boolean =>
      builds === placement.builds || (builds.size >= placement.builds.size && [...placement.builds].every((build) => builds.has(build)));
    return { id: `company ${numberOf(placement.builds)}`, distance: 'near', labels: [`build ${firstBuild}`], holds };
  }
  if (file.isDump || !file.onDisk) return ownScope(file);
  const holds = (other: IndexedFile): boolean =>
    other.folder === folder && other.onDisk && !other.isDump && other.placement.builds.size === 0 && !areAlternatives(file, other);
  return { id: `company ${environment}/${folder}`, distance: 'near', labels: [`folder ${folder}`], holds };
}
