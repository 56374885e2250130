// Any manifest may be deployed already. This says what a fix would then do to the object in the cluster.
import { isWithin, KIND_INFO, updateAt, updateRuleAt } from '../../catalog/kinds';
import { Quantity } from '../../catalog/quantity';
import type { Intent } from '../../model/edits';
import { stepsTo } from '../../model/field-steps';
import type { KubeObject } from '../../model/objects';
import type { ClusterSettings } from '../../model/settings';
import { topOf } from '../../model/written-fields';
import { unknownField } from '../../rules/apiserver/stray-keys';
import { isDeferrable } from '../../rules/apiserver/validator';
import type { Finding } from '../findings';

const kindOf = (object: KubeObject): string => (object.owner ?? object).kind;

/** The fix edits what declares the object, such as a key that a chart does not read, and not a field of the object. */
export const editsDeclarer = (object: KubeObject, intents: readonly Intent[]): boolean =>
  object.declaredBy !== undefined && intents.some(({ field }) => topOf(field).node !== topOf(object.root).node);

function decidesData(object: KubeObject, { field }: Intent): boolean {
  return KIND_INFO.get(kindOf(object))?.decidesData.some((pattern) => isWithin(stepsTo(field), pattern)) ?? false;
}

function isRefusedAsUpdate(object: KubeObject, { field, value }: Intent, { release }: ClusterSettings): boolean {
  const update = updateAt(kindOf(object), stepsTo(field), release);
  if (update === 'once') return !field.absent;
  if (update === 'keep-set') return !value;
  if (update !== 'grow') return update === 'never';
  const size = typeof value === 'string' ? Quantity.parse(value) : undefined;
  return !(size instanceof Quantity) || (field.quantity !== undefined && size.compare(field.quantity) < 0);
}

/** The intents that change what a server may have stored. None if no server takes the object as it is written. */
function storedChanges(
  object: KubeObject,
  finding: Finding,
  intents: readonly Intent[],
  cluster: ClusterSettings,
): readonly Intent[] {
  if (finding.severity !== 'error') return intents;
  // Helm, and any client that does not validate strictly, creates the object without an unknown field.
  if (finding.rule === unknownField && intents.some(({ field }) => !field.shape)) {
    const known = intents.filter(({ field }) => field.shape);
    return known.some(({ field }) => field.spec?.required && field.parent?.present) ? [] : known;
  }
  return !cluster.isReleaseChosen && isDeferrable(object, finding.rule) ? intents : [];
}

/** A clause to follow the fix's title; undefined where the fix is harmless to an object that exists. */
export function deployedWarning(
  object: KubeObject,
  finding: Finding,
  intents: readonly Intent[],
  cluster: ClusterSettings,
): string | undefined {
  const kind = kindOf(object);
  const { noun = kind, namespaced = true } = KIND_INFO.get(kind) ?? {};
  if (editsDeclarer(object, intents))
    return 'if this is deployed, that changes its storage, which the server may refuse';
  const policy = intents.find(
    ({ field, value }) => /Policy$/.test(field.name) && (value === 'Delete' || value === 'Recycle'),
  );
  if (policy)
    return `the data is then erased with its ${/Snapshot/.test(kind) ? 'snapshot' : 'claim'}; Retain keeps it`;

  const changes = storedChanges(object, finding, intents, cluster).filter(
    ({ field }) => namespaced || field.path !== 'metadata.namespace',
  );
  if (changes.some(({ field }) => ['metadata.name', 'metadata.namespace'].includes(field.path)))
    return `if this ${noun} is deployed, that makes a new one`;
  const refused = changes.find((intent) => isRefusedAsUpdate(object, intent, cluster));
  if (refused) {
    const rule = updateRuleAt(kind, stepsTo(refused.field));
    const path = rule?.path === 'spec' || !rule ? refused.field.path : rule.path;
    const cause = rule?.rule === 'grow' ? 'its size cannot shrink' : `${path} is immutable`;
    return `refused if this ${noun} is deployed: ${cause}`;
  }
  const deciding = changes.find((intent) => decidesData(object, intent));
  return deciding && `if this ${noun} is deployed, that changes its ${deciding.field.path}`;
}
