// Tells the client which release each document is judged by, for its status item.
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { releaseName } from '../service';
import type { Session } from './session';

/** The notification `kubestow/release`. */
export interface ReleaseStatus {
  readonly uri: string;
  /** Undefined for a document with no storage in it. */
  readonly release: string | undefined;
  readonly origin: 'setting' | 'configuration' | 'default';
}

export function registerRelease(session: Session): void {
  if (!session.hasCommands) return;
  const lastSent = new WeakMap<TextDocument, string>();
  session.checked.event(({ document, file }) => {
    const { uri } = document;
    const release = file.sourceFile.chunks.length > 0 ? releaseName(file.release) : undefined;
    const origin = session.settings.release
      ? 'setting'
      : session.configurationOf(uri).release
        ? 'configuration'
        : 'default';
    if (lastSent.get(document) === `${release} ${origin}`) return;
    lastSent.set(document, `${release} ${origin}`);
    void session.connection.sendNotification('kubestow/release', { uri, release, origin } satisfies ReleaseStatus);
  });
}
