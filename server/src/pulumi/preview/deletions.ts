// What it costs when Pulumi deletes or replaces a resource.
import { KIND_INFO } from '../../catalog/kinds';
import type { PlanEntry } from '../../plan/plan';
import { listed, listSome, quoted } from '../../text/wording';
import { mayMakeClaims } from '../claim-makers';
import { claimsOfOperator } from './operators';
import { aliasRemedy, deletionRemedy, replacementRemedy } from './remedies';
import { holdsData, isCustomGroup, isReleaseStep, isStorageKind, subjectOf, type Stack } from './stack';
import {
  identityOf,
  isReplacedOnRequest,
  partsOfUrn,
  shownIdentityOf,
  type StepIdentity,
  type PreviewStep,
} from './steps';

/** What a step means for storage. The entry's other fields follow from the step. */
export type StepJudgement = Pick<PlanEntry, 'action' | 'verdict' | 'reasons'> &
  Partial<Pick<PlanEntry, 'data' | 'isCertain' | 'route' | 'setting' | 'place'>>;

type Loss = Pick<StepJudgement, 'verdict' | 'data' | 'isCertain'> & { readonly text: string };

const fullName = ({ namespace, name }: StepIdentity): string => (namespace ? `${namespace}/${name}` : name);
const mayLose = (text: string): Loss => ({ verdict: 'stop', data: 'may-be-lost', text });

/** A claim that is gone stops the plan even where its disk is kept, since no pod can use that until someone binds it again. */
export function lossOfData(step: PreviewStep, stack: Stack): Loss {
  const policy = stack.policyOf(step);
  if (!policy)
    return mayLose(
      'The preview does not show the policy that decides whether its data is deleted with it. That is usually Delete.',
    );
  const holder =
    policy.holder === step.old?.object
      ? 'Its own policy'
      : `The policy of the ${KIND_INFO.get(policy.holder.kind)?.noun} ${policy.holder.name}`;
  return policy.value === 'Retain'
    ? {
        verdict: 'stop',
        data: 'retained',
        text: `${holder} is Retain, so the data is kept, but nothing can use it until it is bound again by hand.`,
      }
    : { verdict: 'stop', data: 'lost', text: `${holder} is ${policy.value}, so its data is deleted with it.` };
}

function lossOfNamespace({ name }: StepIdentity, stack: Stack): Loss {
  const holdsStorage = stack.stepsIn(name).some((step) => holdsData(subjectOf(step)) || stack.makesClaims(step));
  const text = 'Kubernetes then deletes every claim and snapshot in it, whoever made them.';
  if (holdsStorage) return mayLose(text);
  if (stack.preview.showsAll) return { verdict: 'warning', text: `${text} The stack itself has none there.` };
  return mayLose(
    `${text} This preview leaves out unchanged resources: make one with --show-sames to see the stack's own.`,
  );
}

function lossOfStatefulSet(step: PreviewStep, stack: Stack): Loss {
  const policy = step.old?.latest.at('spec.persistentVolumeClaimRetentionPolicy.whenDeleted');
  if (policy?.absent === false && policy.string !== 'Retain')
    return mayLose('Its whenDeleted is Delete, so Kubernetes deletes its claims with it.');
  const isBack =
    step.op === 'replace' && !stack.twinOf(step) && identityOf(step.urn, step.new).name === subjectOf(step).name;
  const text = isBack
    ? 'Its pods stop meanwhile. Its claims stay as they are, and a changed template applies only to new ones.'
    : 'Its claims stay in the cluster with their data, but no pod uses them any more.';
  return { verdict: 'warning', text };
}

/** The objects of a release that the stack has recorded, from keys such as `StatefulSet.apps/apps/v1`. */
export function releaseObjects({
  old,
}: PreviewStep): { readonly kind: string; readonly group: string; readonly names: string[] }[] {
  return (old?.latest.get('resourceNames').entries ?? []).map((entry) => {
    const [kind = '', ...group] = (entry.name.split('/')[0] ?? '').split('.');
    return { kind, group: group.join('.'), names: entry.strings };
  });
}

function lossOfRelease(step: PreviewStep, stack: Stack): Loss | undefined {
  if (step.old?.latest.get('resourceNames').node?.type !== 'map')
    return mayLose('Helm then deletes the claims of its chart, and the preview does not show whether it has any.');
  const objects = releaseObjects(step);
  const claims = objects.flatMap(({ kind, names }) =>
    KIND_INFO.get(kind)?.holdsData || kind === 'Namespace' ? names.map((name) => `the ${kind} ${name}`) : [],
  );
  if (claims.length > 0)
    return mayLose(
      `Helm then deletes ${listSome(claims, 'and')}, unless the chart sets helm.sh/resource-policy: keep there.`,
    );
  const operated = objects.find(
    ({ group, kind }) => isCustomGroup(group) && mayMakeClaims(group, kind, undefined, stack.file),
  );
  if (operated)
    return mayLose(
      `Helm then deletes the ${operated.kind} ${listSome(operated.names, 'and')}, whose claims can go with it.`,
    );
  const sets = objects.find(({ kind }) => kind === 'StatefulSet');
  return (
    sets && {
      verdict: 'warning',
      text: `The claims of the StatefulSet ${listSome(sets.names, 'and')} stay, unless the chart sets whenDeleted: Delete.`,
    }
  );
}

