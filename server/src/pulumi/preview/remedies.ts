// The alias or option that avoids a loss, in the language of the program.
import { shellWord } from '../../cluster/kubectl';
import type { Route } from '../../rules/routes/route';
import { listed, quoted } from '../../text/wording';
import type { PulumiLanguage } from '../options';
import { literal } from '../print/strings';
import { programPosition } from './places';
import { isReplacedOnRequest, partsOfUrn, type ResourceState, type PreviewStep } from './steps';

interface Spelling {
  readonly aliasByName?: (name: string) => string;
  readonly aliasByUrn: (urn: string) => string;
  readonly retain: string;
  readonly ignore: (paths: string) => string;
}

const JVM: Spelling = {
  aliasByName: (name) => `.aliases(Alias.builder().name(${name}).build())`,
  aliasByUrn: (urn) => `.aliases(Alias.withUrn(${urn}))`,
  retain: '.retainOnDelete(true)',
  ignore: (paths) => `.ignoreChanges(${paths})`,
};

const SPELLINGS: Record<PulumiLanguage, Spelling> = {
  typescript: {
    aliasByName: (name) => `aliases: [{ name: ${name} }]`,
    aliasByUrn: (urn) => `aliases: [${urn}]`,
    retain: 'retainOnDelete: true',
    ignore: (paths) => `ignoreChanges: [${paths}]`,
  },
  python: {
    aliasByName: (name) => `aliases=[pulumi.Alias(name=${name})]`,
    aliasByUrn: (urn) => `aliases=[${urn}]`,
    retain: 'retain_on_delete=True',
    ignore: (paths) => `ignore_changes=[${paths}]`,
  },
  go: {
    aliasByName: (name) => `pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(${name})}})`,
    aliasByUrn: (urn) => `pulumi.Aliases([]pulumi.Alias{{URN: pulumi.URN(${urn})}})`,
    retain: 'pulumi.RetainOnDelete(true)',
    ignore: (paths) => `pulumi.IgnoreChanges([]string{${paths}})`,
  },
  csharp: {
    aliasByName: (name) => `Aliases = { new Alias { Name = ${name} } }`,
    aliasByUrn: (urn) => `Aliases = { new Alias { Urn = ${urn} } }`,
    retain: 'RetainOnDelete = true',
    ignore: (paths) => `IgnoreChanges = { ${paths} }`,
  },
  java: JVM,
  kotlin: {
    aliasByName: (name) => `aliases({ name(${name}) })`,
    aliasByUrn: (urn) => `aliases(withUrn(${urn}))`,
    retain: 'retainOnDelete(true)',
    ignore: (paths) => `ignoreChanges(${paths})`,
  },
  // These are valid in TypeScript too, so they also serve where the preview does not show the language.
  yaml: {
    aliasByUrn: (urn) => `aliases: [${urn}]`,
    retain: 'retainOnDelete: true',
    ignore: (paths) => `ignoreChanges: [${paths}]`,
  },
};

const LANGUAGES_BY_EXTENSION = new Map<string | undefined, PulumiLanguage>([
  ['ts', 'typescript'],
  ['js', 'typescript'],
  ['py', 'python'],
  ['go', 'go'],
  ['cs', 'csharp'],
  ['java', 'java'],
  ['kt', 'kotlin'],
]);

function languageOf(step: PreviewStep): PulumiLanguage {
  const position = programPosition(step.new) ?? programPosition(step.old);
  return LANGUAGES_BY_EXTENSION.get(position?.path.split('.').at(-1)) ?? 'yaml';
}

const textIn = (language: PulumiLanguage, text: string): string =>
  literal(text, { escapeDollar: language === 'kotlin' });

/** The URN of the Chart, ConfigGroup or the like that declares the resource. */
function groupAround(state: ResourceState | undefined): string | undefined {
  const parent = state?.raw.get('parent').string;
  // kubernetes:helm.sh/v4:Chart, kubernetes:yaml/v2:ConfigGroup
  return parent && /^kubernetes:.*:(?:Chart|ConfigGroup|ConfigFile|Directory)$/.test(partsOfUrn(parent).type)
    ? parent
    : undefined;
}

