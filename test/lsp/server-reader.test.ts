import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const SCRIPT = `
  import { serverReader } from './scripts/lib/server-reader.mjs';
  serverReader(process.stdin).listen(({ method }) => console.log(method));
`;

test('the build and the tests can end after their server was stopped in the middle of a message', () => {
  const body = JSON.stringify({ jsonrpc: '2.0', method: 'whole' });
  const header = `Content-Length: ${body.length}\r\n\r\n`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', SCRIPT], {
    input: header + body + header,
    encoding: 'utf8',
    timeout: 60_000,
  });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: 'whole\n' }, stderr || undefined);
});
