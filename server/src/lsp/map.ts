import type { Location, Position } from 'vscode-languageserver';
import {
  collectMap,
  drawMap,
  layOutMap,
  locationOf,
  selectChains,
  type MapNode,
  type MapSource,
  type Show,
  type SvgElement,
} from '../service';
import type { Session } from './session';

export interface MapParams {
  /** The document in view. Without one, the map is of the workspace. */
  readonly uri?: string | undefined;
  readonly position?: Position | undefined;
  readonly scope: 'file' | 'workspace';
  readonly show: Show;
}

export interface MapPlace {
  /** The `data-id` of an element of the drawing. */
  readonly id: string;
  readonly location: Location | undefined;
  readonly atCursor: boolean;
  /** The ids at the far ends of its arrows. */
  readonly uses: readonly string[];
}

export interface MapResult {
  readonly summary: string;
  readonly drawing: SvgElement;
  readonly places: readonly MapPlace[];
}

/** Objects on one page: for a chosen few, and when all are asked for. */
const MOST_CHOSEN = 150;
const MOST_OF_ALL = 1000;

class Mapper {
  private readonly source: MapSource;
  /** Moving the cursor changes neither the nodes nor, mostly, the chains that are drawn. */
  private collected: { key: string; nodes: MapNode[] } | undefined;
  private laidOut: { members: MapNode[]; layout: Awaited<ReturnType<typeof layOutMap>> } | undefined;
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
    this.collected = this.laidOut = undefined;
  }

  /** Of the file at `uri`, or else of the workspace. */
  private async nodesOf(uri: string | undefined): Promise<MapNode[]> {
    const { source, session } = this;
    const key = (): string => `${source.workspace.version} ${uri}`;
    if (this.collected?.key === key()) return this.collected.nodes;
    const uris = uri === undefined ? Array.from(source.workspace.sourceFiles(), (file) => file.uri).sort() : [uri];
    // Findings are kept, so checking the files in slices first leaves little for the step that cannot pause.
    for (const each of uris) {
      source.diagnose(source.view(each));
      await session.slices.pause();
    }
    session.documents.flush();
    const nodes = collectMap(source, uris, uri !== undefined);
    this.collected = { key: key(), nodes };
    return nodes;
  }

  async map({ uri, position, scope, show }: MapParams): Promise<MapResult> {
    const { source, session } = this;
    this.isInUse = true;
    const nodes = await this.nodesOf(scope === 'file' && uri !== undefined ? session.view(uri).uri : undefined);
    const sourceFile = uri === undefined ? undefined : session.view(uri).sourceFile;
    const offset = position && sourceFile?.lines.offsetAt(position);
    const atCursor =
      offset === undefined ? undefined : (sourceFile?.find(offset)?.object ?? sourceFile?.chunkAt(offset)?.objects[0]);
    const { chains, summary } = selectChains(nodes, show, show === 'all' ? MOST_OF_ALL : MOST_CHOSEN, atCursor);

    const members = chains.flat();
    const known = this.laidOut;
    const isSame =
      known?.members.length === members.length && members.every((member, index) => known.members[index] === member);
    const layout = isSame ? known.layout : await layOutMap(chains, () => session.slices.next());
    this.laidOut = { members, layout };

    const uses = new Map(layout.boxes.map((box) => [box, [] as string[]]));
    for (const { from, to } of layout.arrows) uses.get(from)?.push(to.id);
    const places = Array.from(
      uses,
      ([
        {
          id,
          node: { object },
        },
        used,
      ]) => ({
        id,
        uses: used,
        location: object && locationOf(object, source.workspace),
        atCursor: object !== undefined && object === atCursor,
      }),
    );
    return { summary, drawing: drawMap(layout), places };
  }
}

export function registerMap(session: Session): void {
  const { connection } = session;
  const mapper = new Mapper(session);
  connection.onRequest(
    'kubestow/map',
    session.guard('drawing the map', (params: MapParams) => mapper.map(params)),
  );
  // Once for each map that was sent: the client asks again if it still shows one.
  const outdate = (): void => {
    mapper.forget();
    if (mapper.isInUse) session.notify('kubestow/mapOutdated', {});
    mapper.isInUse = false;
  };
  session.outdated.event(outdate);
  session.stale.event(outdate);
  session.documents.onDidChange(outdate);
  session.documents.onDidClose(outdate);
}
