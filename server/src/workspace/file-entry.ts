// One file's part in a snapshot.
import { declaredInFile } from '../derive/declarations';
import { isConfiguration } from '../derive/project-files';
import { type KubeObject } from '../model/objects';
import { byOrigin } from '../model/origins';
import { SourceFile } from '../model/source-file';
import { changedItems } from '../text/difference';
import { RecordedFiles, type FileTree } from './file-tree';
import { contentsOf, isSamePlace, placeOfFile, type Place } from './place';

export type FileRole = 'plain' | 'patch' | 'built' | 'secret';

export interface FileEntry {
  /** Read as a patch or as a Secret's content, if a kustomization lists it as one. */
  readonly sourceFile: SourceFile;
  readonly role: FileRole;
  readonly place: Place;
  /** Those that are applied as they are written, and those that they declare. None if a build includes the file. */
  readonly objects: readonly KubeObject[];
  readonly declares: boolean;
  /** Those of them that take a value from another file, by that file. */
  readonly valuesFromOtherFiles: ReadonlyMap<string, readonly KubeObject[]>;
  readonly reads: RecordedFiles | undefined;
}

/** Whether other files may change it. */
export const isDependent = (entry: FileEntry | undefined): boolean =>
  entry !== undefined && (entry.reads !== undefined || entry.valuesFromOtherFiles.size > 0);

/** What an edit took away and brought. */
type ObjectChange = readonly [removed: readonly KubeObject[], added: readonly KubeObject[]];

const NONE: readonly KubeObject[] = [];
const NO_OTHER_FILES: FileEntry['valuesFromOtherFiles'] = new Map();

function readInRole(file: SourceFile, role: FileRole, before: FileEntry | undefined): SourceFile {
  if (role === 'plain' || role === 'built') return file;
  const { uri, text } = file;
  if (before?.role === role) return before.sourceFile.withText(text);
  return new SourceFile(text, { uri, patch: role === 'patch', secret: role === 'secret' });
}

/** An object whose place has changed counts as removed and added. */
export function fileEntry(
  file: SourceFile,
  role: FileRole,
  files: FileTree,
  before: FileEntry | undefined,
): [FileEntry, ObjectChange] {
  const sourceFile = readInRole(file, role, before);
  const recorded = new RecordedFiles(files);
  const written = role === 'built' || isConfiguration(file.uri) ? NONE : sourceFile.objects;
  const declared = role === 'plain' ? declaredInFile(file, { files: recorded }) : NONE;
  const objects = declared.length > 0 ? [...written, ...declared] : written;
  const change = changedItems(before?.objects ?? NONE, objects);
  const place = placeOfFile(file.uri, files, contentsOf(written));
  const entry = {
    sourceFile,
    role,
    place: before && isSamePlace(before.place, place) ? before.place : place,
    objects,
    declares: declared.length > 0,
    valuesFromOtherFiles: declared.length > 0 ? byOrigin(declared, file.uri) : NO_OTHER_FILES,
    reads: recorded.close(),
  };
  return [entry, entry.place === before?.place ? change : [before?.objects ?? NONE, objects]];
}
