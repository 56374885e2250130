// Reads the project's `.kubestow.yaml`, which the editor and the command line share.
import type { Range } from 'vscode-languageserver-types';
import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { NEWEST_RELEASE, OLDEST_RELEASE, parseRelease, releaseName, type Release } from '../catalog/releases';
import { readUserRows } from '../derive/declarations/user-rows';
import { whereTooDeep } from '../syntax/compose';
import { LIMITS } from '../text/limits';
import { nearest } from '../text/spelling';
import { Lines } from '../text/lines';
import { listed } from '../text/wording';
import { dnsSubdomain } from '../rules/apiserver/names';
import { RULES } from './registry';
import type { Severities, Severity } from '../model/settings';

export const RELEASE_SPAN = `${releaseName(OLDEST_RELEASE)} to ${releaseName(NEWEST_RELEASE)}`;
export const LEVELS: readonly (Severity | 'off')[] = ['off', 'hint', 'info', 'warning', 'error'];
const KEYS = ['kubernetesVersion', 'rules', 'storageClasses', 'declarations'];
const MAX_CHARACTERS = 100_000;

export interface Configuration {
  readonly release?: Release;
  readonly severities: Severities;
  readonly storageClasses?: readonly string[];
  /** What is not at fault still applies. */
  readonly problems: readonly { readonly range: Range; readonly message: string }[];
}

const wordOf = (node: unknown): string => (isScalar(node) ? String(node.value ?? '') : '');
const shown = (node: unknown): string => (isScalar(node) ? JSON.stringify(wordOf(node).slice(0, 80)) : 'This');

function guess(node: unknown, candidates: Iterable<string>, otherwise: string): string {
  const near = nearest(wordOf(node), candidates);
  return near ? `Did you mean ${near}?` : otherwise;
}

export function readConfiguration(text: string): Configuration {
  const lines = new Lines(text);
  const problems: Configuration['problems'][number][] = [];
  const severities: Record<string, Severity | 'off'> = {};
  let release: Release | undefined;
  let storageClasses: string[] | undefined;

  const complain = (node: unknown, message: string): void => {
    const [start = 0, end = 0] = (isNode(node) && node.range) || [];
    problems.push({ range: lines.rangeAt(start, end), message });
  };
  const entriesOf = (node: unknown, expectation: string): readonly { key: unknown; value: unknown }[] => {
    if (isMap(node)) return node.items;
    if (isNode(node) && (!isScalar(node) || wordOf(node) !== '')) complain(node, expectation);
    return [];
  };
  const readRule = (key: unknown, value: unknown): void => {
    const level = LEVELS.find((known) => known === wordOf(value));
    if (!RULES.has(wordOf(key)))
      complain(key, `${shown(key)} is not a rule's code. ${guess(key, RULES.keys(), '`kubestow rules` lists them.')}`);
    else if (level) severities[wordOf(key)] = level;
    else
      complain(
        wordOf(value) ? value : key,
        `${shown(value)} is not a severity for ${wordOf(key)}. Use one of ${LEVELS.join(', ')}.`,
      );
  };
  const readClasses = (key: unknown, value: unknown): void => {
    if (!isSeq(value))
      return complain(key, 'storageClasses is a list of names, as in `storageClasses: [fast, standard]`.');
    for (const item of value.items) {
      const problem = isScalar(item) ? dnsSubdomain(wordOf(item)) : 'it is not text';
      if (problem) complain(item, `${shown(item)} is not the name of a StorageClass: ${problem}.`);
    }
    storageClasses = value.items.map(wordOf).filter((name) => !dnsSubdomain(name));
  };

  if (text.length > MAX_CHARACTERS) {
    complain(undefined, `A configuration may hold at most ${MAX_CHARACTERS} characters.`);
    return { severities, problems };
  }
  const unreadable = (start: number, end: number, cause: string): Configuration => ({
    severities,
    problems: [{ range: lines.rangeAt(start, end), message: `This configuration cannot be read: ${cause}.` }],
  });
  const deep = whereTooDeep(text);
  if (deep) return unreadable(deep.start, deep.end, `it is nested more than ${LIMITS.nesting} levels deep`);
  // Scalars stay text, or 1.30 would be the number 1.3.
  const {
    contents,
    errors: [error],
  } = parseDocument(text, { schema: 'failsafe', prettyErrors: false });
  if (error)
    return unreadable(...error.pos, error.code === 'MULTIPLE_DOCS' ? 'it holds more than one document' : error.message);

  for (const { key, value } of entriesOf(contents, `A configuration is a map with the keys ${listed(KEYS, 'and')}.`)) {
    if (wordOf(key) === 'kubernetesVersion') {
      release = parseRelease(wordOf(value));
      if (!release)
        complain(
          wordOf(value) ? value : key,
          `${shown(value)} is not a supported release. kubernetesVersion takes ${RELEASE_SPAN}.`,
        );
    } else if (wordOf(key) === 'rules') {
      for (const rule of entriesOf(value, 'rules maps codes to severities, as in `duplicate-key: error`.'))
        readRule(rule.key, rule.value);
    } else if (wordOf(key) === 'storageClasses') {
      readClasses(key, value);
    } else if (wordOf(key) === 'declarations') {
      for (const { start, end, message } of readUserRows(text).problems)
        problems.push({ range: lines.rangeAt(start, end), message });
    } else {
      complain(key, `${shown(key)} is not a setting. ${guess(key, KEYS, `The settings are ${listed(KEYS, 'and')}.`)}`);
    }
  }
  return { release, severities, storageClasses, problems };
}
