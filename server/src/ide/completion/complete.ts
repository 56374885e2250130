import type { CompletionItem, CompletionList, Position } from 'vscode-languageserver-types';
import { isLineOfSecret } from '../../model/secret-lines';
import type { FileView } from '../../workspace/view';
import { BARE_STATUS, candidatesAt, type Candidate } from './candidates';
import type { HelpOptions } from '../help/provider';
import { cursorsAt, type Cursor } from '../cursor/cursor';
import { viewFrom } from '../hover/derived-sites';
import { placeAfter } from './follow-up';
import { candidateItem, starterItem, type ItemOptions } from './items';
import { namesNoKind, type CompletionPlace } from './target';
import { starterManifests } from '../starters/starters';
import { inPlaceOfWords, isOpenEnded, withTypedTextFirst } from './typed-text';
import { variableItems } from './variables';

export type CompletionOptions = HelpOptions & ItemOptions;

const SCHEMA_SORTS: readonly Candidate['sort'][] = ['field', 'header', 'boolean'];

function contributedAt(place: CompletionPlace, typed: string, file: FileView, { providers }: HelpOptions): Candidate[] {
  const { object, field, on, view = file } = place;
  if (!object || place.writtenKey) return [];
  const valueSort = field.shape?.kind === 'boolean' ? 'boolean' : 'name';
  const sort = on === 'key' ? 'key' : valueSort;
  return providers
    .flatMap(({ suggest }) => suggest?.({ object, field, on }, viewFrom(view, place)) ?? [])
    .filter(({ text, onceBegun }) => !onceBegun || typed[0] === text[0])
    .map((suggestion) => ({ shape: field.parent?.get(suggestion.text).shape, ...suggestion, sort }));
}

function offeredAt(place: CompletionPlace, typed: string, file: FileView, options: HelpOptions): Candidate[] {
  const { field, on, kind, object, view } = place;
  const isOursAlone = view !== undefined || (object ? namesNoKind(object) : kind && field.path.startsWith('status'));
  const isCovered = options.storageOnly && !isOursAlone;
  const own = candidatesAt(place, typed, file.release).filter(({ sort }) => !isCovered || !SCHEMA_SORTS.includes(sort));
  const written = new Set(on === 'key' ? field.parent?.entries.map(({ name }) => name) : []);
  return [...contributedAt(place, typed, file, options), ...own].filter(({ text }) => !written.has(text));
}

interface Offer {
  readonly candidate: Candidate;
  readonly place: CompletionPlace;
  readonly cursor: Cursor;
}

function offersAt(cursor: Cursor | undefined, file: FileView, options: HelpOptions): Offer[] {
  return (cursor?.places ?? []).flatMap((place, _, places) => {
    const isKindOpen = places.length > 1 && !place.writtenKey;
    return offeredAt(place, cursor?.token.typed ?? '', file, options).map((candidate) => ({
      candidate: isKindOpen ? { ...candidate, note: place.kind?.name } : candidate,
      cursor: cursor as Cursor,
      place,
    }));
  });
}

/** An empty list would make the editor offer the words of the file, and the next Enter would take one. */
function hasFollowUp({ candidate: { text, shape }, place }: Offer, file: FileView, options: HelpOptions): boolean {
  if ((shape?.kind === 'list' ? shape.element : shape)?.kind === 'object') return true;
  const next = place.writtenKey ? { ...place, writtenKey: undefined } : placeAfter(place, text, shape);
  return (place.writtenKey !== undefined && shape?.kind === 'list') || offeredAt(next, '', file, options).length > 0;
}

function isEmptyDocument({ places: [place], token, column, form }: Cursor): boolean {
  const root = place?.field.parent;
  const isAlone = root !== undefined && !root.parent && root.entries.length === 1 && !place?.object;
  return isAlone && form.on === 'key' && column === 0 && !token.hasColon && token.brackets.length === 0;
}

function offersAround(file: FileView, { plain, inItem }: ReturnType<typeof cursorsAt>, options: HelpOptions): Offer[] {
  const here = offersAt(plain, file, options);
  const below = offersAt(inItem, file, options);
  // A key that the item above lacks goes into it. Any other starts the next item, or belongs to the map around the list.
  const first = plain?.form.lead.includes('-') ? below : below.filter(({ candidate }) => candidate.isRequired);
  const offers = new Map<string, Offer>();
  for (const offer of [...first, ...here, ...below])
    if (!offers.has(offer.candidate.text)) offers.set(offer.candidate.text, offer);
  return [...offers.values()];
}

/** Editors rank `pv` and `pvc` alike once `pv` is typed, and then take the earlier, so the shorter name comes first. */
function starterItems(file: FileView, cursor: Cursor, options: ItemOptions): CompletionItem[] {
  const { lines } = file.sourceFile;
  const manifests = starterManifests(file.release)
    .sort((a, b) => a.alias.length - b.alias.length)
    .map((starter) => starterItem(starter, cursor, lines, options));
  return [candidateItem(BARE_STATUS, cursor, lines, options), ...manifests];
}

function inOrder(items: readonly CompletionItem[]): CompletionItem[] {
  const digits = String(items.length).length;
  return items.map((item, index) => ({ ...item, sortText: String(index).padStart(digits, '0') }));
}

/** The list is incomplete where the value is open-ended, since its first item is then the text typed so far. */
export function complete(file: FileView, position: Position, options: CompletionOptions): CompletionList {
  if (file.sourceFile.isSecret) return { isIncomplete: false, items: [] };
  const { lines } = file.sourceFile;
  const cursors = cursorsAt(file, lines.offsetAt(position));
  const { plain } = cursors;
  const offers = offersAround(file, cursors, options);
  const items = offers.map((offer) => {
    const { candidate, cursor } = offer;
    const goesOn =
      options.suggestCommand !== undefined && cursor.form.on === 'key' && hasFollowUp(offer, file, options);
    return candidateItem(candidate, cursor, lines, goesOn ? options : { ...options, suggestCommand: undefined });
  });
  if (plain && isEmptyDocument(plain) && !plain.layout.json) items.push(...starterItems(file, plain, options));
  if (items.length === 0) items.push(...variableItems(file, position));
  if (items.length === 0)
    return {
      isIncomplete: false,
      items:
        options.offersWords && !isLineOfSecret(file.sourceFile, position.line)
          ? inPlaceOfWords(file, plain, position)
          : [],
    };
  const openEnded = offers.find(({ candidate, place, cursor }) => isOpenEnded(candidate, place, cursor));
  return {
    isIncomplete: openEnded !== undefined,
    items: inOrder(openEnded ? withTypedTextFirst(items, openEnded.cursor, position) : items),
  };
}
