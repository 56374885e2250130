// The last step of `npm start`: shows the examples in VS Code, or in the terminal where there is none.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const EDITORS = ['code', 'code-insiders', 'codium'];
const TOUR = [
  [
    'check',
    'examples/mistakes.yaml',
    'examples/claim.yaml',
    'examples/attachment.yaml',
    'examples/claim-status-patch.yaml',
  ],
  ['explain', 'examples/stuck-dump.yaml'],
  ['convert', 'examples/claim.yaml', '--to', 'typescript'],
];

// On Windows these are batch files, which only a shell can run.
const shell = process.platform === 'win32';
const succeeds = (editor, args) =>
  spawnSync(editor, shell ? args.map((arg) => `"${arg}"`) : args, { shell, stdio: 'inherit' }).status === 0;

function openInEditor() {
  const profile = mkdtempSync(join(tmpdir(), 'kubestow-'));
  const flags = ['--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')];
  const editor = EDITORS.find((name) => succeeds(name, [...flags, '--install-extension', resolve('kubestow.vsix')]));
  if (editor && succeeds(editor, [...flags, '--new-window', resolve('examples'), resolve('examples/mistakes.yaml')])) {
    console.log(`Opened examples/ in ${editor}, with a throwaway profile in ${profile}.`);
    return true;
  }
  rmSync(profile, { recursive: true, force: true });
  return false;
}

function tourInTerminal() {
  console.log('\nNo VS Code on PATH would start, so here is the command line. Some examples are wrong on purpose.');
  for (const args of TOUR) {
    console.log(`\n$ node dist/kubestow.js ${args.join(' ')}`);
    const { status } = spawnSync(process.execPath, ['dist/kubestow.js', ...args], { stdio: 'inherit' });
    if (status !== 0 && status !== 1) process.exitCode = 1;
  }
  console.log(
    '\nTo install the extension, run `code --install-extension kubestow.vsix`, or "Extensions: Install from VSIX…" in VS Code.',
  );
}

if (!openInEditor()) tourInTerminal();
