// `replacements`: copies a value from one resource into fields of others.
import { concealedTree, revealed, secretIn } from '../../model/secrets';
import type { MapNode, Node, ScalarNode } from '../../syntax/nodes';
import { readPlain } from '../../syntax/scalars';
import { quoted } from '../../text/wording';
import { documentsOf } from './embedded';
import { splitPath } from './field-specs';
import { uriAt } from './folders';
import { concernsStorage, idsOf, isStorageWord, withNode, withUnknownValues, type Resource } from './resources';
import { describeResource, noteUnfollowed, read, reportFailure, reportNotFollowed, type Run } from './run';
import { ID_PARTS, patternOf, selectorOf } from './selectors';
import {
  asString,
  asUnknown,
  isNull,
  isTrueAt,
  itemsAt,
  mapItems,
  newList,
  newMap,
  newString,
  nodeAt,
  scalarAt,
  scalarsAt,
  textAt,
  withValue,
} from './trees';

/** Dots inside brackets separate nothing. */
function stepsOf(path: string): string[] {
  const escaped = path.replace(/(?<=^|\.)\[[^\]]*\]/g, (step) => step.replace(/(?<!\\)\./g, '\\.'));
  return splitPath(escaped, '.').map((step) => step.replace(/^\[([^=]*)\]$/, '$1'));
}

const ITEM_BY_FIELD = /^\[([^=]*)=(.*)\]$/;
const isListStep = (step: string): boolean => /^\d+$/.test(step) || ITEM_BY_FIELD.test(step);

function childAt(node: Node | undefined, step: string): Node | undefined {
  if (node?.type !== 'list') return nodeAt(node, step);
  const [, key, value] = ITEM_BY_FIELD.exec(step) ?? [];
  if (key === undefined) return node.items.at(step === '-' ? -1 : Number(step));
  return node.items.find((item) => (key ? textAt(item, key) : textAt(item)) === value);
}

/** Undefined if it cannot be told. */
function sourceValue(replacement: Node, resources: readonly Resource[]): Node | undefined {
  const source = nodeAt(replacement, 'source');
  if (!source) return scalarAt(replacement, 'sourceValue');
  const [match, ...others] = resources.filter((resource) =>
    idsOf(resource).some((id) => ID_PARTS.every((part) => ['', id[part]].includes(textAt(source, part)))),
  );
  const steps = stepsOf(textAt(source, 'fieldPath') || 'metadata.name');
  const value = others.length === 0 ? steps.reduce(childAt, match?.node) : undefined;
  if (!value || isNull(value)) return undefined;
  const isSecretData = textAt(match?.node, 'kind') === 'Secret' && ['data', 'stringData'].includes(steps[0] ?? '');
  const secretName = isSecretData ? textAt(match?.node, 'metadata', 'name') : secretIn(scalarAt(value));
  if (secretName === undefined) return partOf(value, source);
  const part = partOf(revealed(value), source);
  return part && concealedTree(part, secretName, steps.join('.'), nodeAt(source, 'fieldPath') ?? source);
}

/** The part of a value that a source's `delimiter` and `index` choose. */
function partOf(value: Node, source: Node): Node | undefined {
  const delimiter = textAt(source, 'options', 'delimiter');
  if (!delimiter || value.type !== 'scalar') return value;
  const part = value.source.split(delimiter)[Number(textAt(source, 'options', 'index'))];
  return part === undefined ? undefined : newString(value, part, value);
}

/** A scalar keeps its type, whatever that of the new value. */
function replaced(field: Node | undefined, value: Node, options: Node | undefined): Node {
  if (value.type !== 'scalar' || (field && field.type !== 'scalar')) return value;
  const delimiter = textAt(options, 'delimiter');
  if (delimiter) {
    const index = Number(textAt(options, 'index'));
    const parts = textAt(field)
      .split(delimiter)
      .toSpliced(Math.max(0, index), Number(index >= 0), value.source);
    return newString(value, parts.join(delimiter), value, ...(field && parts.length > 1 ? [field] : []));
  }
  if (typeof field?.value === 'string') return asString(value);
  return value.placeholder ? value : { ...value, value: readPlain(value.source) };
}

