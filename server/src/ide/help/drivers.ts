// Completion and hover for driver names and class parameters.
import type { HelpProvider, Suggestion } from './provider';
import { codeSpan, escapeMarkdown } from '../../text/markdown';
import type { Field } from '../../model/field';
import type { FieldAtOffset } from '../../model/source-file';
import { listed } from '../../text/wording';
import { NO_PROVISIONER } from '../../cluster/binding/binder';
import {
  driverFor,
  driverNames,
  driverPathsOf,
  PARAMETER_KINDS,
  inTreePlugin,
  lookUp,
  type Driver,
  type ParameterFacts,
} from '../../catalog/drivers';
import { describeCondition, Parameters } from '../../cluster/parameters';
import { FS_TYPE_KEY, isOldFsTypeKey, reservedFor, type ReservedKey } from '../../catalog/reserved-parameters';

const COMMON_FS_TYPES = ['ext4', 'xfs'];
const NO_PROVISIONER_ABOUT =
  'Provisions no volumes: claims of this class bind to volumes that you create, such as local disks.';

const READING: Readonly<Record<NonNullable<ParameterFacts['parser']>, string>> = {
  'exact-true': 'Only `"true"`, in lower case, turns it on. `"True"` and `"yes"` count as false.',
  'fold-true': '`"true"` in any case turns it on. All else counts as false.',
  'fold-strict': 'Takes `"true"` or `"false"`.',
  go: 'Takes `"true"` or `"false"`.',
};

const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');
const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
const spans = (words: readonly string[], conjunction?: 'and'): string => listed(words.map(codeSpan), conjunction);

const namesDriver = ({ object, field, on }: FieldAtOffset): boolean =>
  on === 'value' && driverPathsOf(object.kind).includes(field.path);

function describeDriver({ title, about, zonal, expands, source, sourceNote }: Driver): string {
  const traits = sentences(
    zonal && 'Its volumes live in one zone, so `WaitForFirstConsumer` suits it.',
    expands === false && 'It does not expand volumes.',
  );
  return paragraphs(
    `**${title}**`,
    sentences(about, traits),
    sourceNote,
    source && `[Source of these facts](${source})`,
  );
}

function describeParameter(facts: ParameterFacts, { title, meanings }: Driver): string {
  const { min, max, values = [], onlyWith, fsTypes, tokens, parser, replacement } = facts;
  const range = max === undefined ? `, ${min} or more` : ` from ${min} to ${max}`;
  const bounds = min === undefined ? '' : range;
  const notes = sentences(
    (facts.required ?? facts.requiredToMount) && 'Required.',
    facts.deprecated && (replacement ? `Deprecated: write ${codeSpan(replacement)}.` : 'Deprecated.'),
    facts.type === 'integer' && `A whole number in quotes${bounds}.`,
    facts.unit !== undefined && 'A number without a unit is read as bytes.',
    parser && READING[parser],
    facts.default !== undefined && `Default: ${codeSpan(facts.default)}.`,
    onlyWith && `Applies only when ${describeCondition(onlyWith)}.`,
    fsTypes && `Applies only to ${listed(fsTypes, 'and')}.`,
    tokens && `May hold ${spans(tokens, 'and')}.`,
    facts.needsDriverOption && 'Works only if the driver was started with the option for it.',
    facts.modifyOnly && 'Accepted only for a volume that exists: a new claim cannot name a class that sets it.',
  );
  const hasMeanings = values.some((value) => lookUp(meanings, value));
  const lines = values.map((value) => `- ${[codeSpan(value), lookUp(meanings, value)].filter(Boolean).join(': ')}`);
  return paragraphs(
    `**${title}**: ${facts.about}`,
    notes,
    hasMeanings ? lines.join('\n') : values.length > 0 && `Values: ${spans(values)}.`,
  );
}

function describeReserved({ about, tokens }: ReservedKey, { driver }: Parameters): string {
  const detail = tokens
    ? `Name and namespace go together. May hold ${spans(tokens, 'and')}.`
    : driver?.fsTypes && `${driver.title} takes ${spans(driver.fsTypes)}.`;
  return paragraphs(about, detail, 'The CSI sidecar reads this key, whatever the driver.');
}

function parametersAround({ object, field }: FieldAtOffset): Parameters | undefined {
  const parameters = Parameters.of(object);
  return parameters?.field.path === field.parent?.path ? parameters : undefined;
}

function reservedKeyAt({ name }: Field, { kind }: Parameters): ReservedKey | undefined {
  return reservedFor(kind)?.keys.find(({ key, formerly }) => key === name || formerly === name);
}

