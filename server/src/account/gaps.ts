// The parts of an edit whose objects are not known.
import type { Build } from '../derive/builds/build';
import type { BuiltRelease } from '../derive/helm/built-release';
import { kustomizationOf, isKustomization, isRemote, resourcePathsOf } from '../derive/kustomize/folders';
import { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import type { SourceFile } from '../model/source-file';
import type { ChunkText, Span } from '../syntax/nodes';
import { cached } from '../text/cached';
import { withoutCredentials } from '../text/uris';
import { quoted } from '../text/wording';
import { CLAIM } from '../workspace/keys';
import type { Workspace } from '../workspace/workspace';
import { describeApplied, toolOf, type Applied } from './applied';
import { clusterLabelOf } from './clusters';
import { hasSameValues } from './content';
import { definitionsAtRisk } from './definitions';
import type { Deployment } from './deployment';
import type { Fates } from './fates';
import type { Matches } from './matching';
import type { Gap, GapOwner } from './outcome';
import { identityChange } from './releases';
import { isRenderedWhole, type Renderings } from './renderings';
import { withoutRepeats } from './repeats';
import { resourceSetsAtRisk } from './resource-sets';
import { whenOwnerIsDeleted } from './rulings';
import type { Sides } from './sides';
import { claimTemplatesOf } from './stateful-sets';
import { brokenParts } from './unreadable';
import { signOfStorage } from './unseen-storage';

type GapPlace = Pick<Gap, 'uri' | 'line' | 'isInBaseline'>;

function placeAt(span: Span, chunk: ChunkText, workspace: Workspace): GapPlace {
  const location = workspace.locateIn(span.origin?.chunk ?? chunk, span);
  return { uri: location?.uri ?? chunk.uri, line: location?.range.start.line ?? 0 };
}

/** The name of a resource in the current files, or in the baseline if it has no `next` version. */
function placeOf(resource: Applied, next: Applied | undefined, { earlier, current }: Sides): GapPlace {
  const { root, chunk } = next ?? resource;
  const place = placeAt(root.at('metadata.name').span, chunk, next ? current : earlier);
  return next ? place : { ...place, isInBaseline: true };
}

function gapOwnerOf(owner: Applied, was: Deployment): GapOwner {
  const { kind, namespace, name } = owner;
  return { cluster: clusterLabelOf(owner, was), kind, namespace, name };
}

/** Whether all that an owner applies is built from the files. */
function isSeenWhole(owner: Applied, deployment: Deployment): boolean {
  const builds = deployment.buildsOf(owner);
  const isSeen = ({ resources, releases, isIncomplete }: Build): boolean =>
    resources.length > 0 || releases.length > 0 || !isIncomplete;
  return builds.length > 0 && builds.every(isSeen);
}

function whatIsJudged({ reason, missing }: BuiltRelease): string {
  const why = reason ?? `its dependency ${missing[0]} is not at hand`;
  return `only the storage that its values show is judged: ${why}`;
}

function gapOfRelease(release: BuiltRelease, { current }: Sides): Gap {
  const { at, chunk, label } = release;
  const text = `The chart or the values of ${label} are edited, and ${whatIsJudged(release)}.`;
  return { ...placeAt(at, chunk, current), text };
}

/** Why not all of an owner's objects are known, as a clause. Undefined if they are. */
function whatIsMissing(
  owner: Applied,
  was: Deployment,
  generating: ReadonlySet<Applied | undefined>,
): string | undefined {
  if (toolOf(owner) === 'application-set')
    return generating.has(owner) ? undefined : 'the files do not show which Applications it generates';
  const releases = was.buildsOf(owner).flatMap((build) => build.releases);
  const unrendered = releases.find((release) => !isRenderedWhole(release));
  if (unrendered) return whatIsJudged(unrendered);
  return isSeenWhole(owner, was) ? undefined : 'what it applies is not in these files';
}

const hasStorage = (object: KubeObject): boolean => object.kind === CLAIM || claimTemplatesOf(object).length > 0;

/** Whether an object with no mark of its own goes with its owner. */
const takesObjectsAlong = (owner: Applied): boolean =>
  whenOwnerIsDeleted({ ...owner, root: Field.root(undefined, undefined, false), owner }, owner).deletes;

function editOf(owner: Applied, next: Applied | undefined, { was, now }: Sides, fates: Fates): string | undefined {
  if (fates.of(owner)?.action === 'deleted') return 'deleted';
  if (!next) return undefined;
  if (toolOf(owner) === 'helm' && identityChange(owner, next, was, now)) return 'reinstalled';
  return hasSameValues(owner.root.get('spec').node, next.root.get('spec').node) ? undefined : 'edited';
}

/** Owners that are deleted or edited, and whose chart or source is not at hand. */
function unseenOwners(sides: Sides, { successors }: Matches, fates: Fates, renderings: Renderings): Gap[] {
  const { was } = sides;
  const named = was.resources.filter(({ root }) => !root.at('metadata.name').isPlaceholder);
  const generating = new Set(named.map(({ owner }) => owner));
  const withStorage = new Set(
    was.objects.filter(({ object }) => object && hasStorage(object)).map(({ owner }) => owner),
  );
  return withoutRepeats(was).resources.flatMap((owner): Gap | [] => {
    if (toolOf(owner) === 'operator') return [];
    const next = successors.get(owner);
    const releases = was.buildsOf(owner).flatMap((build) => build.releases);
    const difference = releases.map((release) => renderings.differs(release)).find(Boolean);
    if (difference && next) return { ...placeOf(owner, next, sides), text: difference.text };
    const missing = whatIsMissing(owner, was, generating);
    const edit = missing && editOf(owner, next, sides, fates);
    if (!edit) return [];
    const place = placeOf(owner, next, sides);
    const text = `${describeApplied(owner)} is ${edit}, and ${missing}.`;
    // Claims that the values do show have outcomes of their own.
    const mayLose =
      edit !== 'edited' && toolOf(owner) !== 'application-set' && !withStorage.has(owner) && takesObjectsAlong(owner);
    const sign = mayLose ? signOfStorage(owner, was) : undefined;
    if (!sign) return { ...place, text };
    const atRisk = gapOwnerOf(owner, was);
    return { ...place, atRisk, text: `${text} ${sign}, so it may have claims that are deleted with it.` };
  });
}

function remoteBasesOf(file: SourceFile | undefined): string[] {
  const kustomization = file && isKustomization(file.uri) ? kustomizationOf(file) : undefined;
  return (kustomization ? resourcePathsOf(kustomization.node) : []).map(({ source }) => source).filter(isRemote);
}

// Matches kind: PersistentVolumeClaim, persistence: and kind: Namespace
const MAY_HOLD_STORAGE =
  /PersistentVolume|volumeClaimTemplates|persistence|^kind: *(?:Namespace|Kustomization|Application|HelmRelease)/m;

// Matches kind: ResourceSet and kind: ResourceSetInputProvider
const RESOURCE_SET = /^kind: *ResourceSet/m;

const generatesClaims = cached((workspace: Workspace) =>
  [...workspace.sourceFiles()].some(({ text }) => text.includes(CLAIM) && RESOURCE_SET.test(text)),
);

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
  if (old && RESOURCE_SET.test(old.text) && generatesClaims(earlier)) {
    const text = 'A ResourceSet of the Flux Operator generates claims, and what this edit does to them is not known.';
    gaps.push({ uri, line: 0, text, isInBaseline: !now });
  }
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

/** Resources that are no owners in a build, but take claims with them. */
function otherRisks(sides: Sides, matches: Matches, fates: Fates): Gap[] {
  const risks = [...definitionsAtRisk(sides, fates), ...resourceSetsAtRisk(sides, matches, fates)];
  return risks.map(({ resource, text }) => {
    const place = placeOf(resource, matches.successors.get(resource), sides);
    return { ...place, atRisk: gapOwnerOf(resource, sides.was), text };
  });
}

export function gapsOf(sides: Sides, matches: Matches, fates: Fates, renderings: Renderings): Gap[] {
  const inFiles = [...sides.changed].flatMap((uri) => (sides.sources?.has(uri) ? [] : gapsInFile(uri, sides)));
  const ofReleases = renderings.editedUnseen.map((release) => gapOfRelease(release, sides));
  const all = [
    ...unseenOwners(sides, matches, fates, renderings),
    ...otherRisks(sides, matches, fates),
    ...ofReleases,
    ...inFiles,
  ];
  // One base gives the same gap for each cluster.
  return [...new Map(all.map((gap) => [JSON.stringify(gap), gap])).values()];
}
