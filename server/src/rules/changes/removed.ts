// Objects that hold data and leave the files, get another name, or pass from one tool to another.
import { KIND_INFO } from '../../catalog/kinds';
import { LAST_APPLIED } from '../../cluster/updates/apply';
import { buildById, declarerKey, nameOf, namespaceOf, ownerKey, ownerLabel } from '../../cluster/updates/identity';
import { deletionOf, isAppliedBy, rootOf, type Deletion } from '../../cluster/updates/pruning';
import { policyOf, volumeOf } from '../../cluster/updates/reclaim';
import { declarationOf } from '../../derive/declarations/declaration';
import { annotation } from '../../model/binding-spec';
import type { Field } from '../../model/field';
import { templatesOf, type KubeObject } from '../../model/objects';
import { listed, quoted, capitalised } from '../../text/wording';
import { CLAIM, VOLUME } from '../../workspace/keys';
import type { Rule } from '../rule';
import { nounOf, qualifiedName, subjectOf, type Change, type ChangeCheck, type ChangeContext } from './change';
import { diskSentence } from './disk';
import { keepData, rebindClaim, replaceVolume } from './routes';

const storageRemoved: Rule = {
  code: 'storage-removed',
  severity: 'warning',
  summary: 'A claim, volume or snapshot is removed from the files, or is no longer built.',
  description:
    'Flux, Argo CD and Helm delete what they no longer find, and under the policy `Delete` that loses the data. Set the policy to `Retain` first, or mark the object to be kept and deploy that before removing it. An object that is so marked is not reported.',
};

const storageRenamed: Rule = {
  code: 'storage-renamed',
  severity: 'warning',
  summary: 'A claim, volume, snapshot or StatefulSet gets another name or namespace.',
  description:
    'Kubernetes cannot rename: it creates a new, empty object, and the old one is deleted or left behind. That can lose the data, so set the reclaim policy to `Retain` first, and then bind the old volume to the new claim.',
};

const ownerChanged: Rule = {
  code: 'storage-owner-changed',
  severity: 'warning',
  summary: 'An object that holds data passes to another Flux Kustomization, Argo CD Application or Helm release.',
  description:
    'The old owner deletes what it applied, even if the new one applies the same object, and under the policy `Delete` that loses the data. Renaming the owner has the same effect. Set the policy to `Retain`, or mark the object to be kept, and deploy that first.',
};

const setTemplates = (set: KubeObject): readonly KubeObject[] =>
  templatesOf(set).filter(({ root }) => root.parent?.key === 'volumeClaimTemplates');

function holdsData(object: KubeObject): boolean {
  if (declarationOf(object)?.isTemporary) return false;
  if (object.kind === 'StatefulSet') return setTemplates(object).length > 0;
  return object.role === 'storage' && KIND_INFO.get(object.kind)?.holdsData === true;
}

/** A StatefulSet leaves its claims behind unless it is told otherwise. */
function dataDeletion(before: KubeObject, { earlier, current }: ChangeContext): Deletion | undefined {
  const policy = before.root.at('spec.persistentVolumeClaimRetentionPolicy.whenDeleted').string;
  if (before.kind !== 'StatefulSet') return deletionOf(before, earlier, current);
  const deletion = policy === 'Delete' ? deletionOf(before, earlier, current) : undefined;
  return (
    deletion && {
      ...deletion,
      how: `${deletion.how}. Its claims are deleted with it, since it has whenDeleted: Delete`,
    }
  );
}

/** For a StatefulSet, its first claim stands for all. */
function dataObject(object: KubeObject): KubeObject {
  const [template] = object.kind === 'StatefulSet' ? setTemplates(object) : [];
  return template ? { ...template, name: `${template.name}-${object.name}-0` } : object;
}

const consequence = (before: KubeObject, { how }: Deletion, context: ChangeContext): string =>
  `${how}. ${diskSentence(dataObject(before), context)}`;

/** A dump also holds what other repositories and the controllers created. */
function removedFromDump(before: KubeObject, { current, report }: ChangeContext): Deletion | undefined {
  const { owner, isIncomplete } = current.builds.find((build) => build.owner && isAppliedBy(before, build.owner)) ?? {};
  if (isIncomplete) return undefined;
  if (owner) return { tool: owner.tool, how: `${ownerLabel(owner)} applied it, and deletes it if it prunes` };
  if (annotation(before, LAST_APPLIED).present) {
    const message = `${capitalised(subjectOf(before))} was applied to the cluster, but these files do not define it. If they did before, pruning deletes it, which can lose its data.`;
    report(storageRemoved, { message, severity: 'info', route: keepData(dataObject(before), 'unknown') });
  }
  return undefined;
}

/** An operator that runs fewer instances drops the claims of its replicas, and keeps the data in the others. */
function isSpareInstance(before: KubeObject, { current }: ChangeContext): boolean {
  const declaration = declarationOf(before);
  const isSibling = (other: KubeObject): boolean =>
    other.kind === before.kind &&
    declarerKey(other) === declarerKey(before) &&
    other.build?.id === before.build?.id &&
    declarationOf(other)?.site.path === declaration?.site.path;
  return declaration?.by === 'operator' && current.objectsFrom(before.chunk.uri).some(isSibling);
}

