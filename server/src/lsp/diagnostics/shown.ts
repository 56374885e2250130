// What a client is shown for one file.
import { DiagnosticSeverity, Range, type Diagnostic as LspDiagnostic } from 'vscode-languageserver';
import {
  isConfiguration,
  isInside,
  leadsOutside,
  limitExceeded,
  readConfiguration,
  routeLines,
  routeMarkdown,
  type Diagnostic,
} from '../../service';
import { mayBeData, type Unread } from '../../project/read-text';
import { withoutRepeats } from '../clients/beside-red-hat';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Session } from '../session';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};
// VS Code reports these itself in JSON.
const SYNTAX_CODES = ['yaml-syntax', 'duplicate-key'];

const ofWholeFile = (message: string, severity: DiagnosticSeverity): LspDiagnostic => ({
  range: Range.create(0, 0, 0, 0),
  message,
  severity,
  source: 'kubestow',
});

export function toLspDiagnostic(
  { client, hasCommands, platform }: Session,
  { range, severity, code, message, related, route }: Diagnostic,
): LspDiagnostic {
  // VS Code would open a file link as plain text, at its top.
  const [command, argument] = route ? ['showRoute', routeMarkdown(route)] : ['showRule', code];
  const href = hasCommands
    ? `command:kubestow.${command}?${encodeURIComponent(JSON.stringify([argument]))}`
    : platform.ruleLink?.(code);
  const { publishDiagnostics: pushed, diagnostic: pulled } = client.capabilities.textDocument ?? {};
  const supports = (feature: 'relatedInformation' | 'codeDescriptionSupport'): boolean =>
    pushed?.[feature] === true || pulled?.[feature] === true;
  const relatedInformation = related.length > 0 && supports('relatedInformation') ? [...related] : undefined;
  return {
    range,
    code,
    message: route && !hasCommands ? [message, '', ...routeLines(route)].join('\n') : message,
    relatedInformation,
    source: 'kubestow',
    severity: SEVERITIES[severity],
    codeDescription: href === undefined || !supports('codeDescriptionSupport') ? undefined : { href },
  };
}

function ofOpenDocument(session: Session, document: TextDocument): readonly Diagnostic[] {
  const file = session.view(document.uri);
  const shown = withoutRepeats(file, session.diagnose(file), session.redHat.get(document));
  session.checked.fire({ document, file });
  const hasOwnParser = session.hasCommands && document.languageId.startsWith('json');
  return hasOwnParser ? shown.filter(({ code }) => !SYNTAX_CODES.includes(code)) : shown;
}

function ofUnreadFile(session: Session, uri: string, unread: Unread): LspDiagnostic {
  if (unread.problem === 'outside')
    return toLspDiagnostic(session, leadsOutside(`This link is not followed: ${unread.message}.`));
  const message = `This file is not checked: ${unread.message}.`;
  const shown =
    unread.problem === 'too-large'
      ? toLspDiagnostic(session, limitExceeded(message))
      : ofWholeFile(message, SEVERITIES.warning);
  return mayBeData(uri) ? { ...shown, severity: SEVERITIES.info } : shown;
}

function ofClosedFile(session: Session, uri: string): LspDiagnostic[] {
  if (!session.settings.checkWorkspace || !session.folders.some((root) => isInside(root, uri))) return [];
  const unread = session.loader.unread.get(uri);
  if (unread) return unread.problem === 'binary' ? [] : [ofUnreadFile(session, uri, unread)];
  // Kubestow's own extension shows the findings of a deleted file in a copy, which can be opened.
  if (session.hasCommands && !session.service.snapshot.sourceFile(uri)) return [];
  const grave = session
    .diagnose(session.view(uri))
    .filter(({ severity }) => severity === 'error' || severity === 'warning');
  return grave.map((diagnostic) => toLspDiagnostic(session, diagnostic));
}

export function diagnosticsOf(session: Session, uri: string): LspDiagnostic[] {
  const document = session.documents.get(uri);
  try {
    if (isConfiguration(uri)) {
      const { problems } = readConfiguration(session.view(uri).sourceFile.text);
      return problems.map((problem) => ({ ...problem, source: 'kubestow', severity: SEVERITIES.error }));
    }
    return document
      ? ofOpenDocument(session, document).map((diagnostic) => toLspDiagnostic(session, diagnostic))
      : ofClosedFile(session, uri);
  } catch (error) {
    return [{ ...ofWholeFile(session.reportCrash('checking', error), SEVERITIES.error), code: 'internal-error' }];
  }
}
