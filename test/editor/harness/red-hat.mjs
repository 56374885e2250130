// Red Hat's extension is on no registry that the tests reach, but its server is on npm. This is the least client for it.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { peer } from '../../bench/peer';
import { folderWith } from '../../support/cli';

// It defines `helm` too, as Kubernetes Tools does.
const MANIFEST = {
  name: 'vscode-yaml',
  publisher: 'redhat',
  version: '0.0.1',
  engines: { vscode: '^1.91.0' },
  main: 'main.js',
  files: ['main.js'],
  activationEvents: ['onLanguage:yaml'],
  capabilities: { untrustedWorkspaces: { supported: true } },
  contributes: { languages: [{ id: 'helm', filenamePatterns: ['**/templates/*.yaml'] }] },
};

/** A VSIX with the identity of Red Hat's extension, the settings that keep it offline, and a schema for a modeline. */
export async function redHatExtension(t) {
  const { args, settings } = peer();
  const cwd = folderWith(t, { 'package.json': JSON.stringify(MANIFEST) });
  const contents = `
    import { LanguageClient } from 'vscode-languageclient/node';
    const server = { command: process.execPath, args: ${JSON.stringify(args)} };
    export const activate = () => new LanguageClient('yaml', server, { documentSelector: ['yaml'] }).start();`;
  const outfile = join(cwd, MANIFEST.main);
  await build({ stdin: { contents, resolveDir: '.' }, bundle: true, platform: 'node', external: ['vscode'], outfile });
  const vsix = join(cwd, 'red-hat.vsix');
  const flags = ['--no-dependencies', '--allow-missing-repository', '--skip-license'];
  execFileSync(resolve('node_modules/.bin/vsce'), ['package', ...flags, '-o', vsix], { cwd, stdio: 'pipe' });
  const { schemas, ...offline } = settings.yaml;
  return { vsix, settings: { yaml: offline }, schema: Object.keys(schemas)[0] };
}
