// The places where the name of a storage object is written, and which objects each can mean.
import type { Location } from 'vscode-languageserver-types';
import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import { isDerived, templatesOf, type KubeObject } from '../../model/objects';
import { chunkOf } from '../../model/origins';
import type { SourceFile } from '../../model/source-file';
import type { ChunkText, Span } from '../../syntax/nodes';
import { referencesOf, targetsOf, type Reference } from '../../workspace/references';
import type { Workspace } from '../../workspace/workspace';
import { ownChunk } from '../hover/derived-sites';
import { CLAIM_TEMPLATE, templateNamesIn } from './claim-template-names';
import { kustomizeTargetsIn, objectsPatchedBy, storageNamed, writtenObjectsOf } from './kustomize-targets';

/** One way in which a mention is applied. A base that three overlays include has three. */
export interface Use {
  /** Undefined in a kustomization. */
  readonly user: KubeObject | undefined;
  readonly namespace: string | undefined;
  readonly targets: readonly KubeObject[];
}

export interface Mention {
  readonly kind: string;
  readonly name: string;
  readonly chunk: ChunkText;
  /** Its spans count from `chunk`. */
  readonly field: Field;
  /** It is the object's own name. */
  readonly defines: boolean;
  readonly uses: Use[];
}

/** The same for a written object and for all that builds make of it. */
export function identityOf(object: KubeObject, workspace: Workspace): string {
  const { kind, name, owner, declaredBy, chunk } = object;
  return owner
    ? `${name} of ${identityOf(owner, workspace)}`
    : `${kind} ${workspace.offsetOf(object)} ${declaredBy ? name : ''} ${chunk.uri}`;
}

/** Tells apart the places that aliases make of one written value. */
export const routeOf = ({ alias, node }: Field): string => `${alias?.start} ${node?.alias?.start} ${node?.start}`;

