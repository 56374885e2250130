// Reads the files of a command line into one workspace.
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { InvalidArgumentError, Option } from 'commander';
import { causeOf, disk, pathOfUri, uriOfPath } from '../node/disk';
import { ConfinedFiles } from '../project/confined-files';
import { ProjectLoader } from '../project/loader';
import { decode, mayBeData, readText, TOO_LARGE, type Unread } from '../project/read-text';
import {
  CHOSEN_CONFIGURATION,
  folderOf,
  isConfiguration,
  isInside,
  LIMITS,
  configurationOf,
  parseRelease,
  RELEASE_SPAN,
  Service,
  type FileView,
} from '../service';
import { foldersHolding, isFolder, locate, STANDARD_INPUT, uriOfArgument, type Located } from './locate';
import { stopIfHeapIsFull } from './memory';
import { TerminalProgress } from './progress';
import { renderProject, type ChartOptions } from './rendering';
import { Failure, note } from './terminal';

export interface Input {
  /** As the user should see it: the path as given, or `<stdin>`. */
  readonly name: string;
  readonly text: string;
  readonly file: FileView;
}

export interface UnreadInput extends Unread {
  readonly name: string;
}

export interface InputOptions extends ChartOptions {
  /** A configuration file to use in place of the nearest. */
  readonly config?: string;
  /** Leave out the other files of the project. */
  readonly alone?: boolean;
  /** The files are dumps of one cluster, wherever they lie. */
  readonly together?: boolean;
  /** The revision that the files are compared with. A path may then name what the edit has deleted. */
  readonly since?: string;
  /** The command itself reports the links that lead outside, so they are listed as unread and get no note. */
  readonly reportsLinks?: boolean;
}

export const STANDARD_INPUT_NAME = '<stdin>';

export function releaseOption(): Option {
  const help = `the release to validate against, ${RELEASE_SPAN} (default: from .kubestow.yaml, or the newest)`;
  return new Option('--kubernetes-version <release>', help).argParser((text) => {
    const release = parseRelease(text);
    if (release === undefined) throw new InvalidArgumentError(`Give a release from ${RELEASE_SPAN}.`);
    return release;
  });
}

export function cannotRead({ name, message }: UnreadInput): string {
  return `Cannot read ${name}: ${message}.`;
}

function refuseInvalid({ workspace, uri }: FileView, chosen: string | undefined): void {
  const { problems, uri: configuration = '' } = configurationOf(workspace, uri);
  if (problems.length === 0) return;
  for (const {
    range: { start },
    message,
  } of problems)
    note(`${chosen ?? pathOfUri(configuration)}:${start.line + 1}:${start.character + 1}: ${message}`);
  throw new Failure('The configuration is not valid.');
}

function isSkippableFile({ uri, how }: Located, unread: Unread): boolean {
  return how === 'found' && (unread.problem === 'binary' || (unread.problem === 'too-large' && mayBeData(uri)));
}

/** For standard input and for pipes by path, whose size is known only at their end. */
export async function readPipe(source: Readable): Promise<string | Unread> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    for await (const part of source as AsyncIterable<Buffer>) {
      size += part.length;
      if (size > LIMITS.fileSize) return TOO_LARGE;
      parts.push(part);
    }
  } catch (error) {
    return { problem: 'unreadable', message: causeOf(error) };
  }
  return decode(Buffer.concat(parts));
}

