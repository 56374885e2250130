import { BETA_CLASS_ANNOTATION } from '../../model/binding-spec';
import { moveEntry, removeEntry, setValue, together, type Edit, type Literal } from '../../model/edits';
import type { Field } from '../../model/field';
import { isLive, type KubeObject } from '../../model/objects';
import { MOUNT_OPTIONS_ANNOTATION, splitMountOptions } from '../apiserver/volume';
import type { Check, Fix, Rule } from '../rule';

const deprecatedAnnotation: Rule = {
  code: 'deprecated-annotation',
  severity: 'warning',
  dependsOnRelease: true,
  summary: 'A beta annotation stands in for a field.',
  description:
    'The `storage-class` annotation has become `spec.storageClassName`, and `mount-options` has become `spec.mountOptions`. Where both are set the annotation wins, which is easy to miss.',
};

const ANNOTATIONS = [
  { key: BETA_CLASS_ANNOTATION, name: 'storageClassName', read: (text: string): Literal => text },
  {
    key: MOUNT_OPTIONS_ANNOTATION,
    name: 'mountOptions',
    read: splitMountOptions,
  },
];

function moveToField({ chunk }: KubeObject, annotation: Field, field: Field, value: Literal): Edit[] | undefined {
  if (field.node || !field.parent) return together(removeEntry(chunk, annotation, true), setValue(chunk, field, value));
  const isAsWritten = typeof value === 'string' && annotation.present;
  return moveEntry(chunk, annotation, field.parent, field.name, isAsWritten ? undefined : value, true);
}

export const betaAnnotations: Check = {
  rules: [deprecatedAnnotation],
  kinds: ['PersistentVolumeClaim', 'PersistentVolume'],
  run(object, { report }) {
    for (const { key, name, read } of ANNOTATIONS) {
      const at = object.root.at('metadata.annotations').get(key);
      const field = object.root.at('spec').get(name);
      if (!at.node || !field.spec) continue;
      const overrides = field.string !== undefined && at.string !== undefined && field.string !== at.string;
      const message = `The annotation ${key} is deprecated${overrides ? `, and it overrides spec.${name}` : ''}. Use spec.${name}.`;
      // The server lets the class of a claim move from the annotation to a field that is unset, but not that of a template.
      const acceptedAsUpdate = !object.owner && !field.present;
      // A patch or a template may set the field where it cannot be seen, and a dump is a record.
      const safe = field.absent && !isLive(object);
      const fixes = (): Fix[] =>
        at.text === undefined
          ? []
          : [
              {
                title: `Replace with spec.${name}`,
                edits: moveToField(object, at, field, read(at.text)),
                safe,
                acceptedAsUpdate,
              },
            ];
      report(deprecatedAnnotation, { at, on: 'key', message, fixes });
    }
  },
};
