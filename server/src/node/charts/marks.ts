// Chooses the values to mark. A mark is a text that occurs nowhere else, so the output shows where its value goes.
import { CLASS_KEYS, isStorageKey, USUAL_KEYS, type ValueSteps } from '../../service';
import type { Document } from './output';
import { blockOf, isMap, keyOf, leavesOf, valueAt, type Leaf } from './values';

export interface Mark {
  readonly steps: ValueSteps;
  readonly text: string;
  /** The value that it takes the place of. */
  readonly was: unknown;
}

export interface SetMark extends Mark {
  /** Its value is a size, a class or a mode, so it ought to show. */
  readonly isSetting: boolean;
}

const SIZE_KEY = /^(?:size|storage|storageSize|capacity|volumeSize)$/;
/** Templates branch on these, so a mark there would change which objects there are. */
const SWITCH_KEY = /^(?:kind|type|mode|architecture|deploymentMode|workloadType|resourceType)$/i;
/** A size such as `10Gi` or `5 GB`. The group is its unit. */
const SIZE = /^[\d.]+ ?([A-Za-z]+)$/;

const isText = ({ value }: Leaf): boolean => typeof value === 'string' && value !== '' && value !== '-';

/** A size or a class, under any of the usual names. */
function isStorageSetting(leaf: Leaf): boolean {
  const key = keyOf(leaf.steps);
  if (!isText(leaf)) return false;
  if (SIZE_KEY.test(key)) return SIZE.test(String(leaf.value));
  return isStorageKey(key) || (CLASS_KEYS.includes(key) && /persist|storage|volume|pvc/i.test(leaf.steps.join('.')));
}

export class Marks {
  private count = 0;

  /** A chart may take a size apart, so its mark is a size too. All have as many digits, so none holds another. */
  private markAt(steps: ValueSteps, was: unknown, example = String(was)): Mark {
    const number = 7_310_000 + ++this.count;
    const unit = SIZE.exec(example)?.[1];
    return { steps, was, text: unit === undefined ? `mark${number}` : `${number}${unit}` };
  }

  /** For the storage settings that are not idle, and the other texts that the output repeats in a field about storage. */
  forSetValues(effective: unknown, documents: readonly Document[], isIdle: (steps: ValueSteps) => boolean): SetMark[] {
    const fields = documents.flatMap((document) => document.fields);
    const printed = new Set(fields.map(({ value }) => value));
    const names = fields.filter(({ steps }) => /name$/i.test(keyOf(steps))).map(({ value }) => String(value));
    const sizes = fields.filter(({ steps }) => keyOf(steps) === 'storage').map(({ value }) => String(value));
    const isRepeated = ({ steps, value }: Leaf): boolean =>
      (printed.has(value) && !SWITCH_KEY.test(keyOf(steps))) ||
      (SIZE.test(String(value)) && sizes.some((size) => size.includes(String(value)))) ||
      (/nameOverride$/i.test(keyOf(steps)) && names.some((name) => name.includes(String(value))));
    return [...leavesOf(effective)].flatMap((leaf) => {
      const isSetting = isStorageSetting(leaf) && !isIdle(leaf.steps);
      return isSetting || (isText(leaf) && isRepeated(leaf))
        ? { ...this.markAt(leaf.steps, leaf.value), isSetting }
        : [];
    });
  }

  /** For the usual keys that are not set beside a storage setting or a printed size, to learn which of them the chart reads. */
  forUnsetKeys(effective: unknown, set: readonly SetMark[]): Mark[] {
    const settings = set.filter(({ isSetting, was }) => isSetting || SIZE.test(String(was)));
    const blocks = new Map(settings.map(({ steps }) => [JSON.stringify(blockOf(steps)), blockOf(steps)]));
    return [...blocks.values()]
      .filter((block) => isMap(valueAt(effective, block)))
      .flatMap((block) =>
        USUAL_KEYS.filter((key) => (valueAt(effective, [...block, key]) ?? '') === '').map((key) =>
          this.markAt(key === 'accessModes' ? [...block, key, 0] : [...block, key], '', /size/i.test(key) ? '1Gi' : ''),
        ),
      );
  }
}
