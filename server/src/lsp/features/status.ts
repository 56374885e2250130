// The code lens above each status, and the report behind "Explain Storage Status".
import type { CodeLens } from 'vscode-languageserver';
import { mapInSteps, Service, statusReport, statusSummaries, type FileView, type Work } from '../../service';
import type { Session } from '../session';

// VS Code draws `$(name)` in a lens as an icon.
const withoutIcons = (text: string): string => text.replaceAll('$(', '$\u200b(');

function lenses(file: FileView, { settings, hasCommands }: Session): Work<CodeLens[]> {
  return mapInSteps(settings.status.codeLens ? statusSummaries(file) : [], ({ range, state, headline, objectLine }) => {
    const title = withoutIcons(state === 'stuck' ? `⚠ ${headline}` : headline);
    // A lens whose command is empty is shown as plain text.
    const action =
      hasCommands && state !== 'healthy'
        ? { command: 'kubestow.explainStatus', arguments: [file.uri, objectLine] }
        : { command: '' };
    return { range, command: { title, ...action } };
  });
}

/** For a selection, and for a tab in a language that the server is not sent. */
function viewOfText({ settings }: Session, uri: string, text: string): FileView {
  const service = new Service();
  service.apply([{ uri, text }]);
  return service.view(uri, settings.release);
}

export function registerStatus(session: Session): void {
  session.codeLensProviders.push((file) => lenses(file, session));
  session.onRequest('kubestow/explainStatus', 'explaining the status', ({ uri, text }) =>
    statusReport([text === undefined ? session.view(uri) : viewOfText(session, uri, text)]),
  );
}
