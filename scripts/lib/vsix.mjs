import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { globSync } from 'tinyglobby';

const CONTENTS = [
  'LICENSE',
  'README.md',
  'dist/{extension,server,web-extension,web-server,map}.{js,css}',
  'dist/*.txt',
  'docs/rules.md',
  'media/**/*.{png,md}',
  'schemas/configuration.json',
  'syntaxes/*.json',
];

// VS Code's extension page resolves no relative address, so pictures go and links become their text.
const withoutRelativeLinks = (markdown) =>
  markdown.replace(/^!\[.*\n+/gm, '').replace(/\[([^\]]+)\]\((?!https:)[^)]*\)/g, '$1');

/** Packs what the last build left in dist/. It works on a copy, because the npm package and the VSIX hold different files. */
export async function packVsix(packagePath) {
  const stage = mkdtempSync(join(tmpdir(), 'kubestow-vsix-'));
  try {
    const files = globSync(CONTENTS);
    for (const file of files) cpSync(file, join(stage, file));
    const { bin, scripts, allowScripts, dependencies, devDependencies, ...manifest } = JSON.parse(
      readFileSync('package.json', 'utf8'),
    );
    writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, files }, undefined, 2));
    writeFileSync(join(stage, 'README.md'), withoutRelativeLinks(readFileSync('README.md', 'utf8')));
    await createVSIX({
      cwd: stage,
      packagePath,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
