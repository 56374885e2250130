import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { globSync } from 'tinyglobby';
import { shippedPages } from './shipped-pages.mjs';

const CONTENTS = [
  'LICENSE',
  'dist/{extension,server,web-extension,web-server,map}.{js,css}',
  'dist/*.txt',
  'docs/pictures/*.png',
  'examples/*.yaml',
  'media/**/*.{png,md}',
  'schemas/configuration.json',
  'syntaxes/*.json',
];

/** Packs what the last build left in dist/. It works on a copy, because the npm package and the VSIX hold different files. */
export async function packVsix(packagePath) {
  const stage = mkdtempSync(join(tmpdir(), 'kubestow-vsix-'));
  try {
    const copied = globSync(CONTENTS);
    for (const file of copied) cpSync(file, join(stage, file));
    const { bin, scripts, allowScripts, dependencies, devDependencies, ...manifest } = JSON.parse(
      readFileSync('package.json', 'utf8'),
    );
    const pages = shippedPages(manifest, copied);
    for (const [path, markdown] of pages) writeFileSync(join(stage, path), markdown);
    const files = [...copied, ...pages.keys()];
    writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, files }, undefined, 2));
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
