// The entries of a pod's `volumes`, as the server validates them.
import { moveEntry, replaceKey } from '../../model/edits';
import type { Field } from '../../model/field';
import { isMergeDirective } from '../../model/objects';
import { nearest } from '../../text/spelling';
import { quoted } from '../../text/wording';
import { conflictingFields, invalidName, invalidValue } from './codes';
import { checkQuantity } from './formats';
import { dnsLabel, dnsSubdomain, driverName } from './names';
import { unknownField } from './stray-keys';
import type { Validator } from './validator';

/** In the order in which the server counts them, which decides the one that it blames as a second source. */
const SOURCES = (
  'emptyDir hostPath gitRepo gcePersistentDisk awsElasticBlockStore secret nfs iscsi glusterfs flocker ' +
  'persistentVolumeClaim rbd cinder cephfs quobyte downwardAPI fc flexVolume configMap azureFile vsphereVolume ' +
  'photonPersistentDisk portworxVolume azureDisk storageos projected scaleIO csi ephemeral image'
).split(' ');

export const sourcesOf = (volume: Field): Field[] =>
  SOURCES.map((name) => volume.get(name)).filter(({ present }) => present);

/** A later release may add any key, so only one that is close to a known key counts as unknown. */
export function checkSpelling(parent: Field, keys: readonly string[], validator: Validator): void {
  for (const stray of parent.entries) {
    const isKnown = keys.includes(stray.name) || stray.entry?.placeholder || isMergeDirective(stray.name);
    const meant = isKnown ? undefined : nearest(stray.name, keys);
    if (!meant) continue;
    validator.report(unknownField, {
      at: stray,
      on: 'key',
      message: `${parent.path} has no field ${quoted(stray.name)}. Did you mean ${meant}?`,
      explainsMissingPath: parent.get(meant).path,
      fixes: () => [
        { title: `Change to ${meant}`, edits: replaceKey(validator.object.chunk, stray, meant), preferred: true },
      ],
    });
  }
}

/** What the server refuses as it decodes, and so also in a volume that a claim template replaces. */
export function checkDecoding(volume: Field, validator: Validator): void {
  const source = volume.get('persistentVolumeClaim');
  const stray = volume.get('claimName');
  checkSpelling(source, ['claimName', 'readOnly'], validator);
  checkSpelling(volume, ['name', ...SOURCES], validator);
  const limit = volume.at('emptyDir.sizeLimit');
  if (limit.quantityText !== undefined) checkQuantity(limit, limit.quantityText, false, validator);
  if (!stray.node) return;
  validator.report(unknownField, {
    at: stray,
    on: 'key',
    message: `${volume.path} has no field "claimName". It belongs under persistentVolumeClaim.`,
    explainsMissingPath: source.path,
    fixes: () => [
      {
        title: 'Move claimName under persistentVolumeClaim',
        edits: moveEntry(validator.object.chunk, stray, source),
        preferred: true,
      },
    ],
  });
}

function checkSource(source: Field, validator: Validator): void {
  const path = source.get('path');
  if (source.name === 'ephemeral' && source.get('volumeClaimTemplate').absent)
    validator.required(source.get('volumeClaimTemplate'));
  if (source.name === 'hostPath' || source.name === 'nfs') validator.required(path);
  if (source.name === 'hostPath') validator.noBacksteps(path);
  if (source.name === 'nfs') {
    validator.required(source.get('server'));
    if (path.string && !path.string.startsWith('/')) validator.invalid(path, 'must be absolute: start it with "/"');
  }
  if (source.name === 'csi') {
    validator.required(source.get('driver'));
    validator.optionalName(source.get('driver'), driverName);
  }
  if (source.name === 'persistentVolumeClaim') validator.required(source.get('claimName'));
  if (source.name === 'emptyDir') validator.notNegative(source.get('sizeLimit'));
}

/** A Pod's ephemeral volume becomes a claim that is named after both. */
function checkEphemeralNames(volumes: readonly Field[], podName: string, validator: Validator): void {
  const created = new Set<string>();
  for (const name of volumes.filter((volume) => volume.get('ephemeral').present).map((volume) => volume.get('name'))) {
    if (!name.string || dnsSubdomain(podName)) continue;
    const claimName = `${podName}-${name.string}`;
    const problem = dnsSubdomain(claimName);
    if (problem)
      validator.report(invalidName, {
        at: name,
        message: `This volume's claim would be named ${quoted(claimName)}: ${problem}.`,
      });
    created.add(claimName);
  }
  for (const at of volumes.map((volume) => volume.at('persistentVolumeClaim.claimName'))) {
    if (!created.has(at.string ?? '') || !validator.hasNoTemplateBranches) continue;
    const message = `${quoted(at.string ?? '')} is the claim of one of this pod's ephemeral volumes. Mount that volume instead.`;
    validator.report(invalidValue, { at, message });
  }
}

export function checkVolumes(volumes: readonly Field[], validator: Validator): void {
  for (const volume of volumes) {
    validator.required(volume.get('name'));
    validator.optionalName(volume.get('name'), dnsLabel);
    const [first, ...others] = sourcesOf(volume);
    if (first) checkSource(first, validator);
    for (const at of first && validator.hasNoTemplateBranches ? others : []) {
      const message = `A volume has one source, and this one has both ${first?.name} and ${at.name}. Keep one.`;
      validator.report(conflictingFields, { at, on: 'key', message });
    }
  }
  const names = volumes.map((volume) => volume.get('name')).filter(({ string }) => string);
  validator.unique(names, 'volume');
  const { kind, name } = validator.object;
  if (kind === 'Pod' && name) checkEphemeralNames(volumes, name, validator);
}
