// A file of a snapshot, with the configuration that applies to it.
import { NEWEST_RELEASE, type Release } from '../catalog/releases';
import type { Severities } from '../model/settings';
import { SourceFile } from '../model/source-file';
import type { ObjectLookup } from '../workspace/object-lookup';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';
import { readConfiguration, type Configuration } from './configuration';

const NO_CONFIGURATION: Configuration = { severities: {}, policies: [], problems: [] };
const configurations = new WeakMap<SourceFile, Configuration>();

/** The nearest `.kubestow.yaml`, and where it is. */
export function configurationOf(workspace: Workspace, uri: string): Configuration & { readonly uri?: string } {
  const file = workspace.configurationOf(uri);
  if (!file) return NO_CONFIGURATION;
  const configuration = configurations.get(file) ?? { ...readConfiguration(file.text), uri: file.uri };
  configurations.set(file, configuration);
  return configuration;
}

class View implements FileView {
  readonly sourceFile: SourceFile;
  readonly severities: Severities;
  readonly storageClasses: FileView['storageClasses'];
  readonly release: Release;
  readonly isReleaseChosen: boolean;
  private knownLookup: ObjectLookup | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly uri: string,
    chosen: Release | undefined,
  ) {
    const { severities, storageClasses, release } = configurationOf(workspace, uri);
    this.sourceFile = workspace.sourceFile(uri) ?? new SourceFile('', { uri });
    this.severities = severities;
    this.storageClasses = storageClasses;
    this.release = chosen ?? release ?? NEWEST_RELEASE;
    this.isReleaseChosen = (chosen ?? release) !== undefined;
  }

  /** A check needs none, and in a file of many builds it is not cheap. */
  get lookup(): ObjectLookup {
    return (this.knownLookup ??= this.workspace.lookupFor(this.uri));
  }
}

/** `release` overrides the configuration's. A file that the snapshot lacks is empty. */
export const viewOf = (workspace: Workspace, uri: string, release?: Release): FileView =>
  new View(workspace, uri, release);

export const isSameView = (one: FileView, other: FileView): boolean =>
  (['workspace', 'uri', 'release', 'isReleaseChosen'] as const).every((key) => one[key] === other[key]);

/** The same file with another text, in a snapshot of its own. */
export const withText = ({ workspace, uri, release, isReleaseChosen }: FileView, text: string): FileView =>
  viewOf(workspace.with([{ uri, text }]), uri, isReleaseChosen ? release : undefined);
