// "Explain Storage Status": a panel beside the dump that follows its edits.
import { env, Range, Uri, ViewColumn, window, type TextDocument, type WebviewPanel } from 'vscode';
import type { StatusReport } from '../../server/src/protocol';
import { FollowedDocument } from './followed-document';
import { type Host, lastSegment } from './host';
import { COPY_COMMAND, noticePage, reportPage, REVEAL_COMMAND } from './status-report-page';

const VIEW_TYPE = 'kubestow.statusReport';
const OPTIONS = { enableCommandUris: [REVEAL_COMMAND, COPY_COMMAND], enableFindWidget: true, localResourceRoots: [] };

class ReportPanel {
  private panel: WebviewPanel | undefined;
  private firstLine: number | undefined;
  private readonly dump: FollowedDocument;
  private readonly nonce = crypto.randomUUID();

  constructor(private readonly host: Host) {
    this.dump = new FollowedDocument(host, VIEW_TYPE, (document) => void this.refresh(document));
  }

  /** With the focus in the report there is no active editor, and its own dump is meant. */
  get focusedDump(): Uri | undefined {
    return this.panel?.active ? this.dump.document?.uri : undefined;
  }

  async show(document: TextDocument, firstLine: number | undefined): Promise<StatusReport> {
    const report = await this.request(document);
    this.firstLine = firstLine;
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
    if (this.panel || !uri) return void panel.dispose();
    panel.webview.options = OPTIONS;
    this.adopt(panel);
    try {
      const document = await this.host.manifest(uri);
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

  private request(document: TextDocument): Promise<StatusReport> {
    return this.host.request('kubestow/explainStatus', { uri: this.host.uriOf(document) });
  }

  private async refresh(document: TextDocument): Promise<void> {
    try {
      const report = await this.request(document);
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

  private draw(report: StatusReport, { uri }: TextDocument): void {
    if (this.panel) this.panel.webview.html = reportPage(report, lastSegment(uri), this.nonce, this.firstLine);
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
    const document = await host.manifest(
      typeof target === 'string' ? toUri(target) : target instanceof Uri ? target : panel.focusedDump,
    );
    return panel.show(document, typeof line === 'number' ? line : undefined);
  });
  host.command('statusReport.reveal', (uri: string, line: number) => reveal(toUri(uri), line));
  host.command('statusReport.copy', async (text: string) => {
    await env.clipboard.writeText(text);
    window.setStatusBarMessage('Copied the command.', 3000);
  });
}
