// What the handlers of one connection share.
import {
  Emitter,
  LSPErrorCodes,
  ResponseError,
  ShowMessageNotification,
  MessageType,
  type CodeLens,
  type Connection,
  type FileEvent,
  type InitializeParams,
  type ServerCapabilities,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { canonicalUri, pathOfUri } from '../io/uris';
import {
  configurationOf,
  isConfiguration,
  Service,
  type Configuration,
  type Diagnostic,
  type FileView,
} from '../service';
import type { RedHatState } from './beside-red-hat';
import { OpenDocuments } from './documents';
import { ownSettings, readSettings, type Settings } from './settings';

export class Session {
  readonly service = new Service();
  readonly documents: OpenDocuments;
  readonly redHat = new WeakMap<TextDocument, RedHatState>();
  readonly capabilities: ServerCapabilities = {};
  readonly codeLensProviders: ((file: FileView) => CodeLens[])[] = [];
  /** The client is Kubestow's own extension, so `kubestow.*` commands exist there. */
  readonly hasCommands: boolean;
  settings: Settings;
  /** The workspace's roots, as canonical URIs. */
  folders: readonly string[];

  /** The client has said `initialized`, so it may be sent requests. It may never answer them. */
  readonly ready = new Emitter<void>();
  readonly foldersChanged = new Emitter<void>();
  /** Changes on disk, with the client's URIs. */
  readonly filesChanged = new Emitter<readonly FileEvent[]>();
  /** Something other than an edit may have changed what open documents show. */
  readonly outdated = new Emitter<void>();
  readonly checked = new Emitter<{ document: TextDocument; file: FileView }>();

  private readonly shownProblems = new Set<string>();

  constructor(
    readonly connection: Connection,
    readonly client: InitializeParams,
  ) {
    this.documents = new OpenDocuments(connection, this.service);
    this.settings = readSettings(ownSettings(client.initializationOptions), (message) => this.showProblem(message));
    this.hasCommands = client.initializationOptions?.hasCommands === true;
    this.folders = (client.workspaceFolders?.map(({ uri }) => uri) ?? (client.rootUri ? [client.rootUri] : [])).map(
      canonicalUri,
    );
  }

  /** The file as it stands in the editor, in the release that applies to it. */
  view(uri: string): FileView {
    this.documents.flush();
    return this.service.view(canonicalUri(uri), this.settings.release);
  }

  configurationOf(uri: string): Configuration {
    const configuration = configurationOf(this.service.snapshot, canonicalUri(uri));
    const [problem] = configuration.problems;
    if (problem && !isConfiguration(uri))
      this.showProblem(
        `${pathOfUri(configuration.uri ?? '')}:${problem.range.start.line + 1}:${problem.range.start.character + 1}: ${problem.message}`,
      );
    return configuration;
  }

  diagnose(file: FileView): Diagnostic[] {
    return this.service.diagnose(file);
  }

  /** Checks open documents again, and has the client ask anew for lenses and hints. Calls in a row count as one. */
  refresh(): void {
    this.outdated.fire();
  }

  addCapabilities(capabilities: ServerCapabilities): void {
    Object.assign(this.capabilities, capabilities);
  }

  /** Shows a message once, however often its cause comes up. */
  showProblem(message: string): void {
    if (this.shownProblems.has(message)) return;
    this.shownProblems.add(message);
    // VS Code would turn `[text](target)` into a link, which may run a command.
    const text = message.replaceAll('](', '] (');
    void this.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Error, message: text });
  }

  /** Wraps a request's handler so that a crash is shown, never taken for an empty answer. A `ResponseError` passes through. */
  guard<A extends unknown[], R>(activity: string, handler: (...args: A) => R | Promise<R>): (...args: A) => Promise<R> {
    return async (...args) => {
      try {
        this.documents.flush();
        return await handler(...args);
      } catch (error) {
        throw error instanceof ResponseError
          ? error
          : new ResponseError(LSPErrorCodes.RequestFailed, this.reportCrash(activity, error));
      }
    };
  }

  /** For work outside a request. Returns the message that it showed. */
  reportCrash(activity: string, error: unknown): string {
    const message = `Kubestow crashed during ${activity}: ${String(error)}`;
    this.connection.console.error(error instanceof Error ? (error.stack ?? message) : message);
    this.showProblem(message);
    return message;
  }
}
