// What each finding rests on, so that a change can say which files it made stale, and which of their chunks.
import type { Chunk } from '../model/chunk';
import { isDerived, type KubeObject } from '../model/objects';
import type { ChunkText } from '../syntax/nodes';
import { changedItems } from '../text/difference';
import { addTo } from '../text/lists';
import { finish, visiting, type Work } from '../text/work';
import { byKind, ofKinds, valuesOf } from '../workspace/key-index';
import type { Memo } from '../workspace/memoize';
import type { IndexKey } from '../workspace/object-lookup';
import type { FileView } from '../workspace/view';
import { isLarge, type WorkspaceChange } from '../workspace/workspace';
import type { CheckObserver, ChunkFinding } from './file-findings';
import { keyOfCluster } from './object-findings';

/** The chunk of a written object; for a built or declared one, each file in which it reports. */
type Reader = ChunkText | string;

/** A file with fewer chunks is simply checked whole. */
const MIN_CHUNKS_TRACKED = 32;

interface LastCheck {
  readonly chunks: readonly Chunk[];
  readonly settings: string;
  readonly findings: Map<Chunk, ChunkFinding[]>;
  /** Those whose findings may have changed since. */
  readonly due: Set<ChunkText>;
}

export class Staleness {
  /** Most values have one reader. */
  private readonly readers = new Map<IndexKey, Map<string, Reader | Set<Reader>>>();
  private readonly noted = new WeakMap<KubeObject, Memo<unknown>>();
  private lastChecks = new Map<string, LastCheck>();

  private note(uri: string, object: KubeObject, memo: Memo<unknown>): void {
    const reader = isDerived(object) ? uri : object.chunk;
    if (reader !== uri && this.noted.get(object) === memo) return;
    this.noted.set(object, memo);
    for (const { key, value } of memo.reads) {
      let byValue = this.readers.get(key);
      if (!byValue) this.readers.set(key, (byValue = new Map()));
      const known = byValue.get(value);
      if (known instanceof Set) known.add(reader);
      else if (known !== reader) byValue.set(value, known === undefined ? reader : new Set([known, reader]));
    }
  }

  private drop(object: KubeObject): void {
    for (const { key, value } of isDerived(object) ? [] : (this.noted.get(object)?.reads ?? [])) {
      const known = this.readers.get(key)?.get(value);
      if (known instanceof Set) known.delete(object.chunk);
      else if (known === object.chunk) this.readers.get(key)?.delete(value);
    }
    this.noted.delete(object);
  }

  /** For one check of a file in the current snapshot. */
  observe(file: FileView): CheckObserver {
    const { uri, sourceFile, workspace } = file;
    const { chunks } = sourceFile;
    const settings = keyOfCluster(file);
    const { lastChecks } = this;
    const last = lastChecks.get(uri);
    const isTracked = chunks.length >= MIN_CHUNKS_TRACKED && workspace.buildsOf(uri).length === 0;
    lastChecks.delete(uri);
    const usable = isTracked && last?.settings === settings ? last : undefined;
    const findings = usable?.findings ?? new Map<Chunk, ChunkFinding[]>();
    const again = usable && ([...new Set([...usable.due, ...changedItems(usable.chunks, chunks).flat()])] as Chunk[]);
    for (const chunk of again ?? []) findings.delete(chunk);
    return {
      chunks: again?.filter((chunk) => sourceFile.has(chunk)) ?? chunks,
      unchanged: findings,
      read: (object, memo) => this.note(uri, object, memo),
      found: (chunk, finding) => isTracked && addTo(findings, chunk, finding),
      end: () => void (isTracked && lastChecks.set(uri, { chunks, settings, findings, due: new Set() })),
    };
  }

  /** May name a file that no longer reads what changed, but never misses one that does. */
  *after(change: WorkspaceChange): Work<Set<string>> {
    if (!isLarge(change)) return finish(this.marking(change));
    // A check that runs during a pause cannot know which chunks are stale, nor leave that to the next.
    this.lastChecks = new Map();
    const stale = yield* this.marking(change);
    this.lastChecks = new Map();
    return stale;
  }

  private *marking({ uris, removed, added }: WorkspaceChange): Work<Set<string>> {
    const stale = new Set(uris);
    const mark = (reader: Reader): void => {
      stale.add(typeof reader === 'string' ? reader : reader.uri);
      if (typeof reader !== 'string') this.lastChecks.get(reader.uri)?.due.add(reader);
    };
    yield* visiting(removed, (object) => this.drop(object));
    yield* visiting(added, (object) => mark(object.chunk));
    const changed = yield* byKind(removed.concat(added));
    for (const [key, byValue] of this.readers) {
      const values = new Set<string>();
      yield* visiting(ofKinds(key, changed), (object) => valuesOf(key, object).forEach((value) => values.add(value)));
      yield* visiting(values, (value) => {
        const known = byValue.get(value);
        if (known instanceof Set) known.forEach(mark);
        else if (known !== undefined) mark(known);
      });
    }
    return stale;
  }
}
