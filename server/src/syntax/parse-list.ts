// A long List that cannot be cut into chunks, as when its items share an anchor. It is parsed an item at a time, into one tree.
import { LIMITS } from '../text/limits';
import type { Work } from '../text/work';
import { compose } from './compose';
import { isTolerated } from './dialect';
import type { Entry, MapNode, Node, Span } from './nodes';
import { blockItems } from './split';
import { TokenWatcher } from './token-watcher';
import { TreeBuilder } from './tree';

/** Undefined for any other text, and for any mistake, which only the whole can describe. */
export function* parsingList(text: string): Work<{ root: MapNode; comments: Span[] } | undefined> {
  const spans = yield* blockItems(text);
  const first = spans[0];
  const last = spans.at(-1);
  // The lines below the items are read before them, so they must share nothing.
  if (!first || !last || /[&*]/.test(text.slice(last.end)) || /\.(?:inf|nan)/i.test(text)) return undefined;
  const watcher = new TokenWatcher(text);
  const builder = new TreeBuilder(text, text);
  const read = (piece: string, offset: number): Node | undefined => {
    const document = compose(piece, watcher, offset);
    if (!document || 'kind' in document || !document.contents || !document.errors.every(isTolerated)) return undefined;
    const node = builder.build(document.contents);
    const isFaulty = watcher.problem !== undefined || watcher.plainMarks.length + builder.problems.length > 0;
    return isFaulty || watcher.count > LIMITS.chunkTokens ? undefined : node;
  };

  const head = read(text.slice(0, first.start), 0);
  const tail = last.end < text.length ? read(text.slice(last.end), last.end) : head;
  if (head?.type !== 'map' || tail?.type !== 'map' || head.entries.at(-1)?.key !== 'items') return undefined;
  const lists: Node[] = [];
  const items: Node[] = [];
  for (const { start, end } of spans) {
    const list = read(text.slice(start, end), start);
    if (list?.type !== 'list' || list.items.length !== 1) return undefined;
    lists.push(list);
    items.push(...list.items);
    yield;
  }
  const value: Node = { type: 'list', items, flow: false, start: lists[0]?.start ?? 0, end: lists.at(-1)?.end ?? 0 };
  const below = tail === head ? [] : tail.entries;
  const entries = [...head.entries.with(-1, { ...(head.entries.at(-1) as Entry), value }), ...below];
  if (new Set(entries.map(({ key }) => key)).size < entries.length) return undefined;
  return {
    root: { ...head, entries, end: tail === head ? value.end : tail.end },
    comments: watcher.comments.sort((one, other) => one.start - other.start),
  };
}
