// Which kustomizations build a file, and what they do to it on the way.
import { POD_SPEC_PATHS } from '../manifest/recognise';
import { ANY, targetId, type Kustomization } from './kustomization';

export interface Placement {
  /** Folders of the kustomizations that list the file. */
  readonly listedBy: readonly string[];
  /** Folders of the outermost kustomizations that include it. Each is one build. */
  readonly builds: ReadonlySet<string>;
  /** Some builds that share a base with its own leave it out: it belongs to an overlay. */
  readonly variant: boolean;
  /** The namespace that its builds impose; empty where they disagree. */
  readonly namespace: string | undefined;
  /** The objects that a patch changes on the way, as `targetId` writes them. */
  readonly targets: ReadonlySet<string>;
}

const NOTHING: ReadonlySet<string> = new Set();
export const UNLISTED: Placement = { listedBy: [], builds: NOTHING, variant: false, namespace: undefined, targets: NOTHING };

// Deeper chains are cut, as cycles are, so that no input can exhaust the stack.
const DEEPEST_CHAIN = 100;

function union(sets: readonly ReadonlySet<string>[]): ReadonlySet<string> {
  const filled = sets.filter((set) => set.size > 0);
  return filled.length > 1 ? new Set(filled.flatMap((set) => [...set])) : (filled[0] ?? NOTHING);
}

export function isTargeted({ targets }: Placement, kind: string, name: string | undefined): boolean {
  return targets.size > 0 && [kind, ANY].some((anyKind) => targets.has(targetId(anyKind, name)) || targets.has(targetId(anyKind, ANY)));
}

/** A snapshot of all kustomizations. Make a new one when any of them changes. */
export class Builds {
  private readonly listers = new Map<string, string[]>();
  private readonly patchFiles = new Set<string>();
  private readonly byFolder = new Map<string, Placement>();
  /** For each kustomization, how many builds are connected to it through shared resources. */
  private readonly familyBuilds = new Map<string, number>();

  /** `targetsIn` gives the objects in a patch file, or undefined if it holds no storage. */
  constructor(
    private readonly kustomizations: ReadonlyMap<string, Kustomization>,
    private readonly targetsIn: (path: string) => readonly string[] | undefined,
  ) {
    for (const [folder, { resources, patchFiles }] of kustomizations) {
      for (const path of patchFiles) this.patchFiles.add(path);
      for (const path of new Set(resources)) {
        const listers = this.listers.get(path);
        if (listers) listers.push(folder);
        else this.listers.set(path, [folder]);
      }
    }
  }

  isPatch(path: string): boolean {
    return this.patchFiles.has(path);
  }

  place(path: string): Placement {
    const listedBy = this.listers.get(path);
    if (!listedBy) return UNLISTED;
    const placements = listedBy.map((folder) => this.placeInside(folder, 0));
    return placements.length === 1 && placements[0] ? placements[0] : this.merged(listedBy, placements);
  }

  private merged(listedBy: readonly string[], placements: readonly Placement[]): Placement {
    const builds = union(placements.map((placement) => placement.builds));
    const namespaces = new Set(placements.map((placement) => placement.namespace));
    return {
      listedBy,
      builds,
      variant: builds.size < this.buildsInFamily(listedBy[0] ?? ''),
      namespace: namespaces.size > 1 ? '' : placements[0]?.namespace,
      targets: union(placements.map((placement) => placement.targets)),
    };
  }

  /** The placement of what only the kustomization in `folder` lists. */
  private placeInside(folder: string, depth: number): Placement {
    const known = this.byFolder.get(folder);
    if (known) return known;
    this.byFolder.set(folder, UNLISTED);
    const own = this.kustomizations.get(folder);
    const parents = depth < DEEPEST_CHAIN ? (this.listers.get(folder) ?? []) : [];
    const above = parents.map((parent) => this.placeInside(parent, depth + 1));
    const outer = above.length > 0 ? above : [{ ...UNLISTED, builds: new Set([folder]) }];
    const targets = new Set([folder, ...(own?.components ?? [])].flatMap((patching) => this.targetsOf(patching)));
    const merged = this.merged([folder], outer.map((placement) => ({ ...placement, namespace: placement.namespace ?? own?.namespace })));
    const placement = { ...merged, targets: union([merged.targets, targets]) };
    this.byFolder.set(folder, placement);
    return placement;
  }

  private targetsOf(folder: string): string[] {
    const { targets = [], untargetedPatchFiles = [] } = this.kustomizations.get(folder) ?? {};
    // A patch with no storage in it is never read, and may well change a workload's strategy.
    const anyWorkload = (): string[] => [...POD_SPEC_PATHS.keys()].map((kind) => targetId(kind, ANY));
    return [...targets, ...untargetedPatchFiles.flatMap((path) => this.targetsIn(path) ?? anyWorkload())];
  }

  private buildsInFamily(folder: string): number {
    const known = this.familyBuilds.get(folder);
    if (known !== undefined) return known;
    const family = new Set([folder]);
    for (const member of family) {
      for (const other of this.listers.get(member) ?? []) family.add(other);
      for (const other of this.kustomizations.get(member)?.resources ?? []) family.add(other);
    }
    const count = [...family].filter((member) => !this.listers.has(member)).length;
    for (const member of family) if (this.kustomizations.has(member)) this.familyBuilds.set(member, count);
    return count;
  }
}
