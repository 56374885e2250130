// The two states of one comparison.
import type { Release } from '../catalog/releases';
import type { KubeObject } from '../model/objects';
import type { Workspace } from '../workspace/workspace';
import type { Deployment } from './deployment';
import type { Mistake } from './outcome';

export interface Comparison {
  readonly earlier: Workspace;
  readonly current: Workspace;
  /** The URIs of the files that differ. */
  readonly changed: ReadonlySet<string>;
  /** The files of a dump, or of a folder of earlier manifests. They are no part of the current state. */
  readonly sources?: ReadonlySet<string>;
  /** Whether the user asked about a file or folder. Default: all of the project. */
  readonly covers?: (uri: string) => boolean;
  /** The account may leave out the objects that the edit cannot reach. */
  readonly isBrief?: boolean;
  readonly releaseOf: (object: KubeObject) => Release;
  readonly mistakesOf: (object: KubeObject) => readonly Mistake[];
}

export interface Sides extends Comparison {
  readonly was: Deployment;
  readonly now: Deployment;
}
