// The cluster that each build goes to, and whether anything deploys it.
import type { Node } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { fileNameOf, folderOf, foldersAbove, isInside, rootHolding, withoutCredentials } from '../../text/uris';
import { sourcesOf, type Deployer } from '../gitops/deployers';
import { textAt, nodeAt } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';
import type { BuildCluster, BuildOwner } from './build';
import type { RunResult } from './run';
import { isArchivePath, isDeployer, Undeployed } from './undeployed';

// Matches https://kubernetes.default.svc and https://kubernetes.default.svc.cluster.local:443
const OWN_SERVER = /^https:\/\/kubernetes\.default(?:\.svc(?:\.cluster\.local)?)?(?::443)?$/;

/** Where an owner sends its resources, such as `name prod`. Empty for the cluster that it runs in. */
export function destinationOf(spec: Node | undefined, isArgo: boolean): string {
  if (!isArgo) {
    const config =
      textAt(spec, 'kubeConfig', 'secretRef', 'name') || textAt(spec, 'kubeConfig', 'configMapRef', 'name');
    return config && `kubeconfig ${config}`;
  }
  const name = textAt(spec, 'destination', 'name');
  if (name) return name === 'in-cluster' ? '' : `name ${name}`;
  const server = textAt(spec, 'destination', 'server').replace(/\/$/, '');
  return server === '' || OWN_SERVER.test(server) ? '' : `server ${server}`;
}

/** Gives `prod` for the destination `name prod`. */
export const labelOfDestination = (destination: string): string => withoutCredentials(destination.replace(/^\w+ /, ''));

// Matches kubernetes/clusters/prod in kubernetes/clusters/prod/flux-system
const CLUSTER_FOLDER = /^(?:.*\/)?clusters\/(?!(?:_?base|common|shared)(?:\/|$))[^/]+/;

/** A build, seen from the top of its chain of owners. */
interface Chain extends Pick<BuildCluster, 'tree' | 'destination' | 'hasDeployer'> {
  readonly top: RunResult;
}

const buildsItself = ({ id, owner }: RunResult): boolean => owner?.parent === id;

const destinationOfOwner = cached(({ resource, tool }: BuildOwner): string =>
  destinationOf(nodeAt(resource.node, 'spec'), tool === 'argo'),
);

function chainsOf(results: readonly RunResult[]): Map<RunResult, Chain> {
  const byId = new Map<string | undefined, RunResult>(results.map((result) => [result.id, result]));
  const chains = new Map<RunResult, Chain>();
  // A build always runs after the one that holds its owner.
  for (const result of results) {
    const { owner, folders, deploying, valuesFile } = result;
    const parent = byId.get(owner?.parent);
    const above = parent && chains.get(parent);
    const tree = owner && !buildsItself(result) ? folderOf(owner.resource.chunk.uri) : (valuesFile ?? folders[0] ?? '');
    const own = owner ? destinationOfOwner(owner) : '';
    chains.set(result, {
      top: above?.top ?? result,
      tree: above?.tree ?? tree,
      destination: own || (above?.destination ?? ''),
      hasDeployer: isDeployer(owner) || deploying.length > 0 || above?.hasDeployer === true,
    });
  }
  return chains;
}

function whyUndeployed({ top, tree, hasDeployer }: Chain, undeployed: Undeployed): string | undefined {
  if (buildsItself(top)) return undefined;
  if (!top.owner) return hasDeployer ? undeployed.whyDeployer(`${tree}/`) : undeployed.whyArchived(`${tree}/`);
  const { uri } = top.owner.resource.chunk;
  return isDeployer(top.owner) ? undeployed.whyDeployer(uri) : undeployed.whyResource(uri);
}

/** The deepest folder that holds all of these files. */
function commonFolderOf([first = '', ...others]: readonly string[]): string | undefined {
  return [...foldersAbove(first)].find((folder) => others.every((uri) => isInside(folder, uri)));
}

/** Where a build picks its deployers from, if that is elsewhere, as an overlay picks them from `apps/base`. */
function catalogueOf({ folders: [own = ''], deploying }: RunResult): string | undefined {
  const folder = deploying.length > 1 ? commonFolderOf(deploying.map(({ chunk }) => chunk.uri)) : undefined;
  return folder === undefined || isInside(folder, `${own}/`) ? undefined : folder;
}

