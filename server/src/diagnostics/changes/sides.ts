import type { Release } from '../../catalog/releases';
import type { Workspace } from '../../workspace/workspace';
import type { Baseline } from './baseline';

export interface CompareOptions {
  /** Whether the user asked about a file or folder. Default: all of the project. */
  readonly covers?: (uri: string) => boolean;
  /** Overrides the configuration's. */
  readonly release?: Release;
  /** The files are being typed, so text that cannot be read just now is no error of the edit. */
  readonly isLive?: boolean;
  /** Only findings are wanted, so unchanged objects need no outcome. */
  readonly isBrief?: boolean;
}

/** The two states of one comparison. */
export interface ComparedSnapshots extends CompareOptions {
  readonly baseline: Baseline;
  readonly current: Workspace;
  /** The URIs of the files that differ. */
  readonly changed: ReadonlySet<string>;
}
