// An error that was pasted on its own: the API server's refusal of a request, or a driver's answer to some call.
import { fetchEvidence, getYaml } from '../cluster/kubectl';
import type { Rule } from '../rules/rule';
import { meaningOfError } from './attachments/attachment';
import { meaningOfWords } from './driver-words';
import type { NextAction, StatusIssue } from './explanation';
import { codeLabel, readMessage } from './grpc';
import { quoteMessage, truncate } from './words';

/** The reason of the Event that stands for such an error. No controller uses it. */
export const ERROR_MESSAGE = 'PastedError';

const requestRefused: Rule = {
  code: 'request-refused',
  severity: 'warning',
  summary: 'A pasted error says that a change to storage was refused.',
  description:
    "Only the status report has it. It reads the API server's refusal from an error of kubectl, Helm, Flux or Argo CD.",
};

const driverError: Rule = {
  code: 'driver-error',
  severity: 'warning',
  summary: 'A pasted error comes from a CSI driver or its attacher.',
  description:
    'Only the status report has it. The text does not say which object it is about, so the Events have to tell.',
};

export const errorMessageRules: readonly Rule[] = [requestRefused, driverError];

interface Refusal {
  readonly pattern: RegExp;
  readonly kind: string;
  /** It follows the object's kind and name. */
  readonly headline: string;
  readonly cause: string;
  readonly next: readonly NextAction[];
  /** The object was never created, so there is none to fetch. */
  readonly isOfNewObject?: true;
}

const CLAIM = 'PersistentVolumeClaim';
const FORCING =
  "Forcing the change, as with helm --force, Flux's force or Argo CD's Replace, can delete the claim and its disk. Set its volume to Retain and take a snapshot first.";

/** The first match counts. Each pattern is a part of what kube-apiserver, kubectl or Helm writes. */
const REFUSALS: readonly Refusal[] = [
  {
    pattern: /only dynamically provisioned pvc can be resized/,
    kind: CLAIM,
    headline: 'cannot be enlarged',
    cause:
      'The request was raised, but the claim has no class that allows it. Its class could lack allowVolumeExpansion: true or no longer exist, or the claim could have no class.',
    next: [
      {
        text: 'Put the old size back. Or, if the driver can enlarge volumes, set allowVolumeExpansion: true on the class and apply again.',
        command: 'kubectl get storageclass',
      },
    ],
  },
  {
    pattern: /requests\.storage: Forbidden: field can not be less than/,
    kind: CLAIM,
    headline: 'cannot shrink',
    cause: 'The manifest requests less than the claim has in the cluster, and a volume never shrinks.',
    next: [
      { text: 'Set the request to the size that the claim has now.' },
      { risk: FORCING, text: 'To get a smaller volume, copy the data to a new claim.' },
    ],
  },
  {
    pattern: /is immutable after creation except resources\.requests/,
    kind: CLAIM,
    headline: 'cannot be changed in this way',
    cause:
      'Only the request and the attributes class of a Bound claim can change. The manifest could differ in its class, access modes, volumeName or data source, or could resize a claim that is not Bound.',
    next: [
      { text: 'Make the manifest agree with the claim in the cluster.' },
      { risk: FORCING, text: 'If the change is meant, copy the data to a new claim.' },
    ],
  },
  {
    pattern: /updates to statefulset spec for fields other than/,
    kind: 'StatefulSet',
    headline: 'cannot be changed in this way',
    cause:
      'A field that cannot change differs from the cluster. It could be volumeClaimTemplates (a size, a class or a label), selector, serviceName or podManagementPolicy.',
    next: [
      { text: 'Put the old value back. To enlarge the volumes, raise the request of each claim itself.' },
      {
        risk: 'Deleting a StatefulSet with whenDeleted: Delete deletes its claims, unless --cascade=orphan is given. Take a snapshot first.',
        text: 'To change the template, delete the StatefulSet with --cascade=orphan, which leaves its pods and claims, and apply again.',
      },
    ],
  },
  {
    pattern:
      /persistentvolumesource is immutable after creation|nodeAffinity: Invalid value.{0,2000}field is immutable/i,
    kind: 'PersistentVolume',
    headline: 'cannot be changed in this way',
    cause: "A volume's source and its node affinity cannot change once it exists.",
    next: [{ text: 'Put the old value back, or add a volume and a claim with new names.' }],
  },
  {
    pattern: /updates to (?:parameters|provisioner|reclaimPolicy) are forbidden|StorageClass.{0,400}field is immutable/,
    kind: 'StorageClass',
    headline: 'cannot be changed in this way',
    cause: "A class's provisioner, parameters, reclaimPolicy and volumeBindingMode cannot change.",
    next: [
      { text: 'Add a class with a new name, or replace this one. Either leaves the existing volumes as they are.' },
    ],
  },
  {
    pattern: /exceeded quota: \S+ requested: \S{0,400}(?:requests\.storage|persistentvolumeclaims)/,
    kind: CLAIM,
    isOfNewObject: true,
    headline: 'exceeds a quota',
    cause: 'A ResourceQuota of the namespace has no room for the claim.',
    next: [{ text: 'Raise the quota, or request less.' }],
  },
  {
    pattern: /(?:max|min)imum storage usage per PersistentVolumeClaim/,
    kind: CLAIM,
    isOfNewObject: true,
    headline: 'is outside a LimitRange',
    cause: 'A LimitRange of the namespace bounds the size of a claim.',
    next: [{ text: 'Request a size within the limit that the message names, or change the LimitRange.' }],
  },
  {
    pattern: /no matches for kind "Volume(?:Group)?Snapshot|have a resource type "volumesnapshot/,
    kind: 'VolumeSnapshot',
    headline: 'is not served by this cluster',
    cause: 'The snapshot CRDs could be missing, or could serve another version than the manifest names.',
    next: [
      {
        text: "Install the snapshot CRDs and the snapshot controller, or correct the manifest's apiVersion.",
        command: 'kubectl api-resources --api-group=snapshot.storage.k8s.io',
      },
    ],
  },
  {
    pattern: /PersistentVolumeClaim "[^"]{1,253}" in namespace "[^"]{1,63}" exists and cannot be imported/,
    kind: CLAIM,
    headline: 'exists outside this Helm release',
    cause: 'A claim of this name exists, and its labels and annotations do not say that it belongs to the release.',
    next: [
      {
        text: "Keep the claim, which may hold data. Name it in the chart's existingClaim value, if the chart has one.",
      },
    ],
  },
];

