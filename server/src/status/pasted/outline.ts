// The indented `Label:  value` lines of `kubectl describe`, as a tree.
import { indentOf } from './clean-lines';
import { Shown, type PastedLine } from './printed-object';

export interface DescribedItem {
  /** Empty for a line that has no label, such as a second annotation or a row of a table. */
  readonly label: string;
  readonly value: string;
  readonly line: PastedLine;
  readonly children: DescribedItem[];
}

/** Matches `Access Modes:  RWO` and `data:`. */
const LABELLED = /^([\w./-]+(?: [\w-]+){0,5}):(?:\s+(.*)|$)/;
const MAX_DEPTH = 12;

export function outlineOf(lines: readonly PastedLine[]): DescribedItem[] {
  const top: DescribedItem[] = [];
  const open: { indent: number; item: DescribedItem }[] = [];
  for (const line of lines.filter(({ text }) => text !== '')) {
    const indent = indentOf(line.text);
    const content = line.text.trim();
    const [, label = '', value = ''] = LABELLED.exec(content) ?? ['', '', content];
    while (open.length >= MAX_DEPTH || (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const item = { label, value, line, children: [] };
    (open.at(-1)?.item.children ?? top).push(item);
    open.push({ indent, item });
  }
  return top;
}

export const itemNamed = (items: readonly DescribedItem[] | undefined, label: string): DescribedItem | undefined =>
  items?.find((item) => item.label === label);

/** kubectl prints an unset field as nothing, or as one of these words. */
export const shownText = (text: string, line: PastedLine): Shown =>
  new Shown(['', '<none>', '<unset>', '<nil>'].includes(text) ? null : text, line);

export const shownValue = (item: DescribedItem | undefined): Shown | undefined =>
  item && shownText(item.value, item.line);

/** The values of a label that has one to a line: the first beside it, and the others below. */
export function valuesOf({ value, line, children }: DescribedItem): PastedLine[] {
  const all = [{ ...line, text: value }, ...children.map((child) => ({ ...child.line, text: child.line.text.trim() }))];
  return all.filter(({ text }) => text !== '' && text !== '<none>');
}

/** Reads lines such as `app=web` or `pv.kubernetes.io/bind-completed: yes`. */
export function pairsOf(item: DescribedItem | undefined): Map<string, Shown> | undefined {
  const pairs = (item ? valuesOf(item) : []).flatMap((line) => {
    const [, key, value = ''] = /^([\w./-]+)(?:=|: ?)(.*)/.exec(line.text) ?? [];
    return key ? [[key, new Shown(value, line)] as const] : [];
  });
  return item && new Map(pairs);
}

const ACCESS_MODES: Record<string, string> = {
  RWO: 'ReadWriteOnce',
  ROX: 'ReadOnlyMany',
  RWX: 'ReadWriteMany',
  RWOP: 'ReadWriteOncePod',
};

/** Reads `RWO,ROX`. */
export function accessModesIn(text: string | undefined, line: PastedLine): Shown[] | undefined {
  return text?.match(/\bR(?:WOP|WO|OX|WX)\b/g)?.map((short) => new Shown(ACCESS_MODES[short] ?? short, line));
}
