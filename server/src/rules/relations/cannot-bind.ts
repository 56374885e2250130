// Claims that stay Pending because no volume fits and none will be provisioned.
import { removeEntry, setValue } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import {
  bindingOf,
  NO_PROVISIONER,
  volumeOf,
  type Binding,
  type NoProvisionReason,
} from '../../cluster/binding/binder';
import type { FailedCheck } from '../../cluster/binding/checks';
import { MAX_CANDIDATES, MAX_SELECTOR_MISSES } from '../../cluster/binding/volume-index';
import { annotation, classField, provisionerAnnotation, volumeTerms } from '../../model/binding-spec';
import { CLAIM, CLAIMS_BY_CLASS, CLAIMS_BY_VOLUME, defaultMarkOf, VOLUMES_BY_CLASS } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { Fix, RelationCheck, FindingInput, Rule } from '../rule';
import { quoted } from '../../text/wording';

const claimCannotBind: Rule = {
  code: 'claim-cannot-bind',
  blocksBinding: 'no volume fits it',
  severity: 'warning',
  summary: 'No volume will be provisioned for a claim, and none of the known volumes fits it.',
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
    'here and no known volume fits. It is a warning where the files hold just one volume of that class, which no other claim gets. For a volume without a class, write `storageClassName: ""`.',
};

const selectorBlocksProvisioning: Rule = {
  code: 'selector-blocks-provisioning',
  blocksBinding: 'its selector stops provisioning',
  severity: 'warning',
  summary: 'A claim of a CSI class has a selector.',
  description:
    'CSI provisioners refuse every claim with a `selector`, so it stays Pending until a matching volume exists. Remove the selector, or supply the volume.',
};

const bindingNotChecked: Rule = {
  code: 'binding-not-checked',
  severity: 'info',
  summary: "A claim has more candidate volumes than Kubestow's limit.",
  description: `Kubestow tries at most ${MAX_SELECTOR_MISSES} volumes against a selector, and ${MAX_CANDIDATES} that are reserved for one claim or hold unknown values. None of those fits, and the rest were not tried.`,
};

type Blocked = Extract<Binding, { outcome: 'blocked' }>;

// Before this release the server drops the attributes class of claims and volumes alike, unless a gate is on.
const ATTRIBUTES_KEPT_SINCE = 34;

const NO_PROVISION_TEXTS: Readonly<Record<Exclude<NoProvisionReason, 'volume-name'>, (className: string) => string>> = {
  'no-class': () => 'it asks for no storage class, so no volume will be provisioned',
  'no-provisioner': (className) => `its class ${className} uses ${NO_PROVISIONER}, so no volume will be provisioned`,
  selector: (className) => `the provisioner of its class ${className} refuses claims with a selector`,
};

function messageOf(claim: KubeObject, { volume, failures, obstacle, storageClass, byDefault }: Blocked): string {
  const name = quoted(volume.name ?? '');
  const className = quoted(storageClass?.name ?? classField(claim).string ?? '');
  const reasons = failures.map(({ text }) => text).join('; ');
  const blamesDefault = byDefault && failures.some(({ check }) => check === 'class');
  const remedy = `Write storageClassName: ${quoted(volumeTerms(volume).className ?? '')}.`;
  const note = blamesDefault ? ` The claim names no class, so it gets the default, ${className}. ${remedy}` : '';
  if (obstacle === 'volume-name')
    return `This claim cannot bind to the volume ${name} that it names: ${reasons}.${note}`;
  if (obstacle)
    return `This claim cannot bind: ${NO_PROVISION_TEXTS[obstacle](className)}. The nearest volume is ${name}: ${reasons}.${note}`;
  if (byDefault) return `This claim names no class, so it will not bind to the volume ${name} if ${reasons}. ${remedy}`;
  return `Unless the cluster has a class ${className} that provisions volumes, this claim stays Pending. The nearest volume is ${name}: ${reasons}.`;
}

/** Each brings the claim into line with the volume. Which of the two is wrong is the author's call, so none is safe. */
function fixFor(claim: KubeObject, volume: KubeObject, { check, onClaim }: FailedCheck): Fix[] {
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
      message: 'This provisions no volume for the claim.',
    });
  }
  // The spec of a claim that exists cannot be changed.
  const exists = claim.root.at('status.phase').present;
  const fixes = (): Fix[] => (exists ? [] : failures.flatMap((failure) => fixFor(claim, volume, failure)));
  return { at: written ?? claim.root.get('spec'), message: messageOf(claim, blocked), related, fixes };
}

/** The claim's class is defined nowhere and has one volume, which is written by hand and serves no other claim. */
function isOnlyVolumeMissed(claim: KubeObject, { volume, byDefault }: Blocked, lookup: ObjectLookup): boolean {
  const className = classField(claim).string;
  if (byDefault || !className || annotation(volume, 'pv.kubernetes.io/provisioned-by').present) return false;
  const [only, another] = lookup.findNearest(VOLUMES_BY_CLASS, className);
  if (only !== volume || another) return false;
  const reservedFor = volume.root.at('spec.claimRef.name');
  if (reservedFor.present) return reservedFor.string === claim.name;
  const around = lookup.lookupFrom(volume);
  const claims = around.findNearest(CLAIMS_BY_CLASS, className);
  // One volume for many claims means that their class provisions the rest.
  return (
    claims.length <= MAX_CANDIDATES &&
    around.findNearest(CLAIMS_BY_VOLUME, volume.name ?? '').length === 0 &&
    claims.every((other) => volumeOf(bindingOf(other, lookup)) !== volume)
  );
}

export const cannotBind: RelationCheck = {
  rules: [claimCannotBind, claimMayNotBind, selectorBlocksProvisioning, bindingNotChecked],
  kinds: [CLAIM],
  run(claim, { lookup, release, storageClasses, report }) {
    const binding = bindingOf(claim, lookup);
    if (binding.outcome === 'blocked') {
      const failures = binding.failures.filter(
        ({ check }) => check !== 'attributesClass' || release >= ATTRIBUTES_KEPT_SINCE,
      );
      if (failures.length === 0) return;
      const finding = reportOf(claim, { ...binding, failures });
      if (binding.obstacle) return report(claimCannotBind, finding);
      if (provisionerAnnotation(claim).present) return;
      const isInCluster = storageClasses?.includes(classField(claim).string ?? '');
      const isLikely = !isInCluster && isOnlyVolumeMissed(claim, binding, lookup);
      report(claimMayNotBind, isLikely ? { ...finding, severity: 'warning' } : finding);
    } else if (binding.outcome === 'unknown' && binding.isPastLimit) {
      const message =
        "This claim has more candidate volumes than Kubestow's limit, so whether it binds is not checked.";
      report(bindingNotChecked, { at: claim.root.get('spec'), message });
    } else if (binding.outcome === 'needs-volume' && binding.obstacle === 'selector' && binding.storageClass) {
      const { storageClass } = binding;
      const selector = claim.root.at('spec.selector');
      const provisioner = storageClass.root.get('provisioner');
      report(selectorBlocksProvisioning, {
        at: selector,
        on: 'key',
        message: `${quoted(provisioner.string ?? '')} provisions no volume for a claim with a selector, and no known volume matches it. Remove the selector, or supply a volume.`,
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
