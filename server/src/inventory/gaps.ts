// What keeps an inventory from being complete.
import type { Build } from '../derive/builds/build';
import { folderOf } from '../text/uris';
import type { Workspace } from '../workspace/workspace';

export interface Gap {
  /** Of a file, or of a build's folder. */
  readonly uri: string;
  /** Follows its name. */
  readonly reason: string;
  /** It is a chart that is not at hand, so only the table of charts says what it declares. */
  readonly isChart?: boolean;
}

const STORAGE_WORDS = /storage|persist|claim/i;

function gapsOfBuild({ folder, releases = [] }: Build): Gap[] {
  const ofCharts = releases.flatMap(({ chunk: { uri }, label, state, reason, missing }): Gap[] => {
    if (state === 'rendered')
      return missing.length > 0
        ? [{ uri, reason: `has ${label}, which is rendered without ${missing.join(', ')}` }]
        : [];
    return [{ uri, reason: `has ${label}, which is not rendered: ${reason}`, isChart: state === 'unavailable' }];
  });
  if (ofCharts.length > 0) return ofCharts;
  return [{ uri: folder, reason: 'is built from something that cannot be followed, such as a remote base' }];
}

export function gapsIn(workspace: Workspace, uris: readonly string[]): Gap[] {
  const given = new Set([...uris, ...uris.map(folderOf)]);
  const isUnreadable = (uri: string): boolean => {
    const file = workspace.sourceFile(uri);
    return file?.allChunks.some((chunk) => STORAGE_WORDS.test(chunk.text) && chunk.broken && !chunk.template) === true;
  };
  const isGiven = ({ folder, owner }: Build): boolean =>
    given.has(folder) || given.has(owner?.resource.chunk.uri ?? '');
  const incomplete = workspace.builds.filter(
    (build) => build.isIncomplete && !build.cluster.isSetAside && isGiven(build),
  );
  const gaps = [
    ...uris.filter(isUnreadable).map((uri) => ({ uri, reason: 'has YAML that cannot be read' })),
    ...incomplete.flatMap(gapsOfBuild),
  ];
  return [...new Map(gaps.map((gap) => [`${gap.uri} ${gap.reason}`, gap])).values()];
}
