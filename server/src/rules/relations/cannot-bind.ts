// Claims that stay Pending because no volume fits and none will be made.
import { removeEntry, setValue } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import { bindingOf, NO_PROVISIONER, type Binding, type NoProvisionReason } from '../../cluster/binding/binder';
import type { Failure } from '../../cluster/binding/checks';
import { classField, volumeTerms } from '../../model/binding-spec';
import { CLAIM, defaultMarkOf } from '../../workspace/keys';
import type { Fix, RelationCheck, FindingInput, Rule } from '../rule';
import { quoted } from '../../text/wording';

const claimCannotBind: Rule = {
  code: 'claim-cannot-bind',
  blocksBinding: 'no volume fits it',
  severity: 'warning',
  summary: 'No volume will be made for a claim, and none of the known volumes fits it.',
  description:
    'The claim stays Pending. The message names the nearest volume and each check that it fails. A volume must be big enough, offer every ' +
    'access mode, and have the same volume mode, attributes class and storage class; `volumeName` skips the selector, and a `claimRef` ' +
    'skips the selector and the class. A claim that names no class gets the default one.',
};

const claimMayNotBind: Rule = {
  code: 'claim-may-not-bind',
  severity: 'hint',
  summary: 'Whether a claim gets its volume depends on a class that is not in the workspace.',
  description:
    "Either the claim leaves its class to the cluster's default, which the volume that it names must then have, or its class is unknown " +
    'here and no known volume fits. For a volume without a class, write `storageClassName: ""`.',
};

const selectorBlocksProvisioning: Rule = {
  code: 'selector-blocks-provisioning',
  blocksBinding: 'its selector stops provisioning',
  severity: 'warning',
  summary: 'A claim of a CSI class has a selector.',
  description:
    'CSI provisioners refuse every claim with a `selector`, so it stays Pending until a matching volume exists. Remove the selector, or supply the volume.',
};

type Blocked = Extract<Binding, { outcome: 'blocked' }>;

// Before this release the server drops the attributes class of claims and volumes alike, unless a gate is on.
const ATTRIBUTES_KEPT_SINCE = 34;

const OBSTACLES: Readonly<Record<Exclude<NoProvisionReason, 'volume-name'>, (className: string) => string>> = {
  'no-class': () => 'it asks for no storage class, so no volume will be made',
  'no-provisioner': (className) => `its class ${className} uses ${NO_PROVISIONER}, so no volume will be made`,
  selector: (className) => `the provisioner of its class ${className} refuses claims with a selector`,
};

function messageOf(claim: KubeObject, { volume, failures, obstacle, storageClass, byDefault }: Blocked): string {
  const [name, className] = [quoted(volume.name ?? ''), quoted(storageClass?.name ?? classField(claim).string ?? '')];
  const reasons = failures.map(({ text }) => text).join('; ');
  const blamesDefault = byDefault && failures.some(({ check }) => check === 'class');
  const remedy = `Write storageClassName: ${quoted(volumeTerms(volume).className ?? '')}.`;
  const note = blamesDefault ? ` The claim names no class, so it gets the default, ${className}. ${remedy}` : '';
  if (obstacle === 'volume-name')
    return `This claim cannot bind to the volume ${name} that it names: ${reasons}.${note}`;
  if (obstacle)
    return `This claim cannot bind: ${OBSTACLES[obstacle](className)}. The nearest volume is ${name}: ${reasons}.${note}`;
  if (byDefault) return `This claim names no class, so it will not bind to the volume ${name} if ${reasons}. ${remedy}`;
  return `Unless the cluster has a class ${className} that makes volumes, this claim stays Pending. The nearest volume is ${name}: ${reasons}.`;
}

/** Each brings the claim into line with the volume. Which of the two is wrong is the author's call, so none is safe. */
function fixFor(claim: KubeObject, volume: KubeObject, { check, onClaim }: Failure): Fix[] {
  const { chunk } = claim;
  const { size, modes = [], volumeMode = '', attributesClass, className = '' } = volumeTerms(volume);
  const set = (title: string, value: string, field = onClaim): Fix[] => [
    { title, edits: setValue(chunk, field, value) },
  ];
  const [onlyMode, ...otherModes] = onClaim.items;
  if (check === 'size' && size) return set(`Request ${size.text}, the volume's capacity`, size.text);
  if (check === 'volumeMode') return set(`Set volumeMode to ${volumeMode}`, volumeMode);
  if (check === 'class') return set(`Set the storage class to ${quoted(className)}`, className, classField(claim));
  if (check === 'accessModes' && onlyMode && otherModes.length === 0)
    return modes.flatMap((mode) => set(`Ask for ${mode}`, mode, onlyMode));
  if (check === 'attributesClass' && attributesClass)
    return set(`Set the attributes class to ${quoted(attributesClass)}`, attributesClass);
  return check === 'attributesClass' || check === 'selector'
    ? [{ title: `Remove ${onClaim.name}`, edits: removeEntry(chunk, onClaim) }]
    : [];
}

function reportOf(claim: KubeObject, blocked: Blocked): FindingInput {
  const { volume, failures, storageClass, byDefault, obstacle } = blocked;
  const written = [...failures.map(({ onClaim }) => onClaim), claim.root.at('spec.volumeName'), classField(claim)].find(
    (field) => field.present,
  );
  const related = failures.map(({ onVolume, text }) => ({
    object: volume,
    at: onVolume,
    message: `Volume ${quoted(volume.name ?? '')}: ${text}.`,
  }));
  const mark = storageClass && byDefault ? defaultMarkOf(storageClass) : undefined;
  if (storageClass && mark)
    related.push({ object: storageClass, at: mark, message: 'This makes the class the default.' });
  if (storageClass && (obstacle === 'no-provisioner' || obstacle === 'selector')) {
    related.push({
      object: storageClass,
      at: storageClass.root.get('provisioner'),
      message: 'This makes no volume for the claim.',
    });
  }
  // The spec of a claim that exists cannot be changed.
  const exists = claim.root.at('status.phase').present;
  const fixes = (): Fix[] => (exists ? [] : failures.flatMap((failure) => fixFor(claim, volume, failure)));
  return { at: written ?? claim.root.get('spec'), message: messageOf(claim, blocked), related, fixes };
}

export const cannotBind: RelationCheck = {
  rules: [claimCannotBind, claimMayNotBind, selectorBlocksProvisioning],
  kinds: [CLAIM],
  run(claim, { lookup, release, report }) {
    const binding = bindingOf(claim, lookup);
    if (binding.outcome === 'blocked') {
      const failures = binding.failures.filter(
        ({ check }) => check !== 'attributesClass' || release >= ATTRIBUTES_KEPT_SINCE,
      );
      if (failures.length > 0)
        report(binding.obstacle ? claimCannotBind : claimMayNotBind, reportOf(claim, { ...binding, failures }));
    } else if (binding.outcome === 'needs-volume' && binding.obstacle === 'selector' && binding.storageClass) {
      const { storageClass } = binding;
      const [selector, provisioner] = [claim.root.at('spec.selector'), storageClass.root.get('provisioner')];
      report(selectorBlocksProvisioning, {
        at: selector,
        on: 'key',
        message: `${quoted(provisioner.string ?? '')} makes no volume for a claim with a selector, and no known volume matches it. Remove the selector, or supply a volume.`,
        related: [
          {
            object: storageClass,
            at: provisioner,
            message: `The class ${quoted(storageClass.name ?? '')} uses this CSI driver.`,
          },
        ],
        fixes: () => [{ title: 'Remove selector', edits: removeEntry(claim.chunk, selector) }],
      });
    }
  },
};