/** Matches `PersistentVolumeClaim "db" is invalid`, `StatefulSet.apps "db"` and `persistentvolumeclaims "db" is forbidden`. */
const nameOfKind = (kind: string, message: string): string | undefined =>
  new RegExp(String.raw`\b${kind}(?:s|es)?(?:\.[\w.]{1,30})? "([^"]{1,253})"`, 'i').exec(message)?.[1];
/** Matches Flux's `PersistentVolumeClaim/shop/db`, and `namespace "shop"` or `Namespace: "shop"` of Helm and kubectl. */
const NAMESPACE = /\b(?:PersistentVolumeClaim|StatefulSet)\/([a-z\d-]{1,63})\/|[Nn]amespace:? "([a-z\d-]{1,63})"/;
const DRIVER_ANSWER = /rpc error: code = \w+ desc = /;
/** Other programs speak gRPC too, so the message has to be about storage. */
const ABOUT_STORAGE = /volume|disk|snapshot|mount|attach|\bcsi\b|\bpvc?\b/i;

/** How the attacher, the attach controller and drivers name the call that failed. */
const CALLS = [
  ['detach', /failed to detach: |DetachVolume\.Detach failed|ControllerUnpublishVolume.{0,300}(?:fail|not found)/i],
  ['attach', /failed to attach: |attacher\.Attach .{0,100}failed|ControllerPublishVolume.{0,300}fail/],
] as const;

const callIn = (message: string): 'attach' | 'detach' | undefined =>
  CALLS.find(([, pattern]) => pattern.test(message))?.[0];

const refusalIn = (message: string): Refusal | undefined => REFUSALS.find(({ pattern }) => pattern.test(message));

export const isRefusal = (message: string): boolean => refusalIn(message) !== undefined;

export const isExplainedError = (message: string): boolean =>
  isRefusal(message) || callIn(message) !== undefined || (DRIVER_ANSWER.test(message) && ABOUT_STORAGE.test(message));

/** The object that an error is about, as far as it says. */
export function subjectOfError(message: string): { kind: string; name?: string; namespace?: string } {
  const kind = refusalIn(message)?.kind;
  const [, inPath, quoted] = NAMESPACE.exec(message) ?? [];
  return kind ? { kind, name: nameOfKind(kind, message), namespace: inPath ?? quoted } : { kind: 'Error' };
}

function driverIssue(message: string, namespace: string | undefined): Omit<StatusIssue, 'at'> {
  const { code, detail } = readMessage(message);
  const call = callIn(message);
  const known = call ? meaningOfError({ code, detail }, call) : meaningOfWords(detail, 'unknown');
  const title = call ? `The ${call} of a volume failed` : 'A driver reports an error';
  const meaning = known?.meaning ?? 'the message does not say which call it answers';
  const calls = call ? '' : 'It could be about provisioning, attaching, mounting or resizing. ';
  const fetch = {
    text: `${calls}Fetch the objects and their Events, and explain the output.`,
    command: fetchEvidence(namespace),
  };
  return {
    rule: driverError,
    state: 'stuck',
    // A log repeats an error with a new time on each line.
    incident: known && `${title} ${meaning}`,
    headline: `${title}: ${meaning}`,
    cause: `${title}${codeLabel(code)}: ${meaning}.${quoteMessage(detail)}`,
    next: known ? [{ risk: known.risk, text: known.advice }, fetch] : [fetch],
  };
}

export function errorMessageIssue(message: string, namespace: string | undefined): Omit<StatusIssue, 'at'> {
  const refusal = refusalIn(message);
  if (!refusal) return driverIssue(message, namespace);
  const { kind, headline, cause, next } = refusal;
  const name = nameOfKind(kind, message);
  const command = refusal.isOfNewObject ? undefined : getYaml({ kind, name, namespace });
  return {
    rule: requestRefused,
    // A deployer repeats its error in each condition and Event.
    incident: name && `refused ${kind} ${name} ${headline}`,
    state: 'stuck',
    headline: `Refused: the ${kind}${name ? ` ${truncate(name)}` : ''} ${headline}`,
    cause: `${cause}${quoteMessage(message)}`,
    next: command ? [...next, { text: 'To see what the cluster has, fetch the object.', command }] : next,
  };
}