function suggestKeys(parameters: Parameters): Suggestion[] {
  const { facts, driver, kind, field } = parameters;
  const prefixed = Object.entries(facts?.prefixes ?? {}).map(
    ([prefix, known]) => [freeKey(known.example ?? prefix, parameters), known] as const,
  );
  const own = [...Object.entries(facts?.parameters ?? {}), ...prefixed]
    .filter(
      ([key, { deprecated, internal, aliasOf }]) =>
        !deprecated && !internal && !aliasOf && !parameters.find(key) && !isOldFsTypeKey(key),
    )
    .sort(([, a], [, b]) => Number(b.required ?? false) - Number(a.required ?? false))
    .map(([text, known]) => ({
      text,
      detail: known.required ? `${driver?.title}, required` : driver?.title,
      documentation: driver && describeParameter(known, driver),
    }));
  const reserved = field.parent?.get('provisioner').string === NO_PROVISIONER ? [] : (reservedFor(kind)?.keys ?? []);
  return [
    ...own,
    ...reserved.map((known) => ({
      text: known.key,
      detail: 'any CSI driver',
      documentation: describeReserved(known, parameters),
    })),
  ];
}

/** Counts a numbered key, such as `tagSpecification_1`, up to one that is not taken. */
function freeKey(example: string, parameters: Parameters): string {
  let key = example;
  for (let number = 2; /_\d+$/.test(key) && parameters.find(key); number++)
    key = example.replace(/_\d+$/, `_${number}`);
  return key;
}

function suggestValues(field: Field, parameters: Parameters): Suggestion[] {
  const { driver } = parameters;
  const facts = parameters.known(field.name)?.facts;
  const isFsType = parameters.kind === 'StorageClass' && (field.name === FS_TYPE_KEY || isOldFsTypeKey(field.name));
  const tokens = (facts?.tokens ?? reservedKeyAt(field, parameters)?.tokens)?.filter((token) => !token.includes('['));
  const words = isFsType ? (driver?.fsTypes ?? COMMON_FS_TYPES) : (tokens ?? []);
  const values = facts?.values ?? (facts?.type === 'boolean' ? ['true', 'false'] : words);
  return values.map((text) => ({
    text,
    detail: text === facts?.default ? 'default' : undefined,
    documentation: lookUp(driver?.meanings, text),
  }));
}

function suggest(site: FieldAtOffset): Suggestion[] {
  const { object, field, on } = site;
  if (namesDriver(site)) {
    const drivers = driverNames().flatMap((text) => {
      const driver = driverFor(text);
      const isOfUse = driver && !PARAMETER_KINDS.some((kind) => kind === object.kind && driver[kind] === false);
      return isOfUse ? { text, detail: driver.title, documentation: describeDriver(driver) } : [];
    });
    return object.kind === 'StorageClass'
      ? [...drivers, { text: NO_PROVISIONER, detail: 'static volumes', documentation: NO_PROVISIONER_ABOUT }]
      : drivers;
  }
  if (on === 'value' && /^allowedTopologies\[\d+\]\.matchLabelExpressions\[\d+\]\.key$/.test(field.path)) {
    const driver = driverFor(object.root.get('provisioner').string);
    return driver?.topologyKeys?.map((text) => ({ text, detail: driver.title })) ?? [];
  }
  const parameters = parametersAround(site);
  if (!parameters) return [];
  return on === 'key' ? suggestKeys(parameters) : suggestValues(field, parameters);
}

function describeName(name: string | undefined): string | undefined {
  const driver = driverFor(name);
  const plugin = inTreePlugin(name);
  if (name === NO_PROVISIONER) return NO_PROVISIONER_ABOUT;
  if (plugin?.removedIn) return `An in-tree provisioner that Kubernetes removed in 1.${plugin.removedIn}.`;
  if (plugin?.driver)
    return `An in-tree name. Since Kubernetes 1.${plugin.translatedSince}, the CSI driver ${codeSpan(plugin.driver)} does its work.`;
  return driver && describeDriver(driver);
}

function describeHandle({ object, on }: FieldAtOffset): string | undefined {
  const driver = on === 'value' ? Parameters.of(object)?.driver : undefined;
  return driver?.volumeHandle && `**${driver.title}** takes ${escapeMarkdown(driver.volumeHandle.says)}.`;
}

function describe(site: FieldAtOffset): string | undefined {
  const { field, on } = site;
  if (namesDriver(site)) return describeName(field.string);
  if (field.path === 'spec.csi.volumeHandle') return describeHandle(site);
  const parameters = parametersAround(site);
  if (!parameters) return undefined;
  const { driver } = parameters;
  const facts = parameters.known(field.name)?.facts;
  if (!facts || !driver) {
    const reserved = reservedKeyAt(field, parameters);
    return reserved && describeReserved(reserved, parameters);
  }
  const value = on === 'value' && facts.values?.includes(field.string ?? '') ? field.string : undefined;
  const meaning = lookUp(driver.meanings, value);
  return value && meaning ? `**${driver.title}**, ${codeSpan(value)}: ${meaning}.` : describeParameter(facts, driver);
}

export const driverHelp: HelpProvider = { describe, suggest };
