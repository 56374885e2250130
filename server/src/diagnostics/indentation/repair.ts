// Finds the line that is indented wrongly. A parser stumbles only where the text stops making sense, which may be
// many lines further down. So each line nearby is tried at each likely column, and the best fit wins.
import { KINDS, type Shape } from '../../catalog/structure';
import { Chunk } from '../../model/chunk';
import { applyEdits } from '../../model/edits';
import type { Span, TextFix } from '../../syntax/nodes';
import { shortened } from '../../text/strings';
import { fitOf, type Fit } from './fit';
import { NO_SHIFT, outlineOf, type OutlineLine, type Shift } from './outline';

export interface Repair {
  /** The key of the line at fault, or all of the line if it has none. */
  readonly span: Span;
  readonly message: string;
  readonly fix: TextFix;
  /** The document after the fix. It parses. */
  readonly repaired: Chunk;
  /** Where `span` starts in that document. */
  readonly repairedStart: number;
}

/** Every try reads the whole document, so these numbers bound the work of a keystroke. */
const MAX_TEXT_LENGTH = 128 * 1024;
const MAX_LINES_READ = 300_000;
const MAX_PARSES = 3;
const NEAR_LINES = 60;
const MAX_SHIFT = 8;

interface Trial extends Fit {
  readonly shift: Shift;
}

function rootShapeOf(chunk: Chunk, lines: readonly OutlineLine[]): Shape | undefined {
  const valuesOf = (wanted: string): string[] => lines.filter(({ key }) => key === wanted).map(({ value }) => value);
  const [object] = chunk.objects;
  if (object?.role === 'list') return undefined;
  const [writtenKind] = valuesOf('kind');
  // A document that does not parse may have lost its kind, or have been cut off above it.
  const kind = object?.kindSpec ?? KINDS.get(writtenKind ?? '');
  const shape: Shape | undefined = kind && { kind: 'object', type: kind.type };
  return shape && chunk.context.isItem ? { kind: 'list', element: shape } : shape;
}

/** The line alone; with the lines that are deeper than it; and with the keys that follow it at its own depth too. */
function blockEnds(lines: readonly OutlineLine[], first: number): Set<number> {
  const indent = lines[first]?.indent ?? 0;
  const endWhere = (isOutside: (line: OutlineLine) => boolean): number => {
    let end = first + 1;
    for (let line = lines[end]; line && !isOutside(line); line = lines[end]) end++;
    return end;
  };
  return new Set([
    first + 1,
    endWhere((line) => line.indent <= indent),
    endWhere((line) => line.indent < indent || (line.indent === indent && line.dashWidth > 0)),
    endWhere((line) => line.indent < indent),
  ]);
}

/** The columns that other lines use, and those one usual step below the line above. */
function likelyIndents(lines: readonly OutlineLine[], index: number): Set<number> {
  const above = lines[index - 1];
  const near = lines.slice(Math.max(0, index - NEAR_LINES), index + NEAR_LINES);
  const used = near.flatMap(({ indent, dashWidth }) => [indent, indent + dashWidth]);
  const below = above ? [2, 4].map((step) => above.indent + above.dashWidth + step) : [];
  return new Set([0, ...used, ...below]);
}

/** The lines nearest to the one at `index` come first. A missing key may have slipped to any line below its finding. */
function* shiftsAround(lines: readonly OutlineLine[], index: number, movesBlocks: boolean): Generator<Shift> {
  const distances = Array.from({ length: NEAR_LINES }, (_, distance) => distance);
  for (const first of distances.flatMap((distance) => [index - distance, index + distance + 1])) {
    const line = lines[first];
    if (!line) continue;
    const ends = movesBlocks ? blockEnds(lines, first) : [first + 1];
    for (const indent of likelyIndents(lines, first)) {
      const columns = indent - line.indent;
      if (columns === 0 || Math.abs(columns) > MAX_SHIFT) continue;
      for (const end of ends) yield { first, end, columns };
    }
  }
}

const movesBlock = ({ shift }: Trial): number => Number(shift.end > shift.first + 1);

