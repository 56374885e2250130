// Keeps the workspace's charts rendered in the background, and pulls them when asked.
import {
  CodeActionKind,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  type CodeAction,
  type Range,
} from 'vscode-languageserver';
import {
  adviceOnCharts,
  describeChart,
  needsPulling,
  pullCharts,
  releasesOf,
  renderCharts,
  type ChartSide,
  type FileOverrides,
  type Renderer,
} from '../../project/charts';
import { renderBaseline } from '../../project/earlier-charts';
import type { ClientRequests } from '../../protocol';
import { canonicalUri, type Baseline, type FileChange, type FileView, type Workspace } from '../../service';
import { overlap } from '../clients/beside-red-hat';
import type { Session } from '../session';

/** Keystrokes that follow each other faster than this start no Helm. */
const QUIET_MS = 60;
/** The engine takes this many in one step, so that a keystroke need not wait for hundreds. */
const ANSWERS_AT_ONCE = 8;

class ChartRenders {
  private renderer: Renderer | undefined;
  private earlier: ChartSide | undefined;
  private pass: AbortController | undefined;
  /** It resolves once every change that is known of has been rendered. */
  running: Promise<void> | undefined;
  private readonly shownAdvice = new Set<string>();

  constructor(private readonly session: Session) {}

  private get isTrusted(): boolean {
    return this.session.client.initializationOptions?.isTrusted !== false;
  }

  private readonly rendererFor = (overrides: () => FileOverrides): Renderer | undefined => {
    const { platform, hasCommands, settings } = this.session;
    // Only VS Code is known to keep a workspace's own settings from naming the program.
    return this.isTrusted ? platform.rendererFor?.(hasCommands ? settings.helmPath : '', overrides) : undefined;
  };

  /** Looks for Helm and reads every chart again. */
  reset(): void {
    const { documents } = this.session;
    this.renderer = this.rendererFor(
      () => new Map(documents.all().map((one) => [canonicalUri(one.uri), one.getText()])),
    );
    this.noteChanges([]);
  }

  /** A render that is under way is cancelled, since its values may be stale. */
  noteChanges(uris: readonly string[]): void {
    for (const uri of uris) this.renderer?.forget(canonicalUri(uri));
    this.pass?.abort();
    if (this.renderer) this.running ??= this.renderUntilCurrent();
  }

  private async renderUntilCurrent(): Promise<void> {
    const { session } = this;
    let signal: AbortSignal;
    do {
      this.pass = new AbortController();
      signal = this.pass.signal;
      try {
        await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
        await session.indexed;
        await this.render(signal);
      } catch (error) {
        if (!signal.aborted && !session.isClosed) session.reportCrash('rendering charts', error);
      }
    } while (signal.aborted);
    this.running = undefined;
  }

  private async render(signal: AbortSignal): Promise<void> {
    const { session, renderer } = this;
    if (!renderer || signal.aborted || session.isClosed) return;
    session.documents.flush();
    const apply = async (answers: FileChange[]): Promise<Workspace> => {
      while (answers.length > 0) {
        session.service.apply(answers.splice(0, ANSWERS_AT_ONCE));
        await session.slices.pause();
      }
      await session.loader.commit(session.folders, session.folders, 'needed');
      return session.service.snapshot;
    };
    const options = { release: session.settings.release, signal, pause: session.slices.pause };
    this.advise(await renderCharts(session.service.snapshot, renderer, options, apply));
  }

  private advise(workspace: Workspace): void {
    const { session } = this;
    const howToPull = session.hasCommands ? 'Pull them with Helm.' : 'Run `kubestow charts pull`.';
    for (const { cause, message } of adviceOnCharts(workspace, howToPull)) {
      if (this.shownAdvice.has(message)) continue;
      this.shownAdvice.add(message);
      if (session.hasCommands && cause !== 'other') session.notify('kubestow/chartsNotRendered', { cause, message });
      else session.showMessage(message, MessageType.Info);
    }
  }

  /** It waits for the workspace's own charts, so that both sides of an edit are rendered alike. */
  async rendered(baseline: Baseline): Promise<Baseline> {
    const { service, settings, slices } = this.session;
    await this.running;
    const options = { release: settings.release, pause: slices.pause };
    this.earlier = await renderBaseline(baseline, service.snapshot, this.rendererFor, options);
    return { ...baseline, workspace: this.earlier?.workspace ?? baseline.workspace };
  }

  async pull(): Promise<ClientRequests['kubestow/pullCharts']['result']> {
    const { session, renderer, earlier } = this;
    if (!renderer) {
      const cause = this.isTrusted ? 'Helm, which is switched off or cannot run here' : 'a trusted workspace';
      throw new ResponseError(LSPErrorCodes.RequestFailed, `Pulling charts needs ${cause}.`);
    }
    await session.indexed;
    const results = await pullCharts([
      { workspace: session.service.snapshot, renderer },
      ...(earlier ? [earlier] : []),
    ]);
    session.refresh();
    const failed = results.filter(({ outcome }) => outcome === 'failed');
    const failures = failed.map(({ chart, cause }) => `Cannot pull ${describeChart(chart)}: ${cause}.`);
    return { pulled: results.length - failed.length, failures };
  }
}

/** Offered on the line that names a chart which is not at hand. */
export function pullAction({ hasCommands }: Session, { workspace, uri }: FileView, range: Range): CodeAction[] {
  const isHere = releasesOf(workspace).some((release) => {
    const { at, written } = release;
    if (!needsPulling(release)) return false;
    if (uri === `${written.folder}/Chart.yaml`) return true;
    const place = at.origin?.chunk.uri === uri ? workspace.locateIn(at.origin.chunk, at) : undefined;
    const line = place?.range.start.line;
    return (
      line !== undefined && overlap({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } }, range)
    );
  });
  const title = 'Pull the Helm charts, to check what they really give';
  return isHere && hasCommands
    ? [{ title, kind: CodeActionKind.QuickFix, command: { title, command: 'kubestow.pullCharts' } }]
    : [];
}

export function registerCharts(session: Session): void {
  const renders = new ChartRenders(session);
  session.chartsRendered = () => renders.running;
  session.renderBaseline = (baseline) => renders.rendered(baseline);
  session.ready.event(() => renders.reset());
  session.outdated.event(() => renders.reset());
  session.indexingEnded.event(() => renders.noteChanges([]));
  session.filesChanged.event((events) => renders.noteChanges(events.map(({ uri }) => uri)));
  session.documents.onDidChange(({ uri }) => renders.noteChanges([uri]));
  session.documents.onDidClose(({ uri }) => renders.noteChanges([uri]));
  session.onRequest('kubestow/pullCharts', 'pulling charts', () => renders.pull());
}
