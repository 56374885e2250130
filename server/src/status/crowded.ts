// Explanations look at a bounded number of related objects, so that a crowded dump is not quadratic. This says when that shows.
import { isLive, type KubeObject } from '../model/objects';
import type { RelationCheck, Rule } from '../rules/rule';
import { CLAIM, CLAIMS_BY_VOLUME, VOLUME, VOLUMES_BY_CLAIM } from '../workspace/keys';
import type { IndexKey } from '../workspace/object-lookup';
import { EXPLAINED_KINDS } from './analyse';
import { ATTACHMENTS_BY_VOLUME, claimValue, MAX_WAITING_PODS, POD_EVENTS_BY_VOLUME, PODS_BY_CLAIM } from './chain';
import { MAX_RELATED } from './dump';
import { EVENTS_BY_OBJECT, eventValueOf, MAX_EVENTS_PER_OBJECT } from './events';

const explanationIncomplete: Rule = {
  code: 'explanation-incomplete',
  severity: 'hint',
  summary: "More objects are related to this one than Kubestow's limit.",
  description: `Its status is explained from at most ${MAX_RELATED} related objects of a kind, ${MAX_WAITING_PODS} waiting pods and ${MAX_EVENTS_PER_OBJECT} Events. Each of the others still gets its own findings.`,
};

interface Bound {
  readonly kinds: readonly string[];
  readonly key: IndexKey;
  readonly valueOf: (object: KubeObject) => string;
  readonly limit: number;
  readonly what: string;
}

const ofClaim = { kinds: [CLAIM], valueOf: ({ namespace, name }: KubeObject) => claimValue(namespace, name) };
const ofVolume = { kinds: [VOLUME], valueOf: ({ name = '' }: KubeObject) => name, limit: MAX_RELATED };
const withEvents = EXPLAINED_KINDS.filter((kind) => kind !== 'Event' && kind !== 'VolumeAttachment');

const BOUNDS: readonly Bound[] = [
  // The limit on waiting pods is higher, so this one covers it.
  { ...ofClaim, key: PODS_BY_CLAIM, limit: MAX_RELATED, what: 'pods' },
  { ...ofClaim, key: VOLUMES_BY_CLAIM, limit: MAX_RELATED, what: 'reserved volumes' },
  { ...ofVolume, key: ATTACHMENTS_BY_VOLUME, what: 'VolumeAttachments' },
  { ...ofVolume, key: CLAIMS_BY_VOLUME, what: 'claims' },
  { ...ofVolume, key: POD_EVENTS_BY_VOLUME, what: 'Events of pods' },
  { kinds: withEvents, key: EVENTS_BY_OBJECT, valueOf: eventValueOf, limit: MAX_EVENTS_PER_OBJECT, what: 'Events' },
];

export const crowded: RelationCheck = {
  rules: [explanationIncomplete],
  kinds: withEvents,
  run(object, { lookup, report }) {
    if (!isLive(object)) return;
    const passed = BOUNDS.find(
      ({ kinds, key, valueOf, limit }) => kinds.includes(object.kind) && lookup.exceeds(key, valueOf(object), limit),
    );
    if (!passed) return;
    const message = `This ${object.kind} has more than ${passed.limit} ${passed.what}, which is Kubestow's limit, so its status is explained without the rest.`;
    report(explanationIncomplete, { at: object.root.at('metadata.name'), message });
  },
};
