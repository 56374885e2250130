// One YAML document's text -> nodes and problems.
import { compose } from './compose';
import { dialectOf, isTolerated, refusedOutright } from './dialect';
import { isValidJson, jsonMistakeIn } from './json-mistakes';
import { LIMITS } from '../text/limits';
import { joinMultilineFlow } from './multiline-flow';
import type { Node, Problem, Span } from './nodes';
import { fastParse } from './fast-parse';
import { blank, FILLER, hasBareAction, maskPlaceholders } from './templates';
import { lineEndAt, lineStartAt } from '../text/strings';
import { TokenWatcher } from './token-watcher';
import { buildTree, PLAIN_MARK } from './tree';
import { describeError } from './yaml-mistakes';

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

const NO_PROBLEMS: readonly Problem[] = [];
const stopped = (problem: Problem): Parsed => ({ root: undefined, problems: [problem], comments: [], broken: true });

function read(text: string, original: string): Parsed {
  const watcher = new TokenWatcher(original);
  const document = compose(text, watcher);
  const { comments, plainMarks } = watcher;
  if (!document) return { root: undefined, problems: [], comments, broken: false };
  if ('kind' in document) return stopped(document);
  if (plainMarks.length > 0) {
    const marks = new Set(plainMarks);
    return read(
      text.replace(/[-:]/g, (mark, at: number) => (marks.has(at) ? PLAIN_MARK : mark)),
      original,
    );
  }
  const { root, problems } = buildTree(document.contents, text, original);
  const error = document.errors.find((found) => !isTolerated(found));
  // kubectl gives JSON to a JSON parser, and tries YAML only if that fails.
  const stricter = watcher.problem && !isValidJson(text) ? watcher.problem : undefined;
  const fatal = error
    ? describeError(error, text)
    : (stricter ?? problems.find(({ kind }) => kind !== 'duplicate-key'));
  if (!fatal) return { root, problems, comments, broken: false };
  const inJson = fatal.kind !== 'limit' && dialectOf(text) === 'json' ? jsonMistakeIn(text) : undefined;
  return { root, problems: [inJson ?? fatal], comments, broken: true };
}

function readLeniently(text: string, original: string): Parsed {
  const strict = read(text, original);
  if (!strict.broken || strict.problems[0]?.kind === 'limit') return strict;
  const joined = joinMultilineFlow(text);
  const lenient = joined === text ? strict : read(joined, original);
  return lenient.broken ? strict : { ...lenient, comments: strict.comments };
}

const sound = ({ root, comments }: Pick<Parsed, 'root' | 'comments'>, template?: Parsed['template']): Parsed =>
  template
    ? { root, problems: NO_PROBLEMS, comments, broken: false, template }
    : { root, problems: NO_PROBLEMS, comments, broken: false };

export function parse(text: string): Parsed {
  if (text.length > LIMITS.chunkSize) {
    const message = `This document has more than ${LIMITS.chunkSize / 2 ** 20} Mi characters, which is Kubestow's limit, so it is not checked.`;
    return stopped({ kind: 'limit', message, start: 0, end: 1 });
  }
  const refusal = refusedOutright(text);
  if (refusal) return stopped(refusal);
  if (hasBareAction(text)) return parseTemplate(text);
  const printed = fastParse(text);
  return printed ? sound(printed) : parseInFull(text);
}

export function parseInFull(text: string): Parsed {
  // An action outside quotes reads as a map used as a key, which counts as broken.
  const literal = readLeniently(text, text);
  if (!literal.broken || literal.problems[0]?.kind === 'limit' || !/\{\{|\$/.test(text)) return literal;
  if (maskPlaceholders(text).text === text) return literal;
  const filled = parseTemplate(text);
  // The same mistake with and without placeholders has nothing to do with them.
  return filled.broken && filled.problems[0]?.start === literal.problems[0]?.start && !hasBareAction(text)
    ? literal
    : filled;
}

/** Whether an action on the line of a mistake, or since the line of YAML before it, may be what makes it valid. */
function isNearAction(original: string, masked: string, { start, end }: Span): boolean {
  const lineStart = lineStartAt(masked, start);
  const previous = lineStartAt(
    masked,
    masked
      .slice(0, lineStart)
      .replace(/^[ \t]*#.*/gm, blank)
      .trimEnd().length,
  );
  const near = original.slice(previous, lineEndAt(original, end));
  // An action that is all of a value, or lies in quotes, writes no indentation.
  const harmless = /"[^"\n]*"|'[^'\n]*'|(?<=[:-] )\{\{(?!-|.*(?:indent|toYaml|\b(?:if|range|with)\b))[^{}\n]*\}\}$/gm;
  return near.replace(harmless, '').includes('{{');
}

const withoutMaskedFix = (problem: Problem): Problem =>
  problem.fix?.edits.some(({ text }) => text.includes(FILLER)) ? { ...problem, fix: undefined } : problem;

/** `text` with its actions and variables masked. Each value that holds one is a placeholder. */
export function parseTemplate(text: string): Parsed {
  const masked = maskPlaceholders(text);
  const template = masked.structural ? 'structure' : 'values';
  const quick = fastParse(masked.text, { original: text, mayRepeatKeys: masked.structural });
  if (quick) return sound(quick, template);
  // A blanked first line of a block scalar would count as its indentation.
  const shown = masked.text.replace(/(?<=[|>][-+]?\r?\n)(?: *\r?\n)+/g, (lines) => '\n'.repeat(lines.length));
  const filled = readLeniently(shown, text);
  const [problem] = filled.problems;
  // Branches may repeat keys.
  if (!filled.broken || !problem)
    return { ...filled, problems: masked.structural ? NO_PROBLEMS : filled.problems, template };
  const hasAnchorElsewhere = masked.structural && text[problem.start] === '*';
  if (problem.kind === 'limit' || !(hasAnchorElsewhere || isNearAction(text, masked.text, problem)))
    return { ...filled, problems: [withoutMaskedFix(problem)], template };
  const message =
    'Kubestow cannot follow this template here, so the document is not checked. Check what "helm template" prints instead.';
  return { ...filled, problems: [{ kind: 'template', message, start: problem.start, end: problem.end }], template };
}
