// The `${VARIABLE}` syntax that Flux substitutes.

/** Offsets count from the start of the whole text. */
export interface VariableReference {
  readonly name: string;
  /** Such as `:=` or `^^`. Empty for a bare name, and `length` for `${#NAME}`. */
  readonly operator: string;
  readonly argument: readonly SubstitutionPart[];
  readonly argumentStart: number;
  readonly start: number;
  readonly end: number;
}

export type SubstitutionPart = string | VariableReference;

/** The start of a reference, up to its argument: `${SIZE:=` in `${SIZE:=5Gi}`, and `${NAME` in `${NAME}`. */
const OPENING = /\$\{(#?)(\w+)(:[=\-?+]|=|,,?|\^\^?|##?|%%?|\/[/#%]?|:|(?=\}))/y;
const MAX_NESTING = 20;

function readParts(text: string, from: number, depth: number): { parts: SubstitutionPart[]; end: number } | undefined {
  const parts: SubstitutionPart[] = [];
  const marks = depth === 0 ? /\$[${]/g : /\$\{|\}/g;
  for (let at = from; ;) {
    marks.lastIndex = at;
    const mark = marks.exec(text);
    const end = mark?.index ?? text.length;
    if (end > at) parts.push(text.slice(at, end));
    if (!mark) return depth === 0 ? { parts, end } : undefined;
    if (mark[0] === '}') return { parts, end };
    if (mark[0] === '$$') {
      parts.push('$');
      at = end + 2;
      continue;
    }
    OPENING.lastIndex = end;
    const [opening, length, name = '', operator = ''] = OPENING.exec(text) ?? [];
    const argumentStart = end + (opening?.length ?? 0);
    const argument = opening && depth < MAX_NESTING ? readParts(text, argumentStart, depth + 1) : undefined;
    if (!argument) return undefined;
    at = argument.end + 1;
    parts.push({
      name,
      operator: length ? 'length' : operator,
      argument: argument.parts,
      argumentStart,
      start: end,
      end: at,
    });
  }
}

/** Splits a text into plain parts and references. It gives undefined for a text that Flux cannot read either. */
export const partsOf = (text: string): SubstitutionPart[] | undefined => readParts(text, 0, 0)?.parts;

/** Flux takes `:+` and `:?` for defaults too. */
export const hasDefault = ({ operator }: VariableReference): boolean => /^(?::[=\-?+]|=)$/.test(operator);

function replacing(value: string, operator: string, argument: string): string {
  const [old = '', fresh = ''] = argument.split(/\/(.*)/s);
  if (operator === '//') return value.split(old).join(fresh);
  if (operator === '/#') return value.startsWith(old) ? fresh + value.slice(old.length) : value;
  if (operator === '/%') return value.endsWith(old) ? value.slice(0, value.length - old.length) + fresh : value;
  return value.replace(old, () => fresh);
}

/** Applies a string function such as `^^`. It gives undefined for an argument with a wildcard or an escape. */
export function transformed(value: string, operator: string, argument: string): string | undefined {
  if (/[*?[\\]/.test(argument)) return undefined;
  if (operator.startsWith('/')) return replacing(value, operator, argument);
  switch (operator) {
    case 'length':
      return String(new TextEncoder().encode(value).length);
    case '^^':
      return value.toUpperCase();
    case ',,':
      return value.toLowerCase();
    case '^':
      return value.charAt(0).toUpperCase() + value.slice(1);
    case ',':
      return value.charAt(0).toLowerCase() + value.slice(1);
    case '#':
    case '##':
      return replacing(value, '/#', argument);
    case '%':
    case '%%':
      return replacing(value, '/%', argument);
    case ':': {
      // The argument is `2` in `${NAME:2}`, and `2:3` in `${NAME:2:3}`.
      const [, offset, length] = /^(-?\d+)(?::(\d+))?$/.exec(argument) ?? [];
      return offset === undefined
        ? undefined
        : value.slice(Number(offset)).slice(0, length ? Number(length) : undefined);
    }
    default:
      return value;
  }
}
