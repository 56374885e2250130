// The one door to the engine. Nothing behind it does I/O or knows a connection.
// Every feature is a function of a snapshot, or of one file's view of it, and changes nothing.
import type { Release } from './catalog/releases';
import type { PathProblems } from './derive/named-paths';
import { diagnose, type Diagnostic } from './diagnostics/diagnoser';
import { isSameView, viewOf } from './diagnostics/file-view';
import { findingsFor } from './diagnostics/object-findings';
import { Staleness } from './diagnostics/staleness';
import type { Wanted, WorkspaceOptions } from './workspace/file-tree';
import type { FileView } from './workspace/view';
import { Workspace, type FileChange, type WorkspaceChange } from './workspace/workspace';
import { finish, type Work } from './text/work';

export { NEWEST_RELEASE, OLDEST_RELEASE, parseRelease, releaseName, type Release } from './catalog/releases';
export { isKustomization, KUSTOMIZATION_NAMES } from './derive/builds/builds';
export {
  answerUriOf,
  CLASS_KEYS,
  isStorageKey,
  keyMeant,
  plainValueOf,
  USUAL_KEYS,
  type BuiltRelease,
  type ChartAddress,
  type ChartFolder,
  type Feed,
  type RenderOutcome,
  type RemoteChart,
  type RenderAnswer,
  type RenderedDocument,
  type RenderRequest,
  type ValueSteps,
  type Unavailable,
  type UnreadValue,
} from './derive/helm';
export { CHOSEN_CONFIGURATION, CONFIGURATION_NAMES, isConfiguration } from './derive/project-files';
export {
  isRemotePath,
  pathKey,
  pathsNamedBy,
  type NamedPath,
  type PathProblem,
  type PathProblems,
} from './derive/named-paths';
export {
  classListFix,
  configurationOf,
  explanationOf,
  fixAll,
  fixFiles,
  leadsOutside,
  limitExceeded,
  readConfiguration,
  RELEASE_SPAN,
  RULES,
  RULES_BY_GROUP,
  statusReport,
  suppressionFixes,
  viewOf,
  withClusterSettings,
  type ClusterSettingsResult,
  type Diagnostic,
  type PlacedFix,
} from './diagnostics';
export {
  compareWith,
  escapeMarkdown,
  filesBaseline,
  gapsInEarlierFiles,
  revisionBaseline,
  routeLines,
  routeMarkdown,
  type Baseline,
  type CompareOptions,
  type EarlierFile,
  type Route,
} from './diagnostics/changes';
export { withEarlierFiles } from './diagnostics/changes/baseline';
export {
  builtDocument,
  complete,
  completeConfiguration,
  configurationSchema,
  documentSymbols,
  findDefinitions,
  findReferences,
  HELP_PROVIDERS,
  hover,
  inlayHints,
  locationOf,
  planRename,
  prepareRename,
  starterManifests,
  statusSummaries,
  unreadIn,
  workspaceSymbols,
  type BuildChoice,
  type BuiltDocument,
  type HelpOptions,
  type RenameRefusal,
  type RenamePlan,
  type Starter,
} from './ide';
export {
  backupText,
  countOf,
  countStorageObjects,
  fateText,
  gapsIn,
  hasBackup,
  hasStorage,
  listStorage,
  rowsBelow,
  sizeText,
  sumOf,
  totalsOf,
  type Grouping,
  type Inventory,
  type InventoryItem,
  type RowIcon,
  type StorageRow,
  type Total,
} from './inventory';
export {
  collectMap,
  drawMap,
  layOutMap,
  locateOverride,
  selectChains,
  toMermaid,
  toSvg,
  type GraphNode,
  type MapSource,
  type Show,
  type SvgElement,
} from './map';
export type { Severities, Severity } from './model/settings';
export { quotableLine } from './model/secret-lines';
export { SourceFile } from './model/source-file';
export { isStopped, planJson, planMarkdown, planOf, planText, type Plan } from './plan';
export {
  convertibleRanges,
  convertToPulumi,
  formatPulumiMessage,
  GITOPS_CHOICES,
  holdsPreview,
  planPreview,
  PULUMI_LANGUAGES,
  type ConvertInput,
  type ConvertParams,
  type ConvertResult,
  type ProjectFile,
  type PulumiLanguage,
  type PulumiOptions,
} from './pulumi';
export {
  canonicalUri,
  childOf,
  fileNameOf,
  folderOf,
  foldersAbove,
  isInside,
  isProjectUri,
  resolveUri,
} from './text/uris';
export type { Rule } from './rules/rule';
export {
  kindsNotRead,
  notReadComment,
  withinNamespaces,
  type KindNotRead,
  type ReportedObject,
  type ReportedProblem,
  type StatusReport,
} from './status';
export { cached } from './text/cached';
export { LIMITS } from './text/limits';
export { Lines } from './text/lines';
export { widthOf } from './text/strings';
export { finishInSlices, mapInSteps, type Work } from './text/work';
export type { FileChange, FileView, Workspace };

