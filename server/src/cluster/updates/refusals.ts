// The API server's rules for updates, and the admission plugin that guards a claim's size.
import { defaultAt, updateAt, updateRuleAt, type Steps } from '../../catalog/kinds';
import { Quantity } from '../../catalog/quantity';
import type { Release } from '../../catalog/releases';
import { isSameTree } from '../../derive/kustomize/trees';
import { BETA_CLASS_ANNOTATION } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { applyEdit } from './apply';
import { differences, isList, isMap, valueAt, withValueAt, type Difference, type StoredValue } from './values';

export interface ObjectUpdate {
  readonly before: KubeObject;
  readonly after: KubeObject;
  /** `before` is what the cluster holds. Else it is the last manifest, and a claim is taken to be bound. */
  readonly isDump: boolean;
  readonly release: Release;
}

export interface UpdateRefusal extends Difference {
  /** `grows` is refused only if the claim's class does not allow expansion, which the caller looks up. */
  readonly reason: 'immutable' | 'unbound' | 'shrinks' | 'grows' | 'unset' | 'unbinds';
  /** What the answer depends on that the manifests do not say. */
  readonly dependsOn?: 'cluster' | 'chart';
}

const RECOVERY_SINCE: Release = 32;
const NODE_LABEL_MOVE_SINCE: Release = 27;
const BETA_CLASS = ['metadata', 'annotations', BETA_CLASS_ANNOTATION];
const CLASS = ['spec', 'storageClassName'];

const STABLE_NODE_LABELS = new Map([
  ['failure-domain.beta.kubernetes.io/zone', 'topology.kubernetes.io/zone'],
  ['failure-domain.beta.kubernetes.io/region', 'topology.kubernetes.io/region'],
  ['beta.kubernetes.io/instance-type', 'node.kubernetes.io/instance-type'],
  ['beta.kubernetes.io/arch', 'kubernetes.io/arch'],
  ['beta.kubernetes.io/os', 'kubernetes.io/os'],
]);

interface Update extends ObjectUpdate {
  readonly stored: StoredValue;
  readonly requested: StoredValue;
}

const isBound = ({ isDump, stored }: Update): boolean => !isDump || valueAt(stored, 'status', 'phase') === 'Bound';

function resizeRefusal(update: Update, { was, now }: Difference): UpdateRefusal['reason'] | undefined {
  if (!(was instanceof Quantity && now instanceof Quantity)) return undefined;
  if (!isBound(update)) return 'unbound';
  if (now.compare(was) > 0) return 'grows';
  // A failed expansion can be taken back, down to just above what the volume has.
  const capacity = update.isDump ? valueAt(update.stored, 'status', 'capacity', 'storage') : was;
  const recovers = update.release >= RECOVERY_SINCE && (!(capacity instanceof Quantity) || now.compare(capacity) > 0);
  return recovers ? undefined : 'shrinks';
}

function refusalOf(update: Update, difference: Difference): Omit<UpdateRefusal, keyof Difference> | undefined {
  const { after, stored, requested, release, isDump } = update;
  const { steps, was, now } = difference;
  const rule = updateRuleAt(after.kind, steps);
  if (!rule || rule.exceptIn?.includes(after.apiVersion?.split('/').pop() ?? '')) return undefined;
  const governed = steps.slice(0, rule.steps.length);
  const wasUnset = valueAt(stored, ...governed) === undefined;
  switch (updateAt(after.kind, steps, release)) {
    case 'never':
      return rule.ifBothSet && (wasUnset || valueAt(requested, ...governed) === undefined)
        ? undefined
        : { reason: 'immutable' };
    case 'once':
      if (wasUnset)
        // Binding fills in a claim's volume, and admission its default class.
        return !isDump && after.kind === 'PersistentVolumeClaim'
          ? { reason: 'immutable', dependsOn: 'cluster' }
          : undefined;
      return release >= NODE_LABEL_MOVE_SINCE && steps.at(-1) === 'key' && STABLE_NODE_LABELS.get(was as string) === now
        ? undefined
        : { reason: 'immutable' };
    case 'grow': {
      const reason = resizeRefusal(update, difference);
      return reason && { reason };
    }
    case 'when-bound':
      if (!isBound(update)) return { reason: 'unbound' };
      if (now || was === undefined) return undefined;
      if (!isDump) return { reason: 'unset', dependsOn: 'cluster' };
      return valueAt(stored, 'status', 'currentVolumeAttributesClassName') ? { reason: 'unset' } : undefined;
    case 'keep-set':
      return now === undefined ? { reason: 'unset' } : undefined;
    default:
      return undefined;
  }
}

/** The stored claim, after the one step that the server allows from the old annotation to `storageClassName`. */
function withClassMoved(stored: StoredValue, requested: StoredValue): StoredValue {
  const annotated = valueAt(stored, ...BETA_CLASS);
  const name = valueAt(requested, ...CLASS);
  const kept = valueAt(requested, ...BETA_CLASS);
  if (annotated === undefined || valueAt(stored, ...CLASS) !== undefined || name === undefined) return stored;
  const moved = withValueAt(stored, CLASS, annotated);
  return name === annotated && (kept ?? annotated) === annotated ? withValueAt(moved, BETA_CLASS, kept) : moved;
}

