// Completion of real names, and a hover that summarises what a name means.
import { URI } from 'vscode-uri';
import type { HelpProvider, Suggestion } from './help-provider';
import { codeSpan, escapeMarkdown } from '../text/markdown';
import type { FieldAtOffset } from '../model/source-file';
import type { KubeObject } from '../model/objects';
import { shortened } from '../text/strings';
import { forecastOf } from './inlay-hints';
import { CLAIM, DRIVER_USERS } from '../workspace/keys';
import { locationOf } from './navigation';
import { everyOf } from '../workspace/object-lookup';
import { referenceSites, targetsOf, type Reference } from '../workspace/references';
import { briefOf, factsOf, titleOf } from '../workspace/summary';
import type { FileView } from '../workspace/view';

/** Past this many suggestions, each gets its one line only. */
const MOST_DOCUMENTED = 50;
const MOST_LISTED = 5;

const referenceAt = ({ object, field, on }: FieldAtOffset): Reference | undefined =>
  on === 'value' ? referenceSites(object).find((reference) => reference.field.path === field.path) : undefined;

function linkTo(object: KubeObject, { workspace }: FileView): string {
  const location = locationOf(object, workspace);
  if (!location) return '';
  const line = location.range.start.line + 1;
  const label = escapeMarkdown(`${URI.parse(location.uri).path.split('/').slice(-2).join('/')}:${line}`);
  // Only a file can be linked to: another scheme might be a command.
  return location.uri.startsWith('file:')
    ? `[${label}](<${location.uri.replace(/[<>\s]/g, encodeURIComponent)}#L${line}>)`
    : label;
}

function summaryOf(object: KubeObject, file: FileView): string {
  const name = shortened([object.namespace, titleOf(object)].filter(Boolean).join('/'), 320);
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
    .flatMap(({ objects }) => objects.slice(0, MOST_DOCUMENTED))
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
  const byName = new Map<string, KubeObject>();
  for (const { objects } of lookup.findByDistance(everyOf(kind), '')) {
    for (const object of objects)
      if (object.name && !byName.has(object.name) && !isItself(object.name) && isReachable(object))
        byName.set(object.name, object);
  }
  const suggestions = Array.from(byName, ([text, object]) => ({
    text,
    detail: briefOf(object) || kind,
    documentation: byName.size <= MOST_DOCUMENTED ? summaryOf(object, file) : undefined,
  }));
  return kind === 'CSIDriver'
    ? [...suggestions, ...driversInUse(site, file).filter(({ text }) => !byName.has(text))]
    : suggestions;
}

function describe(site: FieldAtOffset, file: FileView): string | undefined {
  const reference = referenceAt(site);
  if (!reference?.field.string) return undefined;
  const { kind } = reference;
  const targets = targetsOf(reference, file.lookup);
  const [target] = targets;
  if (!target)
    return kind === 'CSIDriver' || kind === 'CSINode'
      ? undefined
      : `No ${kind} of this name is known here. The cluster may have one.`;
  if (targets.length === 1) return summaryOf(target, file);
  const places = targets.slice(0, MOST_LISTED).map((one) => `- ${linkTo(one, file)} ${escapeMarkdown(briefOf(one))}`);
  return `${targets.length} objects of kind **${kind}** have this name:\n\n${places.join('\n')}`;
}

export const referenceHelp: HelpProvider = { suggest, describe };
