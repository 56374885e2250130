import { Option, type Command } from 'commander';
import { collectMap, layOutMap, selectChains, toMermaid, toSvg, unreadIn, type MapSource, type Show } from '../service';
import { GROUPS_FOR } from '../project/cluster';
import { addClusterOptions, noteKindsNotRead, readClusterInput, type ClusterOptions } from './cluster';
import { cannotRead, readWhatCanBeRead, releaseOption, type InputOptions } from './inputs';
import { Failure, note, print } from './terminal';

interface GraphOptions extends InputOptions, ClusterOptions {
  readonly format: 'mermaid' | 'svg';
  readonly show: Exclude<Show, 'cursor'>;
  readonly filter?: string;
}

/** Objects drawn unless all are asked for. Mermaid refuses a chart of more than 500 arrows. */
const MAX_CHOSEN_OBJECTS = 150;
/** Objects that still read well as one flowchart. */
const MAX_WHOLE = 60;
const SVG_WIDTH = 900;

async function graph(paths: readonly string[], options: GraphOptions): Promise<void> {
  const { service, inputs, unread } = options.cluster
    ? await readClusterInput(paths, options, GROUPS_FOR.map)
    : await readWhatCanBeRead(paths.length > 0 ? paths : ['.'], options);
  if (unread[0]) throw new Failure(cannotRead(unread[0]));
  const byUri = new Map(inputs.map((input) => [input.file.uri, input]));
  const source: MapSource = {
    workspace: service.snapshot,
    view: (uri) => byUri.get(uri)?.file ?? service.view(uri),
    diagnose: (file) => service.diagnose(file),
  };
  for (const { name, file } of inputs) {
    noteKindsNotRead(file.sourceFile);
    if (file.sourceFile.text.trim() === '') note(`Nothing was read from ${name}: it is empty.`);
    for (const { range, message } of unreadIn(file.sourceFile))
      note(`${name}:${range.start.line + 1}: unread, so the map may lack objects. ${message}`);
  }
  const { show, filter } = options;
  const most = show === 'all' ? Infinity : MAX_CHOSEN_OBJECTS;
  const selection = selectChains(collectMap(source, [...byUri.keys()], false), {
    show,
    filter,
    most,
    whole: MAX_WHOLE,
  });
  print(
    options.format === 'svg' ? toSvg(layOutMap(selection.chains, SVG_WIDTH), selection.summary) : toMermaid(selection),
  );
  note(selection.summary + (selection.isPartial && options.show === 'auto' ? ' --show all draws the rest.' : ''));
}

export function addGraphCommand(program: Command): void {
  const command = program
    .command('graph')
    .description('draw the storage map: workloads, claims, volumes, classes and drivers')
    .argument('[paths...]', 'files, folders, globs, or - for standard input (default: the current folder)')
    .addOption(new Option('--format <format>', 'what to print').choices(['mermaid', 'svg']).default('mermaid'))
    .addOption(
      new Option('--show <chains>', 'auto draws a small map whole, and the troubled chains of a large one')
        .choices(['auto', 'troubled', 'all'])
        .default('auto'),
    )
    .option('--filter <words>', 'only the chains that have each word in a name, a class or a namespace')
    .addOption(releaseOption())
    .action(graph);
  addClusterOptions(command, 'draw the cluster, read with kubectl get, in place of files');
}
