// What an update in place can cost. The preview's own dry run has shown whether it is valid.
import { KIND_INFO } from '../../catalog/kinds';
import { ownPolicyOf } from '../../cluster/updates/reclaim';
import { isStorageWord } from '../../derive/kustomize/resources';
import { classField, sizeField } from '../../model/binding-spec';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { listSome } from '../../text/wording';
import { deploysOthers, isSuspended, mayMakeClaims } from '../claim-makers';
import { releaseObjects, type StepJudgement } from './deletions';
import { isCustomGroup, isReleaseStep, isStorageKind, subjectOf, type Stack } from './stack';
import type { ResourceState, PreviewStep } from './steps';

/** Beside the keys about storage, these decide which claims a chart or an operator has, and what they are called. */
const DECIDING_KEY = /^(?:chart|(?:full)?nameOverride|enabled|instances|replicas|replicaCount|architecture)$/;
/** These say which files or chart Flux or Argo CD deploys, under which names, and where to. */
const MOVING_KEY =
  /^(?:path|releaseName|(?:target|storage)?namespace|name(?:Prefix|Suffix)|components|kubeConfig|sourceRef|chartRef|destination|repoURL|directory)$/i;
/** These change what it deploys, mostly in ways that have no bearing on storage. */
const RESHAPING_KEY =
  /^(?:version|targetRevision|patches|postBuild|postRenderers|valuesFrom|parameters|valueFiles|generators)$/;
const NO_BEARING =
  /^(?:resources|(?:extra)?volumeMounts|annotations|labels|env|\w*Probe|ingress|metrics|serviceMonitor)$/i;

const updated = (verdict: StepJudgement['verdict'], ...reasons: string[]): StepJudgement => ({
  action: 'updated',
  verdict,
  reasons,
});

interface Difference {
  readonly path: string;
  readonly keys: readonly string[];
  readonly was: Field;
  readonly is: Field;
}

function* differences(was: Field, is: Field, keys: readonly string[] = []): Generator<Difference> {
  if (was.node?.type === 'scalar' || is.node?.type === 'scalar') {
    const sourceOf = ({ node }: Field): string | undefined => (node?.type === 'scalar' ? node.source : undefined);
    if (sourceOf(was) !== sourceOf(is)) yield { path: is.path, keys, was, is };
    return;
  }
  for (const key of new Set([...was.children, ...is.children].map((child) => child.key ?? ''))) {
    if (typeof key === 'number') yield* differences(was.item(key), is.item(key), keys);
    else yield* differences(was.get(key), is.get(key), [...keys, key]);
  }
}

function canCostClaims({ keys, was, is }: Difference): boolean {
  const grows = was.quantity && is.quantity && is.quantity.nanos >= was.quantity.nanos;
  if (grows || (keys.at(-1) === 'enabled' && is.boolean === true)) return false;
  const aboutStorage = keys.findIndex(isStorageWord);
  const above = aboutStorage < 0 ? keys : keys.slice(0, aboutStorage + 1);
  if (above.some((key) => NO_BEARING.test(key))) return false;
  return aboutStorage >= 0 || DECIDING_KEY.test(keys.at(-1) ?? '');
}

/** The keys that are a deployer's own, and not those of a chart's values, of variables or of a patch. */
function settingKeys({ keys }: Difference): readonly string[] {
  const end = keys.findIndex(
    (key) => /^(?:values(?:Object)?|healthChecks|dependsOn)$/.test(key) || RESHAPING_KEY.test(key),
  );
  return end < 0 ? keys : keys.slice(0, end + 1);
}

/** An ApplicationSet deletes the Application whose entry leaves a generator. */
const isMoving = (difference: Difference): boolean =>
  settingKeys(difference).some((key) => MOVING_KEY.test(key) || (key === 'generators' && difference.is.absent));

/** Argo CD also takes a chart's values as one text. */
const isReshaping = (difference: Difference): boolean =>
  difference.path.endsWith('.helm.values') || settingKeys(difference).some((key) => RESHAPING_KEY.test(key));

/** Whether the stack has recorded the objects of a release, and none of them is or makes a claim. */
function isReleaseWithoutStorage(step: PreviewStep, { file }: Stack): boolean {
  if (step.old?.latest.get('resourceNames').node?.type !== 'map') return false;
  return !releaseObjects(step).some(({ group, kind }) =>
    isCustomGroup(group)
      ? mayMakeClaims(group, kind, undefined, file)
      : kind === 'StatefulSet' || KIND_INFO.get(kind)?.holdsData,
  );
}

