// Reads what the editor's files are compared with: from the client's Git extension, from git itself, or from a dump.
import { fromBase64 } from '@exodus/bytes/base64.js';
import { decode, readText } from '../../project/read-text';
import { BaselineError, changesBackTo, gapsIn, readEarlierFiles, type Revision } from '../../project/baseline';
import type { RevisionRequest } from '../../protocol';
import {
  canonicalUri,
  filesBaseline,
  isInside,
  isProjectUri,
  resolveUri,
  revisionBaseline,
  type Baseline,
  type FileChange,
} from '../../service';
import { folderUri, type Session } from '../session';

export interface LoadedBaseline {
  readonly baseline?: Baseline;
  /** The folders whose files it stands for. */
  readonly roots: readonly string[];
  /** Why a folder has no baseline, or only part of one. An empty root stands for all. */
  readonly problems: readonly { readonly root: string; readonly message: string }[];
}

export const NO_BASELINE: LoadedBaseline = { roots: [], problems: [] };

type Problems = LoadedBaseline['problems'][number][];

async function revisionsFromClient({ connection }: Session, revision: string, problems: Problems): Promise<Revision[]> {
  const params: RevisionRequest['params'] = { revision };
  const answer = await connection.sendRequest<RevisionRequest['result']>('kubestow/readRevision', params);
  return (answer ?? []).flatMap(({ root, files = [], problem }): Revision | [] => {
    if (problem !== undefined) {
      problems.push({ root: folderUri(root), message: problem });
      return [];
    }
    return {
      root: folderUri(root),
      files: files.map(({ uri, bytes }) => ({
        uri: canonicalUri(uri),
        text: bytes === null ? undefined : decode(fromBase64(bytes)),
      })),
    };
  });
}

function revisionsFromGit({ platform, folders }: Session, revision: string, problems: Problems): Revision[] {
  const revisions: Revision[] = [];
  for (const folder of folders.filter((uri) => uri.startsWith('file:'))) {
    try {
      if (platform.readRevision && !revisions.some(({ root }) => isInside(root, folder)))
        revisions.push(platform.readRevision(folder, revision));
    } catch (error) {
      if (!(error instanceof BaselineError)) throw error;
      problems.push({ root: folder, message: error.message });
    }
  }
  return revisions;
}

/** Git knows nothing of unsaved edits: for a document that it calls unchanged, the file on disk is the revision's. */
async function savedTexts({ documents, files }: Session): Promise<FileChange[]> {
  const saved: FileChange[] = [];
  for (const uri of documents
    .all()
    .map((document) => canonicalUri(document.uri))
    .filter(isProjectUri)) {
    const text = await readText(files, uri);
    if (typeof text === 'string' || text.problem === 'missing')
      saved.push({ uri, text: typeof text === 'string' ? text : undefined });
  }
  return saved;
}

async function since(session: Session, revision: string): Promise<LoadedBaseline> {
  const problems: Problems = [];
  // A save between the two readings must not pass for the revision's text, so the disk is read first.
  const saved = await savedTexts(session);
  const revisions = await (session.hasCommands ? revisionsFromClient : revisionsFromGit)(session, revision, problems);
  if (revisions.length === 0) return { roots: [], problems };
  const changes = new Map(saved.map((change) => [change.uri, change]));
  const onUnread = (root: string, cause: string): void =>
    void problems.push({ root, message: `This file cannot be compared with ${revision}: there, ${cause}.` });
  for (const found of revisions) {
    for (const change of await changesBackTo(found, session.service.snapshot, session.files, onUnread))
      changes.set(change.uri, change);
  }
  session.documents.flush();
  const baseline = revisionBaseline(session.service.snapshot, revision, changes.values());
  return { baseline, problems, roots: revisions.map(({ root }) => root) };
}

async function against(session: Session, path: string): Promise<LoadedBaseline> {
  const { folders, files: fs, service } = session;
  const absolute = path.replaceAll('\\', '/').replace(/^[a-z]:/i, '/$&');
  const source = folderUri(resolveUri(folders[0] ?? 'file:///', absolute));
  const nameOf = (uri: string): string => path + decodeURIComponent(uri.slice(source.length));
  try {
    const files = await readEarlierFiles(fs, source, nameOf);
    const problems = gapsIn(files, path, nameOf).map((message) => ({ root: '', message }));
    return { baseline: filesBaseline(service.snapshot, path, source, files, folders), roots: [''], problems };
  } catch (error) {
    if (error instanceof BaselineError) return { roots: [], problems: [{ root: '', message: error.message }] };
    throw error;
  }
}

export async function loadBaseline(session: Session): Promise<LoadedBaseline> {
  // Only Kubestow's own extension has a way to read git without starting it, so only there is that the default.
  const { since: revision = session.hasCommands ? 'HEAD' : '', against: path } = session.settings.changes;
  if (path !== '') return against(session, path);
  return revision === '' ? NO_BASELINE : since(session, revision);
}
