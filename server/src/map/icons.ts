// Outlines in a square of 16, one for each kind.
import { laneOf, type Lane } from './lanes';
import type { GraphNode } from './graph';

const DISK = 'M2.5,4 a5.5,2 0 1 0 11,0 a5.5,2 0 1 0 -11,0 v8 a5.5,2 0 0 0 11,0 v-8';
const CAMERA = 'M1.5,5 h3 l1.5,-2 h4 l1.5,2 h3 v8 h-13 z';
const LENS = 'M5.5,8.8 a2.5,2.5 0 1 0 5,0 a2.5,2.5 0 1 0 -5,0';
const TAG = 'M2,2 h6 l6.5,6.5 l-6,6 l-6.5,-6.5 z';

const BY_KIND = new Map([
  ['Pod', 'M8,1.5 l6,3 v7 l-6,3 l-6,-3 v-7 z M2,4.5 l6,3 l6,-3 M8,7.5 v7'],
  ['StatefulSet', 'M2,2 h12 v12 h-12 z M2,6 h12 M2,10 h12 M5,2 v12'],
  ['Job', 'M2,2 h12 v12 h-12 z M5,8 l2,2.5 l4,-5'],
  ['CronJob', 'M2,8 a6,6 0 1 0 12,0 a6,6 0 1 0 -12,0 M8,4.5 v3.5 l2.5,1.5'],
  ['VolumeAttachment', 'M5.5,1.5 v3.5 M10.5,1.5 v3.5 M3,5 h10 v2 a5,4 0 0 1 -10,0 z M8,11 v4'],
  ['VolumeSnapshot', `${CAMERA} ${LENS}`],
  ['VolumeGroupSnapshot', `${CAMERA} M4,7.5 h3 v3 h-3 z M9,7.5 h3 v3 h-3 z`],
  ['VolumeSnapshotContent', `${DISK} M6.2,10 a1.8,1.8 0 1 0 3.6,0 a1.8,1.8 0 1 0 -3.6,0`],
  ['VolumeGroupSnapshotContent', `${DISK} M5,10 h2 M9,10 h2`],
  ['CSIStorageCapacity', 'M2,12 a6,7 0 1 1 12,0 z M8,10 l3,-4'],
  ['VolumeAttributesClass', 'M2,4 h12 M2,8 h12 M2,12 h12 M5,2 v4 M11,6 v4 M7,10 v4'],
  ['VolumeSnapshotClass', `${TAG} M5.5,7.5 a2,2 0 1 0 4,0 a2,2 0 1 0 -4,0`],
  ['VolumeGroupSnapshotClass', `${TAG} M5,7.5 l2.5,-2.5 M7.5,10 l2.5,-2.5`],
]);

const BY_LANE: Readonly<Record<Lane, string>> = {
  workloads: 'M2,5 h9 v9 h-9 z M5,5 v-3 h9 v9 h-3',
  claims: 'M3,1.5 h7 l3,3 v10 h-10 z M5.5,7.5 h5 M5.5,10.5 h5',
  volumes: DISK,
  classes: `${TAG} M5,5 h0.5`,
  drivers: 'M4,4 h8 v8 h-8 z M6.5,1 v3 M9.5,1 v3 M6.5,12 v3 M9.5,12 v3 M1,6.5 h3 M1,9.5 h3 M12,6.5 h3 M12,9.5 h3',
  nodes: 'M2,2.5 h12 v4.5 h-12 z M2,9 h12 v4.5 h-12 z M4.5,4.8 h1 M4.5,11.2 h1',
};

export const iconOf = (node: GraphNode): string => BY_KIND.get(node.kind) ?? BY_LANE[laneOf(node)];
