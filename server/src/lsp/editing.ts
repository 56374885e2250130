import {
  isConfiguration,
  complete,
  completeConfiguration,
  HELP_PROVIDERS,
  hover,
  starterManifests,
  type FileView,
  type HelpOptions,
} from '../service';
import { coversFields } from './beside-red-hat';
import type { Session } from './session';

function helpOptions({ settings: { editorHelp }, documents, redHat }: Session, file: FileView): HelpOptions {
  const document = documents.get(file.uri);
  const storageOnly =
    editorHelp === 'auto' ? coversFields(file, document && redHat.get(document)) : editorHelp === 'storage-only';
  return { providers: HELP_PROVIDERS, storageOnly };
}

export function registerEditing(session: Session): void {
  const { connection } = session;
  const snippets = session.client.capabilities.textDocument?.completion?.completionItem?.snippetSupport === true;
  const suggestCommand = session.hasCommands ? 'editor.action.triggerSuggest' : undefined;
  // A colon or a line break would leave the list open, and the next Enter would take an item from it.
  session.addCapabilities({ hoverProvider: true, completionProvider: { triggerCharacters: [' ', '"', '['] } });

  connection.onCompletion(
    session.guard('completion', ({ textDocument: { uri }, position }) => {
      const file = session.view(uri);
      if (isConfiguration(uri))
        return { isIncomplete: false, items: completeConfiguration(file.sourceFile.text, position) };
      // Sizes depend on the digits typed so far.
      return {
        isIncomplete: true,
        items: complete(file, position, { ...helpOptions(session, file), snippets, suggestCommand }),
      };
    }),
  );

  connection.onHover(
    session.guard('hover', ({ textDocument, position }) => {
      const file = session.view(textDocument.uri);
      return hover(file, position, helpOptions(session, file)) ?? null;
    }),
  );

  session.onRequest('kubestow/starters', 'listing starter manifests', ({ uri = 'untitled:' }) =>
    starterManifests(session.view(uri).release),
  );
}
