import { Option, type Command } from 'commander';
import { untrackedFiles } from '../node/baseline-git';
import { planOf, type Service } from '../service';
import { loadBaseline, type BaselineOptions } from './baseline';
import { addClusterOptions } from './cluster';
import { cannotRead, readWhatCanBeRead, releaseOption } from './inputs';
import { planPulumi, type PulumiPlanOptions } from './plan-pulumi';
import { PLAN_FORMATS, printPlan } from './print-plan';
import { renderProject } from './rendering';
import { Failure } from './terminal';

interface PlanOptions extends PulumiPlanOptions, BaselineOptions {
  readonly pulumi?: string;
  readonly tracked?: boolean;
}

/** A commit will lack them, so a claim that has moved to one of them is removed. */
async function dropUntracked(service: Service, options: PlanOptions): Promise<void> {
  const uris = (await Promise.all(service.snapshot.roots.map(untrackedFiles))).flat();
  service.apply(uris.filter((uri) => service.snapshot.sourceFile(uri)).map((uri) => ({ uri, text: undefined })));
  await renderProject(service, () => Promise.resolve(), { ...options, isQuietAboutCharts: true });
}

async function plan(paths: readonly string[], options: PlanOptions, command: Command): Promise<void> {
  if (options.pulumi !== undefined) {
    if (command.args.length > 0) throw new Failure('--pulumi plans a whole preview, so it takes no paths.');
    return planPulumi(options.pulumi, options);
  }
  if (options.acknowledge)
    throw new Failure('--acknowledge needs --pulumi. In manifests, use a comment: # kubestow: acknowledge NAME');
  const since = options.against === undefined && !options.cluster ? (options.since ?? 'HEAD') : undefined;
  const { service, loader, inputs, unread } = await readWhatCanBeRead(paths, { ...options, since });
  // A plan of only some of the files would pass for one of all.
  if (unread[0]) throw new Failure(cannotRead(unread[0]));
  const { baseline, covers, release } = await loadBaseline(service.snapshot, loader, paths, inputs, {
    ...options,
    since,
  });
  if (options.tracked) await dropUntracked(service, options);
  printPlan(
    planOf(baseline, service.snapshot, { covers, release: options.kubernetesVersion ?? release }),
    options.format,
  );
}

export function addPlanCommand(program: Command): void {
  const command = program
    .command('plan')
    .description('show what an edit does to claims, volumes and snapshots, and nothing else')
    .argument('[paths...]', 'files, folders, globs, or - for standard input', ['.'])
    .addOption(
      new Option(
        '--since <revision>',
        'compare with a git revision; A... is the merge base with A (default: HEAD)',
      ).conflicts('against'),
    )
    .addOption(
      new Option('--tracked', 'leave out the files that git does not track, as a commit does').conflicts([
        'against',
        'pulumi',
        'cluster',
      ]),
    )
    .option('--against <path>', 'compare with a kubectl dump, or with a folder of earlier manifests')
    .addOption(
      new Option('--pulumi <file>', 'plan what pulumi preview --json has printed; - is standard input').conflicts([
        'since',
        'against',
      ]),
    )
    .option(
      '--acknowledge <name>',
      'with --pulumi: let the loss of NAMESPACE/NAME pass; may be repeated',
      (name: string, names: string[] = []) => [...names, name],
    )
    .addOption(
      new Option('--format <format>', 'how to print the plan').choices(Object.keys(PLAN_FORMATS)).default('text'),
    )
    .addOption(releaseOption())
    .option('--config <file>', 'use this configuration in place of the nearest .kubestow.yaml')
    .addHelpText(
      'after',
      '\nExit status: 0 safe or acknowledged, 1 refused, or data is or may be lost, 2 bad usage or unreadable input.',
    )
    .action(plan);
  addClusterOptions(command, 'compare with what is deployed, read with kubectl get', ['since', 'against', 'pulumi']);
}