const bestFirst = (a: Trial, b: Trial): number =>
  a.faults - b.faults ||
  a.oddness - b.oddness ||
  movesBlock(a) - movesBlock(b) ||
  Math.abs(a.shift.columns) - Math.abs(b.shift.columns);

/** Stray words would parse as the rest of the value above them, which nobody means. */
function joinsPlainValue(line: OutlineLine | undefined, { neighbour }: Fit): boolean {
  const isProse = line?.key === undefined && line?.dashWidth === 0;
  return isProse && neighbour?.relation === 'under' && /^[^|>]/.test(neighbour.line.value);
}

const nameOf = ({ key, value }: OutlineLine): string => shortened(key ?? (value || '-'), 40);
const spaces = (count: number): string => (count === 1 ? '1 space' : `${count} spaces`);

function wordsFor(line: OutlineLine, { shift, neighbour }: Trial): { message: string; title: string } {
  const indent = line.indent + shift.columns;
  const subject = line.key ?? (line.dashWidth > 0 ? 'This list item' : 'This line');
  const state = line.indent === 0 ? 'is not indented' : `is indented by ${spaces(line.indent)}`;
  const opening = `${shortened(subject, 80)} ${state}.`;
  if (!neighbour || (indent === 0 && line.dashWidth === 0))
    return { message: `${opening} It belongs at the start of its line.`, title: 'Move it to the start of the line' };
  const other = nameOf(neighbour.line);
  const need = `It needs ${indent === 0 ? 'none' : spaces(indent)}`;
  return neighbour.relation === 'beside'
    ? { message: `${opening} ${need}, to line up with ${other}.`, title: `Line it up with ${other}` }
    : { message: `${opening} ${need}, to stand under ${other}.`, title: `Put it under ${other}` };
}

function repairBy(trial: Trial, chunk: Chunk, lines: readonly OutlineLine[]): Repair | undefined {
  const { first, end, columns } = trial.shift;
  const moved = lines.slice(first, end);
  const [line] = moved;
  const edits = moved.map(({ start, indent }) => ({ start, end: start + indent, text: ' '.repeat(indent + columns) }));
  const repaired = new Chunk(applyEdits(chunk.text, edits), chunk.context, chunk.uri);
  if (!line || repaired.broken) return undefined;
  const { message, title } = wordsFor(line, trial);
  const start = line.start + line.indent;
  const keyEnd = line.key === undefined ? line.end : chunk.text.indexOf(line.key, start) + line.key.length;
  return { span: { start, end: keyEnd }, message, fix: { title, edits }, repaired, repairedStart: start + columns };
}

/** `symptom` is the offset of the parser's error, or of a finding in a document that parses. */
export function repairOf(chunk: Chunk, symptom: number): Repair | undefined {
  if (chunk.text.length > MAX_TEXT_LENGTH) return undefined;
  const lines = outlineOf(chunk.text);
  const shape = rootShapeOf(chunk, lines);
  const asWritten = fitOf(lines, NO_SHIFT, shape);
  const isNested = 'faults' in asWritten;
  // Lines that nest well have another kind of mistake, unless they parse and lie in the wrong map.
  if (isNested && (chunk.broken || asWritten.faults === 0)) return undefined;
  // The outline knows less YAML than the parser. But the parser lets keys stand below a variable, which it cannot judge.
  if (!isNested && !chunk.broken && !chunk.template) return undefined;
  const suspect = isNested ? lines.findLastIndex(({ start }) => start <= symptom) : asWritten.misfitAt;
  const trials: Trial[] = [];
  let linesRead = 0;
  // In a document that parses, a block in the wrong place has a finding and a fix of its own.
  for (const shift of shiftsAround(lines, suspect, chunk.broken)) {
    if ((linesRead += lines.length) > MAX_LINES_READ) break;
    const fit = fitOf(lines, shift, shape);
    if (!('faults' in fit) || joinsPlainValue(lines[shift.first], fit)) continue;
    if (!isNested || fit.faults < asWritten.faults) trials.push({ ...fit, shift });
  }
  for (const trial of trials.sort(bestFirst).slice(0, MAX_PARSES)) {
    const repair = repairBy(trial, chunk, lines);
    if (repair) return repair;
  }
  return undefined;
}
