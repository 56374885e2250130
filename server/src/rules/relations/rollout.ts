// Deployments whose pods wait for a volume that another of their pods holds.
import { moveEntry, removeEntry, setValue, together, type Edit } from '../../model/edits';
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { bindingOf, driverOf, NO_PROVISIONER, volumeOf } from '../../cluster/binding/binder';
import { accessModesOf } from '../../model/binding-spec';
import { CLAIM, mountsOf } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { RelationCheck, Rule } from '../rule';
import { quoted } from '../../text/wording';
import { isFullyKnown } from './conflicts';

const singleNodeClaimInDeployment: Rule = {
  code: 'single-node-claim-in-deployment',
  severity: 'warning',
  summary: 'A Deployment runs two pods at once on a ReadWriteOnce or ReadWriteOncePod claim.',
  description:
    'With several replicas, or a rolling update that starts the new pod before it stops the old one, the second pod hangs with a ' +
    'Multi-Attach error as soon as it lands on another node. Use `strategy.type: Recreate` and one replica. Pods that ' +
    'are held to one node, and volumes that are not attached to a node, are left alone.',
};

const HOSTNAME = 'kubernetes.io/hostname';
// These either keep their pods on one node or are mounted over the network, where nothing enforces ReadWriteOnce.
const UNATTACHED_SOURCES = ['local', 'hostPath', 'nfs', 'cephfs', 'glusterfs', 'azureFile'];
const UNATTACHED_PROVISIONERS =
  /\b(?:local|hostpath|host-path|lvm|topolvm|nfs|smb|efs|fsx|s3|gcsfuse|filestore|file|blob)\b/;

function isHeldToOneNode(pod: Field): boolean {
  const required = (kind: string): Field => pod.at(`affinity.${kind}.requiredDuringSchedulingIgnoredDuringExecution`);
  const namesOneHost = (term: Field): boolean =>
    [...term.get('matchExpressions').items, ...term.get('matchFields').items].some(
      (match) =>
        [HOSTNAME, 'metadata.name'].includes(match.get('key').string ?? '') &&
        match.get('operator').string === 'In' &&
        match.get('values').items.length === 1,
    );
  return (
    !pod.get('nodeName').empty ||
    !pod.get('nodeSelector').get(HOSTNAME).absent ||
    required('podAffinity').items.some((term) => term.get('topologyKey').string === HOSTNAME) ||
    required('nodeAffinity').get('nodeSelectorTerms').items.some(namesOneHost)
  );
}

function mayMultiAttach(claim: KubeObject, lookup: ObjectLookup): boolean {
  const binding = bindingOf(claim, lookup);
  const volume = volumeOf(binding);
  const driver = driverOf(binding);
  if (lookup.findUnique('CSIDriver', driver)?.root.at('spec.attachRequired').boolean === false) return false;
  if (volume && UNATTACHED_SOURCES.some((source) => volume.root.get('spec').get(source).present)) return false;
  if (volume && accessModesOf(volume)?.some((mode) => mode.endsWith('Many'))) return false;
  // Where the class is not known, its name often tells as much.
  const provisioner =
    driver ??
    binding.storageClass?.root.get('provisioner').string ??
    claim.root.at('spec.storageClassName').string ??
    '';
  return !UNATTACHED_PROVISIONERS.test(provisioner) && (volume !== undefined || provisioner !== NO_PROVISIONER);
}

/** A count or a percentage of the replicas. Unset, it is a quarter. */
function scaled(field: Field, replicas: number, round: (share: number) => number): number | undefined {
  const percentage = /^(\d{1,3})%$/.exec(field.absent ? '25%' : (field.string ?? ''))?.[1];
  return percentage === undefined ? field.integer : round((replicas * Number(percentage)) / 100);
}

function startsBeforeStopping(strategy: Field, replicas: number): boolean {
  const isRolling = strategy.get('type').absent || strategy.get('type').string === 'RollingUpdate';
  const surge = scaled(strategy.at('rollingUpdate.maxSurge'), replicas, Math.ceil);
  return isRolling && Boolean(surge) && scaled(strategy.at('rollingUpdate.maxUnavailable'), replicas, Math.floor) === 0;
}

function recreate({ chunk }: KubeObject, strategy: Field): Edit[] | undefined {
  const type = strategy.get('type');
  const rolling = strategy.get('rollingUpdate');
  if (!rolling.node) return setValue(chunk, type, 'Recreate');
  return type.node
    ? together(removeEntry(chunk, rolling), setValue(chunk, type, 'Recreate'))
    : moveEntry(chunk, rolling, strategy, 'type', 'Recreate');
}

export const rollout: RelationCheck = {
  rules: [singleNodeClaimInDeployment],
  kinds: ['Deployment'],
  run(deployment, { lookup, report }) {
    const replicasField = deployment.root.at('spec.replicas');
    const strategy = deployment.root.at('spec.strategy');
    const replicas = replicasField.absent ? 1 : (replicasField.integer ?? 0);
    if (
      replicas < 1 ||
      // A chart or an operator chooses its own strategy.
      deployment.declaredBy ||
      !isFullyKnown(deployment) ||
      (replicas === 1 && !startsBeforeStopping(strategy, replicas))
    )
      return;
    for (const at of mountsOf(deployment)) {
      const claim = lookup.findUnique(CLAIM, at.string, deployment.namespace);
      const [mode, otherMode] = (claim && isFullyKnown(claim) && accessModesOf(claim)) || [];
      if (!claim || !mode?.startsWith('ReadWriteOnce') || otherMode) continue;
      if (mode === 'ReadWriteOnce' && (isHeldToOneNode(podSpecOf(deployment)) || !mayMultiAttach(claim, lookup)))
        continue;
      const limit = `The claim ${quoted(at.string ?? '')} is ${mode}`;
      const where = mode === 'ReadWriteOnce' ? ' if it lands on another node' : '';
      const message =
        replicas > 1
          ? `${limit}, but ${replicas} replicas share it: a second pod cannot start${where}. Run one replica. A StatefulSet or a ReadWriteMany claim starts with an empty volume, so copy the data before you delete this claim.`
          : `${limit}, but a rolling update starts the new pod before it stops the old one, and hangs${where}. Set strategy.type to Recreate.`;
      report(singleNodeClaimInDeployment, {
        at,
        message,
        related: [{ object: claim, at: claim.root.at('spec.accessModes'), message: `The claim is ${mode}.` }],
        fixes: () =>
          replicas > 1 ? [] : [{ title: 'Use the Recreate strategy', edits: recreate(deployment, strategy) }],
      });
    }
  },
};
