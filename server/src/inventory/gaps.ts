// What keeps an inventory from being complete.
import type { Build } from '../derive/builds/build';
import { isDefinition } from '../derive/kustomize/resources';
import type { SourceFile } from '../model/source-file';
import { DECLARING_WORDS } from '../model/storage-words';
import { folderOf } from '../text/uris';
import type { Work } from '../text/work';
import type { Workspace } from '../workspace/workspace';

export interface InventoryGap {
  /** Of a file, or of a build's folder. */
  readonly uri: string;
  /** Follows its name. */
  readonly reason: string;
  /** It is a chart that is not at hand, so only the table of charts says what it declares. */
  readonly isChart?: boolean;
}

function gapsOfBuild({ folder, releases, leftOut }: Build): InventoryGap[] {
  const ofCharts = releases.flatMap(({ chunk: { uri }, label, state, reason, missing }): InventoryGap[] => {
    if (state === 'rendered')
      return missing.length > 0
        ? [{ uri, reason: `has ${label}, which is rendered without ${missing.join(', ')}`, isChart: true }]
        : [];
    return [{ uri, reason: `has ${label}, which is not rendered: ${reason}`, isChart: state === 'unavailable' }];
  });
  const ofSteps = leftOut
    .filter(({ at }) => !releases.some((release) => release.at === at))
    .map(({ at, what }) => ({ uri: at.origin?.chunk.uri ?? folder, reason: `has ${what}, which cannot be followed` }));
  const gaps = [...ofCharts, ...ofSteps];
  return gaps.length > 0
    ? gaps
    : [{ uri: folder, reason: 'is built by a plugin, or from files that cannot be read in full' }];
}

/** To know whether a document is broken takes parsing it, which the index has not done for most. */
function isUnreadable(file: SourceFile | undefined): boolean {
  const chunks = file?.allChunks.filter((chunk) => DECLARING_WORDS.test(chunk.text) && !isDefinition(chunk)) ?? [];
  return chunks.some((chunk) => chunk.broken && !chunk.template);
}

export function* gapsIn(workspace: Workspace, uris: readonly string[]): Work<InventoryGap[]> {
  const gaps: InventoryGap[] = [];
  for (const uri of uris) {
    if (isUnreadable(workspace.sourceFile(uri))) gaps.push({ uri, reason: 'has YAML that cannot be read' });
    yield;
  }
  const given = new Set([...uris, ...uris.map(folderOf)]);
  for (const build of workspace.builds) {
    const isGiven = given.has(build.folder) || given.has(build.owner?.resource.chunk.uri ?? '');
    if (isGiven && build.isIncomplete && !build.cluster.isSetAside) gaps.push(...gapsOfBuild(build));
  }
  return [...new Map(gaps.map((gap) => [`${gap.uri} ${gap.reason}`, gap])).values()];
}
