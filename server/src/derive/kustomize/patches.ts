// Loads a patch, finds the resources that it is for, and applies it.
import type { MapNode, Node, ScalarNode, Span } from '../../syntax/nodes';
import { nearest } from '../../text/spelling';
import { quoted } from '../../text/wording';
import { documentsIn, documentsOf } from './embedded';
import { isRemote, uriAt } from './folders';
import { applyJsonPatch } from './json-patch';
import {
  concernsStorage,
  idOf,
  idsOf,
  isStorageWord,
  keyOfId,
  renamed,
  StepResults,
  withoutLists,
  withStrictBooleans,
  withUnknownValues,
  type Resource,
  type ResourceId,
} from './resources';
import { describeResource, noteUnfollowed, placeKey, read, reportFailure, reportNotFollowed, type Run } from './run';
import { mismatches, selectorOf, selects, type Selector } from './selectors';
import { hasBuiltInSchema, mergeStrategically, PatchFailure } from './strategic-merge';
import {
  entriesAt,
  entryOf,
  isTrueAt,
  itemsAt,
  nodeAt,
  scalarAt,
  textAt,
  withEntry,
  withoutKey,
  withValue,
} from './trees';

export interface Patch {
  /** The patch itself, or else its file's path. */
  readonly text?: ScalarNode;
  readonly path?: ScalarNode;
  readonly target?: Node;
  readonly options?: Node;
  /** It is meant for whichever builds hold its kind, as a component's is. */
  readonly isShared?: boolean;
  /** References do not follow a name that `patchesJson6902` changes. */
  readonly forgetsOldName?: boolean;
}

/** An item of `patches` or `patchesJson6902`, or a transformer's configuration. */
export const patchOf = (item: Node, isShared = false): Patch => ({
  text: scalarAt(item, 'patch') ?? scalarAt(item, 'jsonOp'),
  path: scalarAt(item, 'path'),
  target: nodeAt(item, 'target')?.type === 'map' ? nodeAt(item, 'target') : undefined,
  options: nodeAt(item, 'options'),
  isShared,
});

