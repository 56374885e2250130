import type { CompletionItem, Position } from 'vscode-languageserver-types';
import type { FileView } from '../workspace/view';
import { candidatesAt, type Candidate } from './candidates';
import type { HelpOptions } from './help-provider';
import { cursorAt, type Cursor } from './cursor';
import { candidateItem, starterItem, type ItemOptions } from './items';
import { namesNoKind, type Place } from './completion-target';
import { starterManifests } from './starters';

export type CompletionOptions = HelpOptions & ItemOptions;

const SCHEMA_SORTS: readonly Candidate['sort'][] = ['field', 'header', 'boolean'];

function contributedAt({ object, field, on }: Place, file: FileView, { providers }: HelpOptions): Candidate[] {
  if (!object) return [];
  const suggestions = providers.flatMap(({ suggest }) => suggest?.({ object, field, on }, file) ?? []);
  const sort = on === 'key' ? 'key' : field.shape?.kind === 'boolean' ? 'boolean' : 'name';
  return suggestions.map((suggestion) => ({ ...suggestion, sort, shape: field.parent?.get(suggestion.text).shape }));
}

function offeredAt(place: Place, cursor: Cursor, file: FileView, options: HelpOptions): Candidate[] {
  const { field, on, kind, object } = place;
  const isCovered = options.storageOnly && !(object ? namesNoKind(object) : kind && field.path.startsWith('status'));
  const own = candidatesAt(place, cursor.token.typed, file.release).filter(
    ({ sort }) => !isCovered || !SCHEMA_SORTS.includes(sort),
  );
  const written = new Set(on === 'key' ? field.parent?.entries.map(({ name }) => name) : []);
  const offered = [...contributedAt(place, file, options), ...own].filter(({ text }) => !written.has(text));
  return cursor.places.length > 1 ? offered.map((candidate) => ({ ...candidate, note: kind?.name })) : offered;
}

function isEmptyDocument({ places: [place], token, column, form }: Cursor): boolean {
  const root = place?.field.parent;
  const isAlone = root !== undefined && !root.parent && root.entries.length === 1 && !place?.object;
  return isAlone && form.on === 'key' && column === 0 && !token.hasColon && token.brackets.length === 0;
}

export function complete(file: FileView, position: Position, options: CompletionOptions): CompletionItem[] {
  const { lines } = file.sourceFile;
  const cursor = cursorAt(file, lines.offsetAt(position));
  if (!cursor) return [];
  const candidates = new Map<string, Candidate>();
  for (const candidate of cursor.places.flatMap((place) => offeredAt(place, cursor, file, options))) {
    if (!candidates.has(candidate.text)) candidates.set(candidate.text, candidate);
  }
  const starters = isEmptyDocument(cursor) && !cursor.layout.json ? starterManifests(file.release) : [];
  const items = [
    ...[...candidates.values()].map((candidate) => candidateItem(candidate, cursor, lines, options)),
    ...starters.map((starter) => starterItem(starter, cursor, lines, options)),
  ];
  const digits = String(items.length).length;
  return items.map((item, index) => ({ ...item, sortText: String(index).padStart(digits, '0') }));
}
