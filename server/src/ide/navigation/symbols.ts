import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver-types';
import type { SourceFile } from '../../model/source-file';
import type { KubeObject } from '../../model/objects';
import { cached } from '../../text/cached';
import { shortened } from '../../text/strings';
import { briefOf, storageObjectsOf, shownNameOf } from '../../workspace/summary';
import type { FileView } from '../../workspace/view';
import type { Workspace } from '../../workspace/workspace';

const MAX_RESULTS = 500;

function symbolKindOf({ role, kind }: KubeObject): SymbolKind {
  if (role === 'workload') return SymbolKind.Module;
  if (kind.endsWith('Class')) return SymbolKind.Class;
  return kind === 'CSIDriver' ? SymbolKind.Interface : SymbolKind.Object;
}

/** All of a symbol that an edit elsewhere leaves as it is. */
const outlineOf = cached((object: KubeObject) => {
  const { root } = object;
  const whole = root.alias ?? root.node ?? root.span;
  const name = root.at('metadata.name').span;
  const isInside = whole.start <= name.start && name.end <= whole.end;
  return {
    name: shortened(shownNameOf(object), 253),
    detail: [
      object.owner ? 'claim template' : object.kind,
      object.owner ? '' : shortened(object.namespace ?? '', 63),
      briefOf(object),
    ]
      .filter(Boolean)
      .join(' · '),
    kind: symbolKindOf(object),
    whole: { start: whole.start, end: whole.end },
    selected: isInside ? name : { start: whole.start, end: whole.end },
  };
});

function symbolOf(sourceFile: SourceFile, object: KubeObject): DocumentSymbol {
  const { name, detail, kind, whole, selected } = outlineOf(object);
  const { chunk } = object;
  return {
    name,
    detail,
    kind,
    range: sourceFile.rangeOf(chunk, whole),
    selectionRange: sourceFile.rangeOf(chunk, selected),
  };
}

export function* documentSymbols({ sourceFile }: FileView): Iterable<DocumentSymbol> {
  let last: DocumentSymbol | undefined;
  for (const object of storageObjectsOf(sourceFile)) {
    const symbol = symbolOf(sourceFile, object);
    if (last && object.owner) {
      (last.children ??= []).push(symbol);
    } else {
      if (last) yield last;
      last = symbol;
    }
  }
  if (last) yield last;
}

/** Lower is better: the whole name, its start, a part of it, its letters in order, and last its kind or namespace. */
function rankOf(object: KubeObject, query: string): number | undefined {
  const name = shownNameOf(object).toLowerCase();
  if (name === query) return 0;
  if (name.includes(query)) return name.startsWith(query) ? 1 : 2;
  let from = 0;
  if ([...query].every((letter) => (from = name.indexOf(letter, from) + 1) > 0)) return 3;
  const everything = `${object.kind.toLowerCase()} ${object.namespace ?? ''}/${name}`;
  return query.split(' ').every((word) => everything.includes(word)) ? 4 : undefined;
}

export function workspaceSymbols(workspace: Workspace, query: string): SymbolInformation[] {
  const wanted = query.trim().toLowerCase();
  const matches = [...workspace.sourceFiles()].flatMap((sourceFile) =>
    storageObjectsOf(sourceFile).flatMap((object) => {
      const rank = rankOf(object, wanted);
      return rank === undefined ? [] : { uri: sourceFile.uri, sourceFile, object, rank };
    }),
  );
  return matches
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_RESULTS)
    .map(({ uri, sourceFile, object }) => {
      const { name, kind, selectionRange } = symbolOf(sourceFile, object);
      const containerName = [
        object.owner ? `${object.owner.kind} ${shownNameOf(object.owner)}` : object.kind,
        object.namespace,
      ]
        .filter(Boolean)
        .join(' · ');
      return { name, kind, containerName, location: { uri, range: selectionRange } };
    });
}
