import { diffLines } from 'diff';
import {
  CodeActionKind,
  CodeActionTriggerKind,
  CreateFile,
  TextDocumentEdit,
  TextEdit,
  type CodeAction,
  type CodeActionParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import {
  classListFix,
  fixAll,
  isConfiguration,
  routeMarkdown,
  RULES,
  suppressionFixes,
  type Diagnostic,
  type FileView,
  type PlacedFix,
} from '../../service';
import { overlap } from '../clients/beside-red-hat';
import { serveCodeActions } from '../clients/client-support';
import { toLspDiagnostic } from '../diagnostics/shown';
import type { Session } from '../session';
import { pullAction } from './charts';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.kubestow`;
// A selection of a whole dump would otherwise fill the menu with thousands of entries.
const MAX_FINDINGS = 50;
// Each fix is proven on a copy of its document, so a long one has room for fewer.
const MAX_PROOF_CHARACTERS = 1_000_000;

// Comparing takes the square of this number of steps.
const MAX_EDITED_LINES = 2000;

/** Edits of the lines that differ, so that the cursor stays put and the answer repeats no other line, such as a Secret's. */
function editsTowards({ sourceFile: { text, lines } }: FileView, fixed: string): TextEdit[] {
  const parts = diffLines(text, fixed, { maxEditLength: MAX_EDITED_LINES });
  if (!parts) return [TextEdit.replace(lines.rangeAt(0, text.length), fixed)];
  const edits: { start: number; end: number; newText: string }[] = [];
  let offset = 0;
  for (const { value, added, removed } of parts) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    const adjoining = edits.at(-1)?.end === start ? edits.pop() : undefined;
    edits.push({
      start: adjoining?.start ?? start,
      end: offset,
      newText: (adjoining?.newText ?? '') + (added ? value : ''),
    });
  }
  return edits.map(({ start, end, newText }) => TextEdit.replace(lines.rangeAt(start, end), newText));
}

/** A suppression is in the file at hand, and is never preferred. */
type QuickFix = Pick<PlacedFix, 'title' | 'edits'> & Partial<PlacedFix>;

/** Undefined where it takes a new file, and the client cannot create one. */
function workspaceEdit(session: Session, uri: string, { edits, creates = [] }: QuickFix): WorkspaceEdit | undefined {
  if (creates.length === 0) return { changes: { [uri]: edits } };
  if (!session.client.capabilities.workspace?.workspaceEdit?.resourceOperations?.includes('create')) return undefined;
  const editing = (target: string, own: TextEdit[]): TextDocumentEdit =>
    TextDocumentEdit.create({ uri: target, version: null }, own);
  const creations = creates.flatMap((file) => [
    CreateFile.create(file.uri),
    editing(file.uri, [TextEdit.insert({ line: 0, character: 0 }, file.text)]),
  ]);
  return { documentChanges: edits.length > 0 ? [...creations, editing(uri, edits)] : creations };
}

function showRoute(session: Session, diagnostic: Diagnostic): CodeAction[] {
  const { route, edit: { names = [] } = {} } = diagnostic;
  if (!route || !session.hasCommands) return [];
  const subject = names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names[0];
  const title = `Show the safe route for ${subject}: ${route.title}`;
  const command = { title, command: 'kubestow.showRoute', arguments: [routeMarkdown(route)] };
  return [{ title, command, kind: CodeActionKind.QuickFix, diagnostics: [toLspDiagnostic(session, diagnostic)] }];
}

function codeActions(session: Session, { textDocument: { uri }, range, context }: CodeActionParams): CodeAction[] {
  const file = session.view(uri);
  const wants = (kind: string): boolean => context.only?.some((asked) => `${kind}.`.startsWith(`${asked}.`)) ?? true;
  const isAsked = context.triggerKind !== CodeActionTriggerKind.Automatic;
  const quickFix = (diagnostic: Diagnostic | undefined, fix: QuickFix | undefined): CodeAction[] => {
    const target = !fix?.uri || fix.uri === file.uri ? uri : (session.documents.get(fix.uri)?.uri ?? fix.uri);
    const edit = fix && workspaceEdit(session, target, fix);
    if (!fix || !edit) return [];
    const diagnostics = diagnostic && [toLspDiagnostic(session, diagnostic)];
    return [
      { title: fix.title, isPreferred: fix.preferred ?? false, kind: CodeActionKind.QuickFix, diagnostics, edit },
    ];
  };

  const found = wants(CodeActionKind.QuickFix) ? session.diagnose(file) : [];
  const document = file.sourceFile.chunkAt(file.sourceFile.lines.offsetAt(range.start));
  const room = Math.min(MAX_FINDINGS, Math.max(3, MAX_PROOF_CHARACTERS / (document?.text.length ?? 1)));
  const here = found.filter((diagnostic) => overlap(diagnostic.range, range)).slice(0, room);
  const fixing = here.flatMap((diagnostic) => [
    ...diagnostic.fixes().flatMap((fix) => quickFix(diagnostic, fix)),
    ...showRoute(session, diagnostic),
  ]);
  // Without a list nothing is at fault, so writing one gets no light bulb.
  const unknownClass = here.find(({ code }) => code === 'unknown-storage-class');
  const suitsList = unknownClass !== undefined || (isAsked && !file.storageClasses) || isConfiguration(file.uri);
  const listing =
    wants(CodeActionKind.QuickFix) && suitsList ? quickFix(unknownClass, classListFix(file, range.start)) : [];
  const silencing = here
    .filter(({ code, edit }) => RULES.get(code)?.silenceable !== false && !edit?.isLoss)
    .flatMap((diagnostic) =>
      suppressionFixes(file.sourceFile, diagnostic.code, diagnostic.range.start.line).flatMap((fix) =>
        quickFix(diagnostic, fix),
      ),
    );
  const actions = [
    ...fixing,
    ...listing,
    ...(wants(CodeActionKind.QuickFix) ? pullAction(session, file, range) : []),
    ...new Map(silencing.map((action) => [JSON.stringify(action.edit), action])).values(),
  ];
  // Fixing a whole file is too much work for every move of the cursor, and past a limit also for a menu that did not ask for it.
  const suitsMenu = isAsked && found.every(({ code }) => code !== 'limit-exceeded');
  if (wants(FIX_ALL) && (context.only || suitsMenu)) {
    const fixed = fixAll(file);
    if (fixed !== file.sourceFile.text) {
      actions.push({
        title: 'Apply all safe Kubestow fixes',
        kind: FIX_ALL,
        edit: { changes: { [uri]: editsTowards(file, fixed) } },
      });
    }
  }
  return actions;
}

export function registerCodeActions(session: Session): void {
  session.addCapabilities({ codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] } });
  serveCodeActions(
    session,
    session.guard('quick fixes', (params: CodeActionParams) => codeActions(session, params)),
  );
}
