// Answers the engine's requests, from the cache or with Helm.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { FileOverrides, PullResult, Renderer, RenderJob } from '../../project/charts';
import {
  foldersAbove,
  isInside,
  type ChartAddress,
  type ChartFolder,
  type RenderOutcome,
  type RemoteChart,
  type RenderAnswer,
  type Unavailable,
} from '../../service';
import { causeOf, pathOfUri } from '../disk';
import { VERSION } from '../installation';
import { UnusableChart } from './archive';
import { digestOf, readRender, removeOldRenders, writeRender } from './cache';
import { chartOf, familyOf, pulledChart, type Chart } from './chart';
import { readChartFolder } from './folder';
import { findHelm, HelmFailure, type Helm } from './helm';
import { pull } from './pull';
import { renderChart } from './render';

const unavailable = (cause: Unavailable['cause'], reason: string): Unavailable => ({
  state: 'unavailable',
  cause,
  reason,
});

function foldersOf(top: Chart): ChartFolder[] {
  return [...familyOf(top)].flatMap(({ chart: { folder }, keys }) =>
    folder === undefined ? [] : { uri: folder, source: [top.name, ...keys].join('/charts/'), values: keys },
  );
}

/** The top of the Git repository that holds a folder, or else the workspace folder that does. */
function boundaryOf(folder: string, roots: readonly string[]): string {
  const repository = [...foldersAbove(`${folder}/`)].find((above) => existsSync(pathOfUri(`${above}/.git`)));
  return repository ?? roots.find((root) => isInside(root, folder)) ?? folder;
}

class HelmRenderer implements Renderer {
  private readonly helm: Helm | undefined;
  private readonly limit = pLimit(availableParallelism());
  /** By address, each with the folders that were read for it. */
  private readonly charts = new Map<string, { found: Chart | Unavailable; folders: string[] }>();
  private hasTidied = false;

  constructor(
    private readonly program: string,
    private readonly overrides: () => FileOverrides,
  ) {
    this.helm = findHelm(program);
  }

  forget(uri: string): void {
    for (const [address, { folders }] of this.charts)
      if (folders.some((folder) => isInside(folder, uri) || isInside(uri, folder))) this.charts.delete(address);
  }

  private read(address: ChartAddress, roots: readonly string[], folders: string[]): Chart | Unavailable {
    if (!('folder' in address)) return pulledChart(address) ?? unavailable('not-pulled', 'the chart is not pulled');
    if (!address.folder.startsWith('file:')) return unavailable('other', 'the chart is not on this disk');
    const repository = boundaryOf(address.folder, roots);
    const readFolder = (folder: string): Chart['files'] => {
      folders.push(folder);
      return readChartFolder(folder, repository, this.overrides());
    };
    return chartOf(readFolder(address.folder), { folder: address.folder, repository, readFolder, depth: 0 });
  }

  private chartFor({ request, roots }: RenderJob): Chart | Unavailable {
    const address = JSON.stringify(request.chart);
    let known = this.charts.get(address);
    if (!known) {
      const folders: string[] = [];
      try {
        known = { found: this.read(request.chart, roots, folders), folders };
      } catch (error) {
        const isOfDisk = (error as NodeJS.ErrnoException).syscall !== undefined;
        if (!(error instanceof UnusableChart) && !isOfDisk) throw error;
        known = {
          found: unavailable('other', isOfDisk ? `the chart cannot be read: ${causeOf(error)}` : causeOf(error)),
          folders,
        };
      }
      this.charts.set(address, known);
    }
    return known.found;
  }

  private subjectOf(job: RenderJob): Chart | Unavailable {
    return this.helm ? this.chartFor(job) : unavailable('no-helm', this.whyNoHelm);
  }

  private get whyNoHelm(): string {
    return this.program === 'helm' ? 'helm is not on PATH' : `there is no program ${this.program}`;
  }

  stampOf(job: RenderJob): string {
    const subject = this.subjectOf(job);
    if ('state' in subject) return subject.reason;
    // The chart counts by its content, wherever it lies.
    const request = JSON.stringify({ ...job.request, chart: subject.digest });
    return digestOf([VERSION, this.helm?.identity ?? '', job.kubeVersion, request]);
  }

  remotesOf(job: RenderJob): RemoteChart[] {
    const { chart: address } = job.request;
    const chart = this.chartFor(job);
    const family = 'state' in chart ? [] : [...familyOf(chart)];
    const below = family.flatMap((member) => member.chart.dependencies.flatMap(({ remote }) => remote ?? []));
    return 'folder' in address ? below : [address, ...below];
  }

  async pull(chart: RemoteChart): Promise<PullResult> {
    const { helm } = this;
    if (!helm) return { chart, outcome: 'failed', cause: this.whyNoHelm };
    const result = await this.limit(() => pull(helm, chart));
    this.charts.clear();
    return result;
  }

  private keep(stamp: string, outcome: RenderOutcome): void {
    try {
      writeRender(stamp, outcome);
      if (!this.hasTidied) removeOldRenders();
      this.hasTidied = true;
    } catch {
      // A cache that cannot be written, as in a read-only home, only costs the next run some time.
    }
  }

  private async outcomeOf(
    helm: Helm,
    chart: Chart,
    job: RenderJob,
    stamp: string,
    signal?: AbortSignal,
  ): Promise<RenderOutcome> {
    signal?.throwIfAborted();
    const known = readRender(stamp);
    if (known) return known;
    try {
      const outcome = await renderChart(helm, chart, job.request, job.kubeVersion, signal);
      this.keep(stamp, outcome);
      return outcome;
    } catch (error) {
      if (error instanceof HelmFailure) return { state: 'failed', message: error.message };
      throw error;
    }
  }

  async answer(job: RenderJob, signal?: AbortSignal): Promise<RenderAnswer> {
    const { helm } = this;
    const subject = this.subjectOf(job);
    const stamp = this.stampOf(job);
    if ('state' in subject || !helm) return { ...(subject as Unavailable), stamp, folders: [] };
    const outcome = await this.limit(() => this.outcomeOf(helm, subject, job, stamp, signal));
    return { ...outcome, stamp, folders: foldersOf(subject) };
  }
}

/** `setting` is the user's choice of program. Undefined if they have switched rendering off. */
export function rendererFor(setting: string, overrides: () => FileOverrides): Renderer | undefined {
  const program = setting || process.env.KUBESTOW_HELM || 'helm';
  return program === 'off' ? undefined : new HelmRenderer(program, overrides);
}
