// "Explain Storage Status": a panel beside the pasted text or the dump that follows its edits.
import { env, Range, Uri, ViewColumn, window, workspace, type TextDocument, type WebviewPanel } from 'vscode';
import type { StatusReport } from '../../../server/src/protocol';
import { CLUSTER_SCHEME } from '../cluster/commands';
import { FollowedDocument } from '../followed-document';
import { type Host, isPaste, LANGUAGES, lastSegment } from '../host';
import { COPY_COMMAND, noticePage, REFRESH_COMMAND, reportPage, REVEAL_COMMAND } from './page';

const VIEW_TYPE = 'kubestow.statusReport';
const OPTIONS = {
  enableCommandUris: [REVEAL_COMMAND, COPY_COMMAND, REFRESH_COMMAND],
  enableFindWidget: true,
  localResourceRoots: [],
};

interface Focus {
  /** The line of the object whose incident comes first. */
  readonly firstLine?: number;
  /** Only these lines are explained. */
  readonly selection?: Range;
}

/** A dump in a new tab becomes YAML, so that it also gets lenses and hovers. Other text keeps its language. */
async function withLanguage(host: Host, document: TextDocument): Promise<TextDocument> {
  const isDump =
    isPaste(document) && /^\s*(?:#.*\s+)*(?:---\s+)?(?:- )?apiVersion:/.test(document.getText(new Range(0, 0, 20, 0)));
  return isDump ? host.manifest(document.uri) : document;
}

class ReportPanel {
  private panel: WebviewPanel | undefined;
  private focus: Focus = {};
  private readonly dump: FollowedDocument;
  private readonly nonce = crypto.randomUUID();

  constructor(private readonly host: Host) {
    this.dump = new FollowedDocument(
      host,
      VIEW_TYPE,
      (document) => {
        void this.refresh(document);
      },
      () => true,
    );
  }

  /** With the focus in the report there is no active editor, and its own dump is meant. */
  get focusedDump(): Uri | undefined {
    return this.panel?.active ? this.dump.document?.uri : undefined;
  }

  async show(document: TextDocument, focus: Focus = {}): Promise<StatusReport> {
    const report = await this.request(document, focus.selection);
    this.focus = focus;
    this.dump.follow(document);
    if (this.panel) this.panel.reveal(undefined, !this.panel.active);
    else
      this.adopt(
        window.createWebviewPanel(
          VIEW_TYPE,
          'Storage Status',
          { viewColumn: ViewColumn.Beside, preserveFocus: true },
          OPTIONS,
        ),
      );
    this.draw(report, document);
    return report;
  }

  /** Takes up the panel that VS Code brings back after a reload. */
  async restore(panel: WebviewPanel): Promise<void> {
    const uri = this.dump.remembered;
    // A panel is restored only when it is looked at, so a new one may have been opened meanwhile.
    if (this.panel || !uri) {
      panel.dispose();
      return;
    }
    panel.webview.options = OPTIONS;
    this.adopt(panel);
    try {
      const document = await workspace.openTextDocument(uri);
      this.dump.follow(document);
      await this.refresh(document);
    } catch {
      panel.webview.html = noticePage(`${lastSegment(uri)} can no longer be opened, so there is nothing to report on.`);
    }
  }

  /** Leaves the panel, which VS Code keeps for the next window. */
  dispose(): void {
    this.dump.dispose();
  }

  private request(document: TextDocument, selection: Range | undefined): Promise<StatusReport> {
    const uri = this.host.uriOf(document);
    if (!selection && LANGUAGES.includes(document.languageId))
      return this.host.request('kubestow/explainStatus', { uri });
    // Empty lines stand for what is above the selection, so that each line keeps its number.
    const text = '\n'.repeat(selection?.start.line ?? 0) + document.getText(selection);
    return this.host.request('kubestow/explainStatus', { uri, text });
  }

  private async refresh(document: TextDocument): Promise<void> {
    try {
      const report = await this.request(document, this.focus.selection);
      if (document === this.dump.document) this.draw(report, document);
    } catch (error) {
      this.host.client.error('The status report could not be updated.', error, false);
      if (this.panel) this.panel.webview.html = noticePage(`The report could not be updated: ${String(error)}`);
    }
  }

  private adopt(panel: WebviewPanel): void {
    this.panel = panel;
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.dump.follow(undefined);
    });
  }

  private draw(report: StatusReport, document: TextDocument): void {
    const { uri } = document;
    const { firstLine, selection } = this.focus;
    const cluster =
      uri.scheme === CLUSTER_SCHEME ? { view: uri.query, heading: document.lineAt(0).text.slice(2) } : undefined;
    const name = cluster ? lastSegment(uri).replace(/\.yaml$/, '') : lastSegment(uri);
    const subject = selection ? `lines ${selection.start.line + 1} to ${selection.end.line + 1} of ${name}` : name;
    if (this.panel) this.panel.webview.html = reportPage(report, { subject, nonce: this.nonce, firstLine, cluster });
  }
}

async function reveal(uri: Uri, line: number): Promise<void> {
  const visible = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  await window.showTextDocument(uri, {
    selection: new Range(line - 1, 0, line - 1, 0),
    viewColumn: visible?.viewColumn ?? ViewColumn.One,
  });
}

export function registerStatusReport(host: Host): void {
  const panel = new ReportPanel(host);
  const toUri = (uri: string): Uri => host.client.protocol2CodeConverter.asUri(uri);
  host.context.subscriptions.push(
    panel,
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (restored) => panel.restore(restored),
    }),
  );

  // A menu passes a Uri and more of its own; a code lens passes the server's URI and a line.
  host.command('explainStatus', async (target?: Uri | string, line?: unknown) => {
    const fromMenu = target instanceof Uri ? target : panel.focusedDump;
    const uri = typeof target === 'string' ? toUri(target) : fromMenu;
    const given = uri ? await workspace.openTextDocument(uri) : window.activeTextEditor?.document;
    const document = given ? await withLanguage(host, given) : await host.manifest();
    return panel.show(document, { firstLine: typeof line === 'number' ? line : undefined });
  });
  host.command('explainSelection', () => {
    const editor = window.activeTextEditor;
    if (!editor || editor.selection.isEmpty) throw new Error("Select kubectl's output or an error message first.");
    const { start, end } = editor.selection;
    // The first line's indentation has to match that of the others.
    const isIndent = editor.document.lineAt(start).firstNonWhitespaceCharacterIndex >= start.character;
    return panel.show(editor.document, { selection: new Range(isIndent ? start.with({ character: 0 }) : start, end) });
  });
  host.command('explainClipboard', async () => {
    const content = await env.clipboard.readText();
    if (content.trim() === '')
      throw new Error("The clipboard is empty. Copy kubectl's output or an error message first.");
    const document = await workspace.openTextDocument({ language: 'plaintext', content });
    await window.showTextDocument(document, ViewColumn.One);
    return panel.show(await withLanguage(host, document));
  });
  host.command('statusReport.reveal', (uri: string, line: number) => reveal(toUri(uri), line));
  host.command('statusReport.copy', async (text: string) => {
    await env.clipboard.writeText(text);
    window.setStatusBarMessage('Copied the command.', 3000);
  });
}
