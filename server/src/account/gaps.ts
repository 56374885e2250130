// The parts of an edit whose objects are not known.
import { withoutCredentials } from '../text/uris';
import { kustomizationOf, isKustomization, isRemote, resourcePathsOf } from '../derive/kustomize/folders';
import type { SourceFile } from '../model/source-file';
import { quoted } from '../text/wording';
import type { Workspace } from '../workspace/workspace';
import { labelOf, toolOf, type Applied } from './applied';
import { hasSameValues } from './content';
import type { Deployment } from './deployment';
import type { Fates } from './fates';
import type { Matches } from './matching';
import type { Gap } from './outcome';
import type { Renderings } from './renderings';
import { withoutRepeats } from './repeats';
import type { Sides } from './sides';
import { brokenParts } from './unreadable';

function placeOf({ root, chunk }: Applied, workspace: Workspace): Pick<Gap, 'uri' | 'line'> {
  const { span } = root.at('metadata.name');
  const location = workspace.locateIn(span.origin?.chunk ?? chunk, span);
  return { uri: location?.uri ?? chunk.uri, line: location?.range.start.line ?? 0 };
}

/** Whether all that an owner applies is built from the files. */
function isSeenWhole(owner: Applied, deployment: Deployment, owning: ReadonlySet<Applied | undefined>): boolean {
  if (toolOf(owner) === 'application-set') return owning.has(owner);
  const builds = deployment.buildsOf(owner);
  return builds.length > 0 && builds.every(({ resources, isIncomplete }) => resources.length > 0 || !isIncomplete);
}

/** Owners that are deleted or edited, and whose chart or source is not at hand. */
function unseenOwners(
  { was, earlier, current }: Sides,
  { successors }: Matches,
  fates: Fates,
  renderings: Renderings,
): Gap[] {
  const owning = new Set(was.resources.map(({ owner }) => owner));
  return withoutRepeats(was).resources.flatMap((owner): Gap | [] => {
    const tool = toolOf(owner);
    if (tool === 'operator') return [];
    const releases = was.buildsOf(owner).flatMap((build) => build.releases);
    const difference = releases.map((release) => renderings.differs(release)).find(Boolean);
    const unrendered = releases.find(({ state, missing }) => state !== 'rendered' || missing.length > 0);
    if (!difference && !unrendered && isSeenWhole(owner, was, owning)) return [];
    const next = successors.get(owner);
    if (difference && next) return { ...placeOf(next, current), text: difference.text };
    const isDeleted = fates.of(owner)?.action === 'deleted';
    if (!isDeleted && (!next || hasSameValues(owner.root.get('spec').node, next.root.get('spec').node))) return [];
    const why = unrendered?.reason ?? `its dependency ${unrendered?.missing[0]} is not at hand`;
    const missing = unrendered
      ? `only the storage that its values show is judged: ${why}`
      : 'what it applies is not in these files';
    const text = `${labelOf(owner)} is ${isDeleted ? 'deleted' : 'edited'}, and ${missing}.`;
    return next ? { ...placeOf(next, current), text } : { ...placeOf(owner, earlier), text, isInBaseline: true };
  });
}

function remoteBasesOf(file: SourceFile | undefined): string[] {
  const kustomization = file && isKustomization(file.uri) ? kustomizationOf(file) : undefined;
  return (kustomization ? resourcePathsOf(kustomization.node) : []).map(({ source }) => source).filter(isRemote);
}

const MAY_HOLD_STORAGE =
  /PersistentVolume|volumeClaimTemplates|persistence|^kind: *(?:Namespace|Kustomization|Application|HelmRelease)/m;

function gapsInFile(uri: string, { earlier, current }: Sides): Gap[] {
  const old = earlier.sourceFile(uri);
  const now = current.sourceFile(uri);
  const remaining = new Set(remoteBasesOf(now));
  const gaps: Gap[] = remoteBasesOf(old)
    .filter((base) => !remaining.has(base))
    .map((base) => {
      // An address may hold a user and a password.
      const text = `The remote base ${quoted(withoutCredentials(base))} is removed or changed, and what it held is not known.`;
      return { uri, line: 0, text, isInBaseline: !now };
    });
  const mayMatter = (file: SourceFile): boolean =>
    isKustomization(uri) || file.tooLarge || MAY_HOLD_STORAGE.test(file.text);
  if (old && mayMatter(old) && brokenParts(old) > 0) {
    const text = 'Part of this file cannot be read in the baseline, so edits of the objects there are not checked.';
    gaps.push({ uri, line: 0, text, isInBaseline: !now, isUnreadable: true });
  } else if (now && mayMatter(now) && brokenParts(now) > 0) {
    gaps.push({
      uri,
      line: 0,
      text: 'Part of this file cannot be read, so edits of the objects there are not checked.',
    });
  }
  return gaps;
}

export function gapsOf(sides: Sides, matches: Matches, fates: Fates, renderings: Renderings): Gap[] {
  const inFiles = [...sides.changed].flatMap((uri) => (sides.sources?.has(uri) ? [] : gapsInFile(uri, sides)));
  const all = [...unseenOwners(sides, matches, fates, renderings), ...inFiles];
  // One base gives the same gap for each cluster.
  return [...new Map(all.map((gap) => [JSON.stringify(gap), gap])).values()];
}
