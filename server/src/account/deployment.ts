// All that one snapshot applies and that bears on data, each resource with its owner.
import { KIND_INFO } from '../catalog/kinds';
import { buildById, writtenNameOf, namespaceOf, written } from '../cluster/updates/identity';
import type { Build, BuiltResource } from '../derive/builds/build';
import { isKustomization, kustomizationIn, kustomizationOf, type Kustomization } from '../derive/kustomize/folders';
import { idOf, isDefinition, resourcesIn } from '../derive/kustomize/resources';
import { isPatch } from '../model/certainty';
import { Field } from '../model/field';
import { isLive, type KubeObject, type ParsedChunk } from '../model/objects';
import type { SourceFile } from '../model/source-file';
import { cached } from '../text/cached';
import { addTo } from '../text/lists';
import { folderOf, isProjectUri } from '../text/uris';
import type { Workspace } from '../workspace/workspace';
import { groupOf, type Applied } from './applied';

/** They hold no data themselves, but removing or editing one can cost some. */
const WATCHED_KINDS = [
  'Namespace',
  'Kustomization',
  'Application',
  'ApplicationSet',
  'HelmRelease',
  'HelmChart',
  'OCIRepository',
  'ResourceSet',
];

/** The part of one snapshot that an edit reaches. */
export interface Reach {
  readonly objects: readonly KubeObject[];
  /** With all the builds above them. */
  readonly builds: ReadonlySet<Build>;
}

export interface DeploymentOptions {
  /** Which files outside the project count, and which inside it do not. Default: all of the project. */
  readonly includes?: (uri: string) => boolean;
  /** Objects that were exported from a cluster count, although no build applies them. */
  readonly hasDumps?: boolean;
  /** In these files, workloads count even if they name no storage. */
  readonly changed?: ReadonlySet<string>;
  /** The kinds that declare objects in another snapshot. */
  readonly ownerKinds?: ReadonlySet<string>;
  /** Only these objects count, with their owners. */
  readonly reach?: Reach;
}

export const kustomizationAt = (workspace: Workspace, folder: string): Kustomization | undefined =>
  kustomizationIn(folder, (uri) => workspace.sourceFile(uri));

