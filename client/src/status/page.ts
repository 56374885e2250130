// The status report as a page. It has no script: its links run three commands of ours.
import type { ReportedObject, ReportedProblem, StatusReport } from '../../../server/src/protocol';

export const REVEAL_COMMAND = 'kubestow.statusReport.reveal';
export const COPY_COMMAND = 'kubestow.statusReport.copy';
export const REFRESH_COMMAND = 'kubestow.statusReport.refresh';

// The page stays quick on a dump of thousands; the command line prints them all.
const MAX_SHOWN = 200;
const STEP_MARKS = { done: '✓', current: '▶', failed: '✗', ahead: '○' } as const;
const STEP_NOTES = { done: '', current: ' (now)', failed: ' (stuck here)', ahead: '' } as const;

const STYLE = `
  body { max-width: 60rem; padding: 0 1.25rem 2rem; line-height: 1.5; overflow-wrap: anywhere; }
  h1 { font-size: 1.4em; margin-bottom: 0; }
  h2 { font-size: 1.1em; margin: 0; }
  h3 { font-size: 1em; margin: .5rem 0 .25rem; }
  article { margin: 1.25rem 0; padding: .25rem 0 .25rem 1rem; border-left: 3px solid var(--vscode-editorInfo-foreground); }
  article.stuck { border-color: var(--vscode-editorWarning-foreground); }
  .state { text-transform: uppercase; font-size: .8em; margin-right: .5em; color: var(--vscode-editorInfo-foreground); }
  .stuck .state { color: var(--vscode-editorWarning-foreground); }
  dl { display: grid; grid-template-columns: 5em minmax(0, 1fr); gap: .35rem .5rem; margin: 0; }
  .note { margin: 1rem 0; }
  .held { margin-top: .35rem; }
  dt, .done, .ahead, .quiet { color: var(--vscode-descriptionForeground); }
  dd, ul, ol { margin: 0; padding: 0; }
  ul { list-style: none; }
  ol { padding-left: 1.25em; }
  .current, .failed { font-weight: bold; }
  .mark { display: inline-block; width: 1.4em; }
  .risk { color: var(--vscode-errorForeground); font-weight: bold; }
  code { font-family: var(--vscode-editor-font-family); color: inherit; background: none; padding: 0; }
  .command { display: flex; gap: 1em; justify-content: space-between; margin: .25rem 0; padding: .25rem .5rem; background: var(--vscode-textCodeBlock-background); }
  .command a { white-space: nowrap; }
  a { text-decoration: none; }
  a:hover { text-decoration: underline; }
`;

