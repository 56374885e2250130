// Files that kustomize, Flux or Argo CD builds are converted as they are built.
import type { Build, BuildOwner, BuiltResource } from '../../derive/builds/build';
import { isKustomization, type FolderBuild } from '../../derive/builds/builds';
import { viewOf } from '../../diagnostics/file-view';
import { derivedObjects, type BuildName } from '../../model/objects';
import type { Span } from '../../syntax/nodes';
import type { FileView } from '../../workspace/view';
import { Reporter, type ConversionLog } from '../log';
import type { DeploymentChoice, PulumiInput, PulumiOptions } from '../options';
import { commentsOf } from './comments';
import { chooseDeployments, type OwnedBuild } from './deployments';
import { copiesThrough, earlierNamesOf } from './earlier-names';
import { placeOf, type EarlierName, type FoundObject } from './found';
import { chooseKustomizations, type KustomizeBuild } from './kustomizations';
import { isSelected } from './selections';

const STOPS_BUILD = new Set(['build-fails', 'defined-twice']);

export interface BuiltReading {
  readonly found: readonly FoundObject[];
  /** The URIs of the files that are accounted for. */
  readonly reads: ReadonlySet<string>;
  /** By `placeOf`: the Flux Kustomizations and Argo CD Applications whose whole builds the named files stand for. */
  readonly deployers: ReadonlyMap<string, BuildOwner>;
  /** Those of them whose builds are converted. */
  readonly chosenDeployers: ReadonlyMap<string, BuildOwner>;
  /** The built objects that no selection touches. */
  readonly unselected: readonly FoundObject[];
  readonly choices?: readonly DeploymentChoice[];
}

class BuildReader {
  constructor(
    private readonly file: FileView,
    private readonly log: ConversionLog,
    private readonly unread: Set<string>,
  ) {}

  /** Reports what the build would stop on, and what cannot be followed. */
  report({ problems, unfollowed }: FolderBuild, isRelevant: (at: Span) => boolean = () => true): void {
    const reporter = new Reporter(this.log, this.file.workspace, this.file.sourceFile);
    for (const { code, at, message } of problems.filter((problem) => isRelevant(problem.at))) {
      if (STOPS_BUILD.has(code)) reporter.say('error', at, message);
      else if (code === 'patch-matches-nothing') reporter.say('warning', at, message);
    }
    for (const { at, what } of unfollowed.filter((step) => isRelevant(step.at))) {
      const advice = 'To be sure, convert the output of kustomize build.';
      reporter.say(
        'warning',
        at,
        `Kubestow cannot follow ${what}, so the program may lack objects or values. ${advice}`,
      );
      const place = reporter.placeOf(at);
      this.unread.add(place ? `${place.source}:${place.range.start.line + 1}` : what);
    }
  }

  objectsOf(
    resources: readonly BuiltResource[],
    build: BuildName,
    earlierNames: ReadonlyMap<BuiltResource, EarlierName[]>,
    deployer?: BuildOwner,
  ): FoundObject[] {
    const { workspace, isReleaseChosen, release } = this.file;
    return resources.flatMap((resource): FoundObject | [] => {
      const { node, chunk } = resource;
      const [object] = derivedObjects(node, chunk, { build });
      if (!object) return [];
      // A kustomization's comments are not about what it generates, and a List's are not about each item.
      const hasOwnText = !isKustomization(chunk.uri) && chunk.objects[0]?.role !== 'list';
      return {
        object,
        file: viewOf(workspace, chunk.uri, isReleaseChosen ? release : undefined),
        reporter: new Reporter(this.log, workspace, chunk),
        comments: hasOwnText ? commentsOf(chunk) : [],
        commentsAbove: [],
        commentsBelow: [],
        deployer,
        earlierNames: earlierNames.get(resource) ?? [],
      };
    });
  }
}

function deployersByPlace(deployments: readonly OwnedBuild[]): Map<string, BuildOwner> {
  const owners = deployments.filter(({ isWhole }) => isWhole).map(({ owner }) => owner);
  return new Map(owners.map((owner) => [placeOf(owner.resource.chunk, owner.resource.node), owner]));
}

/** `unread` gains the places that cannot be followed. */
export function readBuilds(
  input: PulumiInput,
  options: PulumiOptions,
  log: ConversionLog,
  unread: Set<string>,
): BuiltReading {
  const [first] = input.sources;
  if (!first) return { found: [], reads: new Set(), deployers: new Map(), chosenDeployers: new Map(), unselected: [] };
  const { workspace } = first.file;
  const reader = new BuildReader(first.file, log, unread);
  const kustomizations = chooseKustomizations(input);
  const sources = new Map(input.sources.map((source) => [source.file.uri, source]));
  const isIncludedIn = (reads: ReadonlySet<string>, { source }: KustomizeBuild): boolean => reads.has(source.file.uri);
  // A named kustomization brings its bases along, but only into a build that includes the kustomization itself.
  const isNamedFor = (reads: ReadonlySet<string>): ((uri: string) => boolean) => {
    const brought = new Set(
      kustomizations.filter((each) => isIncludedIn(reads, each)).flatMap((each) => [...each.reads]),
    );
    return (uri) => sources.has(uri) || brought.has(uri);
  };
  const namedIn = ({ reads, resources }: Build): BuiltResource[] => {
    const isNamed = isNamedFor(reads);
    return resources.filter(({ chunk }) => isNamed(chunk.uri));
  };
  const { chosen, all, choices } = chooseDeployments(input, options, namedIn, log);
  const deployed = new Set(all.flatMap(({ build }) => [...build.reads]));

  const found: FoundObject[][] = [];
  const unselected: FoundObject[] = [];
  for (const { build, owner, isWhole } of chosen) {
    const exact = workspace.exactBuild(build);
    if (!exact) continue;
    const isNamed = isWhole ? () => true : isNamedFor(build.reads);
    reader.report(exact, (at) => isNamed(at.origin?.chunk.uri ?? ''));
    const named = kustomizations.filter((each) => isIncludedIn(build.reads, each));
    const fromNamedFiles = exact.resources.filter(({ chunk }) => isNamed(chunk.uri));
    const resources = isWhole ? fromNamedFiles : copiesThrough(named, fromNamedFiles);
    const earlierNames = earlierNamesOf(resources, {
      named,
      ownFolder: workspace.kustomizeBuild(build.folder),
      isNamedFile: (uri) => sources.has(uri),
    });
    const objects = reader.objectsOf(resources, build, earlierNames, owner);
    const isTouched = ({ object }: FoundObject): boolean =>
      isWhole || isSelected(sources.get(object.chunk.uri), object.chunk, object.root.node);
    found.push(objects.filter(isTouched));
    for (const each of objects) if (!isTouched(each)) unselected.push(each);
  }
  const alone = kustomizations.filter((each) => !isIncludedIn(deployed, each));
  for (const build of alone) {
    reader.report(build);
    found.push(reader.objectsOf(build.resources, build.name, earlierNamesOf(build.resources)));
  }
  return {
    found: found.flat(),
    reads: new Set([...deployed, ...alone.flatMap(({ reads }) => [...reads])]),
    deployers: deployersByPlace(all),
    chosenDeployers: deployersByPlace(chosen),
    unselected,
    choices,
  };
}
