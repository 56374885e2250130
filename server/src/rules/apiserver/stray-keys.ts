// A key that the schema does not have: what its author meant by it.
import { existsIn, type Release } from '../../catalog/releases';
import { nearest } from '../../text/spelling';
import type { ObjectType } from '../../catalog/structure';
import { moveEntry, removeEntry, replaceKey } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Fix, FindingInput, Rule } from '../rule';
import { listed, quoted } from '../../text/wording';

export const unknownField: Rule = {
  code: 'unknown-field',
  severity: 'error',
  summary: 'The kind has no such field in this place.',
  description:
    'kubectl validates strictly and refuses the object. Usually the key is misspelt or indented wrongly, and the message says which.',
};

function keysIn(type: ObjectType, release: Release): string[] {
  return [...type.fields.values()].filter((spec) => existsIn(spec, release)).map(({ name }) => name);
}

/** The places of an object, nearest the root first, where a key of this name is allowed and unset. */
function homesOf(stray: Field, root: Field, release: Release): Field[] {
  const fits = ({ shape }: Field): boolean =>
    !stray.present || (stray.node?.type === 'map') === (shape?.kind === 'object' || shape?.kind === 'map');
  const homes: Field[] = [];
  const queue = [{ place: root, unwritten: 0 }];
  for (const { place, unwritten } of queue) {
    const { shape } = place;
    const takesKey =
      shape?.kind === 'object'
        ? shape.type.fields.has(stray.name)
        : stray.name === 'storage' && place.spec?.required === true && shape?.kind === 'map';
    const home = place.get(stray.name);
    if (takesKey && !home.node && fits(home) && (!home.spec || existsIn(home.spec, release))) homes.push(home);
    if (shape?.kind === 'list') queue.push(...place.items.slice(0, 1).map((item) => ({ place: item, unwritten })));
    if (shape?.kind !== 'object') continue;
    for (const spec of shape.type.fields.values()) {
      const child = place.get(spec.name);
      // Only what the object must have anyway is worth writing for the sake of a stray key.
      const isImplied =
        spec.required ||
        spec.name === 'metadata' ||
        spec.name === 'spec' ||
        (spec.name === 'status' && unwritten === 0 && stray.parent === root);
      if (child.node || isImplied) queue.push({ place: child, unwritten: unwritten + Number(!child.node) });
    }
  }
  const sharedPrefix = (home: Field): number =>
    stray.path.split('.').findIndex((part, index) => part !== home.path.split('.')[index]);
  return homes.sort((a, b) => sharedPrefix(b) - sharedPrefix(a));
}

function longerName(key: string, candidates: readonly string[]): string | undefined {
  const containing = candidates.filter(
    (candidate) => key.length >= 4 && candidate.toLowerCase().includes(key.toLowerCase()),
  );
  return containing.length === 1 ? containing[0] : undefined;
}

export function describeStrayKey(object: KubeObject, stray: Field, release: Release): FindingInput {
  const { chunk, root } = object;
  const parent = stray.parent ?? root;
  const keys = parent.shape?.kind === 'object' ? keysIn(parent.shape.type, release) : [];
  const unset = keys.filter((key) => !parent.get(key).node);
  const opening = `${parent.path || object.kind} has no field ${quoted(stray.name)}.`;
  const report = (advice: string, explainsMissingPath: string, fix: () => Fix): FindingInput => ({
    at: stray,
    on: 'key',
    message: `${opening} ${advice}`,
    explainsMissingPath,
    fixes: () => [fix()],
  });

  const [home] = homesOf(stray, root, release);
  const spelt = nearest(stray.name, unset);
  if (home?.parent && spelt?.toLowerCase() !== stray.name.toLowerCase()) {
    const target = home.parent;
    const where = target.path ? `under ${target.path}` : 'at the top level';
    return report(`It belongs ${where}.`, home.path, () => ({
      title: `Move ${stray.name} ${where.replace(/^at/, 'to')}`,
      edits: moveEntry(chunk, stray, target),
    }));
  }
  const meant = spelt ?? longerName(stray.name, unset);
  if (meant) {
    const safe = meant.toLowerCase() === stray.name.toLowerCase();
    return report(`Did you mean ${meant}?`, parent.get(meant).path, () => ({
      title: `Change to ${meant}`,
      edits: replaceKey(chunk, stray, meant),
      safe,
    }));
  }
  const advice =
    keys.length <= 12 ? `Its fields are ${listed(keys, 'and')}.` : 'Remove it, or check its spelling and indentation.';
  return report(advice, parent.path, () => ({
    title: `Remove ${quoted(stray.name)}`,
    edits: removeEntry(chunk, stray),
  }));
}
