// Runs the command with the real Helm, in a repository and a cache of its own.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { repositoryIn } from '../changes/git';
import { companionsPath } from '../install/companions';
import { folderWith, KUBESTOW } from '../support/cli';

/** KUBESTOW_TEST_HELM names another, such as Helm 3. */
export const realHelm = () => process.env.KUBESTOW_TEST_HELM ?? join(companionsPath().split(delimiter).at(-1), 'helm');

/** An environment whose `helm` is the real one, behind a script that notes each start with its process id and folder. */
export function helmEnvironment(t) {
  const home = folderWith(t, { kubeconfig: '' });
  const log = join(home, 'starts');
  const script = `#!/bin/sh\necho "$$ $PWD kubeconfig=$KUBECONFIG" >> '${log}'\nexec '${realHelm()}' "$@"\n`;
  const program = join(folderWith(t, { helm: script }), 'helm');
  chmodSync(program, 0o755);
  const env = {
    KUBESTOW_HELM: program,
    KUBESTOW_CACHE: join(home, 'cache'),
    KUBECONFIG: join(home, 'kubeconfig'),
    ...Object.fromEntries(['CACHE', 'CONFIG', 'DATA'].map((part) => [`HELM_${part}_HOME`, join(home, 'helm')])),
  };
  return { env, starts: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []) };
}

/** A repository whose first commit holds `files`. */
export function helmProject(t, files) {
  const repository = repositoryIn(folderWith(t, files));
  const { env, starts } = helmEnvironment(t);
  // The servers of a test run in this process, so it must not block.
  const run = (args, more = {}) =>
    new Promise((resolve) => {
      const options = { cwd: repository.folder, env: { ...process.env, ...env, ...more } };
      execFile(process.execPath, [KUBESTOW, ...args], options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  const json = async (...args) => JSON.parse((await run([...args, '--format', 'json'])).stdout);
  const linesOf = (file) => readFileSync(join(repository.folder, file), 'utf8').split('\n');
  const textAt = ({ file, line, column, endColumn }) => linesOf(file)[line - 1].slice(column - 1, endColumn - 1);
  return {
    ...repository,
    env,
    starts,
    run,
    json,
    /** Each claim as `namespace/name size class`. */
    listed: async () =>
      (await json('list')).map((item) => `${item.namespace}/${item.name} ${item.size} ${item.storageClass}`),
    /** Each finding as `file severity code text`. */
    findings: async (...args) =>
      (await json('check', ...args)).map((found) => `${found.file} ${found.severity} ${found.code} ${textAt(found)}`),
  };
}

/** Serves `routes`, which map a path to a body and its type, on 127.0.0.1. */
export async function serve(t, routes = new Map()) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const { body, headers } = routes.get(request.url) ?? {};
    response.writeHead(body ? 200 : 404, body && { 'content-length': Buffer.byteLength(body), ...headers });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return { host: `127.0.0.1:${server.address().port}`, routes, requests };
}
