// Collects what the user is told.
import type { SourceFile } from '../model/source-file';
import type { Span } from '../syntax/nodes';
import type { Chunk } from '../model/chunk';
import type { PulumiMessage } from './options';

export class ConversionLog {
  failed = false;
  private readonly said: { first: PulumiMessage; repeats: number }[] = [];
  private readonly notes = new Map<string, { repeats: number }>();

  /** A note that was made before is only counted, or a cluster's dump would bring thousands. */
  add(message: PulumiMessage): void {
    this.failed ||= message.severity === 'error';
    const earlier = message.severity === 'note' ? this.notes.get(message.message) : undefined;
    if (earlier) {
      earlier.repeats++;
      return;
    }
    const entry = { first: message, repeats: 0 };
    this.said.push(entry);
    if (message.severity === 'note') this.notes.set(message.message, entry);
  }

  /** After a failure only the errors, since the rest would speak of a program that is not there. */
  get messages(): PulumiMessage[] {
    return this.said
      .filter(({ first }) => !this.failed || first.severity === 'error')
      .map(({ first, repeats }) =>
        repeats === 0
          ? first
          : {
              ...first,
              message: `${first.message} The same holds in ${repeats} more ${repeats === 1 ? 'place' : 'places'}.`,
            },
      );
  }
}

/** Speaks about places in one chunk. */
export class Reporter {
  constructor(
    private readonly report: ConversionLog,
    private readonly source: string,
    private readonly sourceFile: SourceFile,
    private readonly chunk: Chunk,
  ) {}

  say(severity: PulumiMessage['severity'], span: Span, message: string): void {
    this.report.add({
      severity,
      message,
      place: { source: this.source, range: this.sourceFile.rangeOf(this.chunk, span) },
    });
  }

  /** Such as `claims.yaml:12`. */
  locate(span: Span): string {
    return `${this.source}:${this.sourceFile.rangeOf(this.chunk, span).start.line + 1}`;
  }
}
