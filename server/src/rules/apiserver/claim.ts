import { nearest } from '../../text/spelling';
import { replaceKey } from '../../model/edits';
import type { Field } from '../../model/field';
import type { Fix } from '../rule';
import { quoted } from '../../text/wording';
import { conflictingFields, invalidValue, missingField } from './codes';
import { checkDataSources } from './data-sources';
import { apiServerCheck, type Validator } from './validator';
import { dnsSubdomain, qualifiedName } from './names';
import { checkLabelSelector } from './selectors';

export function checkAccessModes(modes: Field, validator: Validator): void {
  const known = modes.spec?.values?.map(({ value }) => value) ?? [];
  const others = modes.strings.filter((mode) => mode !== 'ReadWriteOncePod' && known.includes(mode));
  const single = modes.items.find((mode) => mode.string === 'ReadWriteOncePod');
  if (single && others[0] && validator.hasNoTemplateBranches) {
    validator.report(conflictingFields, {
      at: single,
      message: `ReadWriteOncePod must be the only access mode, and ${others[0]} is listed too.`,
    });
  }
}

export function renameToStorage(field: Field, { object }: Validator): Fix[] {
  if (field.parent?.get('storage').node) return [];
  return [
    {
      title: 'Change to storage',
      edits: replaceKey(object.chunk, field, 'storage'),
      safe: field.name.toLowerCase() === 'storage',
    },
  ];
}

function checkRequest(requests: Field, validator: Validator): void {
  const storage = requests.get('storage');
  validator.positive(storage);
  if (storage.node || !storage.absent || requests.empty) return;
  const misspelt = requests.entries.find(({ name }) => name === 'size' || nearest(name, ['storage']));
  if (!misspelt) return validator.required(storage, '', '1Gi');
  const message = `A claim's size goes under the key storage, not ${quoted(misspelt.name)}.`;
  validator.report(missingField, {
    at: storage,
    on: misspelt.keySpan,
    message,
    fixes: () => renameToStorage(misspelt, validator),
  });
}

function checkResourceKeys(resources: Field, validator: Validator): void {
  for (const resource of resources.entries) {
    const { name } = resource;
    validator.key(resource, qualifiedName, 'a resource name');
    if (name === 'storage' || resource.entry?.placeholder || (name.includes('/') && !name.includes('kubernetes.io/')))
      continue;
    const message = `${resources.name} takes the key storage, or a name under your own domain such as example.com/iops, not ${quoted(name)}.`;
    validator.report(invalidValue, {
      at: resource,
      on: 'key',
      message,
      fixes: () => renameToStorage(resource, validator),
    });
  }
}

function checkStatus(status: Field, validator: Validator): void {
  const allocated = status.get('allocatedResources');
  const states = status.get('allocatedResourceStatuses');
  for (const size of status.get('capacity').entries) validator.notNegative(size);
  if (validator.releaseKeeps(allocated)) {
    checkResourceKeys(allocated, validator);
    for (const size of allocated.entries) validator.notNegative(size);
  }
  if (validator.releaseKeeps(states)) checkResourceKeys(states, validator);
}

export const claim = apiServerCheck(['PersistentVolumeClaim'], (root, validator) => {
  const spec = root.get('spec');
  const attributesClass = spec.get('volumeAttributesClassName');
  checkAccessModes(spec.get('accessModes'), validator);
  checkRequest(spec.at('resources.requests'), validator);
  checkLabelSelector(spec.get('selector'), validator);
  checkDataSources(spec, validator);
  validator.optionalName(spec.get('storageClassName'), dnsSubdomain);
  if (validator.releaseKeeps(attributesClass)) validator.optionalName(attributesClass, dnsSubdomain);
  if (!validator.object.owner) checkStatus(root.get('status'), validator);
});
