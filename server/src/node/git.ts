// Runs git, only to read.
import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { BaselineError } from '../project/baseline';

// A partial clone would otherwise download what it lacks, and a mere read would rewrite the index.
// A hook sets the last three for its own repository, which a submodule must not inherit.
const ENVIRONMENT = {
  GIT_NO_LAZY_FETCH: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

interface Result {
  /** Undefined if git failed. */
  readonly output: Buffer | undefined;
  readonly error: string;
}

export class Git {
  constructor(
    readonly folder: string,
    private readonly program = 'git',
  ) {}

  in(folder: string): Git {
    return new Git(folder, this.program);
  }

  /** Throws a `BaselineError` only if git cannot be started. */
  run(args: readonly string[], input = ''): Promise<Result> {
    // A repository must not choose a program: not by fsmonitor, nor by a git.exe in the working directory.
    const allArgs = ['-C', this.folder, '-c', 'core.fsmonitor=false', ...args];
    const cwd = dirname(process.execPath);
    const options = { cwd, env: { ...process.env, ...ENVIRONMENT }, encoding: 'buffer', maxBuffer: Infinity } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(this.program, allArgs, options, (failure, stdout, stderr) => {
        const [firstLine = ''] = String(stderr).split('\n');
        if (failure?.code === 'ENOENT')
          reject(new BaselineError('Comparing with a revision needs git, which is not on PATH.'));
        else if (typeof failure?.code === 'string') reject(new BaselineError(`Cannot run git: ${failure.message}.`));
        else resolve({ output: failure ? undefined : stdout, error: firstLine.replace(/^fatal: |\.$/g, '') });
      });
      // Where git ends before it has read all, its exit code says so.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  /** One line of output. Undefined if git fails. */
  async answer(...args: string[]): Promise<string | undefined> {
    return (await this.run(args)).output?.toString().replace(/\r?\n$/, '');
  }

  /** Throws a `BaselineError` if git fails. */
  async output(args: readonly string[], input?: string): Promise<Buffer> {
    const { output, error } = await this.run(args, input);
    if (!output) throw new BaselineError(`git ${args[0]} failed in ${this.folder}: ${error}.`);
    return output;
  }

  /** The records of a command that is given `-z`. */
  async records(args: readonly string[], input?: string): Promise<string[]> {
    return (await this.output(args, input)).toString().split('\0').slice(0, -1);
  }
}
