// Objects that hold data and are deleted, left behind for another, or cannot be followed.
import { losesData, type Outcome } from '../../account/outcome';
import { diskSentence, fullNameOf, nounOf, subjectOf } from '../../account/wording';
import { writtenNameOf, namespaceOf } from '../../cluster/updates/identity';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { capitalised, quoted } from '../../text/wording';
import { CLAIM } from '../../workspace/keys';
import type { Rule } from '../rule';
import type { ChangeCheck, ChangeFinding } from './finding';
import { refusalFinding } from './immutable';

const UNLESS_RETAINED =
  'It is an error until the same edit [acknowledges it](plan.md#acknowledging-a-loss), and a warning where the files show the policy `Retain`.';

const storageRemoved: Rule = {
  code: 'storage-removed',
  severity: 'error',
  summary: 'A claim, volume or snapshot is removed from the files, or goes with its owner or its Namespace.',
  description: `Flux, Argo CD and Helm delete what they no longer find, and under the policy \`Delete\` that loses the data. Set the policy to \`Retain\` first, or mark the object to be kept and deploy that before removing it. ${UNLESS_RETAINED}`,
};

const storageRenamed: Rule = {
  code: 'storage-renamed',
  severity: 'error',
  summary: 'A claim, volume, snapshot or StatefulSet gets another name or namespace.',
  description: `Kubernetes cannot rename: it creates a new, empty object, and the old one is deleted or left behind. That can lose the data, so set the reclaim policy to \`Retain\` first, and then bind the old volume to the new claim. ${UNLESS_RETAINED} It is a warning too if the old object stays.`,
};

const ownerChanged: Rule = {
  code: 'storage-owner-changed',
  severity: 'error',
  summary: 'An object that holds data passes to another Flux Kustomization, Argo CD Application or Helm release.',
  description: `The old owner deletes what it applied, even if the new one applies the same object, and under the policy \`Delete\` that loses the data. Renaming or moving any owner above it has the same effect, and so has another name, namespace or chart for a release. Set the policy to \`Retain\`, or mark the object to be kept, and deploy that first. ${UNLESS_RETAINED}`,
};

const storageRecreated: Rule = {
  code: 'storage-recreated',
  severity: 'error',
  summary: 'A tool deletes an object that holds data in order to apply it.',
  description: `Flux's \`force\`, Argo CD's \`Force=true\`, a hook, and a Helm release that is uninstalled after a failed upgrade all delete the object and create it again, which loses the data under the policy \`Delete\`. Take the setting out and deploy that first. ${UNLESS_RETAINED}`,
};

const scaleDownDeletesClaims: Rule = {
  code: 'scale-down-deletes-claims',
  severity: 'error',
  summary: 'An edit stops pods of a StatefulSet that deletes their claims.',
  description: `Fewer \`replicas\` or another \`ordinals.start\` loses their data under the reclaim policy \`Delete\`. To keep it, set \`whenScaled: Retain\`. ${UNLESS_RETAINED}`,
};

export const editNotJudged: Rule = {
  code: 'edit-not-judged',
  severity: 'error',
  summary: 'It is not known whether an object that holds data survives an edit.',
  description:
    'The object is no longer found, but a file cannot be read, a folder is gone or a chart does not render. Or a release that seems to hold data is uninstalled, and its chart is not at hand. Once such a commit is the baseline, nothing shows that the object was ever there, so it can lose data unseen. Mend the cause, or [acknowledge the objects](plan.md#acknowledging-a-loss). It is information where no object is known to be at stake.',
};

type Known = Outcome & { readonly before: KubeObject };

/** The one place whose edit gave the object its new name. */
function renamedAt(before: KubeObject, after: KubeObject): { at: Field; was: Field } {
  const old = before.owner ?? before;
  const now = after.owner ?? after;
  for (const [was, at] of [
    [old.declaredBy?.root, now.declaredBy?.root],
    [old.root, now.root],
  ]) {
    const path = ['metadata.name', 'metadata.namespace'].find((key) => was?.at(key).string !== at?.at(key).string);
    if (was && at && path) return { at: at.at(path), was: was.at(path) };
  }
  return { at: now.root.at('metadata.name'), was: old.root.at('metadata.name') };
}

