// A client is sent only what it has declared that it can show.
import {
  type CancellationToken,
  type CodeActionParams,
  Command,
  CompletionItemKind,
  MarkupKind,
  SymbolKind,
  type CodeAction,
  type CompletionItem,
  type DocumentSymbol,
  type MarkupContent,
  type SymbolInformation,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Session } from '../session';

const APPLY_EDIT = 'kubestow.applyEdit';

/** Undoes the little Markdown that hovers use. Code stays as it is. */
function withoutMarkdown(markdown: string): string {
  const syntax = /\\([^\w\s])|^```\w*\n?|(`+) ?(.*?) ?\2|\[([^\]]*)\]\(([^)]*)\)|\*\*|^#+ /gm;
  return markdown.replace(
    syntax,
    (_, escaped?: string, _ticks?: string, code?: string, label?: string, target?: string) =>
      label === undefined ? (escaped ?? code ?? '') : `${withoutMarkdown(label)} (${target})`,
  );
}

export function inFormat({ kind, value }: MarkupContent, formats: readonly MarkupKind[] = []): MarkupContent {
  return kind === MarkupKind.PlainText || formats.includes(kind)
    ? { kind, value }
    : { kind: MarkupKind.PlainText, value: withoutMarkdown(value) };
}

export function supportedItem({ client }: Session, item: CompletionItem): CompletionItem {
  const { completionItem: support = {}, completionItemKind } = client.capabilities.textDocument?.completion ?? {};
  const { documentation, kind } = item;
  return {
    ...item,
    kind:
      kind === undefined || kind <= CompletionItemKind.Reference || completionItemKind?.valueSet
        ? kind
        : CompletionItemKind.Value,
    documentation:
      typeof documentation === 'object' ? inFormat(documentation, support.documentationFormat) : documentation,
    labelDetails: support.labelDetailsSupport ? item.labelDetails : undefined,
    tags: support.tagSupport ? item.tags : undefined,
    insertTextMode: support.insertTextModeSupport ? item.insertTextMode : undefined,
  };
}

/** A client that lists no kinds knows those up to `Array`. */
export function supportedSymbol<T extends DocumentSymbol | SymbolInformation>(
  symbol: T,
  kinds: readonly SymbolKind[] | undefined,
): T {
  const isKnown = kinds ? kinds.includes(symbol.kind) : symbol.kind <= SymbolKind.Array;
  if (isKnown && !('children' in symbol)) return symbol;
  const children = 'children' in symbol && { children: symbol.children?.map((child) => supportedSymbol(child, kinds)) };
  return { ...symbol, ...children, kind: isKnown ? symbol.kind : SymbolKind.Variable };
}

/** Answers code action requests with `actionsFor`: as literals, or as commands for a client that knows only those. */
export function serveCodeActions(
  session: Session,
  actionsFor: (params: CodeActionParams, token: CancellationToken) => Promise<CodeAction[]>,
): void {
  const { connection, client } = session;
  if (client.capabilities.textDocument?.codeAction?.codeActionLiteralSupport) {
    connection.onCodeAction(actionsFor);
    return;
  }
  session.addCapabilities({ codeActionProvider: true, executeCommandProvider: { commands: [APPLY_EDIT] } });
  connection.onCodeAction(async (params, token) => {
    const actions = await actionsFor(params, token);
    return actions.flatMap(({ title, edit }) => (edit ? Command.create(title, APPLY_EDIT, edit) : []));
  });
  connection.onExecuteCommand(({ arguments: [edit] = [] }) => connection.workspace.applyEdit(edit as WorkspaceEdit));
}
