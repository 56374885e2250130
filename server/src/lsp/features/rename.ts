// Renames an object, and says what that does to a cluster and where the old name is left.
import { LSPErrorCodes, MessageType, Range, ResponseError, type WorkspaceEdit } from 'vscode-languageserver';
import { mayBeData } from '../../project/read-text';
import { isInside, planRename, prepareRename, type Refusal, type RenamePlan } from '../../service';
import type { Session } from '../session';

// A notification shows little more. The log gets them all.
const MAX_LEFT_IN_MESSAGE = 8;

function unlessRefused<T extends object>(result: T | Refusal): T {
  if ('refusal' in result) throw new ResponseError(LSPErrorCodes.RequestFailed, result.refusal);
  return result;
}

function announce(session: Session, { warnings, left }: RenamePlan): void {
  const places = left.map(({ location: { uri, range }, reason }) => {
    const root = session.folders.find((folder) => isInside(folder, uri));
    return `${decodeURIComponent(root ? uri.slice(root.length + 1) : uri)}:${range.start.line + 1}: ${reason}`;
  });
  for (const warning of warnings) session.showMessage(warning, MessageType.Warning);
  if (places.length === 0) return;
  const heading = `The old name is left in ${places.length === 1 ? '1 place' : `${places.length} places`}.`;
  const more = places.length > MAX_LEFT_IN_MESSAGE ? ["Kubestow's log lists the rest."] : [];
  session.connection.console.warn([heading, ...places].join('\n'));
  session.showMessage([heading, ...places.slice(0, MAX_LEFT_IN_MESSAGE), ...more].join(' '), MessageType.Warning);
}

export function registerRename(session: Session): void {
  const { connection, client } = session;
  session.addCapabilities({
    renameProvider: client.capabilities.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  });
  connection.onPrepareRename(
    session.guard('rename', ({ textDocument, position }) => {
      const prepared = prepareRename(session.view(textDocument.uri), position);
      return prepared ? unlessRefused(prepared) : null;
    }),
  );
  connection.onRenameRequest(
    session.guard('rename', async ({ textDocument, position, newName }, token): Promise<WorkspaceEdit | null> => {
      // A rename that missed the files not yet read would break them.
      await session.unlessCancelled(session.indexed, token);
      const planned = planRename(session.view(textDocument.uri), position, newName);
      if (!planned) return null;
      const plan = unlessRefused(planned);
      const unread = Array.from(session.loader.unread)
        .filter(([uri]) => !mayBeData(uri))
        .map(([uri, { message }]) => ({
          location: { uri, range: Range.create(0, 0, 0, 0) },
          reason: `It may be here too, but the file was not read: ${message}.`,
        }));
      announce(session, { ...plan, left: [...plan.left, ...unread] });
      return {
        changes: Object.fromEntries(
          Array.from(plan.edits, ([uri, edits]) => [session.documents.get(uri)?.uri ?? uri, edits]),
        ),
      };
    }),
  );
}
