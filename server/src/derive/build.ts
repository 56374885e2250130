// What Kustomize, Flux and Argo CD make of a project's files.
import type { Chunk } from '../model/chunk';
import type { BuildName } from '../model/objects';
import type { MapNode, Span } from '../syntax/nodes';

export interface BuiltResource {
  /** Every key and value has its origin. */
  readonly node: MapNode;
  /** Where the resource is defined. */
  readonly chunk: Chunk;
  /** Something that cannot be followed may add to it. */
  readonly partial: boolean;
}

export interface BuildProblem {
  /** The code of the rule that reports it. */
  readonly code: string;
  /** With its origin. */
  readonly at: Span;
  readonly message: string;
}

export interface Build extends BuildName {
  /** The URI of the folder that is built. */
  readonly folder: string;
  readonly resources: readonly BuiltResource[];
  readonly problems: readonly BuildProblem[];
  /** Another build of the same resources, such as a sibling overlay, may go to another cluster. */
  readonly isVariant: boolean;
}

export interface Builds {
  /** A build that an edit leaves alone is the same instance after it. */
  readonly all: readonly Build[];
  /** The URIs of the files that are listed as patches. */
  readonly patchFiles: ReadonlySet<string>;
}
