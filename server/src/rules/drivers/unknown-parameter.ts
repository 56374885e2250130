import { lookUp, type ClassFacts, type InTreePlugin } from '../../catalog/drivers';
import { FS_TYPE_KEY, isOldFsTypeKey, RESERVED_PREFIX } from '../../catalog/reserved-parameters';
import { keyMeant, reservedKeyMeant } from '../../cluster/parameter-spelling';
import { isPassedOn, type Parameters } from '../../cluster/parameters';
import type { Field } from '../../model/field';
import { quoted } from '../../text/wording';
import type { Fix, Rule } from '../rule';
import { didYouMean, driverCheck, removalFix, renameFix, type DriverFinding } from './check';

const rule: Rule = {
  code: 'unknown-parameter',
  severity: 'warning',
  summary: 'The driver does not know a parameter or a volume attribute.',
  description:
    'A strict driver refuses every claim of the class. A lenient one ignores the key: there a near miss is a warning and any other key a hint. ' +
    'A driver that is newer than the facts may know more keys, so removing one is offered only where it is refused, and never preferred.',
};

const PROVISIONER_IDENTITY = 'storage.kubernetes.io/csiProvisionerIdentity';

/** Whether a key is for the CSI sidecars, and so the subject of other rules. */
function isForSidecar({ name }: Field, parameters: Parameters, { unknownKeys }: ClassFacts): boolean {
  if (name.startsWith(RESERVED_PREFIX) || name === PROVISIONER_IDENTITY) return true;
  // The sidecar still reads the old spelling, so it works wherever the driver lets it pass.
  if (parameters.kind === 'StorageClass' && isOldFsTypeKey(name))
    return unknownKeys !== 'refused' || parameters.find(FS_TYPE_KEY) !== undefined;
  return reservedKeyMeant(name, parameters) !== undefined;
}

const isRequired = (key: string, { parameters, rules = [] }: ClassFacts): boolean =>
  (parameters[key]?.required ?? parameters[key]?.requiredToMount) === true ||
  rules.some((other) => 'needsOneOf' in other && other.needsOneOf.includes(key));

function unknownKey(at: Field, parameters: Parameters, facts: ClassFacts): DriverFinding | undefined {
  const { who, kind, object } = parameters;
  const wrong = Object.entries(facts.wrongKeys ?? {}).find(([key]) => key.toLowerCase() === at.name.toLowerCase())?.[1];
  const ownField = wrong?.field ?? (kind === 'StorageClass' && object.root.get(at.name).spec ? at.name : undefined);
  const near = ownField ? undefined : keyMeant(at.name, parameters);
  const right = near !== undefined && !parameters.find(near) ? near : undefined;
  const suggestion = wrong?.advice ? ` ${wrong.advice}` : didYouMean(right);
  const advice = ownField ? ` Use the class's own field ${ownField}, outside parameters.` : suggestion;

  const isRefused = facts.unknownKeys === 'refused';
  // A provisioned volume carries whatever its driver wrote, and an open driver gives other keys a meaning.
  if (!isRefused && advice === '' && (kind === 'PersistentVolume' || facts.unknownKeys === 'open')) return undefined;
  const hidesRequiredKey = right !== undefined && isRequired(right, facts);
  const isMistake = hidesRequiredKey || (facts.unknownKeys === 'ignored' && advice !== '');
  const noun = kind === 'PersistentVolume' ? 'volume attribute' : `${kind} parameter`;
  const ifIgnored = isMistake
    ? `is not a ${noun} of ${who}, which silently ignores it.`
    : `is not among the keys that Kubestow knows for ${who}. Unless your version reads it, it does nothing.`;
  const effect = isRefused
    ? `is not a ${noun} of ${who}, which refuses unknown keys, so ${parameters.outcome}.`
    : ifIgnored;
  const fixes = (): Fix[] => {
    if (right) return [renameFix(parameters, at, right)];
    return isRefused && advice === '' ? [{ ...removalFix(parameters, at), preferred: false }] : [];
  };
  return {
    rule,
    at,
    on: 'key',
    blocks: isRefused || hidesRequiredKey,
    severity: isRefused || isMistake ? 'warning' : 'hint',
    message: `${quoted(at.name)} ${effect}${advice}`,
    fixes,
  };
}

function* lostInTranslation({ field, who, outcome }: Parameters, plugin: InTreePlugin): Iterable<DriverFinding> {
  for (const at of plugin.keepsOnly ? field.entries : []) {
    const key = at.name.toLowerCase();
    if (at.entry?.placeholder || isPassedOn(key, plugin) || lookUp(plugin.renameKeys, key)) continue;
    const blocks = plugin.refusedKeys?.includes(key) === true;
    const message = blocks
      ? `${quoted(at.name)} is refused now that ${who} serves this class, so ${outcome}. Set it in a storage policy instead.`
      : `${quoted(at.name)} is dropped when Kubernetes translates this class for ${who}, so it does nothing.`;
    yield { rule, at, on: 'key', blocks, message };
  }
}

export const unknownParameter = driverCheck([rule], function* (parameters) {
  const { facts, plugin } = parameters;
  if (plugin) yield* lostInTranslation(parameters, plugin);
  if (!facts) return;
  for (const entry of parameters.entries) {
    if (parameters.known(entry.name) || isForSidecar(entry, parameters, facts)) continue;
    const finding = unknownKey(entry, parameters, facts);
    if (finding) yield finding;
  }
});
