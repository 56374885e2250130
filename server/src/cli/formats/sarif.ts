// SARIF 2.1.0, for code scanning.
import { resolve } from 'node:path';
import type { Range } from 'vscode-languageserver-types';
import { ruleLink, VERSION } from '../../io/installation';
import { pathOfUri, uriOfPath } from '../../io/uris';
import { RULES, type Rule } from '../../service';
import { STANDARD_INPUT_NAME } from '../inputs';
import { toJson } from '../terminal';
import { placeOf, projectPath, type Format } from './format';
import { ArrayPrinter } from './json';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' } as const;

function physicalLocation(name: string, range: Range): object {
  const uri = projectPath(name)?.split('/').map(encodeURIComponent).join('/') ?? uriOfPath(resolve(name));
  const { line, column, endLine, endColumn } = placeOf(range);
  return { artifactLocation: { uri }, region: { startLine: line, startColumn: column, endLine, endColumn } };
}

// SARIF reads `[text](target)` in a plain message as a link.
const plainMessage = (text: string): object => ({
  text: text.includes('](') ? text.replace(/[[\]\\]/g, '\\$&') : text,
});

function describeRule({ code, severity, summary, description }: Rule): object {
  return {
    id: code,
    shortDescription: { text: summary },
    fullDescription: { text: description },
    help: { text: description, markdown: description },
    helpUri: ruleLink(code),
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
        diagnostics.map(({ code, severity, message, range, path, related }) => ({
          ruleId: code,
          ruleIndex: indexes.get(code),
          level: LEVELS[severity],
          message: plainMessage(message),
          locations: [
            {
              physicalLocation: physicalLocation(name, range),
              logicalLocations: path ? [{ fullyQualifiedName: path }] : undefined,
            },
          ],
          relatedLocations: related.map(({ location, message: text }, id) => ({
            id,
            message: plainMessage(text),
            physicalLocation: physicalLocation(pathOfUri(location.uri) ?? STANDARD_INPUT_NAME, location.range),
          })),
        })),
      ),
    end: () => results.close(']}]}'),
  };
}
