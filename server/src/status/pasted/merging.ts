// Makes one object of all that several commands have printed about it.
import { addTo } from '../../text/lists';
import { volumeNamedIn } from '../chain';
import { REPEATED_FOR } from '../events';
import { isTimeout, OF_CONFIGURATION } from '../pods/mounting';
import type { PrintedEvent } from './event-rows';
import { objectImpliedBy } from './implied-objects';
import {
  implied,
  isNamespaced,
  isPartialMap,
  Shown,
  type PrintedIdentity,
  type PartialMap,
  type PrintedObject,
} from './printed-object';

/** An object that the text has as YAML or JSON. */
interface WholeObject extends PrintedIdentity {
  readonly phase: string | undefined;
}

/** Each Event is weighed against the others of its object, so their number is bounded. */
const MAX_EVENTS_PER_OBJECT = 30;
const DETAIL = { mention: 0, table: 1, description: 2 } as const;

const keyOf = ({ kind, namespace, name, uid }: PrintedIdentity): string => `${kind}/${namespace}/${name ?? uid}`;

function phaseOf({ fields: { status } }: PrintedObject): unknown {
  return isPartialMap(status) && status.phase instanceof Shown ? status.phase.value : undefined;
}

/** A table names no namespace. It is that of the one object of the same name, or else the only one in the text. */
function namespaceFinder(all: readonly PrintedIdentity[]): <T extends PrintedIdentity>(object: T) => T {
  const byName = new Map<string, Set<string>>();
  const everywhere = new Set<string>();
  for (const { kind, name, namespace } of all) {
    if (!namespace || !isNamespaced(kind)) continue;
    byName.set(`${kind}/${name}`, (byName.get(`${kind}/${name}`) ?? new Set<string>()).add(namespace));
    everywhere.add(namespace);
  }
  return (object) => {
    if (!isNamespaced(object.kind)) return { ...object, namespace: undefined };
    const candidates = byName.get(`${object.kind}/${object.name}`) ?? everywhere;
    return object.namespace || candidates.size !== 1 ? object : { ...object, namespace: [...candidates][0] };
  };
}

function mergedFields(weaker: PartialMap, stronger: PartialMap): PartialMap {
  const keys = new Set([...Object.keys(weaker), ...Object.keys(stronger)]);
  return Object.fromEntries(
    [...keys].map((key) => {
      const below = weaker[key];
      const above = stronger[key];
      return [key, isPartialMap(below) && isPartialMap(above) ? mergedFields(below, above) : (above ?? below)];
    }),
  );
}

function merged(earlier: PrintedObject, later: PrintedObject): PrintedObject {
  const detailOf = ({ form, isCut }: PrintedObject): number => DETAIL[form] - (isCut ? 0.5 : 0);
  const isLaterStronger = detailOf(later) >= detailOf(earlier);
  const stronger = isLaterStronger ? later : earlier;
  const weaker = isLaterStronger ? earlier : later;
  const isListed = earlier.isListed || later.isListed;
  const hasMovedOn = phaseOf(earlier) && phaseOf(later) && phaseOf(earlier) !== phaseOf(later);
  if (!hasMovedOn) return { ...stronger, isListed, fields: mergedFields(weaker.fields, stronger.fields) };
  // The later state counts, unless it is only mentioned or is cut off.
  return { ...(later.form === 'mention' || later.isCut ? stronger : later), isListed };
}

function eventObject({ at, reason, message, regarding, repeatedFor }: PrintedEvent): PrintedObject {
  const { kind, name, namespace, uid } = regarding;
  const known = (value: string | undefined): Shown | undefined => (value ? implied(value, at) : undefined);
  const involvedObject = { kind: known(kind), name: known(name), uid: known(uid) };
  const fields = {
    involvedObject,
    reason: new Shown(reason, at),
    message: new Shown(message, at),
    [REPEATED_FOR]: repeatedFor ? implied(repeatedFor, at) : undefined,
  };
  return { kind: 'Event', namespace, form: 'table', at, fields };
}

