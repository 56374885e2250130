// A Pending claim whose class does not exist, or that has none.
import { classField } from '../../model/binding-spec';
import { isLive, type KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { DEFAULT_CLASSES, VOLUMES_BY_CLASS } from '../../workspace/keys';
import { fetchEvidence, patch } from '../../cluster/kubectl';
import { dumped, findCurrent, isListed, isMissing, nameMeant } from '../dump';
import { messageOf, type ClusterEvent } from '../events';
import { evidenceAt } from '../explanation';
import { isOnlyMentioned, isPrinted } from '../fields';
import { someOf, truncate } from '../words';
import { noVolumeFits } from './no-volume';
import { recreateClaim, type PendingCause, type PendingClaim } from './pending-cause';

const classNotFound: Rule = {
  code: 'class-not-found',
  severity: 'warning',
  summary: 'A Pending claim names a StorageClass that the cluster does not have.',
  description:
    'An Event says so, or the dump lists the classes and this one is not among them. The claim is provisioned as soon as the class exists.',
};

const noDefaultClass: Rule = {
  code: 'no-default-class',
  severity: 'warning',
  summary: 'A Pending claim names no class, and the cluster has no default.',
  description:
    'Nothing provisions a volume for it. Set `storageClassName`, which can be added to a claim that has none, or mark one class as the default.',
};

export const classRules: readonly Rule[] = [classNotFound, noDefaultClass];

const CLASS = 'StorageClass';
const MAX_NAMED_CLASSES = 6;
/** Only a class that exists leads to these. */
const CLASS_WAS_FOUND = ['WaitForFirstConsumer', 'WaitForPodScheduled', 'ExternalProvisioning', 'Provisioning'];

const classesText = (classes: readonly KubeObject[]): string =>
  classes.length > 0
    ? ` The classes in the dump: ${someOf(
        classes.map(({ name = '' }) => name),
        MAX_NAMED_CLASSES,
      )}.`
    : '';

/** The class only labels volumes that are made by hand. kubectl's text hides the request, so the misfit cannot be named. */
function noneOfClassFits({ claim }: PendingClaim, volumes: readonly KubeObject[]): PendingCause {
  const names = someOf(volumes.map(({ name = '' }) => name));
  return {
    rule: noVolumeFits,
    state: 'stuck',
    headline: 'no volume fits it',
    cause: `Nothing provisions volumes for this claim, and it has not bound to any of its class (${names}). They could be too small, be taken, or have another access mode or volume mode.`,
    evidence: [{ object: claim, at: classField(claim) }],
    next: [
      {
        text: 'To see what differs, fetch the objects and explain the output.',
        command: fetchEvidence(claim.namespace),
      },
    ],
  };
}

export function missingClass(pending: PendingClaim): PendingCause | undefined {
  const { claim, lookup, events, provisioner } = pending;
  const at = classField(claim);
  if (!at.string || !claim.root.at('spec.volumeName').empty || lookup.findByName(CLASS, at.string).length > 0)
    return undefined;
  const saysMissing = ({ message }: { message: string }): boolean =>
    message.includes(`storageclass.storage.k8s.io "${at.string}" not found`);
  const latest = events.find((event) => saysMissing(event) || CLASS_WAS_FOUND.includes(event.reason));
  const event = latest && saysMissing(latest) ? latest : undefined;
  if (!event && (latest || provisioner || !isLive(claim) || !isMissing(lookup, CLASS, at.string))) return undefined;

  const name = truncate(at.string);
  const labelled = isPrinted(claim) ? lookup.findNearest(VOLUMES_BY_CLASS, at.string) : [];
  if (labelled.length > 0) return noneOfClassFits(pending, labelled);
  const meant = nameMeant(lookup, CLASS, at.string);
  const hint = meant ? ` Did you mean ${truncate(meant)}?` : classesText(dumped(lookup, CLASS));
  const mayLabelVolumes = !meant && (isPrinted(claim) || !isListed(lookup, 'PersistentVolume'));
  const byHand = mayLabelVolumes
    ? ' If the name only labels volumes that are made by hand, no free one fits the claim.'
    : '';
  return {
    rule: classNotFound,
    state: 'stuck',
    headline: `its class ${name} does not exist${meant ? `; did you mean ${truncate(meant)}?` : ''}`,
    cause: `There is no StorageClass ${name}, so nothing provisions a volume for this claim.${hint}${byHand}`,
    evidence: [
      { object: claim, at },
      event && messageOf(event),
      evidenceAt(findCurrent(lookup, CLASS, meant), 'metadata.name'),
    ],
    next: [
      meant
        ? recreateClaim(pending, '', `with the class ${truncate(meant)}`)
        : {
            ...recreateClaim(pending, `Create the class ${name}.`, 'with a class that exists'),
            command: 'kubectl get storageclass',
          },
    ],
  };
}

function blankClass(claim: KubeObject, event: ClusterEvent | undefined): PendingCause {
  return {
    rule: noDefaultClass,
    state: 'stuck',
    headline: 'it has no class, and no volume fits it',
    cause:
      'Nothing provisions a volume for a claim without a class. It could name none while the cluster has no default class, or could ask for none with storageClassName: "".',
    evidence: [event && messageOf(event)],
    next: [
      {
        text: 'Give it a class, or create a PersistentVolume that fits it. To see which applies, fetch the objects and explain the output.',
        command: fetchEvidence(claim.namespace),
      },
    ],
  };
}

export function noClass({ claim, lookup, events }: PendingClaim): PendingCause | undefined {
  const event = events.find(({ message }) => message.includes('no storage class is set'));
  // kubectl prints a blank both for no class and for the class "".
  const isBlank = isPrinted(claim) && !classField(claim).present && (!isOnlyMentioned(claim) || event !== undefined);
  if (!claim.root.at('spec.volumeName').empty || !isLive(claim)) return undefined;
  if (isBlank) return blankClass(claim, event);
  // Where there is a default, admission writes it into every new claim, and the binder into every old one.
  if (!classField(claim).absent || lookup.findNearest(DEFAULT_CLASSES, '').length > 0) return undefined;
  const classes = dumped(lookup, CLASS);
  const [only] = classes.length === 1 && isListed(lookup, CLASS) ? classes : [];
  const fetch = isListed(lookup, CLASS) ? undefined : fetchEvidence(claim.namespace);
  return {
    rule: noDefaultClass,
    state: 'stuck',
    headline: 'it names no class, and there is no default class',
    cause: `The claim names no class and no class is marked as the default, so nothing provisions a volume for it.${classesText(classes)}`,
    evidence: [event && messageOf(event), ...classes.slice(0, 3).map((other) => evidenceAt(other, 'metadata.name'))],
    next: [
      {
        text: 'Set storageClassName on the claim, which is allowed while it has none. Or mark one class as the default, which this claim then gets too.',
        command: only ? patch(claim, { spec: { storageClassName: only.name } }) : fetch,
      },
    ],
  };
}
