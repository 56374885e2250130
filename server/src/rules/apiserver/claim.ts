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

export function checkAccessModes(modes: Field, demand: Validator): void {
  const known = modes.spec?.values?.map(({ value }) => value) ?? [];
  const others = modes.strings.filter((mode) => mode !== 'ReadWriteOncePod' && known.includes(mode));
  const single = modes.items.find((mode) => mode.string === 'ReadWriteOncePod');
  if (single && others[0] && demand.hasNoTemplateBranches) {
    demand.report(conflictingFields, {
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

function checkRequest(requests: Field, demand: Validator): void {
  const storage = requests.get('storage');
  demand.positive(storage);
  if (storage.node || !storage.absent || requests.empty) return;
  const misspelt = requests.entries.find(({ name }) => name === 'size' || nearest(name, ['storage']));
  if (!misspelt) return demand.required(storage, '', '1Gi');
  const message = `A claim's size goes under the key storage, not ${quoted(misspelt.name)}.`;
  demand.report(missingField, {
    at: storage,
    on: misspelt.keySpan,
    message,
    fixes: () => renameToStorage(misspelt, demand),
  });
}

function checkResourceKeys(resources: Field, demand: Validator): void {
  for (const resource of resources.entries) {
    const { name } = resource;
    demand.key(resource, qualifiedName, 'a resource name');
    if (name === 'storage' || resource.entry?.placeholder || (name.includes('/') && !name.includes('kubernetes.io/')))
      continue;
    const message = `${resources.name} takes the key storage, or a name under your own domain such as example.com/iops, not ${quoted(name)}.`;
    demand.report(invalidValue, { at: resource, on: 'key', message, fixes: () => renameToStorage(resource, demand) });
  }
}

function checkStatus(status: Field, demand: Validator): void {
  const [allocated, states] = [status.get('allocatedResources'), status.get('allocatedResourceStatuses')];
  for (const size of status.get('capacity').entries) demand.notNegative(size);
  if (demand.keeps(allocated)) {
    checkResourceKeys(allocated, demand);
    for (const size of allocated.entries) demand.notNegative(size);
  }
  if (demand.keeps(states)) checkResourceKeys(states, demand);
}

export const claim = apiServerCheck(['PersistentVolumeClaim'], (root, demand) => {
  const spec = root.get('spec');
  const attributesClass = spec.get('volumeAttributesClassName');
  checkAccessModes(spec.get('accessModes'), demand);
  checkRequest(spec.at('resources.requests'), demand);
  checkLabelSelector(spec.get('selector'), demand);
  checkDataSources(spec, demand);
  demand.optionalName(spec.get('storageClassName'), dnsSubdomain);
  if (demand.keeps(attributesClass)) demand.optionalName(attributesClass, dnsSubdomain);
  if (!demand.object.owner) checkStatus(root.get('status'), demand);
});
