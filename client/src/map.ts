// The panel that shows the storage map. It follows the active manifest, its cursor and every edit.
import {
  Disposable,
  Uri,
  ViewColumn,
  window,
  workspace,
  type Position,
  type TextDocument,
  type TextEditor,
  type WebviewPanel,
} from 'vscode';
import type { MapResult } from '../../server/src/lsp/map';
import { isPaste, LANGUAGES, type Host } from './host';
import { pageHtml, type FromPage, type MapChoice, type ToPage } from './map-page';

const REDRAW_AFTER_MS = 150;

const isManifest = (editor: TextEditor | undefined): editor is TextEditor =>
  editor !== undefined && LANGUAGES.includes(editor.document.languageId);

class MapPanel {
  private readonly panel: WebviewPanel;
  private choice: MapChoice = { scope: 'file', show: 'auto' };
  private document: TextDocument | undefined;
  private position: Position | undefined;
  private column: ViewColumn | undefined;
  private map: MapResult | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isDrawing = false;
  private isOutdated = false;
  /** Where the map itself last put the cursor. Following that would take the map away from under the click. */
  private revealed: { uri: string; position: Position } | undefined;
  private isRevealing = false;
  isClosed = false;

  constructor(private readonly host: Host) {
    const folder = Uri.joinPath(host.context.extensionUri, 'dist');
    this.panel = window.createWebviewPanel('kubestow.map', 'Storage Map', ViewColumn.Beside, {
      enableScripts: true,
      localResourceRoots: [folder],
    });
    this.panel.webview.html = pageHtml(this.panel.webview, folder);
    const listeners = Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      window.onDidChangeTextEditorSelection(
        ({ textEditor }) => textEditor === window.activeTextEditor && this.follow(textEditor),
      ),
      host.client.onNotification('kubestow/mapOutdated', () => this.redrawSoon()),
      host.client.onDidChangeState(() => host.client.isRunning() && this.redrawSoon()),
    );
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      clearTimeout(this.timer);
      listeners.dispose();
    });
  }

  /** Without a document, the map is of the workspace. */
  show(document: TextDocument | undefined, editor: TextEditor | undefined): void {
    const own = editor?.document === document ? editor : undefined;
    this.document = document ?? this.document;
    this.position = own?.selection.active;
    this.column = own?.viewColumn ?? this.column;
    this.choice = { ...this.choice, scope: document ? 'file' : 'workspace' };
    this.panel.reveal();
    this.redrawSoon();
  }

  private follow(editor: TextEditor | undefined): void {
    if (!isManifest(editor) || this.isRevealing) return;
    if (this.revealed?.uri === editor.document.uri.toString() && this.revealed.position.isEqual(editor.selection.start))
      return;
    this.revealed = undefined;
    this.document = editor.document;
    this.position = editor.selection.active;
    this.column = editor.viewColumn;
    this.redrawSoon();
  }

  private receive(message: FromPage): void {
    if (message.type === 'reveal')
      return void this.reveal(message.id, message.keepFocus).catch((error: unknown) => this.fail(error));
    if (message.type === 'choose') this.choice = message.choice;
    void this.redraw();
  }

  private redrawSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.redraw(), REDRAW_AFTER_MS);
  }

  /** One request at a time. A hidden page is thrown away, and asks again when it comes back. */
  private async redraw(): Promise<void> {
    this.isOutdated = true;
    if (this.isDrawing) return;
    this.isDrawing = true;
    while (this.isOutdated && !this.isClosed && this.panel.visible) {
      this.isOutdated = false;
      await this.draw().catch((error: unknown) => this.fail(error));
    }
    this.isDrawing = false;
  }

  private async draw(): Promise<void> {
    const { document, host } = this;
    const choice: MapChoice = document ? this.choice : { ...this.choice, scope: 'workspace' };
    const position = this.position && host.client.code2ProtocolConverter.asPosition(this.position);
    const map = await host.request<MapResult>('kubestow/map', {
      ...choice,
      uri: document && host.uriOf(document),
      position,
    });
    if (this.isClosed) return;
    this.map = map;
    this.panel.title =
      document && choice.scope === 'file' ? `Storage Map: ${document.uri.path.split('/').at(-1)}` : 'Storage Map';
    this.post({ type: 'map', map, choice });
  }

  private fail(error: unknown): void {
    this.post({ type: 'failure', message: error instanceof Error ? error.message : String(error) });
  }

  private post(message: ToPage): void {
    if (!this.isClosed) void this.panel.webview.postMessage(message);
  }

  private async reveal(id: string, preserveFocus: boolean): Promise<void> {
    const place = this.map?.places.find((one) => one.id === id)?.location;
    if (!place) return;
    const { protocol2CodeConverter: converter } = this.host.client;
    const [uri, selection] = [converter.asUri(place.uri), converter.asRange(place.range)];
    const beside = this.panel.viewColumn === ViewColumn.One ? ViewColumn.Beside : ViewColumn.One;
    const viewColumn = this.column === undefined || this.column === this.panel.viewColumn ? beside : this.column;
    this.revealed = { uri: uri.toString(), position: selection.start };
    this.isRevealing = true;
    try {
      await window.showTextDocument(await workspace.openTextDocument(uri), { selection, viewColumn, preserveFocus });
    } finally {
      this.isRevealing = false;
    }
  }
}

export function registerMap(host: Host): void {
  let panel: MapPanel | undefined;
  host.command('showStorageMap', async (uri?: Uri) => {
    const editor = window.activeTextEditor;
    const isUsable = editor && (isPaste(editor.document) || isManifest(editor));
    const document = uri instanceof Uri ? await host.manifest(uri) : isUsable ? await host.manifest() : undefined;
    if (!panel || panel.isClosed) panel = new MapPanel(host);
    panel.show(document, editor);
  });
}
