// The document that a panel shows, followed through edits, Save As, a rename and a reload of the window.
import { Disposable, Uri, workspace, type TextDocument } from 'vscode';
import { LANGUAGES, type Host } from './host';

const PAUSE_MS = 300;

export class FollowedDocument implements Disposable {
  private current: TextDocument | undefined;
  /** Its last text, by which the target of Save As is known. Save As empties an untitled document, so that does not count. */
  private text = '';
  /** Another document that has had the same text, as the target of Save As does before a formatter changes it. */
  private twin: TextDocument | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly listeners: Disposable;

  /** `key` names it in the workspace's state. `refresh` is called after a pause in the edits. */
  constructor(
    private readonly host: Host,
    private readonly key: string,
    private readonly refresh: (document: TextDocument) => void,
    private readonly canRead = (document: TextDocument): boolean => LANGUAGES.includes(document.languageId),
  ) {
    this.listeners = Disposable.from(
      workspace.onDidOpenTextDocument((document) => this.changed(document)),
      workspace.onDidChangeTextDocument(({ document }) => this.changed(document)),
      workspace.onDidSaveTextDocument((document) => {
        if (document !== this.current && (document === this.twin || this.hasSameText(document))) this.moveTo(document);
      }),
      workspace.onDidRenameFiles(async ({ files }) => {
        const renamed = files.find(({ oldUri }) => this.isAt(oldUri));
        if (renamed) this.moveTo(await workspace.openTextDocument(renamed.newUri));
      }),
    );
  }

  get document(): TextDocument | undefined {
    return this.current;
  }

  follow(document: TextDocument | undefined): void {
    clearTimeout(this.timer);
    this.current = document;
    this.text = document?.getText() ?? '';
    this.twin = undefined;
    void this.host.context.workspaceState.update(this.key, document?.uri.toString());
  }

  /** The one that was followed before the window was reloaded. */
  get remembered(): Uri | undefined {
    const uri = this.host.context.workspaceState.get<string>(this.key);
    return uri === undefined ? undefined : Uri.parse(uri);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  private isAt(uri: Uri): boolean {
    return uri.toString() === this.current?.uri.toString();
  }

  private hasSameText(document: TextDocument): boolean {
    return (
      this.text !== '' &&
      document.offsetAt(document.positionAt(Infinity)) === this.text.length &&
      document.getText() === this.text
    );
  }

  private changed(document: TextDocument): void {
    if (this.isAt(document.uri)) {
      this.current = document;
      this.refreshSoon(document);
    } else if (document.isDirty && this.hasSameText(document)) this.twin = document;
  }

  /** If the panel cannot read the document, it keeps what it shows. */
  private moveTo(document: TextDocument): void {
    if (!this.canRead(document)) return;
    this.follow(document);
    this.refreshSoon(document);
  }

  private refreshSoon(document: TextDocument): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (document.isClosed || !this.canRead(document)) return;
      const text = document.getText();
      if (text !== '' || !document.isUntitled) this.text = text;
      this.refresh(document);
    }, PAUSE_MS);
  }
}
