// Mends YAML that was pasted twice on one line, or shortened by hand.
import { indentOf, marginOf } from './clean-lines';
import type { PastedLine, WrittenLine } from './printed-object';
import { unreadAt, type UnreadLine } from './reading';
import type { PastedSection } from './sections';

/** Matches `...`, `  […]` and `<snip>`, which people put where they have left lines out. */
const ELISION = /^\s*(?:- )?[[(<]?(?:\.{3,}|…|snip|truncated|omitted)[\])>]?$/;
/** Matches `  resourceVersion: ""apiVersion: v1`, where a second dump starts on the last line of the first. */
const GLUED = /^( *[\w"]+: \S{1,200}?)(apiVersion: [\w./]+)$/;
const LEFT_OUT = 'Lines are left out here, so this object may have trouble that does not show.';

interface YamlLines {
  readonly lines: readonly WrittenLine[];
  readonly unread: readonly UnreadLine[];
  /** The lines of the documents that lines were left out of. */
  readonly shortened: readonly PastedLine[];
  readonly isMended: boolean;
}

/** YAML itself may end a document with three dots. */
function isEndMarker({ text }: PastedLine, next: PastedLine | undefined): boolean {
  return text === '...' && /^(?:---|apiVersion:|$)/.test(next?.text ?? '');
}

/** Chosen objects come in a List too. Taken out of it, they do not pass for all of their kind. */
function withoutList(lines: readonly PastedLine[]): readonly PastedLine[] {
  const start = lines.findIndex(({ text }) => text === 'items:');
  const end = lines.findIndex(({ text }) => text === 'kind: List');
  if (start < 0 || end < start) return lines;
  const dash = indentOf(lines[start + 1]?.text ?? '');
  return lines.slice(start + 1, end).flatMap((line) => {
    const own = { ...line, text: line.text.slice(dash + 2) };
    return line.text.startsWith('- ', dash) ? [{ ...line, text: '---' }, own] : own;
  });
}

export function mendYaml({ lines: pasted, command }: PastedSection): YamlLines {
  const margin = marginOf(pasted);
  const flush = pasted.map((line) => ({ ...line, text: line.text.slice(margin) }));
  const all = command?.isChoice ? withoutList(flush) : flush;
  const lines: WrittenLine[] = [];
  const unread: UnreadLine[] = [];
  const documents: { lines: PastedLine[]; isList?: boolean; isShortened?: boolean }[] = [];
  let isMended = margin > 0 || all !== flush;
  for (const [index, at] of all.entries()) {
    const [, end, start] = GLUED.exec(at.text) ?? [];
    const isElision = ELISION.test(at.text) && !isEndMarker(at, all[index + 1]);
    if (index === 0 || start || at.text.startsWith('---')) documents.push({ lines: [] });
    const document = documents.at(-1) ?? { lines: [] };
    document.lines.push(at);
    document.isList ||= /^(?:items:|- apiVersion:| {4}"items":)/.test(at.text);
    isMended ||= isElision || start !== undefined;
    if (end && start) {
      lines.push({ at, text: end }, { at, text: '---' }, { at, text: start });
    } else if (!isElision) {
      lines.push({ at, text: at.text });
    } else if (document.isList) {
      // The lines below may belong to another item, so they are read as a List that lacks its start.
      lines.push({ at, text: '---' });
    } else {
      if (!document.isShortened) unread.push(unreadAt(at, LEFT_OUT));
      document.isShortened = true;
    }
  }
  const shortened = documents.flatMap((document) => (document.isShortened ? document.lines : []));
  return { lines, unread, shortened, isMended };
}
