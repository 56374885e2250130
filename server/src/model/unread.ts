// What is wrong with a text as such, and which of that leaves objects unread.
import { MAX_VARIANTS } from '../syntax/branches';
import type { Range } from 'vscode-languageserver-types';
import type { Problem, TextFix } from '../syntax/nodes';
import { LIMITS } from '../text/limits';
import { lineEndAt } from '../text/strings';
import type { Chunk } from './chunk';
import { Field } from './field';
import { holdsStorageHeader, mayDeclareStorage, namesStorageKind, recognise } from './recognise';
import { REMARKS, type Remark } from './remarks';
import type { SourceFile } from './source-file';

export interface UnreadText {
  readonly range: Range;
  readonly message: string;
}

const NONE: readonly Problem[] = [];

function fixOf({ fix }: Remark, text: string): TextFix | undefined {
  if (fix === 'add-separator') return { title: 'Add the missing ---', edits: [{ start: 0, end: 0, text: '---\n' }] };
  // A separator takes its place, because it may be all that stands between two dumps.
  const edits = [{ start: 0, end: text.trimEnd().length, text: '---' }];
  return fix && !/^[ \t]*#/m.test(text) ? { title: 'Replace the terminal output with ---', edits } : undefined;
}

/** Why a document that parses, and names a storage kind, gives no object. */
function whyNoObject({ root, text, context, template }: Chunk): Problem | undefined {
  if (!root || template === 'structure') return undefined;
  const top = Field.root(root, undefined, false);
  const at = { start: root.start, end: Math.max(root.start + 1, Math.min(root.end, lineEndAt(text, root.start))) };
  const isManifest = (item: Field): boolean => ['apiVersion', 'kind', 'metadata'].every((key) => item.get(key).present);
  const areManifests = ({ items }: Field): boolean =>
    items.every(isManifest) && items.some((item) => recognise(item, undefined)?.role === 'storage');
  if (root.type === 'list' && !context.isItem && areManifests(top))
    return { kind: 'syntax', message: REMARKS.bareSequence.message, start: root.start, end: root.start + 1 };
  if (areManifests(top.get('items')))
    return { kind: 'unread', message: 'kubectl cannot read these items without "kind: List" beside them.', ...at };
  // Any other map or list may be somebody's configuration, with manifests inside it.
  const hasHeaderKey = top.entries.some(({ name }) => /\b(?:kind|apiVersion)\b/i.test(name));
  if (!(root.type === 'scalar' || hasHeaderKey) || top.get('kind').present || !holdsStorageHeader(text))
    return undefined;
  const message =
    'This names a storage kind, but kubectl finds no object in it. Write "apiVersion: …" and "kind: …" on lines of their own, with nothing before them and a space after the colon.';
  return { kind: 'unread', message, ...at };
}

/** Those that concern storage. The rest of a workload is not our subject. */
export function textProblemsIn(chunk: Chunk): readonly Problem[] {
  const { text, context, problems, objects, broken, template } = chunk;
  if (context.remark) {
    const { kind, message } = context.remark;
    const start = Math.max(0, text.search(/\S/));
    return [{ kind, message, start, end: lineEndAt(text, start), fix: fixOf(context.remark, text) }];
  }
  const unread = broken || objects.length > 0 ? undefined : whyNoObject(chunk);
  if (unread) return [unread];
  const inBranch = chunk.variants.find((variant) => variant.broken && variant.problems[0]?.kind !== 'template');
  if (inBranch && !broken) return textProblemsIn(inBranch);
  if (!broken && chunk.variants.length > MAX_VARIANTS && objects.some(({ root }) => root.shape)) {
    const message = `This template has more than ${MAX_VARIANTS} branches in a chain, which is Kubestow's limit, so not all are checked.`;
    const start = text.search(/\{\{-?\s*else\b/);
    return [{ kind: 'template', message, start, end: lineEndAt(text, start) }];
  }
  if (problems.length === 0) return NONE;
  const ours = objects.filter(({ root }) => root.shape);
  const hidesValues = broken && (!template || !text.includes('{{')) && mayDeclareStorage(chunk);
  const hidesTemplates =
    broken && !template && /^ {0,4}kind: *StatefulSet\b/m.test(text) && text.includes('volumeClaimTemplates:');
  if (broken)
    return ours.length > 0 || hidesValues || hidesTemplates || chunk.isPastLimit || namesStorageKind(text)
      ? problems
      : NONE;
  return problems.filter(({ start, end }) =>
    ours.some(({ root: { node } }) => node && node.start <= start && end <= node.end),
  );
}

function lossIn(chunk: Chunk): Problem | undefined {
  const { remark } = chunk.context;
  if (remark) return remark.isLoss && textProblemsIn(chunk)[0];
  if (chunk.broken) return chunk.problems[0];
  return chunk.objects.length > 0 ? undefined : whyNoObject(chunk);
}

/** The places where objects of a file may be missing from `objects`. A prompt or a missing `---` loses none. */
export function unreadIn(file: SourceFile): UnreadText[] {
  if (file.tooLarge) {
    const start = { line: 0, character: 0 };
    const message = `This file is larger than ${LIMITS.fileSize / 2 ** 20} MiB, which is Kubestow's limit.`;
    return [{ range: { start, end: start }, message }];
  }
  return file.chunks.flatMap((chunk) => {
    const problem = lossIn(chunk);
    return problem ? { range: file.rangeOf(chunk, problem), message: problem.message } : [];
  });
}
