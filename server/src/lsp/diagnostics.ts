// Pushes diagnostics. An edited document is checked as soon as no further message waits; the others follow a moment later.
import {
  CodeLensRefreshRequest,
  DiagnosticSeverity,
  InlayHintRefreshRequest,
  type Diagnostic as LspDiagnostic,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { ruleLink } from '../io/installation';
import { isConfiguration, readConfiguration, type Diagnostic } from '../service';
import { withoutRepeats } from './beside-red-hat';
import type { Session } from './session';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};
// The left side of a diff is an old copy of a file that has findings of its own.
const OLD_COPY = /^(?:git|gitlens|pr|review):/;
// The connection hands over one waiting message in each turn of the event loop, and takes a turn or two to decode it.
const QUIET_TURNS = 3;
const OTHERS_AFTER_MS = 100;

export function toLspDiagnostic(
  { hasCommands }: Session,
  { range, severity, code, message, related }: Diagnostic,
): LspDiagnostic {
  // VS Code would open a file link as plain text, at its top.
  const href = hasCommands ? `command:kubestow.showRule?${encodeURIComponent(JSON.stringify([code]))}` : ruleLink(code);
  const relatedInformation = related.length > 0 ? [...related] : undefined;
  return {
    range,
    code,
    message,
    relatedInformation,
    source: 'kubestow',
    severity: SEVERITIES[severity],
    codeDescription: { href },
  };
}

function diagnosticsOf(session: Session, document: TextDocument): LspDiagnostic[] {
  if (isConfiguration(document.uri)) {
    return readConfiguration(document.getText()).problems.map((problem) => ({
      ...problem,
      source: 'kubestow',
      severity: SEVERITIES.error,
    }));
  }
  try {
    const file = session.view(document.uri);
    const shown = withoutRepeats(file, session.diagnose(file), session.redHat.get(document));
    session.checked.fire({ document, file });
    return shown.map((diagnostic) => toLspDiagnostic(session, diagnostic));
  } catch (error) {
    const start = { line: 0, character: 0 };
    const message = session.reportCrash('checking', error);
    return [
      { range: { start, end: start }, message, code: 'internal-error', source: 'kubestow', severity: SEVERITIES.error },
    ];
  }
}

class Publisher {
  private readonly edited = new Set<TextDocument>();
  private readonly others = new Set<TextDocument>();
  private readonly lastSent = new WeakMap<TextDocument, string>();
  private turnsLeft = 0;
  private othersTimer: NodeJS.Timeout | undefined;

  constructor(private readonly session: Session) {}

  afterEdit(document: TextDocument): void {
    this.edited.add(document);
    this.wake();
    if (this.session.documents.all().length > 1) this.refreshAll();
  }

  afterClose(document: TextDocument): void {
    this.edited.delete(document);
    this.others.delete(document);
    void this.session.connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
    this.refreshAll();
  }

  refreshAll(): void {
    this.othersTimer ??= setTimeout(() => {
      this.othersTimer = undefined;
      const { connection, documents, client } = this.session;
      for (const document of documents.all()) this.others.add(document);
      this.wake();
      const { codeLens, inlayHint } = client.capabilities.workspace ?? {};
      if (codeLens?.refreshSupport) connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined);
      if (inlayHint?.refreshSupport) connection.sendRequest(InlayHintRefreshRequest.type).catch(() => undefined);
    }, OTHERS_AFTER_MS).unref();
  }

  private wake(): void {
    if (this.turnsLeft === 0) setImmediate(() => this.turn());
    this.turnsLeft = QUIET_TURNS;
  }

  private turn(): void {
    if (--this.turnsLeft > 0) return void setImmediate(() => this.turn());
    const [document] = this.edited.size > 0 ? this.edited : this.others;
    if (!document) return;
    const wasEdited = this.edited.delete(document);
    this.others.delete(document);
    if (!OLD_COPY.test(document.uri)) this.publish(document, wasEdited);
    if (this.edited.size + this.others.size > 0) this.wake();
  }

  private publish(document: TextDocument, evenIfSame: boolean): void {
    const diagnostics = diagnosticsOf(this.session, document);
    const digest = JSON.stringify(diagnostics);
    if (!evenIfSame && digest === this.lastSent.get(document)) return;
    this.lastSent.set(document, digest);
    void this.session.connection.sendDiagnostics({ uri: document.uri, version: document.version, diagnostics });
  }
}

export function registerDiagnostics(session: Session): void {
  const publisher = new Publisher(session);
  session.documents.onDidChange((document) => publisher.afterEdit(document));
  session.documents.onDidClose((document) => publisher.afterClose(document));
  session.outdated.event(() => publisher.refreshAll());
}
