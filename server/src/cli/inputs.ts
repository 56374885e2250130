// Reads the files of a command line into one workspace.
import { basename, dirname, resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { Configurations, loadConfiguration, type ConfigurationFile } from '../io/configurations';
import type { Encoding } from '../io/encoding';
import { readPipe, readText, type Unread } from '../io/files';
import { uriOfPath } from '../io/uris';
import { CONFIGURATION_NAMES, parseRelease, RELEASE_SPAN, Service, type FileView, type Release, type Severities } from '../service';
import { isFolder, kustomizationsAround, locate, STANDARD_INPUT, type Located } from './locate';
import { Progress } from './progress';
import { Failure, note } from './terminal';

export interface Input {
  /** As the user should see it: the path as given, or `<stdin>`. */
  readonly name: string;
  readonly text: string;
  readonly file: FileView;
  readonly severities: Severities;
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

function configurationFinder({ config }: InputOptions): (located: Located) => ConfigurationFile {
  const configurations = new Configurations();
  const chosen = config === undefined ? undefined : loadConfiguration(config);
  return ({ name, how }) => {
    const configuration = chosen ?? configurations.of(resolve(how === 'pipe' ? '.' : dirname(name)));
    if (configuration.complaints.length === 0) return configuration;
    configuration.complaints.forEach(note);
    throw new Failure('The configuration is not valid.');
  };
}

// A folder may hold data of any kind, which is no fault of its manifests.
function isBystander({ name, how }: Located, { problem }: Unread): boolean {
  return how === 'found' && (problem === 'binary' || (problem === 'too-large' && name.endsWith('.json')));
}

/** Reads files, folders, globs and `-`, and lists what it could not read. With `load`, a file that holds no storage reads as empty. */
export async function readWhatCanBeRead(
  paths: readonly string[],
  options: InputOptions,
  keep: 'set' | 'load',
): Promise<{ service: Service; inputs: Input[]; unread: UnreadInput[] }> {
  const unread: UnreadInput[] = [];
  const located = await locate(paths, (name, message) => unread.push({ name, message, problem: 'unreadable' }));
  const configurationOf = configurationFinder(options);
  const sources = located.map((source) => ({ ...source, configuration: configurationOf(source) }));
  const service = new Service();
  service.workspace.setRoots(['.', ...paths.filter(isFolder)].map((path) => uriOfPath(resolve(path))));

  // Kustomizations come first, so that a patch is parsed only once.
  for (const path of kustomizationsAround(located.filter(({ how }) => how !== 'pipe').map(({ name }) => resolve(name)))) {
    const read = readText(path);
    if ('text' in read) service.workspace.load(uriOfPath(path), read.text);
  }

  const progress = new Progress();
  const loaded = [];
  for (const [index, source] of sources.entries()) {
    if (CONFIGURATION_NAMES.includes(basename(source.name))) continue;
    progress.show('Reading', index, sources.length);
    const isStandardInput = source.name === STANDARD_INPUT;
    const name = isStandardInput ? STANDARD_INPUT_NAME : source.name;
    const read = source.how === 'pipe' ? await readPipe(isStandardInput ? process.stdin : name) : readText(name);
    if ('text' in read) {
      const uri = isStandardInput ? 'stdin:' : uriOfPath(resolve(name));
      service.workspace[keep](uri, read.text);
      loaded.push({ name, uri, encoding: read.encoding, configuration: source.configuration });
    } else if (isBystander(source, read)) {
      progress.clear();
      note(`Skipped ${name}: ${read.message}.`);
    } else {
      unread.push({ name, ...read });
    }
  }
  progress.clear();

  const inputs = loaded.map(({ name, uri, encoding, configuration: { release, severities } }) => {
    const file = service.view(uri, options.kubernetesVersion ?? release);
    return { name, file, encoding, severities, text: file.manifest.text };
  });
  return { service, inputs, unread };
}

/** Throws a `Failure` unless everything can be read. */
export async function readInputs(paths: readonly string[], options: InputOptions = {}): Promise<{ service: Service; inputs: Input[] }> {
  const { service, inputs, unread } = await readWhatCanBeRead(paths, options, 'set');
  if (unread[0]) throw new Failure(cannotRead(unread[0]));
  return { service, inputs };
}