function writeAt(
  node: Node | undefined,
  steps: readonly string[],
  value: Node,
  options: Node | undefined,
): Node | undefined {
  const [step, ...rest] = steps;
  if (step === undefined) return replaced(node, value, options);
  const mayCreate = isTrueAt(options, 'create');
  const newHolder = isListStep(step) ? newList : newMap;
  const holder = node && !isNull(node) ? node : newHolder(value);
  // The path leads into YAML or JSON that the string holds.
  if (holder.type === 'scalar') return asUnknown(holder);
  if (holder.type === 'map') {
    const field = nodeAt(holder, step);
    const written = field || mayCreate ? writeAt(field, rest, value, options) : undefined;
    return written && withValue(holder, [step], written);
  }
  const [, key, text = ''] = ITEM_BY_FIELD.exec(step) ?? [];
  const matches = patternOf(text, false);
  let isFound = false;
  const list = mapItems(holder, (item, index) => {
    const own = key ? scalarAt(item, key) : scalarAt(item);
    const isMeant = key === undefined ? step === '*' || step === String(index) : own && matches?.(own.source);
    const written = isMeant ? writeAt(item, rest, value, options) : undefined;
    isFound ||= written !== undefined;
    return written ?? item;
  });
  if (isFound || !mayCreate || (key === undefined && step !== String(list.items.length)))
    return isFound ? list : undefined;
  const name = newString(value, text);
  const item = key ? withValue(newMap(value), [key], name) : name;
  const added = writeAt(key === undefined ? undefined : item, rest, value, options);
  return added && { ...list, items: [...list.items, added] };
}

/** Undefined if it cannot be told. */
function isTarget(resource: Resource, target: Node): boolean | undefined {
  const matches = (node: Node | undefined, how: 'both' | 'either'): boolean | undefined => {
    const selector = selectorOf(node);
    if (!selector) return undefined;
    const byId = idsOf(resource).some((id) => ID_PARTS.every((part) => selector.matchesPart(part, id)));
    const byMetadata = selector.matchesMetadata(resource.node);
    if (how === 'both') return byId && byMetadata;
    const has = (...keys: readonly string[]): boolean => keys.some((key) => textAt(node, key) !== '');
    return (byId && has(...ID_PARTS)) || (byMetadata && has('labelSelector', 'annotationSelector'));
  };
  const isSelected = matches(nodeAt(target, 'select'), 'both');
  const rejections = itemsAt(target, 'reject').map((reject) => matches(reject, 'either'));
  if (isSelected === false || rejections.includes(true)) return false;
  return rejections.includes(undefined) ? undefined : isSelected;
}

function applyReplacement(run: Run, resources: readonly Resource[], replacement: Node): readonly Resource[] {
  const known = sourceValue(replacement, resources);
  const source = nodeAt(replacement, 'source') ?? replacement;
  const unknown = asUnknown(newString(source, ''));
  if (!known) noteUnfollowed(run, source, 'the source of a replacement');
  for (const target of itemsAt(replacement, 'targets')) {
    const paths = scalarsAt(target, 'fieldPaths');
    const options = nodeAt(target, 'options');
    resources = resources.map((resource) => {
      const isMeant = isTarget(resource, target);
      if (isMeant === false) return resource;
      let { node } = resource;
      for (const path of paths.length > 0 ? paths : [newString(target, 'metadata.name')]) {
        const value = known && isMeant ? known : unknown;
        const written = writeAt(node, stepsOf(path.source), value, options) as MapNode | undefined;
        node = written ?? node;
        if (!isMeant || !written) noteUnfollowed(run, path, `the replacement of ${quoted(path.source)}`);
        if (!isStorageWord(path.source)) continue;
        if (value === unknown) {
          const message = `The value for ${quoted(path.source)} cannot be told from the files, so it is not checked.`;
          reportNotFollowed(run, nodeAt(source, 'fieldPath') ?? path, message);
        } else if (!written && !resource.partial) {
          const cause = `${describeResource(resource)} has no ${quoted(path.source)}. To add the field, set options.create.`;
          reportFailure(run, path, cause);
        }
      }
      return withNode(resource, node);
    });
  }
  return resources;
}

function load(run: Run, folder: string, path: ScalarNode): readonly Node[] | undefined {
  const file = read(run, uriAt(folder, path.source));
  return file && documentsOf(file.allChunks)?.flatMap((node) => (node.type === 'list' ? node.items : node));
}

/** Each of `items` is a replacement, or names a file of them. */
export function applyReplacements(
  run: Run,
  folder: string,
  resources: readonly Resource[],
  items: readonly Node[],
): readonly Resource[] {
  for (const item of items) {
    const path = scalarAt(item, 'path');
    const replacements = path ? load(run, folder, path) : [item];
    for (const replacement of replacements ?? []) resources = applyReplacement(run, resources, replacement);
    if (replacements || !path) continue;
    noteUnfollowed(run, path, `the file ${quoted(path.source)}`);
    if (resources.some(({ node }) => concernsStorage(node)))
      reportNotFollowed(
        run,
        path,
        `${quoted(path.source)} cannot be read, so the values that it may replace are not checked.`,
      );
    resources = resources.map(withUnknownValues);
  }
  return resources;
}
