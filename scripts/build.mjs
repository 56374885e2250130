// Bundles the extension, the language server and the command line into dist/. `--debug` keeps them readable, with source maps.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { thirdPartyNotices } from './lib/notices.mjs';
import './generate-validators.ts';

const debug = process.argv.includes('--debug');
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const common = {
  bundle: true,
  write: false,
  metafile: true,
  outdir: 'dist',
  minify: !debug,
  sourcemap: debug,
  legalComments: 'none',
  logLevel: 'warning',
};
// A bundled ES module gives `import.meta.url` to `createRequire`, which takes a path as well.
const define = { KUBESTOW_VERSION: JSON.stringify(version), 'import.meta.url': '__filename' };
const forNode = { ...common, define, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };
const forBrowser = { ...common, define, platform: 'browser', target: 'es2023' };

const builds = [
  {
    ...forNode,
    entryPoints: {
      extension: 'client/src/extension.ts',
      server: 'server/src/node/server.ts',
      cli: 'server/src/cli/main.ts',
    },
    external: ['vscode'],
  },
  {
    ...forBrowser,
    entryPoints: { 'web-extension': 'client/src/web-extension.ts' },
    format: 'cjs',
    external: ['vscode'],
  },
  { ...forBrowser, entryPoints: { 'web-server': 'server/src/browser/server.ts' } },
  { ...forNode, entryPoints: { kubestow: 'server/src/kubestow.cjs' }, bundle: false },
  { ...common, entryPoints: { map: 'client/webview/map.ts' }, target: 'es2022' },
];

// esbuild has already printed what is wrong.
const results = await Promise.all(builds.map((options) => build(options))).catch(() => process.exit(1));

const notices = {
  path: 'dist/THIRD-PARTY-NOTICES.txt',
  contents: thirdPartyNotices(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
};

// A running server or test never sees half a file.
mkdirSync('dist', { recursive: true });
for (const { path, contents } of [notices, ...results.flatMap(({ outputFiles }) => outputFiles)]) {
  writeFileSync(`${path}.${process.pid}`, contents, { mode: path.endsWith('kubestow.js') ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}
