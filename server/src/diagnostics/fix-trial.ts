// A fix is tried on a copy before it is offered, since an edit can reach further than its author saw: through an anchor, say.
import type { ClusterSettings } from '../model/settings';
import type { ParsedChunk } from '../model/objects';
import { applyEdits, type Edit } from '../model/edits';
import { Chunk } from '../model/chunk';
import { checkObject, checkText, type Finding } from './findings';

// Past this size, trying each of a document's many fixes would take quadratic time.
const LARGEST_TRIAL = 50_000;

function errorsIn(chunk: Chunk, cluster: ClusterSettings): Finding[] {
  return [...checkText(chunk), ...chunk.objects.flatMap((object) => checkObject(object, cluster))].filter(
    ({ severity }) => severity === 'error',
  );
}

export function addsErrors(chunk: ParsedChunk, edits: readonly Edit[], cluster: ClusterSettings): boolean {
  if (chunk.text.length > LARGEST_TRIAL) return false;
  const changed = new Chunk(applyEdits(chunk.text, edits), chunk.context);
  if (changed.broken) return true;
  const [before, after] = [errorsIn(new Chunk(chunk.text, chunk.context), cluster), errorsIn(changed, cluster)];
  const breaksAlias = after.some(({ anchor, path }) => anchor && !before.some((known) => known.path === path));
  return breaksAlias || after.length > before.length;
}
