// From a name to what it means, and back.
import type { Location, Position, Range, TextEdit } from 'vscode-languageserver-types';
import { replaceValue, type Edit } from '../model/edits';
import type { Field } from '../model/field';
import type { SourceFile } from '../model/source-file';
import type { KubeObject } from '../model/objects';
import { chunkOf } from '../model/origins';
import type { Span } from '../syntax/nodes';
import { writeString } from '../syntax/scalars';
import { quoted } from '../text/wording';
import { byName } from '../workspace/lookup';
import { referencesOf, targetsOf, type Reference } from '../workspace/references';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';

/** A name in an object: its own, or that of another one. */
interface Mention {
  readonly uri: string;
  readonly sourceFile: SourceFile;
  readonly object: KubeObject;
  readonly reference: Reference;
  readonly defines: boolean;
}

export interface Refusal {
  readonly refusal: string;
}

const NAME = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/;

function mentionsIn(uri: string, sourceFile: SourceFile, object: KubeObject): Mention[] {
  const mentions = referencesOf(object).map((reference) => ({ uri, sourceFile, object, reference, defines: false }));
  if (object.role !== 'storage' || !object.name) return mentions;
  // A patch's name says which object it patches.
  const reference = { field: object.root.at('metadata.name'), kind: object.kind, namespace: object.namespace };
  return [{ uri, sourceFile, object, reference, defines: !object.patch }, ...mentions];
}

function mentionAt({ uri, sourceFile }: FileView, position: Position): Mention | undefined {
  const site = sourceFile.find(sourceFile.lines.offsetAt(position));
  if (!site) return undefined;
  const { object, field, on } = site;
  // The whole of a claimRef or a data source stands for the name in it.
  const paths = [
    field.path,
    ...(on === 'key' && field.get('name').string && field.key !== 'metadata' ? [field.get('name').path] : []),
  ];
  return mentionsIn(uri, sourceFile, object).find(({ reference }) => paths.includes(reference.field.path));
}

function meaningOf({ uri, object, reference, defines }: Mention, workspace: Workspace): readonly KubeObject[] {
  return defines ? [workspace.applied(object)] : targetsOf(reference, workspace.lookupFor(uri));
}

