// Which folder of the project a deployer's `path` means, if any: its source may be another repository.
import type { Node } from '../../syntax/nodes';
import { folderOf } from '../../text/uris';
import type { BuiltResource } from '../builds/build';
import { kustomizationIn, uriAt } from '../kustomize/folders';
import { idOf } from '../kustomize/resources';
import { itemsAt, scalarAt, textAt } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';
import { sourcesOf, type Deployer, type DeployedFolder } from './deployers';

const isWithin = (uri: string, folder: string): boolean => uri === folder || uri.startsWith(`${folder}/`);

const withoutDots = (path: string): string =>
  path
    .split('/')
    .filter((step) => step !== '' && step !== '.')
    .join('/');

/** Gives `team/site` for both `git@example.com:team/site.git` and `https://example.com/team/site`. */
const repositoryOf = (url: string): string =>
  url
    .toLowerCase()
    .replace(/^(?:\w+:\/\/)?(?:[^@/]+@)?[^/:]+(?::\d+)?[:/]/, '')
    .replace(/(?:\.git)?\/?$/, '');

// `flux bootstrap` gives this name to the source that holds the cluster's own files.
const BOOTSTRAP_SOURCE = 'flux-system';

/** Where each path led, by the deployer's folder and the path. The entries are right until a file is added or removed. */
export type FoundPaths = Map<string, Omit<DeployedFolder, 'source'> | undefined>;

export class Sources {
  /** The repository of each Flux source, by the source's kind and name. A chart's source often has the name of its app. */
  private readonly repositories = new Map<string, string>();
  /** For each tool and top folder, the repository whose paths are most often found there. It is taken to be this one. */
  private readonly own = new Map<string, string>();
  private readonly artifacts: Node[] = [];
  private readonly hasOneSource: boolean;

  /** `declarations` are Flux's repositories and artifact generators. They are read as they are written, before any patch. */
  constructor(
    private readonly files: ProjectFiles,
    deployers: readonly Deployer[],
    declarations: readonly BuiltResource[],
    private readonly found: FoundPaths,
  ) {
    for (const { node } of declarations) {
      const url = scalarAt(node, 'spec', 'url');
      const { kind, name } = idOf(node);
      if (url && !url.placeholder) this.repositories.set(`${kind} ${name}`, repositoryOf(url.source));
      this.artifacts.push(...itemsAt(node, 'spec', 'artifacts'));
    }
    const votes = new Map<string, number>();
    const named = new Set<string>();
    for (const deployer of deployers) {
      for (const source of sourcesOf(deployer).filter((one) => !scalarAt(one, 'chart'))) {
        const repository = this.repositoryNamedBy(source);
        named.add(repository);
        const { root } = this.find(deployer, source) ?? {};
        if (root === undefined) continue;
        const place = `${deployer.tool} ${root}`;
        const weight = textAt(source, 'sourceRef', 'name') === BOOTSTRAP_SOURCE ? deployers.length : 1;
        const count = (votes.get(`${place} ${repository}`) ?? 0) + weight;
        votes.set(`${place} ${repository}`, count);
        if (count > (votes.get(`${place} ${this.own.get(place)}`) ?? 0)) this.own.set(place, repository);
      }
    }
    this.hasOneSource = named.size === 1;
  }

  private repositoryNamedBy(source: Node): string {
    const name = textAt(source, 'sourceRef', 'name');
    const kind = textAt(source, 'sourceRef', 'kind') || 'GitRepository';
    return name ? (this.repositories.get(`${kind} ${name}`) ?? `?${name}`) : repositoryOf(textAt(source, 'repoURL'));
  }

  /** The folders above a file that may be the top of its repository, the likeliest first. */
  private rootsAbove(uri: string): { root: string; isInWorkspace: boolean }[] {
    const above: string[] = [];
    // The loop ends at the scheme, such as `file://`.
    for (let folder = folderOf(uri); /[^/:]$/.test(folder); folder = folderOf(folder)) above.push(folder);
    const count = above.findIndex((folder) => this.files.roots.includes(folder)) + 1;
    return [
      ...above
        .slice(0, count)
        .reverse()
        .map((root) => ({ root, isInWorkspace: true })),
      ...above.slice(count).map((root) => ({ root, isInWorkspace: count === 0 })),
    ];
  }

