// Renames a storage object and the references to it, and says what still has the old name.
import type { Position, Range, TextEdit } from 'vscode-languageserver-types';
import { isKustomization } from '../../derive/builds/builds';
import type { SourceFile } from '../../model/source-file';
import { KIND_INFO } from '../../catalog/kinds';
import { podSpecOf, templatesOf, type KubeObject } from '../../model/objects';
import { isSignedBySops } from '../../model/sops';
import { dnsLabel, dnsSubdomain } from '../../rules/apiserver/names';
import type { ChunkText, Span } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { quoted } from '../../text/wording';
import { byName } from '../../workspace/lookup';
import type { FileView } from '../../workspace/view';
import type { Workspace } from '../../workspace/workspace';
import { addTo } from '../../text/lists';
import { CLAIM_TEMPLATE } from '../navigation/claim-template-names';
import { locateName, targetsMeant, withoutQuotes, type Mention, type Use } from '../navigation/mentions';
import { filesWith, meansSameAs, mentionAt, namesakesOf } from '../navigation/navigation';
import { renameIn } from './edits';
import { claimsMadeFrom, leftoversIn, statefulSetsUsing, type LeftMention } from './leftovers';
import { brokenByRename } from './proof';
import { quotaKeysOf } from './quotas';

export interface RenameRefusal {
  readonly refusal: string;
}

export interface RenamePlan {
  /** By URI. */
  readonly edits: Map<string, TextEdit[]>;
  /** What the edits do not follow: references that break, patches that stop or begin to apply, and likely references. */
  readonly left: readonly LeftMention[];
  /** What the rename does to a cluster that has the object already. */
  readonly warnings: readonly string[];
}

/** Undefined away from a name, where another extension may have something to rename. */
function renamable(file: FileView, position: Position): Mention | RenameRefusal | undefined {
  const mention = mentionAt(file, position);
  if (!mention) return undefined;
  const { length } = targetsMeant(mention, file.workspace);
  const refusal = `${length} objects of kind ${mention.kind} are named ${quoted(mention.name)}. Rename the one that you mean where it is defined.`;
  return length > 1 ? { refusal } : mention;
}

export function prepareRename(
  file: FileView,
  position: Position,
): { range: Range; placeholder: string } | RenameRefusal | undefined {
  const mention = renamable(file, position);
  if (!mention || 'refusal' in mention) return mention;
  const { range } = locateName(file.workspace, mention.chunk, mention.field) ?? {};
  const { lines } = file.sourceFile;
  const offset = lines.offsetAt(position);
  const isOnName = range && lines.offsetAt(range.start) - 1 <= offset && offset <= lines.offsetAt(range.end) + 1;
  return isOnName ? { range, placeholder: mention.name } : undefined;
}

function whyNot(subject: Mention, name: string, workspace: Workspace): string | undefined {
  const { kind } = subject;
  const problem = (kind === CLAIM_TEMPLATE ? dnsLabel : dnsSubdomain)(kind === 'CSIDriver' ? name.toLowerCase() : name);
  if (problem) return `${quoted(name)} is not a valid name: ${problem}.`;
  const isTaken = (target: KubeObject): boolean => {
    const { owner } = target;
    if (owner) {
      const volumes = podSpecOf(owner)
        .get('volumes')
        .items.map((volume) => volume.get('name').string);
      return [...volumes, ...templatesOf(owner).map((template) => template.name)].includes(name);
    }
    const lookup = workspace.lookupFrom(target);
    const built = (target.name ?? '').replace(subject.name, name);
    return (
      lookup.findAppliedWith(
        byName(kind),
        target.kindSpec?.namespaced ? `${lookup.namespaceOf(target)}/${built}` : built,
      ).length > 0
    );
  };
  return name !== subject.name && subject.uses.some(({ targets }) => targets.some(isTaken))
    ? `Another ${kind} beside this one is already named ${quoted(name)}.`
    : undefined;
}

const buildsOfWorkspace = cached((workspace: Workspace) => new Map(workspace.builds.map((build) => [build.id, build])));

/** Whether a use lies in a build that nothing shows to reach the same cluster and namespace as its target. */
function isUnrelated({ user, namespace, targets: [target] }: Use, workspace: Workspace): boolean {
  const { build } = user ? workspace.applied(user) : {};
  // A class or a volume belongs to the whole cluster, and so to every build whose lookup finds it.
  if (!build || !target || target.kindSpec?.namespaced === false) return false;
  if (target.build?.id === build.id || (namespace && namespace === target.namespace)) return false;
  const builds = workspace.buildsOf(target.chunk.uri);
  if (builds.some(({ id }) => id === build.id)) return false;
  const isDeployed = buildsOfWorkspace(workspace).get(build.id)?.owner !== undefined;
  return !(isDeployed && builds.some(({ owner }) => owner));
}