function withoutQuotes(object: KubeObject, span: Span): Span {
  const { start, end } = span;
  const quote = Number(/["']/.test(chunkOf(object, span).text.charAt(start)) && end - start >= 2);
  return { origin: span.origin, start: start + quote, end: end - quote };
}

const nameRange = (sourceFile: SourceFile, object: KubeObject, field: Field): Range =>
  sourceFile.rangeOf(object.chunk, withoutQuotes(object, field.span));

/** Where an object's name is written. */
export function locationOf(object: KubeObject, workspace: Workspace): Location | undefined {
  const { span } = object.root.at('metadata.name');
  return workspace.locate(object, withoutQuotes(object, span));
}

export function findDefinitions(file: FileView, position: Position): Location[] {
  const mention = mentionAt(file, position);
  return mention
    ? meaningOf(mention, file.workspace).flatMap((target) => locationOf(target, file.workspace) ?? [])
    : [];
}

/** Every mention of the same thing. One that may also mean another object is `ambiguous`. */
function mentionsLike(subject: Mention, file: FileView): (Mention & { readonly ambiguous: boolean })[] {
  const { workspace } = file;
  const { kind, field, namespace = 'default' } = subject.reference;
  const name = field.string ?? '';
  const targets = new Set(meaningOf(subject, workspace));
  const overlaps = new Map<readonly KubeObject[], boolean>();
  const isSame = (mention: Mention, meant: readonly KubeObject[]): boolean => {
    // Names of something that only the cluster has still belong together.
    if (targets.size === 0)
      return (
        meant.length === 0 &&
        (mention.reference.namespace ?? 'default') === namespace &&
        workspace.reaches(subject.object, mention.object)
      );
    if (!overlaps.has(meant))
      overlaps.set(
        meant,
        meant.some((target) => targets.has(target)),
      );
    return overlaps.get(meant) === true;
  };
  return [
    ...new Map([
      [file.uri, file.sourceFile],
      ...Array.from(workspace.sourceFiles(), (other) => [other.uri, other] as const),
    ]),
  ]
    .filter(([, { text }]) => text.includes(name))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([uri, sourceFile]) =>
      sourceFile.objects.flatMap((object) =>
        object.chunk.text.includes(name) ? mentionsIn(uri, sourceFile, object) : [],
      ),
    )
    .filter(({ reference }) => reference.kind === kind && reference.field.string === name)
    .flatMap((mention) => {
      const meant = meaningOf(mention, workspace);
      return isSame(mention, meant) ? { ...mention, ambiguous: meant.length > 1 } : [];
    });
}

export function findReferences(file: FileView, position: Position, includeDefinition: boolean): Location[] {
  const subject = mentionAt(file, position);
  const mentions = subject ? mentionsLike(subject, file).filter(({ defines }) => includeDefinition || !defines) : [];
  return mentions.map(({ uri, sourceFile, object, reference }) => ({
    uri,
    range: nameRange(sourceFile, object, reference.field),
  }));
}

/** Undefined away from a name, where another extension may have something to rename. */
function renamable(file: FileView, position: Position): Mention | Refusal | undefined {
  const mention = mentionAt(file, position);
  if (!mention) return undefined;
  const { length } = meaningOf(mention, file.workspace);
  const { kind, field } = mention.reference;
  return length > 1
    ? {
        refusal: `${length} objects of kind ${kind} are named ${quoted(field.string ?? '')}. Rename the one that you mean where it is defined.`,
      }
    : mention;
}

export function prepareRename(
  file: FileView,
  position: Position,
): { range: Range; placeholder: string } | Refusal | undefined {
  const mention = renamable(file, position);
  if (!mention || 'refusal' in mention) return mention;
  const { field } = mention.reference;
  const range = nameRange(file.sourceFile, mention.object, field);
  const { lines } = file.sourceFile;
  const isOnName =
    lines.offsetAt(range.start) - 1 <= lines.offsetAt(position) &&
    lines.offsetAt(position) <= lines.offsetAt(range.end) + 1;
  return isOnName ? { range, placeholder: field.string ?? '' } : undefined;
}

/** `renamed` holds where each name that changes is written in this chunk, so that an alias of one is left to follow it. */
function editsFor({ object, reference: { field } }: Mention, name: string, renamed: ReadonlySet<number>): Edit[] {
  const { node, alias } = field;
  if (!alias || !node) return replaceValue(object.chunk, field, name) ?? [];
  if (renamed.has(node.start)) return [];
  // Inside a shared map the name is written once, at the anchor.
  const { start, end } = node.alias ?? node;
  return [{ start, end, text: writeString(name) }];
}

function faultOf(subject: Mention, name: string, { workspace }: FileView): string | undefined {
  const { kind, field } = subject.reference;
  const spelt = kind === 'CSIDriver' ? name.toLowerCase() : name;
  if (name.length > 253 || !spelt.split('.').every((label) => NAME.test(label))) {
    return `${quoted(name)} is not a valid name. Use up to 253 lower-case letters, digits, "-" and ".", and start and end with a letter or digit.`;
  }
  const [target] = meaningOf(subject, workspace);
  if (!target || name === field.string) return undefined;
  const lookup = workspace.lookupFrom(target);
  const isTaken =
    lookup.findAppliedWith(byName(kind), target.kindSpec?.namespaced ? `${lookup.namespaceOf(target)}/${name}` : name)
      .length > 0;
  return isTaken ? `Another ${kind} beside this one is already named ${quoted(name)}.` : undefined;
}

/** Edits by URI. A reference that may mean another object is left as it is. */
export function rename(
  file: FileView,
  position: Position,
  name: string,
): Map<string, TextEdit[]> | Refusal | undefined {
  const subject = renamable(file, position);
  if (!subject || 'refusal' in subject) return subject;
  const refusal = faultOf(subject, name, file);
  if (refusal) return { refusal };

  const changes = new Map<string, TextEdit[]>();
  const writtenByUnit = new Map<object, Set<number>>();
  const mentions = mentionsLike(subject, file).filter(({ ambiguous }) => !ambiguous);
  const aliasesLast = mentions.toSorted(
    (a, b) => Number(Boolean(a.reference.field.alias)) - Number(Boolean(b.reference.field.alias)),
  );
  for (const mention of aliasesLast) {
    const { uri, sourceFile, object } = mention;
    const written = writtenByUnit.get(object.chunk) ?? new Set<number>();
    const edits = changes.get(uri) ?? [];
    for (const edit of editsFor(mention, name, written).filter(({ start }) => !written.has(start))) {
      written.add(edit.start);
      edits.push({ range: sourceFile.rangeOf(object.chunk, edit), newText: edit.text });
    }
    writtenByUnit.set(object.chunk, written);
    changes.set(uri, edits);
  }
  return changes;
}
