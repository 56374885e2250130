// Hooks and pipelines run `check` over and over, so it has a bundle without the other commands.
import { addCheckCommand } from './check';
import { runProgram } from './program';

runProgram([addCheckCommand]);
