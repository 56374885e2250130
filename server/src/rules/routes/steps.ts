// Steps that several routes share.
import type { Outcome } from '../../account/outcome';
import { KIND_INFO } from '../../catalog/kinds';
import { commandOn } from '../../cluster/kubectl';
import { ownPolicyOf, volumeOf } from '../../cluster/updates/reclaim';
import { sizeField } from '../../model/binding-spec';
import { isLive, type KubeObject } from '../../model/objects';
import { listed, listSome } from '../../text/wording';
import { CLAIM, VOLUME, WORKLOADS_BY_CLAIM } from '../../workspace/keys';
import {
  claimGroups,
  claimNames,
  forEachClaim,
  gathered,
  ORDINAL,
  ordinalLoop,
  statefulSetOf,
  type ClaimGroup,
} from './claims';
import { fileOf, type Delivery } from './delivery';
import type { RouteContext, RouteStep } from './route';
import { chained, patchSpec, readInto, script, targetOf, variable, word, type NamedTarget } from './shell';

export const ITS_VOLUME: NamedTarget = { kind: VOLUME, name: variable('PV') };
export const findVolume = (claim: NamedTarget): string => readInto('PV', claim, 'spec.volumeName');
export const retainVolume = (volume: NamedTarget): string =>
  patchSpec(volume, { persistentVolumeReclaimPolicy: 'Retain' });

/** The volume or snapshot content that has an object's policy, if the files define it. */
export function holderInFiles(object: KubeObject, { earlier }: RouteContext): KubeObject | undefined {
  const holder = object.kind === CLAIM ? volumeOf(object, earlier.lookupFrom(object)) : object;
  return holder && !isLive(holder) && ownPolicyOf(holder) ? holder : undefined;
}

function retainCommands(object: KubeObject): string[] {
  const target = targetOf(object);
  const { kind } = object;
  if (kind === VOLUME) return [retainVolume(target)];
  const keep = { deletionPolicy: 'Retain' };
  if (kind.endsWith('Content')) return [patchSpec(target, keep)];
  const content = { kind: `${kind}Content`, name: variable('CONTENT') };
  return script(chained([readInto('CONTENT', target, `status.bound${kind}ContentName`), patchSpec(content, keep)]));
}

export function retainClaims(groups: readonly ClaimGroup[], names: string): RouteStep {
  return {
    text: `Set the volume of ${names} to Retain, so that no later step can delete the data.`,
    commands: forEachClaim(gathered(groups), ({ from }) => [findVolume(from), retainVolume(ITS_VOLUME)]),
  };
}

/** The next apply would undo a patch of what the files define, so that is edited there, before anything is suspended. */
export interface Retention {
  readonly inFiles: readonly RouteStep[];
  readonly inCluster: readonly RouteStep[];
}

export function retention(outcomes: readonly Outcome[], delivery: Delivery, context: RouteContext): Retention {
  const edits = new Set<string>();
  const claims: Outcome[] = [];
  const inCluster: RouteStep[] = [];
  for (const outcome of outcomes) {
    const { before, holdsData } = outcome;
    if (!before || !holdsData) continue;
    const holder = holderInFiles(before, context);
    const policy = ownPolicyOf(holder);
    if (holder && policy) {
      if (policy.value !== 'Retain')
        edits.add(`${policy.field.name}: Retain on ${targetOf(holder).name} in ${fileOf(holder)}`);
    } else if (before.kind === CLAIM) {
      claims.push(outcome);
    } else {
      const text = `Set the policy of the ${KIND_INFO.get(before.kind)?.noun} to Retain, so that no later step can delete the data.`;
      inCluster.push({ text, commands: retainCommands(before) });
    }
  }
  if (claims.length > 0) inCluster.push(retainClaims(claimGroups(claims), claimNames(claims)));
  const text = `Set ${listed([...edits], 'and')}, so that no later step can delete the data. ${delivery.deployFirst}`;
  return { inFiles: edits.size > 0 ? [{ text }] : [], inCluster };
}

const sizeWord = (claim: KubeObject | undefined): string => word(claim && sizeField(claim).quantity?.text, 'SIZE');

export const growCommand = ({ from, after }: ClaimGroup): string =>
  patchSpec(from, { resources: { requests: { storage: sizeWord(after) } } });

export const awaitSizeCommand = ({ from, after }: ClaimGroup): string =>
  commandOn('wait', from, `--for=jsonpath={.status.capacity.storage}=${sizeWord(after)}`, '--timeout=10m');

export const growClaims = (groups: readonly ClaimGroup[]): RouteStep => ({
  text: 'Grow each claim. Its class must have allowVolumeExpansion: true.',
  commands: forEachClaim(groups, (group) => [growCommand(group)]),
});

const orphanCommand = (set: KubeObject): string => commandOn('delete', targetOf(set), '--cascade=orphan');

const setsOf = (groups: readonly ClaimGroup[]): KubeObject[] => [
  ...new Set(groups.flatMap(({ before }) => statefulSetOf(before) ?? [])),
];

export const orphanSets = (groups: readonly ClaimGroup[]): RouteStep => ({
  text: 'Delete only the StatefulSet. Without --cascade=orphan its pods are deleted too, and its claims and their data can be.',
  commands: setsOf(groups).map(orphanCommand),
});

/** Scaling a StatefulSet to zero would delete its claims under `whenScaled: Delete`. */
function stopSet(set: KubeObject): string[] {
  const target = targetOf(set);
  const loop = ordinalLoop('pod', target.namespace, `${target.name}-`);
  const deletePod = commandOn('delete', { ...target, kind: 'Pod', name: `${target.name}-${ORDINAL}` });
  return [orphanCommand(set), `${loop}; do`, ...script([`  ${deletePod}`]), 'done'];
}

export interface Downtime {
  readonly stop: RouteStep;
  readonly start: readonly RouteStep[];
}

export function downtime(groups: readonly ClaimGroup[], { earlier }: RouteContext): Downtime {
  const mounting = groups.flatMap(({ before }) => {
    const lookup = earlier.lookupFrom(before);
    return lookup.findNearestIn(WORKLOADS_BY_CLAIM, lookup.namespaceOf(before), before.name ?? '');
  });
  const users = [...new Set([...setsOf(groups), ...mounting])].filter(({ name }) => name !== undefined);
  const deployments = users.filter(({ kind }) => kind === 'Deployment');
  const scale = (deployment: KubeObject, replicas: number): string =>
    commandOn('scale', targetOf(deployment), `--replicas=${replicas}`);
  const commands = [
    ...deployments.map((deployment) => scale(deployment, 0)),
    ...users.filter(({ kind }) => kind === 'StatefulSet').flatMap(stopSet),
  ];
  const names = listSome(
    users.map(({ kind, name }) => `${kind} ${word(name, 'NAME')}`),
    'and',
  );
  const restart = deployments.map((deployment) => scale(deployment, deployment.root.at('spec.replicas').integer ?? 1));
  return {
    stop: {
      text: `Stop every pod that uses the data${names ? `, such as those of ${names}` : ''}, and wait until they are gone.`,
      commands: commands.length > 0 ? commands : undefined,
    },
    start:
      restart.length > 0
        ? [{ text: 'Scale up again. The pods wait until their claim exists.', commands: restart }]
        : [],
  };
}
