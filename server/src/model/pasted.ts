// Finds the whole objects in text as people paste it: cut off, two dumps in a row, or between shell prompts.
import { KINDS } from '../catalog/structure';
import type { Span } from '../syntax/nodes';
import { lineEndAt, lineStartAt } from '../text/strings';
import { Chunk } from './chunk';
import type { ChunkContext } from './objects';
import { REMARKS, type Remark } from './remarks';

export interface Part extends Span {
  readonly context?: ChunkContext;
}

/** Lines that belong to one object or one List, as far as its margin shows. */
interface Block {
  readonly start: number;
  end: number;
  /** Where each key at the margin starts. */
  readonly keys: Map<string, number>;
  /** Where each dash at the margin is. */
  readonly dashes: number[];
  readonly isNoise: boolean;
}

/** Matches a line that is not indented: `kind: List` gives its key, `- apiVersion: v1` its dash, and `$ kubectl get` neither. */
const MARGIN_LINE = /^(?:["']?([\w./$<-]{1,300})["']?[ \t]*:(?=\s|$)|(-)(?=\s|$)|[^\s#])/gm;
/** Matches the start of `Warning: …` and `error: …`, which looks like a key. */
const KUBECTL_MESSAGE = /^(?:Warning|error|Error)$/;
/** Matches `Error from server (Forbidden): …`. */
const KUBECTL_ERROR = /^(?:error:|Error from server|Unable to connect|The connection to the server)/m;
/** Matches `kubectl get pvc`, a Markdown fence and `dev@box:~$ `. */
const COMMAND = /\b(?:kubectl|oc|helm|kustomize|cat) |\bk get |^```|^\S.*[$%\u276f] /m;
/** Matches any line but a blank one, a comment and `---`. */
const CONTENT = /^(?!---(?:\s|$))[ \t]*[^\s#]/m;
/** Matches `- apiVersion:` and the other keys that an item starts with when its keys are sorted. */
const MANIFEST_ITEM = /^- (?:apiVersion|kind|metadata|allow\w+|action|count|deprecated\w+):/;
// Past this length, a text that looks pasted is not parsed whole to make sure.
const MAX_CONFIRMED_LENGTH = 256 * 1024;

/** Whether a server printed the text. */
export const isDump = (text: string): boolean => /^ +"?(?:uid|resourceVersion)"?: "?\w|"uid":"/m.test(text);

export function remarkOnLine(text: string, start: number, remark: Remark): Part {
  return { start, end: lineEndAt(text, start), context: { remark } };
}

function noise(text: string, { start, end }: Span): Part {
  const remark = KUBECTL_ERROR.test(text.slice(start, end)) ? REMARKS.failedCommand : REMARKS.prompt;
  return { start, end, context: { remark } };
}

/** Where the first whole item of a dump starts, if its `items:` is cut off; else 0. The cut may go through any line. */
function endOfCutStart(text: string): number {
  const first = /^(?:items:|- (?:apiVersion|action|allow\w+):.*\r?\n {2}\w)/m.exec(text);
  const before = first?.[0].startsWith('-') ? text.slice(0, first.index) : '';
  const isPrompt = COMMAND.test(before) && !/^ {2}/m.test(before);
  return !isPrompt && CONTENT.test(before) && isDump(text) ? before.length : 0;
}

function blocksIn(text: string, from: number): Block[] {
  const blocks: Block[] = [];
  const open = (start: number, isNoise: boolean): Block => {
    const previous = blocks.at(-1);
    if (previous) previous.end = start;
    const block = { start, end: text.length, keys: new Map<string, number>(), dashes: [], isNoise };
    blocks.push(block);
    return block;
  };
  let block = open(from, false);
  for (const { 1: key, 2: dash, index } of text.matchAll(MARGIN_LINE)) {
    if (index < from || (index === 0 && text.startsWith('---'))) continue;
    const isNoise = !dash && (key === undefined || KUBECTL_MESSAGE.test(key));
    if (isNoise !== block.isNoise) block = open(index, isNoise);
    else if (key !== undefined && startsAnother(block, key)) block = open(index, false);
    if (dash) block.dashes.push(index);
    else if (key !== undefined && !isNoise) block.keys.set(key, index);
  }
  return blocks.filter(({ start, end, keys }) => keys.size > 0 || CONTENT.test(text.slice(start, end)));
}

function startsAnother({ keys, dashes }: Block, key: string): boolean {
  // kubectl sorts keys, so a StorageClass starts with these.
  const isSorted = (keys.get('metadata') ?? -1) > (keys.get('kind') ?? Infinity) && keys.has('apiVersion');
  if (/^allow(?:VolumeExpansion|edTopologies)$/.test(key))
    return keys.has(key) || (isSorted && !keys.has('provisioner') && (keys.has('spec') || keys.has('items')));
  const isUnderWay = keys.has('kind') || keys.has('items') || dashes.length > 0;
  return key === 'apiVersion'
    ? isUnderWay && (keys.has(key) || keys.has('metadata') || dashes.length > 0)
    : key === 'kind' && keys.has(key);
}

const isManifest = ({ keys }: Block): boolean => keys.has('apiVersion') && keys.has('kind');

const hasItems = (text: string, { keys, dashes: [first] }: Block): boolean =>
  first !== undefined &&
  MANIFEST_ITEM.test(text.slice(first, first + 40)) &&
  [...keys.keys()].every((key) => /^(?:apiVersion|items|kind|metadata)$/.test(key));

/** Matches `phase: Bound` and other lines whose value is plainly whole. Any other last line may have been cut short. */
const WHOLE_LINE = /: (?:".*"|'.*'|\{\}|true|false|Pending|Bound|Lost|Available|Released|Failed|Running|Succeeded)$/;

/** The last item of a List that breaks off. kubectl prints `status` last, so an item without it is not whole. */
function cutItem(text: string, { start, end }: Span): Part[] {
  const lastLine = lineStartAt(text, end);
  const kept = lastLine === end || WHOLE_LINE.test(text.slice(lastLine, end)) ? end : Math.max(start, lastLine);
  const context = { isItem: true, doubt: 'cut-off' } as const;
  const { broken, objects } = new Chunk(text.slice(start, kept), context);
  const [object] = objects;
  const hasStatus = object?.kindSpec?.type.fields.has('status') ?? object?.role === 'workload';
  return broken || !object?.name || (hasStatus && !object.root.get('status').present)
    ? [remarkOnLine(text, start, REMARKS.cutObject)]
    : [remarkOnLine(text, start, REMARKS.noEnd), { start, end: kept, context }];
}

/** The items of a List that lacks its first or last lines. */
function looseItems(text: string, block: Block): Part[] {
  const { keys, dashes } = block;
  const first = dashes[0] as number;
  const after = [...keys.values()].find((at) => at > first);
  const items = dashes.map((start, index) => ({ start, end: dashes[index + 1] ?? after ?? block.end }));
  const parts: Part[] = items.map((span) => ({ ...span, context: { isItem: true } }));
  const content = block.start + text.slice(block.start, first + 1).search(CONTENT);
  if (keys.size === 0 && content === first) return [remarkOnLine(text, first, REMARKS.bareSequence), ...parts];
  const head = keys.has('items') ? [] : [remarkOnLine(text, content, REMARKS.noStart)];
  const isEnded = after !== undefined || keys.has('kind');
  return [...head, ...(isEnded ? parts : [...parts.slice(0, -1), ...cutItem(text, items.at(-1) as Span)])];
}

/** What kubectl makes of an object with no `---` above it, given the keys that came before. */
function separatorRemark(text: string, earlier: readonly Block[], block: Block): Remark {
  const at = block.keys.get('kind') ?? block.start;
  const kind = /:\s*["']?(\w+)/.exec(text.slice(at, at + 100))?.[1] ?? '';
  const fits = (key: string): boolean =>
    block.keys.has(key) || key === 'status' || key === 'items' || KINDS.get(kind)?.type.fields.has(key) === true;
  return kind === 'List' || earlier.every(({ keys }) => [...keys.keys()].every(fits))
    ? REMARKS.overwrites
    : REMARKS.mixes;
}

function yamlParts(text: string): Part[] | undefined {
  const from = endOfCutStart(text);
  const blocks = blocksIn(text, from);
  const [only] = blocks;
  if (!only || (blocks.length === 1 && (!hasItems(text, only) || (isManifest(only) && only.keys.has('items')))))
    return undefined;
  const isPrinted = isDump(text);
  const isWhole = (block: Block): boolean => isManifest(block) && (block.keys.has('items') || !hasItems(text, block));
  const isCutList = (block: Block): boolean => hasItems(text, block) && (isPrinted || block.keys.size > 0);
  const isTerminal =
    isPrinted || blocks.some(({ start, end, isNoise }) => isNoise && COMMAND.test(text.slice(start, end)));
  // Whatever else is at the margin is a mistake in a manifest, which the parser describes better.
  const isKnown = (block: Block, index: number): boolean =>
    block.isNoise
      ? isTerminal
      : isWhole(block) ||
        isCutList(block) ||
        (isPrinted && index <= Number(only.isNoise) && !block.keys.has('apiVersion'));
  if (!blocks.every(isKnown) || !blocks.some((block) => isWhole(block) || isCutList(block))) return undefined;

  const isRefused = !blocks.every(isWhole);
  return blocks.flatMap((block, index): Part[] => {
    const { start, end } = block;
    const next = blocks[index + 1];
    if (block.isNoise) return [noise(text, block)];
    if (!isWhole(block) && !isCutList(block)) return [remarkOnLine(text, start, REMARKS.noStart)];
    const follows = index > 0 && !blocks[index - 1]?.isNoise;
    const remark = next ? REMARKS.overwrites : separatorRemark(text, blocks.slice(0, index), block);
    const separator = follows ? [remarkOnLine(text, start, remark)] : [];
    if (isWhole(block))
      return [...separator, { start, end, context: { doubt: next && !isRefused ? 'not-sent' : undefined } }];
    const items = looseItems(text, block);
    if (index > 0 || from === 0) return [...separator, ...items];
    return [remarkOnLine(text, text.search(CONTENT), REMARKS.noStart), ...items.slice(1)];
  });
}

/** Matches a `{` with `"apiVersion"` on the next line, and a whole object on one line. */
const JSON_START = /^( *)\{(?:\r?\n\1( +)"(?:apiVersion|kind|allow\w+|action|count)"|".*\}[ \t]*(?=\r?\n|$))/gm;

/** Printed JSON closes each object at the indentation at which it opened it. */
function jsonParts(text: string): Part[] | undefined {
  const objects: Part[] = [];
  const unclosed = new Set<string>();
  JSON_START.lastIndex = 0;
  for (let match = JSON_START.exec(text); match; match = JSON_START.exec(text)) {
    const { 0: opening, 1: indent = '', 2: step, index } = match;
    if (unclosed.has(indent)) continue;
    const closing = new RegExp(`\\n {0,${indent.length}}[^ \\r\\n]`, 'g');
    closing.lastIndex = index;
    const closed = step === undefined ? undefined : closing.exec(text);
    if (closed === null) unclosed.add(indent);
    if (step !== undefined && closed?.[0] !== `\n${indent}}`) continue;
    const end = closed ? closing.lastIndex : index + opening.length;
    const isObject =
      step === undefined ? indent === '' : text.slice(index, end).includes(`\n${indent}${step}"metadata"`);
    if (!isObject) continue;
    objects.push({ start: index + indent.length, end });
    JSON_START.lastIndex = end;
  }
  const last = objects.at(-1);
  if (!last) return undefined;
  const gaps = [...objects, { start: text.length }].flatMap(({ start: end }, index): Part[] => {
    const from = objects[index - 1]?.end ?? 0;
    const gap = text.slice(from, end);
    const start = from + gap.search(/[^\s,]/);
    const isItem = text[end - 1] === ' ';
    if (index === 0 && isItem && !gap.includes('"items"'))
      return [remarkOnLine(text, text.search(/\S/), REMARKS.noStart)];
    if (start < from || gap.trim() === '---') return [];
    if (!/^\s*[,"{}[\]]\s*(?:["{]|\w+":|$)/m.test(gap)) return [noise(text, { start, end })];
    const isOpening = /^\{\s+"apiVersion": "v1",\s+"items": \[\s*$/m.test(gap);
    if (index === 0) return isOpening ? [] : [remarkOnLine(text, start, REMARKS.noStart)];
    return /^\s*\],\s+"kind": "List"/.test(gap) ? [] : [remarkOnLine(text, start, REMARKS.cutObject)];
  });
  const isLastOpen = text[last.start - 1] === ' ' && /^[\s,]*$/.test(text.slice(last.end));
  if (isLastOpen) gaps.push(remarkOnLine(text, last.start, REMARKS.noEnd));
  return gaps.length > 0 ? [...objects, ...gaps].sort((a, b) => a.start - b.start) : undefined;
}

/** Undefined unless the text is plainly pasted. `whole` is the same text as kubectl reads it. */
export function pastedParts(text: string, whole: Chunk): Part[] | undefined {
  const isJson = !/^(?:- )?apiVersion:/m.test(text) && /^ *"(?:apiVersion|kind)": "|^\{"/m.test(text);
  if (isJson && !isDump(text) && !COMMAND.test(text)) return undefined;
  const parts = isJson ? jsonParts(text) : yamlParts(text);
  if (!parts || whole.text.length > MAX_CONFIRMED_LENGTH) return parts;
  // A quoted value may go on at the margin, and the branches of a template may repeat keys.
  const isReadable = whole.problems.length === 0 && whole.objects.length > 0;
  const isAfterMessage = /^(?:Warning|error|Error from server.*): /m.test(text);
  return whole.template === 'structure' || (isReadable && !isAfterMessage) ? undefined : parts;
}
