// The lines of a file that must not be quoted, since a Secret's values may stand on them.
import { cached } from '../text/cached';
import type { Span } from '../syntax/nodes';
import type { Chunk } from './chunk';
import { Field } from './field';
import { isPulumiSecret, mayHoldPulumiSecret } from './pulumi-state';
import type { SourceFile } from './source-file';

// kind: Secret
const SECRET_KIND = /\bkind\\?["']?\s*:\s*\\?["']?Secret\b/;
// stringData:
const SECRET_DATA = /\b(?:data|stringData)\\?["']?\s*:/;
// secretGenerator:
const GENERATOR = /\bsecretGenerator\b/i;

const mayHoldSecret = (text: string): boolean =>
  (SECRET_KIND.test(text) && SECRET_DATA.test(text)) || GENERATOR.test(text) || mayHoldPulumiSecret(text);

/** The Secrets at any depth, also in a string such as an inline patch, a `secretGenerator`, and Pulumi's secret values. */
function secretsAt(field: Field): Span[] {
  const { node, name } = field;
  if (!node) return [];
  const isSecret =
    field.get('kind').string === 'Secret' && (field.get('data').present || field.get('stringData').present);
  const isInString = node.type === 'scalar' && mayHoldSecret(node.source);
  return isSecret || isInString || isPulumiSecret(node) || GENERATOR.test(name)
    ? [node]
    : field.children.flatMap(secretsAt);
}

function secretSpans(chunk: Chunk): Span[] {
  const { text } = chunk;
  if (!mayHoldSecret(text)) return [];
  // Where the text is not sound, any line of it may be the Secret's.
  const isSound = chunk.root !== undefined && !chunk.broken && chunk.problems.length === 0;
  const spans = isSound ? secretsAt(Field.root(chunk.root, undefined, false)) : [{ start: 0, end: text.length }];
  return spans.map(({ start, end }) => ({ start, end: text.slice(0, end).trimEnd().length }));
}

const secretLines = cached((file: SourceFile): ReadonlySet<number> => {
  const lines = new Set<number>();
  for (const chunk of file.allChunks) {
    for (const span of secretSpans(chunk)) {
      const { start, end } = file.rangeOf(chunk, span);
      for (let line = start.line; line <= end.line; line++) lines.add(line);
    }
  }
  return lines;
});

export const isLineOfSecret = (file: SourceFile, line: number): boolean => secretLines(file).has(line);

/** The text of a zero-based line, to show beside a finding. Empty for a line of a Secret. */
export function quotableLine(file: SourceFile, line: number): string {
  return isLineOfSecret(file, line) ? '' : file.lines.textOf(line);
}
