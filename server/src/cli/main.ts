import { Command, CommanderError } from 'commander';
import { VERSION } from '../io/version';
import { addConvertCommand } from './convert';
import { addExplainCommand } from './explain';
import { addGraphCommand } from './graph';
import { EXIT, Failure, note } from './terminal';

const program = new Command('kubestow').description('Checks, explains and converts Kubernetes storage manifests, offline.').version(VERSION).exitOverride();
for (const add of [addConvertCommand, addExplainCommand, addGraphCommand]) add(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    return;
  }
  note(`kubestow: ${error instanceof Failure ? error.message : `crashed: ${String(error)}`}`);
  process.exitCode = error instanceof Failure ? error.exitCode : EXIT.usage;
});
