// Completion of real names, and a hover that summarises what a name means.
import type { HelpProvider, Suggestion } from './provider';
import { codeSpan, escapeMarkdown } from '../../text/markdown';
import type { FieldAtOffset } from '../../model/source-file';
import type { KubeObject } from '../../model/objects';
import { shortened } from '../../text/strings';
import { linkToLine } from '../hover/links';
import { forecastOf } from '../inlay-hints';
import { CLAIM, DRIVER_USERS } from '../../workspace/keys';
import { Chunk } from '../../model/chunk';
import { mentionsIn, targetsMeant, type Mention } from '../navigation/mentions';
import { locationOf } from '../navigation/navigation';
import { everyOf } from '../../workspace/object-lookup';
import { referenceSites, targetsOf, type Reference } from '../../workspace/references';
import { briefOf, factsOf, shownNameOf } from '../../workspace/summary';
import type { FileView } from '../../workspace/view';

/** Past this many suggestions, each gets its one line only. */
const MAX_DOCUMENTED = 50;
const MAX_LISTED = 5;

const referenceAt = ({ object, field, on }: FieldAtOffset): Reference | undefined =>
  on === 'value' ? referenceSites(object).find((reference) => reference.field.path === field.path) : undefined;

function linkTo(object: KubeObject, { workspace }: FileView): string {
  const location = locationOf(object, workspace);
  return location ? linkToLine(location) : '';
}

function summaryOf(object: KubeObject, file: FileView): string {
  const name = shortened([object.namespace, shownNameOf(object)].filter(Boolean).join('/'), 320);
  const facts = factsOf(object).map(([label, value]) => `- ${escapeMarkdown(label)}: ${codeSpan(value)}`);
  const forecast = object.kind === CLAIM ? forecastOf(object, file.lookup) : undefined;
  return [
    `**${object.kind}** ${codeSpan(name)} in ${linkTo(object, file)}`,
    facts.join('\n'),
    escapeMarkdown(forecast?.explanation ?? ''),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Drivers seldom have an object in a repository, but its classes and volumes name them. */
function driversInUse({ object: typing, field }: FieldAtOffset, { lookup }: FileView): Suggestion[] {
  const isBeingTyped = (user: KubeObject): boolean => user.kind === typing.kind && user.name === typing.name;
  const users = [...lookup.findByDistance(DRIVER_USERS, '')]
    .flatMap(({ objects }) => objects.slice(0, MAX_DOCUMENTED))
    .filter((user) => !isBeingTyped(user));
  const names = users.flatMap((user) =>
    referenceSites(user).flatMap((reference) => (reference.kind === 'CSIDriver' && reference.field.string) || []),
  );
  return [...new Set(names)]
    .filter((name) => field.key === 'provisioner' || !name.includes('/'))
    .map((text) => ({ text, detail: 'used in this workspace' }));
}

function suggest(site: FieldAtOffset, file: FileView): Suggestion[] {
  const reference = referenceAt(site);
  if (!reference) return [];
  const { lookup } = file;
  const { kind, namespace } = reference;
  const wanted = namespace === site.object.namespace ? lookup.namespaceOf(site.object) : (namespace ?? '');
  const isReachable = (object: KubeObject): boolean =>
    !object.kindSpec?.namespaced || wanted === '' || ['', wanted].includes(lookup.namespaceOf(object));
  const isItself = (name: string): boolean => site.object.kind === kind && site.object.name === name;
  const builds = new Set(file.workspace.buildsOf(file.uri).map(({ id }) => id));
  // Within a build, a reference gets the same prefix as the object that it names.
  const nameOf = ({ build, chunk, root, name, declaredBy }: KubeObject): string | undefined =>
    (build && builds.has(build.id) && !declaredBy && chunk instanceof Chunk
      ? chunk.objects.find((written) => written.root.node?.start === root.node?.start)?.name
      : undefined) ?? name;
  const byName = new Map<string, KubeObject>();
  for (const { objects } of lookup.findByDistance(everyOf(kind), '')) {
    for (const object of objects) {
      const name = nameOf(object);
      if (name && !byName.has(name) && !isItself(name) && isReachable(object)) byName.set(name, object);
    }
  }
  const suggestions = Array.from(byName, ([text, object]) => ({
    text,
    detail: briefOf(object) || kind,
    documentation: byName.size <= MAX_DOCUMENTED ? summaryOf(object, file) : undefined,
  }));
  const listed = kind === 'StorageClass' ? (file.storageClasses ?? []) : [];
  const others =
    kind === 'CSIDriver'
      ? driversInUse(site, file)
      : listed.map((text) => ({ text, detail: 'listed in .kubestow.yaml' }));
  return [...suggestions, ...others.filter(({ text }) => !byName.has(text))];
}

/** A name as it is written may lack the prefix that a build gives to its object. */
function targetsAt(reference: Reference, { object }: FieldAtOffset, file: FileView): readonly KubeObject[] {
  const { sourceFile, workspace, uri } = file;
  const isWrittenHere = ({ chunk, field }: Mention): boolean =>
    chunk === object.chunk && field.path === reference.field.path;
  const mention =
    workspace.isBuilt(uri) || sourceFile.isPatch
      ? mentionsIn(sourceFile, workspace, reference.field.string).find(isWrittenHere)
      : undefined;
  return mention && !object.build ? targetsMeant(mention, workspace) : targetsOf(reference, file.lookup);
}

function describe(site: FieldAtOffset, file: FileView): string | undefined {
  const reference = referenceAt(site);
  if (!reference?.field.string) return undefined;
  const { kind } = reference;
  const targets = targetsAt(reference, site, file);
  const [target] = targets;
  if (!target && kind === 'StorageClass' && file.storageClasses?.includes(reference.field.string))
    return 'The cluster has this class, according to `storageClasses` in `.kubestow.yaml`.';
  if (!target)
    return kind === 'CSIDriver' || kind === 'CSINode'
      ? undefined
      : `No ${kind} of this name is known here. The cluster may have one.`;
  if (targets.length === 1) return summaryOf(target, file);
  const places = targets.slice(0, MAX_LISTED).map((one) => `- ${linkTo(one, file)} ${escapeMarkdown(briefOf(one))}`);
  return `${targets.length} objects of kind **${kind}** have this name:\n\n${places.join('\n')}`;
}

export const referenceHelp: HelpProvider = { suggest, describe };
