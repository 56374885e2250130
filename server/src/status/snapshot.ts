// The status of a snapshot, a group snapshot or the content of either.
import { isLive, type KubeObject } from '../model/objects';
import { getYaml, kubectlDescribe } from '../cluster/kubectl';
import type { ObjectLookup } from '../workspace/object-lookup';
import { meaningOfWords, type Meaning } from './driver-words';
import { findCurrent } from './dump';
import {
  evidenceAt,
  stepsOf,
  type ExplainContext,
  type HealthyState,
  type StatusIssue,
  type StatusAnalysis,
} from './explanation';
import { isCutOff, isPrinted } from './fields';
import { codeLabel, readError } from './grpc';
import { nameIn, nameOf, quoteMessage } from './words';
import type { Rule } from '../rules/rule';

const snapshotError: Rule = {
  code: 'snapshot-error',
  severity: 'warning',
  summary: 'A snapshot or its content reports an error.',
  description: 'The controller retries, and clears the error when it succeeds.',
};

const snapshotNotReady: Rule = {
  code: 'snapshot-not-ready',
  severity: 'info',
  summary: 'A snapshot is not ready to use.',
  description: 'Claims that restore from it stay Pending until it is.',
};

const contentTaken: Rule = {
  code: 'snapshot-content-taken',
  severity: 'warning',
  summary: 'A snapshot names a content that is tied to another snapshot.',
  description:
    'A retained content keeps the name and uid of its deleted snapshot in `volumeSnapshotRef`, and binds to no other. Create a new content from its `status.snapshotHandle`.',
};

export const snapshotRules: readonly Rule[] = [snapshotError, snapshotNotReady, contentTaken];

const STEPS = [
  'The snapshot is requested',
  'The storage backend takes it',
  'The backend finishes copying it',
  'It can be restored from',
];

function healthy({ kind, root }: KubeObject): HealthyState | undefined {
  if (!root.at('status.readyToUse').boolean) return undefined;
  const size = kind === 'VolumeSnapshot' ? root.at('status.restoreSize').quantity?.text : undefined;
  return {
    headline: `Ready to use${size ? `: restores to ${size} or more` : ''}`,
    steps: stepsOf(STEPS, STEPS.length),
  };
}

const SAYS_TAKEN = /VolumeSnapshotRef does not match|is bound to a different snapshot/;

/** Whether a content's volumeSnapshotRef names another snapshot, or an earlier one of the same name. */
function isTiedToAnother(content: KubeObject, { name, namespace, root }: KubeObject): boolean {
  const own = { name, namespace, uid: root.at('metadata.uid').string };
  return Object.entries(own).some(([key, value]) => {
    const held = content.root.at('spec.volumeSnapshotRef').get(key).string;
    return Boolean(held && value) && held !== value;
  });
}

function takenContent(snapshot: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const at = snapshot.root.at('spec.source.volumeSnapshotContentName');
  const message = snapshot.root.at('status.error.message');
  const content = findCurrent(lookup, 'VolumeSnapshotContent', at.string);
  const isTaken = content ? isTiedToAnother(content, snapshot) : SAYS_TAKEN.test(message.string ?? '');
  if (!isTaken || snapshot.root.at('status.readyToUse').boolean || !snapshot.root.get('status').present)
    return undefined;
  const holder = content?.root.at('spec.volumeSnapshotRef.name');
  const other =
    holder?.string === snapshot.name
      ? 'an earlier snapshot of this name'
      : holder && `the snapshot ${nameIn(holder, '')}`;
  return {
    rule: contentTaken,
    state: 'stuck',
    at: at.present ? at : message,
    headline: `Not ready: its content ${content ? `${nameOf(content)} ` : ''}is tied to another snapshot`,
    cause: `The volumeSnapshotRef of ${nameIn(at, 'its content')} still holds ${other ?? 'another snapshot'}, so this one can never bind to it. The storage backend is not involved.${quoteMessage(message.string)}`,
    evidence: [
      { object: snapshot, at: message },
      ...['spec.volumeSnapshotRef.name', 'spec.volumeSnapshotRef.uid', 'status.snapshotHandle'].map((path) =>
        evidenceAt(content, path),
      ),
    ],
    next: [
      {
        text: "Keep the old content. Create a new one with the same driver, deletionPolicy Retain, the old one's status.snapshotHandle as its source, and a volumeSnapshotRef with no uid. Then create a snapshot that names it.",
        command: getYaml({ kind: 'VolumeSnapshotContent', name: at.string }),
      },
    ],
  };
}

