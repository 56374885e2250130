// What a conversion takes: a file, a selection or a folder.
import { FileType, Uri, window, workspace, type TextDocument } from 'vscode';
import type { Range } from 'vscode-languageclient';
import type { ConvertInput } from '../../../server/src/protocol';
import { isPaste, LANGUAGES, type Host } from '../host';
import type { Converted } from './conversion';

/** A menu passes a URI, and the explorer's also all that are selected. A code lens passes its object. The palette passes nothing. */
export type Arguments = [target?: Uri | { readonly uri: string; readonly range: Range }, selected?: unknown];

const inputAt = (host: Host, uri: Uri): ConvertInput => ({
  uri: host.client.code2ProtocolConverter.asUri(uri),
  name: workspace.getWorkspaceFolder(uri)?.uri.path === uri.path ? '.' : workspace.asRelativePath(uri),
});

function activeManifest(): TextDocument | undefined {
  const document = window.activeTextEditor?.document;
  return document && (LANGUAGES.includes(document.languageId) || isPaste(document)) ? document : undefined;
}

const activeSelections = (host: Host): Range[] =>
  (window.activeTextEditor?.selections ?? [])
    .filter(({ isEmpty }) => !isEmpty)
    .map((selection) => host.client.code2ProtocolConverter.asRange(selection));

async function fromEditor(host: Host, selections: readonly Range[]): Promise<ConvertInput[]> {
  const { uri } = await host.manifest();
  return [{ ...inputAt(host, uri), selections: selections.length > 0 ? selections : undefined }];
}

function fromExplorer(host: Host, uris: readonly Uri[]): Promise<ConvertInput[]> {
  const isFolder = (uri: Uri): Thenable<boolean> =>
    workspace.fs.stat(uri).then(
      ({ type }) => (type & FileType.Directory) !== 0,
      () => false,
    );
  return Promise.all(uris.map(async (uri) => ({ ...inputAt(host, uri), isFolder: await isFolder(uri) })));
}

// Windows and Linux have no dialog that takes both files and folders.
async function fromDialog(host: Host, canSelectFolders: boolean): Promise<ConvertInput[]> {
  const options = { canSelectFolders, canSelectFiles: !canSelectFolders, canSelectMany: true, openLabel: 'Convert' };
  return fromExplorer(host, (await window.showOpenDialog(options)) ?? []);
}

/** Empty if the user cancels. */
export async function askForInputs(host: Host): Promise<ConvertInput[]> {
  const document = activeManifest();
  const selections = document ? activeSelections(host) : [];
  const folder = document && !document.isUntitled ? Uri.joinPath(document.uri, '..') : undefined;
  const choices = [
    document && { label: 'This file', description: inputAt(host, document.uri).name, get: () => fromEditor(host, []) },
    selections.length > 0 && { label: 'The selection', get: () => fromEditor(host, selections) },
    folder && {
      label: 'This folder',
      description: inputAt(host, folder).name,
      get: () => fromExplorer(host, [folder]),
    },
    { label: 'Choose files…', get: () => fromDialog(host, false) },
    {
      label: 'Choose a folder…',
      description: 'a kustomization converts as what it builds',
      get: () => fromDialog(host, true),
    },
  ].filter((choice) => typeof choice === 'object');
  const picked = await window.showQuickPick(choices, { title: 'Convert to Pulumi', placeHolder: 'What to convert' });
  return picked?.get() ?? [];
}

export async function inputsFor(host: Host, ...[target, selected]: Arguments): Promise<ConvertInput[]> {
  if (target && !(target instanceof Uri))
    return [{ ...inputAt(host, Uri.parse(target.uri)), selections: [target.range] }];
  const uris = Array.isArray(selected) ? selected.filter((each) => each instanceof Uri) : [];
  if (uris.length > 0) return fromExplorer(host, uris);
  if (target && target.toString() !== window.activeTextEditor?.document.uri.toString())
    return fromExplorer(host, [target]);
  return target || activeManifest() ? fromEditor(host, activeSelections(host)) : askForInputs(host);
}

/** A word that happens to be selected must not drop the file's other objects unnoticed. */
export const selectionNotice = ({ resourceCount, unselectedCount }: Converted): string =>
  unselectedCount > 0
    ? `Converted ${resourceCount} of ${resourceCount + unselectedCount} objects, from the selection.`
    : '';
