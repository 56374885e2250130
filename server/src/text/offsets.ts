import { lastAtOrBefore } from './difference';

/** Sorted offsets into a text. Moving the same ones again, as typing in one place does, copies nothing. */
export class Offsets {
  constructor(
    private readonly base: readonly number[],
    /** From this index on, each is `growth` more than in `base`. */
    private readonly firstMoved = base.length,
    private readonly growth = 0,
  ) {}

  at(index: number): number | undefined {
    const offset = this.base[index];
    return offset !== undefined && index >= this.firstMoved ? offset + this.growth : offset;
  }

  /** The index of the last that is at most `offset`; -1 if none is. */
  lastAtOrBefore(offset: number): number {
    const { base, firstMoved, growth } = this;
    const moved = lastAtOrBefore(base, offset - growth);
    return moved >= firstMoved ? moved : Math.min(lastAtOrBefore(base, offset), firstMoved - 1);
  }

  /** With `growth` added to those from index `first` on. */
  moved(first: number, growth: number): Offsets {
    if (first === this.firstMoved || this.growth === 0) return new Offsets(this.base, first, this.growth + growth);
    const base = this.base.map((_, index) => this.at(index) as number);
    return new Offsets(base, first, growth);
  }
}
