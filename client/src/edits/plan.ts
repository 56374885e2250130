// The plan of the current edit, as a page that follows the typing.
import { commands, Position, Range, ViewColumn, window, type WebviewPanel } from 'vscode';
import type { Host } from '../host';

const VIEW_TYPE = 'kubestow.plan';
const PAUSE_MS = 300;

/** The plan's links run these, and nothing else. */
const OPTIONS = { enableScripts: true, enableCommandUris: ['kubestow.openPlace', 'kubestow.selectBaseline'] };

const STYLE = `
body { max-width: 64em; padding: 0 1.5em 2em; line-height: 1.5; }
nav { margin-top: 1em; }
h3 { margin: 1.6em 0 0.3em; }
table { border-collapse: collapse; margin: 1.2em 0 0.5em; }
th, td { padding: 0.25em 1em 0.25em 0; text-align: left; border-bottom: 1px solid var(--vscode-panel-border); }
th { font-weight: normal; color: var(--vscode-descriptionForeground); }
td:first-child, td:nth-child(3) { white-space: nowrap; }
code { font-family: var(--vscode-editor-font-family); color: inherit; background: none; padding: 0; }
pre { padding: 0.6em; white-space: pre-wrap; overflow-wrap: anywhere; background: var(--vscode-textCodeBlock-background); }
summary { cursor: pointer; color: var(--vscode-textLink-foreground); }
hr { border: 0; border-top: 1px solid var(--vscode-panel-border); margin: 1.5em 0; }`;

// Replacing only the content keeps the place that the page is scrolled to.
const SCRIPT = `
addEventListener('message', ({ data }) => (document.querySelector('main').innerHTML = data));
acquireVsCodeApi().postMessage('ready');`;

const CHOOSE_BASELINE = '<nav><a href="command:kubestow.selectBaseline">Compare with something else…</a></nav>';

function page(navigation: string): string {
  const nonce = crypto.randomUUID();
  return `<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">${STYLE}</style></head>
<body>${navigation}<main aria-live="polite"></main>
<script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}

/** Opens a page for a plan that does not follow the typing. */
export async function showFixedPlan(title: string, markdown: string): Promise<void> {
  const html = await commands.executeCommand<string>('markdown.api.render', markdown);
  const { webview } = window.createWebviewPanel(`${VIEW_TYPE}.fixed`, title, ViewColumn.Beside, OPTIONS);
  webview.onDidReceiveMessage(() => webview.postMessage(html));
  webview.html = page('');
}

export function registerPlan(host: Host): { refresh: () => void } {
  let panel: WebviewPanel | undefined;
  let shown: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function update(): Promise<void> {
    const markdown = await host.request('kubestow/plan', {}).catch((error: unknown) => {
      return `The plan could not be made:\n\n    ${String(error).replace(/\s+/g, ' ')}`;
    });
    if (markdown === shown) return;
    shown = markdown;
    await panel?.webview.postMessage(await commands.executeCommand<string>('markdown.api.render', markdown));
  }

  function adopt(own: WebviewPanel): void {
    panel = own;
    own.webview.options = OPTIONS;
    own.webview.html = page(CHOOSE_BASELINE);
    // A page that was hidden starts empty again.
    own.webview.onDidReceiveMessage(() => {
      shown = undefined;
      void update();
    });
    own.onDidDispose(() => (panel = undefined));
  }

  host.command('showPlan', () => {
    const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    if (panel) panel.reveal();
    else adopt(window.createWebviewPanel(VIEW_TYPE, 'Storage Plan', beside, OPTIONS));
  });
  host.command('openPlace', (uri: string, line: number) => {
    const position = new Position(line - 1, 0);
    const target = host.client.protocol2CodeConverter.asUri(uri);
    return window.showTextDocument(target, { viewColumn: ViewColumn.One, selection: new Range(position, position) });
  });
  host.context.subscriptions.push(
    window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: (own) => Promise.resolve(adopt(own)) }),
  );
  return {
    refresh() {
      clearTimeout(timer);
      if (panel?.visible)
        timer = setTimeout(() => {
          void update();
        }, PAUSE_MS);
    },
  };
}
