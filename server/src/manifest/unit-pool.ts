import type { Surroundings } from './objects';
import { Unit } from './unit';

const sameSurroundings = (a: Surroundings, b: Surroundings): boolean =>
  a.isItem === b.isItem && a.itemKind === b.itemKind && a.itemApiVersion === b.itemApiVersion && a.patch === b.patch;

/** The units of the text before an edit, handed out again where their text has not changed. */
export class UnitPool {
  /** Undefined once taken. */
  private readonly units: (Unit | undefined)[];
  private readonly placesByText = new Map<string, number[]>();
  private next = 0;

  constructor(units: readonly Unit[]) {
    this.units = [...units];
    for (let place = units.length - 1; place >= 0; place--) {
      const { text } = units[place] as Unit;
      const twins = this.placesByText.get(text);
      if (twins) twins.push(place);
      else this.placesByText.set(text, [place]);
    }
  }

  /** Units mostly come in their old order, and comparing a text is much cheaper than hashing it. */
  private placeOf(text: string): number | undefined {
    if (this.units[this.next]?.text === text) return this.next;
    const twins = this.placesByText.get(text) ?? [];
    while (twins.length > 0 && !this.units[twins.at(-1) as number]) twins.pop();
    return twins.at(-1);
  }

  has(text: string): boolean {
    return this.placeOf(text) !== undefined;
  }

  private remove(text: string): Unit | undefined {
    const place = this.placeOf(text);
    if (place === undefined) return undefined;
    const unit = this.units[place];
    this.units[place] = undefined;
    this.next = place + 1;
    return unit;
  }

  take(text: string, offset: number, surroundings: Surroundings): Unit {
    const old = this.remove(text);
    // A slice would keep the whole text of this version of the file alive.
    const unit = old && sameSurroundings(old.surroundings, surroundings) ? old : new Unit(structuredClone(text), surroundings);
    unit.offset = offset;
    unit.gap = undefined;
    return unit;
  }
}
