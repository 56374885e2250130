// Claims that the driver of their class will not provision.
import { replaceValue, setValue } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import type { Fix } from '../rule';
import { quoted } from '../../text/wording';
import { bindingOf } from '../../cluster/binding/binder';
import { volumeModeOf } from '../../model/binding-spec';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { workingDriverName, type Driver, type Refusal } from '../../catalog/drivers';
import type { Fault } from './fault';
import { describeCondition, Parameters } from '../../cluster/parameters';

function applies(refusal: Refusal, claim: KubeObject, parameters: Parameters): boolean {
  const spec = claim.root.get('spec');
  if (refusal.volumeMode && refusal.volumeMode !== volumeModeOf(claim)) return false;
  if (refusal.unlessDataSource && !(spec.get('dataSource').absent && spec.get('dataSourceRef').absent)) return false;
  // An attributes class can overrule the parameters of the storage class.
  if ((refusal.when ?? refusal.unless) && !spec.get('volumeAttributesClassName').empty) return false;
  return parameters.admits(refusal);
}

function limitText({ volumeMode, when, unless, unlessDataSource }: Refusal): string {
  const exceptions = [
    unlessDataSource && 'the claim has a dataSource',
    unless && `the class's ${describeCondition(unless)}`,
  ].filter(Boolean);
  return [
    volumeMode && (volumeMode === 'Block' ? ' for a raw block volume' : ' for a file system'),
    when && ` when the class's ${describeCondition(when)}`,
    exceptions.length > 0 && ` unless ${exceptions.join(' or ')}`,
  ]
    .filter(Boolean)
    .join('');
}

function refusalFault(
  claim: KubeObject,
  refusal: Refusal,
  { title, fileDriver }: Driver,
  ofClass: string,
): Fault | undefined {
  const { root, chunk } = claim;
  const code = 'unsupported-access-mode';
  const offer = (fix: Fix): Fix[] => (root.at('status.phase').present ? [] : [fix]);
  if (!refusal.accessModes) {
    const at = root.at('spec.volumeMode');
    const other = refusal.volumeMode === 'Block' ? 'Filesystem' : 'Block';
    const message = `The ${title} driver ${ofClass} makes no ${refusal.volumeMode} volumes, so this claim gets none. Use volumeMode ${other}, or another class.`;
    return {
      code,
      at,
      message,
      blocks: true,
      fixes: () => offer({ title: `Change to ${other}`, edits: setValue(chunk, at, other) }),
    };
  }
  const modes = root.at('spec.accessModes');
  const at = modes.items.find((item) => refusal.accessModes?.includes(item.string ?? ''));
  if (!at) return undefined;
  const hasOnce = modes.strings.includes('ReadWriteOnce');
  const advice = `${hasOnce ? 'Keep ReadWriteOnce alone' : 'Ask for ReadWriteOnce'}, or use ${fileDriver ? `a class of ${fileDriver}` : 'another class'}.`;
  return {
    code,
    at,
    blocks: true,
    message: `The ${title} driver ${ofClass} refuses ${at.string}${limitText(refusal)}, so this claim gets no volume. ${advice}`,
    fixes: () =>
      hasOnce ? [] : offer({ title: 'Change to ReadWriteOnce', edits: replaceValue(chunk, at, 'ReadWriteOnce') }),
  };
}

/** A key that changes a volume is refused for one that is still to be made. A manifest's claim may have one already. */
function modifyOnlyFault(claim: KubeObject, lookup: ObjectLookup): Fault | undefined {
  const at = claim.root.at('spec.volumeAttributesClassName');
  const attributes =
    claim.root.at('status.phase').string === 'Pending'
      ? lookup.findUnique('VolumeAttributesClass', at.string)
      : undefined;
  const parameters = attributes && Parameters.of(attributes);
  const entry = parameters?.entries.find(({ name }) => parameters.known(name)?.facts.modifyOnly);
  if (!attributes || !parameters || !entry) return undefined;
  const message = `This attributes class sets ${quoted(entry.name)}, which ${parameters.who} takes only for a volume that exists. Create the claim without the class.`;
  return {
    code: 'unsupported-by-driver',
    at,
    message,
    blocks: true,
    related: [{ object: attributes, at: entry, message: 'This is refused for a new volume.' }],
  };
}

export function claimFaults(claim: KubeObject, lookup: ObjectLookup): Fault[] {
  const spec = claim.root.get('spec');
  // Most claims ask for what every driver gives, and need no look at the binder.
  const isPlain =
    spec.get('accessModes').strings.every((mode) => !mode.endsWith('Many')) &&
    spec.get('volumeMode').string !== 'Block';
  if (isPlain && !spec.get('volumeAttributesClassName').present) return [];

  const binding = bindingOf(claim, lookup);
  const { storageClass, byDefault } = binding;
  if (binding.outcome !== 'provisioned' || !storageClass) return [];
  const parameters = Parameters.of(storageClass, true, workingDriverName(binding.provisioner));
  const driver = parameters?.driver;
  if (!parameters || !driver) return [];
  const isOnlyALabel =
    parameters.entries.length === 0 &&
    Object.values(parameters.facts?.parameters ?? {}).some(({ required }) => required);

  const ofClass = `of the ${byDefault ? 'default ' : ''}class ${quoted(storageClass.name ?? '')}`;
  const refusals = isOnlyALabel ? [] : (driver.refuses ?? []).filter((refusal) => applies(refusal, claim, parameters));
  const refused = refusals.map((refusal) => refusalFault(claim, refusal, driver, ofClass)).find(Boolean);
  const related = [
    { object: storageClass, at: storageClass.root.get('provisioner'), message: 'The class names this driver.' },
  ];
  return [refused && { ...refused, related }, modifyOnlyFault(claim, lookup)].flatMap((fault) => fault ?? []);
}
