// Text that may name a renamed object, in places of which the builds can prove nothing.
import type { Location } from 'vscode-languageserver-types';
import { isKustomization } from '../../derive/builds/builds';
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import { cached } from '../../text/cached';
import { addTo } from '../../text/lists';
import { lineStartAt } from '../../text/strings';
import type { Workspace } from '../../workspace/workspace';
import { locationOf } from '../navigation/navigation';

export interface LeftMention {
  readonly location: Location;
  /** A sentence that says why it needs a look. */
  readonly reason: string;
}

/** A whole value, an argument such as `--claim=data` or `pvc/data`, or one word of a command. */
function valuePattern(name: string): RegExp {
  const before = String.raw`(?<=[:,=-][ \t]{1,80}|^[ \t]{1,80}|["'[(|=,]|:-|\b(?:pvc|pv|sc|persistentvolume(?:claim)?s?|storageclass)[/ ])`;
  return new RegExp(String.raw`${before}${name.replaceAll('.', '\\.')}(?![\w./@-]|["']?:)`, 'gim');
}

// An object's own name and labels, and the names that a pod gives to its parts.
const OWN_NAMES =
  /(?:^|\.)(?:metadata\.name|namespace|serviceName|(?:labels|matchLabels|selector|commonLabels)[.[].*|(?:volumes|volumeMounts|volumeDevices|containers|initContainers|ports)\[\d+\]\.name)$/;

const MAX_LABEL_LENGTH = 60;

/** The words by which a key, a flag or a command says that it takes the name of each kind. */
const WORDS_FOR_KIND: Readonly<Record<string, RegExp>> = {
  PersistentVolumeClaim: /claim|pvc|^(?:source|target|destination|volume)$/i,
  PersistentVolume: /volume[-_]?name|persistent[-_]?volume(?![-_]?claim)|\bpv(?!c)/i,
  StorageClass: /storage[-_]?class|cache[-_]?class|\bclass|\bsc\b/i,
  VolumeAttributesClass: /attributes[-_]?class/i,
  VolumeSnapshotClass: /snapshot[-_]?class/i,
  VolumeSnapshot: /snapshot(?![-_]?class)/i,
  VolumeSnapshotContent: /content/i,
  CSIDriver: /driver|provisioner|attacher/i,
};

/** What stands before a value and says what it is: its key, the key above, and a `kind` or `name` beside it. */
function labelsOf(field: Field | undefined): (string | undefined)[] {
  const holder = field?.parent;
  const above = typeof field?.key === 'number' || field?.key === 'name' ? holder?.name : undefined;
  return [
    field?.name,
    above,
    holder?.get('kind').string,
    field?.key === 'value' ? holder?.get('name').string : undefined,
  ];
}

/** Undefined where nothing says that the text is about an object of this kind. */
function reasonAt(chunk: Chunk, offset: number, kind: string): string | undefined {
  if (chunk.comments.some(({ start, end }) => start <= offset && offset < end)) return undefined;
  if (chunk.broken || chunk.context.remark) return 'This document cannot be read.';
  const found = Field.root(chunk.root, undefined, false).find(offset);
  if (found && (found.on === 'key' || OWN_NAMES.test(found.field.path))) return undefined;
  if (isKustomization(chunk.uri) && found?.field.parent?.key === 'target' && found.field.parent.get('kind').absent)
    return 'This target has the name and no kind, so it may select other objects too.';
  const lineBefore = chunk.text.slice(Math.max(lineStartAt(chunk.text, offset), offset - MAX_LABEL_LENGTH), offset);
  if (![lineBefore, ...labelsOf(found?.field)].some((label) => label && WORDS_FOR_KIND[kind]?.test(label)))
    return undefined;
  return 'This looks like a reference, but Kubestow does not know the field.';
}

/** `isKnown` tells the file offsets that belong to a mention. */
export function leftoversIn(
  file: SourceFile,
  kind: string,
  name: string,
  isKnown: (offset: number) => boolean,
): LeftMention[] {
  const { uri, lines } = file;
  const at = (start: number, reason: string): LeftMention => ({
    location: { uri, range: lines.rangeAt(start, start + name.length) },
    reason,
  });
  if (file.tooLarge) return [at(file.text.indexOf(name), 'This file is too large to be read.')];
  const pattern = valuePattern(name);
  return file.allChunks.flatMap((chunk) =>
    Array.from(chunk.text.includes(name) ? chunk.text.matchAll(pattern) : []).flatMap(({ 0: text, index }) => {
      const offset = file.toFileOffset(chunk, index);
      const reason = text === name && !isKnown(offset) ? reasonAt(chunk, index, kind) : undefined;
      return reason ? at(offset, reason) : [];
    }),
  );
}

/** Claim templates and claims, by what the names of a StatefulSet's claims start with: `TEMPLATE-SET` of `TEMPLATE-SET-0`. */
const byClaimPrefix = cached((workspace: Workspace) => {
  const templates = new Map<string, KubeObject[]>();
  const claims = new Map<string, KubeObject[]>();
  for (const object of workspace.objects()) {
    const prefix = prefixOf(object);
    if (prefix !== undefined) addTo(object.owner ? templates : claims, prefix, object);
  }
  return { templates, claims };
});

function prefixOf({ kind, name = '', owner }: KubeObject): string | undefined {
  if (owner) return owner.kind === 'StatefulSet' ? `${name}-${owner.name}` : undefined;
  return kind === 'PersistentVolumeClaim' ? /^(.+)-\d+$/.exec(name)?.[1] : undefined;
}

/** The StatefulSets whose pods find a claim by its name, which they put together. */
export function statefulSetsUsing(claim: KubeObject, workspace: Workspace): LeftMention[] {
  const prefix = claim.owner ? undefined : prefixOf(claim);
  const templates = prefix === undefined ? [] : (byClaimPrefix(workspace).templates.get(prefix) ?? []);
  return templates.flatMap((template) => {
    const set = template.owner as KubeObject;
    const isNear = !set.namespace || !claim.namespace || set.namespace === claim.namespace;
    const location = isNear && workspace.reaches(set, claim) && locationOf(template, workspace);
    const reason = `StatefulSet ${set.name} looks for a claim named ${claim.name}, and creates an empty one if there is none.`;
    return location ? { location, reason } : [];
  });
}

/** The claims that are written under the names which a StatefulSet gives to those of a template. */
export function claimsMadeFrom(template: KubeObject, workspace: Workspace): LeftMention[] {
  const { owner } = template;
  if (!owner) return [];
  return (byClaimPrefix(workspace).claims.get(prefixOf(template) ?? '') ?? []).flatMap((claim) => {
    const location = workspace.reaches(owner, claim) && locationOf(claim, workspace);
    return location ? { location, reason: `StatefulSet ${owner.name} will no longer use this claim.` } : [];
  });
}