// kind: Namespace, or "kind": "Namespace"
const KIND = /\bkind["']?: *["']?(\w+)/g;

/** Found without parsing, so they include the kinds that a document only refers to. */
const kindsNamedIn = cached(({ text }: SourceFile | ParsedChunk) => [
  ...new Set(Array.from(text.matchAll(KIND), ([, kind = '']) => kind)),
]);

/** A workload that has lost or has yet to get its last claim names no storage, so the workspace has not read it. */
function workloadsWithoutStorage(file: SourceFile): KubeObject[] {
  const read = new Set(file.chunks);
  return file.allChunks
    .filter((chunk) => !read.has(chunk) && kindsNamedIn(chunk).some((kind) => KIND_INFO.get(kind)?.role === 'workload'))
    .flatMap(({ objects }) => objects);
}

export class Deployment {
  /** Storage and workloads. */
  readonly objects: Applied[] = [];
  /** Owners and Namespaces. */
  readonly resources: Applied[] = [];
  readonly ownerKinds = new Set<string>();
  private readonly byKey = new Map<string, Applied>();
  private readonly byName = new Map<string, Applied[]>();
  private readonly byObject = new Map<KubeObject, Applied>();
  private readonly ownerByBuild = new Map<Build, Applied>();
  private readonly buildsByOwner = new Map<Applied, Build[]>();
  private readonly buildsByFolder = new Map<string, Build[]>();
  private readonly setsByChunk = new Map<ParsedChunk, Applied[]>();

  constructor(
    readonly workspace: Workspace,
    private readonly options: DeploymentOptions = {},
  ) {
    const { reach } = options;
    // Within a reach, an owner is added when its build or its object is.
    const kinds = new Set(
      reach ? ['ApplicationSet', 'OCIRepository'] : [...WATCHED_KINDS, ...(options.ownerKinds ?? [])],
    );
    const builds = reach ? [...reach.builds] : workspace.builds;
    for (const build of workspace.builds) addTo(this.buildsByFolder, build.folder, build);
    for (const build of builds) {
      for (const resource of build.resources) if (kinds.has(idOf(resource.node).kind)) this.addBuilt(resource, build);
    }
    const ownersFiles = builds.flatMap(({ owner }) => (owner && workspace.sourceFile(owner.resource.chunk.uri)) ?? []);
    for (const file of reach ? new Set(ownersFiles) : workspace.sourceFiles()) this.addWritten(file, kinds);
    this.linkOwners(builds);
    for (const object of reach?.objects ?? workspace.objects()) this.addObject(object);
    for (const uri of options.changed ?? []) {
      const file = workspace.isBuilt(uri) ? undefined : workspace.sourceFile(uri);
      for (const object of file ? workloadsWithoutStorage(file) : []) this.addObject(object);
    }
  }

  appliedAs(object: KubeObject): Applied | undefined {
    return this.byObject.get(object);
  }

  /** What an owner has built. None if its source is not in the files. */
  buildsOf(owner: Applied): readonly Build[] {
    return this.buildsByOwner.get(owner) ?? [];
  }

  named(kind: string, name: string): readonly Applied[] {
    return this.byName.get(`${kind} ${name}`) ?? [];
  }

  buildsAt(folder: string): readonly Build[] {
    return this.buildsByFolder.get(folder) ?? [];
  }

  ownerOf(build: Build | undefined): Applied | undefined {
    return build && this.ownerByBuild.get(build);
  }

  private counts(uri: string): boolean {
    return this.options.includes?.(uri) ?? isProjectUri(uri);
  }

  private addWritten(file: SourceFile, kinds: ReadonlySet<string>): void {
    const isWanted = (text: SourceFile | ParsedChunk): boolean => kindsNamedIn(text).some((kind) => kinds.has(kind));
    if (this.workspace.isBuilt(file.uri) || file.isPatch || !this.counts(file.uri) || !isWanted(file)) return;
    if (isKustomization(file.uri) && kustomizationOf(file)) return;
    for (const chunk of file.allChunks) {
      if (!isWanted(chunk) || isDefinition(chunk)) continue;
      for (const resource of resourcesIn(chunk)) {
        const isExported = Field.root(resource.node, undefined, false).at('metadata.uid').present;
        if (kinds.has(idOf(resource.node).kind) && !isExported) this.addBuilt(resource, undefined);
      }
    }
  }

  private addBuilt({ node, chunk }: BuiltResource, build: Build | undefined): Applied {
    return this.add(Field.root(node, undefined, false), chunk, build);
  }

  /** The same resource is met in its build and again as the owner of others. */
  private add(root: Field, chunk: ParsedChunk, build: Build | undefined): Applied {
    const kind = written(root.get('kind'));
    const name = written(root.at('metadata.name'));
    const namespace = kind === 'Namespace' ? '' : written(root.at('metadata.namespace'));
    const key = `${build?.id} ${chunk.uri} ${kind} ${namespace}/${name}`;
    const known = this.byKey.get(key);
    if (known) return known;
    const resource = { kind, name, namespace, root, chunk, build, owner: this.ownerOf(build) };
    this.byKey.set(key, resource);
    this.resources.push(resource);
    addTo(this.byName, `${kind} ${name}`, resource);
    if (kind === 'ApplicationSet') addTo(this.setsByChunk, chunk, resource);
    return resource;
  }

  private linkOwners(builds: readonly Build[]): void {
    for (const build of builds) {
      if (!build.owner) continue;
      const owner = this.addBuilt(build.owner.resource, buildById(this.workspace, build.owner.parent));
      owner.ownBuild ??= build;
      this.ownerByBuild.set(build, owner);
      addTo(this.buildsByOwner, owner, build);
    }
    for (const resource of this.resources) resource.owner = this.generatorOf(resource) ?? this.ownerOf(resource.build);
  }

  /** An Application that a set generates is written where the set's template is. */
  private generatorOf({ kind, root: { node }, chunk, build }: Applied): Applied | undefined {
    if (kind !== 'Application') return undefined;
    return this.setsByChunk.get(chunk)?.find((set) => {
      const template = set.root.at('spec.template').node;
      return set.build === build && template?.start === node?.start && template?.origin === node?.origin;
    });
  }

  private addObject(object: KubeObject): void {
    const { role, kind, root, chunk } = object;
    const name = writtenNameOf(object);
    if (isPatch(object) || (role !== 'storage' && role !== 'workload') || name === '' || !this.counts(chunk.uri))
      return;
    // A dump that lies in the repository is applied only if a build takes it.
    if (!object.build && !this.options.hasDumps && isLive(object) && root.get('status').present) return;
    const build = buildById(this.workspace, object.build?.id);
    const owner = this.ownerOfObject(object, build);
    const applied = { kind, name, namespace: namespaceOf(object), root, chunk, object, build, owner };
    this.objects.push(applied);
    this.byObject.set(object, applied);
  }

  private ownerOfObject({ declaredBy, chunk }: KubeObject, build: Build | undefined): Applied | undefined {
    if (!declaredBy) return this.ownerOf(build);
    const { root } = declaredBy;
    if (!root.at('metadata.name').present || groupOf(root) === 'kustomize.config.k8s.io') {
      // The values of a chart, or the `helmCharts` of a kustomization, go wherever their folder goes.
      const [only, another] = this.buildsAt(folderOf(chunk.uri));
      return this.ownerOf(build ?? (another ? undefined : only));
    }
    // What the table adds to a rendered chart lies in the release's own build.
    const own = this.ownerOf(build);
    if (own && build?.releases.some((release) => release.root.node === root.node)) return own;
    const declarer = this.add(root, chunk, build);
    declarer.owner = this.generatorOf(declarer) ?? declarer.owner;
    this.ownerKinds.add(declarer.kind);
    return declarer;
  }
}
