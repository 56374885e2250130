// Small manifests modelled on public bug reports, each with the line that a finding belongs on, or must not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose, readJsonLines } from '../support/fixtures';

/** The rule that each flagged report is about, in the order of the file. */
const CODES = [
  'claim-cannot-bind',
  'unsupported-access-mode',
  'unknown-reserved-parameter',
  'wrong-type',
  'detach-error',
  'attach-error',
  'single-node-claim-in-deployment',
  'node-name-skips-binding',
  'missing-driver-secret',
  'resize-in-progress',
  'invalid-quantity',
  'claim-lost',
];

const reports = readJsonLines(new URL('../data/reports.jsonl', import.meta.url));
const flagged = reports.filter(({ expect }) => expect.flag);

for (const report of reports) {
  const { summary, yaml, expect } = report;
  test(summary, () => {
    const line = yaml.split('\n').findIndex((text) => text.includes(expect.line_contains));
    assert.ok(line >= 0);
    const findings = diagnose(yaml).filter(
      ({ severity, range }) => severity !== 'hint' && (!expect.flag || range.start.line === line),
    );
    assert.deepEqual(
      findings.map(({ code }) => code),
      expect.flag ? [CODES[flagged.indexOf(report)]] : [],
      expect.why,
    );
  });
}
