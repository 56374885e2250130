// The code lens, the hover and the completion of an attachment's name.
import type { Range } from 'vscode-languageserver-types';
import type { Suggestion } from '../editing/contribution';
import { escapeMarkdown } from '../editing/markdown';
import type { Field } from '../manifest/field';
import type { Site } from '../manifest/manifest';
import type { FileView } from '../workspace/view';
import { expectedName, sourceOf } from './attachment-name';
import { explanationOf } from './explain';
import type { Action, Concern, State, Step } from './explanation';

export interface StatusSummary {
  /** The `status` key. */
  readonly range: Range;
  readonly state: State;
  readonly headline: string;
  /** The line by which the report knows the object. */
  readonly objectLine: number;
}

export function statusSummaries(file: FileView): StatusSummary[] {
  return file.manifest.objects.flatMap((object) => {
    const status = object.root.get('status');
    const explanation = status.present ? explanationOf(file, object) : undefined;
    if (!explanation) return [];
    const { state, headline } = explanation;
    const rangeOf = (field: Field): Range => file.manifest.rangeOf(object.unit, field.keySpan);
    return { range: rangeOf(status), state, headline, objectLine: rangeOf(object.root).start.line + 1 };
  });
}

function stepLines(steps: readonly Step[] = []): string {
  const lines = steps.map(({ text, state }, index) => {
    const words = escapeMarkdown(text);
    const marked = { done: `✓ ${words}`, current: `▶ **${words}** (now)`, failed: `✗ **${words}** (stuck here)`, ahead: words }[state];
    return `${index + 1}. ${marked}`;
  });
  return lines.join('\n');
}

function actionText({ risk, text, command }: Action, index: number): string {
  const words = `**${index === 0 ? 'Next' : 'Then'}:** ${risk ? `**Can lose data.** ${escapeMarkdown(risk)} ` : ''}${escapeMarkdown(text)}`;
  // A command is one line that starts with a word, so it cannot close its fence.
  return command ? `${words}\n\n\`\`\`sh\n${command}\n\`\`\`` : words;
}

const paragraphs = (parts: readonly string[]): string => parts.filter(Boolean).join('\n\n');

const concernText = ({ headline, cause, steps, next }: Concern): string =>
  paragraphs([`**${escapeMarkdown(headline)}**`, stepLines(steps), escapeMarkdown(cause), ...next.map(actionText)]);

const isWithin = (field: Field | undefined, path: string): boolean => field !== undefined && (field.path === path || isWithin(field.parent, path));

const isAttachmentName = ({ object, field, on }: Site): boolean => object.kind === 'VolumeAttachment' && on === 'value' && field.path === 'metadata.name';

export function describe(site: Site, file: FileView): string | undefined {
  const { object, field } = site;
  const explanation = explanationOf(file, object);
  const { concerns = [] } = explanation ?? {};
  const told = concerns.filter(({ at }) => isWithin(field, at.path));
  const shown = told.length > 0 || !isWithin(field, 'status') ? told : concerns;
  if (shown.length > 0) return shown.map(concernText).join('\n\n---\n\n');
  if (explanation && ['status', 'status.phase', 'status.attached', 'status.capacity.storage'].includes(field.path)) {
    return paragraphs([`**${escapeMarkdown(explanation.headline)}**`, stepLines(explanation.steps), escapeMarkdown(explanation.note ?? '')]);
  }
  const isRight = isAttachmentName(site) && field.string !== undefined && field.string === expectedName(object, sourceOf(object, file.neighbours));
  return isRight ? "This is the name that the kubelet looks for: the SHA-256 of the volume's handle, its driver and the node." : undefined;
}

export function suggest(site: Site, { neighbours }: FileView): Suggestion[] {
  const text = isAttachmentName(site) ? expectedName(site.object, sourceOf(site.object, neighbours)) : undefined;
  const documentation = "`csi-` and the SHA-256 of the volume's handle, its driver and the node.";
  return text ? [{ text, detail: 'the name that the kubelet looks for', documentation }] : [];
}
