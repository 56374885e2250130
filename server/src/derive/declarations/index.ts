// The objects that charts and operators create from values.
import type { BuildName, KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import type { BuiltResource } from '../build';
import type { ProjectFiles } from '../project-files';

export interface DeclarationContext {
  /** What is read through it is noted, and the objects are derived again when that changes. */
  readonly files: ProjectFiles;
}

/** For a file that no build includes. It is asked of every such file, so it must say no quickly. */
export function declaredInFile(_file: SourceFile, _context: DeclarationContext): readonly KubeObject[] {
  return [];
}

export function declaredInBuild(
  _resources: readonly BuiltResource[],
  _build: BuildName,
  _context: DeclarationContext,
): readonly KubeObject[] {
  return [];
}
