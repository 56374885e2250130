// `--since` and `--against`: what the files are compared with.
import { createReadStream, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { disk, uriOfPath } from '../node/disk';
import { readRevision } from '../node/baseline-git';
import { BaselineError, changesBackTo, gapsIn, readEarlierFiles } from '../project/baseline';
import {
  compareWith,
  filesBaseline,
  folderOf,
  isInside,
  revisionBaseline,
  type Baseline,
  type Diagnostic,
  type EarlierFile,
  type FileChange,
  type Release,
  type Workspace,
} from '../service';
import { nameOf } from './formats/format';
import { readPipe, type Input } from './inputs';
import { isFolder, STANDARD_INPUT } from './locate';
import { Failure, note } from './terminal';

export interface BaselineOptions {
  readonly since?: string;
  readonly against?: string;
  readonly kubernetesVersion?: Release;
}

export interface Edits {
  readonly baseline: Baseline;
  readonly byUri: ReadonlyMap<string, readonly Diagnostic[]>;
}

async function since(revision: string, workspace: Workspace, folders: readonly string[]): Promise<Baseline> {
  const roots: string[] = [];
  const changes: FileChange[][] = [];
  const onUnread = (uri: string, cause: string): void =>
    note(`Edits of ${nameOf(uri)} are not checked: in ${revision}, ${cause}.`);
  for (const folder of folders) {
    if (roots.some((root) => isInside(root, folder))) continue;
    const found = readRevision(folder, revision);
    roots.push(found.root);
    changes.push(await changesBackTo(found, workspace, disk, onUnread));
  }
  return revisionBaseline(workspace, revision, changes.flat());
}

async function readDump(path: string, uri: string): Promise<EarlierFile[]> {
  const text = await readPipe(path === STANDARD_INPUT ? process.stdin : createReadStream(path));
  if (typeof text !== 'string') throw new Failure(`Cannot read ${nameOf(uri)}: ${text.message}.`);
  return [{ uri, text }];
}

async function against(path: string, workspace: Workspace, checked: readonly string[]): Promise<Baseline> {
  const isPipe =
    path === STANDARD_INPUT || (!isFolder(path) && statSync(path, { throwIfNoEntry: false })?.isFile() === false);
  const source = path === STANDARD_INPUT ? 'stdin:' : isPipe ? `pipe:${path}` : uriOfPath(resolve(path));
  if (checked.includes(source)) throw new Failure(`${nameOf(source) || '.'} cannot be compared with itself.`);
  const files = await (isPipe ? readDump(path, source) : readEarlierFiles(disk, source, nameOf));
  for (const gap of gapsIn(files, nameOf(source), nameOf)) note(gap);
  return filesBaseline(workspace, nameOf(source), source, files, checked);
}

/** Undefined if no baseline is asked for. */
export async function checkEdits(
  workspace: Workspace,
  paths: readonly string[],
  inputs: readonly Input[],
  options: BaselineOptions,
): Promise<Edits | undefined> {
  if (options.since === undefined && options.against === undefined) return undefined;
  const folders = paths.filter(isFolder).map((path) => uriOfPath(resolve(path)));
  const inFolder = (uri: string): boolean => folders.some((folder) => isInside(folder, uri));
  const files = new Set(inputs.map(({ file }) => file.uri).filter((uri) => !inFolder(uri)));
  if (options.since !== undefined && [...files].some((uri) => !uri.startsWith('file:')))
    throw new Failure('--since compares files in a repository, so it cannot take standard input. Use --against.');
  try {
    const baseline = await (options.since === undefined
      ? against(options.against ?? '', workspace, [...folders, ...files])
      : since(options.since, workspace, [...folders, ...new Set([...files].map(folderOf))]));
    const covers = (uri: string): boolean => files.has(uri) || inFolder(uri);
    return { baseline, byUri: compareWith(baseline, workspace, { covers, release: options.kubernetesVersion }) };
  } catch (error) {
    throw error instanceof BaselineError ? new Failure(error.message) : error;
  }
}
