import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { causeOf } from '../io/files';
import {
  convertToPulumi,
  formatPulumiMessage,
  isPatchFile,
  PULUMI_LANGUAGES,
  type ProjectFile,
  type PulumiLanguage,
} from '../service';
import { readInputs, STANDARD_INPUT_NAME } from './inputs';
import { EXIT, Failure, note } from './terminal';

interface Flags {
  readonly to: PulumiLanguage;
  readonly sdk: '3' | '4';
  readonly patch?: boolean;
  readonly import?: boolean;
  readonly protect: boolean;
  readonly out?: string;
}

/** Writes all of the files or none, and replaces nothing. */
function writeProject(folder: string, files: readonly ProjectFile[]): void {
  const created: string[] = [];
  try {
    const taken = files
      .map(({ path }) => join(folder, path))
      .filter((path) => lstatSync(path, { throwIfNoEntry: false }));
    if (taken.length > 0) throw new Failure(`Nothing is written, since that would overwrite ${taken.join(', ')}.`);
    for (const { path, text } of files) {
      const target = join(folder, path);
      const madeFolder = mkdirSync(dirname(target), { recursive: true });
      if (madeFolder) created.push(madeFolder);
      writeFileSync(target, text, { flag: 'wx' });
      created.push(target);
    }
  } catch (error) {
    for (const path of created) rmSync(path, { recursive: true, force: true });
    throw error instanceof Failure ? error : new Failure(`Cannot write the project to ${folder}: ${causeOf(error)}.`);
  }
}

async function convert(paths: string[], { to, sdk, out, ...flags }: Flags): Promise<void> {
  if (out === '') throw new Failure('--out needs the name of a folder.');
  const { inputs } = await readInputs(paths);
  const named = new Set([...paths, STANDARD_INPUT_NAME]);
  const sources = inputs.map(({ name, text, file }) => ({
    name,
    text,
    patch: isPatchFile(file),
    found: !named.has(name),
  }));
  const projectName = out === undefined ? parse(paths[0] ?? '').name : basename(resolve(out));
  const conversion = await convertToPulumi(sources, { ...flags, language: to, sdk: sdk === '3' ? 3 : 4, projectName });
  if (conversion.ok && out !== undefined) writeProject(out, conversion.project);
  for (const message of conversion.messages) note(formatPulumiMessage(message));
  if (!conversion.ok) throw new Failure('Nothing is converted.', EXIT.findings);

  if (conversion.importable)
    note(
      'note: This looks exported from a cluster. Pass --import to adopt the objects that exist, rather than create them.',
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
    .description('convert storage manifests to a Pulumi program')
    .argument('<paths...>', 'files, folders, globs, or - for standard input')
    .addOption(
      new Option('--to <language>', 'the language of the program').choices(PULUMI_LANGUAGES).makeOptionMandatory(),
    )
    .addOption(new Option('--sdk <major>', 'the version of the Pulumi Kubernetes SDK').choices(['4', '3']).default('4'))
    .option('--patch', 'convert every object to its Patch resource')
    .option('--import', 'adopt objects that exist, rather than create them')
    .option('--no-protect', 'let Pulumi delete and replace claims and volumes')
    .option('--out <folder>', 'write a whole project there, never overwriting, rather than print the program')
    .action(convert);
}
