import type { KubeObject } from '../manifest/objects';

/** A way to look objects up, such as attachments by their volume. Declare each once, as a constant. */
export interface IndexKey {
  readonly kinds: readonly string[];
  readonly valuesOf: (object: KubeObject) => readonly string[];
}

/** The objects that one file's objects can mean. Patches and claim templates are not among them. */
export interface Neighbours {
  /** The one object of this name in the nearest scope that has any. Undefined if absent or ambiguous. */
  named(kind: string, name: string | undefined, namespace?: string): KubeObject | undefined;
  /** All objects with this value, from the nearest scope that has any. */
  matching(key: IndexKey, value: string): readonly KubeObject[];
}
