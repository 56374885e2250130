import type { Session } from './session';

export function registerCodeLenses(session: Session): void {
  session.addCapabilities({ codeLensProvider: { resolveProvider: false } });
  session.connection.onCodeLens(
    session.guard('code lenses', ({ textDocument }) => {
      const file = session.view(textDocument.uri);
      return session.codeLensProviders.flatMap((provide) => provide(file));
    }),
  );
}
