import type { ClusterSettings, Severities } from '../model/settings';
import type { SourceFile } from '../model/source-file';
import type { ObjectLookup } from './object-lookup';
import type { Workspace } from './workspace';

/** One file in one snapshot, with the settings that apply to it. */
export interface FileView extends ClusterSettings {
  readonly uri: string;
  readonly sourceFile: SourceFile;
  readonly severities: Severities;
  readonly lookup: ObjectLookup;
  readonly workspace: Workspace;
}
