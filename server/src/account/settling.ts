// The last steps of an account, which look at finished outcomes.
import { isSuperseded } from '../derive/declarations/declaration';
import { hasDoubt } from '../model/certainty';
import { CLAIM } from '../workspace/keys';
import { hasSameValues } from './content';
import { losesData, manifestOf, objectOf, type Outcome } from './outcome';
import { groupBy } from './pairing';
import type { Comparison } from './sides';

/** A values file that is read alone says less than the release that installs it. */
function isInstalledElsewhere(outcome: Outcome, { earlier, current }: Comparison): boolean {
  const object = objectOf(outcome);
  if (!hasDoubt(object, 'not-installed')) return false;
  return isSuperseded(object, (outcome.before ? earlier : current).objectsFrom(object.chunk.uri));
}

/** A manifest that the edit makes invalid is refused too. What was wrong with it before is no fault of the edit. */
function withNewMistakes(outcome: Outcome, { mistakesOf }: Comparison): Outcome {
  const { action, before, isDump } = outcome;
  const manifest = manifestOf(outcome);
  const isEdited = action === 'unchanged' && !isDump && !hasSameValues(before?.root.node, outcome.after?.root.node);
  if (!manifest || (action !== 'created' && action !== 'updated' && !isEdited)) return outcome;
  const all = mistakesOf(manifest);
  const old = all.length > 0 && before && !isDump ? mistakesOf(before.owner ?? before) : [];
  const mistakes = all.filter(({ code, path }) => !old.some((one) => one.code === code && one.path === path));
  return mistakes.length > 0 ? { ...outcome, action: 'refused', mistakes } : outcome;
}

function gravityOf(outcome: Outcome): number {
  if (losesData(outcome)) return 4;
  if (outcome.action === 'refused') return 3;
  if (outcome.action === 'created') return 0;
  return outcome.action === 'unchanged' ? 1 : 2;
}

/** A claim of a StatefulSet may also have a manifest of its own. The graver of its two outcomes holds. */
function withoutDoubles(outcomes: readonly Outcome[]): Outcome[] {
  const named = outcomes.filter((outcome) => objectOf(outcome).kind === CLAIM && objectOf(outcome).namespace);
  const keyOf = (outcome: Outcome): string =>
    `${outcome.cluster} ${objectOf(outcome).namespace}/${objectOf(outcome).name}`;
  const doubles = new Set<Outcome>();
  for (const [one, other, third] of groupBy(named, keyOf).values()) {
    if (!one || !other || third || !objectOf(one).owner === !objectOf(other).owner) continue;
    doubles.add(gravityOf(one) < gravityOf(other) ? one : other);
  }
  return outcomes.filter((outcome) => !doubles.has(outcome));
}

export function settled(outcomes: readonly Outcome[], comparison: Comparison): Outcome[] {
  const real = outcomes.filter((outcome) => !isInstalledElsewhere(outcome, comparison));
  return withoutDoubles(real.map((outcome) => withNewMistakes(outcome, comparison)));
}
