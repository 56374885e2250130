// VS Code's real workbench and extension host on a machine that cannot download VS Code: code-server, seen through headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { condaEnvironment, toolsDirectory } from '../../../scripts/lib/tools.mjs';

/** Whether the editor tests take code-server rather than a desktop VS Code. */
export const usesCodeServer = process.env.KUBESTOW_EDITOR
  ? process.env.KUBESTOW_EDITOR === 'code-server'
  : process.env.CI === 'true' || existsSync(join(toolsDirectory, 'code-server'));

export const profileFlags = (profile) => [
  `--user-data-dir=${join(profile, 'data')}`,
  `--extensions-dir=${join(profile, 'extensions')}`,
];

function environment(profile) {
  // Its extension host needs the Node that comes with it.
  const PATH = condaEnvironment('code-server', ['code-server=4.114.0']) + delimiter + process.env.PATH;
  return { ...process.env, PATH, EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: profile, XDG_DATA_HOME: profile };
}

export function installInCodeServer(profile, vsix) {
  execFileSync('code-server', [...profileFlags(profile), `--install-extension=${vsix}`], {
    env: environment(profile),
    stdio: 'pipe',
  });
}

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const found = candidates.find((path) => existsSync(path));
  if (!found) throw new Error('The editor tests need chromium on PATH.');
  return found;
}

async function listeningAddress(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error('code-server ended before it listened.');
}

/** Starts both programs. `load` opens the workbench; its `payload` maps workbench options to paths. */
export async function startCodeServer(
  profile,
  { trust = false, viewport = { width: 1280, height: 800 }, scale = 1 } = {},
) {
  const flags = [
    '--auth=none',
    '--bind-addr=127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-getting-started-override',
  ];
  const server = spawn(
    'code-server',
    [...flags, ...profileFlags(profile), ...(trust ? [] : ['--disable-workspace-trust'])],
    {
      env: environment(profile),
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const ended = once(server, 'exit');
  const killServer = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.on('exit', killServer);
  const address = await listeningAddress(server);
  server.stdout.resume();

  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] });
  const context = await browser.newContext({
    viewport,
    deviceScaleFactor: scale,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await context.route(
    (url) => url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.KUBESTOW_PATIENCE ?? 90) * 1000);

  return {
    page,
    load(folder, payload = {}) {
      const pairs = Object.entries(payload).map(([option, path]) => [option, `vscode-remote://${address}${path}`]);
      return page.goto(
        `http://${address}/?${new URLSearchParams({ folder, payload: JSON.stringify([['skipWelcome', 'true'], ...pairs]) })}`,
      );
    },
    async stop() {
      process.off('exit', killServer);
      await browser.close();
      killServer();
      await ended;
    },
  };
}
