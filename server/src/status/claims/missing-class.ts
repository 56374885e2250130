// A Pending claim whose class does not exist, or that has none.
import { classField } from '../../model/binding-spec';
import { isLive, type KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { DEFAULT_CLASSES } from '../../workspace/keys';
import { fetchEvidence, patch } from '../../cluster/kubectl';
import { dumped, findCurrent, isMissing, nameMeant } from '../dump';
import { messageOf } from '../events';
import { evidenceAt } from '../explanation';
import { someOf, truncate } from '../words';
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
  const meant = nameMeant(lookup, CLASS, at.string);
  const hint = meant ? ` Did you mean ${truncate(meant)}?` : classesText(dumped(lookup, CLASS));
  return {
    rule: classNotFound,
    state: 'stuck',
    headline: `its class ${name} does not exist${meant ? `; did you mean ${truncate(meant)}?` : ''}`,
    cause: `There is no StorageClass ${name}, so nothing provisions a volume for this claim.${hint}`,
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

export function noClass({ claim, lookup, events }: PendingClaim): PendingCause | undefined {
  if (!classField(claim).absent || !claim.root.at('spec.volumeName').empty || !isLive(claim)) return undefined;
  // Where there is a default, admission writes it into every new claim, and the binder into every old one.
  if (lookup.findNearest(DEFAULT_CLASSES, '').length > 0) return undefined;
  const classes = dumped(lookup, CLASS);
  const event = events.find(({ message }) => message.includes('no storage class is set'));
  const [only] = classes.length === 1 ? classes : [];
  return {
    rule: noDefaultClass,
    state: 'stuck',
    headline: 'it names no class, and there is no default class',
    cause: `The claim names no class and no class is marked as the default, so nothing provisions a volume for it.${classesText(classes)}`,
    evidence: [event && messageOf(event), ...classes.slice(0, 3).map((other) => evidenceAt(other, 'metadata.name'))],
    next: [
      {
        text: 'Set storageClassName on the claim, which is allowed while it has none. Or mark one class as the default, which this claim then gets too.',
        command: only
          ? patch(claim, { spec: { storageClassName: only.name } })
          : classes.length > 0
            ? undefined
            : fetchEvidence(claim.namespace),
      },
    ],
  };
}
