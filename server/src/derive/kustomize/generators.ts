// ConfigMaps and Secrets from `configMapGenerator` and `secretGenerator`. Their names get no hash.
import type { Chunk } from '../../model/chunk';
import type { Entry, MapNode, Node, ScalarNode } from '../../syntax/nodes';
import { placeholderIn } from '../../syntax/templates';
import { placesIn } from './embedded';
import { uriAt } from './folders';
import { idOf, idsOf, keyOfId, type Resource } from './resources';
import { read, type Run } from './run';
import {
  asString,
  asUnknown,
  entriesAt,
  newEntry,
  newMap,
  newString,
  nodeAt,
  scalarAt,
  scalarsAt,
  textAt,
  withEntry,
  withValue,
} from './trees';

export interface Generator {
  readonly kind: 'ConfigMap' | 'Secret';
  readonly item: Node;
  /** The kustomization's `generatorOptions`. */
  readonly options: Node | undefined;
  readonly chunk: Chunk;
}

function literalEntry(literal: ScalarNode): Entry {
  const { source } = literal;
  const equals = source.indexOf('=');
  const quotes = Number(/^(["']).*\1$/s.test(source.slice(equals + 1)));
  const [start, end] = [equals + 1 + quotes, source.length - quotes];
  const text = source.slice(start, end);
  const place = placesIn(literal);
  const at = place(start, end);
  return newEntry(place(0, equals), source.slice(0, equals), {
    ...newString(at, text),
    placeholder: placeholderIn(text),
  });
}

function fileEntry(run: Run, folder: string, listed: ScalarNode): Entry {
  const [, name, path = ''] = /^(?:([^=]*)=)?(.*)$/s.exec(listed.source) ?? [];
  const file = read(run, uriAt(folder, path));
  const chunk = file?.allChunks.find(({ text }) => /^\s*[^\s#-]/m.test(text));
  const key = name ?? path.slice(path.lastIndexOf('/') + 1);
  if (!chunk) return newEntry(listed, key, asUnknown(newString(listed, '')));
  const { text } = chunk;
  const origin = { chunk, path: '', editable: true };
  return newEntry(listed, key, {
    type: 'scalar',
    value: text,
    source: text,
    style: 'plain',
    start: 0,
    end: text.length,
    origin,
  });
}

function generated(run: Run, folder: string, { kind, item, options, chunk }: Generator, name: ScalarNode): Resource {
  let node = withValue(newMap(item), ['apiVersion'], newString(name, 'v1'));
  node = withValue(withValue(node, ['kind'], newString(name, kind)), ['metadata', 'name'], asString(name));
  const namespace = scalarAt(item, 'namespace');
  if (namespace) node = withValue(node, ['metadata', 'namespace'], namespace);
  for (const field of ['labels', 'annotations']) {
    for (const { key, value } of [...entriesAt(options, field), ...entriesAt(item, 'options', field)])
      node = withValue(node, ['metadata', field, key], value);
  }
  const data = [
    ...scalarsAt(item, 'literals').map(literalEntry),
    ...scalarsAt(item, 'files').map((listed) => fileEntry(run, folder, listed)),
  ];
  if (data.length > 0) node = withValue(node, [kind === 'Secret' ? 'stringData' : 'data'], newMap(item, data));
  // Files of variables are not among the project's.
  return { node, chunk, partial: nodeAt(item, 'envs') !== undefined || nodeAt(item, 'env') !== undefined };
}

function overlaid(old: MapNode, fresh: MapNode, keys: readonly string[], keepsOld: boolean): MapNode {
  const [before, after] = [nodeAt(old, ...keys), nodeAt(fresh, ...keys)];
  const base = keepsOld && before?.type === 'map' ? before : newMap(after ?? old);
  return before || after ? withValue(old, keys, entriesAt(after).reduce(withEntry, base)) : old;
}

export function applyGenerator(
  run: Run,
  folder: string,
  resources: readonly Resource[],
  generator: Generator,
): readonly Resource[] {
  const name = scalarAt(generator.item, 'name') ?? scalarAt(generator.item, 'metadata', 'name');
  if (!name) return resources;
  const fresh = generated(run, folder, generator, name);
  const behavior = textAt(generator.item, 'behavior');
  if (behavior !== 'merge' && behavior !== 'replace') return [...resources, fresh];
  const key = keyOfId(idOf(fresh.node));
  const old = resources.find((resource) => idsOf(resource).some((id) => keyOfId(id) === key));
  if (!old) return [...resources, { ...fresh, partial: true }];
  // A file of variables may override any key.
  const keepsOld = behavior === 'merge' && !fresh.partial;
  let { node } = old;
  for (const field of ['labels', 'annotations']) node = overlaid(node, fresh.node, ['metadata', field], true);
  for (const field of ['data', 'stringData']) node = overlaid(node, fresh.node, [field], keepsOld);
  return resources.with(resources.indexOf(old), { ...old, node, partial: fresh.partial || (keepsOld && old.partial) });
}
