// How well an outline nests, and how well it then fits the kind's fields. This is far cheaper than a parse,
// so that many shifts can be tried on a keystroke.
import { objectType, type Shape } from '../../catalog/structure';
import type { OutlineLine, Shift } from './outline';

export interface Fit {
  /** What the server would refuse: unknown, repeated and missing keys, and values of the wrong type. */
  readonly faults: number;
  /** What people seldom write: keys without a value, and uneven steps. Only the order of two such numbers matters. */
  readonly oddness: number;
  /** The line that the first shifted line stands beside, or else the one that it stands under. */
  readonly neighbour?: { readonly line: OutlineLine; readonly relation: 'beside' | 'under' };
}

/** The index of the first line that can stand nowhere. */
export interface Misfit {
  readonly misfitAt: number;
}

/** A map or a list that is still open. */
interface Level {
  readonly column: number;
  readonly isList: boolean;
  readonly shape: Shape | undefined;
  readonly keys: Set<string>;
  lastLine?: OutlineLine;
}

/** The latest key or dash, whose value may go on below it. */
interface Holder {
  readonly line: OutlineLine;
  readonly column: number;
  readonly shape: Shape | undefined;
  /** The indentation of the first line of its block text. */
  textIndent?: number;
}

const ODDNESS = { emptyValue: 30, keyInText: 20, unevenStep: 10, freeKey: 3, unusualStep: 2 };
const CLAIM_TEMPLATES: Shape = {
  kind: 'list',
  element: { kind: 'object', type: objectType('PersistentVolumeClaim') },
};

const isMap = (shape: Shape): boolean => shape.kind === 'object' || shape.kind === 'map';