/** Gives the test of whether the top of a chain only looks unused. It may still be applied by hand, or from another repository. */
function looksUnusedTest(
  chains: ReadonlyMap<RunResult, Chain>,
  pathOf: (uri: string) => string,
  hasUnknownDeployers: boolean,
): (chain: Chain) => boolean {
  const isArchived = ({ tree }: Chain): boolean => isArchivePath(`/${pathOf(tree)}/`);
  const aroundDeployed = new Set<string>();
  const catalogues = new Set<string | undefined>();
  for (const [result, chain] of chains) {
    if (!isDeployer(result.owner) || isArchived(chain)) continue;
    catalogues.add(catalogueOf(result));
    for (const folder of result.folders) {
      for (const above of foldersAbove(`${folder}/`)) {
        if (aroundDeployed.has(above)) break;
        aroundDeployed.add(above);
      }
    }
  }
  return (chain) => {
    const { top, tree, hasDeployer } = chain;
    if (buildsItself(top)) return false;
    if (isArchived(chain)) return true;
    if (hasUnknownDeployers || pathOf(tree).includes('bootstrap')) return false;
    // Everything lies below the top of the workspace, so that says nothing.
    const folders = [...foldersAbove(`${tree}/`)].filter((folder) => pathOf(folder) !== '');
    return folders.some((folder) => (hasDeployer ? catalogues : aroundDeployed).has(folder));
  };
}

/** The trees that define a deployer which another tree defines too. One cluster cannot hold both. */
function rivalTrees(chains: Iterable<readonly [RunResult, Chain]>): Set<string> {
  const firstTrees = new Map<string, string>();
  const rivals = new Set<string>();
  for (const [{ owner }, { tree, destination }] of chains) {
    if (!isDeployer(owner)) continue;
    const key = `${destination} ${owner.tool} ${owner.namespace}/${owner.name}`;
    const first = firstTrees.get(key) ?? tree;
    firstTrees.set(key, first);
    if (first !== tree) rivals.add(first).add(tree);
  }
  return rivals;
}

/** An ApplicationSet that cannot be followed leaves `{{name}}` in its Applications, which may then stand for any others. */
const standsForOthers = (deployer: Deployer): boolean =>
  [deployer.name, ...sourcesOf(deployer).map((source) => textAt(source, 'path'))].some((text) => text.includes('{{'));

const isPastLimit = ({ log }: RunResult): boolean => log.problems.some(({ code }) => code === 'limit-exceeded');

/** `variants` holds the ids of the builds that share their resources with another. `written` are the deployers in the files. */
export function clustersOf(
  results: readonly RunResult[],
  variants: ReadonlySet<string>,
  files: ProjectFiles,
  written: readonly Deployer[],
): Map<RunResult, BuildCluster> {
  const { roots } = files;
  const rootOf = (uri: string): string | undefined => rootHolding(roots, uri);
  const pathOf = (uri: string): string => uri.slice((rootOf(uri) ?? uri).length + 1);
  const chains = chainsOf(results);
  const looksUnused = looksUnusedTest(chains, pathOf, written.some(standsForOthers) || results.some(isPastLimit));
  const undeployed = new Undeployed(
    results.map(({ id, owner, folders: [folder = ''], resources }) => ({ id, owner, folder, resources })),
    { roots, get: (uri) => files.get(uri) },
  );
  const tops = [...chains].filter(([result, { top }]) => result === top);
  const reasons = new Map(tops.map(([top, chain]) => [top, whyUndeployed(chain, undeployed)]));
  const setAside = new Set(tops.filter(([top, chain]) => reasons.get(top) ?? looksUnused(chain)).map(([top]) => top));
  const rivals = rivalTrees([...chains].filter(([, { top }]) => !setAside.has(top)));

  const nameOf = ({ top, tree, destination, hasDeployer }: Chain): Pick<BuildCluster, 'id' | 'label'> => {
    const path = pathOf(tree);
    // A destination that is not filled in, such as `{{server}}`, is not the same cluster wherever it is written.
    if (destination.includes('{{'))
      return { id: `${tree} ${destination}`, label: decodeURIComponent(path || fileNameOf(tree)) };
    if (destination) return { id: destination, label: labelOfDestination(destination) };
    const hasRival = hasDeployer ? rivals.has(tree) || buildsItself(top) : variants.has(top.id);
    // Each values file of a chart stands for an environment.
    const isApart = hasRival || top.valuesFile !== undefined;
    const named = hasDeployer || !isApart ? CLUSTER_FOLDER.exec(path)?.[0] : undefined;
    if (named) return { id: `${rootOf(tree)}/${named}`, label: decodeURIComponent(named) };
    return isApart ? { id: tree, label: decodeURIComponent(path || fileNameOf(tree)) } : { id: '', label: '' };
  };
  return new Map(
    Array.from(chains, ([result, chain]) => {
      const { top, tree, destination, hasDeployer } = chain;
      const deployment = { isSetAside: setAside.has(top), whyUndeployed: reasons.get(top) };
      return [result, { ...nameOf(chain), tree, destination, hasDeployer, ...deployment }];
    }),
  );
}

export const isSameCluster = (one: BuildCluster, other: BuildCluster): boolean =>
  (Object.keys(one) as (keyof BuildCluster)[]).every((key) => one[key] === other[key]);
