// What the reader of one form hands back.
import type { PrintedEvent } from './event-rows';
import type { PastedLine, PrintedObject, SourceLine } from './printed-object';

export interface UnreadLine extends SourceLine {
  readonly message: string;
}

export interface Reading {
  readonly objects?: readonly PrintedObject[];
  readonly events?: readonly PrintedEvent[];
  readonly unread?: readonly UnreadLine[];
  readonly isPastLimit?: boolean;
  /** Lines of another kind of output, which may still hold an error message about storage. */
  readonly otherLines?: readonly PastedLine[];
}

export const unreadAt = ({ uri, line }: SourceLine, message: string): UnreadLine => ({ uri, line, message });
