// What a provisioner refuses when it provisions a volume from a snapshot, from another claim, or with an attributes class.
import { VOLUME_SOURCES } from '../../catalog/kinds';
import { isIncomplete, isReliable, mayChangeInBuild } from '../../model/certainty';
import { setValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { bindingOf, driverOf, volumeOf, type Binding } from '../../cluster/binding/binder';
import { annotation, classField, sizeField, volumeModeOf } from '../../model/binding-spec';
import { CLAIM } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { dataSourcesOf } from '../../workspace/references';
import type { RelationCheck, RelationContext, Rule } from '../rule';
import { quoted } from '../../text/wording';
import { isFullyKnown } from './conflicts';

const MODE_CHANGE = 'snapshot.storage.kubernetes.io/allow-volume-mode-change';

const restoreMismatch: Rule = {
  code: 'restore-mismatch',
  blocksBinding: 'it does not fit the snapshot that it restores',
  severity: 'warning',
  summary: 'A claim does not fit the snapshot that it restores.',
  description:
    "The provisioner refuses a request below the snapshot's `restoreSize`, a class of another driver, and another volume mode than the " +
    `source had, unless the snapshot's content has the annotation \`${MODE_CHANGE}: "true"\`.`,
};

const cloneMismatch: Rule = {
  code: 'clone-mismatch',
  blocksBinding: 'it does not fit the claim that it clones',
  severity: 'warning',
  summary: 'A claim does not fit the claim that it clones.',
  description:
    'A clone must be at least as big as its source, with the same volume mode and the same driver. Its class may differ. Only a CSI volume can be cloned.',
};

const sourceNotReady: Rule = {
  code: 'source-not-ready',
  blocksBinding: 'waiting for its data source',
  severity: 'info',
  summary: "A claim's data source is not ready.",
  description: 'The provisioner retries until the snapshot is `readyToUse`, or the claim to be cloned is Bound.',
};

const attributesClassMismatch: Rule = {
  code: 'attributes-class-mismatch',
  blocksBinding: 'its attributes class is for another driver',
  severity: 'warning',
  summary: "A claim's attributes class is for another driver.",
  description:
    "The `driverName` of the VolumeAttributesClass must be the claim's provisioner, or the volume is neither provisioned nor modified.",
};

/** A value of another object that the claim must agree with. */
interface SourceValue {
  readonly object: KubeObject;
  readonly at: Field;
}

interface SourceConstraints {
  readonly rule: Rule;
  /** Such as `the snapshot "nightly"`. */
  readonly source: string;
  readonly size: SourceValue | undefined;
  readonly mode: (SourceValue & { readonly value: string | undefined }) | undefined;
  readonly driver: (SourceValue & { readonly value: string | undefined }) | undefined;
}

function valueAt(
  object: KubeObject | undefined,
  path: string,
): (SourceValue & { value: string | undefined }) | undefined {
  const at = object?.root.at(path);
  return object && at?.present && !isIncomplete(object) ? { object, at, value: at.string } : undefined;
}

function snapshotConstraints(snapshot: KubeObject, lookup: ObjectLookup): SourceConstraints {
  const { root } = snapshot;
  const contentName =
    root.at('status.boundVolumeSnapshotContentName').string ?? root.at('spec.source.volumeSnapshotContentName').string;
  const content = lookup.findUnique('VolumeSnapshotContent', contentName);
  const snapshotClass = lookup.findUnique('VolumeSnapshotClass', root.at('spec.volumeSnapshotClassName').string);
  return {
    rule: restoreMismatch,
    source: `the snapshot ${quoted(snapshot.name ?? '')}`,
    size: valueAt(snapshot, 'status.restoreSize') ?? valueAt(content, 'status.restoreSize'),
    mode:
      content && annotation(content, MODE_CHANGE).string === 'true'
        ? undefined
        : valueAt(content, 'spec.sourceVolumeMode'),
    driver: valueAt(content, 'spec.driver') ?? valueAt(snapshotClass, 'driver'),
  };
}

function cloneConstraints(source: KubeObject, lookup: ObjectLookup): SourceConstraints {
  return {
    rule: cloneMismatch,
    source: `its source ${quoted(source.name ?? '')}`,
    size: { object: source, at: sizeField(source) },
    mode: { object: source, at: source.root.at('spec.volumeMode'), value: volumeModeOf(source) },
    driver: { object: source, at: classField(source), value: driverOf(bindingOf(source, lookup)) },
  };
}

function compare(
  claim: KubeObject,
  binding: Binding,
  { rule, source, size, mode, driver }: SourceConstraints,
  { report }: RelationContext,
): void {
  const sourceField = claim.root.at('spec.dataSource').present
    ? claim.root.at('spec.dataSource')
    : claim.root.at('spec.dataSourceRef');
  const mismatch = (field: Field, other: SourceValue, message: string, value?: string): void => {
    const canChange = value !== undefined && !claim.root.at('status.phase').present;
    report(rule, {
      at: field.present ? field : sourceField,
      message,
      related: [{ ...other, message: 'The claim must agree with this.' }],
      fixes: () =>
        canChange ? [{ title: `Set ${field.name} to ${value}`, edits: setValue(claim.chunk, field, value) }] : [],
    });
  };
  const request = sizeField(claim).quantity;
  const needed = size?.at.quantity;
  if (size && request && needed && request.compare(needed) < 0) {
    mismatch(
      sizeField(claim),
      size,
      `The claim requests ${request.text}, but ${source} needs at least ${needed.text}, so no volume is provisioned.`,
      needed.text,
    );
  }
  const ownMode = volumeModeOf(claim);
  if (mode?.value && ownMode && ownMode !== mode.value) {
    mismatch(
      claim.root.at('spec.volumeMode'),
      mode,
      `The claim's volumeMode is ${ownMode}, but that of ${source} is ${quoted(mode.value)}, so no volume is provisioned.`,
      mode.value,
    );
  }
  const ownDriver = driverOf(binding);
  if (driver?.value && ownDriver && ownDriver !== driver.value) {
    mismatch(
      classField(claim),
      driver,
      `The claim's class uses ${quoted(ownDriver)}, but ${source} belongs to ${quoted(driver.value)}. Choose a class of that driver.`,
    );
  }
}

/** A CSI driver's name has no slash, and that of any other provisioner has one. */
const isCsiProvisioner = (name: string): boolean => !name.includes('/');

/** Kubernetes' own plugins refuse a data source, and other provisioners may ignore it. */
function checkProvisionerClones(at: Field, { outcome, storageClass }: Binding, { report }: RelationContext): void {
  if (outcome !== 'provisioned' || !storageClass) return;
  const provisioner = storageClass.root.get('provisioner');
  if (!provisioner.string || isCsiProvisioner(provisioner.string) || mayChangeInBuild(storageClass)) return;
  report(cloneMismatch, {
    at,
    message: `The claim's class uses ${quoted(provisioner.string)}, which is not a CSI driver, and only a CSI volume can be cloned. So the claim stays Pending or gets an empty volume. Copy the files with a pod that mounts both claims.`,
    related: [{ object: storageClass, at: provisioner, message: 'This is not a CSI driver.' }],
  });
}

/** A CSI provisioner clones only a volume that has a `csi` block. */
function checkCloneable(at: Field, clone: Binding, source: KubeObject, { lookup, report }: RelationContext): void {
  const binding = bindingOf(source, lookup);
  const volume = volumeOf(binding);
  // A free volume that fits both claims goes to the source, which comes first.
  const isProvisioned =
    clone.outcome === 'provisioned' ||
    (clone.outcome === 'binds' && clone.volume === volume && clone.equals.length === 0);
  const provisioner = clone.storageClass?.root.get('provisioner').string;
  if (!isProvisioned || !provisioner || !isCsiProvisioner(provisioner)) return;
  const isCsi = ({ root }: KubeObject): boolean => !root.at('spec.csi').absent;
  if (!volume || isCsi(volume) || (binding.outcome === 'binds' && binding.equals.some(isCsi))) return;
  const type = volume.root.get('spec').entries.find(({ name }) => VOLUME_SOURCES.includes(name));
  if (!type) return;
  report(cloneMismatch, {
    at,
    message: `The source ${quoted(source.name ?? '')} binds to the ${type.name} volume ${quoted(volume.name ?? '')}, and only a CSI volume can be cloned, so no volume is provisioned. Copy the files with a pod that mounts both claims.`,
    related: [{ object: volume, at: type, message: 'This is not a CSI volume.' }],
  });
}

export const dataSource: RelationCheck = {
  rules: [restoreMismatch, cloneMismatch, sourceNotReady],
  kinds: [CLAIM],
  run(claim, context) {
    const { lookup, report } = context;
    const reference = dataSourcesOf(claim).find(({ field }) => field.string);
    const source = reference && lookup.findUnique(reference.kind, reference.field.string, reference.namespace);
    if (!reference || !source || source === claim || !isFullyKnown(source) || !isReliable(claim)) return;
    const binding = bindingOf(claim, lookup);
    if (source.kind === CLAIM) checkCloneable(reference.field, binding, source, context);
    // A source is read once, when the volume is provisioned.
    if (binding.outcome === 'bound' || binding.outcome === 'binds' || !claim.root.at('spec.volumeName').empty) return;
    const isClone = source.kind === CLAIM;
    if (isClone) checkProvisionerClones(reference.field, binding, context);
    const constraints = (isClone ? cloneConstraints : snapshotConstraints)(source, lookup.lookupFrom(source));
    compare(claim, binding, constraints, context);
    const state = source.root.at(isClone ? 'status.phase' : 'status.readyToUse');
    if (state.boolean !== false && state.string !== 'Pending') return;
    report(sourceNotReady, {
      at: reference.field,
      message: `The claim waits until ${constraints.source} is ${isClone ? 'Bound' : 'ready to use'}.`,
      related: [{ object: source, at: state, message: 'The source is not ready.' }],
    });
  },
};

export const attributesClass: RelationCheck = {
  rules: [attributesClassMismatch],
  kinds: [CLAIM],
  run(claim, { lookup, report }) {
    const at = claim.root.at('spec.volumeAttributesClassName');
    const driverName = valueAt(lookup.findUnique('VolumeAttributesClass', at.string), 'driverName');
    if (!driverName?.value || mayChangeInBuild(driverName.object)) return;
    const binding = bindingOf(claim, lookup);
    // The binder compares only the names of attributes classes.
    const driver = binding.outcome === 'binds' ? undefined : driverOf(binding);
    if (!driver || driver === driverName.value) return;
    report(attributesClassMismatch, {
      at,
      message: `The attributes class ${quoted(at.string ?? '')} is for ${quoted(driverName.value)}, but the claim's driver is ${quoted(driver)}. Choose one for that driver.`,
      related: [
        { object: driverName.object, at: driverName.at, message: 'The attributes class names its driver here.' },
      ],
    });
  },
};
