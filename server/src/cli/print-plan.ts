// Prints a plan, whatever it was made from, and sets the exit code.
import { isStopped, planJson, planMarkdown, planText, type Plan } from '../service';
import { displayPathOf } from './formats/format';
import { EXIT, paint, print, printable, toJson } from './terminal';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_COMMENT_LENGTH = 65_000;

export const PLAN_FORMATS = {
  text: (plan: Plan): string =>
    planText(plan, {
      nameOf: displayPathOf,
      show: (text, style) => (style ? paint(style, printable(text)) : printable(text)),
    }),
  json: (plan: Plan): string => toJson(planJson(plan, displayPathOf)),
  markdown: (plan: Plan): string => planMarkdown(plan, { nameOf: displayPathOf, maxLength: MAX_COMMENT_LENGTH }),
};

export function printPlan(plan: Plan, format: keyof typeof PLAN_FORMATS): void {
  print(PLAN_FORMATS[format](plan));
  process.exitCode = isStopped(plan) ? EXIT.findings : EXIT.ok;
}