const VARIABLE_PATH = /(?:^|\.)(?:substitute|data|stringData)\.(\w+)$/;
const RELEASE_NAME_PATH = /^metadata\.name$|(?:fullnameOverride|nameOverride|releaseName)$/;

/** A release's name, or a variable that the builds read in more places than those that name the object. */
function setsMoreThanNames({ field, uses }: Mention, workspace: Workspace): boolean {
  const path = field.node?.origin?.path ?? '';
  if (RELEASE_NAME_PATH.test(path) && uses.some(({ user }) => user?.declaredBy)) return true;
  const variable = VARIABLE_PATH.exec(path)?.[1];
  if (variable === undefined) return false;
  const reads = [...new Set(uses.map(({ user }) => user?.build?.id ?? ''))]
    .flatMap((id) => buildsOfWorkspace(workspace).get(id) ?? [])
    .flatMap(({ resources }) => [...new Set(resources.map(({ chunk }) => chunk))])
    .flatMap(({ text }) => text.match(new RegExp(`\\$\\{${variable}\\b`, 'g')) ?? []);
  return reads.length === 0 || reads.length > uses.length;
}

function isSigned(uri: string, workspace: Workspace): boolean {
  const file = workspace.sourceFile(uri);
  return file !== undefined && isSignedBySops(file);
}

/** Why a mention that can mean the renamed object stays as it is. */
function whyLeft(mention: Mention, isSame: (use: Use) => boolean, workspace: Workspace): string | undefined {
  const { kind, name, uses, defines } = mention;
  if (isSigned(mention.chunk.uri, workspace)) return 'SOPS has signed this file, so edit it with sops.';
  if (setsMoreThanNames(mention, workspace)) return `This value also sets other things than the name of the ${kind}.`;
  if (defines) return undefined;
  if (targetsMeant(mention, workspace).length > 1) return `This also means another ${kind} named ${quoted(name)}.`;
  if (!uses.every(isSame)) return `Another build uses this without the ${kind} ${quoted(name)}.`;
  return uses.every((use) => isUnrelated(use, workspace))
    ? `This is in a kustomization that does not include the ${kind} ${quoted(name)}.`
    : undefined;
}

function warningsFor({ kind, name }: Mention, renamed: readonly Mention[]): string[] {
  const { noun = kind, holdsData } = KIND_INFO.get(kind) ?? {};
  const old = quoted(name);
  if (kind === CLAIM_TEMPLATE)
    return [
      `If this StatefulSet is deployed, the server refuses the change. Recreating it gives every pod a new, empty claim; the claims from ${old} keep the data, unless persistentVolumeClaimRetentionPolicy deletes them. Set that to Retain first, and copy the data.`,
    ];
  if (kind === 'PersistentVolumeClaim')
    return [
      `This makes a new, empty claim: Kubernetes cannot rename one. If ${old} is deployed, deleting or pruning it can delete its disk. Set its volume's persistentVolumeReclaimPolicy to Retain first, then bind the new claim to that volume or copy the data.`,
    ];
  const safeguard =
    kind === 'PersistentVolume' ? 'persistentVolumeReclaimPolicy' : "the snapshot content's deletionPolicy";
  const loss = holdsData
    ? ` Deleting or pruning the old one can delete its data: set ${safeguard} to Retain first.`
    : '';
  const refused = renamed.some(({ defines }) => !defines)
    ? ' Most references cannot change in a deployed object, so the server may refuse these edits.'
    : '';
  return loss || refused
    ? [`Kubernetes cannot rename a ${noun}. If ${old} is deployed, this makes a new one.${loss}${refused}`]
    : [];
}

// Each name is searched for in every file. The proof finds the known references to any further ones.
const MAX_SEARCHED_NAMES = 50;

