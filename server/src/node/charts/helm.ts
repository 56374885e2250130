// Runs the user's own `helm template` on a private copy of a chart.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import which from 'which';
import type { RenderRequest } from '../../service';
import { causeOf } from '../disk';
import type { Chart } from './chart';

const TEMPLATE_SECONDS = 30;
const MAX_OUTPUT_BYTES = 32 * 2 ** 20;

export interface Helm {
  readonly path: string;
  /** It changes when the program is replaced. */
  readonly identity: string;
}

/** `program` is a name or an absolute path. The current folder is never searched, since it is a repository's. */
export function findHelm(program: string): Helm | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const candidates = isAbsolute(program) ? [program] : folders.map((folder) => join(folder, program));
  for (const candidate of candidates) {
    const path = which.sync(candidate, { nothrow: true });
    if (path === null) continue;
    const { size, mtimeMs } = statSync(path);
    return { path, identity: `${realpathSync(path)} ${size} ${mtimeMs}` };
  }
  return undefined;
}

/** Helm's message. */
export class HelmFailure extends Error {
  constructor(
    message: string,
    /** Helm itself refused, and would do so again. A time-out may not recur. */
    readonly isVerdict: boolean,
  ) {
    super(message);
  }
}

interface RunOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly seconds: number;
  readonly input?: string;
  readonly signal?: AbortSignal;
}

/** Resolves to what it prints. Throws a `HelmFailure`, or the signal's reason. */
export function runHelm(helm: Helm, args: readonly string[], options: RunOptions): Promise<string> {
  const { cwd, env, seconds, input = '', signal } = options;
  const limits = { timeout: seconds * 1000, maxBuffer: MAX_OUTPUT_BYTES, killSignal: 'SIGKILL' } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(helm.path, args, { cwd, env, signal, windowsHide: true, ...limits }, (error, out, said) => {
      if (!error) resolve(out);
      else if (signal?.aborted) reject(signal.reason);
      else if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        reject(new HelmFailure(`it printed more than the limit of ${MAX_OUTPUT_BYTES / 2 ** 20} MiB`, true));
      else if (error.killed) reject(new HelmFailure(`it did not end within the limit of ${seconds} seconds`, false));
      else if (said.includes('Error: ')) reject(new HelmFailure(messageIn(said), true));
      else reject(new HelmFailure(`${helm.path} failed: ${said.trim().split('\n')[0] || causeOf(error)}`, false));
    });
    // Helm may fail before it has read the values, and then says why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Helm prints warnings before its error, and advice about its own flags after it. */
const messageIn = (said: string): string =>
  said
    .slice(said.indexOf('Error: ') + 'Error: '.length)
    .replace(/Use --debug flag.*/, '')
    .replace(/\s+/g, ' ')
    .trim();

/** The user's environment, since a version manager may need it, without anything of Helm's or of a cluster's. */
function isolatedEnvironment(home: string): NodeJS.ProcessEnv {
  const others = Object.entries(process.env).filter(([name]) => !/^(?:HELM_|KUBE)/i.test(name));
  const folders = ['HELM_CACHE_HOME', 'HELM_CONFIG_HOME', 'HELM_DATA_HOME', 'HELM_PLUGINS'].map((name) => [name, home]);
  return { ...Object.fromEntries([...others, ...folders]), KUBECONFIG: join(home, 'none'), HELM_NO_PLUGINS: '1' };
}

/** Helm's validator has these built in: `http://json-schema.org/draft-07/schema#`, `https://json-schema.org/draft/2020-12/schema`. */
const BUILT_IN_DRAFT = /^https?:\/\/json-schema\.org\/(?:draft-0[467]\/|draft\/20(?:19-09|20-12)\/)?schema#?$/;

/** Helm fetches what a schema refers to, from the network or the disk. */
function isSelfContained(schema: Buffer): boolean {
  let refersOutside = false;
  try {
    JSON.parse(schema.toString(), (key, value: unknown) => {
      if (typeof value !== 'string') return value;
      if (['$ref', '$dynamicRef', '$recursiveRef'].includes(key)) refersOutside ||= !value.startsWith('#');
      if (key === '$schema') refersOutside ||= !BUILT_IN_DRAFT.test(value);
      return value;
    });
  } catch {
    return false;
  }
  return !refersOutside;
}

// Some disks ignore case, so another spelling would be read as the schema.
const isSchema = (path: string): boolean => path.toLowerCase() === 'values.schema.json';

export class ChartCopy {
  private readonly top = mkdtempSync(join(tmpdir(), 'kubestow-'));
  private readonly schemas: string[] = [];

  constructor(private readonly helm: Helm) {}

  private write(folder: string, path: string, content: string | Buffer): void {
    const target = join(folder, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
  }

  add({ files, dependencies }: Chart, folder = join(this.top, 'chart')): void {
    for (const [path, content] of files) {
      if (isSchema(path) && !isSelfContained(content)) continue;
      if (isSchema(path)) this.schemas.push(join(folder, path));
      this.write(folder, path, content);
    }
    const written = new Set<string>();
    for (const { name, chart } of dependencies) {
      const identity = chart?.digest ?? name;
      if (written.has(identity)) continue;
      written.add(identity);
      const below = join(folder, 'charts', String(written.size));
      // Helm refuses a chart that lacks a dependency, so an empty one stands in.
      if (chart) this.add(chart, below);
      else this.write(below, 'Chart.yaml', JSON.stringify({ apiVersion: 'v2', name, version: '0.0.0' }));
    }
  }

  removeSchemas(): void {
    for (const path of this.schemas.splice(0)) rmSync(path);
  }

  template(request: RenderRequest, kubeVersion: string, signal?: AbortSignal): Promise<string> {
    const { name, namespace, values, apiVersions = [] } = request;
    const flags = [`--namespace=${namespace}`, `--kube-version=${kubeVersion}`, '--skip-tests', '--values=-'];
    flags.push(...apiVersions.map((version) => `--api-versions=${version}`));
    const env = isolatedEnvironment(join(this.top, 'home'));
    const options = { cwd: this.top, env, seconds: TEMPLATE_SECONDS, input: values, signal };
    return runHelm(this.helm, ['template', ...flags, '--', name, './chart'], options);
  }

  remove(): Promise<void> {
    return rm(this.top, { recursive: true, force: true });
  }
}
