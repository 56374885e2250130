import type { Workspace } from '../../workspace/workspace';
import type { Baseline } from './baseline';

/** The two states of one comparison. */
export interface Sides {
  readonly baseline: Baseline;
  readonly current: Workspace;
  /** The URIs of the files that differ. */
  readonly changed: ReadonlySet<string>;
  /** Whether the user asked about a file or folder. Default: all of the project. */
  readonly covers?: (uri: string) => boolean;
}
