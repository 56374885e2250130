// The parameter keys that the CSI sidecars read, whatever the driver.
import common from '../../../schemas/drivers-common.json';
import { lookUp, type ParameterKind } from './drivers';

export const RESERVED_PREFIX: string = common.prefix;
export const FS_TYPE_KEY = `${RESERVED_PREFIX}fstype`;

export interface ReservedKey {
  readonly key: string;
  readonly about: string;
  /** Its spelling from before there was a prefix. */
  readonly formerly?: string;
  readonly tokens?: readonly string[];
}

export interface SecretPair {
  /** Such as `node-stage`; empty for the pair that stands in for all others. */
  readonly id: string;
  readonly purpose: string;
  readonly name: ReservedKey;
  readonly namespace: ReservedKey;
}

export interface Reserved {
  readonly keys: readonly ReservedKey[];
  readonly pairs: readonly SecretPair[];
  /** Keys that the sidecar passes to the driver, and refuses from a user. */
  readonly addedBySidecar: readonly string[];
}

interface ReservedData {
  readonly secrets: Readonly<Record<string, { readonly about: string; readonly formerly?: string }>>;
  readonly nameTokens: readonly string[];
  readonly namespaceTokens: readonly string[];
  readonly addedBySidecar: readonly string[];
}

const FS_TYPE: ReservedKey = {
  key: FS_TYPE_KEY,
  formerly: 'fstype',
  about: 'The file system that new volumes are formatted with.',
};

function build(kind: ParameterKind, { secrets, nameTokens, namespaceTokens, addedBySidecar }: ReservedData): Reserved {
  const pairs = Object.entries(secrets).map(([id, { about: purpose, formerly }]): SecretPair => {
    const half = (part: 'Name' | 'Namespace', tokens: readonly string[]): ReservedKey => ({
      key: `${RESERVED_PREFIX}${id && `${id}-`}secret-${part.toLowerCase()}`,
      about: `The ${part.toLowerCase()} of the Secret that the driver is given for ${purpose}.`,
      formerly: formerly && formerly + part,
      tokens,
    });
    return { id, purpose, name: half('Name', nameTokens), namespace: half('Namespace', namespaceTokens) };
  });
  const keys = [
    ...(kind === 'StorageClass' ? [FS_TYPE] : []),
    ...pairs.flatMap(({ name, namespace }) => [name, namespace]),
  ];
  return { keys, pairs, addedBySidecar: addedBySidecar.map((key) => RESERVED_PREFIX + key) };
}

const built = new Map<ParameterKind, Reserved>();

/** Undefined for a kind that has no reserved keys. */
export function reservedFor(kind: ParameterKind): Reserved | undefined {
  const data = lookUp<ReservedData>(common.reserved, kind);
  if (data && !built.has(kind)) built.set(kind, build(kind, data));
  return built.get(kind);
}

export const isOldFsTypeKey = (key: string): boolean => key.toLowerCase() === FS_TYPE.formerly;
