// What the possible causes of a waiting pod share.
import type { KubeObject } from '../../model/objects';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { PodVolume } from '../chain';
import type { ClusterEvent } from '../events';
import type { Evidence } from '../explanation';

export interface WaitingPod {
  readonly pod: KubeObject;
  readonly volumes: readonly PodVolume[];
  /** The newest first. */
  readonly events: readonly ClusterEvent[];
  readonly lookup: ObjectLookup;
}

export interface UnscheduledPod extends WaitingPod {
  /** What the scheduler last said, if the dump holds it. */
  readonly verdict: Evidence | undefined;
  /** The same as text, without its remarks on preemption. */
  readonly message: string;
}

export const objectsBehind = (volumes: readonly PodVolume[]): (KubeObject | undefined)[] =>
  volumes.flatMap(({ claim, volume }) => [claim, volume]);

/** The same for replicas that wait for the same claims. */
export const claimsKey = ({ pod }: WaitingPod, volumes: readonly PodVolume[]): string =>
  `${pod.namespace} ${volumes.map(({ claimName, driver, name }) => claimName ?? driver ?? name).join()}`;
