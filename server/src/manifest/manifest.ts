import type { Range } from 'vscode-languageserver-types';
import type { Field } from './field';
import { LIMITS } from './limits';
import { Lines, withLineFeeds } from './lines';
import type { Span } from './nodes';
import { itemSurroundings, type KubeObject } from './objects';
import { mayHoldStorage } from './recognise';
import { splitDocuments, splitItems } from './split';
import type { Unit } from './unit';
import { UnitPool } from './unit-pool';

export interface ManifestOptions {
  /** Also parse the documents that hold no storage. */
  readonly everything?: boolean;
  /** The whole file is a patch. */
  readonly patch?: boolean;
}

const NODE_DOCUMENT = /^kind: Node\s/m;

/** One file. After `update`, units and objects whose text did not change are the same instances. */
export class Manifest {
  text = '';
  /** In file order. Documents that cannot hold storage are left out. */
  units: readonly Unit[] = [];
  /** In file order; a list before its items and a workload before its claim templates. */
  objects: readonly KubeObject[] = [];
  private cachedLines: Lines | undefined;

  constructor(
    text: string,
    private options: ManifestOptions = {},
  ) {
    this.update(text);
  }

  update(text: string, options?: ManifestOptions): void {
    const steps = this.updateInSteps(text, options);
    while (!steps.next().done);
  }

  /** Pauses after each unit, so that a large file can be read between other work. Do not use the manifest meanwhile. */
  *updateInSteps(written: string, options: ManifestOptions = this.options): Generator<void> {
    const text = withLineFeeds(written);
    this.text = written;
    this.options = options;
    this.cachedLines = undefined;
    const isWorthReading = !this.tooLarge && (options.everything === true || mayHoldStorage(text));
    const pool = new UnitPool(this.units);
    const units: Unit[] = [];
    const objects: KubeObject[] = [];
    for (const { start, end } of isWorthReading ? splitDocuments(text) : []) {
      yield;
      const document = text.slice(start, end);
      const items = yield* splitItems(document);
      for (const unit of this.readDocument(document, start, items, pool)) {
        units.push(unit);
        for (const object of unit.objects) objects.push(object);
        yield;
      }
    }
    this.units = units;
    this.objects = objects;
  }

  private *readDocument(text: string, start: number, items: readonly Span[], pool: UnitPool): Generator<Unit> {
    const { everything, patch = false } = this.options;
    const [first, last] = [items[0], items.at(-1)];
    if (first && last) {
      const envelope = pool.take(text.slice(0, first.start) + text.slice(last.end), start, { patch });
      envelope.gap = { at: first.start, length: last.end - first.start };
      const [list] = envelope.objects;
      // A later `items` key would override the one that was cut out.
      const isCutHere = (list?.root.get('items').keySpan.start ?? Infinity) < first.start;
      if (list?.role === 'list' && isCutHere && envelope.template !== 'structure') {
        const around = { ...itemSurroundings(list), isItem: true };
        yield envelope;
        for (const item of items) yield pool.take(text.slice(item.start, item.end), start + item.start, around);
        return;
      }
    }
    // Nodes tell whether an attachment's machine is still there.
    if (everything === true || pool.has(text) || mayHoldStorage(text) || NODE_DOCUMENT.test(text)) yield pool.take(text, start, { patch });
  }

  get tooLarge(): boolean {
    return this.text.length > LIMITS.fileSize;
  }

  get lines(): Lines {
    return (this.cachedLines ??= new Lines(this.text));
  }

  rangeOf(unit: Unit, { start, end }: Span): Range {
    // A span that ends where a gap starts does not reach over it.
    return this.lines.rangeAt(unit.toFileOffset(start), end > start ? unit.toFileOffset(end - 1) + 1 : unit.toFileOffset(start));
  }

  unitAt(offset: number): Unit | undefined {
    const holds = (unit: Unit): boolean => {
      const end = unit.toFileOffset(unit.text.length);
      return unit.offset <= offset && (offset < end || (offset === end && end === this.text.length));
    };
    return this.units.findLast(holds);
  }

  /** The innermost object at a file offset, with the key or value there. */
  find(offset: number): Site | undefined {
    const unit = this.unitAt(offset);
    return unit && siteAt(unit, unit.fromFileOffset(offset));
  }
}

/** A key or value of an object. */
export interface Site {
  readonly object: KubeObject;
  readonly field: Field;
  readonly on: 'key' | 'value';
}

export function siteAt(unit: Unit, offset: number): Site | undefined {
  for (const object of unit.objects.toReversed()) {
    const found = object.root.alias ? undefined : object.root.find(offset);
    if (found) return { object, ...found };
  }
  return undefined;
}