function lossOfDefinition(step: PreviewStep, stack: Stack): Loss | undefined {
  const spec = step.old?.latest.get('spec');
  const group = spec?.get('group').string ?? '';
  const kind = spec?.at('names.kind').string ?? '';
  const isStorage = holdsData({ group, kind, name: '', namespace: undefined });
  return isStorage || mayMakeClaims(group, kind, undefined, stack.file)
    ? mayLose(`Kubernetes then deletes every ${kind} in the cluster, and their data can go with them.`)
    : undefined;
}

function lossOf(step: PreviewStep, stack: Stack): Loss | undefined {
  const subject = subjectOf(step);
  if (holdsData(subject)) return lossOfData(step, stack);
  if (isStorageKind(subject))
    return { verdict: step.op === 'delete' ? 'warning' : 'ok', text: 'Claims that are bound keep their data.' };
  if (isReleaseStep(step)) return lossOfRelease(step, stack);
  if (subject.kind === 'Namespace') return lossOfNamespace(subject, stack);
  if (subject.kind === 'CustomResourceDefinition') return lossOfDefinition(step, stack);
  if (!stack.makesClaims(step)) return undefined;
  if (subject.group === 'apps') return lossOfStatefulSet(step, stack);
  const claims = claimsOfOperator(step, undefined, stack);
  const names = listSome(
    claims.map(({ name, size }) => (size ? `${name} (${size})` : name)),
    'and',
  );
  if (claims.some(({ verdict }) => verdict === 'stop')) return mayLose(`Its claims go with it: ${names}.`);
  if (claims.length > 0)
    return { verdict: 'warning', text: `Its operator leaves the data of ${names}, or has none to lose there.` };
  const isSuspendedFlux = subject.group.endsWith('.toolkit.fluxcd.io') && step.old?.latest.at('spec.suspend').boolean;
  return isSuspendedFlux
    ? { verdict: 'warning', text: 'The stack has it as suspended, so Flux leaves what it has deployed.' }
    : mayLose('The claims that it has made can be deleted with it.');
}

type Deletion = Pick<StepJudgement, 'action' | 'route'> & { readonly text: string };

function causeOfReplacement(step: PreviewStep): string {
  if (isReplacedOnRequest(step)) return 'because --replace or pulumi state taint asks for that';
  return `over a change of ${listed(step.replaceReasons, 'and') || 'its provider or of what it depends on'}`;
}

function deletionOf(step: PreviewStep, stack: Stack): Deletion {
  const logicalName = quoted(partsOfUrn(step.urn).name);
  const twin = stack.twinOf(step);
  if (twin) {
    const newName = quoted(partsOfUrn(twin.urn).name);
    const change = newName === logicalName ? 'gets another parent or type' : `becomes ${newName}`;
    const text = `The resource ${logicalName} ${change}. Pulumi creates the new resource, which is the same object, and then deletes the old one. pulumi up can report success while the object is gone.`;
    return { action: 'deleted', text, route: aliasRemedy(step, twin) };
  }
  if (step.op === 'delete')
    return {
      action: 'deleted',
      text: `The program no longer has the resource ${logicalName}, so Pulumi deletes it.`,
      route: deletionRemedy(step),
    };
  const successor = identityOf(step.urn, step.new);
  const isRenamed = step.new !== undefined && successor.name !== subjectOf(step).name;
  const isMoved = isRenamed || step.replaceReasons.some((path) => path.endsWith('namespace'));
  const outcome = isMoved
    ? `creates ${fullName(shownIdentityOf(step.urn, step.new))}, and deletes this one`
    : 'deletes it, and creates a new one';
  return {
    action: isMoved ? 'deleted' : 'recreated',
    text: `Pulumi replaces the resource ${logicalName} ${causeOfReplacement(step)}: it ${outcome}.`,
    route: replacementRemedy(step),
  };
}

/** For a step that deletes its object. Undefined if that has no bearing on storage. */
export function judgeDeletion(step: PreviewStep, stack: Stack): StepJudgement | undefined {
  const loss = lossOf(step, stack);
  if (!loss) return undefined;
  const { action, text, route } = deletionOf(step, stack);
  const needsRemedy = loss.verdict === 'stop' || stack.twinOf(step) !== undefined;
  return { ...loss, action, reasons: [`${text} ${loss.text}`], route: needsRemedy ? route : undefined };
}
