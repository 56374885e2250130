import type { MapParams, MapResult } from '../../protocol';
import {
  collectMap,
  drawMap,
  isInside,
  layOutMap,
  locateOverride,
  locationOf,
  selectChains,
  type GraphNode,
  type MapSource,
} from '../../service';
import { folderUri, type Session } from '../session';

/** Objects on one page: drawn whole by default, and when all are asked for. */
const MAX_OBJECTS = { chosen: 300, all: 2000 };
const DEFAULT_WIDTH = 800;

class Mapper {
  private readonly source: MapSource;
  /** Moving the cursor or typing a filter does not change the nodes. */
  private collected: { key: string; nodes: GraphNode[] } | undefined;
  isInUse = false;

  constructor(private readonly session: Session) {
    this.source = {
      get workspace() {
        return session.service.snapshot;
      },
      view: (uri) => session.view(uri),
      diagnose: (file) => session.diagnose(file),
    };
  }

  forget(): void {
    this.collected = undefined;
  }

  private async nodesOf({ scope, uri, folder }: MapParams): Promise<GraphNode[]> {
    const { source, session } = this;
    const file = scope === 'file' && uri !== undefined ? session.view(uri).uri : undefined;
    const top = scope === 'folder' && folder !== undefined ? folderUri(folder) : undefined;
    const key = (): string => `${source.workspace.version} ${file} ${top}`;
    if (this.collected?.key === key()) return this.collected.nodes;
    const known = file === undefined ? Array.from(source.workspace.sourceFiles(), (each) => each.uri).sort() : [file];
    const uris = known.filter((each) => top === undefined || isInside(top, each));
    // Findings are kept, so checking the files in slices first leaves little for the step that cannot pause.
    for (const each of uris) {
      source.diagnose(source.view(each));
      await session.slices.pause();
    }
    session.documents.flush();
    const nodes = collectMap(source, uris, file !== undefined);
    this.collected = { key: key(), nodes };
    return nodes;
  }

  async map(params: MapParams): Promise<MapResult> {
    const { uri, position, show, filter, width = DEFAULT_WIDTH } = params;
    const { source, session } = this;
    this.isInUse = true;
    const nodes = await this.nodesOf(params);
    const sourceFile = uri === undefined ? undefined : session.view(uri).sourceFile;
    const offset = position && sourceFile?.lines.offsetAt(position);
    const written =
      offset === undefined ? undefined : (sourceFile?.find(offset)?.object ?? sourceFile?.chunkAt(offset)?.objects[0]);
    const atCursor = written && source.workspace.applied(written);
    const most = show === 'all' ? MAX_OBJECTS.all : MAX_OBJECTS.chosen;
    const { chains, summary } = selectChains(nodes, { show, whole: MAX_OBJECTS.chosen, most, atCursor, filter });

    const layout = layOutMap(chains, width);
    const places = layout.boxes.map(({ node: { id, object, edges } }) => ({
      id,
      uses: edges.map(({ to }) => to.id),
      location: object && (locateOverride(object, source.workspace) ?? locationOf(object, source.workspace)),
      atCursor: object !== undefined && object === atCursor,
    }));
    return {
      summary: session.isIndexing ? 'Still reading the workspace, so the map may lack objects.' : summary,
      drawing: drawMap(layout),
      places,
    };
  }
}

export function registerMap(session: Session): void {
  const mapper = new Mapper(session);
  session.onRequest('kubestow/map', 'drawing the map', (params) => mapper.map(params));
  // Once for each map that was sent: the client asks again if it still shows one.
  const outdate = (): void => {
    mapper.forget();
    if (mapper.isInUse) session.notify('kubestow/mapOutdated', {});
    mapper.isInUse = false;
  };
  session.outdated.event(outdate);
  session.stale.event(outdate);
  session.indexingEnded.event(outdate);
  session.documents.onDidChange(outdate);
  session.documents.onDidClose(outdate);
}
