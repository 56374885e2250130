#!/usr/bin/env node
// What @vscode/test-electron runs in place of a desktop VS Code. It takes the same arguments and exits with the tests' code.
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { startCodeServer } from './code-server.mjs';

const START_UP_CHATTER = /connection token|Creating a socket|builtin extensions|grace time|Service Worker/;

const { values, positionals } = parseArgs({ strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values;
const editor = await startCodeServer(dirname(values['user-data-dir']));

async function finish(code) {
  await editor.stop();
  process.exit(code);
}

setTimeout(() => {
  console.error('The editor tests did not finish within ten minutes.');
  void finish(1);
}, 600_000);

// The workbench calls these page functions when it runs extension tests.
await editor.page.exposeFunction('codeAutomationLog', (_level, parts) => {
  if (!START_UP_CHATTER.test(parts.join(' '))) console.log(...parts);
});
await editor.page.exposeFunction('codeAutomationExit', (code) => {
  setImmediate(finish, code);
});
await editor.load(positionals[0], { extensionDevelopmentPath, extensionTestsPath });
