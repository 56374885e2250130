// The resources that a build takes from one file.
import type { Chunk } from '../../model/chunk';
import type { SourceFile } from '../../model/source-file';
import type { Node } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { LIMITS } from '../../text/limits';
import { checkedChunksOf, kustomizeResourcesIn, type Resource } from './resources';

export interface Content {
  readonly resources: readonly Resource[];
  readonly isWhole: boolean;
}

function contentOf(file: SourceFile, chunks: readonly Chunk[]): Content {
  const resources = chunks.flatMap(kustomizeResourcesIn);
  const isWhole = !file.tooLarge && !chunks.some(({ broken, template }) => broken || template === 'structure');
  return { resources, isWhole };
}

export const exactContentOf = (file: SourceFile): Content => contentOf(file, file.allChunks);

export const checkedContentOf = cached((file: SourceFile): Content => contentOf(file, checkedChunksOf(file)));

function aliasedValuesIn(node: Node, isBelowAlias: boolean): number {
  const isAliased = isBelowAlias || node.alias !== undefined;
  let count = Number(isAliased);
  if (node.type === 'list') for (const item of node.items) count += aliasedValuesIn(item, isAliased);
  if (node.type === 'map') for (const { value } of node.entries) count += aliasedValuesIn(value, isAliased);
  return count;
}

/** A build copies each value that an alias stands for. The count stops once it is past the limit. */
export const aliasedValuesOf = cached((file: SourceFile): number => {
  let count = 0;
  for (const chunk of checkedChunksOf(file)) {
    if (count > LIMITS.aliasesInBuild) break;
    if (chunk.text.includes('*') && chunk.root) count += aliasedValuesIn(chunk.root, false);
  }
  return count;
});
