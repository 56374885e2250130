// The Storage view and Show Built Storage. Nothing is worked out until the client asks, and typing always comes first.
import {
  builtDocument,
  canonicalUri,
  gapsIn,
  hasStorage,
  listStorage,
  rowsBelow,
  type Inventory,
  type Work,
  type Workspace,
} from '../../service';
import type { Session } from '../session';

/** The document of Show Built Storage. It shows only parts of objects, and the client knows where its lines lead. */
export const isBuiltDocument = (uri: string): boolean => uri.startsWith('kubestow-built:');

/** The client hears of a change only once no other has come for this long. */
const PAUSE_MS = 400;

function* inventoryOf(session: Session, workspace: Workspace): Work<Inventory> {
  const uris = Array.from(workspace.sourceFiles(), ({ uri }) => uri);
  const items = yield* listStorage({ workspace, diagnose: (uri) => session.diagnose(session.view(uri)) }, uris);
  return { workspace, items, gaps: yield* gapsIn(workspace, uris) };
}

/** Undefined if an edit came in between. The client then hears of that, and asks again. */
async function takeInventory(session: Session, workspace: Workspace): Promise<Inventory | undefined> {
  const work = inventoryOf(session, workspace);
  while (session.service.snapshot === workspace && !session.documents.hasUnreadEdits) {
    const step = work.next();
    if (step.done) return step.value;
    await session.slices.pause();
  }
  return undefined;
}

export function registerStorage(session: Session): void {
  let latest: { workspace: Workspace; inventory: Promise<Inventory | undefined> } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  session.onRequest('kubestow/storageRows', 'listing storage', async ({ grouping, path }) => {
    // Totals of half a workspace would look like the whole.
    await session.indexed;
    session.documents.flush();
    const workspace = session.service.snapshot;
    if (latest?.workspace !== workspace) latest = { workspace, inventory: takeInventory(session, workspace) };
    const inventory = await latest.inventory;
    return inventory ? rowsBelow(inventory, grouping, path) : null;
  });

  session.onRequest('kubestow/builtStorage', 'showing built storage', async ({ uri, builds }) => {
    await session.indexed;
    return builtDocument(session.service.snapshot, { uri: uri && canonicalUri(uri), builds });
  });

  const tellClient = (): void => {
    if (!session.isClosed)
      session.notify('kubestow/storageChanged', { hasStorage: hasStorage(session.service.snapshot) });
  };
  const outdate = (): void => {
    latest = undefined;
    clearTimeout(timer);
    if (session.hasCommands) timer = setTimeout(tellClient, PAUSE_MS);
  };
  for (const event of [session.outdated, session.stale, session.indexingEnded]) event.event(outdate);
  session.documents.onDidChange(outdate);
}
