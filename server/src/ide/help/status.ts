// The code lens, the hover and the completion of an attachment's name.
import type { Range } from 'vscode-languageserver-types';
import type { HelpProvider, Suggestion } from './provider';
import { escapeMarkdown } from '../../text/markdown';
import type { KubeObject } from '../../model/objects';
import { cached } from '../../text/cached';
import type { FieldAtOffset } from '../../model/source-file';
import type { FileView } from '../../workspace/view';
import { expectedName, sourceOf } from '../../status/attachments/name';
import { explanationOf } from '../../diagnostics/explanations';
import type { NextAction, Explanation, StatusIssue, State, Step } from '../../status/explanation';

export interface StatusSummary {
  /** The `status` key. */
  readonly range: Range;
  readonly state: State;
  readonly headline: string;
  /** The line by which the report knows the object. */
  readonly objectLine: number;
}

const spansOf = cached(({ root }: KubeObject) =>
  root.get('status').present ? { status: root.get('status').keySpan, start: root.keySpan.start } : undefined,
);

export function* statusSummaries(file: FileView): Iterable<StatusSummary> {
  const { sourceFile } = file;
  for (const object of sourceFile.objects) {
    const spans = spansOf(object);
    const explanation = spans && explanationOf(file, object);
    if (!spans || !explanation) continue;
    const { state, headline } = explanation;
    const objectLine = sourceFile.lines.positionAt(sourceFile.toFileOffset(object.chunk, spans.start)).line + 1;
    yield { range: sourceFile.rangeOf(object.chunk, spans.status), state, headline, objectLine };
  }
}

function stepLines(steps: readonly Step[] = []): string {
  const lines = steps.map(({ text, state }, index) => {
    const words = escapeMarkdown(text);
    const marked = {
      done: `✓ ${words}`,
      current: `▶ **${words}** (now)`,
      failed: `✗ **${words}** (stuck here)`,
      ahead: words,
    }[state];
    return `${index + 1}. ${marked}`;
  });
  return lines.join('\n');
}

function actionText({ risk, text, command }: NextAction, index: number): string {
  const words = `**${index === 0 ? 'Next' : 'Then'}:** ${risk ? `**Can lose data.** ${escapeMarkdown(risk)} ` : ''}${escapeMarkdown(text)}`;
  // A command is one line that starts with a word, so it cannot close its fence.
  return command ? `${words}\n\n\`\`\`sh\n${command}\n\`\`\`` : words;
}

const paragraphs = (parts: readonly string[]): string => parts.filter(Boolean).join('\n\n');

const bold = (text: string): string => `**${escapeMarkdown(text)}**`;

const issueText = ({ headline, cause, steps, next }: StatusIssue): string =>
  paragraphs([bold(headline), stepLines(steps), escapeMarkdown(cause), ...next.map(actionText)]);

function storyOf({ headline, issues, causes: [cause], steps, note = '' }: Explanation): string {
  if (issues.length > 0) return issues.map(issueText).join('\n\n---\n\n');
  if (cause) return issueText({ ...cause.issue, headline });
  return paragraphs([bold(headline), stepLines(steps), escapeMarkdown(note)]);
}

const isAttachmentName = ({ object, field, on }: FieldAtOffset): boolean =>
  object.kind === 'VolumeAttachment' && on === 'value' && field.path === 'metadata.name';

function describe(site: FieldAtOffset, file: FileView): string | undefined {
  const { object, field } = site;
  const explanation = explanationOf(file, object);
  if (explanation && field.path === 'status') return storyOf(explanation);
  // The whole story stands once, on `status`. The value that shows a cause gets its headline.
  const shown = explanation?.issues.filter(({ at }) => at.path === field.path) ?? [];
  if (shown.length > 0) return paragraphs(shown.map(({ headline }) => bold(headline)));
  if (explanation?.state === 'healthy' && field.path === 'status.capacity.storage' && explanation.note)
    return escapeMarkdown(explanation.note);
  const isRight =
    isAttachmentName(site) &&
    field.string !== undefined &&
    field.string === expectedName(object, sourceOf(object, file.lookup));
  return isRight
    ? "This is the name that the kubelet looks for: the SHA-256 of the volume's handle, its driver and the node."
    : undefined;
}

function suggest(site: FieldAtOffset, { lookup }: FileView): Suggestion[] {
  const text = isAttachmentName(site) ? expectedName(site.object, sourceOf(site.object, lookup)) : undefined;
  const documentation = "`csi-` and the SHA-256 of the volume's handle, its driver and the node.";
  return text ? [{ text, detail: 'the name that the kubelet looks for', documentation }] : [];
}

export const statusHelp: HelpProvider = { describe, suggest };
