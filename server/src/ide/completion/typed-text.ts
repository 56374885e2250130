// Editors accept the first item of a list on Enter or Tab. These items keep that from replacing what was typed.
import { CompletionItemKind, type CompletionItem, type Position } from 'vscode-languageserver-types';
import type { FileView } from '../../workspace/view';
import type { Cursor } from '../cursor/cursor';
import type { Candidate } from './candidates';
import type { CompletionPlace } from './target';

const LONGEST_WORD = 100;

/** Whether text that is not on offer can be right here, as the name of an object that only the cluster has is. */
export function isOpenEnded(
  { sort }: Candidate,
  { field, on, writtenKey }: CompletionPlace,
  { token }: Cursor,
): boolean {
  // A key without its colon is not whole yet.
  if (writtenKey !== undefined) return token.hasColon;
  if (on === 'key') return sort === 'key' && token.hasColon;
  if (sort === 'header' || sort === 'boolean' || sort === 'number') return false;
  // Any controller may add a condition of its own type.
  return field.spec?.values === undefined || field.spec.id === 'PersistentVolumeClaimCondition.type';
}

/** Editors show an item if its label has the typed letters in their order. */
function hasLettersOf(typed: string, label: string): boolean {
  const lowerLabel = label.toLowerCase();
  let from = 0;
  for (const letter of typed.toLowerCase()) {
    from = lowerLabel.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** Puts the typed text first, as an item that changes nothing, unless it is on offer or no other item would show. */
export function withTypedTextFirst(
  items: readonly CompletionItem[],
  { token }: Cursor,
  position: Position,
): CompletionItem[] {
  const { typed, quote } = token;
  const same = items.find(({ label }) => label === typed);
  if (same) return [{ ...same, preselect: true }, ...items.filter((item) => item !== same)];
  if (typed === '' || !items.some(({ label }) => hasLettersOf(typed, label))) return [...items];
  const start = { line: position.line, character: position.character - typed.length };
  const asTyped: CompletionItem = {
    label: typed,
    kind: CompletionItemKind.Text,
    labelDetails: { description: 'as typed' },
    preselect: true,
    filterText: quote + typed,
    textEdit: {
      range: { start: { ...start, character: start.character - quote.length }, end: position },
      newText: quote + typed,
    },
  };
  return [asTyped, ...items];
}

function isInStorageDocument({ sourceFile }: FileView, position: Position): boolean {
  const chunk = sourceFile.chunkAt(sourceFile.lines.offsetAt(position));
  return chunk !== undefined && (chunk.broken || chunk.objects.some(({ role }) => role === 'storage'));
}

/**
 * Given no item, VS Code offers the words of the file, and Enter turns `failed to attach` into `failed to attacher`.
 * It offers none beside this item, which it does not show either, since nothing matches the filter.
 */
export function inPlaceOfWords(file: FileView, cursor: Cursor | undefined, position: Position): CompletionItem[] {
  const isOurValue = cursor?.places.some(({ object, kind, on }) => on === 'value' && (object ?? kind));
  if (!isOurValue && !isInStorageDocument(file, position)) return [];
  const { line, character } = position;
  const before = file.sourceFile.lines.textOf(line).slice(Math.max(0, character - LONGEST_WORD), character);
  const word = before.split(/\s/).at(-1);
  if (!word) return [];
  const range = { start: { line, character: character - word.length }, end: position };
  return [{ label: word, kind: CompletionItemKind.Text, filterText: ' ', textEdit: { range, newText: word } }];
}
