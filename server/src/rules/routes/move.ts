// Routes that take a claim's data to a new claim: on the same volume where that fits, and else on a copy.
import type { Outcome } from '../../account/outcome';
import { commandLine, commandOn, shellWord } from '../../cluster/kubectl';
import { classOf } from '../../cluster/binding/claim-class';
import { accessModesOf, classField, sizeField, volumeModeOf } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { claimGroups, forEachClaim, resizeOf, type ClaimGroup } from './claims';
import { fileOf, type Delivery } from './delivery';
import type { Route, RouteContext, RouteStep } from './route';
import { patchSpec, word, type NamedTarget } from './shell';
import {
  awaitSizeCommand,
  downtime,
  findVolume,
  growCommand,
  holderInFiles,
  ITS_VOLUME,
  retainVolume,
  retention,
} from './steps';

function canGrow({ before }: ClaimGroup, { earlier }: RouteContext): boolean {
  const storageClass = classOf(before, earlier.lookupFrom(before));
  return storageClass
    ? storageClass.root.get('allowVolumeExpansion').boolean === true
    : classField(before).string !== '';
}

/** The title of the route, if the old volume cannot serve the new claim. */
export function whyCopied(group: ClaimGroup, context: RouteContext, cannotGrow = false): string | undefined {
  const { before, after = before } = group;
  const className = classField(after).string;
  const volumeName = after.root.at('spec.volumeName').string;
  const oldVolumeName = before.root.at('spec.volumeName').string;
  if (className !== undefined && className !== classField(before).string) return 'Move a claim to another class';
  if (volumeModeOf(before) !== volumeModeOf(after) || (volumeName && oldVolumeName && volumeName !== oldVolumeName))
    return 'Move a claim to another volume';
  if (resizeOf(group) < 0) return 'Move a claim to a smaller volume';
  return resizeOf(group) > 0 && (cannotGrow || !canGrow(group, context))
    ? 'Move a claim to a larger volume'
    : undefined;
}

const reservedFor = ({ name, namespace }: NamedTarget): object => ({
  name,
  namespace,
  uid: null,
  resourceVersion: null,
});
const modesOf = (claim: KubeObject): string[] | undefined => accessModesOf(claim)?.filter((mode) => /^\w+$/.test(mode));

function rebindStep(groups: readonly ClaimGroup[]): RouteStep {
  const newModes = ({ before, after = before }: ClaimGroup): string[] | undefined =>
    modesOf(after)?.join() === modesOf(before)?.join() ? undefined : modesOf(after);
  return {
    text: `Delete the old claim, and reserve its volume for the new one.${groups.some(newModes) ? ' Its driver must support the new access modes.' : ''}`,
    commands: forEachClaim(groups, (group) => [
      findVolume(group.from),
      commandOn('delete', group.from),
      patchSpec(ITS_VOLUME, { accessModes: newModes(group), claimRef: reservedFor(group.to) }),
    ]),
  };
}

/** The claim that holds the copy until its volume is handed over. The pod that copies has the same name. */
const copyOf = ({ from }: ClaimGroup): NamedTarget => ({ ...from, name: `copy-of-${from.name}` });

function create(kind: string, { name, namespace }: NamedTarget, spec: object): string {
  const manifest = JSON.stringify({ apiVersion: 'v1', kind, metadata: { name }, spec });
  return `echo ${shellWord(manifest)} | ${commandLine(['create'], namespace, ['-f', '-'])}`;
}

function createCopy(group: ClaimGroup): string {
  const { before, after = before } = group;
  const className = classField(after).string;
  const volumeName = after.root.at('spec.volumeName').string;
  const isOtherVolume = volumeName && volumeName !== before.root.at('spec.volumeName').string;
  return create('PersistentVolumeClaim', copyOf(group), {
    accessModes: modesOf(after),
    storageClassName: className && word(className, 'CLASS'),
    volumeMode: volumeModeOf(after) === 'Block' ? 'Block' : undefined,
    volumeName: isOtherVolume ? word(volumeName, 'VOLUME') : undefined,
    resources: { requests: { storage: word(sizeField(after).quantity?.text, 'SIZE') } },
  });
}

