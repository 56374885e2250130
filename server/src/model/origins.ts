// Trees whose nodes know where they are written, so that objects can be put together from several files.
import type { ChunkText, MapNode, Node, Origin, Span } from '../syntax/nodes';
import { cached } from '../text/cached';
import { addTo } from '../text/lists';
import type { Chunk } from './chunk';
import { pathBelow } from './field';
import type { KubeObject } from './objects';

/** A copy of a tree of `chunk` in which every key and value has its origin. */
export function withOrigins(node: Node, chunk: ChunkText, path = ''): Node {
  const origin: Origin = { chunk, path, editable: true };
  const alias = node.alias && { ...node.alias, origin };
  // The keys are written out because spreads here take twice the time and a third more memory on Node 20.
  const { type, start, end } = node;
  if (type === 'scalar') {
    const { value, source, style, placeholder } = node;
    return { type, value, source, style, placeholder, start, end, origin, alias };
  }
  if (type === 'list') {
    const items = node.items.map((item, index) => withOrigins(item, chunk, pathBelow(path, index)));
    return { type, items, flow: node.flow, start, end, origin, alias };
  }
  const entries = node.entries.map(({ key, value: written, placeholder, start, end, alias }) => {
    const value = withOrigins(written, chunk, pathBelow(path, key));
    const { origin } = value;
    return { key, value, placeholder, start, end, origin, alias: alias && { ...alias, origin } };
  });
  return { type, entries, flow: node.flow, start, end, origin, alias };
}

/** The map that a document or a List's item holds, with origins. The same instance for as long as the chunk is unchanged. */
export const resourceIn = cached((chunk: Chunk): MapNode | undefined =>
  chunk.topNode?.type === 'map' ? (withOrigins(chunk.topNode, chunk) as MapNode) : undefined,
);

/** The chunk that a span of an object counts from. */
export const chunkOf = (object: KubeObject, span: Span): ChunkText => span.origin?.chunk ?? object.chunk;

/** The files in which any key or value of a tree is written. */
export function originUris(node: Node, uris = new Set<string>()): Set<string> {
  if (node.origin) uris.add(node.origin.chunk.uri);
  if (node.type === 'list') for (const item of node.items) originUris(item, uris);
  for (const { origin, value } of node.type === 'map' ? node.entries : []) {
    if (origin) uris.add(origin.chunk.uri);
    originUris(value, uris);
  }
  return uris;
}

/** The files that define an object or give it a key or a value. */
export function urisOf({ chunk, root: { node } }: KubeObject): Set<string> {
  const uris = new Set([chunk.uri]);
  return node ? originUris(node, uris) : uris;
}

/** Objects by each of their files, other than `except`. */
export function byOrigin(objects: readonly KubeObject[], except?: string): Map<string, KubeObject[]> {
  const byUri = new Map<string, KubeObject[]>();
  for (const object of objects) {
    for (const uri of urisOf(object)) if (uri !== except) addTo(byUri, uri, object);
  }
  return byUri;
}
