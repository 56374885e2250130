// What a preview shows of the stack as a whole.
import { KIND_INFO } from '../../catalog/kinds';
import { ownPolicyOf, type Policy } from '../../cluster/updates/reclaim';
import { classField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { addTo } from '../../text/lists';
import type { FileView } from '../../workspace/view';
import { mayMakeClaims } from '../claim-makers';
import { identityOf, partsOfUrn, RELEASE_TYPE, type StepIdentity, type Preview, type PreviewStep } from './steps';

const keyOf = ({ group, kind, namespace = 'default', name }: StepIdentity): string => {
  const scope = KIND_INFO.get(kind)?.namespaced === false || kind === 'Namespace' ? '' : namespace;
  return JSON.stringify([group, kind, scope, name]);
};

/** The object as the stack has it, or else as it is created. */
export const subjectOf = (step: PreviewStep): StepIdentity => identityOf(step.urn, step.old ?? step.new);

export const isReleaseStep = ({ urn }: Pick<PreviewStep, 'urn'>): boolean => partsOfUrn(urn).type === RELEASE_TYPE;

export const isCustomGroup = (group: string): boolean => group.includes('.') && !group.endsWith('.k8s.io');

export function isStorageKind({ group, kind }: StepIdentity): boolean {
  const info = KIND_INFO.get(kind);
  return info?.role === 'storage' && info.group === group;
}

export const holdsData = (identity: StepIdentity): boolean =>
  isStorageKind(identity) && KIND_INFO.get(identity.kind)?.holdsData === true;

/** Whether Pulumi deletes the object itself, and not only its record. */
export const deletesObject = ({ op, old, isPatch }: PreviewStep): boolean =>
  (op === 'delete' || op === 'replace') &&
  old !== undefined &&
  !isPatch &&
  old.raw.get('retainOnDelete').boolean !== true &&
  old.raw.get('external').boolean !== true;

export class Stack {
  private readonly existing = new Map<string, PreviewStep>();
  private readonly created = new Map<string, PreviewStep>();
  private readonly byNamespace = new Map<string | undefined, PreviewStep[]>();
  private readonly deletedNamespaces = new Map<string | undefined, PreviewStep>();

  constructor(
    readonly preview: Preview,
    readonly file: FileView,
  ) {
    for (const step of preview.steps.filter(({ isPatch }) => !isPatch)) {
      const subject = subjectOf(step);
      if (step.op === 'create' || step.op === 'import') this.created.set(keyOf(subject), step);
      if (!step.old) continue;
      this.existing.set(keyOf(subject), step);
      addTo(this.byNamespace, subject.namespace, step);
      if (subject.kind === 'Namespace' && deletesObject(step)) this.deletedNamespaces.set(subject.name, step);
    }
  }

  /** The step that creates, under another URN, the very object that `deleted` deletes. */
  twinOf(deleted: PreviewStep): PreviewStep | undefined {
    const twin = deleted.op === 'delete' ? this.created.get(keyOf(subjectOf(deleted))) : undefined;
    return twin === deleted ? undefined : twin;
  }

  /** Whether the step only brings an object back that another step deletes. */
  isTwin(step: PreviewStep): boolean {
    const deleted = step.op === 'create' ? this.existing.get(keyOf(subjectOf(step))) : undefined;
    return deleted?.op === 'delete' && deletesObject(deleted);
  }

  stepsIn(namespace: string): readonly PreviewStep[] {
    return this.byNamespace.get(namespace) ?? [];
  }

  deletionOfNamespace(step: PreviewStep): PreviewStep | undefined {
    return step.old && this.deletedNamespaces.get(subjectOf(step).namespace);
  }

  /** Whether claims stand or fall with a resource that is no claim itself. */
  makesClaims(step: PreviewStep): boolean {
    const { group, kind } = subjectOf(step);
    const spec = (step.old ?? step.new)?.latest.get('spec');
    if (isReleaseStep(step)) return true;
    if (kind === 'StatefulSet' && group === 'apps') return spec?.get('volumeClaimTemplates').empty !== true;
    return isCustomGroup(group) && mayMakeClaims(group, kind, spec?.node, this.file);
  }

  private clusterWide(kind: string, name: string | undefined): PreviewStep | undefined {
    const group = KIND_INFO.get(kind)?.group ?? '';
    return name === undefined ? undefined : this.existing.get(keyOf({ group, kind, name, namespace: undefined }));
  }

  /** The class as it will be, if the preview shows it. */
  storageClass(name: string | undefined): KubeObject | undefined {
    const step = this.clusterWide('StorageClass', name);
    return (step?.new ?? step?.old)?.object;
  }

  /** The reclaim or deletion policy that decides, where the preview shows it. */
  policyOf({ old }: PreviewStep): Policy | undefined {
    const object = old?.object;
    if (object?.kind !== 'PersistentVolumeClaim') return ownPolicyOf(object);
    const volume = this.clusterWide('PersistentVolume', object.root.at('spec.volumeName').string);
    // Pulumi may update the volume before it deletes the claim, or after.
    const policies = [volume?.old, volume?.new].flatMap((state) => ownPolicyOf(state?.object) ?? []);
    if (volume) return policies.find(({ value }) => value !== 'Retain') ?? policies[0];
    const isProvisioned = object.root
      .at('metadata.annotations')
      .get('volume.kubernetes.io/storage-provisioner').present;
    return isProvisioned
      ? ownPolicyOf(this.clusterWide('StorageClass', classField(object).string)?.old?.object)
      : undefined;
  }
}
