// The one door to the engine. Nothing behind it does I/O or knows a connection.
// Every feature is a function of a snapshot, or of one file's view of it, and changes nothing.
import type { Release } from './catalog/releases';
import { diagnose, type Diagnostic } from './diagnostics/diagnoser';
import { viewOf } from './diagnostics/file-view';
import { Readers } from './diagnostics/readers';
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
export * from './pulumi';
export type { Rule } from './rules/rule';
export * from './status';
export { LIMITS } from './text/limits';
export { widthOf } from './text/strings';
export type { FileChange, FileView, Workspace };

/** Holds the current snapshot of a workspace. */
export class Service {
  private current = Workspace.empty();
  private readonly readers = new Readers();

  /** Later changes leave it as it is. */
  get snapshot(): Workspace {
    return this.current;
  }

  /** Returns the URIs of the files whose diagnostics may now differ. `roots` are the workspace's folders. */
  apply(changes: Iterable<FileChange>, roots?: readonly string[]): ReadonlySet<string> {
    const { workspace, change } = this.current.apply(changes, roots);
    this.current = workspace;
    return this.readers.staleAfter(change);
  }

  /** `release` overrides the configuration's. */
  view(uri: string, release?: Release): FileView {
    return viewOf(this.current, uri, release);
  }

  diagnose(file: FileView): Diagnostic[] {
    return diagnose(file, (object, memo) => this.readers.note(file.uri, object, memo));
  }
}
