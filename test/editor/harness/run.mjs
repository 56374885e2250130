// Installs the VSIX in a clean profile and runs test/editor/*.suite.ts inside the extension host. Arguments pick suites by name.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { installInCodeServer, profileFlags, usesCodeServer } from './code-server.mjs';
import { createProfile } from './profile.mjs';

const wanted = process.argv.slice(2);
const suites = globSync('test/editor/*.suite.ts').filter(
  (path) => wanted.length === 0 || wanted.some((name) => path.includes(name)),
);
const { profile, folder, vsix } = createProfile();

async function installOnDesktop() {
  const executable = process.env.KUBESTOW_VSCODE ?? (await downloadAndUnzipVSCode());
  const shell = process.platform === 'win32';
  const cli = resolveCliPathFromVSCodeExecutablePath(executable);
  execFileSync(shell ? `"${cli}"` : cli, [...profileFlags(profile), `--install-extension=${vsix}`], {
    shell,
    stdio: 'inherit',
  });
  return executable;
}

if (usesCodeServer) installInCodeServer(profile, vsix);
const vscodeExecutablePath = usesCodeServer ? resolve('test/editor/harness/launcher.mjs') : await installOnDesktop();
const [installed] = globSync('kubestow.kubestow-*', {
  cwd: join(profile, 'extensions'),
  onlyDirectories: true,
  absolute: true,
  expandDirectories: false,
});

// Inside the extension's folder, the tests get the same `vscode` object as the extension, so they can answer its pickers.
const extensionTestsPath = join(installed, 'tests.js');
const contents = [
  ...suites.sort().map((path) => `import './${path}';`),
  "export { run } from './test/editor/harness/host';",
].join('\n');
await build({
  stdin: { contents, resolveDir: '.' },
  bundle: true,
  platform: 'node',
  external: ['vscode'],
  outfile: extensionTestsPath,
});

const launchArgs = [folder, ...profileFlags(profile)];
await runTests({
  vscodeExecutablePath,
  extensionDevelopmentPath: resolve(installed),
  extensionTestsPath,
  launchArgs,
}).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
