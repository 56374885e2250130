import {
  CodeActionKind,
  CodeActionTriggerKind,
  type CodeAction,
  type CodeActionParams,
  type TextEdit,
} from 'vscode-languageserver';
import { fixAll, RULES, suppressionFixes, type Diagnostic, type FileView } from '../service';
import { overlap } from './beside-red-hat';
import { toLspDiagnostic } from './diagnostics';
import type { Session } from './session';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.kubestow`;
// A selection of a whole dump would otherwise fill the menu with thousands of entries.
const MAX_FINDINGS = 50;

/** One edit of whole lines, from the first that differs to the last, so that the cursor elsewhere stays put. */
function editTowards({ sourceFile: { text, lines } }: FileView, fixed: string): TextEdit {
  let start = 0;
  while (start < text.length && text[start] === fixed[start]) start++;
  start = lines.startOf(lines.positionAt(start).line);
  let kept = 0;
  while (start + kept < Math.min(text.length, fixed.length) && text.at(-1 - kept) === fixed.at(-1 - kept)) kept++;
  const end = lines.startOf(lines.positionAt(text.length - kept).line + 1);
  return { range: lines.rangeAt(start, end), newText: fixed.slice(start, fixed.length - (text.length - end)) };
}

function codeActions(session: Session, { textDocument: { uri }, range, context }: CodeActionParams): CodeAction[] {
  const file = session.view(uri);
  const wants = (kind: string): boolean => context.only?.some((asked) => `${kind}.`.startsWith(`${asked}.`)) ?? true;
  const quickFix = (
    diagnostic: Diagnostic,
    fix: { title: string; edits: TextEdit[]; uri?: string; preferred?: boolean },
  ): CodeAction => ({
    title: fix.title,
    isPreferred: fix.preferred ?? false,
    kind: CodeActionKind.QuickFix,
    diagnostics: [toLspDiagnostic(session, diagnostic)],
    edit: { changes: { [fix.uri ?? uri]: fix.edits } },
  });

  const found = wants(CodeActionKind.QuickFix) ? session.diagnose(file) : [];
  const here = found.filter((diagnostic) => overlap(diagnostic.range, range)).slice(0, MAX_FINDINGS);
  const fixing = here.flatMap((diagnostic) => diagnostic.fixes().map((fix) => quickFix(diagnostic, fix)));
  const silencing = here
    .filter(({ code }) => RULES.get(code)?.silenceable !== false)
    .flatMap((diagnostic) =>
      suppressionFixes(file.sourceFile, diagnostic.code, diagnostic.range.start.line).map((fix) =>
        quickFix(diagnostic, fix),
      ),
    );
  const actions = [...fixing, ...new Map(silencing.map((action) => [JSON.stringify(action.edit), action])).values()];
  // Fixing a whole file is too much work for every move of the cursor, and past a limit also for a menu that did not ask for it.
  const suitsMenu =
    context.triggerKind !== CodeActionTriggerKind.Automatic && found.every(({ code }) => code !== 'limit-exceeded');
  if (wants(FIX_ALL) && (context.only || suitsMenu)) {
    const fixed = fixAll(file);
    if (fixed !== file.sourceFile.text) {
      actions.push({
        title: 'Apply all safe Kubestow fixes',
        kind: FIX_ALL,
        edit: { changes: { [uri]: [editTowards(file, fixed)] } },
      });
    }
  }
  return actions;
}

export function registerCodeActions(session: Session): void {
  session.addCapabilities({ codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] } });
  session.connection.onCodeAction(session.guard('quick fixes', (params) => codeActions(session, params)));
}
