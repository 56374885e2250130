// SARIF 2.1.0, for code scanning.
import { resolve } from 'node:path';
import type { Range } from 'vscode-languageserver-types';
import type { Message, PhysicalLocation, ReportingDescriptor, Result } from 'sarif';
import { VERSION } from '../../node/installation';
import { uriOfPath } from '../../node/disk';
import { escapeMarkdown, routeLines, routeMarkdown, RULES, type Route, type Rule } from '../../service';
import { toJson } from '../terminal';
import { displayPathOf, placeOf, projectPath, type Format } from './format';
import { ArrayPrinter } from './json';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' } as const;

function physicalLocation(name: string, range: Range): PhysicalLocation {
  const uri = projectPath(name)?.split('/').map(encodeURIComponent).join('/') ?? uriOfPath(resolve(name));
  const { line, column, endLine, endColumn } = placeOf(range);
  return { artifactLocation: { uri }, region: { startLine: line, startColumn: column, endLine, endColumn } };
}

// SARIF reads `{0}` in a message as a placeholder, and `[text](target)` as a link.
const withoutPlaceholders = (text: string): string => text.replace(/[{}]/g, '$&$&');
const plainMessage = (text: string): Message => ({
  text: withoutPlaceholders(text.includes('](') ? text.replace(/[[\]\\]/g, '\\$&') : text),
});

const withRoute = (message: string, route: Route): Message => ({
  ...plainMessage([message, '', ...routeLines(route)].join('\n')),
  markdown: withoutPlaceholders(`${escapeMarkdown(message)}\n\n${routeMarkdown(route)}`),
});

function describeRule({ code, severity, summary, description }: Rule): ReportingDescriptor {
  const text = withoutPlaceholders(description);
  return {
    id: code,
    shortDescription: { text: withoutPlaceholders(summary) },
    fullDescription: { text },
    help: { text, markdown: text },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

export function sarifFormat(): Format {
  const rules = [...RULES.values()];
  const indexes = new Map(rules.map(({ code }, index) => [code, index]));
  const tool = toJson({ driver: { name: 'Kubestow', version: VERSION, rules: rules.map(describeRule) } });
  const schema = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
  const results = new ArrayPrinter(
    `{"$schema": "${schema}", "version": "2.1.0", "runs": [{"columnKind": "utf16CodeUnits", "tool": ${tool}, "results": [`,
  );
  return {
    file: ({ name, diagnostics }) =>
      results.add(
        diagnostics.map(({ code, severity, message, range, path, related, route }): Result => ({
          ruleId: code,
          ruleIndex: indexes.get(code),
          level: LEVELS[severity],
          message: route ? withRoute(message, route) : plainMessage(message),
          locations: [
            {
              physicalLocation: physicalLocation(name, range),
              logicalLocations: path ? [{ fullyQualifiedName: path }] : undefined,
            },
          ],
          relatedLocations: related.map(({ location, message: text }, id) => ({
            id,
            message: plainMessage(text),
            physicalLocation: physicalLocation(displayPathOf(location.uri), location.range),
          })),
        })),
      ),
    end: () => results.close(']}]}'),
  };
}
