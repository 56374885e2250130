import {
  LSPErrorCodes,
  ResponseError,
  SymbolInformation,
  type DocumentSymbol,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import {
  documentSymbols,
  findDefinitions,
  findReferences,
  inlayHints,
  prepareRename,
  rename,
  workspaceSymbols,
  type Refusal,
} from '../service';
import { supportedSymbol } from './client-support';
import type { Session } from './session';

function unlessRefused<T extends object>(result: T | Refusal): T {
  if ('refusal' in result) throw new ResponseError(LSPErrorCodes.RequestFailed, result.refusal);
  return result;
}

const flattened = (symbols: readonly DocumentSymbol[], uri: string, container?: string): SymbolInformation[] =>
  symbols.flatMap(({ name, kind, range, children = [] }) => [
    SymbolInformation.create(name, kind, range, uri, container),
    ...flattened(children, uri, name),
  ]);

export function registerNavigation(session: Session): void {
  const { connection, client } = session;
  const { rename: renameSupport, documentSymbol } = client.capabilities.textDocument ?? {};
  session.addCapabilities({
    definitionProvider: true,
    referencesProvider: true,
    renameProvider: renameSupport?.prepareSupport ? { prepareProvider: true } : true,
    documentSymbolProvider: { label: 'Storage objects' },
    workspaceSymbolProvider: true,
    inlayHintProvider: true,
  });

  connection.onDefinition(
    session.guard('go to definition', ({ textDocument, position }) =>
      findDefinitions(session.view(textDocument.uri), position),
    ),
  );
  connection.onReferences(
    session.guard('find references', ({ textDocument, position, context }) =>
      findReferences(session.view(textDocument.uri), position, context.includeDeclaration),
    ),
  );
  connection.onPrepareRename(
    session.guard('rename', ({ textDocument, position }) => {
      const prepared = prepareRename(session.view(textDocument.uri), position);
      return prepared ? unlessRefused(prepared) : null;
    }),
  );
  connection.onRenameRequest(
    session.guard('rename', async ({ textDocument, position, newName }, token): Promise<WorkspaceEdit | null> => {
      // A rename that missed the files not yet read would break them.
      await session.unlessCancelled(session.indexed, token);
      const renamed = rename(session.view(textDocument.uri), position, newName);
      if (!renamed) return null;
      return {
        changes: Object.fromEntries(
          Array.from(unlessRefused(renamed), ([uri, edits]) => [session.documents.get(uri)?.uri ?? uri, edits]),
        ),
      };
    }),
  );
  connection.onDocumentSymbol(
    session.guard('listing symbols', ({ textDocument: { uri } }) => {
      const symbols = documentSymbols(session.view(uri)).map((symbol) =>
        supportedSymbol(symbol, documentSymbol?.symbolKind?.valueSet),
      );
      return documentSymbol?.hierarchicalDocumentSymbolSupport ? symbols : flattened(symbols, uri);
    }),
  );
  connection.onWorkspaceSymbol(
    session.guard('searching symbols', ({ query }) =>
      workspaceSymbols(session.service.snapshot, query).map((symbol) =>
        supportedSymbol(symbol, client.capabilities.workspace?.symbol?.symbolKind?.valueSet),
      ),
    ),
  );
  connection.languages.inlayHint.on(
    session.guard('inlay hints', ({ textDocument, range }) =>
      session.settings.inlayHints ? inlayHints(session.view(textDocument.uri), range) : [],
    ),
  );
}
