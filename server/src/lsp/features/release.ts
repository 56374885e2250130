// Tells the client which release each document is validated against, for its status item.
import type { ReleaseStatus } from '../../protocol';
import { configurationOf, releaseName } from '../../service';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Session } from '../session';

export function registerRelease(session: Session): void {
  const lastSent = new WeakMap<TextDocument, string>();
  session.checked.event(({ document, file }) => {
    const configured = configurationOf(file.workspace, file.uri).release;
    const hasStorage = file.sourceFile.chunks.length > 0 || file.workspace.objectsFrom(file.uri).length > 0;
    const originWithoutSetting = configured ? 'configuration' : 'default';
    const status: ReleaseStatus = {
      uri: document.uri,
      release: hasStorage ? releaseName(file.release) : undefined,
      origin: session.settings.release ? 'setting' : originWithoutSetting,
      overrides: configured && configured !== file.release ? releaseName(configured) : undefined,
    };
    if (lastSent.get(document) === JSON.stringify(status)) return;
    lastSent.set(document, JSON.stringify(status));
    session.notify('kubestow/release', status);
  });
}
