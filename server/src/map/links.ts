// The arrows that leave one object.
import { KIND_INFO } from '../catalog/kinds';
import { templatesOf } from '../model/objects';
import type { KubeObject } from '../model/objects';
import { bindingOf, NO_PROVISIONER } from '../cluster/binding/binder';
import { classField } from '../model/binding-spec';
import { CLAIM, VOLUME } from '../workspace/keys';
import type { ObjectLookup } from '../workspace/object-lookup';
import { referencesOf, targetsOf, type Reference } from '../workspace/references';
import type { LinkState } from './graph';

export interface Link {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** More than one where the name is ambiguous. */
  readonly targets: readonly KubeObject[];
  readonly state: LinkState;
  readonly label?: string | undefined;
  /** It is drawn from the target to the object. */
  readonly reversed?: boolean;
}

const linkTo = (target: KubeObject, state: LinkState, label?: string): Link => {
  const { kind, name = '', namespace } = target;
  return { kind, name, namespace, targets: [target], state, label };
};

function linkOf(reference: Reference, lookup: ObjectLookup): Link {
  const { kind, field, namespace } = reference;
  const name = field.string ?? '';
  const targets = targetsOf(reference, lookup).filter((target) => !lookup.isInOtherCluster(target));
  if (kind === 'CSINode' && targets.length === 0)
    return { kind: 'Node', name, namespace, targets: lookup.findByName('Node', name), state: 'named' };
  const isSource = field.parent?.name.startsWith('dataSource') === true;
  const sourceLabel = kind === CLAIM ? 'clone of' : 'restores';
  return { kind, name, namespace, targets, state: 'named', label: isSource ? sourceLabel : undefined };
}

function claimLinks(claim: KubeObject, named: readonly Link[], lookup: ObjectLookup): Link[] {
  const binding = bindingOf(claim, lookup);
  const { storageClass, byDefault } = binding;
  const isBlocked = binding.outcome === 'blocked' && binding.obstacle !== undefined;
  let links = [...named];
  if (isBlocked)
    links = [linkTo(binding.volume, 'broken', 'cannot bind to'), ...links.filter(({ kind }) => kind !== VOLUME)];
  else if (binding.outcome === 'binds' && !links.some(({ kind }) => kind === VOLUME))
    links.unshift(linkTo(binding.volume, 'expected', 'will bind to'));
  else if (byDefault && storageClass && binding.outcome === 'provisioned')
    links.push(linkTo(storageClass, 'expected', 'default'));

  // What the claim's volume also names is reached through the volume.
  const [volume] = links.find(({ kind }) => kind === VOLUME)?.targets ?? [];
  const throughVolume = volume
    ? [classField(volume).string, volume.root.at('spec.volumeAttributesClassName').string]
    : [];
  return links.filter(
    ({ kind, name }) => !kind.endsWith('Class') || name !== throughVolume[kind === 'StorageClass' ? 0 : 1],
  );
}

/** Whether an arrow would only repeat what a path through other objects shows. */
function isRoundabout({ kind, name }: Link, object: KubeObject, links: readonly Link[]): boolean {
  if (kind !== 'CSIDriver') return false;
  const classes = links
    .filter((link) => link.kind === 'StorageClass' || link.kind.endsWith('SnapshotClass'))
    .flatMap(({ targets }) => targets.slice(0, 1));
  const isAttachedVolume =
    object.kind === 'VolumeAttachment' && links.some((link) => link.kind === VOLUME && link.targets.length > 0);
  return (
    name === NO_PROVISIONER ||
    isAttachedVolume ||
    classes.some(({ root }) => (root.get('provisioner').string ?? root.get('driver').string) === name)
  );
}

export function linksOf(object: KubeObject, lookup: ObjectLookup): Link[] {
  const isCurrent = ({ field }: Reference): boolean => object.kind !== CLAIM || !field.path.startsWith('status.');
  const links = referencesOf(object)
    .filter(isCurrent)
    .map((reference) => linkOf(reference, lookup));
  if (object.kind === CLAIM) return claimLinks(object, links, lookup);
  const templates = object.role === 'workload' ? templatesOf(object) : [];
  const pointsBack = ({ kind }: Link): boolean =>
    KIND_INFO.get(object.kind)?.references.some((reference) => reference.reserves && reference.kind === kind) === true;
  return [
    ...templates.map((template) => linkTo(template, 'named')),
    ...links
      .filter((link) => !isRoundabout(link, object, links))
      .map((link) => (pointsBack(link) ? { ...link, reversed: true, label: 'reserved' } : link)),
  ];
}
