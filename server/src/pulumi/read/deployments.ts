// Which builds of Flux and Argo CD deploy the files that were named.
import type { Build, BuildOwner, BuiltResource } from '../../derive/builds/build';
import { isKustomization } from '../../derive/builds/builds';
import { sourcesOf } from '../../derive/gitops/deployers';
import { nodeAt, textAt } from '../../derive/kustomize/trees';
import { addTo } from '../../text/lists';
import { folderOf, isInside } from '../../text/uris';
import { listSome, quoted } from '../../text/wording';
import type { Workspace } from '../../workspace/workspace';
import type { ConversionLog } from '../log';
import { OPTION_NAMES, type DeploymentChoice, type PulumiInput, type PulumiOptions } from '../options';

const MAX_BUILDS_NAMED = 10;

export interface OwnedBuild {
  readonly build: Build;
  readonly owner: BuildOwner;
  /** False where only some of the files that it builds were named. */
  readonly isWhole: boolean;
}

export interface Deployments {
  readonly chosen: readonly OwnedBuild[];
  /** Those that deploy the named files, chosen or not. */
  readonly all: readonly OwnedBuild[];
  /** Set where several build the same files, and the options do not say which is meant. */
  readonly choices?: readonly DeploymentChoice[];
}

/** Argo CD renders a chart by itself and makes no Helm release that Pulumi could take over, so such an Application stays. */
function isByGitOps({ owner, releases = [] }: Build): boolean {
  if (owner?.tool !== 'argo') return owner?.tool === 'flux';
  const namesChart = sourcesOf(owner).some((source) => nodeAt(source, 'chart') ?? nodeAt(source, 'helm'));
  return !namesChart && !releases.some(({ at }) => at.origin?.chunk === owner.resource.chunk);
}

function deploymentsOf(workspace: Workspace, { sources, folders = [] }: PulumiInput): OwnedBuild[] {
  const named = new Set(sources.map(({ file }) => file.uri));
  const namedWhole = new Set(sources.filter(({ selections }) => !selections).map(({ file }) => file.uri));
  const kustomized = new Set([...namedWhole].filter(isKustomization).map(folderOf));
  const builds = workspace.builds.filter(isByGitOps);
  const whole = new Set(
    builds.filter(
      ({ folder, owner }) =>
        kustomized.has(folder) ||
        folders.some((each) => each === folder || isInside(each, folder)) ||
        namedWhole.has(owner?.resource.chunk.uri ?? ''),
    ),
  );
  const children = new Map<string | undefined, Build[]>();
  for (const build of builds) addTo(children, build.owner?.parent, build);
  // A set's loop also visits what is added to it meanwhile.
  for (const { id } of whole) for (const child of children.get(id) ?? []) whole.add(child);
  const takesNamedFile = ({ reads }: Build): boolean => [...reads].some((uri) => named.has(uri));
  return builds.flatMap((build) =>
    build.owner && (whole.has(build) || takesNamedFile(build))
      ? [{ build, owner: build.owner, isWhole: whole.has(build) }]
      : [],
  );
}

/** What a user can call a build. */
class BuildNames {
  private readonly byId: ReadonlyMap<string, Build>;

  constructor(private readonly workspace: Workspace) {
    this.byId = new Map(workspace.builds.map((build) => [build.id, build]));
  }

  /** The build, and those that hold its deployer, nearest first. */
  private lineage(build: Build): Build[] {
    const lineage = new Set([build]);
    for (const { owner } of lineage) {
      const parent = this.byId.get(owner?.parent ?? '');
      if (parent) lineage.add(parent);
    }
    return [...lineage];
  }

  private pathOf(uri: string): string {
    const root = this.workspace.roots.findLast((each) => uri.startsWith(`${each}/`));
    return root === undefined ? '.' : decodeURIComponent(uri.slice(root.length + 1));
  }

  /** From the shortest to one that no other build has. */
  ownNames(build: Build): string[] {
    if (!build.owner) return [];
    const { name, namespace, resource } = build.owner;
    const qualified = namespace ? `${namespace}/${name}` : name;
    const cluster = build.cluster.label;
    return [
      name,
      qualified,
      ...[cluster || [], this.pathOf(resource.chunk.uri)].flat().map((place) => `${place}:${name}`),
    ];
  }

