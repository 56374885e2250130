// The route for objects that an edit deletes.
import type { Cause, Outcome } from '../../account/outcome';
import { listSome } from '../../text/wording';
import { statefulSetOf } from './claims';
import { fileOf, type Delivery } from './delivery';
import type { Route, RouteContext } from './route';
import { targetOf, word } from './shell';
import { retention } from './steps';

const ARGO_MARK = 'argocd.argoproj.io/sync-options: Prune=false,Delete=false';

/** Each tool reads only its own mark. */
const KEEP_MARKS: Partial<Record<Cause['tool'], string>> = {
  flux: 'kustomize.toolkit.fluxcd.io/prune: disabled',
  argo: ARGO_MARK,
  'application-set': ARGO_MARK,
  helm: 'helm.sh/resource-policy: keep',
};

/** What to write so that the object itself stays, as the words that follow "To keep it in the cluster too,". */
function safeguardFor({ before, change, cause, owners, holdsData }: Outcome): string | undefined {
  if (!before || !holdsData) return undefined;
  const set = statefulSetOf(before);
  const isOfChart = before.declaredBy !== undefined || owners[0]?.tool === 'helm';
  const where = isOfChart ? "the chart's values" : fileOf(set ?? before);
  if (change === 'namespace') {
    const mark = cause && KEEP_MARKS[cause.tool];
    return mark && `annotate Namespace ${word(before.namespace, 'NAMESPACE')} with ${mark}`;
  }
  if (set) {
    const key = change === 'scale-down' ? 'whenScaled' : 'whenDeleted';
    return `set persistentVolumeClaimRetentionPolicy.${key}: Retain on StatefulSet ${targetOf(set).name} in ${where}`;
  }
  // No mark stops a tool that deletes an object in order to apply it.
  const mark = change === 'replacement' ? undefined : KEEP_MARKS[owners[0]?.tool ?? 'manual'];
  return mark && `annotate ${word(before.name, 'the claim')} with ${mark} in ${where}`;
}

export function keepData(outcomes: readonly Outcome[], delivery: Delivery, context: RouteContext): Route | undefined {
  const { inFiles, inCluster } = retention(outcomes, delivery, context);
  const safeguards = [...new Set(outcomes.flatMap((outcome) => safeguardFor(outcome) ?? []))];
  const text = `To keep it in the cluster too, ${listSome(safeguards, 'and')}. ${delivery.deployFirst}`;
  const steps = [...inFiles, ...inCluster, ...(safeguards.length > 0 ? [{ text }] : [])];
  return steps.length > 0 ? { title: 'Keep the data', steps: [...steps, delivery.deploy] } : undefined;
}
