// Which files' findings rest on which index values, so that a change can say what it made stale.
import { isDerived, type KubeObject } from '../model/objects';
import { valuesOf } from '../workspace/key-index';
import type { Memo } from '../workspace/memoize';
import type { IndexKey } from '../workspace/object-lookup';
import type { WorkspaceChange } from '../workspace/workspace';

export class Readers {
  private readonly byKey = new Map<IndexKey, Map<string, Set<string>>>();
  private readonly noted = new WeakSet<Memo<unknown>>();

  note(uri: string, object: KubeObject, memo: Memo<unknown>): void {
    // A written object reports in one file only, so once is enough.
    if (!isDerived(object) && this.noted.has(memo)) return;
    this.noted.add(memo);
    for (const { key, value } of memo.reads) {
      const byValue = this.byKey.get(key) ?? new Map<string, Set<string>>();
      this.byKey.set(key, byValue.set(value, (byValue.get(value) ?? new Set<string>()).add(uri)));
    }
  }

  /** May name a file that no longer reads the value, but never misses one that does. */
  staleAfter({ uris, removed, added }: WorkspaceChange): Set<string> {
    const stale = new Set(uris);
    for (const [key, byValue] of this.byKey) {
      const values = new Set([...removed, ...added].flatMap((object) => valuesOf(key, object)));
      for (const value of values) for (const uri of byValue.get(value) ?? []) stale.add(uri);
    }
    return stale;
  }
}
