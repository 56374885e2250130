import type { CodeLens } from 'vscode-languageserver';
import { isCopy } from '../files/copies';
import type { Session } from '../session';

export function registerCodeLenses(session: Session): void {
  session.addCapabilities({ codeLensProvider: { resolveProvider: false } });
  session.connection.onCodeLens(
    session.guard('code lenses', async ({ textDocument }, token) => {
      if (isCopy(textDocument.uri)) return [];
      const file = session.view(textDocument.uri);
      let lenses: CodeLens[] = [];
      for (const provide of session.codeLensProviders)
        lenses = lenses.concat(await session.inSlices(provide(file), token));
      return lenses;
    }),
  );
}
