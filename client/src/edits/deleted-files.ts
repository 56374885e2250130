// Findings in files that the edit deletes. They stand in a read-only copy of the baseline's text, so that they open.
import { languages, Uri, workspace, EventEmitter, type CodeAction, type Command } from 'vscode';
import { CodeActionRequest } from 'vscode-languageclient';
import type { DeletedFile } from '../../../server/src/protocol';
import type { Host } from '../host';

const SCHEME = 'kubestow-deleted';

const isSame = (one: DeletedFile, other: DeletedFile | undefined): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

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

  const copyOf = ({ uri }: DeletedFile): Uri => client.protocol2CodeConverter.asUri(uri).with({ scheme: SCHEME });

  return async (files) => {
    const earlier = byCopy;
    byCopy = new Map(files.map((file) => [copyOf(file).toString(), file]));
    for (const [copy, file] of earlier) if (!byCopy.has(copy)) diagnostics.delete(copyOf(file));
    // The Problems view drops the light bulb of a finding that is set again, even if it is the same.
    const updated = files.filter((file) => !isSame(file, earlier.get(copyOf(file).toString())));
    for (const file of updated) {
      const copy = copyOf(file);
      const shown = await client.protocol2CodeConverter.asDiagnostics([...file.diagnostics]);
      // A later comparison may have come in meanwhile.
      if (!isSame(file, byCopy.get(copy.toString()))) continue;
      diagnostics.set(copy, shown);
      changed.fire(copy);
    }
  };
}