  /** The folder that a path leads to from the likeliest top of the repository. An empty path gives none. */
  locate(uri: string, path: string): Omit<DeployedFolder, 'source'> | undefined {
    const key = `${folderOf(uri)} ${path}`;
    if (path === '' || this.found.has(key)) return this.found.get(key);
    const { files } = this;
    const candidates = this.rootsAbove(uri).map((one) => ({ ...one, folder: uriAt(one.root, path) }));
    const found = candidates.find(
      ({ folder, isInWorkspace }) =>
        (isInWorkspace || files.roots.some((root) => isWithin(folder, root))) && files.list(folder, true).length > 0,
    );
    this.found.set(key, found && { root: found.root, folder: found.folder });
    return this.found.get(key);
  }

  /** An artifact generator copies folders of a repository into a source of their own. */
  private pathsInRepository(source: Node, path: string): string[] {
    if (textAt(source, 'sourceRef', 'kind') !== 'ExternalArtifact') return [path];
    return this.artifacts
      .filter((artifact) => textAt(artifact, 'name') === textAt(source, 'sourceRef', 'name'))
      .flatMap((artifact) => itemsAt(artifact, 'copy'))
      .flatMap((copy) => {
        // Matches @repo/apps/wiki/** and @repo/apps/wiki/
        const [, written, glob] = /^@[^/]+\/([^*]*)(\*\*)?$/.exec(textAt(copy, 'from')) ?? [];
        if (written === undefined) return [];
        const from = withoutDots(written);
        const parent = withoutDots(textAt(copy, 'to').replace(/^@artifact/, ''));
        // As with `cp`, a folder without `**` lands under its own name. Flux finds it there from the folder above.
        if (!glob && path === parent) return from;
        const to = glob ? parent : withoutDots(`${parent}/${from.split('/').at(-1)}`);
        return to === '' || isWithin(path, to) ? withoutDots(`${from}/${path.slice(to.length)}`) : [];
      });
  }

  private find({ resource }: Deployer, source: Node): Omit<DeployedFolder, 'source'> | undefined {
    const written = textAt(source, 'path');
    // After a step that cannot be followed every value is unknown, but a path without a variable is still the best lead.
    if (scalarAt(source, 'path')?.placeholder && /[${]/.test(written)) return undefined;
    return this.pathsInRepository(source, withoutDots(written))
      .map((path) => this.locate(resource.chunk.uri, path))
      .find(Boolean);
  }

  /** Every repository has a top, so that path is followed only where the source is known to be this one. */
  private top({ tool, resource }: Deployer, source: Node): Omit<DeployedFolder, 'source'> | undefined {
    if (withoutDots(textAt(source, 'path')) !== '' || (tool === 'argo' && !scalarAt(source, 'path'))) return undefined;
    const roots = this.rootsAbove(resource.chunk.uri).map(({ root }) => root);
    const root =
      roots.find((one) => this.own.get(`${tool} ${one}`) === this.repositoryNamedBy(source)) ??
      roots.find(
        (one) =>
          (this.hasOneSource || textAt(source, 'sourceRef', 'name') === BOOTSTRAP_SOURCE) &&
          (this.files.roots.length === 0 || this.files.roots.includes(one)) &&
          kustomizationIn(one, (uri) => this.files.get(uri)),
      );
    return root === undefined ? undefined : { root, folder: root };
  }

  targetsOf(deployer: Deployer): DeployedFolder[] {
    return sourcesOf(deployer).flatMap((source) => {
      const found = scalarAt(source, 'chart') ? undefined : (this.find(deployer, source) ?? this.top(deployer, source));
      if (!found) return [];
      const repository = this.repositoryNamedBy(source);
      const own = this.own.get(`${deployer.tool} ${found.root}`);
      const isAnother = own !== undefined && !own.includes('{') && repository !== own && !/^\?|[${]/.test(repository);
      return isAnother ? [] : { ...found, source };
    });
  }
}
