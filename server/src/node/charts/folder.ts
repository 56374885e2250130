// Reads a chart's folder into memory, with nothing from outside its repository.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import ignore from 'ignore';
import type { FileOverrides } from '../../project/charts';
import { mayRead } from '../../project/confined-files';
import { isInside } from '../../service';
import { pathOfUri, realPathOf, uriOfPath } from '../disk';
import { MAX_CHART_BYTES, UnusableChart, type ChartFiles } from './archive';

const MAX_FILES = 10_000;

/** `folder` and `repository` are URIs. A link that leads out of the repository, or into `.git`, makes the chart unusable. */
export function readChartFolder(folder: string, repository: string, overrides: FileOverrides): ChartFiles {
  const files: ChartFiles = new Map();
  const realRepository = uriOfPath(realPathOf(pathOfUri(repository)) ?? pathOfUri(repository));
  const ignored = ignore({ allowRelativePaths: true, ignorecase: false }).add('.git');
  /** The chart's folder and the links in it, each with the URI that it leads to. */
  const entrances = [{ name: '', uri: folder }];
  let bytes = 0;

  function visit(path: string, name: string, realAbove: readonly string[]): void {
    const real = realPathOf(path);
    if (real === undefined || realAbove.includes(real)) return;
    const stats = statSync(real);
    if (name !== '' && ignored.ignores(stats.isDirectory() ? `${name}/` : name)) return;
    if (!mayRead(realRepository, uriOfPath(real)))
      throw new UnusableChart(`${name || 'the folder of a chart'} lies outside the repository`);
    if (real !== path) entrances.push({ name, uri: uriOfPath(real) });
    if (stats.isDirectory()) {
      for (const child of readdirSync(real))
        visit(join(real, child), name === '' ? child : `${name}/${child}`, [...realAbove, real]);
    } else if (stats.isFile()) {
      bytes += stats.size;
      if (bytes > MAX_CHART_BYTES || files.size >= MAX_FILES)
        throw new UnusableChart(
          `the chart is past the limit of ${MAX_FILES} files and ${MAX_CHART_BYTES / 2 ** 20} MiB`,
        );
      files.set(name, readFileSync(real));
    }
  }

  visit(join(pathOfUri(folder), '.helmignore'), '.helmignore', []);
  const rules = overrides.has(`${folder}/.helmignore`)
    ? overrides.get(`${folder}/.helmignore`)
    : files.get('.helmignore');
  ignored.add(Buffer.from(rules ?? '').toString());
  visit(pathOfUri(folder), '', []);
  for (const entrance of entrances) {
    for (const [uri, content] of overrides) {
      if (!isInside(entrance.uri, uri)) continue;
      const name = (entrance.name + decodeURIComponent(uri.slice(entrance.uri.length))).replace(/^\//, '');
      if (content === undefined) files.delete(name);
      else if (!ignored.ignores(name)) files.set(name, Buffer.from(content));
    }
  }
  // Its rules are applied already, and must not hide the dependencies that are added to the copy.
  files.delete('.helmignore');
  return files;
}