/** A group's resources take no alias, not even the group's own. Their names read like `PREFIX:shop/orders`. */
function groupRemedy(deleted: PreviewStep, group: string): Route {
  const label = quoted(partsOfUrn(group).name);
  const [prefix = '', rest] = partsOfUrn(deleted.urn).name.split(':');
  const oldGroup = groupAround(deleted.old);
  const isSameType = oldGroup !== undefined && partsOfUrn(oldGroup).type === partsOfUrn(group).type;
  const text =
    isSameType && rest !== undefined
      ? `Set the input resourcePrefix of ${label} to ${quoted(prefix)}, or undo the change.`
      : `Undo the change: inside ${label} it can get no alias.`;
  return { title: 'Keep its logical name', steps: [{ text }] };
}

/** `created` is the same object as `deleted`, under another logical name or parent. */
export function aliasRemedy(deleted: PreviewStep, created: PreviewStep): Route {
  const group = groupAround(created.new);
  if (group) return groupRemedy(deleted, group);
  const language = languageOf(created);
  const { aliasByName, aliasByUrn } = SPELLINGS[language];
  const { name } = partsOfUrn(deleted.urn);
  const differsOnlyByName = created.urn === deleted.urn.slice(0, -name.length) + partsOfUrn(created.urn).name;
  const alias =
    differsOnlyByName && aliasByName ? aliasByName(textIn(language, name)) : aliasByUrn(textIn(language, deleted.urn));
  return {
    title: 'Tell Pulumi that it is the same resource',
    steps: [
      { text: 'Add this option to the new resource:', commands: [alias] },
      { text: 'Preview again. It then shows neither a create nor a delete.' },
    ],
  };
}

/** `spec.accessModes[0]` is ignored with the whole list, since Pulumi cannot ignore an item that is added or removed. */
const wholeField = (path: string): string => path.replace(/\[\d+\].*/, '');

function keepingStep(step: PreviewStep, language: PulumiLanguage): Route['steps'][number] {
  if (isReplacedOnRequest(step))
    return { text: 'To keep it as it is, leave out --replace, or run pulumi state untaint.' };
  const paths = [...new Set(step.replaceReasons.map(wholeField))].filter((path) => path !== 'provider');
  if (paths.length === 0)
    return { text: 'To keep it as it is, undo the change of its provider, or of what it depends on.' };
  return {
    text: `To keep it as it is, undo the change of ${listed(paths, 'and')}, or add this option:`,
    commands: [SPELLINGS[language].ignore(paths.map((path) => textIn(language, path)).join(', '))],
  };
}

export function replacementRemedy(step: PreviewStep): Route {
  const language = languageOf(step);
  const move = {
    text: 'To get a new one, declare it as a second resource with another name, and copy the data. Give the old resource this option, and run pulumi up, before you remove it:',
    commands: [SPELLINGS[language].retain],
  };
  return { title: 'Avoid the replacement', steps: [keepingStep(step, language), move] };
}

export function deletionRemedy(step: PreviewStep): Route {
  const { retain } = SPELLINGS[languageOf(step)];
  const byState = { text: 'Take it out of the state:', commands: [`pulumi state delete ${shellWord(step.urn)}`] };
  const byOption = {
    text: 'Or put the resource back with this option, run pulumi up, and then remove it:',
    commands: [retain],
  };
  return {
    title: 'Have Pulumi forget it, and leave it in the cluster',
    steps: groupAround(step.old) ? [byState] : [byState, byOption],
  };
}

export const TAKE_OVER: Route = {
  title: 'Take the field over from its earlier manager',
  steps: [
    {
      text: 'Once no other tool applies the object, run this once:',
      commands: ['PULUMI_K8S_ENABLE_PATCH_FORCE=true pulumi up'],
    },
  ],
};
