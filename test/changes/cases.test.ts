// Small projects and one edit of each. `edit` has the new text of each file, or null where it is deleted.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isStopped, routeLines } from '../../server/src/service';
import { plan, since } from './support';

const cases = readFileSync('test/changes/cases.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

for (const { name, args, expect, before, edit } of cases) {
  test(name, () => {
    const after = Object.fromEntries(Object.entries({ ...before, ...edit }).filter(([, text]) => text !== null));
    if (args[0] === 'plan') return assert.equal(Number(isStopped(plan(before, after))), expect.exit);
    const named = args.filter((arg) => arg.endsWith('.yaml'));
    const findings = since(before, after, 34, named);
    const output = findings
      .flatMap(({ file, severity, message, route }) => [file, severity, message, ...(route ? routeLines(route) : [])])
      .join('\n');
    const isFlagged = findings.some(({ severity }) => severity === 'error' || severity === 'warning');
    if ('flag' in expect) assert.equal(isFlagged, expect.flag, output);
    for (const text of expect.mentions ?? []) assert.ok(output.includes(text), `"${text}" is not in:\n${output}`);
    for (const text of expect.absent ?? []) assert.ok(!output.includes(text), `"${text}" is in:\n${output}`);
  });
}
