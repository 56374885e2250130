import type { SourceFile } from '../model/source-file';

/** The URI under which a front end passes in a configuration that stands for every file's own. */
export const CHOSEN_CONFIGURATION = 'kubestow:/.kubestow.yaml';

export const CONFIGURATION_NAMES: readonly string[] = ['.kubestow.yaml', '.kubestow.yml'];

export const isConfiguration = (uri: string): boolean => CONFIGURATION_NAMES.some((name) => uri.endsWith(`/${name}`));

/** The files of a project at one moment, storage or not, by URI. An unchanged file is the same instance at every moment. */
export interface ProjectFiles {
  /** The workspace's folders, with no slash at the end. */
  readonly roots: readonly string[];
  get(uri: string): SourceFile | undefined;
  /** The files right in a folder, and with `deep` those below it too, sorted. */
  list(folder: string, deep?: boolean): readonly string[];
  /** The nearest `.kubestow.yaml`. Everything is derived anew when any of them changes. */
  configurationOf(uri: string): SourceFile | undefined;
}
