// Show Built Storage: a read-only document that follows edits, in which each line leads to where it was written.
import {
  EventEmitter,
  languages,
  Uri,
  ViewColumn,
  window,
  workspace,
  type Location,
  type Position,
  type TextDocument,
} from 'vscode';
import type { BuildChoice, BuiltDocument } from '../../../server/src/protocol';
import { lastSegment, LANGUAGES, type Host } from '../host';

const SCHEME = 'kubestow-built';

export class BuiltStorage {
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;
  /** By the URI of each open document. */
  private readonly contents = new Map<string, BuiltDocument>();
  private readonly outdated = new Set<string>();

  constructor(private readonly host: Host) {
    host.context.subscriptions.push(
      workspace.registerTextDocumentContentProvider(SCHEME, this),
      languages.registerDefinitionProvider({ scheme: SCHEME }, this),
      window.onDidChangeVisibleTextEditors(() => this.refreshVisible()),
      workspace.onDidCloseTextDocument(({ uri }) => this.contents.delete(uri.toString())),
    );
  }

  /** For the file or folder that a menu passed, or else the active file, or else the whole workspace. */
  showFile(subject: unknown): Promise<void> {
    const active = window.activeTextEditor?.document;
    const isUsable = active !== undefined && active.uri.scheme !== SCHEME && LANGUAGES.includes(active.languageId);
    const fallback = isUsable ? active.uri : undefined;
    const uri = subject instanceof Uri ? subject : fallback;
    if (!uri) return this.show('workspace', {});
    const title = `${lastSegment(Uri.joinPath(uri, '..'))} ${lastSegment(uri).replace(/\.ya?ml$/, '')}`;
    return this.show(title, { uri: this.host.client.code2ProtocolConverter.asUri(uri) });
  }

  /** The choice is part of the URI, so the document comes back when the window is reloaded. */
  async show(title: string, choice: BuildChoice): Promise<void> {
    const path = `/Built ${title.replaceAll('/', ' ').trim()}.yaml`;
    const document = await workspace.openTextDocument(
      Uri.from({ scheme: SCHEME, path, query: JSON.stringify(choice) }),
    );
    await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preview: false });
  }

  outdate(): void {
    for (const uri of this.contents.keys()) this.outdated.add(uri);
    this.refreshVisible();
  }

  private refreshVisible(): void {
    for (const { document } of window.visibleTextEditors)
      if (this.outdated.delete(document.uri.toString())) this.changed.fire(document.uri);
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const built = await this.host.request('kubestow/builtStorage', JSON.parse(uri.query) as BuildChoice);
    this.contents.set(uri.toString(), built);
    return built.text;
  }

  provideDefinition({ uri }: TextDocument, { line }: Position): Location | undefined {
    const origin = this.contents.get(uri.toString())?.origins[line];
    return origin ? this.host.client.protocol2CodeConverter.asLocation(origin) : undefined;
  }
}
