import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  countStorageObjects,
  leadsOutside,
  limitExceeded,
  quotableLine,
  type Diagnostic,
  holdsPreview,
} from '../service';
import { checkEdits, type BaselineOptions } from './baseline';
import { fixInputs } from './fix';
import { displayPathOf, type FileReport, type Totals } from './formats/format';
import { githubFormat } from './formats/github';
import { jsonFormat } from './formats/json';
import { sarifFormat } from './formats/sarif';
import { textFormat } from './formats/text';
import {
  cannotRead,
  readWhatCanBeRead,
  releaseOption,
  STANDARD_INPUT_NAME,
  type InputOptions,
  type UnreadInput,
} from './inputs';
import { STANDARD_INPUT } from './locate';
import { stopIfHeapIsFull } from './memory';
import { TerminalProgress } from './progress';
import { drained, EXIT, Failure, note } from './terminal';

const FORMATS = { text: textFormat, json: jsonFormat, sarif: sarifFormat, github: githubFormat };

interface CheckOptions extends InputOptions, BaselineOptions {
  readonly format: keyof typeof FORMATS;
  readonly fix?: boolean;
  readonly maxWarnings?: number;
}

function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number, 0 or more.');
  return Number(text);
}

const isFinding = ({ problem }: UnreadInput): boolean => problem === 'too-large' || problem === 'outside';

function unreadReport({ name, message, problem }: UnreadInput): FileReport {
  const diagnostic =
    problem === 'outside'
      ? leadsOutside(`The link ${name} is not followed: ${message}.`)
      : limitExceeded(`This file is not checked: ${message}.`);
  return { name, lineAt: () => '', diagnostics: [diagnostic] };
}

const byPosition = ({ range: { start: a } }: Diagnostic, { range: { start: b } }: Diagnostic): number =>
  a.line - b.line || a.character - b.character;

async function check(paths: readonly string[], options: CheckOptions): Promise<void> {
  if (options.fix && paths.includes(STANDARD_INPUT))
    throw new Failure('--fix rewrites files, so it cannot take standard input.');
  const { service, loader, inputs, unread } = await readWhatCanBeRead(paths, { ...options, reportsLinks: true });
  const failures = unread.filter((input) => !isFinding(input)).map(cannotRead);
  const totals: Totals = { files: inputs.length, objects: 0, fixed: 0, error: 0, warning: 0, info: 0, hint: 0 };
  const progress = new TerminalProgress();

  if (options.fix) {
    const fixing = await fixInputs(service, inputs, options.kubernetesVersion);
    totals.fixed = fixing.fixed;
    failures.push(...fixing.failures);
  }

  const edits = await checkEdits(service.snapshot, loader, paths, inputs, options);
  const unshown = new Map(edits?.byUri);
  const format = FORMATS[options.format]();
  const show = async (report: FileReport): Promise<void> => {
    for (const { severity } of report.diagnostics) totals[severity]++;
    progress.clear();
    format.file(report);
    await drained();
  };
  for (const [
    index,
    {
      name,
      file: { uri },
    },
  ] of inputs.entries()) {
    progress.show('Checking', index, inputs.length);
    stopIfHeapIsFull();
    const file = service.view(uri, options.kubernetesVersion);
    const diagnostics = [...service.diagnose(file), ...(unshown.get(uri) ?? [])].sort(byPosition);
    unshown.delete(uri);
    if (diagnostics.length > 0)
      await show({ name, diagnostics, lineAt: (line) => quotableLine(file.sourceFile, line) });
  }
  // An edit may be in a base that was not named, and a removed object only in the dump.
  for (const [uri, diagnostics] of unshown) {
    const file = service.snapshot.sourceFile(uri) ?? edits?.baseline.workspace.sourceFile(uri);
    await show({
      name: displayPathOf(uri),
      diagnostics: diagnostics.toSorted(byPosition),
      lineAt: (line) => (file ? quotableLine(file, line) : ''),
    });
  }
  for (const input of unread) if (isFinding(input)) await show(unreadReport(input));
  progress.clear();
  totals.objects = countStorageObjects(
    service.snapshot,
    inputs.map(({ file }) => file.uri),
  );
  format.end(totals);

  if (inputs.length + unread.length === 0) note('Nothing was read: there is no YAML or JSON file there.');
  for (const { name, text, file } of inputs) {
    const isNamed = name === STANDARD_INPUT_NAME || paths.includes(name);
    if (isNamed && text.trim() === '') note(`Nothing was read from ${name}: it is empty.`);
    if (holdsPreview(file))
      note(`${name} is a Pulumi preview. For what it replaces and deletes, use kubestow plan --pulumi.`);
  }
  for (const failure of failures) note(`kubestow: ${failure}`);
  const tooManyWarnings = totals.warning > (options.maxWarnings ?? Infinity);
  if (tooManyWarnings)
    note(`kubestow: There are more warnings than the ${options.maxWarnings} that --max-warnings allows.`);
  if (failures.length > 0) process.exitCode = EXIT.usage;
  else process.exitCode = totals.error > 0 || tooManyWarnings ? EXIT.findings : EXIT.ok;
}

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('report what Kubernetes would refuse, and what would not work as meant')
    .argument('[paths...]', 'files, folders, globs, or - for standard input', ['.'])
    .addOption(new Option('--format <format>', 'how to print findings').choices(Object.keys(FORMATS)).default('text'))
    .addOption(releaseOption())
    .addOption(
      new Option(
        '--since <revision>',
        'also check the edits since a git revision; A... is the merge base with A',
      ).conflicts('against'),
    )
    .option('--against <path>', 'also check the edits from a kubectl dump, or from a folder of earlier manifests')
    .option('--fix', 'first apply the fixes that have one safe answer')
    .option('--max-warnings <count>', 'exit with 1 if there are more warnings than this', parseCount)
    .option('--config <file>', 'use this configuration in place of the nearest .kubestow.yaml')
    .addHelpText('after', '\nExit status: 0 no errors, 1 errors or too many warnings, 2 bad usage or unreadable input.')
    .action(check);
}