function copyCommands(group: ClaimGroup): string[] {
  const pod = { ...copyOf(group), kind: 'Pod' };
  const volumeMounts = ['old', 'new'].map((name) => ({ name, mountPath: `/${name}` }));
  return [
    createCopy(group),
    create('Pod', pod, {
      restartPolicy: 'Never',
      containers: [{ name: 'copy', image: 'busybox', command: ['cp', '-a', '/old/.', '/new/'], volumeMounts }],
      volumes: [
        { name: 'old', persistentVolumeClaim: { claimName: group.from.name, readOnly: true } },
        { name: 'new', persistentVolumeClaim: { claimName: copyOf(group).name } },
      ],
    }),
    commandOn('wait', pod, '--for=jsonpath={.status.phase}=Succeeded', '--timeout=24h'),
    commandOn('delete', pod),
  ];
}

function copySteps(groups: readonly ClaimGroup[]): RouteStep[] {
  const hasFiles = groups.every(({ before, after = before }) => ![before, after].map(volumeModeOf).includes('Block'));
  const copy = hasFiles
    ? { text: 'Copy the data to a new volume, and check the copy.', commands: forEachClaim(groups, copyCommands) }
    : {
        text: "Make a new volume. A block device has no files to copy, so fill it with the application's own backup and restore.",
        commands: forEachClaim(groups, (group) => [createCopy(group)]),
      };
  const handOver = forEachClaim(groups, (group) => [
    findVolume(copyOf(group)),
    retainVolume(ITS_VOLUME),
    commandOn('delete', copyOf(group)),
    commandOn('delete', group.from),
    patchSpec(ITS_VOLUME, { claimRef: reservedFor(group.to) }),
  ]);
  const text =
    'Delete both claims, and reserve the new volume for the edited one. The old volume stays, Released, until you delete it.';
  return [copy, { text, commands: handOver }];
}

/** A claim that asks for more than its reserved volume has would get a new, empty one. */
const growFirst = (groups: readonly ClaimGroup[]): RouteStep => ({
  text: 'Grow the old claim while its pods still run, and wait until it has at least the new size. A smaller volume would not bind to the new claim.',
  commands: forEachClaim(groups, (group) => [growCommand(group), awaitSizeCommand(group)]),
});

/** The next apply would reserve the volume for the old name again. */
function claimRefAdvice(groups: readonly ClaimGroup[], context: RouteContext): string | undefined {
  const volume = groups
    .map(({ before }) => holderInFiles(before, context))
    .find((holder) => holder?.root.at('spec.claimRef').present);
  return volume && `Point the claimRef in ${fileOf(volume)} at the new claim, as part of the edit.`;
}

/** A claim that names its old volume would not bind to the copy. */
function volumeNameAdvice(groups: readonly ClaimGroup[]): string | undefined {
  const volumeOf = (claim: KubeObject | undefined): string | undefined => claim?.root.at('spec.volumeName').string;
  const namesOldVolume = groups.some(({ before, after }) => volumeOf(after) && volumeOf(after) === volumeOf(before));
  return namesOldVolume ? 'Take volumeName out of the claim, as part of the edit.' : undefined;
}

/** For claims that get another name or namespace, or a value that cannot change in a claim that exists. */
export function moveClaims(
  outcomes: readonly Outcome[],
  delivery: Delivery,
  context: RouteContext,
  { cannotGrow = false } = {},
): Route {
  const isRenamed = ({ from, to }: ClaimGroup): boolean => from.name !== to.name || from.namespace !== to.namespace;
  const groups = claimGroups(outcomes).filter(({ after }) => after);
  const copied = groups.filter((group) => whyCopied(group, context, cannotGrow));
  const others = groups.filter((group) => !copied.includes(group));
  // Where one template of a StatefulSet is copied, the claims of its other templates stay as they are.
  const rebound = copied.length > 0 ? others.filter(isRenamed) : others;
  const grown = others.filter((group) => resizeOf(group) > 0);
  const { inFiles, inCluster } = retention(outcomes, delivery, context);
  const { stop, start } = downtime(groups, context);
  const reason = copied[0] && whyCopied(copied[0], context, cannotGrow);
  return {
    title: reason ?? `${groups.some(isRenamed) ? 'Rename' : 'Recreate'} a claim and keep its volume`,
    steps: [
      ...inFiles,
      ...delivery.suspend,
      ...inCluster,
      ...(grown.length > 0 ? [growFirst(grown)] : []),
      stop,
      ...(copied.length > 0 ? copySteps(copied) : []),
      ...(rebound.length > 0 ? [rebindStep(rebound)] : []),
      ...start,
      ...delivery.finish(volumeNameAdvice(copied) ?? claimRefAdvice(rebound.filter(isRenamed), context)),
    ],
  };
}
