// Events of both APIs, and which of them still speak of an object.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { type IndexKey, type ObjectLookup } from '../workspace/object-lookup';
import { findAcross } from './dump';
import type { Evidence } from './explanation';
import { messageIn } from './fields';

export interface ClusterEvent {
  readonly object: KubeObject;
  readonly reason: string;
  readonly message: string;
  /** When it last happened, in whole seconds, which is all that most timestamps tell. */
  readonly time: number;
  /** Seconds from its first time to its last. */
  readonly repeatedFor: number;
}

/** The object that an Event is about. */
export interface Regarding {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly uid?: string;
}

export const MAX_EVENTS_PER_OBJECT = 1000;
/** The key under which a printed Event, which has no timestamps, has the seconds from its first time to its last. */
export const REPEATED_FOR = 'repeatedFor';
const CLUSTER_SCOPED = ['PersistentVolume', 'Node'];
const LAST_SEEN = [
  'series.lastObservedTime',
  'lastTimestamp',
  'deprecatedLastTimestamp',
  'eventTime',
  'firstTimestamp',
  'deprecatedFirstTimestamp',
  'metadata.creationTimestamp',
];

const secondsOf = (field: Field | undefined): number => Math.floor(Date.parse(field?.string ?? '') / 1000);
const either = (root: Field, core: string, newer: string): Field =>
  root.get(newer).present ? root.get(newer) : root.get(core);

export function regardingOf({ root, namespace }: KubeObject): Regarding {
  const reference = either(root, 'involvedObject', 'regarding');
  const [kind = '', name, own, uid] = ['kind', 'name', 'namespace', 'uid'].map((key) => reference.get(key).string);
  return { kind, name, uid, namespace: CLUSTER_SCOPED.includes(kind) ? undefined : own || namespace };
}

/** An object whose name was not pasted is known by a uid that stands for it. */
export const eventValueOf = ({ kind, namespace = 'default', name, uid }: Regarding): string =>
  `${kind}/${namespace}/${name ?? uid}`;

export const EVENTS_BY_OBJECT: IndexKey = { kinds: ['Event'], valuesOf: (event) => [eventValueOf(regardingOf(event))] };

export function readEvent(object: KubeObject): ClusterEvent {
  const { root } = object;
  const time = LAST_SEEN.map((path) => secondsOf(root.at(path))).find((seconds) => !Number.isNaN(seconds)) ?? NaN;
  const first = secondsOf(either(root, 'firstTimestamp', 'deprecatedFirstTimestamp'));
  return {
    object,
    time,
    repeatedFor: root.get(REPEATED_FOR).integer ?? (time - first || 0),
    reason: root.get('reason').string ?? '',
    message: messageIn(either(root, 'message', 'note')) ?? '',
  };
}

export const messageOf = ({ object }: ClusterEvent): Evidence => ({
  object,
  at: either(object.root, 'message', 'note'),
});

/** False where either time is unknown. */
export const isOlder = ({ time }: ClusterEvent, timestamp: Field | undefined): boolean => time < secondsOf(timestamp);

const versionOf = ({ object }: ClusterEvent): number => Number(object.root.at('metadata.resourceVersion').string);

/** The newest first. Those about another object of the same name are left out. */
export function eventsRegarding(regarding: Regarding, lookup: ObjectLookup): ClusterEvent[] {
  return findAcross(lookup, EVENTS_BY_OBJECT, eventValueOf(regarding), MAX_EVENTS_PER_OBJECT)
    .filter((event) => !regarding.uid || (regardingOf(event).uid || regarding.uid) === regarding.uid)
    .map(readEvent)
    .reverse()
    .sort((a, b) => b.time - a.time || versionOf(b) - versionOf(a) || 0);
}

/** The newest first, without those from before the object was created, or before `since`. */
export function eventsOf(
  { kind, namespace, name, root }: KubeObject,
  lookup: ObjectLookup,
  since?: Field,
): ClusterEvent[] {
  const uid = root.at('metadata.uid').string;
  const created = root.at('metadata.creationTimestamp');
  // A uid settles whose Event it is, whatever a node's clock says.
  const isOwn = (event: ClusterEvent): boolean =>
    Boolean(uid && regardingOf(event.object).uid) || !isOlder(event, created);
  return eventsRegarding({ kind, namespace, name, uid }, lookup).filter(
    (event) => isOwn(event) && !isOlder(event, since),
  );
}
