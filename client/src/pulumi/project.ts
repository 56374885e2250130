// "Create Pulumi Project": asks for a folder and fills it, replacing nothing.
import { FileSystemError, Uri, window, workspace } from 'vscode';
import type { ConvertInput, ProjectFile } from '../../../server/src/protocol';
import { lastSegment } from '../host';
import type { Converter } from './conversion';
import { selectionNotice } from './inputs';

// What cannot be looked at may be there, and must be neither overwritten nor cleaned up.
const exists = (uri: Uri): Thenable<boolean> =>
  workspace.fs.stat(uri).then(
    () => true,
    (error: unknown) => !(error instanceof FileSystemError && error.code === 'FileNotFound'),
  );

/** What writing a file creates: the file itself, or the first of the folders on the way to it. */
async function outermostMissing(uri: Uri): Promise<Uri> {
  const parent = Uri.joinPath(uri, '..');
  return parent.path === uri.path || (await exists(parent)) ? uri : outermostMissing(parent);
}

// ~/infra
const FROM_HOME = /^~(?=$|[/\\])/;

/** Only a workspace on a disk has one. */
function homeFolder(base: Uri): string | undefined {
  return base.scheme === 'file' ? (process.env.USERPROFILE ?? process.env.HOME) : undefined;
}

function problemWith(typed: string, base: Uri): string | undefined {
  if (typed === '') return 'Give the name of a folder.';
  const isKnown = !typed.startsWith('~') || (FROM_HOME.test(typed) && homeFolder(base) !== undefined);
  return isKnown ? undefined : 'This home folder is not known. Give the full path.';
}

/** By default a new folder beside the first input. */
async function chooseFolder(first: Uri): Promise<Uri | undefined> {
  const parent = workspace.fs.isWritableFileSystem(first.scheme) ? Uri.joinPath(first, '..') : undefined;
  const base =
    (parent && workspace.getWorkspaceFolder(parent) ? parent : workspace.getWorkspaceFolder(first)?.uri) ??
    parent ??
    workspace.workspaceFolders?.[0]?.uri;
  if (!base)
    return (
      await window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false, openLabel: 'Create Project Here' })
    )?.[0];
  const value = `${lastSegment(first).replace(/\.\w+$/, '')}-pulumi`;
  const typed = await window.showInputBox({
    title: 'Create Pulumi Project',
    prompt: `The project's folder, as a full path or from ${base.fsPath}`,
    value,
    validateInput: (text) => problemWith(text.trim(), base),
  });
  if (typed === undefined) return undefined;
  const path = typed
    .trim()
    .replace(FROM_HOME, () => homeFolder(base) ?? '')
    .replaceAll('\\', '/');
  return /^(?:\/|[A-Za-z]:\/)/.test(path) ? base.with({ path: Uri.file(path).path }) : Uri.joinPath(base, path);
}

async function write(folder: Uri, files: readonly ProjectFile[]): Promise<void> {
  const taken: string[] = [];
  for (const { path } of files) if (await exists(Uri.joinPath(folder, path))) taken.push(path);
  if (taken.length > 0)
    throw new Error(`Nothing is written, since that would overwrite ${taken.join(', ')} in ${folder.fsPath}.`);
  const created: Uri[] = [];
  try {
    for (const { path, text } of files) {
      const target = Uri.joinPath(folder, path);
      created.push(await outermostMissing(target));
      await workspace.fs.writeFile(target, new TextEncoder().encode(text));
    }
  } catch (error) {
    await Promise.allSettled(created.map((uri) => workspace.fs.delete(uri, { recursive: true })));
    throw error;
  }
}

export async function createProject(converter: Converter, inputs: readonly ConvertInput[]): Promise<void> {
  const folder = inputs[0] && (await chooseFolder(Uri.parse(inputs[0].uri)));
  const converted = folder && (await converter.convert(inputs, lastSegment(folder)));
  if (!folder || !converted) return;
  await write(folder, converted.project);
  await window.showTextDocument(Uri.joinPath(folder, converted.program.path), { preview: false });
  void converter.tell(
    converted,
    `${selectionNotice(converted)} Created ${workspace.asRelativePath(folder)}. Next, there: ${converted.nextSteps.join(' && ')}.`.trim(),
  );
}
