// What the handlers of one connection share.
import {
  CancellationToken,
  Emitter,
  ErrorCodes,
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
import type { ConfinedFiles } from '../project/confined-files';
import { ProjectLoader } from '../project/loader';
import type { ClientNotifications, ClientRequests, ClusterDump, RedHatState, ServerNotifications } from '../protocol';
import {
  canonicalUri,
  finishInSlices,
  Service,
  type Baseline,
  type Diagnostic,
  type FileView,
  type Work,
} from '../service';
import type { Platform } from './platform';
import { TimeSlices } from './time-slices';
import { workspaceFiles } from './files/workspace-files';
import { OpenDocuments } from './files/documents';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { ownSettings, readSettings, type Settings } from './settings';

/** A folder's URI as the engine has it. */
export const folderUri = (uri: string): string => canonicalUri(uri).replace(/\/$/, '');

function throwIfCancelled(token: CancellationToken | undefined): void {
  if (token?.isCancellationRequested)
    throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
}

export class Session {
  /** The files whose diagnostics may have changed. */
  readonly stale = new Emitter<Iterable<string>>();
  readonly service: Service;
  readonly files: ConfinedFiles;
  readonly loader: ProjectLoader;
  readonly slices = new TimeSlices();
  readonly documents: OpenDocuments;
  readonly redHat = new WeakMap<TextDocument, RedHatState>();
  readonly capabilities: ServerCapabilities = {};
  readonly codeLensProviders: ((file: FileView) => Work<CodeLens[]>)[] = [];
  /** Each adds to a file's own diagnostics. */
  readonly diagnosticProviders: ((file: FileView) => readonly Diagnostic[])[] = [];
  /** The client is Kubestow's own extension, so `kubestow.*` commands exist there. */
  readonly hasCommands: boolean;
  settings: Settings;
  /** What the user has had read from a cluster to compare edits with. It outranks the settings. */
  clusterBaseline: ClusterDump | undefined;
  /** The workspace's roots, as canonical URIs. */
  folders: readonly string[];
  /** The folders are being read, so a file with no finding may yet get one. */
  isIndexing: boolean;
  /** Resolves once every change on disk that is known of has been read. */
  indexed: Promise<void> = Promise.resolve();
  /** Set while what stands around a newly opened document is being read. Answers wait for it. */
  preparing: Promise<void> | undefined;
  /** Resolves once the workspace's own charts are rendered. */
  chartsRendered = (): Promise<void> | undefined => undefined;
  /** Gives a baseline the objects of its own charts. */
  renderBaseline = async (baseline: Baseline): Promise<Baseline> => baseline;
  /** The client has said `shutdown`. */
  isClosed = false;

  /** The client has said `initialized`, so it may be sent requests. It may never answer them. */
  readonly ready = new Emitter<void>();
  readonly foldersChanged = new Emitter<void>();
  /** Changes on disk, with the client's URIs. */
  readonly filesChanged = new Emitter<readonly FileEvent[]>();
  /** Something other than an edit may have changed what any file shows. */
  readonly outdated = new Emitter<void>();
  readonly indexingBegan = new Emitter<void>();
  readonly indexingEnded = new Emitter<void>();
  readonly checked = new Emitter<{ document: TextDocument; file: FileView }>();

  private readonly shownProblems = new Set<string>();

  constructor(
    readonly connection: Connection,
    readonly client: InitializeParams,
    readonly platform: Platform,
  ) {
    this.service = new Service({ onStale: (uris) => this.stale.fire(uris) });
    this.documents = new OpenDocuments(connection, this.service);
    this.settings = readSettings(ownSettings(client.initializationOptions), (message) => this.showProblem(message));
    this.hasCommands = client.initializationOptions?.hasCommands === true;
    this.folders = (client.workspaceFolders?.map(({ uri }) => uri) ?? (client.rootUri ? [client.rootUri] : [])).map(
      folderUri,
    );
    this.isIndexing = this.folders.length > 0;
    this.files = workspaceFiles(connection, platform.disk, client.initializationOptions?.readsFiles === true);
    this.loader = new ProjectLoader(this.files, this.service, {
      onTooManyFiles: (folder, message) => this.showProblem(`${decodeURIComponent(folder)} ${message}`),
      pause: this.slices.pause,
      isOpen: (uri) => this.documents.has(uri),
    });
  }

  /** The file as it stands in the editor, in the release that applies to it. */
  view(uri: string): FileView {
    this.documents.flush();
    return this.service.view(canonicalUri(uri), this.settings.release);
  }

  prepareWith(work: () => Promise<void>): void {
    const preparing = Promise.resolve(this.preparing)
      .then(work)
      .finally(() => {
        if (this.preparing === preparing) this.preparing = undefined;
      });
    this.preparing = preparing;
  }

  /** Waits for `work`, unless the request is cancelled first. */
  async unlessCancelled(work: Promise<void> | undefined, token: CancellationToken): Promise<void> {
    await Promise.race([work, new Promise((resolve) => token.onCancellationRequested(resolve))]);
    throwIfCancelled(token);
  }

  /** For an answer that grows with the file. Typing goes on meanwhile, and the client then cancels the request. */
  inSlices<T>(work: Work<T>, token: CancellationToken): Promise<T> {
    return finishInSlices(work, () => this.slices.pause()?.then(() => throwIfCancelled(token)));
  }

  setIndexing(isIndexing: boolean): void {
    this.isIndexing = isIndexing;
    (isIndexing ? this.indexingBegan : this.indexingEnded).fire();
  }

  /** Other clients do not know Kubestow's own notifications. */
  notify<M extends keyof ServerNotifications>(method: M, params: ServerNotifications[M]): void {
    if (this.hasCommands) void this.connection.sendNotification(method, params);
  }

  onNotification<M extends keyof ClientNotifications>(
    method: M,
    handler: (params: ClientNotifications[M]) => void,
  ): void {
    this.connection.onNotification(method, handler);
  }

  onRequest<M extends keyof ClientRequests>(
    method: M,
    activity: string,
    handler: (
      params: ClientRequests[M]['params'],
      token: CancellationToken,
    ) => ClientRequests[M]['result'] | Promise<ClientRequests[M]['result']>,
  ): void {
    this.connection.onRequest(
      method,
      this.guard<[ClientRequests[M]['params'], CancellationToken], unknown>(activity, handler),
    );
  }

  diagnose(file: FileView): Diagnostic[] {
    return this.service.diagnose(file).concat(this.diagnosticProviders.flatMap((provide) => provide(file)));
  }

  /** Checks every file again, and has the client ask anew for lenses and hints. Calls in a row count as one. */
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
    this.showMessage(message, MessageType.Error);
  }

  showMessage(message: string, type: MessageType): void {
    // VS Code would turn `[text](target)` into a link, which may run a command.
    const text = message.replaceAll('](', '] (');
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message: text });
  }

  /** Wraps a request's handler so that a crash is shown, never taken for an empty answer. A `ResponseError` passes through. */
  guard<A extends unknown[], R>(activity: string, handler: (...args: A) => R | Promise<R>): (...args: A) => Promise<R> {
    return async (...args) => {
      if (this.isClosed) throw new ResponseError(ErrorCodes.InvalidRequest, 'The server has been shut down.');
      try {
        while (this.preparing) await this.preparing;
        throwIfCancelled(args.find(CancellationToken.is));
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
