// Gives each comment of an object to the key or item that it speaks of.
import type { Field } from '../../model/field';
import type { ChunkText, Entry, Node, Span } from '../../syntax/nodes';
import { lineStartAt } from '../../text/strings';
import type { Chunk } from '../../model/chunk';
import type { Comments } from '../model';

export interface Comment extends Span {
  readonly text: string;
  /** Where its line starts, if something stands before it there. */
  readonly besideFrom: number | undefined;
}

// These speak to tools that read the manifest.
const DIRECTIVE = /^\s*(?:kubestow|yaml-language-server|yamllint)[: -]/;

export function commentsOf({ text, comments }: Chunk): Comment[] {
  return comments.flatMap(({ start, end }) => {
    const lineStart = lineStartAt(text, start);
    const content = text.slice(start + 1, end);
    const besideFrom = /[^\s-]/.test(text.slice(lineStart, start)) ? lineStart : undefined;
    return DIRECTIVE.test(content) ? [] : [{ start, end, besideFrom, text: content.replace(/^ /, '') }];
  });
}

interface Anchor {
  readonly owner: Entry | Node;
  readonly start: number;
  /** An item that is a block map, whose first line belongs to its first key. */
  readonly isBlockItem: boolean;
}

function collectAnchors(node: Node, anchors: Anchor[]): Anchor[] {
  if (node.alias || node.type === 'scalar') return anchors;
  if (node.type === 'list') {
    for (const item of node.items) {
      anchors.push({
        owner: item,
        start: (item.alias ?? item).start,
        isBlockItem: item.type === 'map' && !item.flow && !item.alias,
      });
      collectAnchors(item, anchors);
    }
    return anchors;
  }
  for (const entry of node.entries.filter(({ alias }) => !alias)) {
    anchors.push({ owner: entry, start: entry.start, isBlockItem: false });
    collectAnchors(entry.value, anchors);
  }
  return anchors;
}

export class CommentPool {
  private readonly byOwner = new Map<Entry | Node, Comment[]>();
  private readonly unused: Set<Comment>;

  /** The comments are those of `chunk`. A built object also has keys from elsewhere. */
  constructor(root: Node, chunk: ChunkText, comments: readonly Comment[]) {
    this.unused = new Set(comments);
    const anchors =
      comments.length === 0
        ? []
        : collectAnchors(root, [])
            .filter(({ owner }) => (owner.origin?.chunk ?? chunk) === chunk)
            .sort((a, b) => a.start - b.start);
    let next = 0;
    for (const comment of comments) {
      const { start, besideFrom } = comment;
      while ((anchors[next]?.start ?? Infinity) < (besideFrom ?? start)) next++;
      if (besideFrom !== undefined && anchors[next]?.isBlockItem && (anchors[next]?.start ?? 0) < start) next++;
      const continuesEarlierLine = besideFrom !== undefined && (anchors[next]?.start ?? Infinity) > start;
      // What stands above the first key is about the whole object.
      const anchor =
        besideFrom === undefined && next === 0 ? undefined : anchors[continuesEarlierLine ? next - 1 : next];
      if (!anchor) continue;
      const siblings = this.byOwner.get(anchor.owner);
      if (siblings) siblings.push(comment);
      else this.byOwner.set(anchor.owner, [comment]);
    }
  }

  /** The comments of a place that the program keeps. Each is given out once, however many aliases lead to it. */
  take({ entry, node }: Field): Comments | undefined {
    const owner = entry ?? node;
    const taken = (owner && this.byOwner.get(owner))?.filter((comment) => this.unused.delete(comment)) ?? [];
    const last = taken.at(-1);
    if (!last) return undefined;
    const texts = taken.map(({ text }) => text);
    return last.besideFrom === undefined ? { above: texts } : { above: texts.slice(0, -1), beside: last.text };
  }

  /** What no kept place has taken, from `offset` on. */
  takeRest(offset = 0): string[] {
    return [...this.unused]
      .filter((comment) => comment.start >= offset && this.unused.delete(comment))
      .map(({ text }) => text);
  }
}
