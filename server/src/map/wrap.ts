// Breaks text into lines. No font can be measured here, so widths are those of a wide one, DejaVu Sans.
const EMS: readonly (readonly [RegExp, number])[] = [
  [/[iIjl.,:;'|\u00b7 ]/, 0.32],
  [/[frt!()[\]/"-]/, 0.42],
  [/[mwMW@%…&#+<=>]|[\u2190-\u{10ffff}]/u, 1],
  [/[A-Z]/, 0.76],
];
const BOLD = 1.16;

export interface Font {
  readonly size: number;
  readonly isBold?: boolean;
}

const known = new Map<string, number>();

function emsOf(letter: string): number {
  const ems = known.get(letter) ?? EMS.find(([letters]) => letters.test(letter))?.[1] ?? 0.63;
  known.set(letter, ems);
  return ems;
}

const pixelsOf = (text: string, { size, isBold }: Font): number =>
  [...text].reduce((sum, letter) => sum + emsOf(letter), 0) * size * (isBold ? BOLD : 1);

/** Breaks after a space, or else between the parts of a name, or else anywhere. */
export function wrapped(text: string, font: Font, width: number): string[] {
  const fits = (line: string): boolean => pixelsOf(line.trimEnd(), font) <= width;
  const pieces = text
    .split(/(?<= )/)
    .flatMap((word) => (fits(word) ? word : word.split(/(?<=[-./_])|(?<=[a-z])(?=[A-Z])/)))
    .flatMap((piece) => (fits(piece) ? piece : [...piece]));
  const lines = [''];
  for (const piece of pieces) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.filter(Boolean);
}
