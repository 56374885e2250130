// The status of a snapshot, a group snapshot or the content of either.
import type { KubeObject } from '../model/objects';
import { kubectlDescribe } from '../cluster/kubectl';
import { evidenceAt, stepsOf, type HealthyState, type StatusIssue, type StatusAnalysis } from './explanation';
import { codeLabel, readError } from './grpc';
import { quoteMessage } from './words';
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

export const snapshotRules: readonly Rule[] = [snapshotError, snapshotNotReady];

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

export function analyseSnapshot(snapshot: KubeObject): StatusAnalysis {
  const status = snapshot.root.get('status');
  const error = status.get('error');
  const ready = status.get('readyToUse');
  const step = status.get('creationTime').present ? 2 : 1;
  const { code, detail } = readError(error);
  const failure: StatusIssue = {
    rule: snapshotError,
    state: 'stuck',
    at: error,
    on: 'key',
    headline: 'Snapshot failed: the controller reports an error',
    cause: `The last attempt on this snapshot failed${codeLabel(code)}.${quoteMessage(detail)}`,
    evidence: [
      evidenceAt(snapshot, 'status.error.message'),
      evidenceAt(snapshot, 'status.error.time'),
      evidenceAt(snapshot, 'status.readyToUse'),
    ],
    steps: ready.boolean ? undefined : stepsOf(STEPS, step, 'failed'),
    next: [
      {
        text: "Read the message, the events and the log of the driver's csi-snapshotter sidecar. Do not count on it as a backup.",
        command: kubectlDescribe(snapshot),
      },
    ],
  };
  const waiting: StatusIssue = {
    rule: snapshotNotReady,
    state: 'waiting',
    at: ready,
    headline: `Not ready: ${step === 2 ? 'the backend is still copying it' : 'it has not been taken yet'}`,
    cause: 'The snapshot cannot be restored from yet.',
    steps: stepsOf(STEPS, step),
    next: [{ text: 'Wait. If it takes long, read its events.', command: kubectlDescribe(snapshot) }],
  };
  return { issues: [error.entries.length > 0 ? failure : ready.boolean === false ? waiting : undefined], healthy };
}
