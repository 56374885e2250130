import { LIMITS } from '../text/limits';

const NANO = 10n ** 9n;
const MAX_BINARY = (2n ** 63n - 1n) * NANO;
const BINARY_UNITS = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const DECIMAL_EXPONENTS = new Map(
  Object.entries({ n: -9, u: -6, m: -3, '': 0, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 }),
);

// A dump repeats a handful of sizes thousands of times.
const RECENT = new Map<string, Quantity>();

/** An exact amount, to the billionth part that Kubernetes keeps. */
export class Quantity {
  private constructor(
    /** As written. */
    readonly text: string,
    /** `Gi`, `m`, `e3`, or empty. */
    readonly suffix: string,
    readonly nanos: bigint,
  ) {}

  /** Reads what the API server reads, odd forms such as `5.Gi` and `Gi` included. */
  static parse(written: string): Quantity | 'malformed' | 'too-large' {
    const known = RECENT.get(written);
    if (known) return known;
    const parsed = Quantity.read(written);
    if (RECENT.size >= 256) RECENT.clear();
    if (parsed instanceof Quantity) RECENT.set(written, parsed);
    return parsed;
  }

  private static read(written: string): Quantity | 'malformed' | 'too-large' {
    const text = written.replace(/^ +/, '').replace(/(?<! ) +$/, '');
    if (text.length > LIMITS.quantityLength) return 'too-large';
    const match = /^([-+]?)(\d*)(?:\.(\d*))?([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?$/.exec(text);
    if (!match || text === '') return 'malformed';
    const [, sign, whole = '', fraction = '', suffix = ''] = match;
    const binaryPower = BINARY_UNITS.indexOf(suffix) + 1;
    const exponent = binaryPower ? 0 : (DECIMAL_EXPONENTS.get(suffix) ?? Number(suffix.slice(1)));
    if (Math.abs(exponent) > LIMITS.quantityExponent) return 'too-large';
    // Without digits the server reads zero, but only on its fast path, which these units leave.
    if (whole + fraction === '' && (binaryPower > 4 || exponent < -9)) return 'malformed';

    const digits = BigInt(whole + fraction) * 1024n ** BigInt(binaryPower);
    const shift = exponent + 9 - fraction.length;
    const scale = 10n ** BigInt(Math.abs(shift));
    const exact = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
    const nanos = binaryPower && exact > MAX_BINARY ? MAX_BINARY : exact;
    return new Quantity(text, suffix, sign === '-' ? -nanos : nanos);
  }

  /** The same amount, which reads as `text`. */
  shownAs(text: string): Quantity {
    return new Quantity(text, '', this.nanos);
  }

  compare(other: Quantity): number {
    return Number(this.nanos > other.nanos) - Number(this.nanos < other.nanos);
  }

  get isWhole(): boolean {
    return this.nanos % NANO === 0n;
  }

  /** The exact number of bytes in decimal, such as `10,737,418,240` or `0.5`. */
  get bytes(): string {
    const magnitude = this.nanos < 0n ? -this.nanos : this.nanos;
    const whole = String(magnitude / NANO).replace(/\B(?=(\d{3})+$)/g, ',');
    const fraction = String(magnitude % NANO)
      .padStart(9, '0')
      .replace(/0+$/, '');
    return `${this.nanos < 0n ? '-' : ''}${whole}${fraction && `.${fraction}`}`;
  }
}

/** A sum of quantities, rounded for reading, such as `1.5Ti`. */
export function inBinaryUnits(nanos: bigint): string {
  const bytes = Number(nanos / NANO);
  const power = BINARY_UNITS.findLastIndex((_, index) => bytes >= 1024 ** (index + 1)) + 1;
  return `${Number((bytes / 1024 ** power).toFixed(2))}${BINARY_UNITS[power - 1] ?? ''}`;
}
