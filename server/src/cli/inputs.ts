// Reads the files of a command line into one workspace.
import { basename, resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { Encoding } from '../io/encoding';
import { readPipe, readText, type Unread } from '../io/files';
import { pathOfUri, uriOfPath } from '../io/uris';
import {
  CHOSEN_CONFIGURATION,
  CONFIGURATION_NAMES,
  configurationOf,
  parseRelease,
  RELEASE_SPAN,
  Service,
  type FileView,
  type Release,
} from '../service';
import { filesAround, isFolder, locate, STANDARD_INPUT, type Located } from './locate';
import { Progress } from './progress';
import { Failure, note } from './terminal';

export interface Input {
  /** As the user should see it: the path as given, or `<stdin>`. */
  readonly name: string;
  readonly text: string;
  readonly file: FileView;
  /** Undefined where the text cannot be written back as it was read. */
  readonly encoding: Encoding | undefined;
}

export interface UnreadInput extends Unread {
  readonly name: string;
}

export interface InputOptions {
  readonly kubernetesVersion?: Release;
  /** A configuration file to use in place of the nearest. */
  readonly config?: string;
}

export const STANDARD_INPUT_NAME = '<stdin>';

export function releaseOption(): Option {
  const help = `the release to judge by, ${RELEASE_SPAN} (default: from .kubestow.yaml, or the newest)`;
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

// A folder may hold data of any kind, which is no fault of its manifests.
function isSkippableFile({ name, how }: Located, { problem }: Unread): boolean {
  return how === 'found' && (problem === 'binary' || (problem === 'too-large' && name.endsWith('.json')));
}

/** Reads files, folders, globs and `-`, and lists what it could not read. */
export async function readWhatCanBeRead(
  paths: readonly string[],
  options: InputOptions,
): Promise<{ service: Service; inputs: Input[]; unread: UnreadInput[] }> {
  const unread: UnreadInput[] = [];
  const located = await locate(paths, (name, message) => unread.push({ name, message, problem: 'unreadable' }));
  const texts = new Map<string, string>();
  for (const path of filesAround(located.map(({ name, how }) => resolve(how === 'pipe' ? STANDARD_INPUT : name)))) {
    const read = readText(path);
    if ('text' in read) texts.set(uriOfPath(path), read.text);
  }
  if (options.config !== undefined) {
    const read = readText(options.config);
    if ('problem' in read) throw new Failure(cannotRead({ name: options.config, ...read }));
    texts.set(CHOSEN_CONFIGURATION, read.text);
  }

  const progress = new Progress();
  const loaded = [];
  for (const [index, source] of located.entries()) {
    if (CONFIGURATION_NAMES.includes(basename(source.name))) continue;
    progress.show('Reading', index, located.length);
    const isStandardInput = source.name === STANDARD_INPUT;
    const name = isStandardInput ? STANDARD_INPUT_NAME : source.name;
    const read = source.how === 'pipe' ? await readPipe(isStandardInput ? process.stdin : name) : readText(name);
    if ('text' in read) {
      const uri = isStandardInput ? 'stdin:' : uriOfPath(resolve(name));
      texts.set(uri, read.text);
      loaded.push({ name, uri, encoding: read.encoding });
    } else if (isSkippableFile(source, read)) {
      progress.clear();
      note(`Skipped ${name}: ${read.message}.`);
    } else {
      unread.push({ name, ...read });
    }
  }
  progress.clear();

  const service = new Service();
  service.apply(
    Array.from(texts, ([uri, text]) => ({ uri, text })),
    ['.', ...paths.filter(isFolder)].map((path) => uriOfPath(resolve(path))),
  );
  const inputs = loaded.map(({ name, uri, encoding }) => {
    const file = service.view(uri, options.kubernetesVersion);
    refuseInvalid(file, options.config);
    return { name, file, encoding, text: file.sourceFile.text };
  });
  return { service, inputs, unread };
}

/** Throws a `Failure` unless everything can be read. */
export async function readInputs(
  paths: readonly string[],
  options: InputOptions = {},
): Promise<{ service: Service; inputs: Input[] }> {
  const { service, inputs, unread } = await readWhatCanBeRead(paths, options);
  if (unread[0]) throw new Failure(cannotRead(unread[0]));
  return { service, inputs };
}