function whatStartsEmpty({ before, data }: Known, after: KubeObject): string {
  if (after.owner) return 'The pods of the new StatefulSet get new, empty claims.';
  if (after.kind !== CLAIM) return `That creates a new ${nounOf(after)}.`;
  const spec = after.root.get('spec');
  const volume = spec.get('volumeName').string;
  if (data === 'retained' && volume && volume === before.root.at('spec.volumeName').string)
    return 'The new claim stays Pending until the claimRef of the volume is changed to it.';
  const hasSource = ['dataSource', 'dataSourceRef', 'volumeName'].some((key) => spec.get(key).present);
  return `That creates a new${hasSource ? '' : ', empty'} claim.`;
}

function consequence({ before, action, cause, policy }: Known): string {
  const isDeleted = action === 'deleted' || action === 'recreated';
  return [cause?.text, isDeleted ? diskSentence(before, policy) : undefined].filter(Boolean).join(' ');
}

type Wording = Omit<ChangeFinding, 'outcome'>;

function renaming(outcome: Known, after: KubeObject): Wording {
  const { before, action } = outcome;
  const isMoved = writtenNameOf(before) === writtenNameOf(after) && namespaceOf(before) !== namespaceOf(after);
  const what = isMoved
    ? `moves to namespace ${quoted(namespaceOf(after))}`
    : `is renamed to ${quoted(fullNameOf(after))}`;
  const old = action === 'left-behind' ? 'The data stays behind in the old one.' : 'As for the old one:';
  const place = renamedAt(before, after);
  return {
    ...place,
    rule: storageRenamed,
    restore: { value: place.was.string },
    headline: `${capitalised(subjectOf(before))} ${what}.`,
    detail: `${whatStartsEmpty(outcome, after)} ${old} ${consequence(outcome)}`,
  };
}

function wordingOf(outcome: Known): Wording {
  const { before, after, action, change, trigger, isUnbuilt, isCertain, cause } = outcome;
  if (change === 'rename' && after) return renaming(outcome, after);
  const subject = capitalised(subjectOf(before));
  const detail = consequence(outcome);
  const common = {
    ...trigger,
    detail,
    restore: trigger?.was?.string === undefined ? undefined : { value: trigger.was.string },
  };
  const happens = `${isCertain ? 'is' : 'can be'} ${action === 'recreated' ? 'deleted and created again' : action.replace('-', ' ')}`;
  const headline = `${subject} ${happens}.`;
  if (action === 'not-judged') return { rule: editNotJudged, headline: `${subject} is not judged.`, detail };
  switch (change) {
    case 'removal':
      if (action === 'left-behind') return { ...common, rule: trigger ? ownerChanged : storageRemoved, headline };
      return {
        ...common,
        rule: storageRemoved,
        headline: `${subject} ${isUnbuilt ? `is no longer built by ${before.build?.label}` : 'is removed'}.`,
      };
    case 'namespace':
      return { ...common, rule: storageRemoved, headline };
    case 'scale-down':
      return { ...common, rule: scaleDownDeletesClaims, headline, restore: { value: trigger?.was?.integer } };
    case 'replacement': {
      const [refusal] = outcome.refusals;
      const place = refusal ? refusalFinding(outcome, refusal) : { at: cause?.setting };
      return { ...place, rule: storageRecreated, headline, detail: refusal ? `${refusal.text} ${detail}` : detail };
    }
    default:
      return { ...common, rule: ownerChanged, headline };
  }
}

function isReported({ action, change, data, trigger, cause }: Outcome): boolean {
  if (action === 'left-behind' && cause?.tool === 'operator') return true;
  if (action === 'deleted' || action === 'recreated') return data !== 'replicated';
  // Claims that a StatefulSet simply leaves are where they were, and nothing starts without them.
  if (action === 'left-behind') return change !== 'scale-down' && (change !== 'removal' || trigger !== undefined);
  return action === 'not-judged';
}

export const checkLosses: ChangeCheck = {
  rules: [storageRemoved, storageRenamed, ownerChanged, storageRecreated, scaleDownDeletesClaims, editNotJudged],
  run(outcome) {
    if (!outcome.holdsData || !isReported(outcome)) return [];
    const wording = { ...wordingOf(outcome), tellsCause: true };
    if (losesData(outcome)) return [{ ...wording, outcome, isLoss: true, severity: undefined }];
    // A dump holds more than these files ever defined.
    if (outcome.action === 'not-judged')
      return [{ ...wording, outcome, ...(outcome.isDump && { rule: storageRemoved }), severity: 'info' }];
    return [{ ...wording, outcome, severity: 'warning' }];
  },
};
