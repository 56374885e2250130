// The `# kubestow:` comments. This is the only place that reads their text.

/** `# kubestow: disable-next-line tiny-size, invalid-value -- until the next release` */
export interface Disable {
  readonly type: 'disable';
  readonly scope: 'line' | 'next-line' | 'file';
  /** Empty where the comment names no rule, and so means every rule. */
  readonly codes: readonly string[];
  /** What follows `--`, trimmed. No word in it is a directive. */
  readonly reason: string;
}

export type Directive =
  | Disable
  /** `# kubestow: acknowledge shop/ledger shop/cache -- their data has moved` */
  | { readonly type: 'acknowledge'; readonly names: readonly string[]; readonly reason: string }
  /** `# kubestow: patch` */
  | { readonly type: 'patch' }
  /** `# kubestow: kind=PersistentVolumeClaim` */
  | { readonly type: 'kind'; readonly kind: string };

export interface PlacedDirective {
  readonly directive: Directive;
  /** Counts from 0. */
  readonly line: number;
}

// size: 1Mi # kubestow: disable-line tiny-size
const COMMENT = /(?<=^|\s)#[ \t]*kubestow:(.*)/;
// acknowledge shop/db--old -- a reason. The dashes inside a name start no reason.
const COMMAND_AND_REASON = /^(.*?)(?:(?:\s--|--\s)\s*(.*))?$/;
// disable-file tiny-size
const DISABLE = /^disable-(line|next-line|file)(?![\w-])(.*)/;

function parseDirectives(text: string): Directive[] {
  const [, command = '', reason = ''] = COMMAND_AND_REASON.exec(text.trim()) ?? [];
  const words = command.split(/[\s,]+/).filter(Boolean);
  if (words[0] === 'acknowledge') return [{ type: 'acknowledge', names: words.slice(1), reason }];
  const [, scope, codes = ''] = DISABLE.exec(command) ?? [];
  if (scope !== undefined) {
    return [
      {
        type: 'disable',
        scope: scope as Disable['scope'],
        codes: codes.split('--')[0]?.match(/[\w-]+/g) ?? [],
        reason,
      },
    ];
  }
  const directives: Directive[] = [];
  for (const word of words) {
    if (word === 'patch') directives.push({ type: 'patch' });
    else if (word.startsWith('kind=')) directives.push({ type: 'kind', kind: word.slice('kind='.length) });
    // The rest is prose, in which "patch" is an ordinary word.
    else break;
  }
  return directives;
}

/** The directives of a file, a document or one comment. Those in block scalars count too, as in an inline patch. */
export function directivesIn(text: string): PlacedDirective[] {
  if (!/kubestow:/.test(text)) return [];
  return text.split(/\r\n?|\n/).flatMap((lineText, line) => {
    const comment = COMMENT.exec(lineText)?.[1];
    return comment === undefined ? [] : parseDirectives(comment).map((directive) => ({ directive, line }));
  });
}

/** What the comments of a document say that it is. Text inside its strings does not count. */
export function documentDirectives(document: {
  readonly text: string;
  readonly comments: readonly { readonly start: number; readonly end: number }[];
}): { isPatch: boolean; kind: string | undefined } {
  const directives = document.comments
    .flatMap(({ start, end }) => directivesIn(document.text.slice(start, end)))
    .map(({ directive }) => directive);
  return {
    isPatch: directives.some(({ type }) => type === 'patch'),
    kind: directives.find((directive) => directive.type === 'kind')?.kind,
  };
}
