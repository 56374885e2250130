// What Kustomize, Helm, Flux and Argo CD make of a project's files.
import type { Chunk } from '../../model/chunk';
import type { BuildName } from '../../model/objects';
import type { Severity } from '../../model/settings';
import type { MapNode, Span } from '../../syntax/nodes';
import type { BuiltRelease } from '../helm/built-release';

export interface BuiltResource {
  /** Every key and value has its origin. */
  readonly node: MapNode;
  /** Where the resource is defined. */
  readonly chunk: Chunk;
  /** Something that cannot be followed may add to it. */
  readonly partial: boolean;
  /** The key of the release that Helm printed it for. `chunk` is then where that release is defined. */
  readonly release?: string;
}

export type BuildCode =
  | 'build-fails'
  | 'build-not-followed'
  | 'chart-fails'
  | 'claim-templates-replaced'
  | 'defined-twice'
  | 'limit-exceeded'
  | 'patch-matches-nothing'
  | 'unread-variable'
  | 'unset-variable';

export interface BuildProblem {
  readonly code: BuildCode;
  /** With its origin. */
  readonly at: Span;
  readonly message: string;
  /** Where this case is milder or graver than the rule's usual one. */
  readonly severity?: Severity;
}

/** The Flux Kustomization, Argo CD Application, HelmRelease or k3s HelmChart that applies a build. */
export interface BuildOwner {
  readonly tool: 'flux' | 'argo' | 'helm';
  readonly name: string;
  readonly namespace: string | undefined;
  /** As its parent builds it, or as an ApplicationSet generates it. It holds the prune settings. */
  readonly resource: BuiltResource;
  /** The id of the build that holds it. Undefined if none does, so that it is applied by hand or not at all. */
  readonly parent: string | undefined;
}

/** Where a build goes, as far as the files tell. */
export interface BuildCluster {
  /** Both are empty where nothing sets it apart from the other builds. An overlay that nothing deploys stands for a cluster. */
  readonly id: string;
  readonly label: string;
  /** The folder from which its topmost owner is applied, or the values file that a chart is rendered with. Two trees may go to one cluster. */
  readonly tree: string;
  /** Such as `server https://eu.example.com`. Empty for the cluster that the top of the tree is applied to. */
  readonly destination: string;
  /** Flux or Argo CD applies it, so the builds with the same `id` are known to meet. */
  readonly hasDeployer: boolean;
  /** Nothing deploys it, or it looks so: it lies in an archive, or among deployed folders and is not one of them. */
  readonly isSetAside: boolean;
  /** A sentence, where the files show that nothing deploys it. */
  readonly whyUndeployed: string | undefined;
}

export interface Build extends BuildName {
  /** The URI of the folder that is built. */
  readonly folder: string;
  /** For a chart that nothing installs, the file whose values it is rendered with. */
  readonly valuesFile?: string;
  readonly resources: readonly BuiltResource[];
  readonly problems: readonly BuildProblem[];
  /** The charts that it installs. */
  readonly releases: readonly BuiltRelease[];
  /** The URIs of the templates and values files that Helm's output stands for. */
  readonly renderedFiles: ReadonlySet<string>;
  /** The URIs of the files that it read or looked for. */
  readonly reads: ReadonlySet<string>;
  readonly cluster: BuildCluster;
  /** Another build of the same resources, such as a sibling overlay, may go to another cluster. */
  readonly isVariant: boolean;
  /** Undefined for a kustomization that neither Flux nor Argo CD is seen to apply. */
  readonly owner?: BuildOwner;
  /** It may hold more resources than these: a remote base, a plugin or a file could not be followed. */
  readonly isIncomplete?: boolean;
  /** The steps that make it incomplete, where they are known. `what` is a phrase such as `the resource "db"`. */
  readonly leftOut: readonly { readonly at: Span; readonly what: string }[];
}
