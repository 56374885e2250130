// `kubectl apply`: what is stored before it, and what it asks the server to store.
import type { Release } from '../../catalog/releases';
import type { KubeObject } from '../../model/objects';
import { annotation } from '../../model/binding-spec';
import { storedForm } from './stored';
import { isList, isMap, parseValue, UNKNOWN, valueAt, valueOf, type StoredValue } from './values';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The one list of these kinds whose items are merged by name. Every other is replaced as a whole. */
const MERGED_LIST = 'drivers';

const named = (list: StoredValue | undefined, name: StoredValue | undefined): StoredValue | undefined =>
  isList(list) ? list.find((item) => valueAt(item, 'name') === name) : undefined;

/** A key that the manifest leaves out is removed only if it was last applied. */
function merge(
  live: StoredValue | undefined,
  lastApplied: StoredValue | undefined,
  manifest: StoredValue,
  key = '',
): StoredValue {
  if (key === MERGED_LIST && isList(manifest)) {
    return manifest.map((item) => {
      const name = valueAt(item, 'name');
      return merge(named(live, name), named(lastApplied, name), item);
    });
  }
  if (!isMap(manifest)) return manifest;
  const merged = new Map(isMap(live) ? live : []);
  for (const applied of isMap(lastApplied) ? lastApplied.keys() : [])
    if (!manifest.has(applied)) merged.delete(applied);
  for (const [name, value] of manifest) {
    if (value === null) merged.delete(name);
    else merged.set(name, merge(valueAt(live, name), valueAt(lastApplied, name), value, name));
  }
  return merged;
}

const contentOf = ({ root: { node } }: KubeObject): StoredValue => (node ? valueOf(node) : UNKNOWN);

/** `before` is the object in a dump if `isDump`, and else the manifest that was applied last. */
export function applyEdit(
  before: KubeObject,
  after: KubeObject,
  isDump: boolean,
  release: Release,
): { stored: StoredValue; requested: StoredValue } {
  const { kind } = after;
  const partial = before.root.partial || after.root.partial;
  const written = contentOf(before);
  const stored = storedForm(written, { kind, release, partial: before.root.partial });
  const lastApplied = isDump ? parseValue(annotation(before, LAST_APPLIED).string ?? '') : written;
  // A chart or an operator renders the whole object again, so what its values no longer give is gone.
  const keepsOmitted = after.root.partial && (isDump || !after.declaredBy);
  const merged = merge(stored, keepsOmitted ? undefined : lastApplied, contentOf(after));
  return { stored, requested: storedForm(merged, { kind, release, partial }, stored) };
}
