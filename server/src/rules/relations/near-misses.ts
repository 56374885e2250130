// An object that is not in the workspace may be in the cluster, so only a likely misspelling is reported.
import { nearest } from '../../text/spelling';
import { KINDS } from '../../catalog/structure';
import { replaceValue } from '../../model/edits';
import { isLive, type KubeObject } from '../../model/objects';
import { WORKLOAD_KINDS } from '../../workspace/keys';
import { byName } from '../../workspace/lookup';
import { ANY_NAMESPACE, everyOf, type ObjectLookup } from '../../workspace/object-lookup';
import { referencesOf, targetsOf, type Reference } from '../../workspace/references';
import type { RelationCheck, Rule } from '../rule';
import { quoted } from '../../text/wording';

const MAX_NAMES = 50;

const referenceNotFound: Rule = {
  code: 'reference-not-found',
  severity: 'hint',
  summary: 'A name matches nothing in the workspace, but nearly matches something.',
  description: `The object may well exist in the cluster. The hint appears only when a known one has that name in another namespace, or is spelt almost the same. Among more than ${MAX_NAMES} objects of a kind one is bound to be close by chance, so there spelling is not compared.`,
};

const withoutNumbers = (name: string): string => name.replace(/\d+|-[a-z]$/g, '');

function misspelt({ kind, field }: Reference, lookup: ObjectLookup): KubeObject | undefined {
  const name = field.string ?? '';
  const known = lookup.findNearest(everyOf(kind), '');
  if (known.length > MAX_NAMES || name.length > 253) return undefined;
  // data-1 beside data-2 is a sibling, not a misspelling.
  const names = known.flatMap((other) =>
    other.name && withoutNumbers(other.name) !== withoutNumbers(name) ? other.name : [],
  );
  const meant = nearest(name, names);
  return meant === undefined ? undefined : known.find((other) => other.name === meant);
}

export const nearMisses: RelationCheck = {
  rules: [referenceNotFound],
  kinds: [...KINDS.keys(), ...WORKLOAD_KINDS],
  run(object, { lookup, report, storageClasses }) {
    if (isLive(object.owner ?? object)) return;
    for (const reference of referencesOf(object)) {
      const { kind, field: at } = reference;
      if (kind === 'CSIDriver' || kind === 'CSINode' || targetsOf(reference, lookup).length > 0) continue;
      // With a list of the cluster's classes there is no need to guess.
      if (kind === 'StorageClass' && storageClasses) continue;
      const missing = `No ${kind} ${quoted(at.string ?? '')} is known`;
      const [namesake] = reference.namespace
        ? lookup.findAppliedWith(byName(kind), `${ANY_NAMESPACE}/${at.string}`)
        : [];
      const other = namesake ?? misspelt(reference, lookup);
      if (!other || other === object) continue;
      const name = other.name ?? '';
      report(referenceNotFound, {
        at,
        message: namesake
          ? `${missing} in the namespace ${quoted(reference.namespace ?? '')}. There is one in ${quoted(lookup.namespaceOf(other))}.`
          : `${missing} here. Did you mean ${quoted(name)}?`,
        related: [{ object: other, at: other.root.at('metadata.name'), message: 'This may be the one that is meant.' }],
        fixes: () =>
          namesake ? [] : [{ title: `Change to ${quoted(name)}`, edits: replaceValue(object.chunk, at, name) }],
      });
    }
  },
};
