import type { Command } from 'commander';
import { addChartsCommand } from './charts';
import { addCheckCommand } from './check';
import { addConvertCommand } from './convert';
import { addExplainCommand } from './explain';
import { addGraphCommand } from './graph';
import { addListCommand } from './list';
import { addPlanCommand } from './plan';
import { runProgram } from './program';
import { addRulesCommand } from './rules';
import { Failure } from './terminal';

/** kubestow.cjs starts the server itself, so this only documents it. */
function addLspCommand(program: Command): void {
  program
    .command('lsp')
    .description('run the language server')
    .option('--stdio', 'speak over standard input and output (required)')
    .action(() => {
      throw new Failure('Run the language server as `kubestow lsp --stdio`.');
    });
}

runProgram([
  addCheckCommand,
  addChartsCommand,
  addPlanCommand,
  addConvertCommand,
  addExplainCommand,
  addGraphCommand,
  addListCommand,
  addRulesCommand,
  addLspCommand,
]);
