// What the engine asks of Helm, and what it gets back. The engine never waits: a build leaves a request behind, a
// front end runs `helm`, and the answer comes in as one more file, which makes that build run again.
import type { SourceFile } from '../../model/source-file';
import { cached } from '../../text/cached';

/** The keys and list indexes that lead to a value. */
export type ValueSteps = readonly (string | number)[];

export interface RemoteChart {
  /** An HTTP repository, or the `oci://` address above the chart. */
  readonly repository: string;
  readonly name: string;
  /** As written, so it may be a range. Empty means the newest. */
  readonly version: string;
}

export type ChartAddress = RemoteChart | { readonly folder: string };

/** What a deployer may tell Helm besides the values. */
export interface HelmFlags {
  readonly skipsSchema?: boolean;
  /** For `.Capabilities.APIVersions`, such as `snapshot.storage.k8s.io/v1`. */
  readonly apiVersions?: readonly string[];
}

export interface RenderRequest extends HelmFlags {
  readonly chart: ChartAddress;
  readonly name: string;
  readonly namespace: string;
  /** As JSON, without the chart's own defaults. */
  readonly values: string;
  /** The kinds that have a row in the table. Such a resource may get claims without a word about storage. */
  readonly operatorKinds: readonly string[];
}

/** A value that Helm prints in a field. */
export interface Feed {
  readonly field: ValueSteps;
  readonly value: ValueSteps;
  /** False where the template puts other text around it. */
  readonly isWhole: boolean;
  /** What the value was when Helm ran. While the user types, it lags behind the files. */
  readonly was: unknown;
}

export interface RenderedDocument {
  /** As Helm names its template, such as `wiki/charts/db/templates/claim.yaml`. */
  readonly source: string;
  readonly text: string;
  /** They include the values that are not set, and would be printed if they were. */
  readonly feeds: readonly Feed[];
}

/** A storage setting that changes nothing in the output. */
export interface UnreadValue {
  readonly value: ValueSteps;
  /** The setting that does. */
  readonly meant?: ValueSteps;
}

/** The chart, or a dependency of it, whose files lie in the project. */
export interface ChartFolder {
  readonly uri: string;
  /** What the names of its templates start with, such as `wiki/charts/db`. */
  readonly source: string;
  /** Where its values lie among those of the release. */
  readonly values: readonly string[];
}

export interface Rendered {
  readonly state: 'rendered';
  readonly documents: readonly RenderedDocument[];
  readonly unread: readonly UnreadValue[];
  /** The names or aliases of the enabled dependencies that are not at hand. The chart is rendered without them. */
  readonly missing: readonly string[];
  /** Nothing in the chart speaks of storage, so Helm was not run. */
  readonly isSkipped?: boolean;
}

export interface Failed {
  readonly state: 'failed';
  /** Helm's own. */
  readonly message: string;
}

export interface Unavailable {
  readonly state: 'unavailable';
  readonly cause: 'no-helm' | 'not-pulled' | 'other';
  /** A clause, such as `helm is not on PATH`. */
  readonly reason: string;
}

export type RenderOutcome = Rendered | Failed | Unavailable;

export type RenderAnswer = RenderOutcome & {
  /** Stands for the request, the chart's content and the program. The front end renders again when it differs. */
  readonly stamp: string;
  readonly folders: readonly ChartFolder[];
};

const SCHEME = 'kubestow-helm:';

export const answerUriOf = (key: string): string => SCHEME + encodeURIComponent(key);

export const isAnswerUri = (uri: string): boolean => uri.startsWith(SCHEME);

export const answerIn = cached((file: SourceFile) => JSON.parse(file.text) as RenderAnswer);
