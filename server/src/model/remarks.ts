// What is said about text that Kubestow reads past, although kubectl would stop there or drop an object.
import type { Problem } from '../syntax/nodes';

export interface Remark {
  readonly kind: Problem['kind'];
  /** `error` where kubectl refuses the text. */
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** Objects may be missing from what was read. */
  readonly isLoss?: true;
  readonly fix?: 'add-separator' | 'remove-lines';
}

const MISSING_SEPARATOR =
  'Another object starts here with no --- before it, so keys such as apiVersion are written twice.';

export const REMARKS = {
  colour: {
    kind: 'syntax',
    severity: 'error',
    message:
      "This file has a terminal's colour codes, which kubectl cannot read. Save the output again with colours turned off.",
  },
  prompt: {
    kind: 'syntax',
    severity: 'error',
    message:
      'This is a shell prompt or other terminal output, not part of a manifest. Remove it before you use kubectl.',
    fix: 'remove-lines',
  },
  failedCommand: {
    kind: 'unread',
    severity: 'error',
    message: 'kubectl printed an error here, so the dump may lack objects.',
    isLoss: true,
  },
  noStart: {
    kind: 'unread',
    severity: 'error',
    message: 'The start of this dump is cut off. What came before its first whole object is lost.',
    isLoss: true,
  },
  noEnd: {
    kind: 'unread',
    severity: 'error',
    message:
      'This dump is cut off before its "kind: List". The object that starts here may be incomplete, and any after it are lost.',
    isLoss: true,
  },
  cutObject: {
    kind: 'unread',
    severity: 'error',
    message: 'This dump is cut off here. This object and any after it are lost.',
    isLoss: true,
  },
  bareSequence: {
    kind: 'syntax',
    severity: 'error',
    message:
      'kubectl cannot read a bare sequence of objects. Separate them with ---, or put them under the items of a List.',
  },
  overwrites: {
    kind: 'duplicate-key',
    severity: 'warning',
    message: `${MISSING_SEPARATOR} kubectl keeps only the last of them, and drops the one above without a word.`,
    fix: 'add-separator',
  },
  mixes: {
    kind: 'duplicate-key',
    severity: 'error',
    message: `${MISSING_SEPARATOR} kubectl mixes the keys of both into one object, which the server refuses.`,
    fix: 'add-separator',
  },
  ignored: {
    kind: 'unread',
    severity: 'warning',
    message: `${MISSING_SEPARATOR} kubectl stops reading at the end of the one above, and drops this one without a word.`,
    fix: 'add-separator',
  },
} as const satisfies Record<string, Remark>;
