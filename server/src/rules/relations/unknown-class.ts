import { KINDS } from '../../catalog/structure';
import { replaceValue } from '../../model/edits';
import { isLive, type KubeObject } from '../../model/objects';
import { nearest } from '../../text/spelling';
import { listed, quoted } from '../../text/wording';
import { CLAIM, CLAIMS_BY_CLASS, VOLUME, VOLUMES_BY_CLASS } from '../../workspace/keys';
import { everyOf, type ObjectLookup } from '../../workspace/object-lookup';
import { referencesOf } from '../../workspace/references';
import type { RelationCheck, Rule } from '../rule';

export const unknownStorageClass: Rule = {
  code: 'unknown-storage-class',
  severity: 'warning',
  summary: 'A class is neither in `storageClasses` nor defined in the files.',
  description:
    'Reported only where `.kubestow.yaml` lists `storageClasses`. A claim of a class that does not exist stays Pending. A name that a claim shares with a volume needs no StorageClass, and is left alone.',
  blocksBinding: 'its class does not exist',
};

const MAX_NAMED_CLASSES = 8;

/** A claim and a volume bind by the name of their class alone. */
export function isStaticClass({ kind }: KubeObject, name: string, lookup: ObjectLookup): boolean {
  if (kind !== CLAIM && kind !== VOLUME) return false;
  return lookup.findNearest(kind === CLAIM ? VOLUMES_BY_CLASS : CLAIMS_BY_CLASS, name).length > 0;
}

export const unknownClasses: RelationCheck = {
  rules: [unknownStorageClass],
  kinds: [...KINDS.keys()],
  run(object, { storageClasses, lookup, report }) {
    // The class of a volume that exists may be long gone.
    const isSettled = isLive(object) && object.root.at('status.phase').string !== 'Pending';
    if (!storageClasses || isSettled) return;
    for (const { kind, field: at } of referencesOf(object)) {
      const name = at.string ?? '';
      if (kind !== 'StorageClass' || storageClasses.includes(name)) continue;
      if (lookup.findByName(kind, name).length > 0 || isStaticClass(object, name, lookup)) continue;
      const defined = lookup.findNearest(everyOf(kind), '').flatMap((other) => other.name ?? []);
      const known = [...new Set([...storageClasses, ...defined])];
      const meant = nearest(name, known);
      const choice = known.length > 0 && known.length <= MAX_NAMED_CLASSES ? listed(known.map(quoted)) : 'one that is';
      report(unknownStorageClass, {
        at,
        message: `The class ${quoted(name)} is neither listed under storageClasses nor defined in the files. ${meant ? `Did you mean ${quoted(meant)}?` : `Use ${choice}, or add it to the list.`}`,
        fixes: () =>
          meant ? [{ title: `Change to ${quoted(meant)}`, edits: replaceValue(object.chunk, at, meant) }] : [],
      });
    }
  },
};
