// A PersistentVolume, and the copy of its spec that an attachment can hold inline.
import { moveEntry } from '../../model/edits';
import type { Field } from '../../model/field';
import { quoted } from '../../text/wording';
import { checkAccessModes, renameToStorage } from './claim';
import { conflictingFields, forbiddenField, invalidValue, missingField } from './codes';
import { apiServerCheck, type Validator } from './validator';
import { dnsSubdomain } from './names';
import { checkNodeAffinity } from './selectors';
import { VOLUME_SOURCES } from './volume-sources';

export const MOUNT_OPTIONS_ANNOTATION = 'volume.beta.kubernetes.io/mount-options';
export const splitMountOptions = (text: string): string[] => text.split(',').flatMap((option) => option.trim() || []);
const WITHOUT_MOUNT_OPTIONS = [
  'csi',
  'hostPath',
  'local',
  'portworxVolume',
  'fc',
  'flexVolume',
  'flocker',
  'scaleIO',
  'storageos',
];

const sourcesOf = (spec: Field): Field[] =>
  [...VOLUME_SOURCES.keys()].map((name) => spec.get(name)).filter((source) => source.present);

function checkCommon(spec: Field, validator: Validator): Field[] {
  checkAccessModes(spec.get('accessModes'), validator);
  const sources = sourcesOf(spec);
  for (const source of sources) {
    const [first] = sources;
    // The server forgets to count the sources before flexVolume.
    if (first && source !== first && source.name !== 'flexVolume' && validator.hasNoTemplateBranches) {
      validator.remove(
        conflictingFields,
        source,
        `A volume has one source, and this one has both ${first.name} and ${source.name}.`,
        first,
      );
    } else {
      VOLUME_SOURCES.get(source.name)?.(source, validator);
    }
  }
  return sources;
}

export function checkInlineSpec(spec: Field, validator: Validator): void {
  checkCommon(spec, validator);
  if (spec.get('csi').absent) validator.required(spec.get('csi'), ', since an inline volume is always a CSI volume');
  for (const field of ['capacity', 'claimRef', 'nodeAffinity', 'storageClassName'].map((key) => spec.get(key))) {
    const isSet = field.shape?.kind === 'object' ? field.present : field.entries.length > 0 || Boolean(field.string);
    if (isSet) validator.remove(forbiddenField, field, `An inlineVolumeSpec may not have ${field.name}.`);
  }
  for (const [key, only] of [
    ['persistentVolumeReclaimPolicy', 'Retain'],
    ['volumeMode', 'Filesystem'],
  ] as const) {
    const at = spec.get(key);
    if (!at.string || at.string === only) continue;
    validator.report(invalidValue, {
      at,
      message: `In an inlineVolumeSpec, ${key} can only be ${only}.`,
      fixes: () => [validator.replacement(at, only)],
    });
  }
}

function checkCapacity(capacity: Field, validator: Validator): void {
  validator.positive(capacity.get('storage'));
  for (const other of capacity.entries.filter(({ name, entry }) => name !== 'storage' && !entry?.placeholder)) {
    const message = `A volume's capacity takes only the key storage, not ${quoted(other.name)}.`;
    validator.report(invalidValue, {
      at: other,
      on: 'key',
      message,
      fixes: () => [...renameToStorage(other, validator), validator.removal(other)],
    });
  }
}

function isRootPath(path: string | undefined): boolean {
  let depth = 0;
  for (const part of path?.split('/') ?? [])
    depth = part === '..' ? Math.max(0, depth - 1) : depth + Number(part !== '' && part !== '.');
  return path?.startsWith('/') === true && depth === 0;
}

export const volume = apiServerCheck(['PersistentVolume'], (root, validator) => {
  const spec = root.get('spec');
  const sources = checkCommon(spec, validator);
  if (sources.length === 0 && spec.present && spec.get('csi').absent) {
    validator.report(missingField, {
      at: spec,
      on: 'key',
      message: 'A volume needs a source, such as csi, nfs, local or hostPath.',
    });
  }
  checkCapacity(spec.get('capacity'), validator);
  checkNodeAffinity(spec.get('nodeAffinity'), validator);
  validator.optionalName(spec.get('storageClassName'), dnsSubdomain);
  if (spec.get('local').present && spec.get('nodeAffinity').absent)
    validator.required(spec.get('nodeAffinity'), ' for a local volume, to say which node has it');

  const attributesClass = spec.get('volumeAttributesClassName');
  if (attributesClass.present && validator.releaseKeeps(attributesClass)) {
    validator.required(attributesClass);
    validator.optionalName(attributesClass, dnsSubdomain);
    if (spec.get('csi').absent && sources.length > 0) {
      validator.report(conflictingFields, {
        at: spec.get('csi'),
        on: attributesClass.keySpan,
        message: 'Only a csi volume can have a volumeAttributesClassName.',
        fixes: () => [validator.removal(attributesClass)],
      });
    }
  }

  const policy = spec.get('persistentVolumeReclaimPolicy');
  if (policy.string === 'Recycle' && isRootPath(spec.at('hostPath.path').string))
    validator.invalid(policy, 'must not be Recycle for the hostPath "/", which it would erase', conflictingFields);

  const mountOptions = root.at('metadata.annotations').get(MOUNT_OPTIONS_ANNOTATION);
  if (mountOptions.node && sources[0] && sources.every(({ name }) => WITHOUT_MOUNT_OPTIONS.includes(name))) {
    const options = splitMountOptions(mountOptions.text ?? '');
    const { chunk } = validator.object;
    validator.report(forbiddenField, {
      at: mountOptions,
      on: 'key',
      message: `A ${sources[0].name} volume may not have the mount-options annotation. Use spec.mountOptions.`,
      fixes: () => [
        options.length > 0
          ? {
              title: 'Replace with spec.mountOptions',
              edits: moveEntry(chunk, mountOptions, spec, 'mountOptions', options, true),
            }
          : validator.removal(mountOptions),
      ],
    });
  }
});
