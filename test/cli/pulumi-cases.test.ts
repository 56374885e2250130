// Small projects on which a move to Pulumi once went wrong.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, kubestow } from '../support/cli';
import { readJsonLines } from '../support/fixtures';

for (const { id, files, args, expect } of readJsonLines(new URL('../data/pulumi-cases.jsonl', import.meta.url))) {
  test(id, (t) => {
    const { status, stdout, stderr } = kubestow(args, { cwd: folderWith(t, files) });
    const output = stdout + stderr;
    assert.equal(status, expect.exit ?? (expect.flag ? 1 : 0), output);
    for (const text of expect.mentions ?? []) assert.ok(output.includes(text), `${text} is not in:\n${output}`);
    for (const text of expect.absent ?? []) assert.ok(!output.includes(text), `${text} is in:\n${output}`);
  });
}
