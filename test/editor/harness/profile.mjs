import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const QUIET = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** A clean profile, a project folder that holds `files`, and a fresh VSIX of the last build. All go when the process ends. */
export function createProfile({ files = {}, settings = {} } = {}) {
  const profile = realpathSync(mkdtempSync(join(tmpdir(), 'kubestow-editor-')));
  process.on('exit', () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
  const folder = join(profile, 'project');
  mkdirSync(folder);
  const write = (path, content) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  };
  write(join(profile, 'data', 'User', 'settings.json'), JSON.stringify({ ...QUIET, ...settings }));
  for (const [path, content] of Object.entries(files)) write(join(folder, path), content);

  const vsix = join(profile, 'kubestow.vsix');
  execFileSync(process.execPath, ['scripts/package.mjs', vsix], { stdio: ['ignore', 'ignore', 'inherit'] });
  return { profile, folder, vsix };
}