  /** What tells it from the other builds of the same files, such as `to the namespace eu, by clusters/prod/apps.yaml`. */
  describe({ owner, resources, label }: Build): string {
    if (!owner) return label;
    const [only, other] = new Set(resources.map(({ node }) => textAt(node, 'metadata', 'namespace')).filter(Boolean));
    const source = `by ${this.pathOf(owner.resource.chunk.uri)}`;
    return only && !other ? `to the namespace ${only}, ${source}` : source;
  }

  allNames(build: Build): Set<string> {
    return new Set([build.cluster.label, ...this.lineage(build).flatMap((each) => this.ownNames(each))]);
  }
}

/** The groups of builds that would each give their own version of the same files. */
function rivalsAmong(deployments: readonly OwnedBuild[], namedIn: (build: Build) => BuiltResource[]): Build[][] {
  const groups = new Map<unknown, Set<Build>>();
  const join = (key: unknown, build: Build): void => {
    groups.set(key, (groups.get(key) ?? new Set<Build>()).add(build));
  };
  for (const { build, isWhole } of deployments) {
    if (isWhole) join(build.folder, build);
    else for (const resource of namedIn(build)) join(resource.chunk, build);
  }
  return [...groups.values()].filter(({ size }) => size > 1).map((builds) => [...builds]);
}

function choicesFor(groups: readonly (readonly Build[])[], names: BuildNames): DeploymentChoice[] {
  const builds = [...new Set(groups.flat())];
  const clusters = new Set(builds.map(({ cluster }) => cluster.label));
  const differByCluster = groups.every(
    (group) => new Set(group.map(({ cluster }) => cluster.label)).size === group.length,
  );
  const uses = new Map<string, number>();
  for (const name of builds.flatMap((build) => [...new Set(names.ownNames(build))]))
    uses.set(name, (uses.get(name) ?? 0) + 1);
  const hasOwnName = (build: Build): boolean => uses.get(build.owner?.name ?? '') === 1;
  if (differByCluster && !clusters.has('') && (builds.length > clusters.size || !builds.every(hasOwnName)))
    return [...clusters].map((name) => ({ name, label: 'all that is deployed to this cluster' }));
  return builds.map((build) => ({
    name: names.ownNames(build).find((name) => uses.get(name) === 1) ?? build.id,
    label: names.describe(build),
  }));
}

/**
 * Reports an error where the user has to choose, or has chosen a build that is not there.
 * `namedIn` gives the resources of a build that come from the named files.
 */
export function chooseDeployments(
  input: PulumiInput,
  { builds: wishes = [], gitops, frontEnd = 'command' }: PulumiOptions,
  namedIn: (build: Build) => BuiltResource[],
  log: ConversionLog,
): Deployments {
  const workspace = input.sources[0]?.file.workspace;
  if (!workspace) return { chosen: [], all: [] };
  const all = (gitops === 'keep' ? [] : deploymentsOf(workspace, input)).filter(
    ({ build, isWhole }) => isWhole || namedIn(build).length > 0,
  );
  const names = new BuildNames(workspace);
  const wishesOf = new Map(
    all.map(({ build }) => [build, wishes.filter((wish) => wish === build.id || names.allNames(build).has(wish))]),
  );
  const granted = new Set([...wishesOf.values()].flat());
  for (const wish of wishes.filter((each) => !granted.has(each))) {
    const known = [...new Set(all.map(({ owner }) => owner.name))];
    const advice =
      known.length > 0 ? `Name ${listSome(known, 'or', MAX_BUILDS_NAMED)}.` : 'Neither Flux nor Argo CD builds them.';
    log.add({ severity: 'error', message: `These files have no build ${quoted(wish)}. ${advice}` });
  }
  const chosen = all.filter(({ build }) => wishes.length === 0 || wishesOf.get(build)?.length);
  const isNamedAlone = (build: Build, group: readonly Build[]): boolean =>
    (wishesOf.get(build) ?? []).some((wish) => group.filter((each) => wishesOf.get(each)?.includes(wish)).length === 1);
  const undecided = rivalsAmong(chosen, namedIn).filter((group) => !group.every((each) => isNamedAlone(each, group)));
  if (undecided.length === 0) return { chosen, all };

  const choices = choicesFor(undecided, names);
  const offers = listSome(
    choices.map(({ name, label }) => `${name} (${label})`),
    'or',
    MAX_BUILDS_NAMED,
  );
  const message = `Several builds deploy these files. ${OPTION_NAMES[frontEnd].chooseBuild}: ${offers}.`;
  log.add({ severity: 'error', message });
  return { chosen: [], all, choices };
}
