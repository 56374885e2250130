// Finds what a HelmRelease refers to: the source of its chart, and ConfigMaps with values.
import { resourcesIn } from '../../derive/kustomize/resources';
import { Field } from '../../model/field';
import { toJson, type Node } from '../../syntax/nodes';
import { addTo } from '../../text/lists';
import type { Workspace } from '../../workspace/workspace';
import type { FoundObject } from './found';

type ByName = ReadonlyMap<string, readonly Field[]>;

const SOURCE_KIND = /\b(?:HelmRepository|OCIRepository|HelmChart|ConfigMap)\b/;

function byName(nodes: readonly (Node | undefined)[]): ByName {
  const index = new Map<string, Field[]>();
  for (const root of nodes.map((node) => Field.root(node, undefined, false)))
    addTo(index, `${root.get('kind').string} ${root.at('metadata.name').string}`, root);
  return index;
}

function contentOf(root: Field): string {
  const { node } = root.get('spec').node ? root.get('spec') : root.get('data');
  return JSON.stringify(node && toJson(node));
}

export class ChartSources {
  /** Nearest first: what is converted, what any build holds, what any file holds. */
  private indexes: readonly ByName[] | undefined;

  constructor(private readonly found: readonly FoundObject[]) {}

  private index(workspace: Workspace): ByName[] {
    const chunks = Array.from(workspace.sourceFiles())
      .filter(({ uri, text }) => !workspace.isBuilt(uri) && SOURCE_KIND.test(text))
      .flatMap(({ allChunks }) => allChunks.filter(({ text }) => SOURCE_KIND.test(text)));
    return [
      byName(this.found.map(({ object }) => object.root.node)),
      byName(workspace.builds.flatMap(({ resources }) => resources.map(({ node }) => node))),
      byName(chunks.flatMap((chunk) => resourcesIn(chunk).map(({ node }) => node))),
    ];
  }

  /** Undefined if the files have none, or several that differ. */
  find(from: FoundObject, reference: Field): Field | undefined {
    const namespace = reference.get('namespace').string ?? from.object.namespace;
    const isThere = (root: Field): boolean =>
      namespace === undefined || (root.at('metadata.namespace').string ?? namespace) === namespace;
    this.indexes ??= this.index(from.file.workspace);
    for (const index of this.indexes) {
      const [first, ...others] = (
        index.get(`${reference.get('kind').string} ${reference.get('name').string}`) ?? []
      ).filter(isThere);
      if (first) return others.every((other) => contentOf(other) === contentOf(first)) ? first : undefined;
    }
    return undefined;
  }
}
