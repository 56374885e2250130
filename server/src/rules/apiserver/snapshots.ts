// The rules that the snapshot and group snapshot CRDs add to their schemas.
import type { Field } from '../../model/field';
import { listed } from '../../text/wording';
import { forbiddenField } from './codes';
import { apiServerCheck, type Validator } from './validator';

const VERSION_WITHOUT_RULES = 'snapshot.storage.k8s.io/v1beta1';

function checkRequest(spec: Field, sources: [string, string], classKey: string, validator: Validator): void {
  if (validator.object.apiVersion === VERSION_WITHOUT_RULES) return;
  validator.exactlyOne(spec.get('source'), sources);
  if (spec.get(classKey).present) validator.required(spec.get(classKey), '. Leave it out to use the default class');
}

function checkContent(spec: Field, sources: [string, string], referenceKey: string, validator: Validator): void {
  if (validator.object.apiVersion === VERSION_WITHOUT_RULES) return;
  validator.exactlyOne(spec.get('source'), sources);
  const reference = spec.get(referenceKey);
  for (const part of [reference.get('name'), reference.get('namespace')]) {
    if (reference.present && part.absent) validator.required(part);
  }
}

function checkFieldsOfOtherVersions(parent: Field, validator: Validator): void {
  const { apiVersion = '', kindSpec } = validator.object;
  if (!kindSpec?.versions.some((version) => version.apiVersion === apiVersion)) return;
  for (const field of parent.entries) {
    const versions = field.spec?.apiVersions;
    if (!versions || versions.includes(apiVersion)) continue;
    const message = `${apiVersion} has no ${field.path}. It is a field of ${listed(versions, 'and')}.`;
    validator.remove(forbiddenField, field, message);
  }
}

/** A custom resource's null fields are dropped, but a null item of a list is refused. */
function checkListItems(parent: Field, validator: Validator): void {
  for (const field of parent.children) {
    if (!field.shape) continue;
    if (parent.shape?.kind === 'list' && field.absent) validator.invalid(field, 'is empty. Fill it in, or remove it');
    else checkListItems(field, validator);
  }
}

export const snapshot = apiServerCheck(['VolumeSnapshot', 'VolumeGroupSnapshot'], (root, validator) => {
  const spec = root.get('spec');
  if (validator.object.kind === 'VolumeSnapshot') {
    checkRequest(
      spec,
      ['persistentVolumeClaimName', 'volumeSnapshotContentName'],
      'volumeSnapshotClassName',
      validator,
    );
  } else {
    checkRequest(spec, ['selector', 'volumeGroupSnapshotContentName'], 'volumeGroupSnapshotClassName', validator);
    checkListItems(spec, validator);
  }
});

export const snapshotContent = apiServerCheck(
  ['VolumeSnapshotContent', 'VolumeGroupSnapshotContent'],
  (root, validator) => {
    const spec = root.get('spec');
    if (validator.object.kind === 'VolumeSnapshotContent') {
      validator.between(root.at('status.restoreSize'), 0);
      checkContent(spec, ['volumeHandle', 'snapshotHandle'], 'volumeSnapshotRef', validator);
    } else {
      checkContent(spec, ['volumeHandles', 'groupSnapshotHandles'], 'volumeGroupSnapshotRef', validator);
      checkFieldsOfOtherVersions(root.get('status'), validator);
      for (const part of [spec, root.get('status')]) checkListItems(part, validator);
    }
  },
);
