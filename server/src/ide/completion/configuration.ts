// Completion in `.kubestow.yaml`, from its JSON Schema.
import { CompletionItemKind, type CompletionItem, type Position } from 'vscode-languageserver-types';
import { LEVELS } from '../../diagnostics/configuration';
import { Lines } from '../../text/lines';
import { configurationSchema, type Schema } from '../help/configuration-schema';

// Matches `  - severity: warn`: what leads the line, a key with its colon if there is one, and the word so far.
const TYPED = /^( *(?:- +)?)(?:([\w-]+): +)?([\w.-]*)$/;
// Matches `policies:` and `  - claims:`, which open a block.
const OPENING = /^( *(?:- +)?)([\w-]+): *(?:#.*)?$/;

/** The keys that lead to a line whose own key starts in `column`. */
function keysAbove(lines: Lines, line: number, column: number): string[] {
  const keys: string[] = [];
  for (let above = line - 1, inner = column; above >= 0 && inner > 0; above--) {
    const [, lead = '', key] = OPENING.exec(lines.textOf(above).trimEnd()) ?? [];
    if (key === undefined || lead.length >= inner) continue;
    keys.unshift(key);
    inner = lead.length;
  }
  return keys;
}

/** A list stands for its items. */
function schemaBelow(schema: Schema | undefined, key: string): Schema | undefined {
  const below = schema?.properties?.[key];
  return below?.items ?? below;
}

function valuesOf(schema: Schema | undefined): readonly string[] {
  if (schema?.$ref === '#/definitions/severity') return LEVELS;
  return schema?.type === 'boolean' ? ['true', 'false'] : (schema?.enum ?? []);
}

export function completeConfiguration(text: string, { line, character }: Position): CompletionItem[] {
  const lines = new Lines(text);
  const typed = TYPED.exec(lines.textOf(line).slice(0, Math.min(character, 200)));
  if (!typed) return [];
  const [, lead = '', key, word = ''] = typed;
  const range = { start: { line, character: character - word.length }, end: { line, character } };
  const path = keysAbove(lines, line, lead.length);
  const map = lead !== '' && path.length === 0 ? undefined : path.reduce(schemaBelow, configurationSchema());
  if (key === undefined) {
    return Object.entries(map?.properties ?? {}).map(([label, { description }]) => ({
      label,
      kind: CompletionItemKind.Property,
      documentation: description,
      textEdit: { range, newText: `${label}: ` },
    }));
  }
  return valuesOf(map?.properties?.[key]).map((label, index) => ({
    label,
    kind: CompletionItemKind.EnumMember,
    sortText: String(index).padStart(2, '0'),
    // A release such as 1.30 is quoted, so that no other tool takes it for a number.
    textEdit: { range, newText: /^\d/.test(label) ? `'${label}'` : label },
  }));
}
