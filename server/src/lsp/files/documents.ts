import { Emitter, TextDocuments, type Connection, type Event } from 'vscode-languageserver';
import { canonicalUri, type Service } from '../../service';
import { TextDocument } from 'vscode-languageserver-textdocument';

/** The documents open in the editor. Their text reaches the engine only when it is needed, so a burst of edits is read once. */
export class OpenDocuments {
  private readonly open = new Map<string, TextDocument>();
  private readonly unread = new Set<string>();
  private readonly opened = new Emitter<TextDocument>();
  private readonly changed = new Emitter<TextDocument>();
  private readonly closed = new Emitter<TextDocument>();
  readonly onDidOpen: Event<TextDocument> = this.opened.event;
  /** Also fires when a document is opened. */
  readonly onDidChange: Event<TextDocument> = this.changed.event;
  /** The workspace still has the document's text then. */
  readonly onDidClose: Event<TextDocument> = this.closed.event;

  constructor(
    connection: Connection,
    private readonly service: Service,
  ) {
    const synced = new TextDocuments(TextDocument);
    synced.onDidChangeContent(({ document }) => {
      const uri = canonicalUri(document.uri);
      const isNew = this.open.get(uri) !== document;
      this.open.set(uri, document);
      this.unread.add(uri);
      if (isNew) this.opened.fire(document);
      this.changed.fire(document);
    });
    synced.onDidClose(({ document }) => {
      const uri = canonicalUri(document.uri);
      this.open.delete(uri);
      this.unread.delete(uri);
      this.closed.fire(document);
    });
    synced.listen(connection);
  }

  /** Takes any spelling of the URI. The document keeps the client's. */
  get(uri: string): TextDocument | undefined {
    return this.open.get(uri) ?? this.open.get(canonicalUri(uri));
  }

  /** For a URI as the engine has it. */
  has(uri: string): boolean {
    return this.open.has(uri);
  }

  all(): TextDocument[] {
    return [...this.open.values()];
  }

  /** The workspace is behind the editor, so long work on it is about to be out of date. */
  get hasUnreadEdits(): boolean {
    return this.unread.size > 0;
  }

  /** Brings the workspace up to date with the editor. */
  flush(): void {
    const changes = Array.from(this.unread, (uri) => ({ uri, text: this.open.get(uri)?.getText() }));
    this.unread.clear();
    if (changes.length > 0) this.service.apply(changes);
  }
}
