import type { MarkupContent, Position } from 'vscode-languageserver';
import {
  isConfiguration,
  complete,
  completeConfiguration,
  HELP_PROVIDERS,
  hover,
  starterManifests,
  type FileView,
  type HelpOptions,
} from '../../service';
import { inFormat, supportedItem } from '../clients/client-support';
import { coversFields } from '../clients/beside-red-hat';
import type { Session } from '../session';

// Editors ask by themselves after a letter, but not after a digit, as in a size or `node-1`.
// A colon or a line break would leave the list open, and the next Enter would take an item from it.
const TRIGGER_CHARACTERS = [' ', '"', '[', ...'0123456789'];

function helpOptions(
  { settings: { editorHelp }, documents, redHat }: Session,
  file: FileView,
  position: Position,
): HelpOptions {
  const document = documents.get(file.uri);
  const storageOnly =
    editorHelp === 'auto'
      ? coversFields(file, position, document && redHat.get(document))
      : editorHelp === 'storage-only';
  return { providers: HELP_PROVIDERS, storageOnly };
}

export function registerEditing(session: Session): void {
  const { connection } = session;
  const snippets = session.client.capabilities.textDocument?.completion?.completionItem?.snippetSupport === true;
  const suggestCommand = session.hasCommands ? 'editor.action.triggerSuggest' : undefined;
  session.addCapabilities({ hoverProvider: true, completionProvider: { triggerCharacters: TRIGGER_CHARACTERS } });

  connection.onCompletion(
    session.guard('completion', ({ textDocument: { uri }, position }) => {
      const file = session.view(uri);
      const { isIncomplete, items } = isConfiguration(uri)
        ? { isIncomplete: false, items: completeConfiguration(file.sourceFile.text, position) }
        : complete(file, position, {
            ...helpOptions(session, file, position),
            snippets,
            suggestCommand,
            offersWords: session.hasCommands,
          });
      return { isIncomplete, items: items.map((item) => supportedItem(session, item)) };
    }),
  );

  connection.onHover(
    session.guard('hover', ({ textDocument, position }) => {
      const file = session.view(textDocument.uri);
      const found = hover(file, position, helpOptions(session, file, position));
      const formats = session.client.capabilities.textDocument?.hover?.contentFormat;
      return found ? { ...found, contents: inFormat(found.contents as MarkupContent, formats) } : null;
    }),
  );

  session.onRequest('kubestow/starters', 'listing starter manifests', ({ uri = 'untitled:' }) =>
    starterManifests(session.view(uri).release),
  );
}
