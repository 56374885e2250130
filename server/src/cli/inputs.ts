// Turns the paths on a command line into files in one workspace.
import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { readPipe, readText } from '../io/files';
import { uriOfPath } from '../io/uris';
import { walk } from '../io/walk';
import { NEWEST_RELEASE, OLDEST_RELEASE, parseRelease, releaseName, Service, type FileView, type Release } from '../service';
import { Failure } from './terminal';

export interface Input {
  /** As the user should see it: a relative path, or `<stdin>`. */
  readonly name: string;
  readonly text: string;
  readonly file: FileView;
}

export interface InputOptions {
  readonly kubernetesVersion?: Release;
}

export function releaseOption(): Option {
  const range = `${releaseName(OLDEST_RELEASE)} to ${releaseName(NEWEST_RELEASE)}`;
  return new Option('--kubernetes-version <release>', `the release to judge by, ${range} (default: from .kubestow.yaml, or the newest)`).argParser((text) => {
    const release = parseRelease(text);
    if (release === undefined) throw new InvalidArgumentError(`Give a release from ${range}.`);
    return release;
  });
}

/** Reads files, folders, globs and `-`. Throws a `Failure` for a path that matches nothing or cannot be read. */
export async function readInputs(paths: readonly string[], { kubernetesVersion }: InputOptions = {}): Promise<{ service: Service; inputs: Input[] }> {
  const service = new Service();
  const names = new Map<string, string>();
  for (const given of paths) {
    const found = [];
    if (statSync(given, { throwIfNoEntry: false })?.isDirectory()) for await (const path of walk(resolve(given))) found.push(relative('.', path));
    else found.push(given);
    for (const name of found) {
      const read = name === '-' ? await readPipe(process.stdin) : readText(name);
      if ('problem' in read) throw new Failure(`Cannot read ${name}: ${read.message}.`);
      const uri = name === '-' ? 'stdin:' : uriOfPath(resolve(name));
      service.workspace.set(uri, read.text);
      names.set(uri, name === '-' ? '<stdin>' : name);
    }
  }
  const inputs = [...names].map(([uri, name]) => {
    const file = service.view(uri, kubernetesVersion);
    return { name, file, text: file.manifest.text };
  });
  return { service, inputs };
}
