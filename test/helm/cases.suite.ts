// Small projects with charts, each with a command and what it must say. The expectations are model-labelled.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { describe, test } from 'node:test';
import { readJsonLines } from '../support/fixtures';
import { helmProject } from './support';

describe('projects with charts', { concurrency: availableParallelism() }, () => {
  for (const { name, before = {}, files, args, expect } of readJsonLines(new URL('cases.jsonl', import.meta.url))) {
    test(name, async (t) => {
      const project = helmProject(t, before);
      project.write({ ...Object.fromEntries(Object.keys(before).map((path) => [path, undefined])), ...files });
      const { status, stdout, stderr } = await project.run(args);
      assert.notEqual(status, 2, stderr);
      const isFlagged = JSON.parse(stdout).some(({ severity }) => severity === 'error' || severity === 'warning');
      if (expect.flag !== undefined) assert.equal(isFlagged, expect.flag, stdout);
      for (const text of expect.mentions ?? []) assert.ok(stdout.includes(text), `${text} is not in ${stdout}`);
      for (const text of expect.absent ?? []) assert.ok(!stdout.includes(text), `${text} is in ${stdout}`);
    });
  }
});
