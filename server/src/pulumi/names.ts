// Names in the program. Pulumi takes a resource with a new logical name for a new one and deletes the old,
// so what `logicalName` returns for an object must never change.
import { capitalised } from '../text/wording';
import type { InputIdentity } from './read/resource-input';

const BYTE_SPELLINGS = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(byte).replace(/[^\w.-]/, `%${byte.toString(16).toUpperCase().padStart(2, '0')}`),
);
const encoded = (text: string): string =>
  Array.from(new TextEncoder().encode(text), (byte) => BYTE_SPELLINGS[byte]).join('');

/** `namespace/name`, or `name` where no namespace is written. Two objects of a kind never share one. */
export function logicalName({
  name,
  generateName = '',
  namespace,
}: Pick<InputIdentity, 'name' | 'namespace'> & Partial<InputIdentity>): string {
  const own = name === undefined ? `${encoded(generateName)}*` : encoded(name);
  return namespace === undefined ? own : `${encoded(namespace)}/${own}`;
}

/** What tells one resource from all others. */
export const resourceKey = (identity: InputIdentity): string =>
  `${identity.kind}${identity.patch ? 'Patch' : ''}${identity.group ? `.${identity.group}` : ''} ${logicalName(identity)}`;

const NOUNS = new Map(
  Object.entries({
    PersistentVolumeClaim: 'claim',
    PersistentVolume: 'volume',
    StorageClass: 'class',
    VolumeAttachment: 'attachment',
    CSIDriver: 'driver',
    CSINode: 'node',
    CSIStorageCapacity: 'capacity',
    VolumeAttributesClass: 'attributes',
    VolumeSnapshot: 'snapshot',
    VolumeSnapshotContent: 'content',
    VolumeSnapshotClass: 'snapshot class',
  }),
);
const MAX_STEM_LENGTH = 24;

/** The words of a name in camel case, in lower case, as Pulumi's generators part them: `targetWWNs` has `target` and `wwns`. */
export const wordsIn = (name: string): string[] =>
  Array.from(name.matchAll(/[A-Z]{2,}[s\d][a-z\d]*|[A-Z]+(?=[A-Z][a-z])|[A-Z]?[a-z\d]+|[A-Z]+/g), ([word]) =>
    word.toLowerCase(),
  );

/** FNV-1a. */
function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return String((hash >>> 0) % 10_000).padStart(4, '0');
}

// Always two words or more, which no keyword is.
function preferredVariable({ kind, patch, name, generateName, namespace }: InputIdentity): string {
  const noun = NOUNS.get(kind)?.split(' ') ?? wordsIn(kind);
  const wordsOf = (text = ''): string[] => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const own = wordsOf(name ?? generateName);
  if (own.length > 1 && own.at(-1) === noun.at(-1)) own.pop();
  const scope =
    namespace === 'default' || wordsOf(namespace).every((word, index) => own[index] === word) ? [] : wordsOf(namespace);
  let room = MAX_STEM_LENGTH;
  const stem = [...scope, ...own].map((word) => word.slice(0, 12)).filter((word) => (room -= word.length) >= 0);
  if (stem.length === 0) stem.push('unnamed');
  const words = /^\d/.test(stem[0] ?? '') ? [...noun, ...stem] : [...stem, ...noun];
  return [...words, ...(patch ? ['patch'] : [])]
    .map((word, index) => (index === 0 ? word : capitalised(word)))
    .join('');
}

/** Where several want one variable, each gets a number made from its own name, so that their order does not matter. */
export function variablesFor<T extends InputIdentity>(objects: readonly T[]): Map<T, string> {
  const wanted = objects.map((object) => ({ object, key: resourceKey(object), preferred: preferredVariable(object) }));
  const demand = new Map<string, number>();
  for (const { preferred } of wanted) demand.set(preferred, (demand.get(preferred) ?? 0) + 1);
  const taken = new Set(demand.keys());
  const variables = new Map<T, string>();
  for (const { object, key, preferred } of wanted.sort((a, b) => (a.key < b.key ? -1 : 1))) {
    const numbered = preferred + shortHash(key);
    let variable = demand.get(preferred) === 1 ? preferred : numbered;
    for (let count = 2; variable !== preferred && taken.has(variable); count++) variable = numbered + String(count);
    taken.add(variable);
    variables.set(object, variable);
  }
  return variables;
}

export function projectName(wish = ''): string {
  return (
    (wish.match(/[A-Za-z0-9_]+/g) ?? [])
      .join('-')
      .toLowerCase()
      .replace(/^[^a-z]/, 'storage-$&')
      .slice(0, 60)
      .replace(/-$/, '') || 'storage'
  );
}
