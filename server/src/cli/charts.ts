// `kubestow charts pull`.
import { Option, type Command } from 'commander';
import { rendererFor } from '../node/charts/renderer';
import { describeChart, pullCharts, type ChartSide } from '../project/charts';
import { isInside, type BuiltRelease } from '../service';
import { loadBaseline, type BaselineOptions } from './baseline';
import { cannotRead, readWhatCanBeRead } from './inputs';
import { uriOfArgument } from './locate';
import { EXIT, Failure, note, print, printable } from './terminal';

async function pull(paths: readonly string[], options: BaselineOptions): Promise<void> {
  const renderer = rendererFor('', () => new Map());
  if (!renderer) throw new Failure('Charts are pulled with Helm, and KUBESTOW_HELM is off.');
  const { service, loader, inputs, unread } = await readWhatCanBeRead(paths, { isQuietAboutCharts: true });
  if (unread[0]) throw new Failure(cannotRead(unread[0]));
  const workspace = service.snapshot;
  const sides: ChartSide[] = [{ workspace, renderer }];
  const isAsked = options.since !== undefined || options.against !== undefined;
  try {
    const chosen = { ...(isAsked ? options : { since: 'HEAD' }), isQuietAboutCharts: true };
    const { charts } = await loadBaseline(workspace, loader, paths, inputs, chosen);
    if (charts) sides.push(charts);
  } catch (error) {
    // Outside a repository, and before its first commit, there is no HEAD.
    if (isAsked || !(error instanceof Failure)) throw error;
  }

  const places = [...paths.map(uriOfArgument), ...inputs.map(({ file }) => file.uri)];
  const isChosen = ({ chunk, written }: BuiltRelease): boolean =>
    [chunk.uri, written.folder, ...written.layers.map((layer) => layer?.origin?.chunk.uri)].some(
      (uri) => uri !== undefined && places.some((place) => isInside(place, uri)),
    );
  const results = await pullCharts(sides, isChosen);
  for (const { chart, outcome, cause } of results) {
    if (outcome === 'failed') note(`kubestow: Cannot pull ${describeChart(chart)}: ${cause}.`);
    else print(printable(`${outcome === 'pulled' ? 'Pulled' : 'Cached'} ${describeChart(chart)}`));
  }
  const unnamed = workspace.builds.flatMap(({ releases }) => releases.filter((one) => !one.request && isChosen(one)));
  for (const { label, reason } of unnamed) note(`Nothing is pulled for ${label}: ${reason}.`);
  if (results.length + unnamed.length === 0) print('The files name no chart that must be pulled.');
  process.exitCode = results.some(({ outcome }) => outcome === 'failed') ? EXIT.findings : EXIT.ok;
}

export function addChartsCommand(program: Command): void {
  program
    .command('charts')
    .description('manage the Helm charts that the files name')
    .command('pull')
    .description('have helm download the charts that the files and the baseline name, into a cache')
    .argument('[paths...]', 'files, folders or globs', ['.'])
    .addOption(
      new Option('--since <revision>', 'the git revision whose charts are pulled too (default: HEAD)').conflicts(
        'against',
      ),
    )
    .option('--against <path>', 'a folder of earlier manifests whose charts are pulled too')
    .addHelpText('after', '\nExit status: 0 all pulled, 1 some could not be, 2 bad usage or unreadable input.')
    .action(pull);
}
