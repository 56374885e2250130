import type { Dirent } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { causeOf } from './files';
import { IgnoreFiles } from './ignore-files';

export function isManifestName(name: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(name) || name === 'Kustomization';
}

/** The steps from `root` down to `path`, or undefined if it lies outside. */
function stepsTo(root: string, path: string): string[] | undefined {
  const inner = relative(root, path);
  const steps = inner.split(sep);
  return steps[0] === '..' || isAbsolute(inner) ? undefined : steps;
}

/**
 * The absolute paths of the manifests under the absolute path `root`, in name order, without what ignore files name.
 * Each file comes once, however many symbolic links lead to it.
 */
export async function* walk(
  root: string,
  onUnreadable?: (folder: string, cause: string) => void,
): AsyncGenerator<string> {
  const realRoot = await realpath(root).catch(() => root);
  const seen = new Set<string>();

  async function* visit(folder: string, realFolder: string, ignoreFiles: IgnoreFiles): AsyncGenerator<string> {
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown): Dirent[] => {
      onUnreadable?.(folder, causeOf(error));
      return [];
    });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      const isLink = entry.isSymbolicLink();
      const real = isLink ? await realpath(path).catch(() => undefined) : join(realFolder, entry.name);
      // What lies under the root is reached by its own path, and a link to above the root is a loop.
      if (real === undefined || seen.has(real) || (isLink && (stepsTo(realRoot, real) ?? stepsTo(real, realRoot))))
        continue;
      const type = isLink ? await stat(real).catch(() => entry) : entry;
      const isFolder = type.isDirectory();
      if (!(isFolder || (type.isFile() && isManifestName(entry.name))) || ignoreFiles.ignores(entry.name, isFolder))
        continue;
      if (!stepsTo(realRoot, real)) seen.add(real);
      if (isFolder) yield* visit(path, real, ignoreFiles.enter(entry.name));
      else yield path;
    }
  }

  yield* visit(root, realRoot, IgnoreFiles.at(root));
}

/** Whether ignore files keep `walk(root)` from `path`. True for a path outside `root`. */
export function isIgnored(root: string, path: string, isFolder = false): boolean {
  const steps = stepsTo(root, path);
  if (!steps) return true;
  let ignoreFiles = IgnoreFiles.at(root);
  for (const [index, name] of steps.entries()) {
    if (name === '') break;
    if (ignoreFiles.ignores(name, isFolder || index < steps.length - 1)) return true;
    ignoreFiles = ignoreFiles.enter(name);
  }
  return false;
}
