// Users' text stays text in Markdown.

export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  const fence = '`'.repeat((line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0) + 1);
  if (line === '') return '`""`';
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}
