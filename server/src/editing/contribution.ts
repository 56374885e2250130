// How other features add to completion and hover without knowing about cursors or indentation.
import type { Site } from '../manifest/manifest';
import type { FileView } from '../workspace/view';

export interface Suggestion {
  /** The key or string value itself. Completion quotes and indents it. */
  readonly text: string;
  /** A few words of plain text. */
  readonly detail?: string;
  /** Markdown. */
  readonly documentation?: string;
}

export interface Contribution {
  /**
   * `site.field` is the key or value being typed, in a repaired copy of the object, so read its
   * place and its siblings but not its own text. Keys that are already there are filtered out later.
   */
  readonly suggest?: (site: Site, file: FileView) => readonly Suggestion[];
  /** Markdown, shown below the catalog's own words. */
  readonly describe?: (site: Site, file: FileView) => string | undefined;
}

export interface HelpOptions {
  readonly contributions: readonly Contribution[];
  /** Another extension completes and documents fields, so only what it lacks is given. */
  readonly storageOnly: boolean;
}