export function withoutQuotes({ text }: ChunkText, { start, end }: Span): Span {
  const quote = Number(/["']/.test(text.charAt(start)) && end - start >= 2);
  return { start: start + quote, end: end - quote };
}

/** Where a name is written, or the alias that stands for it. */
export const locateName = (workspace: Workspace, chunk: ChunkText, { span }: Field): Location | undefined =>
  workspace.locateIn(chunk, withoutQuotes(chunk, span));

function namesIn(object: KubeObject): (Reference & { defines?: boolean })[] {
  const { role, name, kind, namespace, root } = object;
  // A patch's name says which object it patches.
  const own =
    role === 'storage' && name ? [{ field: root.at('metadata.name'), kind, namespace, defines: !isPatch(object) }] : [];
  return [...own, ...referencesOf(object), ...templateNamesIn(object)];
}

/** The written objects that a file is applied with, for each build that includes it or kustomization that it patches. */
function writtenBeside({ uri, isPatch }: SourceFile, workspace: Workspace): (readonly KubeObject[])[] {
  if (isPatch) return objectsPatchedBy(uri, workspace);
  return workspace.buildsOf(uri).map(writtenObjectsOf);
}

/** The claim template that a name in a StatefulSet means. Those of a patch stand for the patched StatefulSet's. */
function templatesMeant(set: KubeObject, name: string | undefined, beside: readonly KubeObject[] = []): KubeObject[] {
  const patched = isPatch(set)
    ? beside.filter((other) => !isPatch(other) && other.kind === set.kind && other.name === set.name)
    : [];
  return (patched.length > 0 ? patched : [set]).flatMap((owner) => {
    const template = [...templatesOf(owner), ...templatesOf(set)].find((other) => other.name === name);
    return template ? { ...template, owner } : [];
  });
}

/** What a name means as it is written, before a build adds a prefix to it. */
function writtenTargets(
  user: KubeObject,
  reference: Reference,
  besides: readonly (readonly KubeObject[])[],
  workspace: Workspace,
): (readonly KubeObject[])[] {
  const { kind, field, namespace } = reference;
  if (kind === CLAIM_TEMPLATE) return [templatesMeant(user, field.string, besides.flat())];
  const isMeant = (object: KubeObject): boolean => !namespace || !object.namespace || namespace === object.namespace;
  const byBuild = besides.map((objects) =>
    (storageNamed(objects).get(`${kind}/${field.string}`) ?? []).filter(isMeant),
  );
  return byBuild.some(({ length }) => length > 0)
    ? byBuild
    : [targetsOf(reference, workspace.lookupFor(user.chunk.uri))];
}

function builtTargets(
  user: KubeObject,
  reference: Reference & { defines?: boolean },
  workspace: Workspace,
): readonly KubeObject[] {
  if (reference.kind === CLAIM_TEMPLATE) return templatesMeant(user, reference.field.string);
  return reference.defines ? [user] : targetsOf(reference, workspace.lookupFrom(user));
}

/** The text of a value, which a build may have changed in the object. */
function writtenText(chunk: ChunkText, { node }: Field): string {
  const { start, end } = node ? withoutQuotes(chunk, node) : { start: 0, end: 0 };
  return chunk.text.slice(start, end);
}

/** Those of one file. With `only`, just those of that name. */
export function mentionsIn(sourceFile: SourceFile, workspace: Workspace, only?: string): Mention[] {
  const { uri } = sourceFile;
  const byChunk = new Map<ChunkText, Map<string, Mention>>();
  const keyOf = ({ kind, field }: Reference): string => `${kind} ${routeOf(field)}`;
  const add = (mention: Mention): Mention => {
    const known = byChunk.get(mention.chunk) ?? new Map<string, Mention>();
    byChunk.set(mention.chunk, known.set(keyOf(mention), mention));
    return mention;
  };

  const written: [Mention, KubeObject, Reference][] = [];
  for (const object of sourceFile.objects) {
    if (object.chunk.broken || (only !== undefined && !object.chunk.text.includes(only))) continue;
    for (const reference of namesIn(object)) {
      const { kind, field, defines = false } = reference;
      const name = field.string ?? '';
      if (name === (only ?? name))
        written.push([add({ kind, name, field, defines, chunk: object.chunk, uses: [] }), object, reference]);
    }
  }
  for (const user of workspace.objectsFrom(uri).filter(isDerived)) {
    for (const reference of namesIn(user)) {
      const { kind, field, namespace, defines = false } = reference;
      const chunk = ownChunk(sourceFile, chunkOf(user, field.span));
      const name = chunk && writtenText(chunk, field);
      if (!chunk || !name || name !== (only ?? name)) continue;
      const known = byChunk.get(chunk)?.get(keyOf(reference));
      // A name that a chart or a replacement computes from other text is not written there.
      if (!known && !(field.node?.origin?.editable && name === field.string)) continue;
      const targets = builtTargets(user, reference, workspace);
      (known ?? add({ kind, name, field, defines, chunk, uses: [] })).uses.push({ user, namespace, targets });
    }
  }
  let besides: ReturnType<typeof writtenBeside> | undefined;
  for (const [{ uses, defines, kind }, user, reference] of written) {
    if (uses.length > 0) continue;
    besides ??= writtenBeside(sourceFile, workspace);
    for (const targets of defines && kind !== CLAIM_TEMPLATE
      ? [[user]]
      : writtenTargets(user, reference, besides, workspace))
      uses.push({ user, namespace: reference.namespace, targets });
  }
  for (const { targets, ...target } of kustomizeTargetsIn(sourceFile, workspace, only))
    add({ ...target, defines: false, uses: [{ user: undefined, namespace: undefined, targets }] });
  return [...byChunk.values()].flatMap((mentions) => [...mentions.values()]);
}

/** The objects that a mention can mean, each once. */
export function targetsMeant({ uses }: Mention, workspace: Workspace): KubeObject[] {
  const targets = uses.flatMap((use) => use.targets);
  return [...new Map(targets.map((target) => [identityOf(target, workspace), target])).values()];
}
