// Overlays share their bases, so each base is built once, and again only when a file that it read has changed.
import type { SourceFile } from '../../model/source-file';
import type { Node } from '../../syntax/nodes';
import type { ProjectFiles } from '../project-files';
import type { Kustomization } from './folders';
import type { Resource } from './resources';
import type { RunLog } from './run';

/** What a kustomization gives to the one that lists it. */
export interface Base {
  readonly resources: readonly Resource[];
  readonly log: RunLog;
  readonly configurations: ReadonlySet<Node>;
  readonly vars: ReadonlySet<string>;
}

interface CachedBase {
  readonly base: Base;
  /** These are the files of `log.reads`, in that order. */
  readonly files: readonly (SourceFile | undefined)[];
}

const cache = new WeakMap<Kustomization, CachedBase>();

export function cachedBase(kustomization: Kustomization, files: ProjectFiles): Base | undefined {
  const known = cache.get(kustomization);
  const isCurrent = known && [...known.base.log.reads].every((uri, index) => files.get(uri) === known.files[index]);
  return isCurrent ? known.base : undefined;
}

export function cacheBase(kustomization: Kustomization, files: ProjectFiles, base: Base): void {
  const { reads, listings, releases } = base.log;
  // A chart rests on more than the files that were read: on which files there are, and on the configuration.
  if (listings.size > 0 || releases.length > 0) return;
  cache.set(kustomization, { base, files: Array.from(reads, (uri) => files.get(uri)) });
}
