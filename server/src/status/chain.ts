// The way from a pod through its claim and volume to an attachment, and back.
import { VOLUME_SOURCES } from '../catalog/kinds';
import type { Field } from '../model/field';
import { isLive, type KubeObject } from '../model/objects';
import { CLAIM, CLAIMS_BY_VOLUME, VOLUME, VOLUMES_BY_CLAIM } from '../workspace/keys';
import { type IndexKey, type ObjectLookup } from '../workspace/object-lookup';
import { findAcross, findCurrent, isSuperseded, MAX_RELATED } from './dump';
import { readEvent, regardingOf } from './events';
import { isDeleting, nodeNameOf, phaseOf } from './fields';

// More than any claim has pods that start at once.
export const MAX_WAITING_PODS = 500;

/** A volume of a pod that is backed by a claim, a CSI driver or a source such as `nfs`. */
export interface PodVolume {
  /** Its name in the pod's spec. */
  readonly name: string | undefined;
  /** The line that names the claim, the driver or the volume. */
  readonly at: Field;
  readonly claimName?: string;
  readonly isEphemeral?: boolean;
  readonly claim?: KubeObject;
  readonly volume?: KubeObject;
  readonly driver?: string;
}

function writtenVolumesOf(pod: KubeObject): PodVolume[] {
  return pod.root.at('spec.volumes').items.flatMap((item): PodVolume | [] => {
    const name = item.get('name');
    const claimName = item.at('persistentVolumeClaim.claimName');
    const driver = item.at('csi.driver');
    if (claimName.string) return { name: name.string, at: claimName, claimName: claimName.string };
    if (driver.string) return { name: name.string, at: driver, driver: driver.string };
    const inTree = item.entries.find((entry) => VOLUME_SOURCES.includes(entry.name));
    if (inTree && name.string) return { name: name.string, at: name };
    return item.get('ephemeral').present && name.string && pod.name
      ? { name: name.string, at: name, claimName: `${pod.name}-${name.string}`, isEphemeral: true }
      : [];
  });
}

export function volumesOf(pod: KubeObject, lookup: ObjectLookup): PodVolume[] {
  return writtenVolumesOf(pod).map((written) => {
    const claim = findCurrent(lookup, CLAIM, written.claimName, pod.namespace);
    const volume = claim && phaseOf(claim) === 'Bound' ? volumeOf(claim, lookup) : undefined;
    return { ...written, claim, volume, driver: written.driver ?? volume?.root.at('spec.csi.driver').string };
  });
}

export const podCondition = ({ root }: KubeObject, type: string): Field | undefined =>
  root.at('status.conditions').items.find((item) => item.get('type').string === type);

export const containerStatesOf = ({ root }: KubeObject): Field[] =>
  ['status.initContainerStatuses', 'status.containerStatuses'].flatMap((path) =>
    root.at(path).items.map((item) => item.get('state')),
  );

/** The kubelet mounts every volume before it creates the sandbox or pulls an image, so a pod that got further has them all. */
export function mayWaitForStorage(pod: KubeObject): boolean {
  const hasSandbox = podCondition(pod, 'PodReadyToStartContainers')?.get('status').string;
  if (isDeleting(pod) || hasSandbox === 'True') return false;
  // After its node restarts, a pod stays Running while its volumes are mounted again.
  if (phaseOf(pod) === 'Running') return hasSandbox === 'False';
  const isBeingCreated = (state: Field): boolean =>
    ['ContainerCreating', 'PodInitializing'].includes(state.at('waiting.reason').string ?? '');
  return phaseOf(pod) === 'Pending' && containerStatesOf(pod).every(isBeingCreated);
}

export const claimValue = (namespace: string | undefined, name: string | undefined): string =>
  `${namespace ?? 'default'}/${name}`;
const claimValuesOf = (pod: KubeObject): string[] =>
  writtenVolumesOf(pod).flatMap(({ claimName }) => (claimName ? claimValue(pod.namespace, claimName) : []));

export const PODS_BY_CLAIM: IndexKey = { kinds: ['Pod'], valuesOf: claimValuesOf };
const WAITING_PODS_BY_CLAIM: IndexKey = {
  kinds: ['Pod'],
  valuesOf: (pod) => (mayWaitForStorage(pod) ? claimValuesOf(pod) : []),
};
export const ATTACHMENTS_BY_VOLUME: IndexKey = {
  kinds: ['VolumeAttachment'],
  valuesOf: ({ root }) => [root.at('spec.source.persistentVolumeName').string ?? []].flat(),
};

