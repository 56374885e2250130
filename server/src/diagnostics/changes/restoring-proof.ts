// A fix that undoes an edit may take values back to the baseline, and do nothing else.
import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import { isDerived, type KubeObject } from '../../model/objects';
import type { Workspace } from '../../workspace/workspace';
import { newBuildProblems } from '../fixes/build-faults';
import { valuesByPath } from '../fixes/values-by-path';
import type { Baseline } from './baseline';

const textOf = ({ node }: Field): string => (node?.type === 'scalar' ? node.source : '');

/** `subject` is the object that the fix is for. Its own change is proven by its finding being gone. */
export function onlyRestores(
  baseline: Baseline,
  current: Workspace,
  tried: Workspace,
  subject: KubeObject | undefined,
): boolean {
  if (newBuildProblems(tried, current, baseline.workspace).length > 0) return false;
  // A dump knows nothing of builds and files.
  const placeOf = (object: KubeObject): string | undefined => (isDerived(object) ? object.build?.id : object.chunk.uri);
  const idOf = (object: KubeObject): string =>
    [object.kind, textOf(object.root.at('metadata.namespace')), textOf(object.root.at('metadata.name'))].join('/');
  const keyOf = (object: KubeObject): string => `${idOf(object)} ${placeOf(object)}`;
  const earlierKeyOf = baseline.sources ? idOf : keyOf;
  const applied = (objects: Iterable<KubeObject>): KubeObject[] =>
    [...objects].filter((object) => !object.owner && !isPatch(object) && object.role !== 'list');
  const earlier = new Map(applied(baseline.workspace.objects()).map((object) => [earlierKeyOf(object), object]));
  const results = new Map(applied(tried.objectsNotIn(current)).map((object) => [keyOf(object), object]));

  return applied(current.objectsNotIn(tried)).every((object) => {
    const was = earlier.get(earlierKeyOf(object));
    // What the baseline lacks has no earlier state to hold it to.
    if (object === (subject?.owner ?? subject) || !was) return true;
    const result = results.get(keyOf(object));
    if (!result) return false;
    const then = valuesByPath(was.root);
    const now = valuesByPath(object.root);
    const after = valuesByPath(result.root);
    return [...now.keys(), ...after.keys()].every((path) =>
      [now, then].some((values) => values.get(path)?.text === after.get(path)?.text),
    );
  });
}
