// Writes a converted project: all of its files or none, and none over another.
import { lstat, mkdir, open, rmdir, unlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { causeOf } from '../node/disk';
import type { ProjectFile } from '../service';
import { Failure } from './terminal';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

type Undo = () => Promise<void>;

const exists = (path: string): Promise<boolean> =>
  lstat(path).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? false : Promise.reject(error)),
  );

/** One level at a time, so that each can be undone. */
async function makeFolder(folder: string, undo: Undo[]): Promise<void> {
  if (dirname(folder) === folder || (await exists(folder))) return;
  await makeFolder(dirname(folder), undo);
  await mkdir(folder);
  undo.push(() => rmdir(folder));
}

async function writeNewFile(path: string, text: string, undo: Undo[]): Promise<void> {
  await makeFolder(dirname(path), undo);
  const file = await open(path, 'wx');
  undo.push(() => unlink(path));
  await file.writeFile(text).finally(() => file.close());
}

export async function writeProject(typed: string, files: readonly ProjectFile[]): Promise<void> {
  // A shell leaves the tilde of --out=~/infra as it is.
  const folder = typed.replace(/^~(?=$|[/\\])/, homedir);
  const undo: Undo[] = [];
  let interruption: NodeJS.Signals | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    interruption = signal;
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    const taken: string[] = [];
    for (const { path } of files) if (await exists(join(folder, path))) taken.push(join(folder, path));
    if (taken.length > 0) throw new Failure(`Nothing is written, since that would overwrite ${taken.join(', ')}.`);
    for (const { path, text } of files) {
      await writeNewFile(resolve(folder, path), text, undo);
      if (interruption) throw new Failure('Interrupted, so nothing is written.');
    }
  } catch (error) {
    // A folder into which somebody else has put a file stays.
    for (const step of undo.reverse()) await step().catch(() => undefined);
    throw error instanceof Failure ? error : new Failure(`Cannot write the project to ${folder}: ${causeOf(error)}.`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    if (interruption) process.kill(process.pid, interruption);
  }
}
