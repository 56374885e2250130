// What the readers of each backup tool share.
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { readLabels, readSelector, satisfies, type Labels } from '../../model/selector';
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

export const backupBy = (tool: string, object: KubeObject, condition?: string): Backup => ({
  label: `${tool} ${object.kind} ${object.name ?? '?'}`,
  object,
  at: object.root,
  condition,
});

/** Undefined if they are unknown, as where a chart or an operator adds its own. */
export function labelsOfClaim(claim: KubeObject): Labels | undefined {
  const own = claim.declaredBy ? undefined : readLabels(claim.root.at('metadata.labels'));
  if (!own || !claim.owner || !isSetTemplate(claim)) return own;
  // A StatefulSet puts the labels of its selector on its claims.
  const added = readLabels(claim.owner.root.at('spec.selector.matchLabels'));
  return added && new Map([...own, ...added]);
}

/** Whether any selector matches any of the sets of labels. No selector matches all. Undefined if that is unknown. */
export function selects(selectors: readonly Field[], labelSets: readonly (Labels | undefined)[]): boolean | undefined {
  if (selectors.length === 0) return true;
  const verdicts = selectors.map(readSelector).flatMap((requirements) =>
    labelSets.map((labels) => {
      if (requirements?.length === 0) return true;
      return labels && requirements?.every((requirement) => satisfies(labels, requirement));
    }),
  );
  if (verdicts.includes(true)) return true;
  return verdicts.includes(undefined) ? undefined : false;
}

export const IF_SELECTED = 'if its selector matches';
export const IF_STARTED = 'if it is started by hand';
