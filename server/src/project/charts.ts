// Has a snapshot's charts rendered, for the editor and the command line alike.
import {
  answerUriOf,
  configurationOf,
  isInside,
  NEWEST_RELEASE,
  releaseName,
  type Baseline,
  type BuiltRelease,
  type FileChange,
  type Release,
  type RemoteChart,
  type RenderAnswer,
  type RenderRequest,
  type Unavailable,
  type Workspace,
} from '../service';

/** By URI, what stands in for a file on disk: an unsaved text, or its content in a revision. Undefined removes it. */
export type FileOverrides = ReadonlyMap<string, string | Uint8Array | undefined>;

export interface RenderJob {
  readonly request: RenderRequest;
  /** Such as `1.34.0`. */
  readonly kubeVersion: string;
  /** The workspace's folders. */
  readonly roots: readonly string[];
}

export interface Renderer {
  /** The stamp that the answer would have now. This starts no program. */
  stampOf(job: RenderJob): string;
  answer(job: RenderJob, signal?: AbortSignal): Promise<RenderAnswer>;
  /** Drops what it has read of the charts that hold a file. */
  forget(uri: string): void;
  /** The chart and the dependencies that come from a repository, as far as that can be told before they are pulled. */
  remotesOf(job: RenderJob): RemoteChart[];
  pull(chart: RemoteChart): Promise<PullResult>;
}

export interface PullResult {
  readonly chart: RemoteChart;
  readonly outcome: 'pulled' | 'cached' | 'failed';
  readonly cause?: string;
}

export interface RenderOptions {
  /** It overrides the configuration's. */
  readonly release?: Release;
  readonly signal?: AbortSignal;
  readonly moved?: Baseline['moved'];
  /** Awaited between releases, so that requests can be answered meanwhile. */
  readonly pause?: () => Promise<void> | undefined;
}

/** Charts that print Applications for one another could otherwise go on for ever. */
const MAX_ROUNDS = 20;

/** Each once, though several overlays may install the same. */
export const releasesOf = ({ builds }: Workspace): BuiltRelease[] => [
  ...new Map(
    builds.flatMap(({ releases = [] }) => releases.map((release) => [release.key, release] as const)),
  ).values(),
];

const movedUri = (uri: string, from: string, to: string): string =>
  isInside(from, uri) ? to + uri.slice(from.length) : uri;

function jobOf(workspace: Workspace, { request, at }: BuiltRelease, options: RenderOptions): RenderJob | undefined {
  if (!request) return undefined;
  const release = options.release ?? configurationOf(workspace, at.origin?.chunk.uri ?? '').release ?? NEWEST_RELEASE;
  const job = { request, kubeVersion: `${releaseName(release)}.0`, roots: workspace.roots };
  const { moved } = options;
  if (!moved || !('folder' in request.chart)) return job;
  const chart = { folder: movedUri(request.chart.folder, moved.target, moved.source) };
  return { ...job, request: { ...request, chart }, roots: [moved.source, ...job.roots] };
}

async function answerTo(job: RenderJob, renderer: Renderer, { signal, moved }: RenderOptions): Promise<RenderAnswer> {
  const answer = await renderer.answer(job, signal);
  if (!moved) return answer;
  const folders = answer.folders.map((one) => ({ ...one, uri: movedUri(one.uri, moved.source, moved.target) }));
  return { ...answer, folders };
}

/** The answers that are most urgent among those that are due. There are none once all are current. */
async function nextAnswers(workspace: Workspace, renderer: Renderer, options: RenderOptions): Promise<FileChange[]> {
  const due: { release: BuiltRelease; job: RenderJob | undefined }[] = [];
  for (const release of releasesOf(workspace)) {
    const job = jobOf(workspace, release, options);
    if ((job && renderer.stampOf(job)) !== release.answer?.stamp) due.push({ release, job });
    await options.pause?.();
  }
  // The user waits for a release that has just been edited.
  const urgent = due.filter(({ release }) => release.comesFirst || release.answer);
  return Promise.all(
    (urgent.length > 0 ? urgent : due).map(async ({ release, job }) => ({
      uri: answerUriOf(release.key),
      text: job && JSON.stringify(await answerTo(job, renderer, options)),
    })),
  );
}

/** Renders until every release has a current answer. `apply` takes answers, and gives the snapshot that has them. */
export async function renderCharts(
  workspace: Workspace,
  renderer: Renderer,
  options: RenderOptions,
  apply = async (answers: FileChange[], before: Workspace): Promise<Workspace> => before.with(answers),
): Promise<Workspace> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const answers = await nextAnswers(workspace, renderer, options);
    options.signal?.throwIfAborted();
    if (answers.length === 0) break;
    workspace = await apply(answers, workspace);
  }
  return workspace;
}

export const needsPulling = ({ answer, missing }: BuiltRelease): boolean =>
  missing.length > 0 || (answer?.state === 'unavailable' && answer.cause === 'not-pulled');

export interface ChartAdvice {
  readonly cause: Unavailable['cause'];
  readonly message: string;
}

/** Why charts are not rendered, once for each cause. `howToPull` is a sentence. */
export function adviceOnCharts(workspace: Workspace, howToPull: string): ChartAdvice[] {
  const advice = new Map<string, ChartAdvice>();
  const add = (cause: ChartAdvice['cause'], message: string): void => {
    advice.set(message, { cause, message });
  };
  const consequence = 'so their storage is only estimated from their values';
  for (const release of releasesOf(workspace)) {
    const { answer, label } = release;
    if (needsPulling(release)) add('not-pulled', `Some charts are not at hand, ${consequence}. ${howToPull}`);
    if (answer?.state !== 'unavailable') continue;
    if (answer.cause === 'no-helm')
      add('no-helm', `Charts are not rendered, ${consequence}: ${answer.reason}. Install Helm 3 or 4.`);
    if (answer.cause === 'other') add('other', `Kubestow does not render ${label}: ${answer.reason}.`);
  }
  return [...advice.values()];
}

/** A snapshot, with the renderer that sees the files as they are in it. */
export interface ChartSide {
  readonly workspace: Workspace;
  readonly renderer: Renderer;
  readonly moved?: Baseline['moved'];
}

/** Pulls what the chosen releases name. A chart that is pulled may name more, so this goes on until none does. */
export async function pullCharts(
  sides: readonly ChartSide[],
  isChosen: (release: BuiltRelease) => boolean = () => true,
): Promise<PullResult[]> {
  const results = new Map<string, PullResult>();
  for (const { workspace: unrendered, renderer, moved } of sides) {
    let workspace = unrendered;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      workspace = await renderCharts(workspace, renderer, { moved });
      const jobs = releasesOf(workspace).flatMap(
        (release) => (isChosen(release) && jobOf(workspace, release, { moved })) || [],
      );
      const named = new Map(
        jobs.flatMap((job) => renderer.remotesOf(job)).map((chart) => [describeChart(chart), chart]),
      );
      const due = [...named].filter(([label]) => !results.has(label));
      if (due.length === 0) break;
      await Promise.all(due.map(async ([label, chart]) => results.set(label, await renderer.pull(chart))));
    }
  }
  return [...results].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, result]) => result);
}

/** Such as `wiki 1.2.0 from https://charts.example.com`. */
export const describeChart = ({ name, version, repository }: RemoteChart): string =>
  `${name} ${version || '(newest)'} from ${repository}`;
