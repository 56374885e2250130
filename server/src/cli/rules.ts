import type { Command } from 'commander';
import { RULES, RULES_BY_GROUP } from '../service';
import { Failure, paint, print } from './terminal';

function listRules(): void {
  const width = Math.max(...[...RULES.keys()].map((code) => code.length));
  const groups = RULES_BY_GROUP.map(({ title, rules }) => [
    paint('bold', title),
    ...rules.map(
      ({ code, severity, summary }) => `  ${code.padEnd(width)}  ${severity.padEnd('warning'.length)}  ${summary}`,
    ),
  ]);
  print(groups.map((lines) => lines.join('\n')).join('\n\n'));
}

function describeRule(code: string): void {
  const rule = RULES.get(code);
  if (!rule) throw new Failure(`No rule has the code ${code}. \`kubestow rules\` lists them.`);
  print(`${paint('bold', code)} (${rule.severity}): ${rule.summary}\n\n${rule.description}`);
}

export function addRulesCommand(program: Command): void {
  program
    .command('rules')
    .description('list the rules, or describe one')
    .argument('[code]', "a finding's code")
    .action((code?: string) => (code === undefined ? listRules() : describeRule(code)));
}
