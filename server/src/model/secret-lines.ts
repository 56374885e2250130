// The lines of a file that must not be quoted, since a Secret's values may stand on them.
import { cached } from '../text/cached';
import type { Span } from '../syntax/nodes';
import type { Chunk } from './chunk';
import { Field } from './field';
import type { SourceFile } from './source-file';

// The text decides, because a document that does not parse may hold a Secret too.
// kind: Secret
const SECRET_KIND = /\bkind\\?["']?\s*:\s*\\?["']?Secret(?:List)?\b/;
// stringData:
const SECRET_DATA = /\b(?:data|stringData)\\?["']?\s*:/;
// secretGenerator:
const GENERATOR = /\bsecretGenerator["']?\s*:/i;

/** The stretch of a chunk that holds a Secret's values: all of a Secret, or a kustomization's `secretGenerator`. */
function secretSpan(chunk: Chunk): Span | undefined {
  const { text } = chunk;
  const isSecret = SECRET_KIND.test(text) && SECRET_DATA.test(text);
  if (!isSecret && !GENERATOR.test(text)) return undefined;
  const entries = isSecret || chunk.broken ? [] : Field.root(chunk.root, undefined, false).entries;
  const { start = 0, end = text.length } = entries.find(({ name }) => GENERATOR.test(`${name}:`))?.node ?? {};
  return { start, end: text.slice(0, end).trimEnd().length };
}

const secretLines = cached((file: SourceFile): ReadonlySet<number> => {
  const lines = new Set<number>();
  for (const chunk of file.allChunks) {
    const span = secretSpan(chunk);
    if (!span) continue;
    const { start, end } = file.rangeOf(chunk, span);
    for (let line = start.line; line <= end.line; line++) lines.add(line);
  }
  return lines;
});

/** The text of a zero-based line, to show beside a finding. Empty for a line of a Secret. */
export function quotableLine(file: SourceFile, line: number): string {
  return secretLines(file).has(line) ? '' : file.lines.textOf(line);
}
