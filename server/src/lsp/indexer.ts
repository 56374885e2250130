// Reads the workspace's files in the background and keeps them current. An open document outranks its file.
import { readText } from '../io/files';
import { canonicalUri, pathOfUri, uriOfPath } from '../io/uris';
import { walk } from '../io/walk';
import type { FileChange } from '../service';
import type { Session } from './session';

const scans = new WeakMap<Session, Promise<void>>();

async function scan(session: Session): Promise<void> {
  const texts = new Map<string, string | undefined>(
    Array.from(session.service.snapshot.sourceFiles(), ({ uri }) => [uri, undefined]),
  );
  for (const root of session.folders.flatMap((uri) => pathOfUri(uri) ?? [])) {
    for await (const path of walk(root)) {
      const read = readText(path);
      if ('text' in read) texts.set(uriOfPath(path), read.text);
    }
  }
  const changes: FileChange[] = Array.from(texts, ([uri, text]) => ({ uri, text }));
  session.service.apply(
    changes.filter(({ uri }) => !session.documents.get(canonicalUri(uri))),
    session.folders,
  );
  session.refresh();
}

/** Resolves once every change that is known of has been read. */
export async function whenIndexed(session: Session): Promise<void> {
  await scans.get(session);
}

export function registerIndexer(session: Session): void {
  const again = (): void =>
    void scans.set(
      session,
      whenIndexed(session).then(() => scan(session)),
    );
  session.ready.event(again);
  session.foldersChanged.event(again);
  session.filesChanged.event(again);
  session.documents.onDidClose(again);
}
