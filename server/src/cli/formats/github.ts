// Workflow commands, which GitHub Actions shows as annotations on a pull request.
import { routeLines } from '../../service';
import { print, printable } from '../terminal';
import { placeOf, projectPath, type Format } from './format';
import { summary } from './text';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' } as const;

const escapeData = (text: string): string => printable(text.replace(/[%\r\n]/g, encodeURIComponent));
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

export function githubFormat(): Format {
  return {
    file: ({ name, diagnostics }) => {
      const file = escapeProperty(projectPath(name) ?? name);
      for (const { severity, code, range, message, route } of diagnostics) {
        const { line, column, endLine, endColumn } = placeOf(range);
        // GitHub takes columns only within one line.
        const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
        const text = route ? [message, '', ...routeLines(route)].join('\n') : message;
        process.stdout.write(
          `::${COMMANDS[severity]} file=${file},line=${line},endLine=${endLine}${columns},title=${code}::${escapeData(text)}\n`,
        );
      }
    },
    end: (totals) => print(summary(totals)),
  };
}
