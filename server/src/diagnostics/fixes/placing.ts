// A finding's fixes, proven and placed in their files.
import type { TextEdit } from 'vscode-languageserver-types';
import { Chunk } from '../../model/chunk';
import type { Edit } from '../../model/edits';
import type { KubeObject, ParsedChunk } from '../../model/objects';
import { isSignedBySops } from '../../model/sops';
import type { Fix } from '../../rules/rule';
import { listed } from '../../text/wording';
import type { FileView } from '../../workspace/view';
import type { Finding } from '../findings';
import { tryInBuilds } from './build-trial';
import { candidateFor, holdsInText, losesNothing, textEditsOf } from './trial';

export interface PlacedFix {
  /** With its warning, if it has one. */
  readonly title: string;
  /** The file of the diagnostic, unless the value of a built object is written in another. */
  readonly uri: string;
  readonly edits: TextEdit[];
  /** "Fix all" applies it. */
  readonly safe: boolean;
  readonly preferred: boolean;
  /** Files that it creates. */
  readonly creates?: readonly { readonly uri: string; readonly text: string }[];
}

const MAX_NAMED_BUILDS = 3;

function place(
  file: FileView,
  chunk: Chunk,
  edits: readonly Edit[],
  { title, warning, safe = false, preferred = safe }: Omit<Fix, 'edits'>,
): PlacedFix {
  return {
    title: warning ? `${title} (${warning})` : title,
    uri: chunk.uri,
    edits: textEditsOf(file, chunk, edits),
    safe: safe && !warning,
    preferred: preferred && !warning,
  };
}

function placeTextFix(file: FileView, chunk: ParsedChunk, fix: Fix): PlacedFix | undefined {
  if (isSignedBySops(file.sourceFile)) return undefined;
  if (!fix.edits || !(chunk instanceof Chunk) || !losesNothing(chunk, fix.edits)) return undefined;
  return place(file, chunk, fix.edits, { ...fix, safe: false, preferred: fix.preferred ?? fix.safe });
}

function placeObjectFix(file: FileView, object: KubeObject, finding: Finding, fix: Fix): PlacedFix | undefined {
  const candidate = candidateFor(file, object, finding, fix);
  if (!candidate || !holdsInText(file, candidate.chunk, [candidate])) return undefined;
  const { holds, otherBuilds } = tryInBuilds([candidate]);
  if (!holds) return undefined;
  const builds = [...otherBuilds.keys()].sort();
  const named = builds.length > MAX_NAMED_BUILDS ? `${builds.length} other builds` : listed(builds, 'and');
  const warning = [candidate.warning, named && `also changes it in ${named}`].filter(Boolean).join('; ');
  return place(file, candidate.chunk, candidate.edits, { ...candidate, warning });
}

/** `object` is undefined for a finding about the text of `chunk`. */
export function placeFixes(
  file: FileView,
  chunk: ParsedChunk,
  object: KubeObject | undefined,
  finding: Finding,
  only?: 'safe',
): PlacedFix[] {
  const isWanted = ({ safe }: Pick<Fix, 'safe'>): boolean => safe === true || !only;
  return (finding.fixes?.() ?? [])
    .filter(isWanted)
    .flatMap(
      (fix) =>
        (object && !fix.isReindent ? placeObjectFix(file, object, finding, fix) : placeTextFix(file, chunk, fix)) ?? [],
    )
    .filter(isWanted);
}
