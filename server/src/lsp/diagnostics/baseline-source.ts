// Reads what the editor's files are compared with: a revision of their repositories, or a dump.
import { BaselineError, isReadWith, readEarlierFiles, readBaseline } from '../../project/baseline';
import { ClusterError } from '../../project/cluster';
import { clusterBaseline } from '../../project/cluster-baseline';
import type { Revision } from '../../project/earlier-tree';
import { readText } from '../../project/read-text';
import type { ClusterDump, Repositories } from '../../protocol';
import {
  canonicalUri,
  fileNameOf,
  filesBaseline,
  gapsInEarlierFiles,
  isProjectUri,
  resolveUri,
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

/** VS Code knows where git is, and names no repository in a workspace that is not trusted. */
async function repositoriesOf({ connection, hasCommands, folders }: Session): Promise<Repositories> {
  if (!hasCommands) return { roots: folders };
  return (await connection.sendRequest<Repositories | null>('kubestow/repositories')) ?? { roots: [] };
}

async function readRevisions(session: Session, revision: string, problems: Problems): Promise<Revision[]> {
  const { readRevision } = session.platform;
  if (!readRevision) return [];
  const { roots, gitPath } = await repositoriesOf(session);
  const revisions: Revision[] = [];
  for (const root of roots
    .map(folderUri)
    .filter((uri) => uri.startsWith('file:'))
    .sort()) {
    try {
      if (!(await isReadWith(revisions, root, session.files)))
        revisions.push(await readRevision(root, revision, gitPath));
    } catch (error) {
      if (!(error instanceof BaselineError)) throw error;
      problems.push({ root, message: error.message });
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
  const revisions = await readRevisions(session, revision, problems);
  if (revisions.length === 0) return { roots: [], problems };
  session.documents.flush();
  const baseline = await readBaseline(revision, revisions, session.service.snapshot, session.loader, saved);
  for (const { uri, cause } of baseline.unread ?? [])
    problems.push({
      root: uri,
      message: `${decodeURIComponent(fileNameOf(uri))} cannot be compared with ${revision}: there, ${cause}.`,
    });
  return { baseline, problems, roots: revisions.map(({ root }) => root) };
}

/** The dump or the folder that `changes.against` names, if any. */
export function comparedUri({ settings, folders }: Session): string | undefined {
  const path = settings.changes.against.replaceAll('\\', '/').replace(/^[a-z]:/i, '/$&');
  return path === '' ? undefined : folderUri(resolveUri(folders[0] ?? 'file:///', path));
}

async function against(session: Session, path: string, source: string): Promise<LoadedBaseline> {
  const { folders, service } = session;
  const nameOf = (uri: string): string => path + decodeURIComponent(uri.slice(source.length));
  try {
    const files = await readEarlierFiles(session.files.unconfined, source, nameOf);
    const problems = gapsInEarlierFiles(files, path, nameOf).map((message) => ({ root: '', message }));
    return { baseline: filesBaseline(service.snapshot, path, source, files, folders), roots: [''], problems };
  } catch (error) {
    if (error instanceof BaselineError) return { roots: [], problems: [{ root: '', message: error.message }] };
    throw error;
  }
}

async function readChosen(session: Session): Promise<LoadedBaseline> {
  // Only Kubestow's own extension knows whether the workspace is trusted, so only there is git read by default.
  const { since: revision = session.hasCommands ? 'HEAD' : '', against: path } = session.settings.changes;
  const source = comparedUri(session);
  if (source !== undefined) return against(session, path, source);
  return revision === '' ? NO_BASELINE : since(session, revision);
}

function fromCluster({ service }: Session, dump: ClusterDump): LoadedBaseline {
  try {
    const baseline = clusterBaseline(service.snapshot, dump);
    const problems = (baseline.unread ?? []).map(({ uri, cause }) => ({
      root: uri,
      message: `In ${dump.label}, ${cause}.`,
    }));
    return { baseline, roots: [''], problems };
  } catch (error) {
    if (error instanceof ClusterError) return { roots: [], problems: [{ root: '', message: error.message }] };
    throw error;
  }
}

export async function loadBaseline(session: Session): Promise<LoadedBaseline> {
  if (session.clusterBaseline) return fromCluster(session, session.clusterBaseline);
  // A baseline shares the builds of the snapshot that it is made from, so only those that an edit reaches are compared.
  await session.chartsRendered();
  const loaded = await readChosen(session);
  return { ...loaded, baseline: loaded.baseline && (await session.renderBaseline(loaded.baseline)) };
}
