// What the command line and the editor ask of a live cluster, and what they get. `node/cluster.ts` does the reading.
import type { ClusterDump } from '../protocol';

export interface ClusterAccess {
  /** By default, kubectl's current one. */
  readonly context?: string;
  readonly kubeconfig?: string;
}

/** `classes` and `volumes` are storage; `workloads` and `pods` use it; `status` says why it is stuck. */
export type KindGroup = 'classes' | 'volumes' | 'workloads' | 'pods' | 'status';

export interface ClusterRequest extends ClusterAccess {
  /** An empty name stands for the context's own namespace. */
  readonly namespaces: readonly string[] | 'all';
  readonly groups: readonly KindGroup[];
}

export interface ClusterProgress {
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, total: number) => void;
}

/** The names to choose from, with kubectl's own choice first. */
export interface ClusterReader {
  readonly contexts: (signal: AbortSignal) => Promise<string[]>;
  readonly namespaces: (access: ClusterAccess, signal: AbortSignal) => Promise<string[]>;
  readonly read: (request: ClusterRequest, progress: ClusterProgress) => Promise<ClusterDump>;
}

export const CLUSTER_URI = 'cluster:';
export const NAMESPACE_NAME = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/;

/** Its message is for the user. */
export class ClusterError extends Error {}

export const GROUPS_FOR = {
  explain: ['classes', 'volumes', 'pods', 'status'],
  compare: ['classes', 'volumes', 'workloads'],
  list: ['classes', 'volumes', 'workloads', 'pods'],
  map: ['classes', 'volumes', 'workloads', 'pods', 'status'],
  settings: ['classes'],
} as const satisfies Record<string, readonly KindGroup[]>;
