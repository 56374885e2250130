// What becomes of a claim, as Kubernetes' own binder decides it.
import { isReliable } from '../../model/certainty';
import type { KubeObject } from '../../model/objects';
import {
  CLAIM,
  CLAIMS_BY_CLASS,
  CLAIMS_BY_VOLUME,
  UNKNOWN_CLASS,
  VOLUME,
  VOLUMES_BY_CLAIM,
  VOLUMES_BY_CLASS,
} from '../../workspace/keys';
import { everyOf, type ObjectLookup } from '../../workspace/object-lookup';
import { checkVolumeFits, type FailedCheck, type VolumeFit } from './checks';
import { classOf } from './claim-class';
import { VolumeIndex, MAX_CANDIDATES } from './volume-index';
import { annotation, claimTerms, classField, volumeTerms, type ClaimTerms } from '../../model/binding-spec';

export const NO_PROVISIONER = 'kubernetes.io/no-provisioner';

/** Why no volume will be provisioned for a claim. */
export type NoProvisionReason = 'volume-name' | 'no-class' | 'no-provisioner' | 'selector';

interface ClassInUse {
  readonly storageClass: KubeObject | undefined;
  /** The claim names no class, so the cluster's default is filled in. */
  readonly byDefault: boolean;
}

export type Binding = ClassInUse &
  (
    | { readonly outcome: 'bound'; readonly volumeName: string; readonly volume: KubeObject | undefined }
    /** `equals` are a few others that the binder may just as well pick. */
    | {
        readonly outcome: 'binds';
        readonly volume: KubeObject;
        readonly equals: readonly KubeObject[];
        readonly waitsForPod: boolean;
      }
    | { readonly outcome: 'provisioned'; readonly provisioner: string; readonly waitsForPod: boolean }
    /** With no `obstacle`, that rests on a class, or a default class, that is not known here. */
    | {
        readonly outcome: 'blocked';
        readonly volume: KubeObject;
        readonly failures: readonly FailedCheck[];
        readonly obstacle: NoProvisionReason | undefined;
      }
    /** Only an existing volume will do, and none is known. */
    | { readonly outcome: 'needs-volume'; readonly obstacle: NoProvisionReason }
    /** `isPastLimit`: only because there were too many volumes to try. */
    | { readonly outcome: 'unknown'; readonly isPastLimit?: boolean }
  );

function isBound(claim: KubeObject): boolean {
  return (
    ['Bound', 'Lost'].includes(claim.root.at('status.phase').string ?? '') ||
    annotation(claim, 'pv.kubernetes.io/bind-completed').present
  );
}

export const waitsForConsumer = (storageClass: KubeObject | undefined): boolean =>
  storageClass?.root.get('volumeBindingMode').string === 'WaitForFirstConsumer';

function bindByName(claim: ClaimTerms, volumeName: string, used: ClassInUse, lookup: ObjectLookup): Binding {
  const volume = lookup.findUnique(VOLUME, volumeName);
  if (!volume) return { outcome: 'unknown', ...used };
  const { failures, unsure } = checkVolumeFits(claim, volume, lookup);
  if (failures.length > 0) return { outcome: 'blocked', ...used, volume, failures, obstacle: 'volume-name' };
  if (used.byDefault && claim.className === undefined && volume.root.at('spec.claimRef').absent) {
    // The answer hangs on a default class that is not known. This is the way in which it goes wrong.
    const className = volumeTerms(volume).className;
    const text = className ? 'the default class is another one, or there is none' : 'the cluster has a default class';
    const failure: FailedCheck = {
      check: 'class',
      text,
      onClaim: claim.object.root.at('spec.volumeName'),
      onVolume: classField(volume),
    };
    const onlyClassIsOpen = className !== undefined && !checkVolumeFits({ ...claim, className }, volume, lookup).unsure;
    if (onlyClassIsOpen) return { outcome: 'blocked', ...used, volume, failures: [failure], obstacle: undefined };
  }
  return unsure
    ? { outcome: 'unknown', ...used }
    : { outcome: 'binds', ...used, volume, equals: [], waitsForPod: false };
}

