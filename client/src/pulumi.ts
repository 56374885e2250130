import { FileType, Uri, ViewColumn, window, workspace, type TextDocument } from 'vscode';
import type { Range } from 'vscode-languageclient';
import type { ConvertInput } from '../../server/src/lsp/pulumi';
import { LANGUAGES, type Host } from './host';
import { Converter } from './pulumi-conversion';
import { createProject, lastSegment } from './pulumi-project';

/** A menu passes a URI, and the explorer's also all that are selected. A code lens passes its object. The palette passes nothing. */
type Arguments = [target?: Uri | { readonly uri: string; readonly range: Range }, selected?: unknown];

const inputAt = (host: Host, uri: Uri): ConvertInput => ({
  uri: host.client.code2ProtocolConverter.asUri(uri),
  name: workspace.getWorkspaceFolder(uri)?.uri.path === uri.path ? '.' : workspace.asRelativePath(uri),
});

function selectionsIn(host: Host, document: TextDocument): Range[] | undefined {
  const editor = window.activeTextEditor;
  const selections = editor?.document === document ? editor.selections.filter(({ isEmpty }) => !isEmpty) : [];
  return selections.length === 0
    ? undefined
    : selections.map((selection) => host.client.code2ProtocolConverter.asRange(selection));
}

async function fromExplorer(host: Host, uri: Uri): Promise<ConvertInput> {
  const isFolder = await workspace.fs.stat(uri).then(
    ({ type }) => (type & FileType.Directory) !== 0,
    () => false,
  );
  // The server reads the disk itself, but knows other file systems only through open documents.
  if (!isFolder && uri.scheme !== 'file') await workspace.openTextDocument(uri);
  return { ...inputAt(host, uri), isFolder };
}

async function inputsFor(host: Host, ...[target, selected]: Arguments): Promise<ConvertInput[]> {
  if (target && !(target instanceof Uri))
    return [{ ...inputAt(host, Uri.parse(target.uri)), selections: [target.range] }];
  const uris = Array.isArray(selected) ? selected.filter((each) => each instanceof Uri) : [];
  if (uris.length > 0) return Promise.all(uris.map((uri) => fromExplorer(host, uri)));
  if (target && target.toString() !== window.activeTextEditor?.document.uri.toString())
    return [await fromExplorer(host, target)];
  const document = await host.manifest();
  return [{ ...inputAt(host, document.uri), selections: selectionsIn(host, document) }];
}

async function pickManifests(host: Host): Promise<ConvertInput[]> {
  const uris = await window.showOpenDialog({
    canSelectFolders: true,
    canSelectFiles: false,
    openLabel: 'Convert This Folder',
  });
  return Promise.all((uris ?? []).map((uri) => fromExplorer(host, uri)));
}

export function registerPulumi(host: Host): void {
  const converter = new Converter(host);

  host.command('convertToPulumi', async (...args: Arguments) => {
    const inputs = await inputsFor(host, ...args);
    const converted = await converter.convert(
      inputs,
      lastSegment(Uri.parse(inputs[0]?.uri ?? '')).replace(/\.\w+$/, ''),
    );
    if (!converted) return;
    // A language that no extension has brought, as Kotlin may be, opens as plain text.
    const document = await workspace.openTextDocument({
      language: converted.language,
      content: converted.program.text,
    });
    await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preview: false });
    void converter.tell(converted);
  });

  host.command('createPulumiProject', async (...args: Arguments) => {
    const hasManifest = args[0] !== undefined || LANGUAGES.includes(window.activeTextEditor?.document.languageId ?? '');
    await createProject(converter, hasManifest ? await inputsFor(host, ...args) : await pickManifests(host));
  });
}