/** Events that were pasted without their claim's name belong to the Pending claim, if there is only one. */
function adopted(events: readonly PrintedEvent[], pending: readonly PrintedIdentity[]): readonly PrintedEvent[] {
  const [only] = pending;
  if (!only || pending.some((other) => keyOf(other) !== keyOf(only))) return events;
  const regarding = {
    kind: only.kind,
    name: only.name,
    namespace: only.namespace,
    uid: only.name ? undefined : only.uid,
  };
  const isOrphan = (event: PrintedEvent): boolean => {
    const object = event.regarding.name ? undefined : objectImpliedBy(event);
    return object?.kind === only.kind && phaseOf(object) === 'Pending';
  };
  return events.map((event) => (isOrphan(event) ? { ...event, regarding } : event));
}

/** The kubelet's timeout adds nothing to a failure that names the volume, unless it is known to be another pod's. */
function withoutLoneTimeouts(events: readonly PrintedEvent[]): readonly PrintedEvent[] {
  const isLone = ({ regarding, age }: PrintedEvent): boolean => !regarding.name && age === undefined;
  const hasCause = events.some(
    ({ reason, message }) => reason.startsWith('Failed') && volumeNamedIn(message) && !OF_CONFIGURATION.test(message),
  );
  return hasCause ? events.filter((event) => !(isLone(event) && isTimeout(event))) : events;
}

/** The oldest first, which is how the engine takes Events without a time. Of those that say the same, the newest stays. */
function inOrder(events: readonly PrintedEvent[]): PrintedEvent[] {
  const oldestFirst = events.toSorted((a, b) => (b.age ?? Number.MAX_VALUE) - (a.age ?? Number.MAX_VALUE));
  const said = new Set<string>();
  const counts = new Map<string, number>();
  const isKept = ({ regarding, message, age }: PrintedEvent): boolean => {
    const owner = keyOf(regarding);
    // A log repeats a message line after line, and names no object.
    const key = `${regarding.name || age !== undefined ? owner : ''} ${message}`;
    if (said.has(key)) return false;
    said.add(key).add(` ${message}`);
    counts.set(owner, (counts.get(owner) ?? 0) + 1);
    return (counts.get(owner) ?? 0) <= MAX_EVENTS_PER_OBJECT;
  };
  return oldestFirst.reverse().filter(isKept).reverse();
}

/** The objects to add to `whole`, Events included. A printed copy never replaces a whole one. */
export function mergeObjects(
  printed: readonly PrintedObject[],
  printedEvents: readonly PrintedEvent[],
  whole: readonly WholeObject[],
): PrintedObject[] {
  const placed = namespaceFinder([...whole, ...printed, ...printedEvents.map(({ regarding }) => regarding)]);
  const objects = printed.map(placed);
  const pending = [
    ...whole.filter(({ phase }) => phase === 'Pending'),
    ...objects.filter((one) => phaseOf(one) === 'Pending'),
  ];
  const events = adopted(
    inOrder(withoutLoneTimeouts(printedEvents).map((event) => ({ ...event, regarding: placed(event.regarding) }))),
    pending.filter(({ kind }) => kind === 'PersistentVolumeClaim'),
  );
  const latest = new Map(events.map((event) => [keyOf(event.regarding), event]));
  const copies = new Map<string, PrintedObject[]>();
  for (const object of [...[...latest.values()].flatMap((event) => objectImpliedBy(event) ?? []), ...objects])
    addTo(copies, keyOf(object), object);

  const wholePhases = new Map(whole.map((object) => [keyOf(object), object.phase]));
  const addsToWhole = (object: PrintedObject): boolean => {
    if (!wholePhases.has(keyOf(object))) return true;
    // Nothing says which of two states is the newer, so a troubled one is told beside the whole copy.
    const phase = phaseOf(object);
    const isTroubled = ['Pending', 'Lost', 'Released', 'Failed'].includes(String(phase));
    return object.form !== 'mention' && isTroubled && phase !== wholePhases.get(keyOf(object));
  };
  return [...[...copies.values()].map((all) => all.reduce(merged)).filter(addsToWhole), ...events.map(eventObject)];
}