/** The binder tries the volumes with the fewest access modes first. Of those with the same modes, a reserved one wins, or else the smallest. */
function bestOf(volumes: readonly KubeObject[]): KubeObject[] {
  const modesOf = (volume: KubeObject): readonly string[] => volumeTerms(volume).modes ?? [];
  const costOf = (volume: KubeObject): bigint => (isReserved(volume) ? -1n : (volumeTerms(volume).size?.nanos ?? 0n));
  const fewest = Math.min(...volumes.map((volume) => modesOf(volume).length));
  const sorted = volumes
    .filter((volume) => modesOf(volume).length === fewest)
    .sort((a, b) => Number(costOf(a) - costOf(b)));
  const leaders = new Map(sorted.toReversed().map((volume) => [modesOf(volume).join(), costOf(volume)]));
  return sorted.filter((volume) => leaders.get(modesOf(volume).join()) === costOf(volume));
}

const isReserved = (volume: KubeObject): boolean => volume.root.at('spec.claimRef').present;

function reservedFor(claim: KubeObject, lookup: ObjectLookup): KubeObject[] {
  const { name, owner, namespace } = claim;
  if (!name || owner) return [];
  const namespaces = new Set([lookup.namespaceOf(claim), namespace ?? lookup.namespaceOf(claim)]);
  return [...namespaces].flatMap((where) =>
    lookup.findNearestIn(VOLUMES_BY_CLAIM, where, name).slice(0, MAX_CANDIDATES + 1),
  );
}

/** Another known claim accounts for the volume, so it says nothing about this one. */
function isClaimedByOther(volume: KubeObject, claim: ClaimTerms, lookup: ObjectLookup): boolean {
  const claimRef = volume.root.at('spec.claimRef');
  const { className = UNKNOWN_CLASS } = volumeTerms(volume);
  const around = lookup.lookupFrom(volume);
  return (
    around.findByName(CLAIM, claimRef.get('name').string, claimRef.get('namespace').string).length > 0 ||
    around.findNearest(CLAIMS_BY_VOLUME, volume.name ?? '').length > 0 ||
    (className !== claim.className && around.findAppliedWith(CLAIMS_BY_CLASS, className).length > 0)
  );
}

/** A few of the volumes that the claim's author may have meant, the likelier first. */
function volumesMeant(claim: ClaimTerms, className: string, lookup: ObjectLookup): KubeObject[] {
  const meant: KubeObject[] = [];
  for (const { distance, objects } of lookup.findByDistance(VOLUMES_BY_CLASS, className)) {
    const index = VolumeIndex.of(objects);
    // Having no class is too little in common to tie a claim to a volume in another file.
    if (className === '' && distance !== 'file') break;
    meant.push(
      ...index.closest(claim),
      ...index.unsure.slice(0, MAX_CANDIDATES),
      ...(distance === 'far' ? [] : index.taken.slice(0, MAX_CANDIDATES)),
    );
  }
  const [nearest] = lookup.findByDistance(everyOf(VOLUME), '');
  const beside = nearest?.distance === 'file' ? nearest.objects : lookup.findAppliedWith(everyOf(VOLUME), '');
  // One of a few volumes beside the claim was likely meant, even with another class. One of many was not.
  return beside.length > MAX_CANDIDATES
    ? meant
    : [...meant, ...beside.filter((volume) => !isClaimedByOther(volume, claim, lookup))];
}

const WEIGHTS = new Map([
  ['claimRef', 3],
  ['class', 2],
]);
const gapOf = ({ failures }: VolumeFit): number =>
  failures.reduce((sum, { check }) => sum + (WEIGHTS.get(check) ?? 1), 0);
const nearestOf = (verdicts: readonly VolumeFit[]): VolumeFit | undefined =>
  verdicts.toSorted((a, b) => gapOf(a) - gapOf(b))[0];

function obstacleFor(
  { className, object }: ClaimTerms,
  provisioner: string | undefined,
): NoProvisionReason | undefined {
  if (className === '') return 'no-class';
  if (provisioner === NO_PROVISIONER) return 'no-provisioner';
  // A CSI driver's name has no slash. Other provisioners may honour a selector.
  return provisioner && !provisioner.includes('/') && object.root.at('spec.selector').present ? 'selector' : undefined;
}

