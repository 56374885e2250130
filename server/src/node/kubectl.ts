// Runs the user's own kubectl, and puts its failures into words.
import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { ClusterError, type ClusterAccess } from '../project/cluster';
import { LIMITS } from '../service';

interface KubectlOptions extends ClusterAccess {
  readonly signal?: AbortSignal;
  readonly seconds: number;
}

/** kubectl ran and failed. The message is the last thing that it said. */
export class KubectlFailed extends ClusterError {}

/** What kubectl says, and what that means. The first match counts. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [
    /current-context must exist|no configuration has been provided/,
    'kubectl has no current context. Choose one, or name a kubeconfig.',
  ],
  [/cannot locate context|context .* does not exist|context was not found/, 'The kubeconfig has no such context.'],
  [
    /Unauthorized|must be logged in|provide credentials|getting credentials|Please enter Username/,
    'The cluster does not accept your login, which may have expired. Log in again.',
  ],
  [/x509|tls: /, "The cluster's certificate could not be verified."],
  [
    /was refused|connection refused|no such host|no route to host|unreachable|Unable to connect|timeout/,
    'The cluster cannot be reached.',
  ],
];

function failureOf(stderr: string): KubectlFailed {
  const said = stderr.trim().split('\n').at(-1)?.slice(0, 1000) ?? '';
  const cause = CAUSES.find(([pattern]) => pattern.test(said))?.[1] ?? 'The cluster could not be read.';
  return new KubectlFailed(`${cause} kubectl says: ${said}`);
}

/** kubectl runs in the home folder, so paths that are relative to ours are spelt out. */
function environment(): NodeJS.ProcessEnv {
  const paths = process.env.KUBECONFIG?.split(delimiter).filter(Boolean);
  return { ...process.env, KUBECONFIG: paths?.map((path) => resolve(path)).join(delimiter) };
}

/** Resolves to what kubectl prints. Only `get` talks to the cluster; `config` reads the kubeconfig. */
export function runKubectl(verb: 'get' | 'config', args: readonly string[], options: KubectlOptions): Promise<string> {
  const { context, kubeconfig, signal, seconds } = options;
  const access = [
    ...(context ? [`--context=${context}`] : []),
    ...(kubeconfig ? [`--kubeconfig=${resolve(kubeconfig)}`] : []),
  ];
  // Windows looks for a program in the current folder first, and a repository must not supply it.
  const settings = { cwd: homedir(), env: environment(), signal, timeout: seconds * 1000, maxBuffer: LIMITS.fileSize };
  return new Promise((done, fail) => {
    const child = execFile('kubectl', [verb, ...args, ...access], settings, (error, stdout, stderr) => {
      if (!error) done(stdout);
      else if (signal?.aborted) fail(new ClusterError('Reading the cluster was cancelled.'));
      else if (error.code === 'ENOENT')
        fail(new ClusterError('kubectl was not found. Install it, and put it on the PATH.'));
      else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') fail(new ClusterError(TOO_MUCH));
      else if (error.killed)
        fail(
          new ClusterError(
            `The cluster did not answer within ${seconds} seconds. It may be down or behind a VPN, or kubectl may be waiting for you to log in.`,
          ),
        );
      else fail(failureOf(stderr || error.message));
    });
    // A kubectl that asks for a password then fails at once.
    child.stdin?.end();
  });
}

export const TOO_MUCH = `The cluster's objects take more than ${LIMITS.fileSize / 2 ** 20} MiB, which is Kubestow's limit. Read one namespace at a time.`;
