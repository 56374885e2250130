import {
  CancellationError,
  commands,
  Disposable,
  languages,
  Range,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
  type Uri,
} from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import type { ClientNotifications, ClientRequests, ServerNotifications } from '../../server/src/protocol';
import { pickManifest } from './pick-manifest';

export const LANGUAGES: readonly string[] = ['yaml', 'helm', 'json'];

/** Any YAML may hold storage. JSON is mostly something else, so it must name an apiVersion or a status near its top. */
export const isManifest = (document: TextDocument): boolean =>
  document.languageId === 'json'
    ? /"(?:apiVersion|status)"\s*:/.test(document.getText(new Range(0, 0, 100, 0)))
    : LANGUAGES.includes(document.languageId);

/** A dump pasted into a new tab has no language yet. Running a command on it says that it is YAML. */
export const isPaste = (document: TextDocument): boolean =>
  document.isUntitled && document.languageId === 'plaintext' && document.lineCount > 1;

const isReadable = (document: TextDocument): boolean => LANGUAGES.includes(document.languageId) || isPaste(document);

/** Git's copies of a file are open too, while it is compared with them. */
const openManifests = (): TextDocument[] =>
  workspace.textDocuments.filter(
    (document) => (isManifest(document) || isPaste(document)) && document.uri.scheme !== 'git',
  );

type FocusSource = () => TextDocument | undefined;

/** What the extension's features share. */
export class Host {
  private readonly focusSources = new Set<FocusSource>();

  constructor(
    readonly context: ExtensionContext,
    readonly client: BaseLanguageClient,
  ) {}

  /** Registers `kubestow.<name>`. What it throws is shown as an error message. */
  command<A extends unknown[]>(name: string, run: (...args: A) => unknown): void {
    const guarded = async (...args: A): Promise<unknown> => {
      try {
        return await run(...args);
      } catch (error) {
        if (error instanceof CancellationError) return undefined;
        showError(error instanceof Error ? error.message : String(error));
        return undefined;
      }
    };
    this.context.subscriptions.push(commands.registerCommand(`kubestow.${name}`, guarded));
  }

  /** Waits for the server, and sends pending edits first. */
  request<M extends keyof ClientRequests>(
    method: M,
    params: ClientRequests[M]['params'],
  ): Promise<ClientRequests[M]['result']> {
    return this.client.sendRequest(method, params);
  }

  notify<M extends keyof ClientNotifications>(method: M, params: ClientNotifications[M]): void {
    void this.client.sendNotification(method, params);
  }

  onNotification<M extends keyof ServerNotifications>(
    method: M,
    handler: (params: ServerNotifications[M]) => void,
  ): Disposable {
    return this.client.onNotification(method, handler);
  }

  /** The URI by which the server knows a document. */
  uriOf(document: TextDocument): string {
    return this.client.code2ProtocolConverter.asUri(document.uri);
  }

  /** Lets a panel say which document it shows while it has the focus, since there is no active editor then. */
  addFocusSource(source: FocusSource): Disposable {
    this.focusSources.add(source);
    return new Disposable(() => this.focusSources.delete(source));
  }

  /** The manifest that has the focus, itself or through a panel about it. */
  get focusedManifest(): TextDocument | undefined {
    const inPanels = Array.from(this.focusSources, (source) => source());
    return [...inPanels, window.activeTextEditor?.document].find((document) => document && isReadable(document));
  }

  /**
   * The document that a menu passed, or else the one in focus, or else one that the user picks.
   * Throws if the server does not read its language, and cancels the command if the user picks none.
   */
  async manifest(uri?: Uri): Promise<TextDocument> {
    const document = uri
      ? await workspace.openTextDocument(uri)
      : (this.focusedManifest ?? (await pickManifest(openManifests(), this.context.extensionUri)));
    if (!document) throw new CancellationError();
    if (LANGUAGES.includes(document.languageId)) return document;
    if (isPaste(document)) return languages.setTextDocumentLanguage(document, 'yaml');
    throw new Error(
      `${lastSegment(document.uri)} is not YAML or JSON. If it holds a manifest, set its language to YAML.`,
    );
  }
}

/** VS Code turns `[text](target)` in a notification into a link, which may run a command. */
export function plainText(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

function showError(message: string): void {
  void window.showErrorMessage(plainText(message));
}

export const lastSegment = ({ path }: Uri): string => path.replace(/\/$/, '').split('/').at(-1) ?? '';
