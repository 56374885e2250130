// What can stand at a place, best first. Knows nothing of quotes, brackets or indentation.
import { existsIn, type Release } from '../../catalog/releases';
import {
  KINDS,
  objectType,
  preferredVersion,
  type KindSpec,
  type Shape,
  type VersionSpec,
} from '../../catalog/structure';
import type { Field } from '../../model/field';
import { Quantity } from '../../catalog/quantity';
import { GRPC_CODES } from '../../status/grpc';
import type { Suggestion } from '../help/provider';
import {
  appliesTo,
  bytesOf,
  describeKey,
  describeKind,
  describeQuantity,
  describeValue,
  describeVersion,
  valuesAt,
} from '../help/describe';
import { availabilityOf, docOf, isAlternative, isKeyRuledOut, isRequired, typeName } from '../help/facts';
import { keysTo, MARKER, possibleKinds, type CompletionPlace } from './target';

export interface Candidate extends Suggestion {
  /** `field`, `header` and `boolean` are what any tool with a schema offers. */
  readonly sort: 'field' | 'header' | 'boolean' | 'number' | 'key' | 'value' | 'size' | 'name';
  /** Shown and matched in place of `text`. */
  readonly label?: string;
  readonly isRequired?: boolean;
  /** For a key: the only value that it can have. */
  readonly value?: string;
  /** A word or two beside the label. */
  readonly note?: string;
  readonly deprecated?: boolean;
}

const HEADER = ['apiVersion', 'kind', 'metadata'];
const STRING: Shape = { kind: 'string' };

const isServed = (version: VersionSpec, release: Release): boolean =>
  existsIn(version, release) && release < (version.refusedFrom ?? Infinity);
const versionsOf = (kind: KindSpec, release: Release): VersionSpec[] =>
  kind.versions.filter((version) => isServed(version, release));

function isDropped(place: CompletionPlace, release: Release): boolean {
  return availabilityOf(place).keptSince > release;
}

function rankOf(place: CompletionPlace, release: Release): number {
  const { field } = place;
  const doc = docOf(field);
  if (isRequired(place)) return HEADER.includes(field.name) ? HEADER.indexOf(field.name) : 3;
  if (doc?.deprecated || isDropped(place, release)) return 7;
  if (doc?.generated) return 6;
  return isAlternative(field) ? 4 : 5;
}

function noteOn(place: CompletionPlace, release: Release): string | undefined {
  if (isDropped(place, release)) return 'needs a feature gate';
  return isRequired(place) ? 'required' : place.field.shape && typeName(place.field.shape);
}

function onlyValue({ field, kind, object }: CompletionPlace, release: Release): string | undefined {
  const isHeader = field.parent === object?.root || !field.parent?.parent;
  if (!kind || !isHeader) return undefined;
  if (field.name === 'kind') return kind.name;
  return field.name === 'apiVersion' ? preferredVersion(kind, release)?.apiVersion : undefined;
}

function keyCandidates(place: CompletionPlace, parent: Field, release: Release): Candidate[] {
  const { shape } = parent;
  const known = [...(docOf(parent)?.keys ?? [])].filter(([, doc]) => appliesTo(doc, place.kind)).map(([key]) => key);
  const names = shape?.kind === 'object' ? [...shape.type.fields.keys()] : known;
  const isMeaningless = ({ spec }: Field): boolean =>
    spec?.id === 'ObjectMeta.namespace' && place.kind?.namespaced === false;
  return names
    .map((name): CompletionPlace => ({ ...place, field: parent.get(name) }))
    .filter((key) => existsIn(availabilityOf(key), release) && !isKeyRuledOut(key.field) && !isMeaningless(key.field))
    .map((key) => ({ key, rank: rankOf(key, release) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ key }) => ({
      sort: shape?.kind === 'object' ? 'field' : 'key',
      text: key.field.name,
      shape: key.field.shape,
      isRequired: isRequired(key),
      value: onlyValue(key, release),
      note: noteOn(key, release),
      deprecated: docOf(key.field)?.deprecated !== undefined,
      documentation: describeKey(key, release),
    }));
}

const UNITS = ['Gi', 'Mi', 'Ti', 'G', 'M', 'T', 'Ki', 'k', 'Pi', 'P', 'Ei', 'E'];
const COMMON_SIZES = ['1Gi', '5Gi', '10Gi', '20Gi', '50Gi', '100Gi', '500Gi', '1Ti'];

function sizeCandidates(typed: string): Candidate[] {
  const number = /^\d{1,20}(?:\.\d{1,20})?/.exec(typed)?.[0];
  return (number ? UNITS.map((unit) => number + unit) : COMMON_SIZES).flatMap((text) => {
    const quantity = Quantity.parse(text);
    const isUseful = quantity instanceof Quantity && quantity.isWhole;
    return isUseful ? { sort: 'size', text, note: bytesOf(quantity), documentation: describeQuantity(quantity) } : [];
  });
}

