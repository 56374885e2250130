// A claim's dataSource and dataSourceRef, which the server prunes and mirrors before it validates them.
import { isDataSource } from '../../catalog/kinds';
import { setValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { Fix } from '../rule';
import { quoted } from '../../text/wording';
import { conflictingFields, invalidValue } from './codes';
import type { Validator } from './validator';
import { droppedField } from './lifetimes';
import { dnsLabel, dnsSubdomain } from './names';

const SNAPSHOT_GROUP = 'snapshot.storage.k8s.io';

function groupFix(source: Field, { object }: Validator): Fix[] {
  if (source.get('kind').string !== 'VolumeSnapshot') return [];
  return [
    {
      title: `Set apiGroup to ${SNAPSHOT_GROUP}`,
      edits: setValue(object.chunk, source.get('apiGroup'), SNAPSHOT_GROUP),
      preferred: true,
    },
  ];
}

function checkSource(source: Field, validator: Validator): void {
  const group = source.get('apiGroup');
  const kind = source.get('kind');
  validator.required(source.get('name'));
  validator.required(kind);
  if (validator.release >= 29) validator.optionalName(group, dnsSubdomain);
  if (group.empty && kind.string && kind.string !== 'PersistentVolumeClaim' && validator.release >= 22) {
    const advice =
      kind.string === 'VolumeSnapshot' ? `Add apiGroup: ${SNAPSHOT_GROUP}.` : 'Add the apiGroup of that kind.';
    const message = `Without an apiGroup, the kind of ${source.name} must be PersistentVolumeClaim, not ${quoted(kind.string)}. ${advice}`;
    validator.report(invalidValue, { at: source, on: kind.span, message, fixes: () => groupFix(source, validator) });
  }
}

/** Whether a lone dataSource survives; undefined where that cannot be known. */
function isKept(source: Field): boolean | undefined {
  const group = source.get('apiGroup').text;
  const kind = source.get('kind').text;
  if (group === undefined || kind === undefined) return undefined;
  return isDataSource(kind, group);
}

function reportDroppedSource(source: Field, validator: Validator): void {
  const advice =
    source.get('kind').string === 'VolumeSnapshot'
      ? `A snapshot needs apiGroup: ${SNAPSHOT_GROUP}.`
      : 'It takes a PersistentVolumeClaim with no apiGroup, or a VolumeSnapshot; other kinds go in dataSourceRef.';
  const message = `The server silently drops this dataSource, so the volume starts empty. ${advice}`;
  validator.report(droppedField, { at: source, on: 'key', message, fixes: () => groupFix(source, validator) });
}

function differ(source: Field, reference: Field): boolean {
  // An unset group and an empty one count as different here.
  const read = (field: Field): string | null | undefined =>
    field.name === 'apiGroup' && field.absent ? null : field.text;
  return ['apiGroup', 'kind', 'name'].some((key) => {
    const first = read(source.get(key));
    const second = read(reference.get(key));
    return first !== undefined && second !== undefined && first !== second;
  });
}

export function checkDataSources(spec: Field, validator: Validator): void {
  const source = spec.get('dataSource');
  const reference = spec.get('dataSourceRef');
  // A template is validated as written; only a real claim is pruned first.
  const isTemplate = validator.object.owner !== undefined && !validator.validationDeferred;
  const namespace = reference.get('namespace');
  const isReferenceDropped = !isTemplate && (!validator.releaseKeeps(reference) || Boolean(namespace.string));
  const hasReference = reference.present && !isReferenceDropped;
  if (namespace.isPlaceholder) return;

  if (hasReference) {
    checkSource(reference, validator);
    validator.optionalName(namespace, dnsLabel);
  }
  if (!source.present) return;
  const kept = isTemplate || hasReference || (reference.partial && !reference.present ? undefined : isKept(source));
  if (kept) checkSource(source, validator);
  else if (kept === false) reportDroppedSource(source, validator);

  if (!hasReference || !validator.hasNoTemplateBranches) return;
  if (namespace.string) {
    validator.remove(conflictingFields, source, 'dataSource must be left out when dataSourceRef has a namespace.');
  } else if (differ(source, reference)) {
    validator.remove(
      conflictingFields,
      source,
      'dataSource and dataSourceRef must be the same when both are set. One is enough: the server fills in the other.',
      reference,
    );
  }
}
