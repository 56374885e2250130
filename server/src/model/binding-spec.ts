// What the binder reads of a claim and of a volume. Undefined always means unknown.
import type { Field } from './field';
import type { KubeObject } from './objects';
import type { Quantity } from '../catalog/quantity';
import { readLabels, readSelector, type Labels, type Requirement } from './selector';

export const BETA_CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';
const ACCESS_MODES = ['ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOnce', 'ReadWriteOncePod'];

interface BindingSpec {
  readonly object: KubeObject;
  readonly size: Quantity | undefined;
  /** Sorted, without repeats. */
  readonly modes: readonly string[] | undefined;
  readonly volumeMode: string | undefined;
  readonly attributesClass: string | undefined;
  readonly className: string | undefined;
}

export interface ClaimTerms extends BindingSpec {
  readonly selector: readonly Requirement[] | undefined;
}

export interface VolumeTerms extends BindingSpec {
  readonly labels: Labels | undefined;
  readonly deleting: boolean;
}

export const annotation = (object: KubeObject, key: string): Field => object.root.at('metadata.annotations').get(key);

/** The binder writes this once it has found the claim's class, and no volume that fits. */
export function provisionerAnnotation(claim: KubeObject): Field {
  const current = annotation(claim, 'volume.kubernetes.io/storage-provisioner');
  return current.present ? current : annotation(claim, 'volume.beta.kubernetes.io/storage-provisioner');
}

/** The old annotation outranks `storageClassName`. */
export function classField(object: KubeObject): Field {
  const beta = annotation(object, BETA_CLASS_ANNOTATION);
  return beta.present ? beta : object.root.at('spec.storageClassName');
}

export function sizeField(object: KubeObject): Field {
  return object.root.at(
    object.kind === 'PersistentVolume' ? 'spec.capacity.storage' : 'spec.resources.requests.storage',
  );
}

export function volumeModeOf(object: KubeObject): string | undefined {
  const field = object.root.at('spec.volumeMode');
  return field.absent ? 'Filesystem' : ['Filesystem', 'Block'].find((mode) => mode === field.string);
}

export function accessModesOf(object: KubeObject): string[] | undefined {
  const written = object.root.at('spec.accessModes').items.map((item) => item.string ?? '');
  return written.length > 0 && written.every((mode) => ACCESS_MODES.includes(mode))
    ? ACCESS_MODES.filter((mode) => written.includes(mode))
    : undefined;
}

function termsOf(object: KubeObject): BindingSpec {
  return {
    object,
    size: sizeField(object).quantity,
    modes: accessModesOf(object),
    volumeMode: volumeModeOf(object),
    attributesClass: object.root.at('spec.volumeAttributesClassName').text,
    className: classField(object).text,
  };
}

export function claimTerms(claim: KubeObject): ClaimTerms {
  return { selector: readSelector(claim.root.at('spec.selector')), ...termsOf(claim) };
}

const knownVolumes = new WeakMap<KubeObject, VolumeTerms>();

export function volumeTerms(volume: KubeObject): VolumeTerms {
  const metadata = volume.root.get('metadata');
  const terms = knownVolumes.get(volume) ?? {
    labels: readLabels(metadata.get('labels')),
    deleting: metadata.get('deletionTimestamp').present,
    ...termsOf(volume),
  };
  knownVolumes.set(volume, terms);
  return terms;
}
