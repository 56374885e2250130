// The settings in a project's `.kubestow.yaml`, which the editor and the command line share.
import type { Range } from 'vscode-languageserver-types';
import { NEWEST_RELEASE, OLDEST_RELEASE, parseRelease, releaseName, type Release } from '../catalog/releases';
import { readUserRows } from '../derive/declarations/user-rows';
import { parseConfiguration, problemAt, wordOf, type ConfigurationProblem } from '../model/configuration';
import type { Field } from '../model/field';
import type { Severities, Severity } from '../model/settings';
import { dnsSubdomain } from '../rules/apiserver/names';
import { readPolicies, type TeamPolicy } from '../rules/policies/policy';
import { Lines } from '../text/lines';
import { nearest } from '../text/spelling';
import { listed } from '../text/wording';
import { RULES } from './registry';

export const RELEASE_SPAN = `${releaseName(OLDEST_RELEASE)} to ${releaseName(NEWEST_RELEASE)}`;
export const LEVELS: readonly (Severity | 'off')[] = ['off', 'hint', 'info', 'warning', 'error'];
const KEYS = ['kubernetesVersion', 'rules', 'storageClasses', 'declarations', 'policies'];

export interface Configuration {
  readonly release?: Release;
  readonly severities: Severities;
  readonly storageClasses?: readonly string[];
  readonly policies: readonly TeamPolicy[];
  /** The settings that have no problem still apply. */
  readonly problems: readonly { readonly range: Range; readonly message: string }[];
}

const shownWord = (word: string): string => JSON.stringify(word.slice(0, 80));
const shown = (field: Field): string => (field.node?.type === 'scalar' ? shownWord(wordOf(field)) : 'This');
const valueOrKey = (field: Field): Field['span'] => (wordOf(field) ? field.span : field.keySpan);

function suggestion(word: string, candidates: Iterable<string>, otherwise: string): string {
  const near = nearest(word, candidates);
  return near ? `Did you mean ${near}?` : otherwise;
}

function entriesOf(map: Field, expectation: string, problems: ConfigurationProblem[]): Field[] {
  if (map.present && map.node?.type !== 'map') problems.push(problemAt(map.span, expectation));
  return map.entries;
}

function readRelease(field: Field, problems: ConfigurationProblem[]): Release | undefined {
  const release = parseRelease(wordOf(field));
  const message = `${shown(field)} is not a supported release. kubernetesVersion takes ${RELEASE_SPAN}.`;
  if (field.node && !release) problems.push(problemAt(valueOrKey(field), message));
  return release;
}

function readSeverities(rules: Field, problems: ConfigurationProblem[]): Severities {
  const severities: Record<string, Severity | 'off'> = {};
  for (const rule of entriesOf(rules, 'rules maps codes to severities, as in `duplicate-key: error`.', problems)) {
    const level = LEVELS.find((known) => known === wordOf(rule));
    if (!RULES.has(rule.name)) {
      const advice = suggestion(rule.name, RULES.keys(), '`kubestow rules` lists them.');
      problems.push(problemAt(rule.keySpan, `${shownWord(rule.name)} is not a rule's code. ${advice}`));
    } else if (level) {
      severities[rule.name] = level;
    } else {
      const message = `${shown(rule)} is not a severity for ${rule.name}. Use one of ${LEVELS.join(', ')}.`;
      problems.push(problemAt(valueOrKey(rule), message));
    }
  }
  return severities;
}

function readClasses(list: Field, problems: ConfigurationProblem[]): string[] | undefined {
  if (!list.node) return undefined;
  if (list.node.type !== 'list') {
    const message = 'storageClasses is a list of names, as in `storageClasses: [fast, standard]`.';
    problems.push(problemAt(list.keySpan, message));
    return undefined;
  }
  return list.items.flatMap((item) => {
    const cause = item.node?.type === 'scalar' ? dnsSubdomain(wordOf(item)) : 'it is not text';
    if (cause) problems.push(problemAt(item.span, `${shown(item)} is not the name of a StorageClass: ${cause}.`));
    return cause ? [] : wordOf(item);
  });
}

export function readConfiguration(text: string): Configuration {
  const { root, problem } = parseConfiguration(text);
  const lines = new Lines(text);
  const problems = problem ? [problem] : [];
  const keys = listed(KEYS, 'and');
  for (const { name, keySpan } of entriesOf(root, `A configuration is a map with the keys ${keys}.`, problems)) {
    if (KEYS.includes(name)) continue;
    const advice = suggestion(name, KEYS, `The settings are ${keys}.`);
    problems.push(problemAt(keySpan, `${shownWord(name)} is not a setting. ${advice}`));
  }
  const release = readRelease(root.get('kubernetesVersion'), problems);
  const severities = readSeverities(root.get('rules'), problems);
  const storageClasses = readClasses(root.get('storageClasses'), problems);
  problems.push(...readUserRows(root.get('declarations')).problems);
  const { policies, problems: ofPolicies } = readPolicies(root.get('policies'));
  problems.push(...ofPolicies);
  return {
    policies,
    release,
    severities,
    storageClasses,
    problems: problems
      .sort((one, other) => one.start - other.start)
      .map(({ start, end, message }) => ({ range: lines.rangeAt(start, end), message })),
  };
}