function suits(value: string, shape: Shape | undefined): boolean {
  // Brackets, aliases and placeholders may stand for anything.
  if (!shape || shape.kind === 'json' || /^[[{*$]|^null$/.test(value)) return true;
  if (shape.kind === 'quantity') return /^["']?[\d.+$-]/.test(value);
  if (shape.kind === 'string') return !/^(?:true|false|\d+)$/.test(value);
  return shape.kind !== 'list' && !isMap(shape);
}

/** How many of the steps differ from the commonest. */
function unevenAmong(steps: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const step of steps) counts.set(step, (counts.get(step) ?? 0) + 1);
  return steps.length - Math.max(0, ...counts.values());
}

class Nesting {
  faults = 0;
  oddness = 0;
  neighbour: Fit['neighbour'];
  private readonly levels: Level[] = [];
  private holder: Holder | undefined;
  private readonly keySteps: number[] = [];
  private readonly dashSteps: number[] = [];

  constructor(private readonly rootShape: Shape | undefined) {}

  /** False if the line cannot stand at this indentation. */
  add(line: OutlineLine, indent: number): boolean {
    const { holder } = this;
    const isItem = line.dashWidth > 0;
    const isDeeper = holder !== undefined && indent > holder.column;
    if (holder) this.neighbour = { line: holder.line, relation: 'under' };
    if (isDeeper && holder.line.value !== '') return this.continueValue(holder, line, indent);
    if (isDeeper && !isItem && line.key === undefined) {
      this.holder = { ...holder, line };
      return true;
    }
    // kubectl prints the dashes of a list in the column of its key.
    const isListAtKey =
      isItem && holder?.line.key !== undefined && holder.line.value === '' && indent === holder.column;
    if (!holder) this.open(indent, isItem, this.rootShape);
    else if (isDeeper || isListAtKey) {
      (isItem ? this.dashSteps : this.keySteps).push(indent - holder.column);
      this.open(indent, isItem, holder.shape);
    } else if (!this.returnTo(indent, isItem)) return false;
    return (isItem || line.key !== undefined) && this.enter(line, indent);
  }

  end(): void {
    this.returnTo(-1, false);
    this.oddness += ODDNESS.unusualStep * this.keySteps.filter((step) => step !== 2 && step !== 4).length;
    const unusualDashes = this.dashSteps.filter((step) => ![0, 2, this.keySteps[0]].includes(step)).length;
    this.oddness += ODDNESS.unevenStep * (unevenAmong(this.keySteps) + unevenAmong(this.dashSteps) + unusualDashes);
  }

  private continueValue(holder: Holder, line: OutlineLine, indent: number): boolean {
    const { value } = holder.line;
    if (/^[|>]/.test(value)) {
      if (line.key !== undefined) this.oddness += ODDNESS.keyInText;
      holder.textIndent ??= indent;
      if (indent > holder.textIndent) this.oddness++;
      return indent >= holder.textIndent;
    }
    // A quote or a bracket that is closed on its own line ends the value.
    if (/^["'[{]/.test(value)) return !/.["'\]}]$/.test(value);
    // YAML reads `- b` below `- a` and deeper as the one string `a - b`.
    if (line.dashWidth > 0) this.faults++;
    return line.key === undefined;
  }

  private open(column: number, isList: boolean, shape: Shape | undefined): void {
    const isExpected = !shape || (isList ? shape.kind === 'list' : isMap(shape));
    if (!isExpected && shape.kind !== 'json') this.faults++;
    this.levels.push({ column, isList, shape: isExpected ? shape : undefined, keys: new Set() });
  }

  /** Closes the levels that end above a line. False if no level is left for the line itself. */
  private returnTo(indent: number, isItem: boolean): boolean {
    if (this.holder?.line.value === '') this.oddness += ODDNESS.emptyValue;
    for (let level = this.levels.at(-1); level && level.column >= indent; level = this.levels.at(-1)) {
      if (level.column === indent && level.isList === isItem) {
        if (level.lastLine) this.neighbour = { line: level.lastLine, relation: 'beside' };
        return true;
      }
      this.levels.pop();
      for (const { name, required } of level.shape?.kind === 'object' ? level.shape.type.fields.values() : [])
        if (required && !level.keys.has(name)) this.faults++;
    }
    return false;
  }

  /** Adds a line to the innermost level, which is the list or the map that it belongs to. */
  private enter(line: OutlineLine, indent: number): boolean {
    const level = this.levels.at(-1);
    if (!level) return false;
    level.lastLine = line;
    let shape = level.shape?.kind === 'list' ? level.shape.element : undefined;
    const column = line.key === undefined ? indent : indent + line.dashWidth;
    if (line.key !== undefined) {
      if (level.isList) this.open(column, false, shape);
      shape = this.addKey(line, line.key);
    }
    if (line.value !== '' && !suits(line.value, shape)) this.faults++;
    this.holder = { line, column, shape };
    return true;
  }

  /** Gives the shape of the key's value. */
  private addKey(line: OutlineLine, key: string): Shape | undefined {
    const level = this.levels.at(-1);
    if (!level) return undefined;
    const { shape, keys } = level;
    level.lastLine = line;
    if (keys.has(key)) this.faults++;
    keys.add(key);
    if (shape?.kind === 'map') {
      this.oddness += ODDNESS.freeKey;
      // The server takes any key among sizes, but only this one means something.
      if (shape.element.kind === 'quantity' && key !== 'storage') this.faults++;
      return shape.element;
    }
    if (key === 'volumeClaimTemplates') return CLAIM_TEMPLATES;
    if (shape?.kind !== 'object' || key === '<<') return undefined;
    const field = shape.type.fields.get(key);
    if (!field) this.faults++;
    return field?.shape;
  }
}

export function fitOf(lines: readonly OutlineLine[], shift: Shift, rootShape: Shape | undefined): Fit | Misfit {
  const nesting = new Nesting(rootShape);
  let neighbour: Fit['neighbour'];
  for (const [index, line] of lines.entries()) {
    const isShifted = shift.first <= index && index < shift.end;
    if (!nesting.add(line, line.indent + (isShifted ? shift.columns : 0))) return { misfitAt: index };
    if (index === shift.first) ({ neighbour } = nesting);
  }
  nesting.end();
  return { faults: nesting.faults, oddness: nesting.oddness, neighbour };
}
