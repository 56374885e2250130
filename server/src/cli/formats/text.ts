import type { Range } from 'vscode-languageserver-types';
import { ruleLink } from '../../node/installation';
import { routeLines, widthOf, type Diagnostic, type Severity } from '../../service';
import { STANDARD_INPUT_NAME } from '../inputs';
import { link, paint, print, printable, type TerminalStyle } from '../terminal';
import { displayPathOf, type FileReport, type Format, type Totals } from './format';

const STYLES: Record<Severity, TerminalStyle> = { error: 'red', warning: 'yellow', info: 'blue', hint: 'cyan' };
// Of a longer line, only the stretch around the finding is shown.
const FRAME_WIDTH = 120;
// Proving a fix runs the builds again, which the hint about --fix is not worth for every file.
const MAX_FILES_TRIED = 20;

const placeName = (name: string, { start }: Range): string =>
  `${printable(name)}:${start.line + 1}:${start.character + 1}`;
const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

function codeFrame({ lineAt }: FileReport, { range: { start, end }, severity }: Diagnostic): string[] {
  const line = lineAt(start.line);
  if (line === '') return [];
  const from = line.length > FRAME_WIDTH ? Math.max(0, start.character - FRAME_WIDTH / 3) : 0;
  const until = Math.min(line.length, from + FRAME_WIDTH);
  const markEnd = end.line === start.line ? Math.min(end.character, until) : until;
  const before = (from > 0 ? '…' : '') + printable(line.slice(from, start.character));
  const marked = printable(line.slice(start.character, markEnd));
  const after = printable(line.slice(markEnd, until)) + (until < line.length ? '…' : '');
  const gutter = (label: string): string =>
    paint('dim', `${label.padStart(Math.max(5, String(start.line + 1).length))} |`);
  return [
    `${gutter(String(start.line + 1))} ${before}${marked}${after}`,
    `${gutter('')} ${' '.repeat(widthOf(before))}${paint(STYLES[severity], '^'.repeat(Math.max(1, widthOf(marked))))}`,
  ];
}

function describe(report: FileReport, diagnostic: Diagnostic): string {
  const { range, severity, message, code, related, route } = diagnostic;
  const rule = paint('dim', `[${link(code, ruleLink(code))}]`);
  const elsewhere = related.map(({ location, message: text }) => {
    return `      ${placeName(displayPathOf(location.uri), location.range)}: ${printable(text)}`;
  });
  const steps = route ? routeLines(route).map((line) => `      ${printable(line)}`) : [];
  const heading = `${paint('bold', placeName(report.name, range))}: ${paint(STYLES[severity], severity)}: ${printable(message)} ${rule}`;
  return [heading, ...codeFrame(report, diagnostic), ...elsewhere, ...steps, ''].join('\n');
}

export function summary({ files, objects, fixed, error, warning, info, hint }: Totals): string {
  const findings = [
    error && count(error, 'error'),
    warning && count(warning, 'warning'),
    info && `${info} info`,
    hint && count(hint, 'hint'),
  ];
  const found = findings.filter(Boolean).join(', ') || 'no findings';
  return `Checked ${count(objects, 'storage object')} in ${count(files, 'file')}: ${found}.${fixed > 0 ? ` Fixed ${count(fixed, 'file')}.` : ''}`;
}

export function textFormat(): Format {
  let hasSafeFix = false;
  let filesTried = 0;
  return {
    file: (report) => {
      print(report.diagnostics.map((diagnostic) => describe(report, diagnostic)).join('\n'));
      if (hasSafeFix || report.name === STANDARD_INPUT_NAME || filesTried++ >= MAX_FILES_TRIED) return;
      hasSafeFix = report.diagnostics.some(({ fixes }) => fixes('safe').length > 0);
    },
    end: (totals) => print(paint('bold', summary(totals)) + (hasSafeFix ? ' Some can be fixed with --fix.' : '')),
  };
}