function leftovers(subject: Mention, known: readonly Mention[], file: FileView): LeftMention[] {
  const { workspace } = file;
  const targets = subject.uses
    .flatMap((use) => use.targets)
    .flatMap((target) => [target, ...workspace.builtFrom(target)]);
  // An overlay may know the object by the name that a prefix gives it.
  const names = [...new Set([subject.name, ...targets.flatMap(({ name }) => name ?? [])])].slice(0, MAX_SEARCHED_NAMES);
  const isInReach = ({ uri }: SourceFile): boolean =>
    subject.kind !== CLAIM_TEMPLATE || uri === file.uri || isKustomization(uri);
  const knownByUri = new Map<string, Mention[]>();
  for (const mention of known) addTo(knownByUri, mention.chunk.uri, mention);
  const texts = names.flatMap((name) =>
    filesWith(name, file)
      .filter(isInReach)
      .flatMap((other) => {
        const starts = new Set(
          knownByUri
            .get(other.uri)
            ?.flatMap(({ chunk, field: { node } }) =>
              node ? other.toFileOffset(chunk, withoutQuotes(chunk, node).start) : [],
            ),
        );
        return leftoversIn(other, subject.kind, name, (offset) => starts.has(offset));
      }),
  );
  return [
    ...texts,
    ...targets.flatMap((target) => [...statefulSetsUsing(target, workspace), ...claimsMadeFrom(target, workspace)]),
  ];
}

export function planRename(file: FileView, position: Position, name: string): RenamePlan | RenameRefusal | undefined {
  const { workspace } = file;
  const subject = renamable(file, position);
  if (!subject || 'refusal' in subject) return subject;
  const refusal = whyNot(subject, name, workspace);
  if (refusal) return { refusal };
  const edits = new Map<string, TextEdit[]>();
  if (name === subject.name) return { edits, left: [], warnings: [] };

  const left: LeftMention[] = [];
  const leave = (chunk: ChunkText, span: Span, reason: string): void => {
    const location = workspace.locateIn(chunk, withoutQuotes(chunk, span));
    if (location) left.push({ location, reason });
  };
  const isSame = meansSameAs(subject, workspace);
  const atCursor = whyLeft(subject, isSame, workspace);
  if (atCursor) return { refusal: subject.defines ? atCursor : `${atCursor} Rename it where it is defined.` };
  const namesakes = namesakesOf(subject, file);
  const byChunk = new Map<ChunkText, Mention[]>();
  for (const mention of namesakes.filter(({ kind, uses }) => kind === subject.kind && uses.some(isSame))) {
    const reason = whyLeft(mention, isSame, workspace);
    if (reason) leave(mention.chunk, mention.field.span, reason);
    else addTo(byChunk, mention.chunk, mention);
  }
  const renamed = [...byChunk.values()].flat();
  if (targetsMeant(subject, workspace).length > 0 && !renamed.some(({ defines }) => defines))
    return {
      refusal: `The name of this ${subject.kind} is put together by a chart, an operator or a variable, so it cannot be renamed here.`,
    };

  for (const [chunk, mentions] of byChunk) {
    const renaming = renameIn(chunk, mentions, subject.name, name);
    const why = 'shares its text with another value through an anchor, or is not written on one line';
    if (renaming.blocked.some(({ defines }) => defines))
      return { refusal: `The name ${quoted(subject.name)} ${why}. Write it out on its own first.` };
    for (const { field } of renaming.blocked) leave(chunk, field.span, `This ${why}.`);
    for (const span of renaming.detached)
      leave(chunk, span, 'This alias does not refer to the object, so it keeps its value.');
    for (const edit of renaming.edits) {
      const { range } = workspace.locateIn(chunk, edit) ?? {};
      const textEdit = range && { range, newText: edit.text };
      if (textEdit) addTo(edits, chunk.uri, textEdit);
    }
  }
  for (const { kind, uses, chunk, field } of namesakes) {
    const isUnknown = kind === subject.kind && uses.every((use) => !isSame(use) && use.targets.length === 0);
    if (isUnknown)
      leave(chunk, field.span, `No ${kind} of this name is known from here, so this may mean the renamed one.`);
  }
  if (subject.kind === 'StorageClass') {
    const isOnlyClass =
      targetsMeant(subject, workspace).length ===
      namesakes.filter(({ kind, defines }) => defines && kind === subject.kind).length;
    for (const location of quotaKeysOf(subject.name, file)) {
      if (isOnlyClass && !isSigned(location.uri, workspace))
        addTo(edits, location.uri, { range: location.range, newText: name });
      else left.push({ location, reason: 'This quota is for a class of this name, which may be the renamed one.' });
    }
  }
  const broken = brokenByRename(workspace, { kind: subject.kind, from: subject.name, to: name, edits });
  const all = oncePerLine([...left, ...broken, ...leftovers(subject, namesakes, file)]);
  return { edits, left: all, warnings: warningsFor(subject, renamed) };
}

/** Keeps the first reason for each line. */
function oncePerLine(mentions: readonly LeftMention[]): LeftMention[] {
  const byLine = new Map<string, LeftMention>();
  for (const mention of mentions) {
    const line = `${mention.location.uri} ${mention.location.range.start.line}`;
    if (!byLine.has(line)) byLine.set(line, mention);
  }
  return [...byLine.values()];
}
