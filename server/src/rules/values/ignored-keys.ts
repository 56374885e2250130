import { declarationOf, VALUES_KIND, type IgnoredKey } from '../../derive/declarations/declaration';
import { moveEntry, replaceKey } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import { quoted } from '../../text/wording';
import type { Check, Fix, Rule } from '../rule';

const valueNotRead: Rule = {
  code: 'value-not-read',
  severity: 'warning',
  summary: 'A storage setting is under a key that the chart or operator does not read.',
  description:
    'Helm accepts any key, so the setting silently has no effect: the claim gets the default class or size, or the data stays in an `emptyDir`. Use the key that is read. If the claim exists already, that changes it, which the API server may refuse.',
};

const WARNING = 'the setting then takes effect, which an existing claim may refuse';

function fixesFor({ chunk }: KubeObject, { at, meant }: IgnoredKey): Fix[] {
  if (!meant) return [];
  if ('key' in meant) {
    const changesShape = [at.name, meant.key].every((key) => /^accessModes?$/.test(key));
    return changesShape
      ? []
      : [{ title: `Change to ${meant.key}`, edits: replaceKey(chunk, at, meant.key), warning: WARNING }];
  }
  let root = at;
  while (root.parent) root = root.parent;
  const keys = meant.path.split('.');
  const target = keys.slice(0, -1).reduce((field, key) => field.get(key), root);
  const key = keys.at(-1) ?? '';
  if (target.get(key).node) return [];
  const edits = target.node === at.parent?.node ? replaceKey(chunk, at, key) : moveEntry(chunk, at, target, key);
  return [{ title: `Move to ${meant.path}`, edits, warning: WARNING }];
}

export const ignoredKeys: Check = {
  rules: [valueNotRead],
  kinds: [VALUES_KIND],
  run(values, { report }) {
    for (const ignored of declarationOf(values)?.ignoredKeys ?? []) {
      const { at, reader, meant } = ignored;
      const advice = meant ? ` It reads ${'key' in meant ? meant.key : meant.path}.` : ' No template refers to it.';
      report(valueNotRead, {
        at,
        on: 'key',
        message: `${quoted(at.name)} has no effect here, as ${reader} does not read it.${advice}`,
        fixes: () => fixesFor(values, ignored),
      });
    }
  },
};
