// The volumes of one class, arranged so that a claim finds the few that matter without trying them all.
import { isReliable } from '../../model/certainty';
import type { KubeObject } from '../../model/objects';
import { satisfies, type Requirement } from '../../model/selector';
import { addTo } from '../../text/lists';
import { volumeTerms, type ClaimTerms, type VolumeTerms } from '../../model/binding-spec';

/** How many volumes of one sort are ever tried for a claim. */
export const MAX_CANDIDATES = 10;
/** How many volumes a selector may turn down before the answer is left unknown. No index serves every selector. */
export const MAX_SELECTOR_MISSES = 500;

const nanosOf = ({ size }: ClaimTerms | VolumeTerms): bigint => size?.nanos ?? 0n;
const isSelected = ({ labels }: VolumeTerms, selector: readonly Requirement[]): boolean =>
  labels !== undefined && selector.every((requirement) => satisfies(labels, requirement));

function firstBigEnough(volumes: readonly VolumeTerms[], claim: ClaimTerms): number {
  let low = 0;
  let high = volumes.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (nanosOf(volumes[middle] as VolumeTerms) < nanosOf(claim)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Undefined where the search was given up. */
function smallestIn(volumes: readonly VolumeTerms[], claim: ClaimTerms): VolumeTerms[] | undefined {
  const from = firstBigEnough(volumes, claim);
  const found: VolumeTerms[] = [];
  for (const volume of volumes.slice(from, from + MAX_SELECTOR_MISSES)) {
    if (found.length === MAX_CANDIDATES || nanosOf(volume) > nanosOf(found[0] ?? volume)) break;
    if (isSelected(volume, claim.selector ?? [])) found.push(volume);
  }
  return found.length > 0 || from + MAX_SELECTOR_MISSES >= volumes.length ? found : undefined;
}

const joined = (lists: readonly (VolumeTerms[] | undefined)[]): VolumeTerms[] | undefined =>
  lists.includes(undefined) ? undefined : lists.flatMap((list) => list ?? []);

/** Volumes that differ only in size and labels, smallest first. */
class VolumesBySize {
  private byLabel: Map<string, VolumeTerms[]> | undefined;

  constructor(readonly volumes: readonly VolumeTerms[]) {}

  private labelled(label: string): readonly VolumeTerms[] {
    if (!this.byLabel) {
      this.byLabel = new Map();
      for (const volume of this.volumes) {
        for (const [key, value] of volume.labels ?? [])
          for (const entry of [key, `${key}=${value}`]) addTo(this.byLabel, entry, volume);
      }
    }
    return this.byLabel.get(label) ?? [];
  }

  /** Short lists that between them hold all that the selector picks. */
  private narrowed(selector: readonly Requirement[]): (readonly VolumeTerms[])[] {
    const total = (lists: readonly (readonly unknown[])[]): number => lists.reduce((sum, list) => sum + list.length, 0);
    let best = [this.volumes];
    for (const { key, operator, values } of selector) {
      if (operator !== 'In' && operator !== 'Exists') continue;
      const lists = operator === 'In' ? values.map((value) => this.labelled(`${key}=${value}`)) : [this.labelled(key)];
      if (total(lists) < total(best)) best = lists;
    }
    return best;
  }

  /** The smallest volumes that are big enough and that the selector picks. */
  fitting(claim: ClaimTerms): VolumeTerms[] | undefined {
    return joined(this.narrowed(claim.selector ?? []).map((volumes) => smallestIn(volumes, claim)));
  }

  /** Those that come closest in size, among the selected and among all. */
  closest(claim: ClaimTerms): VolumeTerms[] {
    const lists = [...this.narrowed(claim.selector ?? []).slice(0, MAX_CANDIDATES), this.volumes];
    return lists.flatMap((volumes) => volumes[firstBigEnough(volumes, claim)] ?? volumes.at(-1) ?? []);
  }
}

const groupKey = ({ volumeMode, attributesClass }: ClaimTerms | VolumeTerms): string =>
  `${volumeMode} ${attributesClass}`;

export class VolumeIndex {
  private static readonly known = new WeakMap<readonly KubeObject[], VolumeIndex>();
  /** By volume mode and attributes class; within those, one group for each set of access modes. */
  private readonly groups = new Map<string, VolumesBySize[]>();
  private readonly firstGroups: VolumesBySize[] = [];
  /** Reserved or being deleted. */
  readonly taken: KubeObject[] = [];
  /** With a value that is not known yet. */
  readonly unsure: KubeObject[] = [];

  static of(volumes: readonly KubeObject[]): VolumeIndex {
    const index = VolumeIndex.known.get(volumes) ?? new VolumeIndex(volumes);
    VolumeIndex.known.set(volumes, index);
    return index;
  }

  private constructor(volumes: readonly KubeObject[]) {
    const alike = new Map<string, VolumeTerms[]>();
    for (const volume of volumes) {
      const terms = volumeTerms(volume);
      const claimRef = volume.root.at('spec.claimRef');
      const { size, modes, volumeMode, attributesClass, labels } = terms;
      if (!isReliable(volume) || (!claimRef.absent && claimRef.get('name').text === undefined))
        this.unsure.push(volume);
      else if (claimRef.present || terms.deleting) this.taken.push(volume);
      else if ([size, modes, volumeMode, attributesClass, labels].includes(undefined)) this.unsure.push(volume);
      else addTo(alike, `${modes?.join()} ${groupKey(terms)}`, terms);
    }
    for (const group of alike.values()) {
      const bySize = new VolumesBySize(group.sort((a, b) => Number(nanosOf(a) - nanosOf(b))));
      addTo(this.groups, groupKey(group[0] as VolumeTerms), bySize);
      if (this.firstGroups.length < MAX_CANDIDATES) this.firstGroups.push(bySize);
    }
  }

  /** A few free volumes that pass every check, the binder's choice among them. Undefined where the search was given up. */
  fitting(claim: ClaimTerms): KubeObject[] | undefined {
    const offersModes = ({ volumes: [first] }: VolumesBySize): boolean =>
      claim.modes?.every((mode) => first?.modes?.includes(mode)) ?? false;
    return joined(
      (this.groups.get(groupKey(claim)) ?? []).filter(offersModes).map((bySize) => bySize.fitting(claim)),
    )?.map(({ object }) => object);
  }

  /** A few free volumes that fail the fewest checks. */
  closest(claim: ClaimTerms): KubeObject[] {
    const groups = new Set([...(this.groups.get(groupKey(claim)) ?? []), ...this.firstGroups]);
    return [...groups].flatMap((bySize) => bySize.closest(claim).map(({ object }) => object));
  }
}
