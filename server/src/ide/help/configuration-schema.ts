import { CompletionItemKind, type CompletionItem, type Position } from 'vscode-languageserver-types';
import declarations from '../../../../schemas/declarations.schema.json';
import { NEWEST_RELEASE, OLDEST_RELEASE, releaseName } from '../../catalog/releases';
import { Lines } from '../../text/lines';
import { RULES } from '../../diagnostics/registry';
import { LEVELS } from '../../diagnostics/configuration';

interface Schema {
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly [keyword: string]: unknown;
}

const mapOf = (properties: Record<string, Schema>): Schema => ({
  type: ['object', 'null'],
  additionalProperties: false,
  properties,
});

/** The JSON Schema of `.kubestow.yaml`. */
export function configurationSchema(): Schema {
  const releases = Array.from({ length: NEWEST_RELEASE - OLDEST_RELEASE + 1 }, (_, age) =>
    releaseName(NEWEST_RELEASE - age),
  );
  const rules = [...RULES.values()].map(({ code, summary }): [string, Schema] => [
    code,
    { description: summary, $ref: '#/definitions/severity' },
  ]);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Kubestow configuration',
    definitions: { severity: { enum: LEVELS } },
    ...mapOf({
      kubernetesVersion: {
        description: 'The Kubernetes release to validate manifests against. The default is the newest.',
        enum: releases,
      },
      storageClasses: {
        description: "The names of the cluster's classes. Any other class must be defined in the files.",
        type: 'array',
        items: { type: 'string' },
      },
      declarations,
      rules: {
        description: 'A severity for each rule that should not have its usual one.',
        ...mapOf(Object.fromEntries(rules)),
      },
    }),
  };
}

/** The file has only two levels, so the cursor's line tells what belongs there. */
export function completeConfiguration(text: string, { line, character }: Position): CompletionItem[] {
  const typed = /^( *)(?:([\w-]+): +)?([\w.-]*)$/.exec(new Lines(text).textOf(line).slice(0, Math.min(character, 200)));
  if (!typed) return [];
  const [, indent, key, word = ''] = typed;
  const range = { start: { line, character: character - word.length }, end: { line, character } };
  const top = configurationSchema().properties;
  if (key === undefined) {
    return Object.entries((indent ? top?.rules?.properties : top) ?? {}).map(([label, { description }]) => ({
      label,
      kind: CompletionItemKind.Property,
      documentation: description,
      textEdit: { range, newText: `${label}: ` },
    }));
  }
  return ((indent ? LEVELS : top?.[key]?.enum) ?? []).map((label, index) => ({
    label,
    kind: CompletionItemKind.EnumMember,
    sortText: String(index).padStart(2, '0'),
    textEdit: { range, newText: indent ? label : `'${label}'` },
  }));
}
