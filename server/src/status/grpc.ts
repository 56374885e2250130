// The gRPC codes in which CSI drivers answer.
import type { Field } from '../model/field';
import { BAD_CREDENTIALS, NO_FREE_SLOT, UNKNOWN_TO_BACKEND, type Meaning } from './driver-words';
import { messageIn } from './fields';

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
  const { code, detail } = readMessage(messageIn(error.get('message')) ?? messageIn(error.get('note')));
  return {
    code: GRPC_CODES[error.get('errorCode').integer || NaN] ?? code ?? codeNamed(error.get('reason').string),
    detail,
  };
}

/** Such as ` (gRPC 8, ResourceExhausted)`. */
export const codeLabel = (code: CodeName | undefined): string =>
  code ? ` (gRPC ${GRPC_CODES.indexOf(code)}, ${code})` : '';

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
  PermissionDenied: BAD_CREDENTIALS,
  Unauthenticated: BAD_CREDENTIALS,
  Canceled: OUTCOME_UNKNOWN,
  DeadlineExceeded: OUTCOME_UNKNOWN,
  Aborted: OUTCOME_UNKNOWN,
  Unavailable: OUTCOME_UNKNOWN,
  InvalidArgument: {
    meaning: 'the driver rejects the request',
    advice:
      "Go by the message. It could be about the disk's type, the node's machine, or the volume's handle, access mode or attributes.",
  },
  NotFound: UNKNOWN_TO_BACKEND,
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
  ResourceExhausted: NO_FREE_SLOT,
  FailedPrecondition: {
    meaning: 'the disk or the node is not in a state to be attached',
    advice:
      'Go by the message. Most often the disk is still attached to another node, but it could also be busy, or the machine could be stopped.',
  },
  Unknown: UNSPECIFIC,
  Internal: UNSPECIFIC,
};

/** For an error whose words decide nothing. */
export function meaningOf(code: CodeName | undefined, operation: 'attach' | 'detach'): Meaning {
  const known = code && ((operation === 'attach' ? ON_ATTACH[code] : undefined) ?? ON_EITHER[code]);
  const meaning = code ? UNSPECIFIC.meaning : 'the attacher reports an error';
  return known ?? { meaning, advice: "Read the message and the log of the driver's controller." };
}
