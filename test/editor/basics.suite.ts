import assert from 'node:assert/strict';
import { codeOf, diagnostics, openFile, test } from './harness/host';

test('a syntax error in a claim is reported', async () => {
  const { uri } = await openFile('broken.yaml', 'apiVersion: v1\nkind: PersistentVolumeClaim\nspec: [\n');
  assert.deepEqual((await diagnostics(uri)).map(codeOf), ['yaml-syntax']);
});