const escape = (text: string): string =>
  text.replace(/[&<>"'\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    /[&<>"']/.test(character) ? `&#${character.charCodeAt(0)};` : '\ufffd',
  );

function link(text: string, command: string, ...args: unknown[]): string {
  // The editor decodes a command link twice, so a percent sign must not reach it as one.
  const query = encodeURIComponent(JSON.stringify(args).replaceAll('%', '\\u0025'));
  return `<a href="command:${command}?${escape(query)}">${escape(text)}</a>`;
}

const row = (label: string, html: string): string => (html ? `<dt>${label}</dt><dd>${html}</dd>` : '');
const list = (tag: 'ul' | 'ol', items: readonly string[]): string =>
  items.length > 0 ? `<${tag}>${items.map((item) => `<li>${item}</li>`).join('')}</${tag}>` : '';

const fileNameOf = (uri: string): string => uri.split('/').at(-1) ?? '';

function actionHtml({ risk, text, command }: ReportedProblem['next'][number]): string {
  const warning = risk ? `<span class="risk">Can lose data: ${escape(risk)}</span> ` : '';
  const copyable = command
    ? `<div class="command"><code>${escape(command)}</code>${link('Copy', COPY_COMMAND, command)}</div>`
    : '';
  return warning + escape(text) + copyable;
}

function problemHtml({ summary, cause, evidence, steps, next }: ReportedProblem, ownUri: string): string {
  const facts = evidence.map(({ uri, line, object, path, value }) => {
    return `${link(uri === ownUri ? `Line ${line}` : `${fileNameOf(uri)}:${line}`, REVEAL_COMMAND, uri, line)} ${object ? `${escape(object)}, ` : ''}<code>${escape(`${path}: ${value}`)}</code>`;
  });
  const way = steps.map(
    ({ state, text }) =>
      `<span class="${state}"><span class="mark">${STEP_MARKS[state]}</span>${escape(text)}${STEP_NOTES[state]}</span>`,
  );
  const actions = next.map(actionHtml);
  const rows = [
    row('Cause', escape(cause)),
    row('Next', list(actions.length > 1 ? 'ol' : 'ul', actions)),
    row('Evidence', list('ul', facts)),
    row('Steps', list('ul', way)),
  ];
  return `<h3>${escape(summary)}</h3><dl>${rows.join('')}</dl>`;
}

function objectHtml({ state, title, uri, line, problems, affected }: ReportedObject): string {
  const heading = `<h2><span class="state">${state}</span> ${link(title, REVEAL_COMMAND, uri, line)}</h2>`;
  const held = affected.slice(0, MAX_SHOWN).map((other) => link(other.title, REVEAL_COMMAND, other.uri, other.line));
  const more = affected.length > MAX_SHOWN ? [`and ${affected.length - MAX_SHOWN} more`] : [];
  const chain = held.length > 0 ? `<dl class="held">${row('Holds up', [...held, ...more].join(', '))}</dl>` : '';
  return `<article class="${state}">${heading}${problems.map((problem) => problemHtml(problem, uri)).join('')}${chain}</article>`;
}

export const noticePage = (text: string): string =>
  `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${escape(text)}</p>`;

interface PageOptions {
  /** What the report is about, such as a file's name. */
  readonly subject: string;
  readonly nonce: string;
  /** The entry that tells of the object at this line comes ahead of the others. */
  readonly firstLine?: number;
  /** For a live cluster: what Refresh reads again, and a sentence on when it was read. */
  readonly cluster?: { readonly view: string; readonly heading: string };
}

export function reportPage(
  { troubled, healthy, unread, notes, summary }: StatusReport,
  { subject, nonce, firstLine, cluster }: PageOptions,
): string {
  const nearness = ({ line, affected }: ReportedObject): number =>
    line === firstLine ? 2 : Number(affected.some((other) => other.line === firstLine));
  const ordered = troubled.toSorted((a, b) => nearness(b) - nearness(a));
  const rest = (all: readonly unknown[]): string =>
    all.length > MAX_SHOWN ? `<p class="quiet">And ${all.length - MAX_SHOWN} more.</p>` : '';
  const failures = unread
    .slice(0, MAX_SHOWN)
    .map(({ uri, line, message }) => `${link(`Line ${line}`, REVEAL_COMMAND, uri, line)} ${escape(message)}`);
  const sound = healthy
    .slice(0, MAX_SHOWN)
    .map(({ title, uri, line, summary: state }) => `${link(title, REVEAL_COMMAND, uri, line)} ${escape(state)}`);
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'">
<style nonce="${nonce}">${STYLE}</style>
</head>
<body>
<h1>Storage status of ${escape(subject)}</h1>
${cluster ? `<p class="quiet">${escape(cluster.heading)} · ${link('Refresh', REFRESH_COMMAND, cluster.view)}</p>` : ''}
<p class="quiet">${escape(summary)}</p>
${list('ul', failures)}
${ordered.slice(0, MAX_SHOWN).map(objectHtml).join('\n')}${rest(troubled)}
${notes.map((note) => `<div class="note quiet">${actionHtml(note)}</div>`).join('')}
${healthy.length > 0 ? `<details><summary>${healthy.length} healthy</summary>${list('ul', sound)}${rest(healthy)}</details>` : ''}
</body>
</html>`;
}
