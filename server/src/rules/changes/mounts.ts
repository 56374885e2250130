// A workload that stops using its claim.
import type { Field } from '../../model/field';
import { podSpecOf, type KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import { CLAIM, mountsOf } from '../../workspace/keys';
import { dataSourcesOf } from '../../workspace/references';
import type { Rule } from '../rule';
import type { ChangeCheck, ChangeContext } from './change';
import { rebindClaim } from './routes';

const claimReplaced: Rule = {
  code: 'claim-replaced',
  severity: 'warning',
  summary: 'A workload goes from a claim to another claim, or to storage that does not outlive its pod.',
  description:
    'The pods start without their data, which stays in the old claim. What they write to an `emptyDir` or an ephemeral volume is lost with each pod. Copy the data first, or bind the old volume to the new claim. A clone of the old claim is not reported.',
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

function checkVolume(volume: Field, before: KubeObject, after: KubeObject, context: ChangeContext): void {
  const was = claimNameOf(volume);
  const successor = successorOf(volume, before, after);
  if (!was.string || !successor || mountsOf(after).some(({ string }) => string === was.string)) return;
  const old = quoted(was.string);
  const passing = ['emptyDir', 'ephemeral'].map((key) => successor.get(key)).find(({ node }) => node);
  if (passing) {
    const message = `This volume was claim ${old}. With ${passing.name}, the pods start without its data, and what they write is lost with each pod.`;
    return context.report(claimReplaced, { at: passing, was, message });
  }
  const at = claimNameOf(successor);
  if (!at.string || mountsOf(before).some(({ string }) => string === at.string)) return;
  const from = context.earlier.lookupFrom(before).findUnique(CLAIM, was.string, before.namespace);
  const to = context.current.lookupFrom(after).findUnique(CLAIM, at.string, after.namespace);
  const isRenamed = context.changes.some(
    (change) => change.relation === 'renamed' && change.before === from && change.after === to,
  );
  const isClone = to && dataSourcesOf(to).some(({ kind, field }) => kind === CLAIM && field.string === was.string);
  if (isRenamed || isClone) return;
  const asClaim = (workload: KubeObject, name: string | undefined): KubeObject => ({
    ...workload,
    kind: CLAIM,
    name,
    declaredBy: undefined,
  });
  context.report(claimReplaced, {
    at,
    was,
    restore: { value: was.string },
    message: `This was claim ${old}. With ${quoted(at.string)}, the pods start without its data, unless that was copied or restored there.`,
    route: rebindClaim(from ?? asClaim(before, was.string), to ?? asClaim(after, at.string)),
  });
}

export const checkMounts: ChangeCheck = {
  rules: [claimReplaced],
  run(change, context) {
    if (change.relation !== 'same' || change.after.role !== 'workload') return;
    for (const volume of podSpecOf(change.before).get('volumes').items)
      checkVolume(volume, change.before, change.after, context);
  },
};
