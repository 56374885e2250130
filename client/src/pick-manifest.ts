// Asks which manifest a command is meant for, when the focus is not in one.
import { env, window, workspace, type TextDocument, type Uri } from 'vscode';
import { openExample } from './examples';

interface Choice {
  readonly label: string;
  readonly description?: string;
  readonly open: () => Thenable<TextDocument | undefined>;
}

async function chooseFile(): Promise<TextDocument | undefined> {
  const defaultUri = workspace.workspaceFolders?.[0]?.uri;
  const [uri] = (await window.showOpenDialog({ defaultUri, openLabel: 'Open' })) ?? [];
  return uri && workspace.openTextDocument(uri);
}

/** Shows the chosen document. Undefined if the user cancels. */
export async function pickManifest(
  open: readonly TextDocument[],
  extensionUri: Uri,
): Promise<TextDocument | undefined> {
  const choices: Choice[] = [
    ...open.map((document) => ({ label: workspace.asRelativePath(document.uri), open: async () => document })),
    { label: 'Choose a file…', open: chooseFile },
    {
      label: 'The clipboard',
      description: 'such as the output of kubectl get -o yaml',
      open: async () => workspace.openTextDocument({ language: 'yaml', content: await env.clipboard.readText() }),
    },
    {
      label: 'An example',
      description: 'a dump of a cluster with stuck volumes',
      open: () => openExample(extensionUri, 'stuck-dump'),
    },
  ];
  const choice = await window.showQuickPick(choices, { title: 'Kubestow', placeHolder: 'Which manifest or dump?' });
  const document = await choice?.open();
  if (document) await window.showTextDocument(document);
  return document;
}
