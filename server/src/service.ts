// The one door to the engine. Nothing behind it does I/O or knows a connection.
// Every feature is a function of a snapshot, or of one file's view of it, and changes nothing.
import type { Release } from './catalog/releases';
import { diagnose, type Diagnostic } from './diagnostics/diagnoser';
import { viewOf } from './diagnostics/file-view';
import { Staleness } from './diagnostics/staleness';
import type { Wanted } from './workspace/file-tree';
import type { FileView } from './workspace/view';
import { Workspace, type FileChange } from './workspace/workspace';

export * from './catalog/releases';
export { isKustomization, KUSTOMIZATION_NAMES } from './derive/builds';
export { CHOSEN_CONFIGURATION, CONFIGURATION_NAMES, isConfiguration } from './derive/project-files';
export * from './diagnostics';
export * from './diagnostics/changes';
export * from './ide';
export * from './inventory';
export * from './map';
export type { Severities, Severity } from './model/settings';
export { mayHoldStorage } from './model/recognise';
export { SourceFile } from './model/source-file';
export * from './pulumi';
export * from './text/uris';
export type { Rule } from './rules/rule';
export * from './status';
export { LIMITS } from './text/limits';
export { widthOf } from './text/strings';
export type { FileChange, FileView, Workspace };

export interface ServiceOptions {
  /** Told, after each change, the URIs of the files whose diagnostics may now differ. */
  readonly onStale?: (uris: ReadonlySet<string>) => void;
  /** All files are dumps of one cluster, wherever they lie. */
  readonly isOneCluster?: boolean;
}

/** Holds the current snapshot of a workspace. */
export class Service {
  private current: Workspace;
  private readonly staleness = new Staleness();
  private wanted: Wanted = { files: new Set(), folders: new Map() };

  constructor(private readonly options: ServiceOptions = {}) {
    this.current = Workspace.empty(options.isOneCluster);
  }

  /** Later changes leave it as it is. */
  get snapshot(): Workspace {
    return this.current;
  }

  /** `roots` are the workspace's folders. */
  apply(changes: Iterable<FileChange>, roots?: readonly string[]): void {
    const { workspace, change } = this.current.apply(changes, roots);
    this.current = workspace;
    for (const uri of change.wanted?.files ?? []) this.wanted.files.add(uri);
    for (const [uri, deep] of change.wanted?.folders ?? [])
      this.wanted.folders.set(uri, deep || this.wanted.folders.get(uri) === true);
    if (change.uris.size > 0) this.options.onStale?.(this.staleness.after(change));
  }

  /** The files and folders that builds and charts have looked for since this was last called. */
  takeWanted(): Wanted {
    const { wanted } = this;
    this.wanted = { files: new Set(), folders: new Map() };
    return wanted;
  }

  /** `release` overrides the configuration's. */
  view(uri: string, release?: Release): FileView {
    return viewOf(this.current, uri, release);
  }

  diagnose(file: FileView): Diagnostic[] {
    const isFollowed = this.options.onStale !== undefined && file.workspace === this.current;
    return diagnose(file, isFollowed ? this.staleness.observe(file) : undefined);
  }
}
