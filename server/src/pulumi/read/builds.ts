// Files that kustomize, Flux or Argo CD builds are converted as they are built.
import type { Build, BuildOwner, BuiltResource } from '../../derive/builds/build';
import { isKustomization, type FolderBuild } from '../../derive/builds/builds';
import { textAt } from '../../derive/kustomize/trees';
import { viewOf } from '../../diagnostics/file-view';
import { derivedObjects, type BuildName } from '../../model/objects';
import type { Span } from '../../syntax/nodes';
import { addTo } from '../../text/lists';
import type { FileView } from '../../workspace/view';
import { Reporter, type ConversionLog } from '../log';
import type { DeploymentChoice, PulumiInput, PulumiOptions } from '../options';
import { commentsOf } from './comments';
import { chooseDeployments } from './deployments';
import type { EarlierName, FoundObject } from './found';
import { chooseKustomizations, type KustomizeBuild } from './kustomizations';
import { isSelected } from './selections';

const STOPS_BUILD = new Set(['build-fails', 'defined-twice']);

export interface BuiltReading {
  readonly found: readonly FoundObject[];
  /** The URIs of the files that are accounted for. */
  readonly reads: ReadonlySet<string>;
  /** The Flux Kustomizations and Argo CD Applications whose builds stand in their place, by `placeOf`. */
  readonly replacedDeployers: ReadonlySet<string>;
  /** The built objects that no selection touches. */
  readonly unselected: readonly FoundObject[];
  readonly choices?: readonly DeploymentChoice[];
}

/** The same for an object as it is written and in every build. One kustomization may generate several objects. */
export const placeOf = (chunk: { uri: string; text: string }, node: Span | undefined): string =>
  `${chunk.uri} ${node?.start} ${chunk.text}`;

const nameOf = ({ node }: BuiltResource): EarlierName => ({
  name: textAt(node, 'metadata', 'name'),
  namespace: textAt(node, 'metadata', 'namespace') || undefined,
});

class BuildReader {
  /** By `placeOf`: what kustomize alone calls each resource. */
  private readonly kustomizeNames = new Map<string, EarlierName[]>();

  constructor(
    private readonly file: FileView,
    private readonly log: ConversionLog,
    private readonly unread: Set<string>,
  ) {}

  noteNames(build: FolderBuild | undefined): void {
    for (const resource of build?.resources ?? [])
      addTo(this.kustomizeNames, placeOf(resource.chunk, resource.node), nameOf(resource));
  }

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

  objectsOf(resources: readonly BuiltResource[], build: BuildName, deployer?: BuildOwner): FoundObject[] {
    const { workspace, isReleaseChosen, release } = this.file;
    return resources.flatMap(({ node, chunk }): FoundObject | [] => {
      const [object] = derivedObjects(node, chunk, { build });
      if (!object) return [];
      const isGenerated = isKustomization(chunk.uri);
      const written = isGenerated ? undefined : chunk.objects.find(({ root }) => root.node?.start === node.start);
      const byKustomize = deployer ? (this.kustomizeNames.get(placeOf(chunk, node)) ?? []) : [];
      // A kustomization's comments are not about what it generates, and a List's are not about each item.
      const hasOwnText = !isGenerated && chunk.objects[0]?.role !== 'list';
      return {
        object,
        file: viewOf(workspace, chunk.uri, isReleaseChosen ? release : undefined),
        reporter: new Reporter(this.log, workspace, chunk),
        comments: hasOwnText ? commentsOf(chunk) : [],
        commentsAbove: [],
        commentsBelow: [],
        deployer,
        earlierNames: [
          ...byKustomize,
          ...(written?.name ? [{ name: written.name, namespace: written.namespace }] : []),
        ],
      };
    });
  }
}

/** `unread` gains the places that cannot be followed. */
export function readBuilds(
  input: PulumiInput,
  options: PulumiOptions,
  log: ConversionLog,
  unread: Set<string>,
): BuiltReading {
  const [first] = input.sources;
  if (!first) return { found: [], reads: new Set(), replacedDeployers: new Set(), unselected: [] };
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
  for (const build of kustomizations) reader.noteNames(build);
  for (const folder of new Set(chosen.map(({ build }) => build.folder)))
    reader.noteNames(workspace.kustomizeBuild(folder));

  const found: FoundObject[][] = [];
  const unselected: FoundObject[] = [];
  for (const { build, owner, isWhole } of chosen) {
    const exact = workspace.exactBuild(build);
    if (!exact) continue;
    const isNamed = isWhole ? () => true : isNamedFor(build.reads);
    reader.report(exact, (at) => isNamed(at.origin?.chunk.uri ?? ''));
    const objects = reader.objectsOf(
      exact.resources.filter(({ chunk }) => isNamed(chunk.uri)),
      build,
      owner,
    );
    const isTouched = ({ object }: FoundObject): boolean =>
      isWhole || isSelected(sources.get(object.chunk.uri), object.chunk, object.root.node);
    found.push(objects.filter(isTouched));
    for (const each of objects) if (!isTouched(each)) unselected.push(each);
  }
  const alone = kustomizations.filter((each) => !isIncludedIn(deployed, each));
  for (const build of alone) {
    reader.report(build);
    found.push(reader.objectsOf(build.resources, build.name));
  }
  const replaced = all.filter(({ isWhole }) => isWhole);
  return {
    found: found.flat(),
    reads: new Set([...deployed, ...alone.flatMap(({ reads }) => [...reads])]),
    replacedDeployers: new Set(replaced.map(({ owner: { resource } }) => placeOf(resource.chunk, resource.node))),
    unselected,
    choices,
  };
}
