import { basename, parse, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { uriOfPath } from '../node/disk';
import {
  convertToPulumi,
  formatPulumiMessage,
  GITOPS_CHOICES,
  PULUMI_LANGUAGES,
  type PulumiLanguage,
  type PulumiOptions,
} from '../service';
import { writeProject } from './convert-project';
import { readInputs, STANDARD_INPUT_NAME } from './inputs';
import { isFolder } from './locate';
import { EXIT, Failure, note } from './terminal';

interface Flags extends Pick<
  PulumiOptions,
  'patch' | 'import' | 'protect' | 'all' | 'namespace' | 'duplicates' | 'gitops'
> {
  readonly build?: readonly string[];
  readonly to: PulumiLanguage;
  readonly sdk: '3' | '4';
  readonly out?: string;
}

async function convert(paths: string[], { to, sdk, out, build, ...flags }: Flags): Promise<void> {
  if (out === '') throw new Failure('--out needs the name of a folder.');
  const { inputs } = await readInputs(paths, { alone: false });
  const named = new Set([...paths, STANDARD_INPUT_NAME]);
  const sources = inputs.map(({ name, file }) => ({ name, file, found: !named.has(name) }));
  const folders = paths.filter(isFolder).map((path) => uriOfPath(resolve(path)));
  const projectName = out === undefined ? parse(paths[0] ?? '').name : basename(resolve(out));
  const conversion = await convertToPulumi(
    { sources, folders },
    { ...flags, builds: build, language: to, sdk: sdk === '3' ? 3 : 4, projectName },
  );
  if (conversion.ok && out !== undefined) await writeProject(out, conversion.project);
  for (const line of conversion.messages.flatMap(formatPulumiMessage)) note(line);
  if (!conversion.ok) throw new Failure('Nothing is converted.', EXIT.findings);

  if (conversion.importable)
    note(
      'note: These objects look exported from a cluster, or deployed to one. Pass --import to adopt the objects that exist, rather than create them.',
    );
  if (out === undefined) process.stdout.write(conversion.program.text);
  else
    note(
      `Wrote ${conversion.project.map(({ path }) => path).join(', ')} to ${out}. Next, there: ${conversion.nextSteps.join(' && ')}`,
    );
}

export function addConvertCommand(program: Command): void {
  program
    .command('convert')
    .description('convert manifests to a Pulumi program')
    .argument('<paths...>', 'files, folders, globs, or - for standard input')
    .addOption(
      new Option('--to <language>', 'the language of the program').choices(PULUMI_LANGUAGES).makeOptionMandatory(),
    )
    .addOption(new Option('--sdk <major>', 'the version of the Pulumi Kubernetes SDK').choices(['4', '3']).default('4'))
    .option('--all', 'convert every kind, not only storage')
    .option('--namespace <name>', 'the namespace of objects that name none')
    .addOption(
      new Option('--duplicates <which>', 'which to keep of objects that share a name').choices(['first', 'last']),
    )
    .option(
      '--build <name>',
      'convert only this build of Flux or Argo CD; may be repeated',
      (name: string, names: string[] = []) => [...names, name],
    )
    .addOption(
      new Option('--gitops <what>', "what becomes of Flux's and Argo CD's own resources")
        .choices(GITOPS_CHOICES)
        .default('suspend'),
    )
    .option('--patch', 'convert every object to its Patch resource')
    .option('--import', 'adopt objects that exist, rather than create them')
    .option('--no-protect', 'let Pulumi delete and replace what holds data')
    .option('--out <folder>', 'write a whole project there, never overwriting, rather than print the program')
    .action(convert);
}
