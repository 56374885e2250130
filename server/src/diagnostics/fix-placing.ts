// A finding's fixes, tried and placed in their files.
import type { TextEdit } from 'vscode-languageserver-types';
import { inOrder } from '../model/edits';
import { isDerived, type KubeObject, type ParsedChunk } from '../model/objects';
import type { FileView } from '../workspace/view';
import type { Finding } from './findings';
import { addsErrors } from './fix-trial';

export interface PlacedFix {
  readonly title: string;
  /** In the file of the diagnostic. */
  readonly edits: TextEdit[];
  /** The one right answer, so "fix all" applies it. */
  readonly safe: boolean;
}

/** `object` is undefined for a finding about the text of `chunk`. */
export function placeFixes(
  file: FileView,
  chunk: ParsedChunk,
  object: KubeObject | undefined,
  finding: Finding,
  only?: 'safe',
): PlacedFix[] {
  if (object && isDerived(object)) return [];
  const wanted = (finding.fixes?.() ?? []).filter(({ safe }) => safe || !only);
  return wanted.flatMap(({ title, edits, safe = false }) =>
    edits && !addsErrors(chunk, edits, file)
      ? {
          title,
          safe,
          edits: inOrder(edits).map((edit) => ({ range: file.sourceFile.rangeOf(chunk, edit), newText: edit.text })),
        }
      : [],
  );
}
