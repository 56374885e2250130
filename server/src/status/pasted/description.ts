// One object as `kubectl describe` prints it.
import { describedNode, describedPod, podUsing } from './described-pods';
import {
  describedClaim,
  describedClass,
  describedCsiNode,
  describedFields,
  describedVolume,
} from './described-storage';
import { readEventRows, unnamedAt } from './event-rows';
import { itemNamed, outlineOf, valuesOf, type DescribedItem } from './outline';
import type { PartialMap, PastedLine, PrintedObject } from './printed-object';
import { unreadAt, type Reading } from './reading';
import type { PastedSection } from './sections';

const READERS = new Map<string, (items: readonly DescribedItem[]) => PartialMap>([
  ['PersistentVolumeClaim', describedClaim],
  ['PersistentVolume', describedVolume],
  ['StorageClass', describedClass],
  ['CSINode', describedCsiNode],
  ['Pod', describedPod],
  ['Node', describedNode],
  ['VolumeAttachment', describedFields],
  ['VolumeSnapshot', describedFields],
  ['VolumeSnapshotContent', describedFields],
  ['VolumeGroupSnapshot', describedFields],
  ['VolumeGroupSnapshotContent', describedFields],
]);

/** A description of a built-in kind does not name it. The first kind whose labels are all there counts. */
const KINDS_BY_LABELS: readonly (readonly [string, ...string[]])[] = [
  ['StatefulSet', 'Update Strategy', 'Pods Status'],
  ['PersistentVolumeClaim', 'Namespace', 'StorageClass'],
  ['PersistentVolumeClaim', 'Used By'],
  ['PersistentVolumeClaim', 'Mounted By'],
  ['PersistentVolume', 'Finalizers', 'StorageClass', 'Claim'],
  ['PersistentVolume', 'Reclaim Policy'],
  ['StorageClass', 'IsDefaultClass'],
  ['Node', 'Roles'],
  ['Pod', 'Node'],
  ['Pod', 'QoS Class'],
  ['Pod', 'Containers'],
  ['CSINode', 'CreationTimestamp', 'Spec'],
];

/** These only explain other objects, so it matters less where their text ends. */
const WITHOUT_STATE = ['StorageClass', 'CSINode', 'Node'];

function kindOf(items: readonly DescribedItem[]): string | undefined {
  const byLabels = KINDS_BY_LABELS.find(([, ...labels]) => labels.every((label) => itemNamed(items, label)));
  return itemNamed(items, 'Kind')?.value ?? byLabels?.[0];
}

function usersOf({ name, namespace }: PrintedObject, items: readonly DescribedItem[]): PrintedObject[] {
  const users = itemNamed(items, 'Used By') ?? itemNamed(items, 'Mounted By');
  if (!name || !users) return [];
  return valuesOf(users).map((at) => ({
    kind: 'Pod',
    name: at.text,
    namespace,
    form: 'mention',
    at,
    fields: podUsing(name, at),
  }));
}

export function readDescription({ lines, command }: PastedSection): Reading {
  const at = lines[0] as PastedLine;
  const eventsStart = lines.findIndex(({ text }) => text.trimStart().startsWith('Events:'));
  const isCut = eventsStart < 0;
  const items = outlineOf(isCut ? lines : lines.slice(0, eventsStart + 1));
  const kind = kindOf(items) ?? command?.kind;
  const name = itemNamed(items, 'Name')?.value ?? command?.name;
  const namespace = itemNamed(items, 'Namespace')?.value || command?.namespace;
  const identity = { name, namespace, uid: name ? undefined : unnamedAt(at) };
  const events = readEventRows(lines.slice(isCut ? 0 : eventsStart), { ...identity, kind });
  const read = READERS.get(kind ?? '');
  if (!kind || !read)
    return {
      events,
      otherLines:
        kind === 'StatefulSet' || (!kind && events.length > 0) ? [] : lines.slice(0, isCut ? undefined : eventsStart),
    };

  const isListed = command?.listsAll && !isCut;
  const object: PrintedObject = { ...identity, kind, form: 'description', at, fields: read(items), isListed, isCut };
  const message = `This description of a ${kind} breaks off before its Events, which may show what is wrong. Paste all of it.`;
  return {
    objects: [object, ...usersOf(object, items)],
    events,
    unread: isCut && events.length === 0 && !WITHOUT_STATE.includes(kind) ? [unreadAt(at, message)] : [],
  };
}