/** Values that the cursor's would repeat: a list's other items, or the other conditions' types. */
function takenValues({ parent, spec }: Field): string[] {
  if (spec?.id !== 'PersistentVolumeClaimCondition.type') return parent?.strings ?? [];
  return parent?.parent?.items.flatMap((condition) => condition.get('type').string ?? []) ?? [];
}

function valueCandidates(place: CompletionPlace, typed: string, release: Release): Candidate[] {
  const { field } = place;
  if (!existsIn(availabilityOf(place), release)) return [];
  const described = (sort: Candidate['sort'], text: string): Candidate => ({
    sort,
    text,
    documentation: describeValue(place, text, release),
  });
  if (field.spec?.id === 'VolumeError.errorCode')
    return GRPC_CODES.map((name, code): Candidate => ({
      sort: 'number',
      text: String(code),
      label: `${name} (${code})`,
    })).slice(1);
  switch (field.shape?.kind) {
    case 'boolean':
      return [described('boolean', 'true'), described('boolean', 'false')];
    case 'quantity':
      return sizeCandidates(typed);
    case 'time':
      return [{ sort: 'value', text: new Date().toISOString().replace(/\.\d+/, ''), note: 'now' }];
    case 'string': {
      const taken = new Set(takenValues(field));
      return valuesAt(place, release)
        .filter((value) => value !== '' && !taken.has(value))
        .map((value) => described('value', value));
    }
    default:
      return [];
  }
}

function headerValues(name: string, kinds: readonly KindSpec[], release: Release): Candidate[] {
  if (name === 'kind') {
    return kinds.map((kind) => ({ sort: 'header', text: kind.name, documentation: describeKind(kind) }));
  }
  const served = kinds.flatMap((kind) =>
    versionsOf(kind, release)
      .filter(({ deprecated }) => !deprecated)
      .map((version) => ({ kind, version })),
  );
  return served.map(({ kind, version }) => ({
    sort: 'header',
    text: version.apiVersion,
    note: version.offByDefault ? 'off by default' : undefined,
    detail: served
      .filter((other) => other.version.apiVersion === version.apiVersion)
      .map((other) => other.kind.name)
      .join(', '),
    documentation: kinds.length === 1 ? describeVersion(kind, version, release) : undefined,
  }));
}

function listKinds(kinds: readonly KindSpec[]): Candidate[] {
  const mixed = kinds.some(({ group }) => group === '') ? ['List'] : [];
  return [...mixed, ...kinds.map(({ name }) => `${name}List`)].map((text) => ({ sort: 'header', text }));
}

/** It starts a patch of a claim or of an attachment. Either has a map here. */
export const BARE_STATUS: Candidate = {
  sort: 'key',
  text: 'status',
  shape: { kind: 'object', type: objectType('PersistentVolumeClaimStatus') },
  note: 'a status patch',
};

const COMMONEST_KINDS = ['StorageClass', 'PersistentVolume', 'PersistentVolumeClaim'];

/** In a document whose kind is still to be written, only its header can be offered. */
function headerCandidates({ field, on }: CompletionPlace, root: Field, typed: string, release: Release): Candidate[] {
  const apiVersion = root.get('apiVersion').string ?? MARKER;
  const kinds = possibleKinds(root)
    .filter((kind) =>
      versionsOf(kind, release).some((version) => apiVersion === MARKER || version.apiVersion === apiVersion),
    )
    .sort((a, b) => COMMONEST_KINDS.indexOf(b.name) - COMMONEST_KINDS.indexOf(a.name));
  if (on === 'value') {
    // Lists would double the choice, so they wait for a sign that one is meant.
    const isList = field.name === 'kind' && (root.get('items').node !== undefined || /L(?:i|is|ist)?$/.test(typed));
    return [...(isList ? listKinds(kinds) : []), ...headerValues(field.name, kinds, release)];
  }
  const isManifest =
    root.entries.length === 1 || root.get('apiVersion').node !== undefined || root.get('kind').node !== undefined;
  if (kinds.length === 0 || !isManifest) return [];
  return ['apiVersion', 'kind'].map((text): Candidate => ({ sort: 'field', text, shape: STRING, note: 'required' }));
}

export function candidatesAt(place: CompletionPlace, typed: string, release: Release): Candidate[] {
  const { field, on, object } = place;
  const { parent } = field;
  if (!parent) return [];
  if (place.writtenKey) {
    const documentation = describeKey({ ...place, field: field.entry ? field : parent }, release);
    return [
      {
        sort: 'key',
        text: place.writtenKey,
        shape: field.shape,
        note: `sets ${field.name === '0' ? parent.name : field.name}`,
        documentation,
      },
    ];
  }
  if (!object && !place.kind) return headerCandidates(place, parent, typed, release);
  if (on === 'key') return keyCandidates(place, parent, release);
  const isHeader =
    (parent === object?.root || keysTo(field).length === 1) && (field.name === 'apiVersion' || field.name === 'kind');
  if (!isHeader || !field.shape) return valueCandidates(place, typed, release);
  const kind = place.kind ?? KINDS.get(object?.kind.replace(/List$/, '') ?? '');
  return kind ? headerValues(field.name, [kind], release) : [{ sort: 'header', text: 'v1' }];
}
