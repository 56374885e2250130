import { Command, CommanderError } from 'commander';
import { causeOf } from '../node/disk';
import { VERSION } from '../node/installation';
import { addCheckCommand } from './check';
import { addConvertCommand } from './convert';
import { addExplainCommand } from './explain';
import { addGraphCommand } from './graph';
import { addListCommand } from './list';
import { addRulesCommand } from './rules';
import { EXIT, Failure, note } from './terminal';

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
for (const add of [
  addCheckCommand,
  addConvertCommand,
  addExplainCommand,
  addGraphCommand,
  addListCommand,
  addRulesCommand,
])
  add(program);

// kubestow.cjs starts the server itself, so this only documents it.
program
  .command('lsp')
  .description('run the language server')
  .option('--stdio', 'speak over standard input and output (required)')
  .action(() => {
    throw new Failure('Run the language server as `kubestow lsp --stdio`.');
  });

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    return;
  }
  note(`kubestow: ${error instanceof Failure ? error.message : `crashed: ${String(error)}`}`);
  process.exitCode = error instanceof Failure ? error.exitCode : EXIT.usage;
});
