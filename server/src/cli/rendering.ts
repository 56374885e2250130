// Has the charts of a command's files and of its baseline rendered.
import { rendererFor } from '../node/charts/renderer';
import { adviceOnCharts, renderCharts, type ChartSide } from '../project/charts';
import { renderBaseline } from '../project/earlier-charts';
import type { Baseline, Release, Service, Workspace } from '../service';
import { note } from './terminal';

export interface ChartOptions {
  readonly kubernetesVersion?: Release;
  /** The command is about to pull the charts, so it need not advise that. */
  readonly isQuietAboutCharts?: boolean;
}

const adviceOn = (workspace: Workspace): string[] =>
  adviceOnCharts(workspace, 'Run `kubestow charts pull`.').map(({ message }) => message);

/** `commit` reads the files that the builds have asked for meanwhile. */
export async function renderProject(
  service: Service,
  commit: () => Promise<void>,
  options: ChartOptions,
): Promise<void> {
  const renderer = rendererFor('', () => new Map());
  if (!renderer) return;
  await renderCharts(service.snapshot, renderer, { release: options.kubernetesVersion }, async (answers) => {
    service.apply(answers);
    await commit();
    return service.snapshot;
  });
  if (!options.isQuietAboutCharts) for (const advice of adviceOn(service.snapshot)) note(advice);
}

export async function renderEarlier(
  baseline: Baseline,
  current: Workspace,
  options: ChartOptions,
): Promise<{ baseline: Baseline; charts?: ChartSide }> {
  const release = options.kubernetesVersion;
  const charts = await renderBaseline(baseline, current, (overrides) => rendererFor('', overrides), { release });
  if (!charts) return { baseline };
  const given = adviceOn(current);
  for (const advice of options.isQuietAboutCharts ? [] : adviceOn(charts.workspace))
    if (!given.includes(advice)) note(`In ${baseline.label}: ${advice}`);
  return { baseline: { ...baseline, workspace: charts.workspace }, charts };
}
