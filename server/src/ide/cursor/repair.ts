// Makes a broken block-style document parse, by indentation alone, so that one bad line does not spoil the others.
import { parse } from '../../syntax/parse';
import { maskPlaceholders } from '../../syntax/templates';

interface Level {
  readonly column: number;
  readonly list: boolean;
}

/** Matches the `  - - ` at the start of a line. */
const DASHES = /^ *(?:-(?: +|$)){0,20}/;
/** Matches `name:` and `"a b":`. */
const KEY = /^(?:"[^"]*"|'[^']*'|[^\s"'[\]{}#:][^\s:]*):(?= |$)/;
const blank = (text: string): string => ' '.repeat(text.length);

/** The levels that are open after a line that starts at `level`, or undefined if it cannot stand there. */
function enter(open: readonly Level[], level: Level, mayNest: boolean): Level[] | undefined {
  const top = open.at(-1);
  if (!top || (mayNest && (level.column > top.column || (level.column === top.column && level.list && !top.list))))
    return [...open, level];
  const same = open.findLastIndex(({ column, list }) => column === level.column && list === level.list);
  return same < 0 ? undefined : open.slice(0, same + 1);
}

function standsAlone(value: string): boolean {
  return /^[\w./-]*$/.test(value) || (!/^[|>]/.test(value) && !parse(`key: ${value}`).broken);
}

/** `original` at the same length, with each line or value that cannot stand where it is blanked out. */
export function blankInvalidLines(original: string): string {
  let open: Level[] = [];
  let mayNest = false;
  const masked = maskPlaceholders(original).text;
  return masked.replace(/^.+/gm, (line, at: number) => {
    const dashes = DASHES.exec(line)?.[0] ?? '';
    const content = line.slice(dashes.length);
    const isItem = dashes.includes('-');
    if ((!isItem && content.startsWith('#')) || line.startsWith('...')) return line;
    // Behind a template action, the text's real column is unknown.
    if (original.slice(at, at + line.length).search(/\S/) !== line.search(/\S/)) return blank(line);
    const key = KEY.exec(content)?.[0] ?? '';
    const levels: Level[] = Array.from(dashes.matchAll(/-/g), ({ index }) => ({ column: index, list: true }));
    if (key) levels.push({ column: dashes.length, list: false });
    const entered = levels[0] && enter(open, levels[0], mayNest);
    if (!entered) return blank(line);

    const value = content.slice(key.length).trim();
    const isKept = standsAlone(value);
    open = [...entered, ...levels.slice(1)];
    mayNest = /^(?:&\S+\s*)?(?:#|$)/.test(value);
    const head = dashes.length + key.length;
    return isKept ? original.slice(at, at + line.length) : line.slice(0, head) + blank(line.slice(head));
  });
}
