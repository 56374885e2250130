// What the readers of each backup tool share.
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { BACKUP_RELEASE, type BACKUP_CHARTS } from '../../model/related-kinds';
import { readLabels, readSelector, satisfies, type Labels } from '../../model/selector';
import { everyRelated, WORKLOADS_BY_CLAIM } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { isSetTemplate } from '../claim-names';

export interface Backup {
  /** Such as `Velero Schedule daily`. */
  readonly label: string;
  /** The resource that sets it up, and the place in it. */
  readonly object: KubeObject;
  readonly at: Field;
  /** Set where the files do not settle it. The words follow the label, as in `if its selector matches`. */
  readonly condition?: string | undefined;
}

/** One claim in a cluster. A claim template stands for several. */
export interface BackupSubject {
  readonly claim: KubeObject;
  readonly name: string | undefined;
  readonly namespace: string;
  readonly lookup: ObjectLookup;
}

/** Undefined where the files do not settle it. */
export type Verdict = boolean | undefined;

export function allOf(verdicts: readonly Verdict[]): Verdict {
  if (verdicts.includes(false)) return false;
  return verdicts.includes(undefined) ? undefined : true;
}

export const not = (verdict: Verdict): Verdict => (verdict === undefined ? undefined : !verdict);
export const anyOf = (verdicts: readonly Verdict[]): Verdict => not(allOf(verdicts.map(not)));

/** A switch that is off unless it is written. */
export const isOn = (field: Field): Verdict => (field.isPlaceholder ? undefined : field.boolean === true);

/** Something that a backup needs, and the condition to name if the files do not settle it. */
export type Need = readonly [Verdict, string];

export const IF_SELECTED = 'if its selector matches';
export const IF_STARTED = 'if it is started by hand';
export const IF_MOUNTED = 'if a pod mounts the claim';
export const UNLESS_MARKED = 'unless a label or an annotation keeps the claim out';

export const notPaused = (pause: Field): Need => [not(isOn(pause)), 'unless it is paused'];

/** The backup with its first open condition, or nothing if one of its needs is not met. */
export function backupIf(backup: Backup, needs: readonly Need[]): Backup[] {
  if (needs.some(([verdict]) => verdict === false)) return [];
  return [{ ...backup, condition: needs.find(([verdict]) => verdict === undefined)?.[1] }];
}

export const backupBy = (tool: string, object: KubeObject): Backup => ({
  label: `${tool} ${object.kind} ${object.name ?? '?'}`,
  object,
  at: object.root,
});

const RELEASES = everyRelated(BACKUP_RELEASE);

/** The releases of a tool's chart in the claim's cluster. */
export const releasesOf = (chart: (typeof BACKUP_CHARTS)[number], lookup: ObjectLookup): KubeObject[] =>
  lookup.findInCluster(RELEASES, '').filter(({ name }) => name === chart);

/** A pod that mounts the claim. */
export interface Mount {
  readonly metadata: Field;
  readonly volume: string | undefined;
  /** False where a chart or an operator writes the pod, so that its labels and annotations are unknown. */
  readonly isKnown: boolean;
}

export function mountsOfClaim({ claim, name, namespace, lookup }: BackupSubject): Mount[] {
  const mountBy = (workload: KubeObject, volume: string | undefined): Mount => ({
    metadata: (podSpecOf(workload).parent ?? workload.root).get('metadata'),
    volume,
    isKnown: workload.declaredBy === undefined,
  });
  if (claim.owner) return [mountBy(claim.owner, claim.name)];
  const mounts = lookup.findNearestIn(WORKLOADS_BY_CLAIM, namespace, name ?? '').map((workload) => {
    const volumes = podSpecOf(workload).get('volumes').items;
    const volume = volumes.find((one) => one.at('persistentVolumeClaim.claimName').string === name);
    return mountBy(workload, volume?.get('name').string);
  });
  // What declares a claim also runs a pod for it.
  return mounts.length === 0 && claim.declaredBy ? [mountBy(claim, undefined)] : mounts;
}

const hasKey = (field: Field, prefix: string): boolean =>
  [...field.entries, ...field.items].some((inner) => inner.name.startsWith(prefix) || hasKey(inner, prefix));

/** Whether the values that declare a claim have such a label or annotation, which they may pass on to it. */
export const mayBeMarked = ({ declaredBy }: KubeObject, prefix: string): boolean =>
  declaredBy !== undefined && hasKey(declaredBy.root, prefix);

/** Undefined if they are unknown, as where a chart or an operator adds its own. */
export function labelsOfClaim(claim: KubeObject): Labels | undefined {
  const own = claim.declaredBy ? undefined : readLabels(claim.root.at('metadata.labels'));
  if (!own || !claim.owner || !isSetTemplate(claim)) return own;
  // A StatefulSet puts the labels of its selector on its claims.
  const added = readLabels(claim.owner.root.at('spec.selector.matchLabels'));
  return added && new Map([...own, ...added]);
}

/** Whether any of the selectors matches. A list with no selector matches all. */
export function selects(selectors: readonly Field[], labels: Labels | undefined): Verdict {
  if (selectors.length === 0) return true;
  return anyOf(
    selectors.map(readSelector).map((requirements) => {
      if (requirements?.length === 0) return true;
      return labels && requirements?.every((requirement) => satisfies(labels, requirement));
    }),
  );
}
