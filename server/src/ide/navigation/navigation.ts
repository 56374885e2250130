// From a name to what it means, and back.
import type { Location, Position } from 'vscode-languageserver-types';
import { isDerived, type KubeObject } from '../../model/objects';
import { chunkOf } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import type { Span } from '../../syntax/nodes';
import { referencesOf, targetsOf } from '../../workspace/references';
import { derivedSitesAt } from '../hover/derived-sites';
import type { FileView } from '../../workspace/view';
import type { Workspace } from '../../workspace/workspace';
import { identityOf, locateName, mentionsIn, targetsMeant, type Mention, type Use } from './mentions';

export function mentionAt({ sourceFile, workspace }: FileView, position: Position): Mention | undefined {
  const offset = sourceFile.lines.offsetAt(position);
  const { field: written } = sourceFile.find(offset) ?? {};
  return mentionsIn(sourceFile, workspace, written?.string ?? written?.get('name').string).find(({ chunk, field }) => {
    const holds = (span: Span | undefined): boolean =>
      span !== undefined &&
      sourceFile.toFileOffset(chunk, span.start) <= offset &&
      offset <= sourceFile.toFileOffset(chunk, span.end);
    // The whole of a claimRef or a data source stands for the name in it.
    const holder = field.key === 'name' && field.parent?.key !== 'metadata' ? field.parent : undefined;
    return holds(field.span) || holds(field.keySpan) || holds(holder?.entry);
  });
}

/** Where an object's name is written. */
export function locationOf(object: KubeObject, workspace: Workspace): Location | undefined {
  const own = object.root.at('metadata.name');
  // A name that comes from a variable stands where that is set, which may be far from the object.
  const isElsewhere = !object.declaredBy && chunkOf(object, own.span).uri !== object.chunk.uri;
  const name = isElsewhere ? object.root : own;
  return locateName(workspace, chunkOf(object, name.span), name);
}

/** What a name means that is not written out, such as `{{ .Release.Name }}`. */
function computedTargets(file: FileView, position: Position): KubeObject[] {
  return derivedSitesAt(file, file.sourceFile.lines.offsetAt(position)).flatMap(({ object, field }) =>
    referencesOf(object)
      .filter((reference) => reference.field.node === field.node)
      .flatMap((reference) => targetsOf(reference, file.workspace.lookupFrom(object))),
  );
}

export function findDefinitions(file: FileView, position: Position): Location[] {
  const { workspace } = file;
  const mention = mentionAt(file, position);
  const targets = mention ? targetsMeant(mention, workspace) : computedTargets(file, position);
  const locations = targets.flatMap((target) => locationOf(target, workspace) ?? []);
  return [...new Map(locations.map((location) => [JSON.stringify(location), location])).values()];
}

/** The files that hold a text, in a fixed order. `file` is among them even if it belongs to no project. */
export function filesWith(text: string, file: FileView): SourceFile[] {
  const others = Array.from(file.workspace.sourceFiles()).filter(({ uri }) => uri !== file.uri);
  return [file.sourceFile, ...others]
    .filter((other) => other.text.includes(text))
    .sort((a, b) => (a.uri < b.uri ? -1 : 1));
}

/** Every mention of the same name, whatever it means. */
export const namesakesOf = ({ name }: Mention, file: FileView): Mention[] =>
  filesWith(name, file).flatMap((other) => mentionsIn(other, file.workspace, name));

/** Gives the test of whether a use can mean what `subject` means. */
export function meansSameAs(subject: Mention, workspace: Workspace): (use: Use) => boolean {
  const identities = new Set(targetsMeant(subject, workspace).map((target) => identityOf(target, workspace)));
  if (identities.size > 0)
    return ({ targets }) => targets.some((target) => identities.has(identityOf(target, workspace)));
  // Names of something that only the cluster has still belong together.
  return (use) =>
    subject.uses.includes(use) ||
    (use.targets.length === 0 &&
      subject.uses.some(
        ({ user, namespace = 'default' }) =>
          user && use.user && (use.namespace ?? 'default') === namespace && workspace.reaches(user, use.user),
      ));
}

/** The references whose name is not written out, such as `{{ .Release.Name }}`. */
function computedReferences(subject: Mention, isSame: (use: Use) => boolean, workspace: Workspace): Location[] {
  return [...workspace.objects()].filter(isDerived).flatMap((user) =>
    referencesOf(user).flatMap((reference) => {
      const { kind, field, namespace } = reference;
      if (kind !== subject.kind || field.string !== subject.name || field.node?.origin?.editable) return [];
      const targets = targetsOf(reference, workspace.lookupFrom(user));
      return (isSame({ user, namespace, targets }) && locateName(workspace, chunkOf(user, field.span), field)) || [];
    }),
  );
}

export function findReferences(file: FileView, position: Position, includeDefinition: boolean): Location[] {
  const subject = mentionAt(file, position);
  if (!subject) return [];
  const isSame = meansSameAs(subject, file.workspace);
  const written = namesakesOf(subject, file)
    .filter(({ kind, defines, uses }) => kind === subject.kind && (includeDefinition || !defines) && uses.some(isSame))
    .flatMap(({ chunk, field }) => locateName(file.workspace, chunk, field) ?? []);
  const all = [...written, ...computedReferences(subject, isSame, file.workspace)];
  return [...new Map(all.map((location) => [JSON.stringify(location), location])).values()];
}
