// Which objects of a file are in trouble, by its findings and by what their status says.
import type { KubeObject } from '../model/objects';
import type { Diagnostic } from '../diagnostics/diagnoser';
import { explanationOf } from '../diagnostics/explanations';
import type { FileView } from '../workspace/view';
import type { Health } from './graph';

export interface HealthNote {
  readonly health: Health;
  readonly note: string;
  readonly reason?: string | undefined;
}

const FINE: HealthNote = { health: 'fine', note: '' };

/** Each object's first error or warning. */
export function firstFindings(diagnostics: readonly Diagnostic[]): Map<KubeObject, string> {
  const found = new Map<KubeObject, string>();
  for (const { severity, objects, message } of diagnostics) {
    if (severity === 'error' || severity === 'warning')
      for (const object of objects) if (!found.has(object)) found.set(object, message);
  }
  return found;
}

export function conditionOf(file: FileView, object: KubeObject, finding: string | undefined): HealthNote {
  const explanation = explanationOf(file, object);
  if (explanation?.state === 'stuck') {
    const { headline, issues, causes } = explanation;
    const own = issues.find(({ state, isSymptom }) => state === 'stuck' && !(isSymptom && causes.length > 0));
    return { health: 'trouble', note: headline, reason: own?.cause };
  }
  if (finding !== undefined) return { health: 'trouble', note: finding };
  return explanation?.state === 'waiting' ? { health: 'waiting', note: explanation.headline } : FINE;
}
