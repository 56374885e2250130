import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { surfaceOf } from './surface';

// The list is what `surfaceOf` gives for commit 222bd2f. Lines may be added to it, and never changed or removed.
test('all that was released still holds', () => {
  const released = readFileSync(new URL('../data/released/surface.txt', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const current = new Set(surfaceOf(fileURLToPath(new URL('../..', import.meta.url))));
  assert.deepEqual(
    released.filter((statement) => !current.has(statement)),
    [],
  );
});
