// Collects what the user is told.
import type { Location } from 'vscode-languageserver-types';
import type { ChunkText, Span } from '../syntax/nodes';
import type { Workspace } from '../workspace/workspace';
import type { PulumiMessage, PulumiSource } from './options';

type Place = PulumiMessage['place'];

/** The path to `uri` from where `known` was named, for a file that only a kustomization leads to. */
function nameBeside(known: Pick<PulumiSource, 'name'> & { readonly uri: string }, uri: string): string {
  const from = known.uri.split('/');
  const to = uri.split('/');
  const shared = from.findIndex((step, index) => step !== to[index]);
  const path = known.name.split(/[/\\]/);
  for (let up = from.length - shared; up > 0; up--) {
    if (['..', '.', undefined].includes(path.at(-1))) path.push('..');
    else path.pop();
  }
  return [...path.filter((step) => step !== '.'), ...to.slice(shared).map(decodeURIComponent)].join('/');
}

export class ConversionLog {
  failed = false;
  private readonly entries: { first: PulumiMessage; repeats: number }[] = [];
  private readonly notes = new Map<string, { repeats: number }>();
  private readonly names: ReadonlyMap<string, string>;

  constructor(private readonly sources: readonly PulumiSource[]) {
    this.names = new Map(sources.map(({ file, name }) => [file.uri, name]));
  }

  /** A note that was made before is only counted, or a cluster's dump would bring thousands. */
  add(message: PulumiMessage): void {
    this.failed ||= message.severity === 'error';
    const earlier = message.severity === 'note' ? this.notes.get(message.message) : undefined;
    if (earlier) {
      earlier.repeats++;
      return;
    }
    const entry = { first: message, repeats: 0 };
    this.entries.push(entry);
    if (message.severity === 'note') this.notes.set(message.message, entry);
  }

  nameOf(uri: string): string {
    const [first] = this.sources;
    return this.names.get(uri) ?? (first ? nameBeside({ name: first.name, uri: first.file.uri }, uri) : uri);
  }

  placeOf(location: Location | undefined): Place {
    return location && { ...location, source: this.nameOf(location.uri) };
  }

  /** After a failure only the errors, since the rest would speak of a program that is not there. */
  get messages(): PulumiMessage[] {
    return this.entries
      .filter(({ first }) => !this.failed || first.severity === 'error')
      .map(({ first, repeats }) => {
        const more = ` The same holds in ${repeats} more ${repeats === 1 ? 'place' : 'places'}.`;
        return repeats === 0 ? first : { ...first, message: first.message + more };
      });
  }
}

/** Reports on places in one object. A span without an origin counts from `chunk`. */
export class Reporter {
  constructor(
    private readonly log: ConversionLog,
    private readonly workspace: Workspace,
    private readonly chunk: ChunkText,
  ) {}

  say(severity: PulumiMessage['severity'], span: Span, message: string): void {
    this.log.add({ severity, message, place: this.placeOf(span) });
  }

  placeOf(span: Span): Place {
    return this.log.placeOf(this.workspace.locateIn(span.origin?.chunk ?? this.chunk, span));
  }
}
