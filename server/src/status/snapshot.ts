// The status of a VolumeSnapshot or its content.
import type { KubeObject } from '../model/objects';
import { describe } from './commands';
import { seen, stepsOf, type StatusIssue, type StatusAnalysis } from './explanation';
import { codeLabel, readError } from './grpc';
import { quoteMessage } from './words';

const STEPS = [
  'The snapshot is requested',
  'The storage backend cuts it',
  'The backend finishes copying it',
  'It can be restored from',
];

export function readSnapshot(snapshot: KubeObject): StatusAnalysis {
  const status = snapshot.root.get('status');
  const [error, ready] = [status.get('error'), status.get('readyToUse')];
  const step = status.get('creationTime').present ? 2 : 1;
  const { code, detail } = readError(error);
  const failure: StatusIssue = {
    code: 'snapshot-error',
    state: 'stuck',
    at: error,
    on: 'key',
    headline: 'Snapshot failed: the controller reports an error',
    cause: `The last attempt on this snapshot failed${codeLabel(code)}.${quoteMessage(detail)}`,
    evidence: [
      seen(snapshot, 'status.error.message'),
      seen(snapshot, 'status.error.time'),
      seen(snapshot, 'status.readyToUse'),
    ],
    steps: ready.boolean ? undefined : stepsOf(STEPS, step, 'failed'),
    next: [
      {
        text: "Go by the message, the events and the log of the driver's csi-snapshotter sidecar. Do not count on it as a backup.",
        command: describe(snapshot),
      },
    ],
  };
  const waiting: StatusIssue = {
    code: 'snapshot-not-ready',
    state: 'waiting',
    at: ready,
    headline: `Not ready: ${step === 2 ? 'the backend is still copying it' : 'it has not been cut yet'}`,
    cause: 'The snapshot cannot be restored from yet.',
    steps: stepsOf(STEPS, step),
    next: [{ text: 'Wait. If it takes long, read its events.', command: describe(snapshot) }],
  };
  const size = snapshot.kind === 'VolumeSnapshot' ? status.get('restoreSize').quantity?.text : undefined;
  return {
    issues: [error.entries.length > 0 ? failure : ready.boolean === false ? waiting : undefined],
    calm: ready.boolean
      ? { headline: `Ready to use${size ? `: restores to ${size} or more` : ''}`, steps: stepsOf(STEPS, STEPS.length) }
      : undefined,
  };
}
