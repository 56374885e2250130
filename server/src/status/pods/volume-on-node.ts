import type { KubeObject } from '../../model/objects';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { ClusterEvent } from '../events';

/** A volume that a scheduled pod needs. The pod itself may be missing from the dump. */
export interface VolumeOnNode {
  /** Its name in a sentence. */
  readonly label: string;
  readonly claim?: KubeObject;
  readonly volume?: KubeObject;
  readonly driver?: string;
  readonly nodeName: string | undefined;
  readonly namespace: string | undefined;
  /** The pod's Events about this volume, the newest first. */
  readonly events: readonly ClusterEvent[];
  readonly lookup: ObjectLookup;
}