/** The kubelet and the attach controller name a PersistentVolume, or else the pod's own name for the volume. People mask it, as in `<pv-name>`. */
export const volumeNamedIn = (message: string): string | undefined =>
  /\bfor volume ["“]?([\w<*][\w.<>*-]{0,252})/.exec(message)?.[1];

export const POD_EVENTS_BY_VOLUME: IndexKey = {
  kinds: ['Event'],
  valuesOf: (event) =>
    regardingOf(event).kind === 'Pod' ? [volumeNamedIn(readEvent(event).message) ?? []].flat() : [],
};

const currentOnes = (objects: readonly KubeObject[], lookup: ObjectLookup): KubeObject[] =>
  objects.filter((object) => !isSuperseded(object, lookup));

/** Some of the pods that use a claim. */
export const podsUsing = ({ namespace, name }: KubeObject, lookup: ObjectLookup): KubeObject[] =>
  currentOnes(findAcross(lookup, PODS_BY_CLAIM, claimValue(namespace, name)), lookup);

export const waitingPodsOf = ({ namespace, name }: KubeObject, lookup: ObjectLookup): KubeObject[] =>
  currentOnes(findAcross(lookup, WAITING_PODS_BY_CLAIM, claimValue(namespace, name), MAX_WAITING_PODS), lookup);

export const volumeOf = ({ root }: KubeObject, lookup: ObjectLookup): KubeObject | undefined =>
  findCurrent(lookup, VOLUME, root.at('spec.volumeName').string);

/** The claim that a volume's claimRef names. */
export function claimOf({ root }: KubeObject, lookup: ObjectLookup): KubeObject | undefined {
  return findCurrent(lookup, CLAIM, root.at('spec.claimRef.name').string, root.at('spec.claimRef.namespace').string);
}

export function boundClaimOf(volume: KubeObject, lookup: ObjectLookup): KubeObject | undefined {
  const claims = currentOnes(findAcross(lookup, CLAIMS_BY_VOLUME, volume.name ?? ''), lookup);
  return claims.find((claim) => phaseOf(claim) === 'Bound');
}

/** The volumes whose claimRef names a claim. */
export const volumesReservedFor = (claim: KubeObject, lookup: ObjectLookup): readonly KubeObject[] =>
  lookup.findNearestIn(VOLUMES_BY_CLAIM, lookup.namespaceOf(claim), claim.name ?? '').slice(0, MAX_RELATED);

export function attachmentsOf(volume: KubeObject, lookup: ObjectLookup): KubeObject[] {
  const name = volume.name ?? '';
  // Manifests in other folders are alternatives, but the files of a dump belong together.
  const found = isLive(volume)
    ? findAcross(lookup, ATTACHMENTS_BY_VOLUME, name)
    : lookup.findAppliedWith(ATTACHMENTS_BY_VOLUME, name).slice(0, MAX_RELATED);
  return currentOnes(found, lookup);
}

export const isAttached = ({ root }: KubeObject): boolean => root.at('status.attached').boolean === true;

export const allowsOneNode = ({ root }: KubeObject): boolean => {
  const modes = root.at('spec.accessModes').strings;
  return modes.length > 0 && !modes.some((mode) => mode.endsWith('Many'));
};

/** The pods that wait for an attachment or for its end, with their claim and volume. A failed attach holds those up even if no pod is known. */
export function heldUpByAttachment(
  attachment: KubeObject,
  hasAttachFailed: boolean,
  lookup: ObjectLookup,
): (KubeObject | undefined)[] {
  const volume = findCurrent(lookup, VOLUME, attachment.root.at('spec.source.persistentVolumeName').string);
  const claim = volume && boundClaimOf(volume, lookup);
  if (!volume || !claim) return [];
  const isHeldUp = (pod: KubeObject): boolean =>
    nodeNameOf(pod) === nodeNameOf(attachment) || (Boolean(nodeNameOf(pod)) && allowsOneNode(volume));
  const pods = waitingPodsOf(claim, lookup).filter(isHeldUp);
  return pods.length > 0 || (hasAttachFailed && !isDeleting(attachment)) ? [...pods, claim, volume] : [];
}

function aroundClaim(claim: KubeObject, lookup: ObjectLookup): KubeObject[] {
  const volume = volumeOf(claim, lookup);
  return volume ? [claim, volume, ...attachmentsOf(volume, lookup)] : [claim];
}

function aroundVolume(volume: KubeObject, lookup: ObjectLookup): KubeObject[] {
  const claims = [...findAcross(lookup, CLAIMS_BY_VOLUME, volume.name ?? ''), claimOf(volume, lookup) ?? []].flat();
  return [
    ...currentOnes(claims, lookup).flatMap((claim) => [claim, ...waitingPodsOf(claim, lookup)]),
    ...attachmentsOf(volume, lookup),
    ...findAcross(lookup, POD_EVENTS_BY_VOLUME, volume.name ?? ''),
  ];
}

/** The objects whose issues can hold this one up. */
export function chainOf(object: KubeObject, lookup: ObjectLookup): KubeObject[] {
  const volumeName = object.root.at(
    object.kind === CLAIM ? 'spec.volumeName' : 'spec.source.persistentVolumeName',
  ).string;
  const volume = object.kind === VOLUME ? object : findCurrent(lookup, VOLUME, volumeName);
  const chain = volume ? aroundVolume(volume, lookup) : [];
  if (object.kind === CLAIM) chain.push(...waitingPodsOf(object, lookup));
  if (object.kind === 'Pod' && mayWaitForStorage(object))
    chain.push(...volumesOf(object, lookup).flatMap(({ claim }) => (claim ? aroundClaim(claim, lookup) : [])));
  return [...new Set(chain)].filter((other) => other !== object);
}