function checkRemoval({ before, relation, isDump }: Change, context: ChangeContext): void {
  if (isSpareInstance(before, context)) return;
  const unlessKept = dataDeletion(before, context);
  const deletion = unlessKept && isDump ? removedFromDump(before, context) : unlessKept;
  if (!deletion) return;
  const what = relation === 'unbuilt' ? `is no longer built by ${before.build?.label}` : 'is removed';
  context.report(storageRemoved, {
    message: `${capitalised(subjectOf(before))} ${what}. ${consequence(before, deletion, context)}`,
    route: keepData(dataObject(before), deletion.tool),
  });
}

/** Whether the new claim is set up to take over the old one's volume, and that outlives the old claim. */
function takesOverVolume(before: KubeObject, after: KubeObject, { earlier, current }: ChangeContext): boolean {
  const was = earlier.lookupFrom(before);
  const is = current.lookupFrom(after);
  const volumeName = (claim: KubeObject, lookup: typeof was): string | undefined =>
    claim.root.at('spec.volumeName').string ?? volumeOf(claim, lookup)?.name;
  const name = volumeName(before, was);
  return name !== undefined && name === volumeName(after, is) && policyOf(before, was)?.value === 'Retain';
}

/** The one place whose edit gave the object its new name. */
function renamedAt(before: KubeObject, after: KubeObject): { at: Field; was: Field } {
  const roots = [
    [before.declaredBy?.root, after.declaredBy?.root],
    [before.root, after.root],
  ];
  for (const [old, now] of roots) {
    const path = ['metadata.name', 'metadata.namespace'].find((key) => old?.at(key).string !== now?.at(key).string);
    if (old && now && path) return { at: now.at(path), was: old.at(path) };
  }
  return { at: after.root.at('metadata.name'), was: before.root.at('metadata.name') };
}

function whatStartsEmpty(before: KubeObject, after: KubeObject, context: ChangeContext): string {
  if (after.kind === 'StatefulSet') {
    const claims = listed(
      setTemplates(before).map(({ name }) => quoted(`${name}-${before.name}-N`)),
      'and',
    );
    return `Its pods get new, empty claims in place of ${claims}.`;
  }
  if (after.kind !== CLAIM) return `That creates a new ${nounOf(after)}.`;
  if (takesOverVolume(before, after, context))
    return 'The new claim stays Pending until the claimRef of the volume is changed to it.';
  const hasSource = ['dataSource', 'dataSourceRef', 'volumeName'].some(
    (key) => after.root.get('spec').get(key).present,
  );
  return `That creates a new${hasSource ? '' : ', empty'} claim.`;
}

function checkRename(before: KubeObject, after: KubeObject, context: ChangeContext): void {
  const deletion = dataDeletion(before, context);
  if (!deletion && after.kind !== CLAIM && after.kind !== 'StatefulSet') return;
  const isMoved = nameOf(before) === nameOf(after);
  const what = isMoved ? `moves to namespace ${quoted(namespaceOf(after))}` : `is renamed to ${qualifiedName(after)}`;
  const old = deletion
    ? `As for the old one: ${consequence(before, deletion, context)}`
    : `The data stays behind in the old ${after.kind === CLAIM ? 'one' : 'claims'}.`;
  const place = renamedAt(before, after);
  const from = dataObject(before);
  const to = dataObject(after);
  context.report(storageRenamed, {
    ...place,
    restore: { value: place.was.string },
    message: `${capitalised(subjectOf(before))} ${what}. ${whatStartsEmpty(before, after, context)} ${old}`,
    route:
      from.kind === CLAIM
        ? rebindClaim(from, to)
        : from.kind === VOLUME
          ? replaceVolume(from)
          : keepData(from, deletion?.tool ?? 'unknown'),
  });
}

function checkOwner(before: KubeObject, after: KubeObject, context: ChangeContext): void {
  const { earlier, current } = context;
  const was = buildById(earlier, before.build?.id)?.owner;
  const now = buildById(current, after.build?.id)?.owner;
  const hasNewDeclarer =
    before.declaredBy !== undefined &&
    declarerKey(before) !== declarerKey(after) &&
    before.declaredBy.root.get('kind').present;
  const hasNewOwner = was !== undefined && now !== undefined && ownerKey(was) !== ownerKey(now);
  const deletion = hasNewDeclarer || hasNewOwner ? dataDeletion(before, context) : undefined;
  if (!deletion) return;
  const owners = !hasNewDeclarer &&
    was &&
    now && { was: rootOf(was), now: rootOf(now), from: ownerLabel(was), to: ownerLabel(now) };
  const from = owners ? owners.from : before.declaredBy?.label;
  const to = owners ? owners.to : (after.declaredBy?.label ?? 'a manifest of its own');
  const [oldRoot, newRoot] = owners
    ? [owners.was, owners.now]
    : [before.declaredBy?.root, after.declaredBy?.root ?? after.root];
  const path =
    oldRoot?.at('metadata.name').string === newRoot.at('metadata.name').string ? 'metadata.namespace' : 'metadata.name';
  context.report(ownerChanged, {
    at: newRoot.at(path),
    was: oldRoot?.at(path),
    restore: { value: oldRoot?.at(path).string },
    message: `${capitalised(nounOf(before))} ${qualifiedName(before)} passes from ${from} to ${to}. ${consequence(before, deletion, context)}`,
    route: keepData(dataObject(before), deletion.tool),
  });
}

export const checkRemovals: ChangeCheck = {
  rules: [storageRemoved, storageRenamed, ownerChanged],
  run(change, context) {
    if (!holdsData(change.before)) return;
    if (change.relation === 'renamed') checkRename(change.before, change.after, context);
    else if (change.relation === 'same') checkOwner(change.before, change.after, context);
    else checkRemoval(change, context);
  },
};
