// ConfigMaps and Secrets from `configMapGenerator` and `secretGenerator`.
import type { Chunk } from '../../model/chunk';
import type { SourceFile } from '../../model/source-file';
import type { Entry, MapNode, Node, ScalarNode } from '../../syntax/nodes';
import { placeholderIn } from '../../syntax/templates';
import { withLineFeeds } from '../../text/lines';
import { quoted } from '../../text/wording';
import { defineDocuments, documentsOf, placesIn } from './embedded';
import { uriAt } from './folders';
import { idOf, idsOf, keyOfId, type Resource } from './resources';
import { noteUnfollowed, read, type Run } from './run';
import {
  asString,
  asUnknown,
  entriesAt,
  isTrueAt,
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

const withText = (node: ScalarNode): ScalarNode => ({ ...node, placeholder: placeholderIn(node.source) });

function literalEntry(literal: ScalarNode): Entry {
  const { source } = literal;
  const equals = source.indexOf('=');
  const quotes = Number(/^(["']).*\1$/s.test(source.slice(equals + 1)));
  const start = equals + 1 + quotes;
  const end = source.length - quotes;
  const place = placesIn(literal);
  return newEntry(
    place(0, equals),
    source.slice(0, equals),
    withText(newString(place(start, end), source.slice(start, end))),
  );
}

function readSource(run: Run, kind: Generator['kind'], uri: string): SourceFile | undefined {
  if (kind === 'Secret') run.log.secretFiles.add(uri);
  return read(run, uri);
}

function fileEntry(run: Run, kind: Generator['kind'], folder: string, listed: ScalarNode): Entry {
  const [, name, path = ''] = /^(?:([^=]*)=)?(.*)$/s.exec(listed.source) ?? [];
  const key = name ?? path.slice(path.lastIndexOf('/') + 1);
  const file = readSource(run, kind, uriAt(folder, path));
  if (!file || file.tooLarge) {
    noteUnfollowed(run, listed, `the file ${quoted(path)}`);
    return newEntry(listed, key, asUnknown(newString(listed, '')));
  }
  const value = newString(listed, file.text);
  defineDocuments(value, () => documentsOf(file.allChunks));
  return newEntry(listed, key, value);
}

/** Undefined if the file cannot be read. */
function envEntries(run: Run, kind: Generator['kind'], folder: string, listed: ScalarNode): Entry[] | undefined {
  const file = readSource(run, kind, uriAt(folder, listed.source));
  if (!file || file.tooLarge) {
    noteUnfollowed(run, listed, `the file ${quoted(listed.source)}`);
    return undefined;
  }
  // A finding cannot be shown in such a file, so its values stand where it is listed.
  return [...withLineFeeds(file.text).matchAll(/^[\uFEFF \t]*([^\s#=][^\r\n=]*)(?:=([^\r\n]*))?/gm)].map(
    ([, key = '', text = '']) => newEntry(listed, key, withText(newString(listed, text))),
  );
}

const BASE64_LINE = 70;

/** As kustomize wraps it, which the hash in the name depends on. */
function encoded(entry: Entry): Entry {
  const bytes = new TextEncoder().encode(textAt(entry.value));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const wrapped = text.length < BASE64_LINE ? text : text.replace(new RegExp(`.{1,${BASE64_LINE}}`, 'g'), '$&\n');
  return { ...entry, value: newString(entry.value, wrapped) };
}

function generated(run: Run, folder: string, { kind, item, options, chunk }: Generator, name: ScalarNode): Resource {
  const isSet = (option: string): boolean => isTrueAt(options, option) || isTrueAt(item, 'options', option);
  let node = withValue(newMap(item), ['apiVersion'], newString(name, 'v1'));
  node = withValue(withValue(node, ['kind'], newString(name, kind)), ['metadata', 'name'], asString(name));
  const namespace = scalarAt(item, 'namespace') ?? scalarAt(item, 'metadata', 'namespace');
  if (namespace) node = withValue(node, ['metadata', 'namespace'], namespace);
  for (const field of ['labels', 'annotations']) {
    for (const { key, value } of [...entriesAt(options, field), ...entriesAt(item, 'options', field)])
      node = withValue(node, ['metadata', field, key], value);
  }
  if (kind === 'Secret') node = withValue(node, ['type'], scalarAt(item, 'type') ?? newString(name, 'Opaque'));
  if (isSet('immutable')) node = withValue(node, ['immutable'], { ...newString(name, 'true'), value: true });
  const envs = [...scalarsAt(item, 'envs'), scalarAt(item, 'env') ?? []]
    .flat()
    .map((path) => envEntries(run, kind, folder, path));
  const data = [
    ...envs.flatMap((entries) => entries ?? []),
    ...scalarsAt(item, 'literals').map(literalEntry),
    ...scalarsAt(item, 'files').map((listed) => fileEntry(run, kind, folder, listed)),
  ];
  // `stringData` means the same, and keeps the origins of what a Secret holds.
  if (kind === 'Secret' && run.isExact) node = withValue(node, ['data'], newMap(item, data.map(encoded)));
  else if (data.length > 0) node = withValue(node, [kind === 'Secret' ? 'stringData' : 'data'], newMap(item, data));
  return { node, chunk, partial: envs.includes(undefined), needsHash: !isSet('disableNameSuffixHash') };
}

function overlaid(old: MapNode, fresh: MapNode, keys: readonly string[], keepsOld: boolean): MapNode {
  const before = nodeAt(old, ...keys);
  const after = nodeAt(fresh, ...keys);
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
  // A file that cannot be read may override any key.
  const keepsOld = behavior === 'merge' && !fresh.partial;
  let { node } = old;
  for (const field of ['labels', 'annotations']) node = overlaid(node, fresh.node, ['metadata', field], true);
  for (const field of ['data', 'stringData']) node = overlaid(node, fresh.node, [field], keepsOld);
  node = fresh.node.entries
    .filter((entry) => entry.key === 'type' || entry.key === 'immutable')
    .reduce(withEntry, node);
  const partial = fresh.partial || (keepsOld && old.partial);
  return resources.with(resources.indexOf(old), { ...old, node, partial, needsHash: old.needsHash && fresh.needsHash });
}
