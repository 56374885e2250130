// `--since` and `--against`: what the files are compared with.
import { createReadStream, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { disk, pathOfUri, uriOfPath } from '../node/disk';
import { readRevision } from '../node/baseline-git';
import { BaselineError, hadPath, isReadWith, readBaseline, readEarlierFiles, type Project } from '../project/baseline';
import type { ChartSide } from '../project/charts';
import type { Revision } from '../project/earlier-tree';
import {
  compareWith,
  filesBaseline,
  gapsInEarlierFiles,
  folderOf,
  foldersAbove,
  isInside,
  type Baseline,
  type Diagnostic,
  type EarlierFile,
  type Release,
  type Workspace,
} from '../service';
import { readClusterBaseline, type ClusterOptions } from './cluster';
import { displayPathOf } from './formats/format';
import { readPipe, type Input } from './inputs';
import { foldersHolding, isDeleted, isFolder, STANDARD_INPUT, uriOfArgument } from './locate';
import { renderEarlier, type ChartOptions } from './rendering';
import { Failure, note } from './terminal';

export interface BaselineOptions extends ChartOptions, ClusterOptions {
  readonly since?: string;
  readonly against?: string;
}

export interface Edits {
  readonly baseline: Baseline;
  readonly byUri: ReadonlyMap<string, readonly Diagnostic[]>;
}

async function since(
  revision: string,
  workspace: Workspace,
  project: Project,
  folders: readonly string[],
  deleted: readonly string[],
): Promise<Baseline> {
  const revisions: Revision[] = [];
  for (const folder of folders.toSorted())
    if (!(await isReadWith(revisions, folder, project.fs))) revisions.push(await readRevision(folder, revision));
  // A misspelt path must not pass for a deleted one.
  const unknown = deleted.find((path) => !hadPath(revisions, uriOfPath(resolve(path))));
  if (unknown !== undefined) throw new Failure(`Cannot read ${unknown}: no such file or directory.`);
  return readBaseline(revision, revisions, workspace, project);
}

async function readDump(path: string, uri: string): Promise<EarlierFile[]> {
  const text = await readPipe(path === STANDARD_INPUT ? process.stdin : createReadStream(path));
  if (typeof text !== 'string') throw new Failure(`Cannot read ${displayPathOf(uri)}: ${text.message}.`);
  return [{ uri, text }];
}

async function against(path: string, workspace: Workspace, checked: readonly string[]): Promise<Baseline> {
  const isPipe =
    path === STANDARD_INPUT || (!isFolder(path) && statSync(path, { throwIfNoEntry: false })?.isFile() === false);
  const pipe = path === STANDARD_INPUT ? 'stdin:' : `pipe:${path}`;
  const source = isPipe ? pipe : uriOfArgument(path);
  if (checked.includes(source)) throw new Failure(`${displayPathOf(source) || '.'} cannot be compared with itself.`);
  const files = await (isPipe ? readDump(path, source) : readEarlierFiles(disk, source, displayPathOf));
  for (const gap of gapsInEarlierFiles(files, displayPathOf(source), displayPathOf)) note(gap);
  return filesBaseline(workspace, displayPathOf(source), source, files, checked);
}

/** Whether a file is named, by its own path or through a link. */
function coverageOf(paths: readonly string[], located: readonly string[]): (uri: string) => boolean {
  const named = new Set([...located, ...paths.map((path) => uriOfPath(resolve(path)))]);
  const isNamed = (uri: string): boolean => [uri, ...foldersAbove(uri)].some((place) => named.has(place));
  return (uri) => isNamed(uri) || (uri.startsWith('file:') && isNamed(uriOfArgument(pathOfUri(uri))));
}

/** The earlier state, and a test for the files and folders that the user asked about. */
export async function loadBaseline(
  workspace: Workspace,
  project: Project,
  paths: readonly string[],
  inputs: readonly Input[],
  options: BaselineOptions,
): Promise<{ baseline: Baseline; covers?: (uri: string) => boolean; charts?: ChartSide; release?: Release }> {
  const folders = paths.filter(isFolder).map(uriOfArgument);
  const inFolder = (uri: string): boolean => folders.some((folder) => isInside(folder, uri));
  const files = new Set(inputs.map(({ file }) => file.uri).filter((uri) => !inFolder(uri)));
  if (options.since !== undefined && [...files].some((uri) => !uri.startsWith('file:')))
    throw new Failure('--since compares files in a repository, so it cannot take standard input. Use --against.');
  const covers = coverageOf(paths, [...folders, ...files]);
  if (options.cluster) return { ...(await readClusterBaseline(workspace, options)), covers };
  const deleted: string[] = [];
  for (const path of paths) if (await isDeleted(path)) deleted.push(path);
  const around = [...folders, ...new Set([...files].map(folderOf)), ...(await foldersHolding(paths, project.fs))];
  try {
    const baseline = await (options.since === undefined
      ? against(options.against ?? '', workspace, [...folders, ...files])
      : since(options.since, workspace, project, around, deleted));
    return { ...(await renderEarlier(baseline, workspace, options)), covers };
  } catch (error) {
    throw error instanceof BaselineError ? new Failure(error.message) : error;
  }
}

/** Undefined if no baseline is asked for. */
export async function checkEdits(
  workspace: Workspace,
  project: Project,
  paths: readonly string[],
  inputs: readonly Input[],
  options: BaselineOptions,
): Promise<Edits | undefined> {
  if (options.since === undefined && options.against === undefined) return undefined;
  const { baseline, covers } = await loadBaseline(workspace, project, paths, inputs, options);
  return { baseline, byUri: compareWith(baseline, workspace, { covers, release: options.kubernetesVersion }) };
}
