// Small projects on which a check was once silent, raised a false alarm or showed a secret.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repositoryIn } from '../changes/git';
import { folderWith, kubestow } from '../support/cli';
import { readJsonLines } from '../support/fixtures';

for (const { name, before, files, args, expect } of readJsonLines(new URL('../data/harm.jsonl', import.meta.url))) {
  test(name, (t) => {
    const cwd = folderWith(t, before ?? files);
    const gone = Object.fromEntries(Object.keys(before ?? {}).map((path) => [path, undefined]));
    if (before) repositoryIn(cwd).write({ ...gone, ...files });
    const { stdout, stderr } = kubestow(args, { cwd });
    const isFlagged = JSON.parse(stdout).some(({ severity }) => severity === 'error' || severity === 'warning');
    assert.equal(isFlagged, expect.flag, stdout + stderr);
    for (const text of expect.mentions ?? []) assert.ok(stdout.includes(text), `${text} is not in ${stdout}`);
    for (const text of expect.absent ?? []) assert.ok(!(stdout + stderr).includes(text), `${text} is in ${stdout}`);
  });
}
