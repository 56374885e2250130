// A fix for a built or declared object is also proven on what comes out of the builds.
import { stepsTo } from '../../model/field-steps';
import type { Intent } from '../../model/edits';
import { isDerived, type KubeObject } from '../../model/objects';
import { topOf } from '../../model/written-fields';
import { finish } from '../../text/work';
import type { FileView } from '../../workspace/view';
import type { FileChange } from '../../workspace/workspace';
import { checkObject, type Finding } from '../findings';
import { meaningOf, type ValueChange } from './proof';
import { findingsFor } from '../object-findings';

export interface DerivedFix {
  readonly object: KubeObject;
  readonly finding: Finding;
  readonly intents: readonly Intent[];
}

const resourceOf = (object: KubeObject): KubeObject => object.owner ?? object;

const fingerprint = (object: KubeObject, changes?: readonly ValueChange[]): string =>
  `${object.build?.id} ${meaningOf(topOf(object.root).node, changes)}`;

function countErrors(objects: readonly KubeObject[], file: FileView): number {
  return objects.flatMap((object) => checkObject(object, file)).filter(({ severity }) => severity === 'error').length;
}

/**
 * Undefined unless each fix changes its object as intended, and no unrelated object changes. Otherwise the labels of
 * the builds in which the same resource changes although it does not have the finding there.
 */
export function otherBuildsChanged(
  file: FileView,
  texts: readonly FileChange[],
  fixes: readonly DerivedFix[],
): string[] | undefined {
  const { workspace } = file;
  const { change } = finish(workspace.apply(texts));
  const before = change.removed.filter(isDerived);
  const after = change.added.filter(isDerived);
  const results = new Set(after.map((object) => fingerprint(object)));

  const keyOf = (object: KubeObject, { rule, span }: Finding): string =>
    JSON.stringify([rule.code, workspace.locate(object, span)]);
  const byFinding = new Map(fixes.map((fix) => [keyOf(fix.object, fix.finding), fix]));
  const subjects = new Set(fixes.map(({ object }) => resourceOf(object)));
  // A resource may have several of the findings, and those of its claim templates.
  const repaired = new Map<KubeObject, ValueChange[]>();
  for (const object of before) {
    for (const finding of findingsFor(file)(workspace, object).value) {
      const changes = byFinding
        .get(keyOf(object, finding))
        ?.intents.map(({ field, value }) => ({ steps: stepsTo(field), value }));
      if (changes) repaired.set(resourceOf(object), [...(repaired.get(resourceOf(object)) ?? []), ...changes]);
    }
  }
  const isRepaired = ({ object }: DerivedFix): boolean =>
    repaired.has(resourceOf(object)) && results.has(fingerprint(object, repaired.get(resourceOf(object))));
  if (!fixes.every(isRepaired) || countErrors(after, file) > countErrors(before, file)) return undefined;

  const others = before.filter(
    (object) =>
      !subjects.has(resourceOf(object)) && !repaired.has(resourceOf(object)) && !results.has(fingerprint(object)),
  );
  const isVariant = (other: KubeObject): boolean =>
    fixes.some(({ object }) => object.chunk === other.chunk && object.build?.id !== other.build?.id);
  return others.every(isVariant) ? [...new Set(others.flatMap(({ build }) => build?.label ?? []))].sort() : undefined;
}