/** The errors of the snapshot controller itself. The first match counts. */
const OWN_ERRORS: readonly (readonly [RegExp, Meaning])[] = [
  [
    /cannot find default snapshot class|default snapshot classes were found/,
    {
      meaning: 'it names no class, and its driver does not have exactly one default class',
      advice:
        "Set volumeSnapshotClassName, or mark exactly one VolumeSnapshotClass of the volume's driver as the default.",
    },
  ],
  [
    /volumesnapshotclass\S{0,40} \\?"[^"]{1,254}" not found/i,
    { meaning: 'its class does not exist', advice: 'Create the VolumeSnapshotClass, or name one that exists.' },
  ],
  [
    /cannot find CSI PersistentVolumeSource|snapshotting non-CSI volumes is not supported/,
    {
      meaning: "its claim's volume is not a CSI volume",
      advice:
        'Only CSI volumes have snapshots. Back this one up by its files, or copy it to a claim whose class has a CSI driver.',
    },
  ],
  [
    /is not yet bound to a PV|failed to retrieve PVC/,
    {
      meaning: 'its claim is missing or is not Bound',
      advice: 'Check that the claim in spec.source exists in this namespace and is Bound.',
    },
  ],
];

/** A snapshot from a cluster that no controller has written a status for. */
export const isUntouchedSnapshot = (object: KubeObject): boolean =>
  object.kind === 'VolumeSnapshot' && object.root.get('status').empty && isLive(object) && !isCutOff(object);

function untouched(snapshot: KubeObject): StatusIssue {
  return {
    rule: snapshotNotReady,
    state: 'waiting',
    severity: 'none',
    at: snapshot.root.at('metadata.name'),
    headline: 'Not ready: no controller has picked it up',
    cause:
      'The snapshot has no status. The snapshot controller writes one within seconds, so it may not be installed or running. It is not part of Kubernetes or of most drivers.',
    steps: stepsOf(STEPS, 0),
    next: [
      {
        text: 'If this lasts, check that a snapshot-controller runs, and read its log.',
        command: 'kubectl get deployment,statefulset --all-namespaces',
      },
    ],
  };
}

export function analyseSnapshot(snapshot: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  if (isUntouchedSnapshot(snapshot)) return { issues: [untouched(snapshot)] };
  const taken = takenContent(snapshot, lookup);
  if (taken) return { issues: [taken] };
  const status = snapshot.root.get('status');
  const error = status.get('error');
  const ready = status.get('readyToUse');
  const step = status.get('creationTime').present ? 2 : 1;
  const { code, detail } = readError(error);
  const known = OWN_ERRORS.find(([pattern]) => pattern.test(detail ?? ''))?.[1] ?? meaningOfWords(detail, 'snapshot');
  const failure: StatusIssue = {
    rule: snapshotError,
    state: 'stuck',
    at: error,
    on: 'key',
    headline: `Snapshot failed: ${known?.meaning ?? 'the controller reports an error'}`,
    cause: `The last attempt on this snapshot failed${codeLabel(code)}.${quoteMessage(detail)}`,
    evidence: [
      evidenceAt(snapshot, 'status.error.message'),
      evidenceAt(snapshot, 'status.error.time'),
      evidenceAt(snapshot, 'status.readyToUse'),
    ],
    steps: ready.boolean ? undefined : stepsOf(STEPS, step, 'failed'),
    next: [
      {
        text: `${known?.advice ?? "Read the message, the events and the log of the driver's csi-snapshotter sidecar."} Do not count on it as a backup.`,
        command: kubectlDescribe(snapshot),
      },
    ],
  };
  const progress = step === 2 ? 'the backend is still copying it' : 'it has not been taken yet';
  const waiting: StatusIssue = {
    rule: snapshotNotReady,
    state: 'waiting',
    at: ready,
    headline: `Not ready: ${error.partial && isPrinted(snapshot) ? 'it could be under way, or could have failed' : progress}`,
    cause: 'The snapshot cannot be restored from yet.',
    steps: stepsOf(STEPS, step),
    next: [{ text: 'Wait. If it takes long, read its events.', command: kubectlDescribe(snapshot) }],
  };
  if (error.entries.length > 0) return { issues: [failure], healthy };
  return { issues: ready.boolean === false ? [waiting] : [], healthy };
}
