// Which objects of a file are in trouble, by its findings and by what their status says.
import type { KubeObject } from '../manifest/objects';
import type { Diagnostic } from '../rules/diagnoser';
import { explanationOf } from '../status/explain';
import type { FileView } from '../workspace/view';
import type { Health } from './graph';

export interface Condition {
  readonly health: Health;
  readonly note: string;
}

const FINE: Condition = { health: 'fine', note: '' };

/** Each object's first error or warning. Objects and findings are both in file order, so one pass pairs them. */
function firstFindings({ manifest }: FileView, diagnostics: readonly Diagnostic[]): Map<KubeObject, string> {
  const objects = manifest.objects.filter(({ role }) => role !== 'list');
  const edge = ({ unit, root }: KubeObject, side: 'start' | 'end'): number => unit.toFileOffset((root.alias ?? root.node)?.[side] ?? 0);
  const found = new Map<KubeObject, string>();
  let next = 0;
  for (const { severity, range, message } of diagnostics) {
    if (severity !== 'error' && severity !== 'warning') continue;
    const offset = manifest.lines.offsetAt(range.start);
    while (next < objects.length && edge(objects[next] as KubeObject, 'start') <= offset) next++;
    const last = objects[next - 1];
    const object = last && offset > edge(last, 'end') ? last.owner : last;
    if (object && !found.has(object)) found.set(object, message);
  }
  return found;
}

export function conditionsIn(file: FileView, diagnostics: readonly Diagnostic[]): (object: KubeObject) => Condition {
  const findings = firstFindings(file, diagnostics);
  return (object) => {
    const explanation = explanationOf(file, object);
    const finding = findings.get(object);
    if (explanation?.state === 'stuck') return { health: 'trouble', note: explanation.headline };
    if (finding !== undefined) return { health: 'trouble', note: finding };
    return explanation?.state === 'waiting' ? { health: 'waiting', note: explanation.headline } : FINE;
  };
}
