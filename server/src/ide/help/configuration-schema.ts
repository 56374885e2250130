import declarations from '../../../../schemas/declarations.schema.json';
import policies from '../../../../schemas/policies.schema.json';
import { NEWEST_RELEASE, OLDEST_RELEASE, releaseName } from '../../catalog/releases';
import { RULES } from '../../diagnostics/registry';
import { LEVELS } from '../../diagnostics/configuration';

export interface Schema {
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly items?: Schema;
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
      policies,
      rules: {
        description: 'A severity for each rule that should not have its usual one.',
        ...mapOf(Object.fromEntries(rules)),
      },
    }),
  };
}
