import { toJson } from '../terminal';
import { placeOf, type Format } from './format';

/** Prints a JSON array a few items at a time, so that a large run's findings are never all in memory. */
export class ArrayPrinter {
  private isEmpty = true;

  constructor(private readonly opening: string) {}

  add(items: readonly unknown[]): void {
    process.stdout.write((this.isEmpty ? this.opening : ',') + toJson(items).slice(1, -2));
    this.isEmpty = false;
  }

  close(closing: string): void {
    process.stdout.write(`${this.isEmpty ? this.opening : '\n'}${closing}\n`);
  }
}

export function jsonFormat(): Format {
  const findings = new ArrayPrinter('[');
  return {
    file: ({ name, diagnostics }) =>
      findings.add(
        diagnostics.map(({ range, severity, code, path, message, route }) => ({
          file: name,
          ...placeOf(range),
          severity,
          code,
          path,
          message,
          route,
        })),
      ),
    end: () => findings.close(']'),
  };
}
