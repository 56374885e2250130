// One YAML document's text -> nodes and problems.
import { Composer, Lexer, Parser, type CST, type Document, type YAMLError } from 'yaml';
import { LIMITS } from './limits';
import { joinLooseLines } from './loose-lines';
import type { Node, Problem, Span } from './nodes';
import { maskPlaceholders } from './templates';
import { buildTree } from './tree';

export interface Parsed {
  readonly root: Node | undefined;
  /** At most one that stops kubectl, since later ones tend to follow from it; else the duplicate keys. */
  readonly problems: readonly Problem[];
  readonly comments: readonly Span[];
  /** The text does not parse, so `root` is a guess. */
  readonly broken: boolean;
  /** `values`: it is YAML only once its placeholders are filled in. `structure`: they may also add or remove keys. */
  readonly template?: 'values' | 'structure';
}

// Scalars stay text, to be given their types as kubectl does.
const OPTIONS = { schema: 'failsafe', uniqueKeys: false, merge: false, prettyErrors: false } as const;
const SCALAR_FOLLOWS = '\x1f';
// eslint-disable-next-line no-control-regex -- these are the characters that kubectl refuses
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;

const stopped = (problem: Problem): Parsed => ({ root: undefined, problems: [problem], comments: [], broken: true });

function compose(text: string, comments: Span[]): Document.Parsed | Problem | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let previous = '';
  for (const lexeme of new Lexer().lex(text)) {
    const start = parser.offset;
    if (lexeme.startsWith('#') && previous !== SCALAR_FOLLOWS) comments.push({ start, end: start + lexeme.trimEnd().length });
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > LIMITS.nesting) {
      const message = `This is nested more than ${LIMITS.nesting} levels deep, which is Kubestow's limit, so the document is not checked.`;
      return { kind: 'limit', message, start, end: parser.offset };
    }
    previous = lexeme;
  }
  tokens.push(...parser.end());
  const [document] = new Composer(OPTIONS).compose(tokens, true, text.length);
  return document;
}

function describeError(error: YAMLError, text: string): Problem {
  const start = Math.min(error.pos[0], text.trimEnd().length);
  const lineStart = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
  const line = /.*/.exec(text.slice(lineStart))?.[0] ?? '';
  const lineEnd = lineStart + line.trimEnd().length;
  const tab = /^ *\t+(?=[ \t]*[^\s#])/m.exec(text);
  if (tab && (error.code === 'TAB_AS_INDENT' || (tab.index <= error.pos[1] + 1 && tab.index >= lineStart))) {
    const message = 'This line is indented with a tab. YAML allows only spaces in indentation.';
    return { kind: 'tab', message, start: tab.index, end: tab.index + tab[0].length };
  }
  const message = `This is not valid YAML: ${error.message.slice(0, 200).replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase())}.`;
  if (start >= lineEnd) return { kind: 'syntax', message, start: lineStart + Math.max(0, line.search(/\S/)), end: lineEnd };
  return { kind: 'syntax', message, start, end: Math.min(Math.max(error.pos[1], start + 1), lineEnd) };
}

// kubectl needs no space between a closing quote or bracket and a comment.
const stopsKubectl = (error: YAMLError): boolean => !error.message.startsWith('Comments must be separated');

function read(text: string, original: string): Parsed {
  const comments: Span[] = [];
  const document = compose(text, comments);
  if (!document) return { root: undefined, problems: [], comments, broken: false };
  if ('kind' in document) return stopped(document);
  const { root, problems } = buildTree(document.contents, text, original);
  const error = document.errors.find(stopsKubectl);
  const fatal = error ? describeError(error, text) : problems.find((problem) => problem.kind !== 'duplicate-key');
  return { root, problems: fatal ? [fatal] : problems, comments, broken: fatal !== undefined };
}

function readLeniently(text: string, original: string): Parsed {
  const strict = read(text, original);
  if (!strict.broken || strict.problems[0]?.kind === 'limit') return strict;
  const joined = joinLooseLines(text);
  const lenient = joined === text ? strict : read(joined, original);
  return lenient.broken ? strict : { ...lenient, comments: strict.comments };
}

export function parse(text: string): Parsed {
  if (text.length > LIMITS.unitSize) {
    const message = `This document has more than ${LIMITS.unitSize / 2 ** 20} Mi characters, which is Kubestow's limit, so it is not checked.`;
    return stopped({ kind: 'limit', message, start: 0, end: 1 });
  }
  const unprintable = UNPRINTABLE.exec(text);
  if (unprintable) {
    const code = unprintable[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    const message = `YAML does not allow the control character U+${code}. Remove it, or write it as an escape in double quotes.`;
    return stopped({ kind: 'syntax', message, start: unprintable.index, end: unprintable.index + 1 });
  }
  const directive = /^%(?:YAML|TAG) .*(?=\r?\n---)/m.exec(text);
  if (directive) {
    const message = 'kubectl cuts a file at each --- before it reads it, so it cannot take a % directive. Remove this line.';
    return stopped({ kind: 'syntax', message, start: directive.index, end: directive.index + directive[0].length });
  }

  // An action outside quotes reads as a map used as a key, which counts as broken.
  const literal = readLeniently(text, text);
  if (!literal.broken || literal.problems[0]?.kind === 'limit' || !/\{\{|\$/.test(text)) return literal;
  const masked = maskPlaceholders(text);
  if (masked.text === text) return literal;
  const filled = readLeniently(masked.text, text);
  // Branches may repeat keys and bend indentation, so only the rendered text can be judged.
  if (masked.structural) return { ...filled, problems: [], template: 'structure' };
  const onlyAboutActions = filled.broken && text.includes('{{') && filled.problems[0]?.kind !== 'tab';
  return { ...filled, problems: onlyAboutActions ? [] : filled.problems, template: 'values' };
}