/** The stored node with the drivers of the request, in their order, so that only an edited one differs. */
function withSameDrivers(stored: StoredValue, requested: StoredValue): StoredValue {
  const earlier = valueAt(stored, 'spec', 'drivers');
  const later = valueAt(requested, 'spec', 'drivers');
  if (!isList(earlier) || !isList(later)) return stored;
  const paired = later.map((now) => earlier.find((was) => valueAt(was, 'name') === valueAt(now, 'name')) ?? now);
  return withValueAt(stored, ['spec', 'drivers'], paired);
}

/** A map that comes or goes as a whole may hold a key with a rule of its own. */
function byKey(difference: Difference): Difference[] {
  const { steps, was, now } = difference;
  const opens = steps.at(-1) === 'annotations' && isMap(was ?? now);
  return opens ? differences(was ?? new Map(), now ?? new Map(), steps) : [difference];
}

const isIdentity = ([first, second]: Steps): boolean =>
  first === 'metadata' && (second === 'name' || second === 'namespace');

/** What changes in the stored object, whether or not the server allows it. */
export function storedDifferences(edit: ObjectUpdate): { update: Update; found: Difference[] } {
  const { before, after, isDump, release } = edit;
  const { stored, requested } = applyEdit(before, after, isDump, release);
  const align = after.kind === 'CSINode' ? withSameDrivers : after.kind === 'PersistentVolumeClaim' && withClassMoved;
  const update = { ...edit, requested, stored: align ? align(stored, requested) : stored };
  const all = differences(update.stored, requested).flatMap(byKey);
  // The two names of a data source are one change.
  const mirror = after.root.at('spec.dataSource').present ? 'dataSourceRef' : 'dataSource';
  const isMirrored = ['dataSource', 'dataSourceRef'].every((key) => all.some(({ steps }) => steps[1] === key));
  const found = all.filter(
    ({ steps }) => steps[0] !== 'status' && !isIdentity(steps) && !(isMirrored && steps[1] === mirror),
  );
  return { update, found };
}

/** Here alone the server tells an empty map from none. It stores none, so applying `{}` is refused every time. */
function emptyParameters({ after, stored }: Update): Difference[] {
  const written = after.root.get('parameters');
  const isEmpty = after.kind === 'StorageClass' && !after.declaredBy && written.node?.type === 'map' && written.empty;
  return isEmpty && !valueAt(stored, 'parameters') ? [{ steps: ['parameters'], was: undefined, now: new Map() }] : [];
}

/** A chart renders more than its values show, so of an object in a dump only what both sides give can be compared. */
function isDeclaredValue({ stored, requested }: Update, { steps, was, now }: Difference): boolean {
  if (was === undefined || now === undefined || steps.at(-1) === 'volumeClaimTemplates') return false;
  const name = [...steps.slice(0, 3), 'metadata', 'name'];
  return steps[1] !== 'volumeClaimTemplates' || valueAt(stored, ...name) === valueAt(requested, ...name);
}

/** The binder has filled in the volume, which an empty `volumeName` would clear again. A dump shows that as a change. */
function clearedVolume({ after, stored, isDump }: Update): UpdateRefusal[] {
  const steps = ['spec', 'volumeName'];
  const isEmpty = after.kind === 'PersistentVolumeClaim' && after.root.at('spec.volumeName').string === '';
  return isEmpty && !isDump && !after.declaredBy && !valueAt(stored, ...steps)
    ? [{ steps, was: undefined, now: '', reason: 'unbinds', dependsOn: 'cluster' }]
    : [];
}

/** Why the server would refuse an edit of a storage object or a StatefulSet. */
export function refusalsOf(edit: ObjectUpdate): UpdateRefusal[] {
  const { before, after } = edit;
  const { update, found } = storedDifferences(edit);
  // What is refused at every apply is no fault of an edit elsewhere.
  const isEdited = edit.isDump || !isSameTree(before.root.node, after.root.node);
  const refused = [...found, ...(isEdited ? emptyParameters(update) : [])].flatMap((difference): UpdateRefusal | [] => {
    const { steps, was, now } = difference;
    const isUnwritten = (was === undefined && before.root.partial) || (now === undefined && after.root.partial);
    if (edit.isDump && after.declaredBy && !isDeclaredValue(update, difference)) return [];
    if (isUnwritten && (!after.declaredBy || (was ?? now) === defaultAt(after.kind, steps))) return [];
    const refusal = refusalOf(update, difference);
    return refusal ? { ...difference, ...refusal, ...(isUnwritten && { dependsOn: 'chart' }) } : [];
  });
  return isEdited ? [...refused, ...clearedVolume(update)] : refused;
}
