// The gRPC codes in which CSI drivers answer.
import type { Field } from '../model/field';

export const GRPC_CODES = [
  'OK',
  'Canceled',
  'Unknown',
  'InvalidArgument',
  'DeadlineExceeded',
  'NotFound',
  'AlreadyExists',
  'PermissionDenied',
  'ResourceExhausted',
  'FailedPrecondition',
  'Aborted',
  'OutOfRange',
  'Unimplemented',
  'Internal',
  'Unavailable',
  'DataLoss',
  'Unauthenticated',
] as const;

export type CodeName = (typeof GRPC_CODES)[number];

export interface DriverError {
  readonly code: CodeName | undefined;
  /** The message without gRPC's wrapping. */
  readonly detail: string | undefined;
}

const codeNamed = (name: string | undefined): CodeName | undefined => GRPC_CODES.find((known) => known === name);

export function readMessage(message: string | undefined): DriverError {
  const [wrapping, written] = /(?:rpc error: )?\bcode = (\w{1,20})(?: desc = ?)?/.exec(message ?? '') ?? [];
  const code = codeNamed(written) ?? GRPC_CODES[Number(written)];
  return {
    code: code === 'OK' ? undefined : code,
    detail: wrapping && message?.startsWith(wrapping) ? message.slice(wrapping.length) : message,
  };
}

/** Reads a condition, an Event or a volume error. `errorCode` outranks the code that the message names, and that a condition's `reason`. */
export function readError(error: Field): DriverError {
  const { code, detail } = readMessage(error.get('message').string ?? error.get('note').string);
  return {
    code: GRPC_CODES[error.get('errorCode').integer || NaN] ?? code ?? codeNamed(error.get('reason').string),
    detail,
  };
}

/** Such as ` (gRPC 8, ResourceExhausted)`. */
export const codeLabel = (code: CodeName | undefined): string =>
  code ? ` (gRPC ${GRPC_CODES.indexOf(code)}, ${code})` : '';

export interface Meaning {
  readonly meaning: string;
  readonly advice: string;
  /** How following the advice can lose data, and the safeguard. */
  readonly risk?: string;
}

const CREDENTIALS: Meaning = {
  meaning: "the backend rejects the driver's credentials",
  advice: "Check the identity that the driver's controller runs as, and the volume's controllerPublishSecretRef.",
};
const OUTCOME_UNKNOWN: Meaning = {
  meaning: 'the driver gave no final answer, so the call may still be running',
  advice: "Wait for the retry. If it goes on, read the log of the driver's controller.",
};
const UNSPECIFIC: Meaning = {
  meaning: 'the driver reports an error',
  advice:
    "Read the message and the log of the driver's controller. Some drivers report a full node, or a disk that is in use elsewhere, this way.",
};

const ON_EITHER: Partial<Record<CodeName, Meaning>> = {
  PermissionDenied: CREDENTIALS,
  Unauthenticated: CREDENTIALS,
  Canceled: OUTCOME_UNKNOWN,
  DeadlineExceeded: OUTCOME_UNKNOWN,
  Aborted: OUTCOME_UNKNOWN,
  Unavailable: OUTCOME_UNKNOWN,
  InvalidArgument: {
    meaning: "the driver rejects the volume's handle, access mode or attributes",
    risk: "A volume's csi block cannot be edited, and deleting the volume or its claim can delete the disk. Set the volume to Retain first.",
    advice: "Check the PersistentVolume's volumeHandle, accessModes and volumeAttributes.",
  },
  NotFound: {
    meaning: 'the backend does not know the disk or the node',
    advice: "Check the volume's handle, that the disk is in the node's zone, and that the machine still exists.",
  },
  Unimplemented: {
    meaning: 'the driver does not attach volumes',
    advice: 'Check that its CSIDriver object sets attachRequired to false.',
  },
};

const ON_ATTACH: Partial<Record<CodeName, Meaning>> = {
  AlreadyExists: {
    meaning: 'the disk is already on this node in an incompatible way',
    advice: 'Compare the read-only flag and the access mode with those of the existing attachment in the backend.',
  },
  ResourceExhausted: {
    meaning: 'the node has no free attachment slot',
    advice:
      "Move the pod to another node, and compare the limit in the node's CSINode with the disks that the machine really has.",
  },
  FailedPrecondition: {
    meaning: 'the disk is still attached to another node',
    advice: 'Get it detached there first: stop the pod that uses it on that node, and look at its VolumeAttachment.',
  },
  Unknown: UNSPECIFIC,
  Internal: UNSPECIFIC,
};

export function meaningOf(code: CodeName | undefined, operation: 'attach' | 'detach'): Meaning {
  const known = code && ((operation === 'attach' ? ON_ATTACH[code] : undefined) ?? ON_EITHER[code]);
  const meaning = code ? UNSPECIFIC.meaning : 'the attacher reports an error';
  return known ?? { meaning, advice: "Read the message and the log of the driver's controller." };
}
