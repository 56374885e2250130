import type { FileOverrides, Renderer } from '../project/charts';
import type { ClusterReader } from '../project/cluster';
import type { Revision } from '../project/earlier-tree';
import type { FileSystem } from '../project/file-system';

/** What differs between Node and a browser's worker. */
export interface Platform {
  readonly version: string;
  /** For `file:` URIs. The client is asked for the others. */
  readonly disk?: FileSystem;
  /** `gitPath` is the program, if not the git on PATH. Throws a `BaselineError`. */
  readonly readRevision?: (folder: string, revision: string, gitPath?: string) => Promise<Revision>;
  /** `helmPath` is the program, if not the helm on PATH. Undefined where the user has switched rendering off. */
  readonly rendererFor?: (helmPath: string, overrides: () => FileOverrides) => Renderer | undefined;
  readonly cluster?: ClusterReader;
  /** For a client that cannot show a rule itself. */
  readonly ruleLink?: (code: string) => string;
}
