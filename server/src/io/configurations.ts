import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CONFIGURATION_NAMES, readConfiguration, type Configuration } from '../service';
import { readText } from './files';

export interface ConfigurationFile extends Pick<Configuration, 'release' | 'severities'> {
  /** Each a whole sentence that starts with the file and place. */
  readonly complaints: readonly string[];
}

export const NO_CONFIGURATION: ConfigurationFile = { severities: {}, complaints: [] };

export function loadConfiguration(path: string): ConfigurationFile {
  const read = readText(path);
  if ('problem' in read) return { severities: {}, complaints: [`Cannot read ${path}: ${read.message}.`] };
  const { release, severities, problems } = readConfiguration(read.text);
  return { release, severities, complaints: problems.map(({ range: { start }, message }) => `${path}:${start.line + 1}:${start.character + 1}: ${message}`) };
}

/** Finds the configuration in a folder or the nearest above it, and remembers the answer. */
export class Configurations {
  private readonly byFolder = new Map<string, ConfigurationFile>();

  of(folder: string): ConfigurationFile {
    let found = this.byFolder.get(folder);
    if (!found) {
      const path = CONFIGURATION_NAMES.map((name) => join(folder, name)).find((candidate) => existsSync(candidate));
      found = path ? loadConfiguration(path) : dirname(folder) === folder ? NO_CONFIGURATION : this.of(dirname(folder));
      this.byFolder.set(folder, found);
    }
    return found;
  }

  forget(): void {
    this.byFolder.clear();
  }
}
