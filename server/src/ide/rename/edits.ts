// The edits that change some names in one chunk, and no other value that shares their text through an alias.
import { Chunk } from '../../model/chunk';
import type { Edit } from '../../model/edits';
import { Field } from '../../model/field';
import type { ChunkText, Span } from '../../syntax/nodes';
import { writeString } from '../../syntax/scalars';
import { fieldsBelow } from '../hover/derived-sites';
import { routeOf, withoutQuotes, type Mention } from '../navigation/mentions';

export interface ChunkRenaming {
  readonly edits: readonly Edit[];
  /** Their text is shared with a value that must stay, or is in a form that cannot be rewritten. */
  readonly blocked: readonly Mention[];
  /** Aliases of a renamed value that are no reference. The old name is written in their place. */
  readonly detached: readonly Span[];
}

/** The text that gives a field its value: the value itself, or an alias of just that value. */
const slotOf = ({ node }: Field): Span => node?.alias ?? node ?? { start: 0, end: 0 };

function rewritten(chunk: ChunkText, { node }: Field, from: string, to: string): Edit | undefined {
  if (node?.type !== 'scalar') return undefined;
  const { start, end } = withoutQuotes(chunk, node);
  if (chunk.text.slice(start, end) !== from) return undefined;
  const text = start > node.start ? to : writeString(to);
  // Inside another string, quotes would need escapes.
  return text !== to && node.origin?.editable === false ? undefined : { start, end, text };
}

export function renameIn(chunk: ChunkText, mentions: readonly Mention[], from: string, to: string): ChunkRenaming {
  const wanted = new Set(mentions.map(({ field }) => routeOf(field)));
  const mayAlias = chunk instanceof Chunk && chunk.text.includes('*');
  const fields = mayAlias ? [...fieldsBelow(Field.root(chunk.root, undefined, false))] : [];
  const staying = fields.filter((field) => field.string === from && !wanted.has(routeOf(field)));
  const pinned = new Set(staying.map((field) => slotOf(field).start));

  const edits = new Map<number, Edit>();
  const blocked: Mention[] = [];
  const hasOwnAlias = ({ field }: Mention): number => Number(field.node?.alias !== undefined);
  for (const mention of mentions.toSorted((a, b) => hasOwnAlias(a) - hasOwnAlias(b))) {
    const { node } = mention.field;
    const { start, end } = slotOf(mention.field);
    const edit = node?.alias ? { start, end, text: writeString(to) } : rewritten(chunk, mention.field, from, to);
    if (!edit || pinned.has(start)) blocked.push(mention);
    else if (!(node?.alias && edits.has(node.start))) edits.set(start, edit);
  }

  const aliases = [
    ...staying.flatMap(({ node }) => (node?.alias && edits.has(node.start) ? node.alias : [])),
    ...fields.flatMap(({ entry }) => (entry?.key === from && chunk.text[entry.start] === '*' ? entry : [])),
  ];
  const detached = [...new Map(aliases.map(({ start, end }) => [start, { start, end }])).values()];
  return {
    edits: [...edits.values(), ...detached.map((span) => ({ ...span, text: writeString(from) }))],
    blocked,
    detached,
  };
}
