// Settings of a workload that go wrong only with a certain class.
import { isPatch, mayChangeInBuild } from '../../model/certainty';
import { moveEntry } from '../../model/edits';
import { podSpecOf, templatesOf, type KubeObject } from '../../model/objects';
import { bindingOf, waitsForConsumer } from '../../cluster/binding/binder';
import { annotation } from '../../model/binding-spec';
import { CLAIM, mountsOf, WORKLOAD_KINDS, WORKLOADS_BY_CLAIM } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { RelationCheck, Rule } from '../rule';
import { quoted } from '../../text/wording';

const nodeNameSkipsBinding: Rule = {
  code: 'node-name-skips-binding',
  severity: 'warning',
  summary: 'A pod sets `nodeName` and uses an unbound claim of a WaitForFirstConsumer class.',
  description:
    'Such a claim waits for the scheduler to choose a node, and `nodeName` bypasses the scheduler, so both wait for ever. Use a `nodeSelector` on `kubernetes.io/hostname`.',
};

const retentionDeletesData: Rule = {
  code: 'retention-deletes-data',
  severity: 'info',
  summary: 'Scaling down or deleting a StatefulSet erases its volumes.',
  description:
    "Its `persistentVolumeClaimRetentionPolicy` deletes the claims, and their class's reclaim policy then deletes the volumes. Set either to `Retain` to keep the data.",
};

function isWaitingForScheduler(claim: KubeObject, lookup: ObjectLookup): boolean {
  const binding = bindingOf(claim, lookup);
  const waits =
    'waitsForPod' in binding
      ? binding.waitsForPod
      : binding.outcome === 'needs-volume' && waitsForConsumer(binding.storageClass);
  if (!waits || !annotation(claim, 'volume.kubernetes.io/selected-node').absent) return false;
  // Another pod that does go through the scheduler gets the claim bound for all.
  const users = claim.owner
    ? []
    : lookup.lookupFrom(claim).findNearestIn(WORKLOADS_BY_CLAIM, lookup.namespaceOf(claim), claim.name ?? '');
  return users.every((user) => podSpecOf(user).get('nodeName').string);
}

export const pinnedPod: RelationCheck = {
  rules: [nodeNameSkipsBinding],
  kinds: WORKLOAD_KINDS,
  run(workload, { lookup, report }) {
    const pod = podSpecOf(workload);
    const at = pod.get('nodeName');
    if (!at.string || isPatch(workload) || mayChangeInBuild(workload)) return;
    const mounted = mountsOf(workload).flatMap(
      (mount) => lookup.findUnique(CLAIM, mount.string, workload.namespace) ?? [],
    );
    const claim = [...mounted, ...templatesOf(workload)].find((used) => isWaitingForScheduler(used, lookup));
    const storageClass = claim && bindingOf(claim, lookup).storageClass;
    if (!claim || !storageClass) return;
    const which = claim.name ? `the claim ${quoted(claim.name)}` : 'its ephemeral claim';
    report(nodeNameSkipsBinding, {
      at,
      message: `nodeName bypasses the scheduler, which ${which} waits for, as its class ${quoted(storageClass.name ?? '')} is WaitForFirstConsumer. Use a nodeSelector.`,
      related: [
        {
          object: storageClass,
          at: storageClass.root.get('volumeBindingMode'),
          message: 'The class binds only once the scheduler has chosen a node.',
        },
      ],
      fixes: () => [
        {
          title: 'Replace nodeName with a nodeSelector',
          edits: moveEntry(workload.chunk, at, pod.get('nodeSelector'), 'kubernetes.io/hostname'),
        },
      ],
    });
  },
};

export const retention: RelationCheck = {
  rules: [retentionDeletesData],
  kinds: ['StatefulSet'],
  run(set, { lookup, report }) {
    const policies = ['whenScaled', 'whenDeleted'].map((key) =>
      set.root.at('spec.persistentVolumeClaimRetentionPolicy').get(key),
    );
    for (const at of policies.filter((policy) => policy.string === 'Delete')) {
      const bindings = templatesOf(set)
        .filter(({ root }) => root.parent?.key === 'volumeClaimTemplates')
        .map((claim) => bindingOf(claim, lookup));
      const classes = bindings.flatMap(
        ({ outcome, storageClass }) => (outcome === 'provisioned' && storageClass) || [],
      );
      const deleting = classes.find(
        ({ root }) => root.get('reclaimPolicy').absent || root.get('reclaimPolicy').string === 'Delete',
      );
      if (!deleting) return;
      const action = at.key === 'whenScaled' ? 'Scaling down' : 'Deleting the StatefulSet';
      report(retentionDeletesData, {
        at,
        message: `${action} erases data: ${at.name} deletes the claims, and their class ${quoted(deleting.name ?? '')} then deletes the volumes. Use Retain to keep it.`,
        related: [
          {
            object: deleting,
            at: deleting.root.get('reclaimPolicy'),
            message: "The class's reclaim policy is Delete.",
          },
        ],
      });
    }
  },
};
