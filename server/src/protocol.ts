// The requests and notifications that Kubestow's own extension adds to the Language Server Protocol.
import type { Diagnostic, Location, Position, Range, TextDocumentIdentifier } from 'vscode-languageserver-types';
import type {
  BuildChoice,
  BuiltDocument,
  Grouping,
  StorageRow,
  ClusterSettingsResult,
  ConvertParams,
  ConvertResult,
  RenamePlan,
  Show,
  Starter,
  StatusReport,
  SvgElement,
} from './service';

export type {
  BuildChoice,
  BuiltDocument,
  Grouping,
  RowIcon,
  StorageRow,
  ConvertInput,
  ConvertResult,
  ProjectFile,
  PulumiLanguage,
  PulumiOptions,
  ReportedObject,
  ReportedProblem,
  Starter,
  StatusReport,
  SvgElement,
} from './service';

export interface ClusterDump {
  /** Such as `prod, namespace shop`. */
  readonly label: string;
  /** Such as `1.34`. */
  readonly version: string;
  readonly namespaces: readonly string[] | 'all';
  /** A List for each kind, below comments that name the kinds that were not read. */
  readonly text: string;
}

export interface ClusterTarget {
  readonly context: string;
  /** Without one, all namespaces are read. */
  readonly namespace?: string;
}

export interface MapParams {
  /** The document in view. Without one, `file` means the workspace. */
  readonly uri?: string | undefined;
  readonly position?: Position | undefined;
  readonly scope: 'file' | 'folder' | 'workspace';
  readonly folder?: string | undefined;
  readonly show: Show;
  /** Words that a chain must have in a name, a class or a namespace. */
  readonly filter?: string | undefined;
  /** Of the page, in pixels. */
  readonly width?: number | undefined;
}

export interface MapPlace {
  /** The `data-id` of an element of the drawing. */
  readonly id: string;
  readonly location: Location | undefined;
  readonly atCursor: boolean;
  /** The ids of what it uses. */
  readonly uses: readonly string[];
}

export interface MapResult {
  readonly summary: string;
  readonly drawing: SvgElement;
  readonly places: readonly MapPlace[];
}

export interface ReleaseStatus {
  readonly uri: string;
  /** Undefined for a document with no storage in it. */
  readonly release: string | undefined;
  readonly origin: 'setting' | 'configuration' | 'default';
  /** The other release that `.kubestow.yaml` names, where the setting overrides it. */
  readonly overrides: string | undefined;
}

/** What Red Hat's YAML extension does for a document. */
export interface RedHatState {
  readonly uri: string;
  /** A setting or another extension gives it a Kubernetes schema for the document. */
  readonly hasSchema: boolean;
  readonly diagnostics: readonly { readonly source: string; readonly range: Range; readonly message: string }[];
}

export interface BaselineStatus {
  readonly uri: string;
  /** The revision or path; undefined where the document is compared with nothing. */
  readonly label: string | undefined;
  readonly problem: string | undefined;
  /** The baseline that the settings name has not been read yet. */
  readonly isLoading: boolean;
  readonly hasStorage: boolean;
}

/** The answer to the server's request `kubestow/repositories`. */
export interface Repositories {
  readonly roots: readonly string[];
  /** The git program that the editor uses. */
  readonly gitPath?: string;
}

/** What the user should know before accepting a rename. */
export type RenameNotice = Pick<RenamePlan, 'warnings' | 'left'>;

/** A file that the edit deletes, with its text in the baseline. */
export interface DeletedFile {
  readonly uri: string;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** Requests from the client. */
export interface ClientRequests {
  'kubestow/builtStorage': { params: BuildChoice; result: BuiltDocument };
  /** `text` is what `pulumi preview --json` has printed. The result is Markdown. */
  'kubestow/pulumiPlan': { params: { uri: string; text: string }; result: string };
  'kubestow/convertToPulumi': { params: ConvertParams; result: ConvertResult };
  /** kubectl's current context comes first, as does a context's own namespace. */
  'kubestow/clusterContexts': { params: Record<string, never>; result: readonly string[] };
  'kubestow/clusterNamespaces': { params: ClusterTarget; result: readonly string[] };
  'kubestow/readCluster': {
    params: ClusterTarget & { purpose: 'explain' | 'map' | 'compare' | 'settings' };
    result: ClusterDump;
  };
  /** Gives the text of `.kubestow.yaml` with the cluster's release and classes. */
  'kubestow/clusterSettings': { params: { configuration: string; dump: ClusterDump }; result: ClusterSettingsResult };
  /** `text` takes the place of the document's own. */
  'kubestow/explainStatus': { params: TextDocumentIdentifier & { text?: string }; result: StatusReport };
  'kubestow/map': { params: MapParams; result: MapResult };
  /** `failures` are sentences. */
  'kubestow/pullCharts': { params: Record<string, never>; result: { pulled: number; failures: readonly string[] } };
  /** `path` holds the keys that lead to the parent row. The result is null if an edit came in between. */
  'kubestow/storageRows': {
    params: { grouping: Grouping; path: readonly string[] };
    result: readonly StorageRow[] | null;
  };
  /** The result is Markdown. */
  'kubestow/plan': { params: Record<string, never>; result: string };
  'kubestow/starters': { params: Partial<TextDocumentIdentifier>; result: readonly Starter[] };
}

export interface ClientNotifications {
  'kubestow/baselineOutdated': Record<string, never>;
  /** With a dump, edits are compared with it. Without, with what the settings name. */
  'kubestow/clusterBaseline': { readonly dump?: ClusterDump };
  'kubestow/redHat': RedHatState;
}

/** Requests from the server, for a workspace that is not on its disk. */
export interface ServerRequests {
  'kubestow/stat': {
    params: TextDocumentIdentifier;
    result: { type: 'file' | 'folder' | 'other'; size: number } | null;
  };
  /** The bytes in base64. */
  'kubestow/readFile': { params: TextDocumentIdentifier; result: string };
  'kubestow/readFolder': {
    params: TextDocumentIdentifier;
    result: { name: string; type: 'file' | 'folder' | 'link' | 'other' }[];
  };
}

export interface ServerNotifications {
  'kubestow/renameNotice': RenameNotice;
  'kubestow/baseline': BaselineStatus;
  'kubestow/chartsNotRendered': { readonly cause: 'no-helm' | 'not-pulled'; readonly message: string };
  /** The plan may differ now. */
  'kubestow/compared': { readonly deletedFiles: readonly DeletedFile[] };
  'kubestow/release': ReleaseStatus;
  'kubestow/indexing': { readonly isIndexing: boolean };
  /** It is sent after a pause in the edits. */
  'kubestow/storageChanged': { readonly hasStorage: boolean };
  'kubestow/mapOutdated': Record<string, never>;
}