/** The preview shows neither what a chart will render nor what an operator will do. */
function judgeClaimMaker(
  step: PreviewStep,
  old: ResourceState,
  fresh: ResourceState,
  stack: Stack,
): StepJudgement | undefined {
  const { group, kind } = subjectOf(step);
  const isDeployer = deploysOthers(group, kind);
  if (isReleaseWithoutStorage(step, stack) || (isDeployer && isSuspended(fresh.inputs))) return undefined;
  const all = [...differences(old.inputs, fresh.inputs)].filter(({ keys }) => keys[0] !== 'metadata');
  const risky = all.filter((each) => canCostClaims(each) || (isDeployer && isMoving(each))).map(({ path }) => path);
  const unseen = isReleaseStep(step) ? 'what its chart will render' : 'what its controller will do';
  if (risky.length > 0) {
    const text = `Pulumi changes ${listSome(risky, 'and')}, which can remove or rename its claims. The preview does not show ${unseen}.`;
    return { action: 'not-judged', verdict: 'stop', data: 'may-be-lost', reasons: [text] };
  }
  const unsure = all
    .filter((each) => each.path === 'version' || (isDeployer && isReshaping(each)))
    .map(({ path }) => path);
  if (step.changedPaths.length > 0 && all.length === 0) unsure.push('a secret value');
  if (unsure.length === 0) return undefined;
  const text = `Pulumi changes ${listSome(unsure, 'and')}, and the preview does not show ${unseen}.`;
  return { action: 'not-judged', verdict: 'warning', reasons: [text] };
}

function judgeStatefulSet(old: ResourceState, fresh: ResourceState, isPatch: boolean): StepJudgement | undefined {
  const policyOf = (key: string): (string | undefined)[] =>
    [old.latest, fresh.inputs].map((root) => root.at('spec.persistentVolumeClaimRetentionPolicy').get(key).string);
  const before = old.latest.at('spec.replicas').integer ?? 1;
  const replicas = fresh.inputs.at('spec.replicas');
  // The server goes back to one replica when the program stops setting the number.
  const isDropped = replicas.absent && old.inputs.at('spec.replicas').present && !isPatch;
  const after = isDropped ? 1 : replicas.integer;
  const scalesDown = after === undefined ? replicas.present : after < before;
  const [wasScaled, isScaled = isPatch ? wasScaled : undefined] = policyOf('whenScaled');
  if (scalesDown && isScaled === 'Delete') {
    const text = `It goes from ${before} to ${after ?? 'an unknown number of'} replicas under whenScaled: Delete, so Kubernetes deletes the claims of the pods that go.`;
    return { ...updated('stop', text), data: 'may-be-lost' };
  }
  const [wasDeleted, isDeleted] = policyOf('whenDeleted');
  if (isDeleted === 'Delete' && wasDeleted !== 'Delete')
    return updated('warning', 'Its whenDeleted becomes Delete, so from now on its claims are deleted with it.');
  if (isScaled === 'Delete' && wasScaled !== 'Delete')
    return updated(
      'warning',
      'Its whenScaled becomes Delete, so Kubernetes deletes the claims that have no pod, now and later.',
    );
  return undefined;
}

/** The dry run passes over a refusal by an admission plugin, and one of those decides whether a claim may grow. */
function judgeGrowth(claim: KubeObject, edited: KubeObject, stack: Stack): StepJudgement | undefined {
  const was = sizeField(claim).quantity;
  const now = sizeField(edited).quantity;
  if (!was || !now || now.nanos <= was.nanos) return undefined;
  const className = classField(claim).text;
  const allowsExpansion = stack.storageClass(className)?.root.get('allowVolumeExpansion');
  if (allowsExpansion?.boolean) return undefined;
  const fails = 'so pulumi up fails, although the preview passes.';
  if (className === '')
    return { action: 'refused', verdict: 'stop', reasons: [`A claim without a class cannot grow, ${fails}`] };
  const label = className === undefined ? 'Its class' : `Its class ${className}`;
  if (allowsExpansion && !allowsExpansion.isPlaceholder)
    return { action: 'refused', verdict: 'stop', reasons: [`${label} does not allow expansion, ${fails}`] };
  const text = `${label} is not in the preview, which does not check that the class allows expansion. If it does not, pulumi up fails and the claim stays as it is.`;
  return { action: 'not-judged', verdict: 'warning', reasons: [text] };
}

/** Undefined if the update has no bearing on storage. */
export function judgeUpdate(step: PreviewStep, stack: Stack): StepJudgement | undefined {
  const { old, new: fresh } = step;
  const subject = subjectOf(step);
  if (!old || !fresh) return undefined;
  if (isStorageKind(subject)) {
    const isClaim = subject.kind === 'PersistentVolumeClaim';
    const growth = isClaim && old.object && fresh.object && judgeGrowth(old.object, fresh.object, stack);
    if (growth) return growth;
    const losesRetain = ownPolicyOf(old.object)?.value === 'Retain' && ownPolicyOf(fresh.object)?.value === 'Delete';
    return losesRetain
      ? updated('warning', 'Its policy goes from Retain to Delete, so its data is no longer kept.')
      : updated('ok');
  }
  if (!stack.makesClaims(step)) return undefined;
  return subject.group === 'apps'
    ? judgeStatefulSet(old, fresh, step.isPatch)
    : judgeClaimMaker(step, old, fresh, stack);
}
