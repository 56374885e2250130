// Unpacks a packaged chart in memory, so that nothing in it can name a place on the disk.
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';

/** By their paths in the chart, with forward slashes. */
export type ChartFiles = Map<string, Buffer>;

export const MAX_CHART_BYTES = 100 * 2 ** 20;

/** Why a chart cannot be handed to Helm, as a clause. */
export class UnusableChart extends Error {}

/** `name` is what to call the archive. Links are left out, as Helm leaves them out. */
export function unpack(archive: Buffer, name: string): ChartFiles {
  const files: ChartFiles = new Map();
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      // The first step is the chart's own folder.
      const steps = entry.path.split(/[\\/]/).slice(1);
      const isWanted = entry.type === 'File' && steps.length > 0 && !steps.includes('..');
      const parts: Buffer[] = [];
      entry.on('end', () => isWanted && files.set(steps.join('/'), Buffer.concat(parts)));
      entry.on('data', (part) => parts.push(part));
    },
  });
  try {
    parser.end(gunzipSync(archive, { maxOutputLength: MAX_CHART_BYTES }));
  } catch (error) {
    throw new UnusableChart(`${name} cannot be unpacked (${(error as Error).message})`);
  }
  return files;
}
