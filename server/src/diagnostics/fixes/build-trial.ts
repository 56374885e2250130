// Fixes are also proven on what comes out of the builds: all of them in one trial, which names those that fail it.
import { stepsTo } from '../../model/field-steps';
import { isDerived, type KubeObject } from '../../model/objects';
import { urisOf } from '../../model/origins';
import { topOf } from '../../model/written-fields';
import { addTo } from '../../text/lists';
import type { Workspace } from '../../workspace/workspace';
import { checkObject, type Finding } from '../findings';
import { findingsFor } from '../object-findings';
import { newBuildProblems } from './build-faults';
import { meaningOf, type ValueChange } from './proof';
import { textsAfter, type CandidateFix } from './trial';
import { editsDeclarer } from './warnings';

export interface TrialResult {
  readonly holds: boolean;
  /** The fixes in the files of whatever went wrong. There may be none, if that is in a kustomization. */
  readonly suspects: ReadonlySet<CandidateFix>;
  /** The builds in which a fixed resource changes although it does not have the finding there, each with the fixes. */
  readonly otherBuilds: ReadonlyMap<string, readonly CandidateFix[]>;
}

const resourceOf = (object: KubeObject): KubeObject => object.owner ?? object;

const fingerprint = (object: KubeObject, changes?: readonly ValueChange[]): string =>
  `${object.build?.id} ${meaningOf(topOf(object.root).node, changes)}`;

/** The same for an object before and after a fix. */
const sourceOf = ({ build, chunk }: KubeObject): string => `${build?.id} ${chunk.uri}`;

/** It says what it means to change in a built or declared object. */
const isAboutBuilt = ({ object, intents }: CandidateFix): boolean =>
  isDerived(object) && !editsDeclarer(object, intents);

const reachesBuilds = ({ object, file }: CandidateFix): boolean =>
  isDerived(object) || file.workspace.builds.length > 0;

class BuildTrial implements TrialResult {
  readonly suspects = new Set<CandidateFix>();
  readonly otherBuilds = new Map<string, CandidateFix[]>();
  holds = true;
  private readonly byUri = new Map<string, CandidateFix[]>();
  private readonly before: readonly KubeObject[];
  private readonly after: readonly KubeObject[];

  constructor(
    private readonly workspace: Workspace,
    private readonly candidates: readonly CandidateFix[],
  ) {
    for (const candidate of candidates) addTo(this.byUri, candidate.sourceFile.uri, candidate);
    const tried = workspace.with(textsAfter(candidates));
    this.before = [...workspace.objectsNotIn(tried)].filter(isDerived);
    this.after = [...tried.objectsNotIn(workspace)].filter(isDerived);
    for (const { at } of newBuildProblems(tried, workspace))
      this.blame(this.byUri.get(at.origin?.chunk.uri ?? '') ?? []);
    // What a chart makes of other values cannot be foretold.
    if (!candidates.some(({ object, intents }) => editsDeclarer(object, intents))) {
      this.compareValues();
      this.compareCounts();
    }
  }

  private blame(candidates: readonly CandidateFix[]): void {
    this.holds = false;
    for (const candidate of candidates) this.suspects.add(candidate);
  }

  /** The fixes in the files that an object is made of. */
  private fixesIn(object: KubeObject): CandidateFix[] {
    return [...urisOf(resourceOf(object))].flatMap((uri) => this.byUri.get(uri) ?? []);
  }

  /** The configuration under which an object's fixes were found. */
  private settingsOf(object: KubeObject): CandidateFix['file'] {
    const [candidate = this.candidates[0] as CandidateFix] = this.byUri.get(object.chunk.uri) ?? this.fixesIn(object);
    return candidate.file;
  }

  /** For each resource that has one of the findings, what its fixes mean to change. */
  private intendedChanges(): Map<KubeObject, ValueChange[]> {
    const keyOf = (object: KubeObject, { rule, span }: Finding): string =>
      JSON.stringify([rule.code, this.workspace.locate(object, span)]);
    const byFinding = new Map(this.candidates.filter(isAboutBuilt).map((fix) => [keyOf(fix.object, fix.finding), fix]));
    const intended = new Map<KubeObject, ValueChange[]>();
    for (const object of this.before) {
      for (const finding of findingsFor(this.settingsOf(object))(this.workspace, object).value) {
        for (const { field, value } of byFinding.get(keyOf(object, finding))?.intents ?? [])
          addTo(intended, resourceOf(object), { steps: stepsTo(field), value });
      }
    }
    return intended;
  }

  /** Each object must change as intended, or not at all. */
  private compareValues(): void {
    const results = new Set(this.after.map((object) => fingerprint(object)));
    const intended = this.intendedChanges();
    for (const candidate of this.candidates)
      if (isAboutBuilt(candidate) && !intended.has(resourceOf(candidate.object))) this.blame([candidate]);
    for (const object of this.before) {
      const changes = intended.get(resourceOf(object));
      if (results.has(fingerprint(object, changes))) continue;
      const fixes = this.fixesIn(object);
      const ofSameResource = fixes.filter(
        (fix) => fix.object.chunk === object.chunk && fix.object.build?.id !== object.build?.id,
      );
      if (changes || !object.build || ofSameResource.length === 0) this.blame(fixes);
      else for (const fix of ofSameResource) addTo(this.otherBuilds, object.build.label, fix);
    }
  }

  /** No file may give a build more objects than before, as when a patch that deletes one stops matching, nor more errors. */
  private compareCounts(): void {
    const growth = new Map<string, { objects: number; errors: number; sample: KubeObject }>();
    const count = (object: KubeObject, sign: number): void => {
      const own = growth.get(sourceOf(object)) ?? { objects: 0, errors: 0, sample: object };
      own.objects += sign;
      own.errors +=
        sign * checkObject(object, this.settingsOf(own.sample)).filter(({ severity }) => severity === 'error').length;
      growth.set(sourceOf(object), own);
    };
    for (const object of this.before) count(object, -1);
    for (const object of this.after) count(object, 1);
    for (const { objects, errors, sample } of growth.values())
      if (objects > 0 || errors > 0) this.blame(this.fixesIn(sample));
  }
}

/** Makes all of `candidates` at once in a copy of the workspace, and compares what is built. */
export function tryInBuilds(candidates: readonly CandidateFix[]): TrialResult {
  const built = candidates.filter(reachesBuilds);
  return built[0]
    ? new BuildTrial(built[0].file.workspace, built)
    : { holds: true, suspects: new Set(), otherBuilds: new Map() };
}
