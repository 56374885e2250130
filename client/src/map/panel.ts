// The panel that shows the storage map. It follows the active manifest, its cursor and every edit.
import {
  Disposable,
  FileType,
  Uri,
  ViewColumn,
  window,
  workspace,
  type Position,
  type TextDocument,
  type TextEditor,
  type WebviewPanel,
} from 'vscode';
import type { MapResult } from '../../../server/src/protocol';
import { FollowedDocument } from '../followed-document';
import { isPaste, LANGUAGES, type Host, lastSegment } from '../host';
import { pageHtml, type FromPage, type MapChoice, type ToPage } from './page';

const VIEW_TYPE = 'kubestow.map';
const CHOICE_KEY = 'kubestow.map.choice';
const REDRAW_AFTER_MS = 150;

const isManifest = (editor: TextEditor | undefined): editor is TextEditor =>
  editor !== undefined && LANGUAGES.includes(editor.document.languageId);

class MapPanel {
  private choice: MapChoice = { scope: 'file', show: 'auto' };
  private readonly followed: FollowedDocument;
  private width: number | undefined;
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

  constructor(
    private readonly host: Host,
    private readonly panel: WebviewPanel,
  ) {
    const folder = Uri.joinPath(host.context.extensionUri, 'dist');
    panel.webview.options = { enableScripts: true, localResourceRoots: [folder] };
    panel.webview.html = pageHtml(panel.webview, folder);
    this.followed = new FollowedDocument(host, VIEW_TYPE, () => this.redrawSoon());
    const listeners = Disposable.from(
      this.followed,
      host.addFocusSource(() => (panel.active && this.choice.scope === 'file' ? this.followed.document : undefined)),
      this.panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      window.onDidChangeTextEditorSelection(
        ({ textEditor }) => textEditor === window.activeTextEditor && this.follow(textEditor),
      ),
      host.onNotification('kubestow/mapOutdated', () => this.redrawSoon()),
      host.client.onDidChangeState(() => host.client.isRunning() && this.redrawSoon()),
    );
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      clearTimeout(this.timer);
      listeners.dispose();
    });
  }

  /** Without a document or a folder, the map is of the workspace. */
  show(subject: TextDocument | Uri | undefined, editor: TextEditor | undefined): void {
    const own = editor?.document === subject ? editor : undefined;
    this.position = own?.selection.active;
    this.column = own?.viewColumn ?? this.column;
    const { show, folder } = this.choice;
    if (subject instanceof Uri) {
      this.choose({ show, scope: 'folder', folder: this.host.client.code2ProtocolConverter.asUri(subject) });
    } else {
      if (subject) this.followed.follow(subject);
      this.choose({ show, folder, scope: subject ? 'file' : 'workspace' });
    }
    this.panel.reveal();
    this.redrawSoon();
  }

  /** Takes up what was shown before the window was reloaded. If that file is gone, the map is of the workspace. */
  async restore(): Promise<void> {
    const { host, followed } = this;
    this.choice = host.context.workspaceState.get(CHOICE_KEY, this.choice);
    followed.follow(followed.remembered && (await host.manifest(followed.remembered).catch(() => undefined)));
    this.redrawSoon();
  }

  private choose(choice: MapChoice): void {
    this.choice = choice;
    void this.host.context.workspaceState.update(CHOICE_KEY, choice);
  }

  private follow(editor: TextEditor | undefined): void {
    if (!isManifest(editor) || this.isRevealing) return;
    if (this.revealed?.uri === editor.document.uri.toString() && this.revealed.position.isEqual(editor.selection.start))
      return;
    this.revealed = undefined;
    if (editor.document !== this.followed.document) this.followed.follow(editor.document);
    this.position = editor.selection.active;
    this.column = editor.viewColumn;
    this.redrawSoon();
  }

  private receive(message: FromPage): void {
    if (message.type === 'reveal') {
      this.reveal(message.id, message.keepFocus).catch((error: unknown) => this.fail(error));
      return;
    }
    if (message.type === 'choose') this.choose({ ...this.choice, ...message.choice });
    else this.width = message.width;
    void this.redraw();
  }

  private redrawSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      void this.redraw();
    }, REDRAW_AFTER_MS);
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
    const {
      followed: { document },
      host,
      width,
    } = this;
    const choice: MapChoice =
      this.choice.scope === 'file' && !document ? { ...this.choice, scope: 'workspace' } : this.choice;
    const position = this.position && host.client.code2ProtocolConverter.asPosition(this.position);
    const map = await host.request('kubestow/map', {
      ...choice,
      width,
      uri: document && host.uriOf(document),
      position,
    });
    if (this.isClosed) return;
    this.map = map;
    const folderName = choice.folder && `${lastSegment(Uri.parse(choice.folder))}/`;
    const subject = { file: document && lastSegment(document.uri), folder: folderName, workspace: '' }[choice.scope];
    this.panel.title = subject ? `Storage Map: ${subject}` : 'Storage Map';
    this.post({ type: 'map', map, choice, title: this.panel.title, folderName });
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
    const uri = converter.asUri(place.uri);
    const selection = converter.asRange(place.range);
    // `Beside` counts from the active editor, so it would add a column at every click.
    const beside = this.panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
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

async function subjectAt(uri: Uri, host: Host): Promise<TextDocument | Uri> {
  const stat = await workspace.fs.stat(uri).then(undefined, () => undefined);
  return stat && stat.type & FileType.Directory ? uri : host.manifest(uri);
}

export function registerMap(host: Host): void {
  let panel: MapPanel | undefined;
  host.command('showStorageMap', async (uri?: Uri) => {
    const editor = window.activeTextEditor;
    const isUsable = editor && (isPaste(editor.document) || isManifest(editor));
    const target = uri instanceof Uri ? uri : isUsable && editor.document.uri;
    const subject = target ? await subjectAt(target, host) : undefined;
    if (!panel || panel.isClosed)
      panel = new MapPanel(host, window.createWebviewPanel(VIEW_TYPE, 'Storage Map', ViewColumn.Beside));
    panel.show(subject, editor);
  });
  host.context.subscriptions.push(
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      async deserializeWebviewPanel(restored) {
        // A panel is restored only when it is looked at, so a new one may have been opened meanwhile.
        if (panel && !panel.isClosed) {
          restored.dispose();
          return;
        }
        panel = new MapPanel(host, restored);
        await panel.restore();
      },
    }),
  );
}
