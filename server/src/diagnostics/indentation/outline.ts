// A document as a list of lines with their indentation. It can be read where the YAML does not parse.

export interface OutlineLine {
  /** The offset of the line's first character, and the one behind its content. */
  readonly start: number;
  readonly end: number;
  readonly indent: number;
  /** The columns that a list item's dash and the spaces after it take. Zero for any other line. */
  readonly dashWidth: number;
  readonly key: string | undefined;
  /** Without its anchor, tag and comment. Empty where the value stands on the lines below. */
  readonly value: string;
}

/** Matches `  - name: &first data`. Every part may be missing. */
const LINE =
  /^(?<indent> *)(?<dash>-(?: +|$))?(?:(?<key>"[^"]*"|'[^']*'|[^\s"'[{#][^\s]*?):(?: +|$))?(?:[&!]\S*(?: +|$))*(?<value>.*)/;

/** Matches `# a comment`, `---` and `{{- if .Values.enabled }}`, which stand outside the nesting. */
const WITHOUT_CONTENT = /^\s*(?:#|\{\{|$)|^---|^\.\.\./;

export function outlineOf(text: string): OutlineLine[] {
  const lines: OutlineLine[] = [];
  for (const { 0: written, index: start } of text.matchAll(/^.+/gm)) {
    if (WITHOUT_CONTENT.test(written)) continue;
    const commentStart = written.indexOf(' #');
    const content = (commentStart < 0 ? written : written.slice(0, commentStart)).trimEnd();
    const { indent = '', dash = '', key, value = '' } = LINE.exec(content)?.groups ?? {};
    lines.push({
      start,
      end: start + content.length,
      indent: indent.length,
      dashWidth: dash.length,
      key: key?.replace(/^["']|["']$/g, ''),
      value,
    });
  }
  return lines;
}

/** Moves the lines from `first` up to, but not including, `end` by `columns` to the right. */
export interface Shift {
  readonly first: number;
  readonly end: number;
  readonly columns: number;
}

export const NO_SHIFT: Shift = { first: 0, end: 0, columns: 0 };
