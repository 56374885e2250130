import type { Driver, UnsupportedClaim } from '../../catalog/drivers';
import { bindingOf } from '../../cluster/binding/binder';
import { describeCondition, Parameters } from '../../cluster/parameters';
import { volumeModeOf } from '../../model/binding-spec';
import { setValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import type { FindingInput, Fix, RelationCheck, Rule } from '../rule';
import { driverCheck, type DriverFinding } from './check';

const rule: Rule = {
  code: 'unsupported-access-mode',
  severity: 'warning',
  summary: 'The driver cannot provide the access mode or volume mode of a claim or a static volume.',
  description:
    'A claim stays Pending. A static volume binds, and then fails to attach or mount. Disk drivers cannot share a file system between nodes, ' +
    'and file drivers provide no raw block volumes. A claim that names a volume, or that a known volume fits, is not provisioned and so is not reported.',
  blocksBinding: 'its driver cannot provide this mode',
};

const hasVolumeMode = ({ volumeMode }: UnsupportedClaim, object: KubeObject): boolean =>
  !volumeMode || volumeMode === volumeModeOf(object);

/** `whose` has the parameters that the conditions test. */
function limitText({ volumeMode, when, unless, unlessDataSource }: UnsupportedClaim, whose: string): string {
  const exceptions = [
    unlessDataSource && 'the claim has a dataSource',
    unless && `${whose} ${describeCondition(unless)}`,
  ].filter(Boolean);
  return [
    volumeMode && (volumeMode === 'Block' ? ' for a raw block volume' : ' for a file system'),
    when && ` when ${whose} ${describeCondition(when)}`,
    exceptions.length > 0 && ` unless ${exceptions.join(' or ')}`,
  ]
    .filter(Boolean)
    .join('');
}

function appliesToClaim(refusal: UnsupportedClaim, claim: KubeObject, parameters: Parameters): boolean {
  const spec = claim.root.get('spec');
  if (!hasVolumeMode(refusal, claim)) return false;
  if (refusal.unlessDataSource && !(spec.get('dataSource').absent && spec.get('dataSourceRef').absent)) return false;
  // An attributes class can overrule the parameters of the storage class.
  if ((refusal.when ?? refusal.unless) && !spec.get('volumeAttributesClassName').empty) return false;
  return parameters.admits(refusal);
}

function claimFinding(
  claim: KubeObject,
  refusal: UnsupportedClaim,
  { title, fileDriver }: Driver,
  ofClass: string,
): FindingInput | undefined {
  const { root, chunk } = claim;
  const change = (at: Field, value: string): Fix[] =>
    root.at('status.phase').present ? [] : [{ title: `Change to ${value}`, edits: setValue(chunk, at, value) }];
  if (!refusal.accessModes) {
    const at = root.at('spec.volumeMode');
    const message = `The ${title} driver ${ofClass} provisions no Block volumes, so this claim gets none. Use volumeMode Filesystem, or another class.`;
    return { at, message, fixes: () => change(at, 'Filesystem') };
  }
  const modes = root.at('spec.accessModes');
  const at = modes.items.find((item) => refusal.accessModes?.includes(item.string ?? ''));
  if (!at) return undefined;
  const hasOnce = modes.strings.includes('ReadWriteOnce');
  const advice = `${hasOnce ? 'Keep ReadWriteOnce alone' : 'Ask for ReadWriteOnce'}, or use ${fileDriver ? `a class of ${fileDriver}` : 'another class'}.`;
  const message = `The ${title} driver ${ofClass} refuses ${at.string}${limitText(refusal, "the class's")}, so this claim gets no volume. ${advice}`;
  return { at, message, fixes: () => (hasOnce ? [] : change(at, 'ReadWriteOnce')) };
}

export const claimAccessModes: RelationCheck = {
  rules: [rule],
  kinds: ['PersistentVolumeClaim'],
  run(claim, { lookup, release, report }) {
    const spec = claim.root.get('spec');
    // Most claims ask for what every driver provides, and need no look at the binder.
    const isShared = spec.get('accessModes').strings.some((mode) => mode.endsWith('Many'));
    if (!isShared && spec.get('volumeMode').string !== 'Block') return;

    const { outcome, storageClass, byDefault } = bindingOf(claim, lookup);
    const parameters = outcome === 'provisioned' && storageClass ? Parameters.of(storageClass, release) : undefined;
    const driver = parameters?.driver;
    if (!storageClass || !parameters || !driver) return;
    if (
      parameters.mayBeOnlyALabel &&
      Object.values(parameters.facts?.parameters ?? {}).some(({ required }) => required)
    )
      return;

    const ofClass = `of the ${byDefault ? 'default ' : ''}class ${quoted(storageClass.name ?? '')}`;
    const finding = driver.refuses
      ?.filter((refusal) => appliesToClaim(refusal, claim, parameters))
      .map((refusal) => claimFinding(claim, refusal, driver, ofClass))
      .find(Boolean);
    const related = [{ object: storageClass, at: parameters.driverField, message: 'The class names this driver.' }];
    if (finding) report(rule, { ...finding, related });
  },
};

/** The one mode that the driver is told: the kubelet passes the first, and the attacher the widest. */
function modeInForce(modes: readonly Field[], step: UnsupportedClaim['onVolumes']): Field | undefined {
  const named = (mode: string): Field | undefined => modes.find(({ string }) => string === mode);
  if (step === 'mount') return modes[0];
  // The attacher itself refuses ReadOnlyMany beside ReadWriteOnce.
  return named('ReadWriteMany') ?? named('ReadWriteOnce') ?? named('ReadOnlyMany');
}

function volumeFindings(parameters: Parameters): DriverFinding[] {
  const { object, driver, outcome } = parameters;
  const spec = object.root.get('spec');
  for (const refusal of driver?.refuses ?? []) {
    const { onVolumes, accessModes } = refusal;
    const at = accessModes ? modeInForce(spec.get('accessModes').items, onVolumes) : spec.get('volumeMode');
    if (!onVolumes || !at?.string || accessModes?.includes(at.string) === false) continue;
    if (!hasVolumeMode(refusal, object) || !parameters.admits(refusal)) continue;
    const [what, right] = accessModes
      ? [at.string + limitText(refusal, 'the attribute'), 'ReadWriteOnce']
      : ['a raw block volume', 'volumeMode Filesystem'];
    const message = `The ${driver?.title} driver refuses to ${onVolumes} ${what}, so ${outcome}. Use ${right} here and in its claim.`;
    return [{ rule, at, message }];
  }
  return [];
}

export const volumeAccessModes = driverCheck([rule], volumeFindings, ['PersistentVolume']);
