import { Uri, workspace, type TextDocument } from 'vscode';

export type ExampleName = 'attachment' | 'claim' | 'mistakes' | 'stuck-dump';

/** A bundled example as an unsaved document, so that editing it changes nothing in the extension. */
export async function openExample(extensionUri: Uri, name: ExampleName): Promise<TextDocument> {
  const bytes = await workspace.fs.readFile(Uri.joinPath(extensionUri, 'examples', `${name}.yaml`));
  const content = new TextDecoder().decode(bytes);
  const untouched = workspace.textDocuments.find((document) => document.isUntitled && document.getText() === content);
  return untouched ?? workspace.openTextDocument({ language: 'yaml', content });
}
