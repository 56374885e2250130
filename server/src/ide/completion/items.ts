// Candidates -> completion items, with the quotes, punctuation and indentation that the cursor's place needs.
import {
  CompletionItemKind,
  CompletionItemTag,
  InsertTextFormat,
  InsertTextMode,
  MarkupKind,
  type CompletionItem,
} from 'vscode-languageserver-types';
import type { Lines } from '../../text/lines';
import { writeString } from '../../syntax/scalars';
import type { Candidate } from './candidates';
import type { Cursor } from '../cursor/cursor';
import { restyle, withoutTabStops, type Starter } from '../starters/starters';

export interface ItemOptions {
  /** The client takes snippet syntax. */
  readonly snippets: boolean;
  /** A command of the client's that opens the list again, run once a key is accepted if there is something to offer for it. */
  readonly suggestCommand?: string;
  /** Given no item, the client offers the words of the file, as VS Code does. */
  readonly offersWords?: boolean;
}

/** The text on each side of where the caret is left. */
type Insertion = readonly [before: string, after: string];

const ICONS: Record<Candidate['sort'], CompletionItemKind> = {
  field: CompletionItemKind.Property,
  key: CompletionItemKind.Property,
  header: CompletionItemKind.EnumMember,
  value: CompletionItemKind.EnumMember,
  boolean: CompletionItemKind.Value,
  number: CompletionItemKind.EnumMember,
  size: CompletionItemKind.Unit,
  name: CompletionItemKind.Reference,
};

const escapeSnippet = (text: string): string => text.replace(/[\\$]/g, '\\$&');

function spell(text: string, { token, layout }: Cursor): string {
  if (token.quote === "'" && !/[\r\n]/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  return token.quote || layout.json ? JSON.stringify(text) : writeString(text);
}

/** What follows a key's colon, up to where its value is typed. */
function opening({ shape, value }: Candidate, { token, layout, column }: Cursor): Insertion {
  if (value !== undefined) return [` ${layout.json ? JSON.stringify(value) : writeString(value)}`, ''];
  const isList = shape?.kind === 'list';
  const isMap = shape?.kind === 'object' || shape?.kind === 'map';
  if (!isList && !isMap) return [' ', ''];
  if (token.brackets.length > 0) return isList ? [' [', ']'] : [' {', '}'];
  return [layout.lineEnd + ' '.repeat(column + (isList ? layout.dashStep : layout.step)) + (isList ? '- ' : ''), ''];
}

function insertionOf(candidate: Candidate, cursor: Cursor): Insertion {
  const { form, token } = cursor;
  const word =
    form.lead +
    (candidate.sort === 'boolean' || candidate.sort === 'number' ? candidate.text : spell(candidate.text, cursor));
  const trail = form.trail + (token.needsComma ? ',' : '');
  if (form.on === 'value' || token.hasColon) return [word, trail];
  const [before, after] = opening(candidate, cursor);
  return [`${word}:${before}`, after + trail];
}

function filterTextOf({ text, label }: Candidate, { token }: Cursor): string | undefined {
  if (token.quote) return token.quote + text + token.quote;
  // An error code is found by its name, or by its number once a digit is typed.
  return label && /^\d/.test(token.typed) ? text : undefined;
}

export function candidateItem(
  candidate: Candidate,
  cursor: Cursor,
  lines: Lines,
  { snippets, suggestCommand }: ItemOptions,
): CompletionItem {
  const { token, form } = cursor;
  const { text, detail, note, documentation } = candidate;
  const [before, after] = insertionOf(candidate, cursor);
  const end = lines.positionAt(token.end);
  // A comment needs a space before it.
  const tail = after + (lines.textOf(end.line)[end.character] === '#' ? ' ' : '');
  const isSnippet = snippets && tail !== '';
  const awaitsValue =
    form.on === 'key' && !token.hasColon && candidate.value === undefined && (isSnippet || tail === '');
  const comma = token.missingComma;
  return {
    label: candidate.label ?? (text === '' ? '""' : text),
    kind: ICONS[candidate.sort],
    detail,
    labelDetails: (note ?? detail) === undefined ? undefined : { description: note ?? detail },
    documentation: documentation === undefined ? undefined : { kind: MarkupKind.Markdown, value: documentation },
    tags: candidate.deprecated ? [CompletionItemTag.Deprecated] : undefined,
    filterText: filterTextOf(candidate, cursor),
    insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
    insertTextMode: InsertTextMode.asIs,
    textEdit: {
      range: lines.rangeAt(token.start, token.end),
      newText: isSnippet ? `${escapeSnippet(before)}$0${tail}` : before + tail,
    },
    additionalTextEdits: comma === undefined ? undefined : [{ range: lines.rangeAt(comma, comma), newText: ',' }],
    command: awaitsValue && suggestCommand ? { title: 'Suggest', command: suggestCommand } : undefined,
  };
}

export function starterItem(
  starter: Starter,
  { token, layout }: Cursor,
  lines: Lines,
  { snippets }: ItemOptions,
): CompletionItem {
  const snippet = restyle(starter.snippet, layout).trimEnd();
  return {
    label: starter.label,
    kind: CompletionItemKind.Snippet,
    labelDetails: { description: 'manifest' },
    filterText: `${starter.alias} ${starter.label}`,
    documentation: { kind: MarkupKind.Markdown, value: `${starter.description}.\n\n\`\`\`yaml\n${starter.text}\`\`\`` },
    insertTextFormat: snippets ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
    insertTextMode: InsertTextMode.asIs,
    textEdit: { range: lines.rangeAt(token.start, token.end), newText: snippets ? snippet : withoutTabStops(snippet) },
  };
}