function bindByTerms(claim: ClaimTerms, used: ClassInUse, lookup: ObjectLookup): Binding {
  const { storageClass } = used;
  const unknown: Binding = { outcome: 'unknown', ...used };
  const className = claim.className;
  const reserved = reservedFor(claim.object, lookup).map((volume) => checkVolumeFits(claim, volume, lookup));
  const verdicts = [...reserved];
  const fits = ({ failures, unsure }: VolumeFit): boolean => failures.length === 0 && !unsure;
  const waitsForPod = waitsForConsumer(storageClass);
  let isPastLimit = reserved.length > MAX_CANDIDATES;

  // Under late binding a reserved volume is bound at once, before any free one is looked at.
  const searched =
    className === undefined || (waitsForPod && reserved.some(fits))
      ? []
      : lookup.findByDistance(VOLUMES_BY_CLASS, className);
  for (const { objects } of searched) {
    const index = VolumeIndex.of(objects);
    // The claims that a template makes have names of their own, for which volumes may be reserved.
    const open = [...index.unsure.slice(0, MAX_CANDIDATES), ...(claim.object.owner ? index.taken.slice(0, 1) : [])];
    const fitting = index.fitting(claim);
    isPastLimit ||= !fitting || index.unsure.length > MAX_CANDIDATES;
    verdicts.push(...[...(fitting ?? []), ...open].map((volume) => checkVolumeFits(claim, volume, lookup)));
    if (verdicts.some(fits)) break;
  }
  const [volume, ...equals] = bestOf([...new Set(verdicts.filter(fits).map((verdict) => verdict.volume))]);
  if (volume) return { outcome: 'binds', ...used, volume, equals, waitsForPod: waitsForPod && !isReserved(volume) };
  if (className === undefined) return unknown;

  const provisioner =
    storageClass && isReliable(storageClass) ? storageClass.root.get('provisioner').string : undefined;
  const obstacle = obstacleFor(claim, provisioner);
  const templated = lookup.findAppliedWith(VOLUMES_BY_CLASS, UNKNOWN_CLASS).length > 0;
  if (verdicts.some(({ failures }) => failures.length === 0)) return unknown;
  // With a provisioner the claim gets a volume either way.
  if (isPastLimit) return { outcome: 'unknown', ...used, isPastLimit: !provisioner || obstacle !== undefined };
  if (provisioner && !obstacle) return { outcome: 'provisioned', ...used, provisioner, waitsForPod };
  if (templated || (!obstacle && lookup.findByName('StorageClass', className).length > 0)) return unknown;

  const others =
    reserved.length > 0
      ? []
      : volumesMeant(claim, className, lookup).map((meant) => checkVolumeFits(claim, meant, lookup));
  if (others.some(({ failures }) => failures.length === 0)) return unknown;
  const nearest = nearestOf([...reserved, ...others]);
  if (!nearest) return obstacle ? { outcome: 'needs-volume', ...used, obstacle } : unknown;
  const isAmbiguous = lookup.findByName(VOLUME, nearest.volume.name).length > 1;
  return isAmbiguous
    ? unknown
    : { outcome: 'blocked', ...used, volume: nearest.volume, failures: nearest.failures, obstacle };
}

/** Takes a claim or a claim template, from any file. */
export function bindingOf(claim: KubeObject, from: ObjectLookup): Binding {
  const lookup = from.lookupFrom(claim);
  const volumeName = claim.root.at('spec.volumeName').text;
  if (!isReliable(claim) || volumeName === undefined)
    return { outcome: 'unknown', storageClass: undefined, byDefault: false };
  const used = { storageClass: classOf(claim, lookup), byDefault: classField(claim).absent };
  if (isBound(claim))
    return volumeName
      ? { outcome: 'bound', ...used, volumeName, volume: lookup.findUnique(VOLUME, volumeName) }
      : { outcome: 'unknown', ...used };
  const terms = used.byDefault ? { ...claimTerms(claim), className: used.storageClass?.name } : claimTerms(claim);
  return volumeName ? bindByName(terms, volumeName, used, lookup) : bindByTerms(terms, used, lookup);
}

/** The volume that a claim has or will get, if it is a known one. */
export const volumeOf = (binding: Binding): KubeObject | undefined =>
  binding.outcome === 'bound' || binding.outcome === 'binds' ? binding.volume : undefined;

/** The CSI driver behind a claim. Undefined for in-tree plugins, which may stand for one. */
export function driverOf(binding: Binding): string | undefined {
  const volume = volumeOf(binding);
  const isProvisioned = binding.outcome === 'provisioned' || binding.outcome === 'bound';
  const provisioner = isProvisioned ? binding.storageClass?.root.get('provisioner').string : undefined;
  const driver = volume ? volume.root.at('spec.csi.driver').string : provisioner;
  return driver?.includes('/') ? undefined : driver;
}
