// Takes medians, and prints Markdown tables.
import { median } from './client';
import { RUNS } from './options';

/** Takes turns between the contenders, so that a busy moment hits them all. */
export async function medians(...contenders) {
  const results = contenders.map(() => []);
  for (let run = 0; run < RUNS; run++)
    for (const [at, contender] of contenders.entries()) results[at].push(await contender());
  return results.map((runs) => ({
    runs,
    ...Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((result) => result[key]))])),
  }));
}

export const figure = (value) => (value < 20 ? value.toFixed(1) : Math.round(value).toLocaleString('en'));
export const [ms, mib, times] = [' ms', ' MiB', '×'].map((unit) => (value) => figure(value) + unit);
export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

const rangeOf = (values) => `(${figure(Math.min(...values))}–${figure(Math.max(...values))})`;

/** The median, and the range of the runs. */
export const spread = (result, key, unit = ms) => `${unit(result[key])} ${rangeOf(result.runs.map((run) => run[key]))}`;

/** Of the medians, and the range of the runs that were made in the same turn. */
export const ratio = (one, other, key) =>
  `${times(one[key] / other[key])} ${rangeOf(one.runs.map((run, at) => run[key] / other.runs[at][key]))}`;

export function table(title, ...headings) {
  console.log(`\n${title}\n`);
  row(...headings);
  row(...headings.map(() => '---'));
}