/** Reads what the named files are checked with, and hands all to the engine. */
async function readSurroundings(
  service: Service,
  loader: ProjectLoader,
  paths: readonly string[],
  located: readonly Located[],
  options: InputOptions,
): Promise<void> {
  const { config, alone, since } = options;
  const here = uriOfArgument('.');
  const folders = paths.filter(isFolder).map(uriOfArgument);
  const files = located
    .filter(({ how, uri }) => how !== 'pipe' && !folders.some((folder) => isInside(folder, uri)))
    .map(({ uri }) => uri);
  const hasPipe = located.some(({ how }) => how === 'pipe');
  if (hasPipe) await loader.fs.allow(here);
  await loader.readAbove([...files, ...[...folders, ...(hasPipe ? [here] : [])].map((folder) => `${folder}/`)]);
  const holding = since === undefined ? [] : await foldersHolding(paths, loader.fs);
  for (const folder of holding) await loader.fs.allow(folder);
  const around = new Set([...holding, ...folders, ...files.map(folderOf)]);
  const repositories = await loader.readAround(alone ? [] : around, folders);
  const chosen =
    config === undefined
      ? undefined
      : await loader.add(CHOSEN_CONFIGURATION, await readText(disk, uriOfPath(resolve(config))));
  if (chosen) throw new Failure(cannotRead({ name: config ?? '', ...chosen }));
  for (const [uri, unread] of config === undefined ? loader.unread : []) {
    if (isConfiguration(uri)) throw new Failure(cannotRead({ name: pathOfUri(uri), ...unread }));
  }
  const outside = [here, ...folders].filter((folder) => !repositories.some((top) => isInside(top, folder)));
  // Standard input takes the configuration of the first root.
  const roots = new Set([...(hasPipe ? [here] : []), ...repositories, ...outside]);
  const commit = (): Promise<void> => loader.commit([...roots], [...folders, ...repositories]);
  await commit();
  await renderProject(service, commit, options);
  const named = new Set(loader.unread.size > 0 ? located.map(({ uri }) => uri) : []);
  for (const [uri, { problem, message }] of loader.unread)
    if (problem === 'too-large' && !named.has(uri)) note(`The files are read without ${pathOfUri(uri)}: ${message}.`);
}

/** Reads files, folders, globs and `-`, with the project around them, and lists what it could not read. */
export async function readWhatCanBeRead(
  paths: readonly string[],
  options: InputOptions,
): Promise<{ service: Service; loader: ProjectLoader; inputs: Input[]; unread: UnreadInput[] }> {
  const unread: UnreadInput[] = [];
  const files = new ConfinedFiles(disk);
  const located = await locate(
    paths,
    files,
    (name, message) => unread.push({ name, message, problem: 'unreadable' }),
    options.since !== undefined,
  );
  const service = new Service({ isOneCluster: options.together });
  const loader = new ProjectLoader(files, service, {
    pause: stopIfHeapIsFull,
    onTooManyFiles: (folder, message) => note(`${pathOfUri(folder)} ${message}`),
  });
  const progress = new TerminalProgress();
  const loaded: { name: string; uri: string }[] = [];
  for (const [index, source] of located.entries()) {
    progress.show('Reading', index, located.length);
    const { uri, how } = source;
    const isStandardInput = source.name === STANDARD_INPUT;
    const name = isStandardInput ? STANDARD_INPUT_NAME : source.name;
    const problem = await (how === 'pipe'
      ? loader.add(uri, await readPipe(isStandardInput ? process.stdin : createReadStream(name)))
      : loader.read(uri));
    if (isConfiguration(uri)) continue;
    if (!problem) {
      loaded.push({ name, uri });
    } else if (isSkippableFile(source, problem) || (problem.problem === 'outside' && !options.reportsLinks)) {
      progress.clear();
      note(`Skipped ${name}: ${problem.message}.`);
    } else {
      unread.push({ name, ...problem });
    }
  }
  progress.clear();
  await readSurroundings(service, loader, paths, located, options);

  const inputs = loaded.map(({ name, uri }) => {
    const file = service.view(uri, options.kubernetesVersion);
    refuseInvalid(file, options.config);
    return { name, file, text: file.sourceFile.text };
  });
  return { service, loader, inputs, unread };
}

/** Only the files that are named, unless `options` say otherwise. Throws a `Failure` unless all can be read. */
export async function readInputs(
  paths: readonly string[],
  options: InputOptions = {},
): Promise<{ service: Service; inputs: Input[] }> {
  const { service, inputs, unread } = await readWhatCanBeRead(paths, { alone: true, ...options });
  if (unread[0]) throw new Failure(cannotRead(unread[0]));
  return { service, inputs };
}
