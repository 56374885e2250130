// kubestow explain: what the statuses in a dump mean.
import { Option, type Command } from 'commander';
import { statusReport, type ReportedObject, type ReportedProblem, type StatusReport } from '../service';
import { GROUPS_FOR } from '../project/cluster';
import { addClusterOptions, readClusterInput, type ClusterOptions } from './cluster';
import { readInputs, releaseOption, type Input, type InputOptions } from './inputs';
import { STANDARD_INPUT } from './locate';
import { EXIT, Failure, paint, print, printable, toJson } from './terminal';

interface Options extends InputOptions, ClusterOptions {
  readonly format: 'text' | 'json';
}

/** The name under which the user knows a file. */
type NameOf = (uri: string) => string;

const INDENT = ' '.repeat(12);
const WIDTH = 100;
const STEP_MARKS = { done: '[x]', current: '[>]', failed: '[!]', ahead: '[ ]' } as const;

function wrapped(text: string, hanging = ''): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && INDENT.length + last.length + word.length < WIDTH)
      lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(last === undefined ? word : hanging + word);
  }
  return lines;
}

function section(label: string, lines: readonly string[]): string[] {
  return lines.map((line, index) => (index === 0 ? paint('dim', `  ${label}:`.padEnd(INDENT.length)) : INDENT) + line);
}

function problemLines(
  { summary, cause, evidence, steps, next }: ReportedProblem,
  { uri }: ReportedObject,
  nameOf: NameOf,
): string[] {
  const facts = evidence.map((item) => {
    const place = item.uri === uri ? `line ${item.line}` : `${nameOf(item.uri)}:${item.line}`;
    return printable(`${place}: ${item.object ? `${item.object}, ` : ''}${item.path}: ${item.value}`);
  });
  const actions = next.flatMap(({ risk, text, command }, index) => {
    const number = next.length > 1 ? `${index + 1}. ` : '';
    const hanging = ' '.repeat(number.length);
    const warning = risk ? wrapped(`${number}CAN LOSE DATA: ${risk}`, hanging).map((line) => paint('red', line)) : [];
    const words = wrapped(risk ? hanging + text : number + text, hanging);
    return [...warning, ...words, ...(command ? [`${hanging}  ${paint('cyan', printable(command))}`] : [])];
  });
  return [
    `  ${paint('bold', printable(summary))}`,
    ...section('Cause', wrapped(cause)),
    ...section('Evidence', facts),
    ...section(
      'Steps',
      steps.map(({ state, text }) => `${STEP_MARKS[state]} ${text}`),
    ),
    ...section('Next', actions),
  ];
}

function asText({ troubled, unread, notes, summary }: StatusReport, nameOf: NameOf): string {
  const blocks = troubled.map((object) => {
    const state = paint(object.state === 'stuck' ? 'red' : 'yellow', object.state.toUpperCase());
    const heading = `${state} ${paint('bold', printable(object.title))} ${paint('dim', printable(`(${nameOf(object.uri)}:${object.line})`))}`;
    const held = object.affected.map(({ title, uri, line }) =>
      printable(`${title} (${uri === object.uri ? 'line ' : `${nameOf(uri)}:`}${line})`),
    );
    return [
      heading,
      object.problems.map((problem) => problemLines(problem, object, nameOf).join('\n')).join('\n\n'),
      ...section('Holds up', held),
    ].join('\n');
  });
  const failures = unread.map(
    ({ uri, line, message }) => `${paint('red', 'UNREADABLE')} ${printable(`${nameOf(uri)}:${line}: ${message}`)}`,
  );
  const remarks = notes.map(({ text, command }) =>
    section('Note', [...wrapped(text), ...(command ? [`  ${paint('cyan', printable(command))}`] : [])]).join('\n'),
  );
  return [...blocks, ...failures, ...remarks, summary].join('\n\n');
}

function asJson({ troubled, healthy, withoutStatus, unread, notes }: StatusReport, nameOf: NameOf): string {
  const named = <T extends { uri: string }>({ uri, ...rest }: T): Omit<T, 'uri'> => ({ file: nameOf(uri), ...rest });
  const objects = troubled.map(({ title, problems, affected, ...object }) => ({
    ...named(object),
    problems: problems.map((problem) => ({ ...problem, evidence: problem.evidence.map(named) })),
    affected: affected.map(({ uri, line, kind, namespace, name }) => named({ uri, line, kind, namespace, name })),
  }));
  return toJson({ troubled: objects, healthy: healthy.length, withoutStatus, unread: unread.map(named), notes });
}

async function inputsOf(paths: readonly string[], options: Options): Promise<Input[]> {
  if (options.cluster) return (await readClusterInput(paths, options, GROUPS_FOR.explain)).inputs;
  if (paths.length === 0 && process.stdin.isTTY)
    throw new Failure('Name a file, pipe in the output of kubectl get, describe or events, or use --cluster.');
  return (await readInputs(paths.length > 0 ? paths : [STANDARD_INPUT], { ...options, together: true })).inputs;
}

async function explain(paths: readonly string[], options: Options): Promise<void> {
  const inputs = await inputsOf(paths, options);
  const names = new Map(inputs.map(({ file, name }) => [file.uri, name]));
  const report = statusReport(inputs.map(({ file }) => file));
  print((options.format === 'json' ? asJson : asText)(report, (uri) => names.get(uri) ?? uri));
  // A stuck object is an answer, not a failure. A document that was not read is one.
  if (report.unread.length > 0) process.exitCode = EXIT.findings;
}

export function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .description("say what is stuck in kubectl's output or in an error message, why, and what to do next")
    .argument('[file...]', 'dumps or pasted text to read, or - for standard input (the default)')
    .addOption(new Option('--format <format>', 'how to print the report').choices(['text', 'json']).default('text'))
    .addOption(releaseOption())
    .action(explain);
  addClusterOptions(command, 'read the cluster with kubectl get, in place of files');
}
