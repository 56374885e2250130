// What a release refers to: other resources, values files and local charts.
import type { Field } from '../../model/field';
import { resourceIn } from '../../model/origins';
import type { Node } from '../../syntax/nodes';
import { folderOf, foldersAbove, isInside, isProjectUri, resolveUri } from '../../text/uris';
import { documentsOf } from '../kustomize/embedded';
import type { ProjectFiles } from '../project-files';
import { cached } from '../../text/cached';
import { fieldOf, isKnown } from './compose';

/** The first of each. */
const byKindAndName = cached(
  (resources: readonly Field[]) =>
    new Map(
      resources.toReversed().map((root) => [`${root.get('kind').string} ${root.at('metadata.name').string}`, root]),
    ),
);

export class Surroundings {
  constructor(
    readonly files: ProjectFiles,
    /** The file that the release is written in. */
    readonly uri: string,
    /** The resources of its build, if it is in one. */
    private readonly built?: readonly Field[],
  ) {}

  private *written(uris: readonly string[], kind: string): Generator<Field> {
    for (const uri of uris) {
      const file = this.files.get(uri);
      for (const chunk of file?.text.includes(kind) ? file.allChunks : [])
        if (chunk.text.includes(kind)) yield fieldOf(resourceIn(chunk));
    }
  }

  private static named(resources: Iterable<Field>, kind: string, name: string): Field[] {
    return [...resources].filter(
      (root) => root.get('kind').string === kind && root.at('metadata.name').string === name,
    );
  }

  /** In the same build; outside builds, in the same file or else the same folder. */
  nearby(kind: string | undefined, name: string | undefined): Field | undefined {
    if (!kind || !name) return undefined;
    const among = (resources: Iterable<Field>): Field | undefined => Surroundings.named(resources, kind, name)[0];
    if (this.built) return byKindAndName(this.built).get(`${kind} ${name}`);
    return among(this.written([this.uri], kind)) ?? among(this.written(this.files.list(folderOf(this.uri)), kind));
  }

  /** Else in the closest file of the project whose path holds the name. */
  anywhere(kind: string | undefined, name: string | undefined): Field | undefined {
    const near = this.nearby(kind, name);
    const root = this.files.roots.find((folder) => isInside(folder, this.uri));
    if (near || !kind || !name || !root) return near;
    const uris = this.files.list(root, true).filter((uri) => uri.includes(name, root.length));
    const found = Surroundings.named(this.written(uris, kind), kind, name);
    for (const folder of foldersAbove(this.uri)) {
      const closest = found.find(({ node }) => isInside(folder, node?.origin?.chunk.uri ?? ''));
      if (closest) return closest;
    }
    return undefined;
  }

  /** A path counts from the top of a repository, which may be any folder of the project above this file. */
  private fromTop(path: string | undefined): string | undefined {
    if (path === undefined || !isKnown(path) || !isProjectUri(this.uri)) return undefined;
    const { roots } = this.files;
    const tops = [...foldersAbove(this.uri)].filter(
      (folder) => roots.length === 0 || roots.some((root) => isInside(root, folder)),
    );
    return tops
      .reverse()
      .map((top) => resolveUri(top, path.replace(/^\/+/, '')))
      .find((uri) => this.files.get(uri));
  }

  chartFolder(path: string | undefined): string | undefined {
    const uri = path === undefined ? undefined : this.fromTop(`${path}/Chart.yaml`);
    return uri && folderOf(uri);
  }

  /** The layers of values in a file. Undefined stands for what cannot be read. */
  valuesIn(uri: string | undefined): readonly (Node | undefined)[] {
    const file = uri === undefined ? undefined : this.files.get(uri);
    const documents = file && documentsOf(file.allChunks);
    const isReadable = (node: Node): boolean => node.type === 'map' && !fieldOf(node).get('sops').present;
    return documents?.map((node) => (isReadable(node) ? node : undefined)) ?? [undefined];
  }

  valuesFromTop(path: string | undefined): readonly (Node | undefined)[] {
    return this.valuesIn(this.fromTop(path));
  }
}
