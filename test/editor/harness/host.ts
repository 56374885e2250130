// Helpers for suites that run inside VS Code's extension host, where node:test cannot report.
import { mock } from 'node:test';
import * as vscode from 'vscode';
import { eventually } from '../../support/waiting';

export { eventually };

const tests = [];
const created = [];

export function test(name, body) {
  tests.push({ name, body });
}

export const execute = (command, ...args) => vscode.commands.executeCommand(command, ...args);

/** Writes a file in the project folder. It is deleted after the test. */
export async function writeFile(path, text) {
  const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, path);
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  created.push(uri);
  return uri;
}

/** Shows `marked` as a new file, with the cursor at `$0`, once the extension is active. Give each test's files names of their own. */
export async function openFile(path, marked) {
  const document = await vscode.workspace.openTextDocument(await writeFile(path, marked.replace('$0', '')));
  const position = document.positionAt(Math.max(0, marked.indexOf('$0')));
  const editor = await vscode.window.showTextDocument(document, { selection: new vscode.Range(position, position) });
  await eventually(() => vscode.extensions.getExtension('kubestow.kubestow').isActive);
  return { document, editor, position, uri: document.uri };
}

/** Waits until Kubestow's diagnostics for a document satisfy `accept`. */
export function diagnostics(uri, accept = (found) => found.length > 0) {
  return eventually(() => {
    const found = vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'kubestow');
    return accept(found) && found;
  });
}

export const codeOf = ({ code }) => code.value ?? code;

/** Replaces a function of `vscode.window`, such as `showQuickPick`, until the test ends. Returns node:test's mock. */
export const answer = (name, reply) => mock.method(vscode.window, name, async (...args) => reply(...args)).mock;

const changedSettings = new Set<string>();

/** Changes a `kubestow.*` setting until the test ends. */
export function configure(key, value) {
  changedSettings.add(key);
  return vscode.workspace.getConfiguration('kubestow').update(key, value, vscode.ConfigurationTarget.Workspace);
}

async function cleanUp() {
  mock.restoreAll();
  for (const key of changedSettings) await configure(key, undefined);
  changedSettings.clear();
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await execute('workbench.action.revertAndCloseActiveEditor');
  }
  await execute('workbench.action.closeAllEditors');
  for (const uri of created.splice(0)) await vscode.workspace.fs.delete(uri).then(undefined, () => undefined);
}

/** VS Code calls this. */
export async function run() {
  let failed = 0;
  for (const { name, body } of tests) {
    try {
      await body();
      console.log(`✔ ${name}`);
    } catch (error) {
      failed++;
      console.log(`✖ ${name}\n${error.stack}`);
    }
    await cleanUp();
  }
  console.log(`${tests.length - failed} of ${tests.length} editor tests passed`);
  if (failed > 0 || tests.length === 0) throw new Error('The editor tests failed.');
}
