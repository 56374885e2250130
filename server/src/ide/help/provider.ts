// How other features add to completion and hover without knowing about cursors or indentation.
import type { Shape } from '../../catalog/structure';
import type { FieldAtOffset } from '../../model/source-file';
import type { FileView } from '../../workspace/view';

export interface Suggestion {
  /** The key or string value itself. Completion quotes and indents it. */
  readonly text: string;
  /** A few words of plain text. */
  readonly detail?: string;
  /** Markdown. */
  readonly documentation?: string;
  /** For a key that the catalog lacks: what its value will be. */
  readonly shape?: Shape;
  /** Most keys here are not ours, so it waits for its first letter, and leaves the list to the editor until then. */
  readonly onceBegun?: boolean;
}

export interface HelpProvider {
  /**
   * `site.field` is the key or value being typed, in a repaired copy of the object, so read its
   * place and its siblings but not its own text. Keys that are already there are filtered out later.
   */
  readonly suggest?: (site: FieldAtOffset, file: FileView) => readonly Suggestion[];
  /** Markdown, shown below the catalog's own words. */
  readonly describe?: (site: FieldAtOffset, file: FileView) => string | undefined;
}

export interface HelpOptions {
  readonly providers: readonly HelpProvider[];
  /** Another extension completes and documents fields, so only what it lacks is given. */
  readonly storageOnly: boolean;
}
