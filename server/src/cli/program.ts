import { Command, CommanderError } from 'commander';
import { causeOf } from '../node/disk';
import { VERSION } from '../node/installation';
import { EXIT, Failure, note } from './terminal';

/** Runs the one of `commands` that the arguments name, and sets the exit code. */
export function runProgram(commands: readonly ((program: Command) => void)[]): void {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    note(`kubestow: Cannot write the output: ${causeOf(error)}.`);
    process.exit(EXIT.usage);
  });

  const program = new Command('kubestow')
    .description('Checks, explains and converts Kubernetes storage manifests, offline.')
    .version(VERSION)
    .exitOverride();
  for (const add of commands) add(program);

  program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
      return;
    }
    note(`kubestow: ${error instanceof Failure ? error.message : `crashed: ${String(error)}`}`);
    process.exitCode = error instanceof Failure ? error.exitCode : EXIT.usage;
  });
}