export const isInline = ({ source }: ScalarNode): boolean => /\n|^\s*\{|: /.test(source);

/** An item of `patchesStrategicMerge`. */
export const mergePatchOf = (item: ScalarNode): Patch => (isInline(item) ? { text: item } : { path: item });

function load(run: Run, folder: string, { text, path }: Patch): readonly Node[] | undefined {
  if (text) return documentsIn(text);
  if (!path || isRemote(path.source)) return undefined;
  const uri = uriAt(folder, path.source);
  run.log.patchFiles.add(uri);
  const file = read(run, uri);
  return file && !file.tooLarge ? documentsOf(file.allChunks) : undefined;
}

/** `node` with the part of `old`'s identity at `keys`, set or not. */
function keeping(node: MapNode, old: MapNode, ...keys: [string] | ['metadata', string]): MapNode {
  if (keys.length === 1) {
    const entry = entryOf(old, keys[0]);
    return entry ? withEntry(node, entry) : withoutKey(node, keys[0]);
  }
  const metadata = nodeAt(node, 'metadata');
  const before = nodeAt(old, 'metadata');
  if (metadata?.type !== 'map' || before?.type !== 'map') return keeping(node, old, 'metadata');
  return withValue(node, ['metadata'], keeping(metadata, before, keys[1]));
}

function merged(resource: Resource, patch: MapNode, options?: Node): Resource[] {
  const old = resource.node;
  let node = mergeStrategically(old, withStrictBooleans(patch));
  if (!node) return [];
  const mayRename = isTrueAt(options, 'allowNameChange');
  const mayChangeKind = isTrueAt(options, 'allowKindChange');
  node = keeping(keeping(node, old, 'apiVersion'), old, 'metadata', 'namespace');
  if (!mayRename) node = keeping(node, old, 'metadata', 'name');
  if (!mayChangeKind) node = keeping(node, old, 'kind');
  const by = entryOf(nodeAt(patch, 'spec'), 'volumeClaimTemplates');
  const earlier = itemsAt(old, 'spec', 'volumeClaimTemplates');
  const isAccident = by && itemsAt(by.value).length > 0 && earlier.length > 0 && !nodeAt(patch, 'spec', '$patch');
  const replacedTemplates = isAccident ? { by, earlier } : resource.replacedTemplates;
  return [{ ...(mayRename || mayChangeKind ? renamed(resource, node) : { ...resource, node }), replacedTemplates }];
}

const merges = new StepResults<Resource[]>();

const holdsListOfMaps = (node: Node): boolean =>
  node.type === 'list'
    ? node.items.some(({ type }) => type === 'map')
    : entriesAt(node).some(({ value }) => holdsListOfMaps(value));

function patched(run: Run, resource: Resource, document: Node, { options, forgetsOldName }: Patch): Resource[] {
  if (
    run.log.hasCustomSchema &&
    document.type === 'map' &&
    !hasBuiltInSchema(resource.node) &&
    holdsListOfMaps(document)
  )
    return notFollowed(run, [resource], {}, document.entries[0] ?? document, 'The schema in "openapi" is not read');
  try {
    if (document.type === 'map' && options) return merged(resource, document, options);
    if (document.type === 'map') return merges.get(document, resource, () => merged(resource, document));
    const node = applyJsonPatch(resource.node, itemsAt(document));
    return [forgetsOldName ? { ...resource, node } : renamed(resource, node)];
  } catch (error) {
    if (!(error instanceof PatchFailure)) throw error;
    noteUnfollowed(run, error.at, `a patch that does not fit ${describeResource(resource)}`);
    if (!resource.partial && (concernsStorage(document) || isStorageWord(idOf(resource.node).kind)))
      reportFailure(run, error.at, `in ${describeResource(resource)}, ${error.message}`);
    return [withUnknownValues(resource)];
  }
}

function withPatched(
  run: Run,
  resources: readonly Resource[],
  selected: ReadonlySet<Resource>,
  document: Node,
  patch: Patch,
): Resource[] {
  const results: Resource[] = [];
  for (const resource of resources) {
    if (selected.has(resource)) results.push(...patched(run, resource, document, patch));
    else results.push(resource);
  }
  return results;
}

/** The one part of a target that keeps it from a resource, where there is such a resource. */
function nearMiss(selector: Selector, target: Node, resources: readonly Resource[]): { at: Span; cause: string } {
  const misses = resources.flatMap((resource) => {
    const [part, ...others] = mismatches(selector, resource);
    return part && others.length === 0 ? [{ resource, part, id: idOf(resource.node) }] : [];
  });
  const name = nearest(
    textAt(target, 'name'),
    misses.flatMap(({ part, id }) => (part === 'name' ? id.name : [])),
  );
  const miss =
    misses.find(({ part }) => part !== 'name' && part !== 'kind') ??
    misses.find(({ part, id }) => part === 'name' && id.name === name) ??
    misses.find(({ part }) => part === 'name' || textAt(target, 'name') !== '');
  const selectorKey = nodeAt(target, 'labelSelector') ? 'labelSelector' : 'annotationSelector';
  const key = miss?.part === 'selector' ? selectorKey : miss?.part;
  const at = nodeAt(target, key ?? 'name') ?? nodeAt(target, 'kind') ?? target;
  if (!miss) return { at, cause: '' };
  const { resource, part, id } = miss;
  if (part === 'name' || part === 'kind') return { at, cause: ` The build has ${describeResource(resource)}.` };
  if (part === 'selector')
    return { at, cause: ` ${describeResource(resource)} does not meet the ${key} at this step.` };
  if (part === 'namespace')
    return {
      at,
      cause: ` At this step, ${describeResource(resource)} has ${id.namespace ? `the namespace ${quoted(id.namespace)}` : 'no namespace'}.`,
    };
  return {
    at,
    cause: ` ${describeResource(resource)} needs group ${quoted(id.group)} and version ${quoted(id.version)}.`,
  };
}

function applyToTarget(
  run: Run,
  resources: readonly Resource[],
  document: Node,
  patch: Patch,
  target: Node,
): Resource[] {
  const selector = selectorOf(target);
  if (!selector) return notFollowed(run, resources, patch, target, 'This target cannot be matched');
  const selected = new Set(resources.filter((resource) => selects(selector, resource)));
  const { log } = run;
  const isUnsure = log.isIncomplete || entriesAt(target).some(({ value }) => scalarAt(value)?.placeholder);
  const isForAny = patch.isShared && textAt(target, 'name') === '';
  if (selected.size > 0 || isUnsure) {
    for (const at of [target, ...entriesAt(target).map(({ value }) => value)]) log.used.add(placeKey(at));
  } else if (
    !isForAny &&
    textAt(target, 'kind') !== 'CustomResourceDefinition' &&
    [target, document].some(concernsStorage)
  ) {
    const { at, cause } = nearMiss(selector, target, resources);
    const message = `This target matches no resource, so kustomize skips the patch.${cause}`;
    log.unused.push({ code: 'patch-matches-nothing', at, message });
  }
  return withPatched(run, resources, selected, document, patch);
}

function applyById(run: Run, resources: readonly Resource[], document: MapNode, patch: Patch): readonly Resource[] {
  const id = idOf(document);
  const hasName = ({ name }: ResourceId): boolean => name === id.name;
  const matches = resources.filter(
    (resource) =>
      (hasName(idOf(resource.node)) || resource.earlierIds?.some(hasName)) &&
      idsOf(resource).some((own) => keyOfId(own) === keyOfId(id)),
  );
  if (matches.length === 1) return withPatched(run, resources, new Set(matches), document, patch);
  noteUnfollowed(run, document, `the patch for ${describeResource({ node: document })}`);
  if (run.log.isIncomplete || id.kind === 'CustomResourceDefinition' || !concernsStorage(document)) return resources;
  const at = nodeAt(document, 'metadata', 'name') ?? document;
  const wanted = describeResource({ node: document });
  if (matches.length > 1) {
    reportFailure(run, at, `${matches.length} resources are or were called ${wanted}. Give the patch a "target".`);
    return resources;
  }
  const sameKind = resources.filter(({ node }) => idOf(node).kind === id.kind).map(({ node }) => idOf(node));
  const twin = sameKind.find(({ name }) => name === id.name);
  const name = nearest(
    id.name,
    sameKind.map((other) => other.name),
  );
  let cause = name === undefined ? '' : ` Did you mean ${quoted(name)}?`;
  if (twin && twin.namespace !== id.namespace) cause = ` The patch needs the namespace ${quoted(twin.namespace)}.`;
  else if (twin)
    cause = ` The patch needs the apiVersion ${quoted([twin.group, twin.version].filter(Boolean).join('/'))}.`;
  const message = `This patch for ${wanted} matches no resource, so kustomize stops.${cause}`;
  run.log.problems.push({ code: 'patch-matches-nothing', severity: 'error', at, message });
  return resources;
}

function notFollowed(run: Run, resources: readonly Resource[], { target }: Patch, at: Span, cause: string): Resource[] {
  noteUnfollowed(run, at, 'this patch');
  const selector = selectorOf(target);
  const affected = new Set(resources.filter((resource) => !selector || selects(selector, resource)));
  if ([...affected].some(({ node }) => concernsStorage(node)))
    reportNotFollowed(run, at, `${cause}, so the values that the patch may change are not checked.`);
  return resources.map((resource) => (affected.has(resource) ? withUnknownValues(resource) : resource));
}

export function applyPatch(
  run: Run,
  folder: string,
  resources: readonly Resource[],
  patch: Patch,
): readonly Resource[] {
  const { text, path, target } = patch;
  const written = text ?? path;
  if (!written) return resources;
  const loaded = load(run, folder, patch);
  if (!loaded || loaded.some(({ type }) => type === 'scalar')) {
    const cause = text ? 'This patch is not valid YAML' : `${quoted(written.source)} cannot be read`;
    return notFollowed(run, resources, patch, written, cause);
  }
  const documents = loaded.flatMap((node): Node[] => (node.type === 'map' ? withoutLists(node) : [node]));
  for (const document of documents) {
    if (target) resources = applyToTarget(run, resources, document, patch, target);
    else if (document.type === 'map') resources = applyById(run, resources, document, patch);
    else if (concernsStorage(document)) reportFailure(run, written, 'a JSON patch needs a "target".');
  }
  return resources;
}
