// Small manifests modelled on public bug reports, each with the line that a finding belongs on, or must not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose, readJsonLines } from '../support/fixtures';

for (const { summary, yaml, expect } of readJsonLines(new URL('../data/reports.jsonl', import.meta.url))) {
  test(summary, () => {
    const line = yaml.split('\n').findIndex((text) => text.includes(expect.line_contains));
    assert.ok(line >= 0);
    const findings = diagnose(yaml).filter(({ severity }) => severity !== 'hint');
    const lines = findings.map(({ range }) => range.start.line);
    if (expect.flag)
      assert.equal(
        lines.filter((at) => at === line).length,
        1,
        `${expect.why}\n${findings.map(({ message }) => message).join('\n')}`,
      );
    else
      assert.deepEqual(
        findings.map(({ message }) => message),
        [],
        expect.why,
      );
  });
}
