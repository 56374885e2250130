// Fields that the targeted release does not have, or accepts and drops.
import { existsIn, releaseName } from '../../catalog/releases';
import type { FieldSpec } from '../../catalog/structure';
import { moveEntry, removeEntry, type Edit } from '../../model/edits';
import type { Field } from '../../model/field';
import { isLive } from '../../model/objects';
import type { Fix, Rule } from '../rule';
import type { Validator } from './validator';

export const unavailableField: Rule = {
  code: 'unavailable-field',
  severity: 'error',
  dependsOnRelease: true,
  summary: 'The targeted release does not have this field.',
  description:
    'The message says when the field came or went, and what replaced it. If your cluster runs another release, set `kubestow.kubernetesVersion` or `--kubernetes-version`.',
};

export const droppedField: Rule = {
  code: 'dropped-field',
  severity: 'warning',
  dependsOnRelease: true,
  summary: 'The server accepts this field and throws it away.',
  description:
    'Either its feature gate is off by default in the targeted release, or it is a `dataSource` that is neither a claim nor a snapshot. The object is created without it and nothing says so. If your cluster has the gate on, silence this rule. An object exported from a cluster is not flagged for a gate.',
};

function rewriteResizeStatus(field: Field, { object: { chunk }, release }: Validator): Edit[] | undefined {
  const statuses = field.parent?.get('allocatedResourceStatuses');
  const renamed = field.text?.replace('Expansion', 'Resize');
  const known = statuses?.spec?.values?.find(({ value }) => value === renamed);
  if (!statuses?.parent || renamed === '' || statuses.get('storage').present) return removeEntry(chunk, field);
  const state = known && (existsIn(known, release) ? known.value : (known.replacedBy ?? known.value));
  if (!state) return undefined;
  return statuses.node
    ? moveEntry(chunk, field, statuses, 'storage', state)
    : moveEntry(chunk, field, statuses.parent, statuses.name, { storage: state });
}

export function reportUnavailable(field: Field, spec: FieldSpec, validator: Validator): void {
  const { release } = validator;
  const successor = spec.replacedBy && release > spec.until ? spec.replacedBy : undefined;
  const message =
    release < spec.since
      ? `${spec.name} arrives in Kubernetes ${releaseName(spec.since)}, and the target is ${releaseName(release)}.`
      : `${spec.name} was removed in Kubernetes ${releaseName(spec.until + 1)}${successor ? ` and replaced by ${successor}` : ', and nothing replaced it'}.`;
  const fixes = (): Fix[] => [
    successor
      ? validator.fromRelease(spec.until + 1, {
          title: `Rewrite as ${successor}`,
          edits: rewriteResizeStatus(field, validator),
          safe: true,
        })
      : validator.removal(field),
  ];
  validator.report(unavailableField, { at: field, on: 'key', message, fixes });
}

export function reportDropped(field: Field, spec: FieldSpec, validator: Validator): void {
  const { object, release } = validator;
  // Before 1.31 the server forgets to prune this one.
  const survives = spec.id === 'PersistentVolumeSpec.volumeAttributesClassName' && release < 31;
  if (isLive(object.owner ?? object) || survives || !field.present || field.empty) return;
  const lost = spec.id === 'TypedObjectReference.namespace' ? 'a whole dataSourceRef that has a namespace' : spec.name;
  const unless = spec.gate ? `, unless the feature gate ${spec.gate} is on` : '';
  const later = spec.keptSince < spec.until ? ` It is kept by default from ${releaseName(spec.keptSince)}.` : '';
  const message = `Kubernetes ${releaseName(release)} silently drops ${lost}${unless}.${later}`;
  validator.report(droppedField, { at: field, on: 'key', message });
}
