// A workload that stops using its claim.
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import { CLAIM, mountsOf, WORKLOADS_BY_CLAIM } from '../../workspace/keys';
import { dataSourcesOf } from '../../workspace/references';
import type { Rule } from '../rule';
import type { ChangeCheck, ChangeContext, ChangeFinding } from './finding';

const claimReplaced: Rule = {
  code: 'claim-replaced',
  severity: 'warning',
  summary: 'A workload goes from a claim to another claim, to storage that does not follow its pods, or to none.',
  description:
    "The pods start without their data, which stays in the old claim. What they write to an `emptyDir`, an ephemeral volume or the container's own files is lost with each pod, and a `hostPath` stays on its node. Copy the data first, or bind the old volume to the new claim. A clone of the old claim is not reported.",
};

const LOST_WITH_POD = 'what they write is lost with each pod';
const PASSING_SOURCES = {
  emptyDir: LOST_WITH_POD,
  ephemeral: LOST_WITH_POD,
  hostPath: 'what they write stays on one node',
};

const claimNameOf = (volume: Field): Field => volume.at('persistentVolumeClaim.claimName');

function mountPathsOf(workload: KubeObject, volume: Field): string[] {
  const mounts = podSpecOf(workload)
    .get('containers')
    .items.flatMap((container) => container.get('volumeMounts').items);
  const name = volume.get('name').string;
  return mounts.flatMap((mount) => (mount.get('name').string === name && mount.get('mountPath').string) || []);
}

/** The volume of the same name, or else the one that is mounted in the same place. */
function successorOf(volume: Field, before: KubeObject, after: KubeObject): Field | undefined {
  const volumes = podSpecOf(after).get('volumes').items;
  const name = volume.get('name').string;
  const paths = mountPathsOf(before, volume);
  return (
    volumes.find((other) => name !== undefined && other.get('name').string === name) ??
    volumes.find((other) => mountPathsOf(after, other).some((path) => paths.includes(path)))
  );
}

type Found = Omit<ChangeFinding, 'rule' | 'outcome'>;

/** A claim that is removed too has a finding of its own, and one that another workload mounts is still in use. */
function droppedMount(was: Field, after: KubeObject, { current }: ChangeContext): Found | undefined {
  const name = was.string ?? '';
  const lookup = current.lookupFrom(after);
  if (after.root.partial || after.declaredBy || !lookup.findUnique(CLAIM, name, after.namespace)) return undefined;
  if (lookup.findNearestIn(WORKLOADS_BY_CLAIM, lookup.namespaceOf(after), name).length > 0) return undefined;
  const detail = `Claim ${quoted(name)} is no longer mounted. The pods start without its data, and ${LOST_WITH_POD}.`;
  return { at: podSpecOf(after).get('volumes'), was, detail };
}

function checkVolume(volume: Field, before: KubeObject, after: KubeObject, context: ChangeContext): Found | undefined {
  const was = claimNameOf(volume);
  if (!was.string || mountsOf(after).some(({ string }) => string === was.string)) return undefined;
  const successor = successorOf(volume, before, after);
  if (!successor) return droppedMount(was, after, context);
  const old = quoted(was.string);
  for (const [source, effect] of Object.entries(PASSING_SOURCES)) {
    const at = successor.get(source);
    const detail = `This volume was claim ${old}. With ${source}, the pods start without its data, and ${effect}.`;
    if (at.node) return { at, was, detail };
  }
  const at = claimNameOf(successor);
  if (!at.string || mountsOf(before).some(({ string }) => string === at.string)) return undefined;
  const from = context.earlier.lookupFrom(before).findUnique(CLAIM, was.string, before.namespace);
  const to = context.current.lookupFrom(after).findUnique(CLAIM, at.string, after.namespace);
  const ofClaim = from && context.outcomes.get(from);
  const isRenamed = ofClaim?.change === 'rename' && ofClaim.after === to;
  const isClone = to && dataSourcesOf(to).some(({ kind, field }) => kind === CLAIM && field.string === was.string);
  if (isRenamed || isClone) return undefined;
  return {
    at,
    was,
    restore: { value: was.string },
    detail: `This was claim ${old}. With ${quoted(at.string)}, the pods start without its data, unless that was copied or restored there.`,
    // The old volume is bound to the new claim, as after a rename.
    routeAs: ofClaim && to && { ...ofClaim, after: to, action: 'left-behind', change: 'rename' },
  };
}

export const checkMounts: ChangeCheck = {
  rules: [claimReplaced],
  run(outcome, context) {
    const { before, after, change } = outcome;
    if (after?.role !== 'workload' || change === 'rename' || before === after) return [];
    return podSpecOf(before)
      .get('volumes')
      .items.flatMap((volume) => checkVolume(volume, before, after, context) ?? [])
      .map((found) => ({ ...found, rule: claimReplaced, outcome }));
  },
};
