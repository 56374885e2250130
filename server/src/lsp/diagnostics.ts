import type { Session } from './session';

const SEVERITIES = { error: 1, warning: 2, info: 3, hint: 4 } as const;

export function registerDiagnostics(session: Session): void {
  const { connection, documents, service } = session;
  const publish = (): void => {
    for (const { uri, version } of documents.all()) {
      const diagnostics = service.diagnose(session.view(uri)).map(({ range, code, message, severity }) => ({ range, code, message, source: 'kubestow', severity: SEVERITIES[severity] }));
      void connection.sendDiagnostics({ uri, version, diagnostics });
    }
  };
  documents.onDidChange(publish);
  session.outdated.event(publish);
}
