import { SymbolInformation, type DocumentSymbol } from 'vscode-languageserver';
import {
  documentSymbols,
  findDefinitions,
  findReferences,
  inlayHints,
  mapInSteps,
  workspaceSymbols,
} from '../../service';
import { supportedSymbol } from '../clients/client-support';
import type { Session } from '../session';
import { isBuiltDocument } from './storage';

const flattened = (symbols: readonly DocumentSymbol[], uri: string, container?: string): SymbolInformation[] =>
  symbols.flatMap(({ name, kind, range, children = [] }) => [
    SymbolInformation.create(name, kind, range, uri, container),
    ...flattened(children, uri, name),
  ]);

export function registerNavigation(session: Session): void {
  const { connection, client } = session;
  const { documentSymbol } = client.capabilities.textDocument ?? {};
  session.addCapabilities({
    definitionProvider: true,
    referencesProvider: true,
    documentSymbolProvider: { label: 'Storage objects' },
    workspaceSymbolProvider: true,
    inlayHintProvider: true,
  });

  connection.onDefinition(
    session.guard('go to definition', ({ textDocument, position }) =>
      isBuiltDocument(textDocument.uri) ? [] : findDefinitions(session.view(textDocument.uri), position),
    ),
  );
  connection.onReferences(
    session.guard('find references', ({ textDocument, position, context }) =>
      findReferences(session.view(textDocument.uri), position, context.includeDeclaration),
    ),
  );
  connection.onDocumentSymbol(
    session.guard('listing symbols', async ({ textDocument: { uri } }, token) => {
      const listing = mapInSteps(documentSymbols(session.view(uri)), (symbol) =>
        supportedSymbol(symbol, documentSymbol?.symbolKind?.valueSet),
      );
      const symbols = await session.inSlices(listing, token);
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
