// What Flux's kustomize-controller builds for one Kustomization.
import ignore, { type Ignore } from 'ignore';
import type { Node } from '../../syntax/nodes';
import { folderOf, foldersAbove, isInside } from '../../text/uris';
import type { BuiltResource } from '../builds/build';
import { withoutDuplicates } from '../kustomize/build-checks';
import { isComponent, isKustomization, kustomizationIn, uriAt } from '../kustomize/folders';
import { kustomize } from '../kustomize/kustomize';
import { withNode, type Resource } from '../kustomize/resources';
import { listBelow, read, type Run } from '../kustomize/run';
import { withPairs } from '../kustomize/transformers';
import {
  asUnknown,
  entriesAt,
  isTrueAt,
  itemsAt,
  mapScalarsOf,
  nodeAt,
  scalarAt,
  scalarsAt,
  withoutKey,
} from '../kustomize/trees';
import { edited, emptyKustomization, type Deployer, type DeployedFolder } from './deployers';
import { substitute } from './substitution';
import { isEncrypted, variablesOf } from './variables';

/** Flux leaves a file out of its source if a `.sourceignore` in any folder above it says so. */
function sourceIgnoreTest(run: Run, root: string): (uri: string) => boolean {
  const byFolder = new Map<string, Ignore | undefined>();
  const patternsIn = (folder: string): Ignore | undefined => {
    if (!byFolder.has(folder)) {
      const text = read(run, `${folder}/.sourceignore`)?.text;
      byFolder.set(folder, text ? ignore({ allowRelativePaths: true }).add(text) : undefined);
    }
    return byFolder.get(folder);
  };
  return (uri) => {
    // The nearest file that has a word on it decides, as in git.
    for (const folder of foldersAbove(uri)) {
      if (!isInside(root, folder)) break;
      const verdict = patternsIn(folder)?.test(decodeURIComponent(uri.slice(folder.length + 1)));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  };
}

/** Without a kustomization, Flux takes every YAML file below the folder, and each folder that has one as a whole. */
export function scanForFlux(run: Run, { folder, root }: DeployedFolder): string[] {
  const isIgnored = sourceIgnoreTest(run, root);
  const uris = listBelow(run, folder).filter((uri) => !isIgnored(uri));
  const withKustomization = new Set(uris.filter(isKustomization).map(folderOf));
  const found = new Set<string>();
  let taken: string | undefined;
  // The URIs are sorted, so the files of one folder follow each other.
  for (const uri of uris) {
    if (taken !== undefined && uri.startsWith(`${taken}/`)) continue;
    let outermost;
    for (
      let slash = uri.indexOf('/', folder.length + 1);
      slash >= 0 && !outermost;
      slash = uri.indexOf('/', slash + 1)
    ) {
      const above = uri.slice(0, slash);
      if (withKustomization.has(above)) outermost = kustomizationIn(above, (own) => read(run, own));
    }
    taken = outermost?.folder;
    if (outermost ? !isComponent(outermost) : /\.ya?ml$/.test(uri)) found.add(taken ?? uri);
  }
  return [...found];
}

function componentsOf(run: Run, spec: Node, folder: string): Node[] {
  const exists = (path: string): boolean => listBelow(run, uriAt(folder, path)).length > 0;
  return scalarsAt(spec, 'components').filter(
    ({ source }) => !isTrueAt(spec, 'ignoreMissingComponents') || exists(source),
  );
}

function decrypted(resource: Resource): Resource {
  if (!nodeAt(resource.node, 'sops')) return resource;
  const node = mapScalarsOf(withoutKey(resource.node, 'sops'), (value) =>
    isEncrypted(value) ? asUnknown(value) : value,
  );
  return withNode(resource, node);
}

/** `variableSources` has, for each item of `substituteFrom`, the resource that it names. */
export function buildForFlux(
  run: Run,
  deployer: Deployer,
  target: DeployedFolder,
  variableSources: readonly (BuiltResource | undefined)[],
): readonly Resource[] {
  const { folder, source: spec } = target;
  const own = kustomizationIn(folder, (uri) => read(run, uri));
  const kustomization = edited(
    own ?? emptyKustomization(folder, spec, deployer.resource.chunk),
    {
      namespace: scalarAt(spec, 'targetNamespace'),
      namePrefix: scalarAt(spec, 'namePrefix'),
      nameSuffix: scalarAt(spec, 'nameSuffix'),
    },
    { patches: itemsAt(spec, 'patches'), components: componentsOf(run, spec, folder), images: itemsAt(spec, 'images') },
  );
  const at = nodeAt(spec, 'path') ?? spec;
  const found = own ? [] : scanForFlux(run, target).map((uri) => ({ uri, at }));
  const built = kustomize(run, kustomization, found).map(decrypted);
  let resources = substitute(run.log, built, variablesOf(deployer, variableSources));
  for (const field of ['labels', 'annotations']) {
    const pairs = entriesAt(spec, 'commonMetadata', field);
    resources = resources.map((resource) => withPairs(resource, pairs, [{ path: ['metadata', field], create: true }]));
  }
  return withoutDuplicates(run, resources, 'Flux');
}
