import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** From its own file, or else from the end of the README. */
function licenceIn(folder) {
  const read = (pattern) =>
    readdirSync(folder)
      .filter((entry) => pattern.test(entry))
      .map((entry) => readFileSync(join(folder, entry), 'utf8'))[0];
  return read(/^licen[cs]e/i) ?? /^Copyright[^]*/m.exec(read(/^readme/i) ?? '')?.[0];
}

/** The licence of every package that one of the bundled files comes from. */
export function thirdPartyNotices(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const text = licenceIn(folder);
    if (!text) throw new Error(`${name} is bundled but ships no licence text.`);
    return `${name} ${version} (${license})\n\n${text.trim()}\n`;
  });
  return ['Kubestow bundles the following packages.\n', ...notices].join(`\n${'-'.repeat(80)}\n\n`);
}
