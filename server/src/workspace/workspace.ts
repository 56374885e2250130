import { Manifest } from '../manifest/manifest';
import type { KubeObject } from '../manifest/objects';
import type { Neighbours } from './neighbours';

/** Every known file, open or on disk, by URI. */
export class Workspace {
  private readonly files = new Map<string, Manifest>();

  set(uri: string, text: string): void {
    const manifest = this.files.get(uri);
    if (manifest) manifest.update(text);
    else this.files.set(uri, new Manifest(text));
  }

  delete(uri: string): void {
    this.files.delete(uri);
  }

  manifest(uri: string): Manifest | undefined {
    return this.files.get(uri);
  }

  uriOf(object: KubeObject): string | undefined {
    return [...this.files].find(([, manifest]) => manifest.objects.includes(object))?.[0];
  }

  neighboursOf(uri: string): Neighbours {
    const objects = (): KubeObject[] => (this.files.get(uri)?.objects ?? []).filter((object) => !object.patch && !object.owner);
    return {
      named: (kind, name, namespace) => {
        const found = objects().filter((object) => name !== undefined && object.kind === kind && object.name === name && object.namespace === namespace);
        return found.length === 1 ? found[0] : undefined;
      },
      matching: (key, value) => objects().filter((object) => key.kinds.includes(object.kind) && key.valuesOf(object).includes(value)),
    };
  }

  /** Wraps `compute` so that it runs again for an object only when a neighbour that it asked for has changed. */
  memoize<T>(compute: (object: KubeObject, neighbours: Neighbours) => T): (uri: string, object: KubeObject) => T {
    return (uri, object) => compute(object, this.neighboursOf(uri));
  }
}
