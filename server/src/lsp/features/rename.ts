// Renames an object, and says what that does to a cluster and where the old name is left.
import {
  AnnotatedTextEdit,
  LSPErrorCodes,
  MessageType,
  Range,
  ResponseError,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { mayBeData } from '../../project/read-text';
import { isInside, planRename, prepareRename, type RenameRefusal, type RenamePlan } from '../../service';
import type { Session } from '../session';

// A notification shows little more. The log gets them all.
const MAX_LEFT_IN_MESSAGE = 8;

function unlessRefused<T extends object>(result: T | RenameRefusal): T {
  if ('refusal' in result) throw new ResponseError(LSPErrorCodes.RequestFailed, result.refusal);
  return result;
}

function announce(session: Session, { warnings, left }: RenamePlan): void {
  if (session.hasCommands) {
    session.notify('kubestow/renameNotice', { warnings, left });
    return;
  }
  const places = left.map(({ location: { uri, range }, reason }) => {
    const root = session.folders.find((folder) => isInside(folder, uri));
    return `${decodeURIComponent(root ? uri.slice(root.length + 1) : uri)}:${range.start.line + 1}: ${reason}`;
  });
  for (const warning of warnings) session.showMessage(warning, MessageType.Warning);
  if (places.length === 0) return;
  const heading = `The rename does not follow ${places.length === 1 ? '1 place' : `${places.length} places`}.`;
  const more = places.length > MAX_LEFT_IN_MESSAGE ? ["Kubestow's log lists the rest."] : [];
  session.connection.console.warn([heading, ...places].join('\n'));
  session.showMessage([heading, ...places.slice(0, MAX_LEFT_IN_MESSAGE), ...more].join(' '), MessageType.Warning);
}

/** A client that can is asked to wait for the user's consent, if there is anything to read first. */
function workspaceEditOf(session: Session, { edits, warnings, left }: RenamePlan): WorkspaceEdit {
  const { documentChanges, changeAnnotationSupport } = session.client.capabilities.workspace?.workspaceEdit ?? {};
  const files = Array.from(edits, ([uri, own]) => ({ uri: session.documents.get(uri)?.uri ?? uri, own }));
  if (!documentChanges || !changeAnnotationSupport || warnings.length + left.length === 0)
    return { changes: Object.fromEntries(files.map(({ uri, own }) => [uri, own])) };
  const annotation = {
    label: 'Rename, after reading the warning',
    description: warnings.join(' '),
    needsConfirmation: true,
  };
  // VS Code unticks each edit that needs consent, which invites half a rename. There, one empty edit asks for all.
  const annotated = (own: readonly TextEdit[], isFirst: boolean): (TextEdit | AnnotatedTextEdit)[] => {
    if (!session.hasCommands) return own.map((edit) => ({ ...edit, annotationId: 'rename' }));
    return isFirst ? [AnnotatedTextEdit.insert({ line: 0, character: 0 }, '', 'rename'), ...own] : [...own];
  };
  return {
    changeAnnotations: { rename: annotation },
    documentChanges: files.map(({ uri, own }, index) => ({
      textDocument: { uri, version: session.documents.get(uri)?.version ?? null },
      edits: annotated(own, index === 0),
    })),
  };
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
      const whole = { ...plan, left: [...plan.left, ...unread] };
      announce(session, whole);
      return workspaceEditOf(session, whole);
    }),
  );
}
