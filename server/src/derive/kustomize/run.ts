// One run of a build: what it reads, and what it finds wrong.
import type { SourceFile } from '../../model/source-file';
import type { Span } from '../../syntax/nodes';
import { quoted } from '../../text/wording';
import type { BuildProblem } from '../builds/build';
import type { BuiltRelease } from '../helm/built-release';
import type { ProjectFiles } from '../project-files';
import { idOf, type Resource } from './resources';

/** The same for a key or value in every build that holds it. */
export const placeKey = ({ origin, start }: Span): string => `${origin?.chunk.uri} ${origin?.path} ${start}`;

export function describeResource({ node }: Pick<Resource, 'node'>): string {
  const { kind, name } = idOf(node);
  return `${kind} ${quoted(name)}`;
}

/** What a run leaves behind. It holds no snapshot. */
export class RunLog {
  /** The files that were asked for, whether or not they exist. */
  readonly reads = new Set<string>();
  /** The folders whose files, at any depth, were listed. */
  readonly listings = new Set<string>();
  /** The folders and files that it takes resources from, each with whether a component does. */
  readonly sources = new Map<string, boolean>();
  readonly patchFiles = new Set<string>();
  /** The files that a `secretGenerator` puts into a Secret. */
  readonly secretFiles = new Set<string>();
  readonly releases: BuiltRelease[] = [];
  /** The templates and values files that Helm's output stands for. */
  readonly renderedFiles = new Set<string>();
  readonly problems: BuildProblem[] = [];
  /** Patches and variables that had no effect here. They are reported unless another build uses them. */
  readonly unused: BuildProblem[] = [];
  /** By `placeKey`. */
  readonly used = new Set<string>();
  /** The steps whose outcome is not known, or on which kustomize would stop. */
  readonly unfollowed: { readonly at: Span; readonly what: string; readonly mayAddResources?: true }[] = [];
  /** A kustomization has a schema of its own, by which lists may be merged. */
  hasCustomSchema = false;
  /** Resources may be missing. */
  isIncomplete = false;
  private readonly included = new Set<object>();

  /** Adds what the build of a base left behind. A base that is reached by two ways counts once. */
  include(base: RunLog): void {
    for (const uri of base.reads) this.reads.add(uri);
    for (const uri of base.listings) this.listings.add(uri);
    for (const [uri, isOfComponent] of base.sources) this.sources.set(uri, isOfComponent);
    for (const uri of base.patchFiles) this.patchFiles.add(uri);
    for (const uri of base.secretFiles) this.secretFiles.add(uri);
    for (const uri of base.renderedFiles) this.renderedFiles.add(uri);
    for (const key of base.used) this.used.add(key);
    this.addNew(this.releases, base.releases);
    this.addNew(this.problems, base.problems);
    this.addNew(this.unused, base.unused);
    this.addNew(this.unfollowed, base.unfollowed);
    this.hasCustomSchema ||= base.hasCustomSchema;
    this.isIncomplete ||= base.isIncomplete;
  }

  private addNew<T extends object>(list: T[], items: readonly T[]): void {
    for (const item of items) {
      if (!this.included.has(item)) list.push(item);
      this.included.add(item);
    }
  }
}

export interface Run {
  readonly files: ProjectFiles;
  readonly log: RunLog;
  /** Also keep CustomResourceDefinitions and give generated names their hashes, which checks have no use for. */
  readonly isExact?: boolean;
}

export function read({ files, log }: Run, uri: string): SourceFile | undefined {
  log.reads.add(uri);
  return files.get(uri);
}

export function listBelow({ files, log }: Run, folder: string): readonly string[] {
  log.listings.add(folder);
  return files.list(folder, true);
}

/** The run's files, for code that knows nothing of runs. What is read through them is noted. */
export const recordedFiles = (run: Run): ProjectFiles => ({
  roots: run.files.roots,
  get: (uri) => read(run, uri),
  list(folder, deep) {
    run.log.listings.add(folder);
    return run.files.list(folder, deep);
  },
  configurationOf: (uri) => run.files.configurationOf(uri),
});

export function noteUnfollowed({ log }: Run, at: Span, what: string): void {
  log.unfollowed.push({ at, what });
}

/** For a step that may add resources. */
export function noteIncomplete({ log }: Run, at: Span, what: string): void {
  log.isIncomplete = true;
  log.unfollowed.push({ at, what, mayAddResources: true });
}

export function reportFailure({ log }: Run, at: Span, cause: string): void {
  log.problems.push({ code: 'build-fails', at, message: `kustomize stops here: ${cause}` });
}

export function reportNotFollowed({ log }: Run, at: Span, message: string): void {
  log.problems.push({ code: 'build-not-followed', at, message });
}

/** `limit` reads on after "Kubestow's limit is". */
export function reportPastLimit(run: Run, at: Span, limit: string): void {
  const message = `Kubestow's limit is ${limit}, so what is built from here is not checked.`;
  run.log.problems.push({ code: 'limit-exceeded', at, message });
  noteIncomplete(run, at, `more than ${limit}`);
}
