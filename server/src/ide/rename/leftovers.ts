// Text that may name a renamed object, although Kubestow knows no reference there.
import type { Location } from 'vscode-languageserver-types';
import { isKustomization } from '../../derive/builds/builds';
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import { templatesOf, type KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import type { Workspace } from '../../workspace/workspace';
import { locationOf } from '../navigation/navigation';

export interface LeftMention {
  readonly location: Location;
  /** A sentence that says why it still has the old name. */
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

/** Undefined where the text is certainly not about a storage object. */
function reasonAt(chunk: Chunk, offset: number): string | undefined {
  if (chunk.comments.some(({ start, end }) => start <= offset && offset < end)) return undefined;
  if (chunk.broken || chunk.context.remark) return 'This document cannot be read.';
  const found = Field.root(chunk.root, undefined, false).find(offset);
  if (found && (found.on === 'key' || OWN_NAMES.test(found.field.path))) return undefined;
  if (isKustomization(chunk.uri))
    return 'This kustomization may use the name, but does not select the object by kind and name here.';
  const key = found?.field.entry ? found.field.name : found?.field.parent?.name;
  return `${key ? `${key} has` : 'This is'} the old name, but Kubestow does not know it as a reference to this object.`;
}

/** `isKnown` tells the file offsets that belong to a mention. */
export function leftoversIn(file: SourceFile, name: string, isKnown: (offset: number) => boolean): LeftMention[] {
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
      const reason = text === name && !isKnown(offset) ? reasonAt(chunk, index) : undefined;
      return reason ? at(offset, reason) : [];
    }),
  );
}

/** The StatefulSets whose pods find a claim by its name, which they put together. */
export function statefulSetsUsing(claim: KubeObject, workspace: Workspace): LeftMention[] {
  const prefix = /^(.+)-\d+$/.exec(claim.name ?? '')?.[1];
  if (claim.kind !== 'PersistentVolumeClaim' || !prefix) return [];
  return [...workspace.objects()].flatMap((set) => {
    const isNear = !set.namespace || !claim.namespace || set.namespace === claim.namespace;
    const templates = set.kind === 'StatefulSet' && isNear ? templatesOf(set) : [];
    const template = templates.find(({ name }) => `${name}-${set.name}` === prefix);
    const location = template && workspace.reaches(set, claim) && locationOf(template, workspace);
    const reason = `StatefulSet ${set.name} looks for a claim named ${claim.name}, and creates an empty one if there is none.`;
    return location ? { location, reason } : [];
  });
}

/** The claims that are written under the names which a StatefulSet gives to those of a template. */
export function claimsMadeFrom({ owner, name }: KubeObject, workspace: Workspace): LeftMention[] {
  if (!owner) return [];
  const isMade = (claim: KubeObject): boolean =>
    claim.kind === 'PersistentVolumeClaim' &&
    claim.name?.replace(/-\d+$/, '-') === `${name}-${owner.name}-` &&
    workspace.reaches(owner, claim);
  return [...workspace.objects()].filter(isMade).flatMap((claim) => {
    const location = locationOf(claim, workspace);
    return location ? { location, reason: `StatefulSet ${owner.name} will no longer use this claim.` } : [];
  });
}
