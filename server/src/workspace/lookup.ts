// One file's view of the index. It can note what it was asked, so that an answer is known to be stale when that changes.
import { KINDS } from '../catalog/structure';
import type { KubeObject } from '../manifest/objects';
import { POD_SPEC_PATHS } from '../manifest/recognise';
import { isTargeted } from './builds';
import type { IndexedFile } from './indexed-file';
import type { KeyIndex } from './key-index';
import { ANY_NAMESPACE, keyPerKind, namespacedValues, type Found, type IndexKey, type Neighbours } from './neighbours';
import type { Scope } from './scopes';

export interface Read {
  readonly index: KeyIndex;
  readonly value: string;
  readonly version: number;
}

/** A file's scopes. The same instance for as long as they hold. */
export interface Outlook {
  readonly file: IndexedFile;
  readonly scopes: readonly Scope[];
  readonly company: Scope;
}

export interface Source {
  indexFor(key: IndexKey): KeyIndex;
  fileOf(object: KubeObject): IndexedFile | undefined;
  outlookOf(file: IndexedFile): Outlook;
}

const NONE: readonly KubeObject[] = [];

const isNamespaced = (kind: string): boolean => KINDS.get(kind)?.namespaced ?? POD_SPEC_PATHS.has(kind);

export const byName = keyPerKind(({ kind, name }, namespace) => (!name ? [] : isNamespaced(kind) ? namespacedValues(namespace, name) : [name]));

export class Lookup implements Neighbours {
  constructor(
    private readonly source: Source,
    private readonly outlook: Outlook,
    private readonly reads?: Read[],
  ) {}

  /** Undefined where nothing anywhere has the value. */
  private read(key: IndexKey, value: string): KeyIndex | undefined {
    const index = this.source.indexFor(key);
    const version = index.version(value);
    // Rules ask for the same few things in turn, so a short look back finds most repeats.
    if (this.reads && !this.reads.slice(-12).some((read) => read.index === index && read.value === value)) this.reads.push({ index, value, version });
    return version === 0 ? undefined : index;
  }

  named(kind: string, name: string | undefined, namespace?: string): KubeObject | undefined {
    const found = this.candidates(kind, name, namespace);
    return found.length === 1 ? found[0] : undefined;
  }

  candidates(kind: string, name: string | undefined, namespace?: string): readonly KubeObject[] {
    if (!name) return NONE;
    return isNamespaced(kind) ? this.matchingIn(byName(kind), this.outlook.file.finalNamespace(namespace), name) : this.matching(byName(kind), name);
  }

  matching(key: IndexKey, value: string): readonly KubeObject[] {
    const index = this.read(key, value);
    for (const scope of index ? this.outlook.scopes : []) {
      const objects = index?.select(value, scope) ?? NONE;
      if (objects.length > 0) return objects;
    }
    return NONE;
  }

  matchingIn(key: IndexKey, namespace: string, name: string): readonly KubeObject[] {
    const same = namespace === '' ? ['', 'default'] : namespace === 'default' ? ['default', ''] : [namespace];
    const possible = namespace === 'default' ? same : [...same, namespace === '' ? ANY_NAMESPACE : ''];
    for (const scope of this.outlook.scopes) {
      for (const tried of scope.distance === 'far' ? same : possible) {
        const value = `${tried}/${name}`;
        const objects = this.read(key, value)?.select(value, scope) ?? NONE;
        if (objects.length > 0) return objects;
      }
    }
    return NONE;
  }

  *byDistance(key: IndexKey, value: string): Iterable<Found> {
    const index = this.read(key, value);
    for (const scope of index ? this.outlook.scopes : []) {
      const objects = index?.select(value, scope) ?? NONE;
      if (objects.length > 0) yield { distance: scope.distance, objects };
    }
  }

  together(key: IndexKey, value: string): readonly KubeObject[] {
    return this.read(key, value)?.select(value, this.outlook.company) ?? NONE;
  }

  around(object: KubeObject): Neighbours {
    const file = this.source.fileOf(object);
    return !file || file === this.outlook.file ? this : new Lookup(this.source, this.source.outlookOf(file), this.reads);
  }

  namespaceOf(object: KubeObject): string {
    return (this.source.fileOf(object) ?? this.outlook.file).namespaceOf(object);
  }

  isPatched(object: KubeObject): boolean {
    const { kind, name } = object.owner ?? object;
    return isTargeted((this.source.fileOf(object) ?? this.outlook.file).placement, kind, name);
  }
}
