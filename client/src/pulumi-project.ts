// "Create Pulumi Project": asks for a folder and fills it, replacing nothing.
import { Uri, window, workspace } from 'vscode';
import type { ConvertInput } from '../../server/src/lsp/pulumi';
import type { ProjectFile } from '../../server/src/service';
import type { Converter } from './pulumi-conversion';

export const lastSegment = ({ path }: Uri): string => path.replace(/\/$/, '').split('/').at(-1) ?? '';

const exists = (uri: Uri): Thenable<boolean> =>
  workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );

/** By default a new folder beside the first input. */
async function chooseFolder(first: Uri): Promise<Uri | undefined> {
  const parent = workspace.fs.isWritableFileSystem(first.scheme) ? Uri.joinPath(first, '..') : undefined;
  const home =
    (parent && workspace.getWorkspaceFolder(parent) ? parent : workspace.getWorkspaceFolder(first)?.uri) ??
    parent ??
    workspace.workspaceFolders?.[0]?.uri;
  if (!home)
    return (
      await window.showOpenDialog({ canSelectFolders: true, canSelectFiles: false, openLabel: 'Create Project Here' })
    )?.[0];
  const value = `${lastSegment(first).replace(/\.\w+$/, '')}-pulumi`;
  const typed = await window.showInputBox({
    title: 'Create Pulumi Project',
    prompt: `The project's folder, as a full path or from ${home.fsPath}`,
    value,
    validateInput: (text) => (text.trim() === '' ? 'Give the name of a folder.' : undefined),
  });
  if (typed === undefined) return undefined;
  const path = typed.trim().replaceAll('\\', '/');
  return /^(?:\/|[A-Za-z]:\/)/.test(path) ? home.with({ path: Uri.file(path).path }) : Uri.joinPath(home, path);
}

async function write(folder: Uri, files: readonly ProjectFile[]): Promise<void> {
  const taken: string[] = [];
  for (const { path } of files) if (await exists(Uri.joinPath(folder, path))) taken.push(path);
  if (taken.length > 0)
    throw new Error(`Nothing is written, since that would overwrite ${taken.join(', ')} in ${folder.fsPath}.`);
  const written: Uri[] = [];
  try {
    for (const { path, text } of files) {
      await workspace.fs.writeFile(Uri.joinPath(folder, path), new TextEncoder().encode(text));
      written.push(Uri.joinPath(folder, path));
    }
  } catch (error) {
    await Promise.allSettled(written.map((uri) => workspace.fs.delete(uri)));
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
    `Created ${workspace.asRelativePath(folder)}. Next, there: ${converted.nextSteps.join(' && ')}.`,
  );
}
