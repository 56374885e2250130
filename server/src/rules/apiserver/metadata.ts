import type { Field } from '../../model/field';
import { toJson } from '../../syntax/nodes';
import { quoted } from '../../text/wording';
import { conflictingFields, forbiddenField, invalidName } from './codes';
import { apiServerCheck, type Validator } from './validator';
import { dnsLabel, dnsSubdomain, labelValue, qualifiedName, qualifiedNameInAnyCase, type NameForm } from './names';

export const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];

export function checkLabels(labels: Field, validator: Validator): void {
  for (const label of labels.entries) {
    validator.key(label, qualifiedName, 'a label key');
    validator.name(label, labelValue, 'a label value');
  }
}

function checkLabelsAndAnnotations(metadata: Field, validator: Validator): void {
  checkLabels(metadata.get('labels'), validator);
  const annotations = metadata.get('annotations');
  for (const annotation of annotations.entries) validator.key(annotation, qualifiedNameInAnyCase, 'an annotation key');
  validator.atMostBytesInAll(annotations, 256 * 1024);
}

// The server tests a prefix with its last two characters swapped for a letter, if it ends in a dash.
const namePrefix: NameForm = (text) =>
  dnsSubdomain(text.length > 1 && text.endsWith('-') ? `${text.slice(0, -2)}a` : text);

function checkName(metadata: Field, validator: Validator): void {
  // The name of a patch in a kustomization only selects, or is ignored. One that renames is validated as it is built.
  if (validator.object.chunk.context.patch) return;
  const name = metadata.get('name');
  const prefix = metadata.get('generateName');
  if (prefix.empty) validator.required(name, ', unless generateName is set');
  validator.optionalName(name, dnsSubdomain);
  validator.optionalName(prefix, namePrefix);
  const fault =
    name.empty && prefix.string && !namePrefix(prefix.string) && dnsSubdomain(`${prefix.string.slice(0, 58)}x`);
  if (fault)
    validator.report(invalidName, {
      at: name,
      on: prefix.span,
      message: `A name made from this generateName is not valid: ${fault}.`,
    });
  if (validator.object.kindSpec?.namespaced) validator.optionalName(metadata.get('namespace'), dnsLabel);
}

function checkFinalizers(finalizers: Field, validator: Validator): void {
  for (const finalizer of finalizers.items) {
    validator.name(finalizer, qualifiedName, 'a finalizer');
    const name = finalizer.string;
    if (name && !name.includes('/') && !STANDARD_FINALIZERS.includes(name) && !validator.object.kindSpec?.custom) {
      validator.report(invalidName, {
        at: finalizer,
        message: `The finalizer ${quoted(name)} needs a domain in front, as in example.com/cleanup.`,
      });
    }
  }
  if (
    finalizers.strings.includes('orphan') &&
    finalizers.strings.includes('foregroundDeletion') &&
    validator.hasNoTemplateBranches
  ) {
    validator.report(conflictingFields, {
      at: finalizers,
      message: 'The finalizers orphan and foregroundDeletion exclude each other.',
    });
  }
}

/** The server merges owners that are the same in every field before it validates them. */
export function splitRepeatedOwners(owners: Field): { distinct: Field[]; repeated: Field[] } {
  const seen = new Set<string>();
  const result = { distinct: [] as Field[], repeated: [] as Field[] };
  for (const owner of owners.items) {
    const written = owner.entries
      .filter((entry) => !entry.empty)
      .map(({ name, node }) => `${name}=${JSON.stringify(node && toJson(node))}`);
    const identity = written.sort().join();
    (seen.has(identity) ? result.repeated : result.distinct).push(owner);
    seen.add(identity);
  }
  return result;
}

function checkOwners(owners: Field, validator: Validator): void {
  const { distinct } = splitRepeatedOwners(owners);
  for (const owner of distinct) {
    const apiVersion = owner.get('apiVersion');
    if (apiVersion.string && !/^(?:[^/]*\/)?[^/]+$/.test(apiVersion.string))
      validator.invalid(apiVersion, 'must be a version or group/version, such as apps/v1');
    if (/^\/?v1$/.test(apiVersion.string ?? '') && owner.get('kind').string === 'Event')
      validator.invalid(owner.get('kind'), 'must not be Event, which cannot own objects');
  }
  const controllers = distinct.map((owner) => owner.get('controller')).filter((controller) => controller.boolean);
  for (const at of validator.hasNoTemplateBranches ? controllers.slice(1) : []) {
    validator.report(conflictingFields, {
      at,
      message: 'Only one owner may have controller: true, and an earlier one has.',
    });
  }
}

// The server starts the list afresh if it cannot decode an entry, and validates it otherwise.
function checkManagers(managers: readonly Field[], validator: Validator): void {
  const decodes = (entry: Field): boolean =>
    ['Apply', 'Update'].includes(entry.get('operation').string ?? '') &&
    entry.get('fieldsType').string === 'FieldsV1' &&
    Boolean(entry.get('apiVersion').string);
  if (!managers.every(decodes)) return;
  for (const entry of managers.filter((manager) => manager.get('fieldsV1').entries.length > 0)) {
    validator.atMostBytes(entry.get('manager'), 128);
    validator.atMostBytes(entry.get('subresource'), 256);
  }
}

function checkEphemeralTemplate(metadata: Field, validator: Validator): void {
  checkLabelsAndAnnotations(metadata, validator);
  for (const field of metadata.entries) {
    const isZero = !field.present || field.string === '' || (field.name === 'generation' && field.integer === 0);
    if (!field.spec || isZero || field.name === 'labels' || field.name === 'annotations') continue;
    validator.remove(
      forbiddenField,
      field,
      `An ephemeral volume's claim template takes only labels and annotations, not ${field.name}.`,
    );
  }
}

// The name becomes that of a volume in each pod. The rest is looked at only when the claims are created.
function checkSetTemplate(metadata: Field, validator: Validator): void {
  validator.required(metadata.get('name'));
  validator.optionalName(metadata.get('name'), dnsLabel);
}

export const metadata = apiServerCheck(undefined, (root, validator) => {
  const { role, owner, kindSpec } = validator.object;
  const meta = root.get('metadata');
  if (role === 'list') return;
  if (owner)
    return root.name === 'volumeClaimTemplate'
      ? checkEphemeralTemplate(meta, validator)
      : checkSetTemplate(meta, validator);
  checkName(meta, validator);
  checkLabelsAndAnnotations(meta, validator);
  checkFinalizers(meta.get('finalizers'), validator);
  checkOwners(meta.get('ownerReferences'), validator);
  checkManagers(meta.get('managedFields').items, validator);
  if (!kindSpec?.custom) validator.between(meta.get('generation'), 0);
});
