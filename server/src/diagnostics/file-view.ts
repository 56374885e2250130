// A file of a snapshot, with the configuration that applies to it.
import { NEWEST_RELEASE, type Release } from '../catalog/releases';
import { SourceFile } from '../model/source-file';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';
import { readConfiguration, type Configuration } from './configuration';

const NO_CONFIGURATION: Configuration = { severities: {}, problems: [] };
const configurations = new WeakMap<SourceFile, Configuration>();

/** The nearest `.kubestow.yaml`, and where it is. */
export function configurationOf(workspace: Workspace, uri: string): Configuration & { readonly uri?: string } {
  const file = workspace.configurationOf(uri);
  if (!file) return NO_CONFIGURATION;
  const configuration = configurations.get(file) ?? { ...readConfiguration(file.text), uri: file.uri };
  configurations.set(file, configuration);
  return configuration;
}

const fileIn = (workspace: Workspace, uri: string): Pick<FileView, 'workspace' | 'sourceFile' | 'lookup'> => ({
  workspace,
  sourceFile: workspace.sourceFile(uri) ?? new SourceFile('', { uri }),
  lookup: workspace.lookupFor(uri),
});

/** `release` overrides the configuration's. A file that the snapshot lacks is empty. */
export function viewOf(workspace: Workspace, uri: string, release?: Release): FileView {
  const { severities, storageClasses, release: configured } = configurationOf(workspace, uri);
  const chosen = release ?? configured;
  return {
    uri,
    severities,
    storageClasses,
    release: chosen ?? NEWEST_RELEASE,
    isReleaseChosen: chosen !== undefined,
    ...fileIn(workspace, uri),
  };
}

/** The same file with another text, in a snapshot of its own. */
export function withText(file: FileView, text: string): FileView {
  return { ...file, ...fileIn(file.workspace.with([{ uri: file.uri, text }]), file.uri) };
}
