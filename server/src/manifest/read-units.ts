// A file's text -> the units that are worth parsing.
import { LIMITS } from './limits';
import { withLineFeeds } from './lines';
import { runsPast } from './loose-lines';
import { itemSurroundings } from './objects';
import { isPlainlyForeign, mayHoldStorage } from './recognise';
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

/** False if the document is no list that can be cut. */
function* readList(text: string, start: number, patch: boolean, pool: UnitPool): Generator<Unit, boolean> {
  const items = splitItems(text);
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return false;
  const envelope = pool.take(text.slice(0, first.start) + text.slice(last.end), start, { patch });
  envelope.gap = { at: first.start, length: last.end - first.start };
  const [list] = envelope.objects;
  // A later `items` key would override the one that was cut out.
  if (list?.role !== 'list' || list.root.get('items').keySpan.start >= first.start || envelope.template === 'structure') return false;
  yield envelope;

  const around = { ...itemSurroundings(list), isItem: true };
  let isRefused = false;
  for (const item of items) {
    const unit = pool.take(text.slice(item.start, item.end), start + item.start, around);
    // kubectl lets a quote or bracket run on into a line that starts like the next item. The first real fault settles it.
    const whole = unit.broken && !isRefused && runsPast(text, item) ? pool.take(text, start, { patch }) : undefined;
    isRefused ||= unit.broken;
    yield whole?.broken === false ? whole : unit;
    if (whole?.broken === false) break;
  }
  return true;
}

/** Collect them with `addUnit`. Those of `before` whose text is unchanged come again. */
export function* readUnits(written: string, { everything = false, patch = false }: ManifestOptions, before: readonly Unit[] = []): Generator<Unit> {
  if (written.length > LIMITS.fileSize) return;
  const text = withLineFeeds(written);
  if (!everything && !mayHoldStorage(text)) return;
  const pool = new UnitPool(before);
  for (const { start, end } of splitDocuments(text)) {
    const document = text.slice(start, end);
    if (yield* readList(document, start, patch, pool)) continue;
    // Nodes tell whether an attachment's machine is still there.
    const isWanted = everything || pool.has(document) || (!isPlainlyForeign(document) && (mayHoldStorage(document) || NODE_DOCUMENT.test(document)));
    if (isWanted) yield pool.take(document, start, { patch });
  }
}

/** A list that turns out to need reading whole takes the place of its pieces. */
export function addUnit(units: Unit[], unit: Unit): void {
  while ((units.at(-1)?.offset ?? -1) >= unit.offset) units.pop();
  units.push(unit);
}
