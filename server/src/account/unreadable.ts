// Why a resource that is not found may still be there. Only what its own build reads counts.
import { hasKnownName } from '../cluster/updates/identity';
import type { Build } from '../derive/builds/build';
import { KUSTOMIZATION_NAMES, resourcePathsOf, uriAt } from '../derive/kustomize/folders';
import type { Chunk } from '../model/chunk';
import type { SourceFile } from '../model/source-file';
import { fileNameOf, folderOf } from '../text/uris';
import { isDeployer, describeApplied, type Applied } from './applied';
import { kustomizationAt } from './deployment';
import type { Matches } from './matching';
import { foldersOf } from './old-owners';
import type { Cause } from './outcome';
import { homeOf } from './renames';
import type { Comparison, Sides } from './sides';

export type Obstacle = Pick<Cause, 'text' | 'setting' | 'brokenUri'>;

export const brokenParts = (file: SourceFile | undefined): number =>
  file?.tooLarge ? Infinity : (file?.allChunks.filter(({ broken }) => broken).length ?? 0);

const lacksSeparator = ({ context }: Chunk): boolean =>
  context.doubt === 'not-sent' || context.remark?.fix === 'add-separator';

const missingSeparators = (file: SourceFile | undefined): number => file?.allChunks.filter(lacksSeparator).length ?? 0;

/** Both objects are still read here, but a tool that takes them for one document keeps only one. */
export const joinsDocuments = (uri: string, { earlier, current }: Comparison): boolean =>
  missingSeparators(current.sourceFile(uri)) > missingSeparators(earlier.sourceFile(uri));

const shortNameOf = (uri: string): string => decodeURIComponent(`${fileNameOf(folderOf(uri))}/${fileNameOf(uri)}`);

const hasUnknownName = ({ object, root }: Applied): boolean =>
  object ? !hasKnownName(object) : root.at('metadata.name').isPlaceholder;

export class Unreadable {
  private knownBroken: ReadonlySet<string> | undefined;
  private unnamedHomes: ReadonlySet<string> | undefined;
  private readonly byBuild = new Map<Build, Obstacle | undefined>();
  private readonly joined: ReadonlySet<string>;

  constructor(
    private readonly sides: Sides,
    private readonly matches: Matches,
  ) {
    this.joined = new Set([...sides.changed].filter((uri) => joinsDocuments(uri, sides)));
  }

  /** The files that this edit breaks. */
  private get broken(): ReadonlySet<string> {
    const { changed, earlier, current } = this.sides;
    const breaks = (uri: string): boolean => {
      const count = brokenParts(current.sourceFile(uri));
      return count > 0 && count > brokenParts(earlier.sourceFile(uri));
    };
    return (this.knownBroken ??= new Set([...changed].filter(breaks)));
  }

  /** For a resource that is found in the current files. */
  doubtAbout({ chunk: { uri } }: Applied): Obstacle | undefined {
    if (!this.joined.has(uri)) return undefined;
    const text = `Two objects in ${shortNameOf(uri)} now have no --- between them. kubectl and Argo CD keep only one, so the other can be pruned.`;
    return { text, brokenUri: uri };
  }

  /** For a resource that is not found in the current files. */
  obstacleTo(resource: Applied): Obstacle | undefined {
    const { chunk, build } = resource;
    if (this.broken.has(chunk.uri)) return brokenFile(chunk.uri);
    if (build && !this.byBuild.has(build)) this.byBuild.set(build, this.obstacleIn(build));
    const inBuild = build && this.byBuild.get(build);
    if (inBuild) return inBuild;
    this.unnamedHomes ??= new Set(this.matches.added.filter(hasUnknownName).map(homeOf));
    if (this.unnamedHomes.has(homeOf(resource)))
      return {
        text: `A template or a variable now decides the name of a ${resource.kind} here, which may or may not be this one.`,
      };
    return undefined;
  }

  private obstacleIn(build: Build): Obstacle | undefined {
    const { was, now, current } = this.sides;
    const brokenUri = this.broken.size > 0 ? this.brokenKustomization(build.folder, new Set()) : undefined;
    if (brokenUri) return brokenFile(brokenUri);
    const owner = was.ownerOf(build);
    const ownerNow = owner && this.matches.successors.get(owner);
    const isSelfOwned = build.owner?.parent === build.id;
    const buildsNow = ownerNow ? now.buildsOf(ownerNow) : now.buildsAt(build.folder);
    if (owner && isDeployer(owner) && buildsNow.length === 0 && (ownerNow || isSelfOwned)) {
      const label = describeApplied(owner);
      if (!foldersOf(current).has(build.folder))
        return {
          text: `The folder of ${label} is gone, so its build fails. Nothing is pruned until the folder returns or ${label} is removed, and a plan of that later commit will no longer see this object.`,
        };
      if (ownerNow) return { text: `${label} now takes its resources from a source that is not in these files.` };
    }
    const isNewlyIncomplete = ({ isIncomplete, problems }: Build): boolean =>
      isIncomplete === true && !build.isIncomplete && problems.some(({ code }) => code === 'build-not-followed');
    const incomplete = buildsNow.find(isNewlyIncomplete);
    return incomplete && { text: `${incomplete.label} now has a part that cannot be built here, which may hold it.` };
  }

  /** Follows the kustomizations as the baseline lists them. */
  private brokenKustomization(folder: string, seen: Set<string>): string | undefined {
    if (seen.has(folder)) return undefined;
    seen.add(folder);
    const own = KUSTOMIZATION_NAMES.map((name) => `${folder}/${name}`).find((uri) => this.broken.has(uri));
    const kustomization = own ? undefined : kustomizationAt(this.sides.earlier, folder);
    for (const { source } of kustomization ? resourcePathsOf(kustomization.node) : []) {
      const below = this.brokenKustomization(uriAt(folder, source), seen);
      if (below) return below;
    }
    return own;
  }
}

const brokenFile = (uri: string): Obstacle => ({
  text: `${shortNameOf(uri)} cannot be read after this edit, so it is not known whether the object is still applied.`,
  brokenUri: uri,
});
