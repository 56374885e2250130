// Hover's sentences on a field's default and on whether it can change, from the record of its kind.
import {
  defaultAt,
  EVERY_ITEM,
  isWithin,
  KIND_INFO,
  updateAt,
  updateRuleAt,
  VOLUME_SOURCES,
  type KindInfo,
  type Steps,
  type Mutability,
} from '../../catalog/kinds';
import { OLDEST_RELEASE, releaseName, type Release } from '../../catalog/releases';
import { stepsTo } from '../../model/field-steps';
import { codeSpan } from '../../text/markdown';
import type { CompletionPlace } from '../completion/target';
import { docOf, inheritedFacts, stepsInKind } from './facts';

const SENTENCES: Readonly<Record<Exclude<Mutability, 'never'>, string>> = {
  always: 'yes',
  once: 'only from unset to a value',
  grow: 'it can grow once the claim is bound, if its class has `allowVolumeExpansion: true`',
  'when-bound': 'yes, once the claim is bound',
  'keep-set': 'yes, but it cannot be unset again',
  'add-remove': 'items can be added and removed, but not edited',
};

const SAFEGUARDS: Readonly<Record<string, string | undefined>> = {
  PersistentVolumeClaim: "set its volume's `persistentVolumeReclaimPolicy` to `Retain`",
  PersistentVolume: 'set its `persistentVolumeReclaimPolicy` to `Retain`',
  VolumeSnapshot: "set its content's `deletionPolicy` to `Retain`",
  VolumeSnapshotContent: 'set its `deletionPolicy` to `Retain`',
  VolumeGroupSnapshot: "set its content's `deletionPolicy` to `Retain`",
  VolumeGroupSnapshotContent: 'set its `deletionPolicy` to `Retain`',
};

export function describeDefault({ field, kind }: CompletionPlace): string | undefined {
  const stored = kind && defaultAt(kind.name, stepsInKind(field));
  const values = stored === undefined ? [] : [stored].flat().map((value) => codeSpan(String(value) || '""'));
  return [...values, docOf(field)?.whenUnset].filter(Boolean).join(', ') || undefined;
}

function immutable({ name, noun, holdsData }: KindInfo): string {
  if (name === 'StatefulSet')
    return 'no, it is immutable. Replacing the StatefulSet can lose the data in its claims, unless it is deleted with `--cascade=orphan`';
  if (name === 'VolumeAttachment')
    return 'no, it is immutable. Deleting the attachment detaches the disk, which can lose data: stop the pods that use it first';
  if (name === 'Pod' || name === 'Job')
    return `no, it is immutable. Replacing the ${noun} loses the data in its ephemeral volumes: copy it out first`;
  if (!holdsData) return 'no, it is immutable; delete and recreate the object';
  const safeguard = SAFEGUARDS[name] ?? 'back it up';
  return `no, it is immutable. Deleting the ${noun} can lose its data: first ${safeguard}, and only then delete and recreate it`;
}

/** The fields below `steps` that are immutable where it is not, or the other way round. */
function exceptionsBelow(kind: KindInfo, steps: Steps, release: Release): string[] {
  const pattern = { path: '', steps: steps.map((step) => (typeof step === 'number' ? EVERY_ITEM : step)) };
  const own = updateAt(kind.name, steps, release);
  const below = kind.updates.filter(
    (rule) => rule.steps.length > steps.length && pattern.steps.every((step, index) => rule.steps[index] === step),
  );
  const names = below
    .filter((rule) => !below.some((above) => above !== rule && isWithin(rule.steps, above)))
    .filter((rule) => {
      const update = updateAt(kind.name, rule.steps, release);
      return own === 'never' ? update !== 'never' : update === 'never' || update === 'once';
    })
    .map((rule) => rule.steps.slice(steps.length).join('.'));
  return [...new Set(names.map((name) => (VOLUME_SOURCES.includes(name) ? 'the volume source' : codeSpan(name))))];
}

function updateSentence(kind: KindInfo, steps: Steps, release: Release): string {
  if (steps[0] === 'status') return 'yes, but only through the `status` subresource';
  if (steps[0] === 'metadata' && kind.serverSet.some((field) => isWithin(steps, field))) return 'only by the server';
  const update = updateAt(kind.name, steps, release);
  const exceptions = update === 'never' || update === 'always' ? exceptionsBelow(kind, steps, release).join(', ') : '';
  if (exceptions) return `${update === 'never' ? 'no' : 'yes'}, except for ${exceptions}`;
  const { rule, since } = updateRuleAt(kind.name, steps) ?? { rule: 'always', since: OLDEST_RELEASE };
  if (rule === 'never') return immutable(kind);
  if (since === OLDEST_RELEASE) return SENTENCES[rule];
  const later = `${SENTENCES[rule]}, from ${releaseName(since)}`;
  return update === 'never' ? `not in ${releaseName(release)}; ${later}` : later;
}

export function describeUpdate(place: CompletionPlace, release: Release): string | undefined {
  const { field, object } = place;
  // A claim template changes with the workload that holds it.
  const kind = KIND_INFO.get(object?.owner?.kind ?? place.kind?.name ?? '');
  if (!kind) return undefined;
  const sentence = updateSentence(kind, object?.owner ? stepsTo(field) : stepsInKind(field), release);
  const { onChange } = inheritedFacts(place);
  return onChange ? `${sentence}. ${onChange}` : sentence;
}
