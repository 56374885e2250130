// The claim, volume or snapshot that Events tell of, where the text holds the Events alone.
import { ERROR_MESSAGE } from '../error-messages';
import { MAY_BE_OVER } from '../fields';
import type { PrintedEvent } from './event-rows';
import { implied, Shown, type PartialMap, type PrintedObject } from './printed-object';

const PENDING_REASON =
  /^(?:Provisioning|ProvisioningFailed|ExternalProvisioning|WaitFor\w+|FailedBinding|VolumeMismatch)$/;
/** Matches `StorageClass "fast"` and `storageclass.storage.k8s.io "fast"`. */
export const CLASS_NAME = /(?:StorageClass|storageclass\.storage\.k8s\.io) "([^"]{1,253})"/;
/** Matches `Cannot bind to requested volume "pv-1"`, `Cannot bind PersistentVolume "pv-1"` and `resize volume "pv-1"`. */
const VOLUME_NAME =
  /^(?:Cannot bind to requested volume|Cannot bind PersistentVolume|volume|resize volume) "([^"]{1,253})"/;

/** The binder repeats a complaint every 15 seconds. After 25 Events, only one in 5 minutes is recorded. */
const SECONDS = { fresh: 30, untilThrottled: 360, freshIfThrottled: 330 };

/** The binder records no Event when it pairs a claim with an existing volume, so only a fresh complaint shows that it has not. */
function mayHaveBound({ reason, message, age = 0, repeatedFor = 0 }: PrintedEvent): boolean {
  const isOfBinder = /^(?:FailedBinding|VolumeMismatch)$/.test(reason) || message.startsWith('storageclass.storage');
  return isOfBinder && age > (repeatedFor > SECONDS.untilThrottled ? SECONDS.freshIfThrottled : SECONDS.fresh);
}

function claimFields(event: PrintedEvent): PartialMap {
  const { reason, message, at } = event;
  const className = CLASS_NAME.exec(message)?.[1];
  const volumeName = VOLUME_NAME.exec(message)?.[1];
  const isPending = PENDING_REASON.test(reason);
  const otherPhase = reason.startsWith('Claim') ? 'Lost' : 'Bound';
  return {
    [MAY_BE_OVER]: implied(mayHaveBound(event), at),
    spec: {
      storageClassName: className ? implied(className, at) : undefined,
      volumeName: volumeName || isPending ? implied(volumeName ?? null, at) : undefined,
    },
    status: { phase: implied(isPending ? 'Pending' : otherPhase, at) },
  };
}

function fieldsOf(event: PrintedEvent): PartialMap | undefined {
  const { reason, message, at, regarding } = event;
  if (reason === ERROR_MESSAGE) return undefined;
  if (regarding.kind === 'PersistentVolumeClaim') return claimFields(event);
  if (regarding.kind === 'PersistentVolume' && /^VolumeFailed/.test(reason))
    return { status: { phase: implied('Failed', at), message: new Shown(message, at) } };
  if (regarding.kind.startsWith('VolumeSnapshot') && /Fail|Error|Missing|Mismatch|Misbound/.test(reason))
    return { status: { readyToUse: implied(false, at), error: { message: new Shown(message, at) } } };
  if (reason === 'CreatingSnapshot' || reason === 'SnapshotCreated')
    return { status: { readyToUse: implied(false, at) } };
  return undefined;
}

/** `latest` is the newest Event of its object. */
export function objectImpliedBy(latest: PrintedEvent): PrintedObject | undefined {
  const fields = fieldsOf(latest);
  return fields && { ...latest.regarding, form: 'mention', at: latest.at, fields };
}
