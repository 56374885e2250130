// What kustomize does to the resources once every kustomization has had its turn.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { KIND_INFO } from '../../catalog/kinds';
import type { MapNode, Node } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import type { NameReference } from './field-specs';
import { withNameReferences } from './name-references';
import { idOf, renamed, withNode, type Resource } from './resources';
import type { Run } from './run';
import {
  asString,
  asUnknown,
  entriesAt,
  mapScalars,
  mapScalarsOf,
  newString,
  nodeAt,
  scalarAt,
  textAt,
  withoutKey,
  withValue,
} from './trees';

/** As Go's encoder writes it. */
const jsonString = (text: string): string =>
  JSON.stringify(text).replace(
    /[<>&\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function jsonOf(node: Node | undefined): string {
  if (node?.type !== 'map') return jsonString(textAt(node));
  const sorted = node.entries.toSorted((one, other) => (one.key < other.key ? -1 : 1));
  return `{${sorted.map(({ key, value }) => `${jsonString(key)}:${jsonOf(value)}`).join(',')}}`;
}

const HASH_LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

function withHash(resource: Resource): Resource {
  const { node, needsHash } = resource;
  const name = scalarAt(node, 'metadata', 'name');
  if (!needsHash || !name) return resource;
  // The name itself does not count: kustomize looks it up under a key that no resource has.
  const fields = ['binaryData', 'data', 'kind', 'name', 'stringData', 'type'].filter(
    (key) => key === 'data' || key === 'name' || nodeAt(node, key),
  );
  const json = `{${fields.map((key) => `"${key}":${jsonOf(nodeAt(node, key))}`).join(',')}}`;
  const hash = bytesToHex(sha256(new TextEncoder().encode(json)))
    .slice(0, 10)
    .replace(/./g, (digit) => HASH_LETTERS[digit] ?? digit);
  return renamed(resource, withValue(node, ['metadata', 'name'], newString(name, `${name.source}-${hash}`, name)));
}

// This matches `NAME` in `$(NAME)`.
const VAR_NAME = /(?<=\$\()[^()]+(?=\))/g;

/** The older `vars` are not resolved: a value that uses one is unknown. */
const withUnknownVars = (node: MapNode, names: ReadonlySet<string>): MapNode =>
  mapScalarsOf(node, (scalar) =>
    scalar.source.includes('$(') && scalar.source.match(VAR_NAME)?.some((name) => names.has(name))
      ? asUnknown(scalar)
      : scalar,
  );

function withoutMetadata(node: MapNode, key: string): MapNode {
  const metadata = nodeAt(node, 'metadata');
  return metadata?.type === 'map' ? withValue(node, ['metadata'], withoutKey(metadata, key)) : node;
}

/** kustomize prints annotations as strings, and leaves out a map that has none. */
function withStringAnnotations(node: MapNode): MapNode {
  const annotations = nodeAt(node, 'metadata', 'annotations');
  if (!annotations) return node;
  if (entriesAt(annotations).length > 0)
    return withValue(node, ['metadata', 'annotations'], mapScalars(annotations, asString));
  return annotations.type === 'map' || (annotations.type === 'scalar' && annotations.value === null)
    ? withoutMetadata(node, 'annotations')
    : node;
}

/** kustomize gives a namespace to kinds that it does not know. The server drops it, and nobody wrote it. */
function hasNeedlessNamespace({ node, chunk }: Resource): boolean {
  const namespace = nodeAt(node, 'metadata', 'namespace');
  return (
    KIND_INFO.get(idOf(node).kind)?.namespaced === false && namespace !== undefined && namespace.origin?.chunk !== chunk
  );
}

const isLocalConfig = cached(
  ({ node }: Resource): boolean =>
    !['', 'false'].includes(textAt(node, 'metadata', 'annotations', 'config.kubernetes.io/local-config')),
);

const asPrinted = cached((resource: Resource): Resource => {
  const node = withStringAnnotations(resource.node);
  return withNode(resource, hasNeedlessNamespace(resource) ? withoutMetadata(node, 'namespace') : node);
});

export function afterLastSteps(
  { isExact }: Run,
  resources: readonly Resource[],
  references: readonly NameReference[],
  vars: ReadonlySet<string>,
): Resource[] {
  const named = withNameReferences(isExact ? resources.map(withHash) : resources, references);
  const printed = named.filter((resource) => !isLocalConfig(resource));
  return printed.map((resource) =>
    asPrinted(vars.size > 0 ? withNode(resource, withUnknownVars(resource.node, vars)) : resource),
  );
}
