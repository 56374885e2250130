// A fix is tried on a copy before it is offered, since an edit can reach further than its author saw: through an anchor, say.
import type { Release } from '../catalog/releases';
import { applyEdits, type Edit } from '../manifest/edits';
import { Unit } from '../manifest/unit';
import { checkObject, checkText, type Finding } from './findings';

// Past this size, trying each of a document's many fixes would take quadratic time.
const LARGEST_TRIAL = 50_000;

function errorsIn(unit: Unit, release: Release): Finding[] {
  return [...checkText(unit), ...unit.objects.flatMap((object) => checkObject(object, release))].filter(({ severity }) => severity === 'error');
}

export function addsErrors(unit: Unit, edits: readonly Edit[], release: Release): boolean {
  if (unit.text.length > LARGEST_TRIAL) return false;
  const changed = new Unit(applyEdits(unit.text, edits), unit.surroundings);
  if (changed.broken) return true;
  const [before, after] = [errorsIn(unit, release), errorsIn(changed, release)];
  const breaksAlias = after.some(({ anchor, path }) => anchor && !before.some((known) => known.path === path));
  return breaksAlias || after.length > before.length;
}
