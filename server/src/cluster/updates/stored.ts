// What the API server stores of a manifest: defaults filled in, and all that it cannot tell from unset left out.
import { defaultAt, isAt, isDataSource, KIND_INFO, type Steps } from '../../catalog/kinds';
import { Quantity } from '../../catalog/quantity';
import type { Release } from '../../catalog/releases';
import { KINDS, objectType, type Shape } from '../../catalog/structure';
import {
  isList,
  isMap,
  SECRET_TEXT,
  SecretValue,
  UNKNOWN,
  valueAt,
  withValueAt,
  type StoredValue,
  type ValueMap,
} from './values';

const CLAIM = 'PersistentVolumeClaim';
const TEXT: Shape = { kind: 'string' };
const shapeOf = (type: string): Shape => ({ kind: 'object', type: objectType(type) });

// These are there whether or not they are written. Any other empty object differs from a missing one.
const ALWAYS_PRESENT = new Set(['metadata', 'spec', 'status', 'resources']);

interface Reading {
  readonly kind: string;
  /** Fields that this release lacks are dropped, and so are those behind a gate that is off in it. */
  readonly release: Release;
  readonly keepsGatedFields?: boolean;
  /** What is not written may come from elsewhere, so it gets no default. */
  readonly partial: boolean;
}

function readObject(value: ValueMap, shape: Shape & { kind: 'object' }, steps: Steps, reading: Reading): StoredValue {
  const info = KIND_INFO.get(reading.kind);
  const stored = new Map<string, StoredValue>();
  for (const [key, field] of shape.type.fields) {
    const since = reading.keepsGatedFields ? field.since : field.keptSince;
    if (since > reading.release || (steps.length === 0 && (key === 'apiVersion' || key === 'kind'))) continue;
    const below = [...steps, key];
    const fallback = reading.partial ? undefined : info?.defaults.find((known) => isAt(below, known))?.value;
    const written = value.get(key) ?? (ALWAYS_PRESENT.has(key) ? new Map() : undefined);
    const inner = read(written, field.shape, below, reading);
    const keepsEmpty =
      KINDS.get(reading.kind)?.custom ||
      typeof fallback === 'boolean' ||
      info?.emptyDiffersFromUnset.some((known) => isAt(below, known));
    const kept = (keepsEmpty ? inner : inner || undefined) ?? fallback;
    if (kept !== undefined) stored.set(key, kept);
  }
  return stored;
}

function read(value: StoredValue | undefined, shape: Shape, steps: Steps, reading: Reading): StoredValue | undefined {
  if (value === undefined || value === null) return undefined;
  if (value === UNKNOWN || value instanceof Quantity) return value;
  if (value instanceof SecretValue) {
    const real = read(value.real, shape, steps, reading);
    if (real instanceof Quantity) return real.shownAs(SECRET_TEXT);
    return real === undefined || real === '' ? real : new SecretValue(real);
  }
  if (shape.kind === 'object') return isMap(value) ? readObject(value, shape, steps, reading) : UNKNOWN;
  if (shape.kind === 'list' || shape.kind === 'map') {
    const element = (inner: StoredValue, step: string | number): StoredValue =>
      read(inner, shape.element, [...steps, step], reading) ?? '';
    const keepsEmpty = KINDS.get(reading.kind)?.custom === true && steps[0] !== 'metadata';
    if (isList(value)) return value.length > 0 || keepsEmpty ? value.map(element) : undefined;
    if (!isMap(value)) return UNKNOWN;
    return value.size > 0 || keepsEmpty
      ? new Map(Array.from(value, ([key, inner]) => [key, element(inner, key)]))
      : undefined;
  }
  if (shape.kind !== 'quantity') return value;
  const quantity = typeof value === 'object' ? undefined : Quantity.parse(String(value));
  return quantity instanceof Quantity ? quantity : UNKNOWN;
}

/** The server keeps `dataSource` and `dataSourceRef` the same. `earlier` is the claim that is being updated. */
function withMirroredSources(claim: StoredValue, release: Release, earlier: StoredValue | undefined): StoredValue {
  const source = valueAt(claim, 'spec', 'dataSource');
  const reference = valueAt(claim, 'spec', 'dataSourceRef');
  const kind = valueAt(source, 'kind');
  const group = valueAt(source, 'apiGroup') ?? '';

  const isKept =
    reference !== undefined ||
    valueAt(earlier, 'spec', 'dataSource') !== undefined ||
    typeof kind !== 'string' ||
    typeof group !== 'string' ||
    isDataSource(kind, group);
  const kept = isKept ? source : undefined;
  const hasReferences =
    release >= (objectType('PersistentVolumeClaimSpec').fields.get('dataSourceRef')?.keptSince ?? 0);
  const mirrored = withValueAt(claim, ['spec', 'dataSource'], kept ?? reference);
  return withValueAt(mirrored, ['spec', 'dataSourceRef'], hasReferences ? (reference ?? kept) : undefined);
}

/** Of a StatefulSet, only what is immutable. */
function storedStatefulSet(set: StoredValue, reading: Reading): StoredValue {
  const at = (key: string): StoredValue | undefined => valueAt(set, 'spec', key);
  // A template is not pruned as a claim is.
  const template = (claim: StoredValue): StoredValue =>
    read(claim, shapeOf(CLAIM), [], { ...reading, kind: CLAIM, keepsGatedFields: true }) ?? UNKNOWN;
  const templates = at('volumeClaimTemplates') ?? (reading.partial ? UNKNOWN : []);
  const spec = Object.entries({
    volumeClaimTemplates: isList(templates) ? templates.map(template) : UNKNOWN,
    selector: read(at('selector'), shapeOf('LabelSelector'), [], { ...reading, kind: '' }),
    serviceName: read(at('serviceName'), TEXT, [], reading) || undefined,
    podManagementPolicy:
      at('podManagementPolicy') ||
      (reading.partial ? undefined : defaultAt(reading.kind, ['spec', 'podManagementPolicy'])),
  });
  return new Map([['spec', new Map(spec.flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])))]]);
}

/** `earlier` is the stored object, if this one is to replace it. */
export function storedForm(value: StoredValue, reading: Reading, earlier?: StoredValue): StoredValue {
  if (reading.kind === 'StatefulSet') return storedStatefulSet(value, reading);
  const stored = read(value, shapeOf(reading.kind), [], reading) ?? UNKNOWN;
  if (reading.kind !== CLAIM) return stored;
  // The gate for a source in another namespace is off, which drops the whole reference and not only that key.
  const isElsewhere = Boolean(valueAt(value, 'spec', 'dataSourceRef', 'namespace'));
  const pruned = isElsewhere ? withValueAt(stored, ['spec', 'dataSourceRef'], undefined) : stored;
  return withMirroredSources(pruned, reading.release, earlier);
}
