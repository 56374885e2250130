// "Explain Storage Status": a panel beside the dump that follows its edits.
import { randomUUID } from 'node:crypto';
import { env, Range, Uri, ViewColumn, window, workspace, type TextDocument, type WebviewPanel } from 'vscode';
import type { ExplainParams, StatusReport } from '../../server/src/lsp/status';
import type { Host } from './host';
import { COPY_COMMAND, reportPage, REVEAL_COMMAND } from './status-report-page';

const PAUSE_MS = 300;

class ReportPanel {
  private panel: WebviewPanel | undefined;
  private shown: { document: TextDocument; firstLine: number | undefined } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly nonce = randomUUID();

  constructor(private readonly host: Host) {}

  async show(document: TextDocument, firstLine: number | undefined): Promise<StatusReport> {
    const report = await this.request(document);
    this.shown = { document, firstLine };
    if (this.panel) this.panel.reveal(undefined, true);
    else this.open();
    this.draw(report);
    return report;
  }

  follow(document: TextDocument): void {
    if (document !== this.shown?.document) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const redraw = (report: StatusReport): unknown => document === this.shown?.document && this.draw(report);
      this.request(document).then(redraw, (error: unknown) =>
        this.host.client.error('The status report could not be updated.', error, false),
      );
    }, PAUSE_MS);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private request(document: TextDocument): Promise<StatusReport> {
    return this.host.request('kubestow/explainStatus', { uri: this.host.uriOf(document) } satisfies ExplainParams);
  }

  private open(): void {
    const options = {
      enableCommandUris: [REVEAL_COMMAND, COPY_COMMAND],
      enableFindWidget: true,
      localResourceRoots: [],
    };
    this.panel = window.createWebviewPanel(
      'kubestow.statusReport',
      'Storage Status',
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      options,
    );
    this.panel.onDidDispose(() => {
      clearTimeout(this.timer);
      this.panel = this.shown = undefined;
    });
  }

  private draw(report: StatusReport): void {
    if (!this.panel || !this.shown) return;
    const { document, firstLine } = this.shown;
    this.panel.webview.html = reportPage(report, document.uri.path.split('/').at(-1) ?? '', this.nonce, firstLine);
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
    workspace.onDidChangeTextDocument(({ document }) => panel.follow(document)),
  );

  // A menu passes a Uri and more of its own; a code lens passes the server's URI and a line.
  host.command('explainStatus', async (target?: Uri | string, line?: unknown) => {
    const document = await host.manifest(
      typeof target === 'string' ? toUri(target) : target instanceof Uri ? target : undefined,
    );
    return panel.show(document, typeof line === 'number' ? line : undefined);
  });
  host.command('statusReport.reveal', (uri: string, line: number) => reveal(toUri(uri), line));
  host.command('statusReport.copy', async (text: string) => {
    await env.clipboard.writeText(text);
    window.setStatusBarMessage('Copied the command.', 3000);
  });
}
