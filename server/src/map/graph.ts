// The map before it is laid out. Arrows run from what uses to what is used.
import { KIND_INFO } from '../catalog/kinds';
import type { KubeObject } from '../model/objects';

/** `missing` is named but not known; `external` is not known and seldom is, as a driver or a node. */
export type Health = 'fine' | 'waiting' | 'trouble' | 'missing' | 'external';

/** `expected` is what the binder or a default will bring about; `dangling` leads to something missing. */
export type LinkState = 'named' | 'expected' | 'dangling' | 'broken';

export interface Edge {
  readonly to: GraphNode;
  readonly state: LinkState;
  readonly label?: string | undefined;
}

export interface GraphNode {
  /** Stays the same across edits, as long as the object keeps its name. */
  readonly id: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
  /** Undefined for what is only named. */
  readonly object: KubeObject | undefined;
  /** Both are empty where there is none to name. */
  readonly build: string;
  readonly cluster: string;
  readonly isDeployed: boolean;
  health: Health;
  /** What is wrong, or what it waits for. */
  note: string;
  /** The whole cause, where the note only sums it up. */
  readonly reason?: string | undefined;
  readonly edges: Edge[];
}

/** Many chains end in one of these, and are no more related for it. */
export const isShared = ({ kind }: { readonly kind: string }): boolean => KIND_INFO.get(kind)?.isShared === true;

export const isTroubled = ({ health, edges }: GraphNode): boolean =>
  health === 'trouble' || edges.some(({ state }) => state === 'broken');
