// Helm and Go-template actions and shell-style variables: text whose final value is not known yet.
import type { ScalarNode, Span } from './nodes';

// Matches `${SIZE:=5Gi}`, `$(NAME)` and `$NAME`. A name with a dot, such as CSI's ${pvc.name}, is no variable.
const VARIABLE =
  /\$\{[A-Za-z_]\w{0,200}(?:[:\-=?+#%/^,][^{}\n]{0,500})?\}|\$\([A-Z_][A-Z0-9_]{0,200}\)|\$[A-Z_][A-Z0-9_]+/g;

export function placeholderIn(text: string): ScalarNode['placeholder'] {
  if (text.includes('{{') && !actionsIn(text).next().done) return 'action';
  return text.includes('$') && text.search(VARIABLE) >= 0 ? 'variable' : undefined;
}

/** Matches `{{- /*`. */
const COMMENT_START = /\{\{-?\s?\/\*/y;

export function* actionsIn(text: string): Generator<Span> {
  for (let start = text.indexOf('{{'); start >= 0;) {
    COMMENT_START.lastIndex = start;
    const body = COMMENT_START.test(text) ? text.indexOf('*/', start) : start + 2;
    const close = body < 0 ? -1 : text.indexOf('}}', body);
    if (close < 0) return;
    yield { start, end: close + 2 };
    start = text.indexOf('{{', close + 2);
  }
}

/** Matches `script: |` and the lines of its text. */
const BLOCK_SCALAR = /^( *)(?:- )?[\w./-]+: [|>][-+\d]{0,2}\r?\n(?:\1 .*\r?\n|\r?\n)*/gm;
/** Matches `name: {{`, `- {{` and `  {{-`. */
const BARE_ACTION = /^(?: *(?:- +)?[\w./-]+: +| *- +)?\{\{|^ +\{\{-/m;

/** Whether an action stands where YAML could only take it for a map, so that the text is certainly a template. */
export const hasBareAction = (text: string): boolean =>
  text.includes('{{') && BARE_ACTION.test(text) && BARE_ACTION.test(text.replace(BLOCK_SCALAR, ''));

/** Stands for a masked character. Private use, so that it reads as part of a plain scalar. */
export const FILLER = '\uE000';

export interface Masked {
  /** As long as the original, with the same line breaks. */
  readonly text: string;
  /** Some action may add or remove keys. */
  readonly structural: boolean;
}

/** Matches `{{- if`, `{{ end` and `{{ $name :=`, which print nothing themselves. */
const CONTROL_ACTION = /^\{\{-?\s*(?:(?:if|else|end|range|with|define)\b|\/\*|\$\w+\s*:?=)/;

const overwritten = (text: string, character: string): string =>
  text.includes('\n') ? text.replace(/[^\r\n]/g, character) : character.repeat(text.length);

export const blank = (text: string): string => overwritten(text, ' ');

function withActionsFilled(original: string): { text: string; hasVanished: boolean } {
  let filled = '';
  let done = 0;
  let hasVanished = false;
  for (const { start, end } of actionsIn(original)) {
    const action = original.slice(start, end);
    const before = original.slice(done, start);
    const lastLine = before.slice(before.lastIndexOf('\n') + 1);
    // A control action ahead of a line's text would otherwise become part of its key.
    const vanishes = (done === 0 || lastLine !== before) && lastLine.trim() === '' && CONTROL_ACTION.test(action);
    // An action that goes on over several lines gives its value on the first.
    const shown = vanishes ? 0 : action.search(/[\r\n]|$/);
    filled += before + FILLER.repeat(shown) + blank(action.slice(shown));
    done = end;
    hasVanished ||= vanishes;
  }
  return { text: filled + original.slice(done), hasVanished };
}

// These four patterns read text whose actions are filler already. Their examples show the text before that.
/** Matches `  {{ toYaml .Values.labels }}` alone on its line. */
const WHOLE_LINE = /^[ \t]*\uE000[ \t\uE000]*(?= #|\r?$)/gm;
/** Matches `labels: {{ include "labels" . }}`, whose action may write the first entries of the block below it. */
const OPENS_BLOCK =
  /^( *(?:- +)?[^\s#][^:\n]*:| *-(?= ))([ \t]*\uE000[ \t\uE000]*)(?=\r?\n(?:[ \t]*(?:#.*)?\r?\n)*( *)(-\s|[^\s#]))/gm;
/** Matches the end of `name: "data" {{ end }}` and of `labels:{{ toYaml . }}`. */
const AFTER_VALUE = /(["'\]}]|:(?=\uE000))([ \t]*\uE000[ \t\uE000]*)$/gm;
/** Matches the `|` of `script: | {{ .Values.script }}`. */
const BLOCK_HEADER = /[|>](?<=: {1,40}.)[-+]?(?=[ \t]*\uE000)/g;

/** Replaces actions and variables by text that parses: filler inside a line, blanks for a whole line. */
export function maskPlaceholders(original: string): Masked {
  const { text: withoutActions, hasVanished } = withActionsFilled(original);
  const filled = withoutActions.replace(VARIABLE, (variable) => FILLER.repeat(variable.length));
  let structural = hasVanished;
  const vanish = (text: string): string => {
    structural = true;
    return blank(text);
  };
  const text = filled
    .replace(WHOLE_LINE, vanish)
    .replace(BLOCK_HEADER, (header) => FILLER.repeat(header.length))
    .replace(OPENS_BLOCK, (line, key: string, actions: string, below: string, next: string) => {
      const column = key.endsWith('-') ? key.length : key.search(/[^ -]/);
      const isBlockBelow = below.length > column || (below.length === column && /^-\s/.test(next));
      return isBlockBelow ? key + vanish(actions) : line;
    })
    .replace(AFTER_VALUE, (found, mark: string, actions: string, at: number, whole: string) => {
      const line = whole.slice(whole.lastIndexOf('\n', at) + 1, at + 1);
      const follows = mark === ':' ? /^[ -]*[\w./-]+:$/.test(line) : /(?:: |- ) *["'[{]/.test(line);
      return follows ? mark + vanish(actions) : found;
    });
  return { text, structural };
}
