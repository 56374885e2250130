// What keeps an inventory from being complete.
import { folderOf } from '../text/uris';
import type { Workspace } from '../workspace/workspace';

export interface Gap {
  /** Of a file, or of a build's folder. */
  readonly uri: string;
  /** Follows its name. */
  readonly reason: string;
}

const STORAGE_WORDS = /storage|persist|claim/i;

export function gapsIn(workspace: Workspace, uris: readonly string[]): Gap[] {
  const folders = new Set(uris.map(folderOf));
  const isUnreadable = (uri: string): boolean => {
    const file = workspace.sourceFile(uri);
    return file?.allChunks.some((chunk) => STORAGE_WORDS.test(chunk.text) && chunk.broken && !chunk.template) === true;
  };
  const incomplete = workspace.builds.filter(({ isIncomplete, folder }) => isIncomplete && folders.has(folder));
  return [
    ...uris.filter(isUnreadable).map((uri) => ({ uri, reason: 'has YAML that cannot be read' })),
    ...[...new Set(incomplete.map(({ folder }) => folder))].map((uri) => ({
      uri,
      reason: 'is built from something that cannot be followed, such as a remote base',
    })),
  ];
}