export interface ServiceOptions extends WorkspaceOptions {
  /** Told, after each change, the URIs of the files whose diagnostics may now differ. */
  readonly onStale?: (uris: ReadonlySet<string>) => void;
}

/** Holds the current snapshot of a workspace. */
export class Service {
  private current: Workspace;
  private readonly staleness = new Staleness();
  private meanwhile: { changes: Map<string, FileChange>; roots: readonly string[] } | undefined;
  /** An editor asks for quick fixes after each keystroke and each move of the cursor. */
  private lastCheck: { readonly file: FileView; readonly diagnostics: readonly Diagnostic[] } | undefined;
  private wanted: Wanted = { files: new Set(), folders: new Map() };
  private pathProblems: ReadonlyMap<string, PathProblems> = new Map();

  constructor(private readonly options: ServiceOptions = {}) {
    this.current = Workspace.empty(options);
  }

  /** Later changes leave it as it is. */
  get snapshot(): Workspace {
    return this.current;
  }

  /** `roots` are the workspace's folders. */
  apply(changes: Iterable<FileChange>, roots?: readonly string[]): void {
    const all = [...changes];
    const { workspace, change } = finish(this.current.apply(all, roots));
    for (const { uri, text } of this.meanwhile ? all : []) {
      const sourceFile = workspace.sourceFile(uri);
      this.meanwhile?.changes.set(uri, { uri, text, sourceFile: sourceFile?.hasRole ? undefined : sourceFile });
    }
    if (this.meanwhile && roots) this.meanwhile.roots = roots;
    this.setSnapshot(workspace, [change]);
  }

  /** For many changes, one call at a time. The snapshot stays as it is until the end, and what is applied meanwhile wins. */
  *applyInSteps(changes: Iterable<FileChange>, roots: readonly string[]): Work {
    const meanwhile = (this.meanwhile = { changes: new Map<string, FileChange>(), roots });
    try {
      const first = yield* this.current.apply(changes, roots);
      const second = finish(first.workspace.apply(meanwhile.changes.values(), meanwhile.roots));
      // An edit that was undone is no change, yet what was noted of it is gone.
      const edited = { uris: new Set(meanwhile.changes.keys()), removed: [], added: [] };
      this.setSnapshot(second.workspace, [first.change, second.change, edited]);
    } finally {
      this.meanwhile = undefined;
    }
  }

  private setSnapshot(workspace: Workspace, changes: readonly WorkspaceChange[]): void {
    this.current = workspace;
    this.lastCheck = undefined;
    for (const change of changes) this.noteWanted(change);
    if (!this.options.onStale) return;
    for (const change of changes) if (change.uris.size > 0) this.options.onStale(this.staleness.after(change));
  }

  private noteWanted(change: WorkspaceChange): void {
    for (const uri of change.wanted?.files ?? []) this.wanted.files.add(uri);
    for (const [uri, deep] of change.wanted?.folders ?? [])
      this.wanted.folders.set(uri, deep || this.wanted.folders.get(uri) === true);
  }

  /** The files and folders that builds and charts have looked for since this was last called. */
  takeWanted(): Wanted {
    const { wanted } = this;
    this.wanted = { files: new Set(), folders: new Map() };
    return wanted;
  }

  /** Takes what the loader found at the paths that files name, by the URI of each file. */
  setPathProblems(byUri: ReadonlyMap<string, PathProblems>): void {
    const uris = new Set([...this.pathProblems.keys(), ...byUri.keys()]);
    this.pathProblems = byUri;
    this.lastCheck = undefined;
    if (uris.size > 0) this.options.onStale?.(uris);
  }

  /** `release` overrides the configuration's. */
  view(uri: string, release?: Release): FileView {
    return viewOf(this.current, uri, release);
  }

  diagnose(file: FileView): Diagnostic[] {
    const pathProblems = this.pathProblems.get(file.uri);
    if (!this.options.onStale || file.workspace !== this.current) return diagnose(file, undefined, pathProblems);
    if (!this.lastCheck || !isSameView(this.lastCheck.file, file))
      this.lastCheck = { file, diagnostics: diagnose(file, this.staleness.observe(file.uri), pathProblems) };
    return [...this.lastCheck.diagnostics];
  }

  /** Checks the objects of a file one by one, which leaves little for `diagnose` to do in one step. */
  *precheck(uri: string, release?: Release): Work {
    const file = this.view(uri, release);
    const findingsOf = findingsFor(file);
    for (const object of file.workspace.objectsFrom(uri)) {
      findingsOf(file.workspace, object);
      yield;
    }
  }
}
