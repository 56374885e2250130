// Findings in files that the edit deletes. They stand in a read-only copy of the baseline's text, so that they open.
import { languages, Uri, workspace, EventEmitter, type CodeAction, type Command } from 'vscode';
import { CodeActionRequest } from 'vscode-languageclient';
import type { DeletedFile } from '../../server/src/protocol';
import type { Host } from './host';

const SCHEME = 'kubestow-deleted';

export function registerDeletedFiles(host: Host): (files: readonly DeletedFile[]) => Promise<void> {
  const { client, context } = host;
  const diagnostics = languages.createDiagnosticCollection('kubestow-deleted');
  const changed = new EventEmitter<Uri>();
  let byCopy = new Map<string, DeletedFile>();

  context.subscriptions.push(
    diagnostics,
    changed,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (copy) => byCopy.get(copy.toString())?.text ?? '',
    }),
    languages.registerCodeActionsProvider(
      { scheme: SCHEME },
      {
        async provideCodeActions(document, range): Promise<(Command | CodeAction)[]> {
          const uri = byCopy.get(document.uri.toString())?.uri;
          if (uri === undefined) return [];
          const actions = await client.sendRequest(CodeActionRequest.type, {
            textDocument: { uri },
            range: client.code2ProtocolConverter.asRange(range),
            context: { diagnostics: [], only: ['quickfix'] },
          });
          return client.protocol2CodeConverter.asCodeActionResult(actions ?? []);
        },
      },
    ),
  );

  return async (files) => {
    const copyOf = ({ uri }: DeletedFile): Uri => client.protocol2CodeConverter.asUri(uri).with({ scheme: SCHEME });
    const shown = await Promise.all(
      files.map((file) => client.protocol2CodeConverter.asDiagnostics([...file.diagnostics])),
    );
    byCopy = new Map(files.map((file) => [copyOf(file).toString(), file]));
    diagnostics.clear();
    for (const [index, file] of files.entries()) {
      diagnostics.set(copyOf(file), shown[index]);
      changed.fire(copyOf(file));
    }
  };
}
