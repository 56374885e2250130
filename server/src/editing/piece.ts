// The smallest stretch of a file that can be read alone around a position.
import type { Manifest } from '../manifest/manifest';
import { itemSurroundings, type Surroundings } from '../manifest/objects';
import { splitDocuments } from '../manifest/split';
import type { Unit } from '../manifest/unit';

export interface Piece {
  readonly text: string;
  /** The position, within `text`. */
  readonly offset: number;
  readonly surroundings: Surroundings;
}

// A longer document in which the reader found no sign of storage is not one that was just begun.
const JUST_BEGUN = 8 * 1024;
// Up to this length, parsing a whole JSON list again costs nothing that shows.
const SHORT_LIST = 16 * 1024;

function bracketedItemAt(unit: Unit, offset: number): Piece | undefined {
  const [list] = unit.objects;
  if (list?.role !== 'list' || unit.text.length <= SHORT_LIST) return undefined;
  const items = list.root.get('items').node;
  const item = items?.type === 'list' ? items.items.find(({ start, end }) => start < offset && offset < end) : undefined;
  if (item?.type !== 'map' || !item.flow) return undefined;
  return { text: unit.text.slice(item.start, item.end), offset: offset - item.start, surroundings: itemSurroundings(list) };
}

export function pieceAt(manifest: Manifest, fileOffset: number): Piece | undefined {
  if (manifest.tooLarge) return undefined;
  const unit = manifest.unitAt(fileOffset);
  if (unit?.isPastLimit) return undefined;
  if (unit) {
    const offset = unit.fromFileOffset(fileOffset);
    return bracketedItemAt(unit, offset) ?? { text: unit.text, offset, surroundings: unit.surroundings };
  }
  const { start, end } = splitDocuments(manifest.text).findLast((span) => span.start <= fileOffset) ?? { start: fileOffset, end: fileOffset };
  return end - start > JUST_BEGUN ? undefined : { text: manifest.text.slice(start, end), offset: fileOffset - start, surroundings: {} };
}
