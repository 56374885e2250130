// What the findings of each file rest on, so that a change can say which files it made stale.
import { byKind, ofKinds, valuesOf } from '../workspace/key-index';
import type { Read } from '../workspace/lookup';
import type { IndexKey } from '../workspace/object-lookup';
import type { WorkspaceChange } from '../workspace/workspace';
import type { ReadObserver } from './file-findings';

export class Staleness {
  /** Each checked object of a file adds one list of the questions that it asked about other objects. */
  private readonly readsByFile = new Map<string, (readonly Read[])[]>();

  /** Follows one check of a file in the current snapshot. */
  observe(uri: string): ReadObserver {
    const lists: (readonly Read[])[] = [];
    this.readsByFile.set(uri, lists);
    return (reads) => lists.push(reads);
  }

  /** The result may name a file whose findings stay the same, but never misses one whose findings change. */
  after({ uris, removed, added }: WorkspaceChange): Set<string> {
    const changed = byKind(removed.concat(added));
    const changedValues = new Map<IndexKey, Set<string>>();
    const hasNewAnswer = ({ key, value }: Read): boolean => {
      if (!changedValues.has(key))
        changedValues.set(key, new Set(ofKinds(key, changed).flatMap((object) => valuesOf(key, object))));
      return changedValues.get(key)?.has(value) === true;
    };
    const stale = new Set([...uris, ...added.map(({ chunk }) => chunk.uri)]);
    for (const uri of uris) this.readsByFile.delete(uri);
    for (const [uri, lists] of this.readsByFile) if (lists.some((reads) => reads.some(hasNewAnswer))) stale.add(uri);
    return stale;
  }
}
