// The keys of a Flux Kustomization's `postBuild.substitute`: the variables that its build reads.
import { CompletionItemKind, type CompletionItem, type Position } from 'vscode-languageserver-types';
import { withText } from '../../diagnostics/file-view';
import type { ChunkText, Node } from '../../syntax/nodes';
import { shortened } from '../../text/strings';
import type { FileView } from '../../workspace/view';

/** Matches `      KOPIUR_` before the cursor, and `ACITY: 5Gi` behind it. */
const KEY_START = /^( +)(\w*)$/;
const KEY_REST = /^(\w*)(:.*|\s*)$/;
/** Matches `${CAPACITY}` and `${CAPACITY:=5Gi}`, but not `$${ESCAPED}`. */
const VARIABLE = /(?<!\$)\$\{(?<name>[A-Za-z_]\w*)(?::?[=-](?<fallback>[^{}\n]*))?/g;
const MAX_LINES_AROUND = 500;

/** The keys written beside the cursor's line, if that lies right under `substitute:`. */
function variablesSetAround(
  { sourceFile: { lines } }: FileView,
  line: number,
  indent: number,
): Set<string> | undefined {
  const keys = new Set<string>();
  const outerLine = (direction: 1 | -1): string | undefined => {
    for (let at = line + direction; at >= 0 && Math.abs(at - line) <= MAX_LINES_AROUND; at += direction) {
      const text = lines.textOf(at);
      const column = text.search(/\S/);
      if (column < 0 || text[column] === '#') continue;
      if (column < indent) return text;
      keys.add(text.split(':')[0]?.trim() ?? '');
    }
    return undefined;
  };
  if (!outerLine(-1)?.trimStart().startsWith('substitute:')) return undefined;
  outerLine(1);
  return keys;
}

function addSources(node: Node, sources: Set<ChunkText>): void {
  if (node.origin) sources.add(node.origin.chunk);
  if (node.type === 'list') for (const item of node.items) addSources(item, sources);
  if (node.type !== 'map') return;
  for (const { origin, value } of node.entries) {
    if (origin) sources.add(origin.chunk);
    addSources(value, sources);
  }
}

/** The documents that give a key or a value to what the Kustomization at `offset` builds. */
function sourcesOfBuildAt({ workspace, sourceFile, uri }: FileView, offset: number): Set<ChunkText> {
  const { text } = sourceFile;
  const documentStart = text.lastIndexOf('\n---', offset);
  const documentEnd = text.indexOf('\n---', offset);
  const document = text.slice(documentStart + 1, documentEnd < 0 ? undefined : documentEnd + 1);
  const sources = new Set<ChunkText>();
  for (const { owner, resources } of workspace.builds) {
    if (owner?.tool !== 'flux') continue;
    const written = owner.resource.chunk;
    if (written.uri !== uri || !document.includes(written.text.trim())) continue;
    for (const { node } of resources) addSources(node, sources);
    // It gives the values of the variables, and reads none of them.
    sources.delete(written);
  }
  return sources;
}

export function variableItems(file: FileView, { line, character }: Position): CompletionItem[] {
  const { lines, text } = file.sourceFile;
  const lineText = lines.textOf(line).replace(/\r?\n?$/, '');
  const [, indent] = KEY_START.exec(lineText.slice(0, character)) ?? [];
  const [, keyEnd = '', rest] = KEY_REST.exec(lineText.slice(character)) ?? [];
  if (indent === undefined || rest === undefined) return [];
  const written = variablesSetAround(file, line, indent.length);
  if (!written) return [];

  // A half-typed key spoils the document, so the build is run without its line.
  const lineStart = lines.offsetAt({ line, character: 0 });
  const withoutLine = withText(file, text.slice(0, lineStart) + text.slice(lineStart + lineText.length));
  const fallbacks = new Map<string, string | undefined>();
  for (const source of sourcesOfBuildAt(withoutLine, lineStart - 1)) {
    // What looks like a variable in a Secret may be part of a password.
    if (/^kind: *["']?Secret\b/m.test(source.text)) continue;
    for (const { groups: { name = '', fallback } = {} } of source.text.matchAll(VARIABLE))
      if (!written.has(name)) fallbacks.set(name, fallbacks.get(name) ?? fallback);
  }
  const range = { start: { line, character: indent.length }, end: { line, character: character + keyEnd.length } };
  return [...fallbacks.keys()].sort().map((name) => {
    const fallback = fallbacks.get(name);
    return {
      label: name,
      kind: CompletionItemKind.Variable,
      labelDetails: { description: fallback === undefined ? 'no default' : `default: ${shortened(fallback, 40)}` },
      textEdit: { range, newText: rest.startsWith(':') ? name : `${name}: ` },
    };
  });
}
