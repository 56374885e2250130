// yaml-language-server, offline, with a strict schema of just the two kinds.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { toolsDirectory } from '../../scripts/lib/tools.mjs';
import { KINDS } from '../../server/src/catalog/structure';

export const PEER_VERSION = '2.0.0';
const LEAVES = {
  boolean: { type: 'boolean' },
  int32: { type: 'integer' },
  int64: { type: 'integer' },
  quantity: { type: ['string', 'number'] },
  json: {},
};

function schemaOf(shape, spec) {
  if (shape.kind === 'list') return { type: 'array', items: schemaOf(shape.element, spec) };
  if (shape.kind === 'map') return { type: 'object', additionalProperties: schemaOf(shape.element, spec) };
  if (shape.kind !== 'object')
    return LEAVES[shape.kind] ?? { type: 'string', enum: spec.values?.map(({ value }) => value) };
  const fields = [...shape.type.fields.values()];
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  return {
    type: 'object',
    additionalProperties: false,
    // Draft 4, which kubeconform reads, allows no empty list here.
    required: required.length > 0 ? required : undefined,
    properties: Object.fromEntries(fields.map((field) => [field.name, schemaOf(field.shape, field)])),
  };
}

export const BENCH_KINDS = ['PersistentVolumeClaim', 'VolumeAttachment'];
export const schemaOfKind = (kind) => schemaOf({ kind: 'object', type: KINDS.get(kind).type });

// It declares Node 22, so it stays out of our own dependencies.
export function peer() {
  const folder = join(toolsDirectory, 'peer');
  const program = join(folder, 'node_modules/yaml-language-server/bin/yaml-language-server');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(program))
    execSync(`npm install --prefix . --no-save --loglevel=error yaml-language-server@${PEER_VERSION}`, {
      cwd: folder,
      stdio: ['ignore', 2, 2],
    });

  const schema = join(folder, 'storage.json');
  const allOf = BENCH_KINDS.map((kind) => ({
    if: { properties: { kind: { const: kind } } },
    then: schemaOfKind(kind),
  }));
  writeFileSync(schema, JSON.stringify({ allOf }));
  const yaml = {
    validate: true,
    completion: true,
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
    schemas: { [pathToFileURL(schema).href]: '*.yaml' },
  };
  return { args: [program, '--stdio'], settings: { yaml } };
}
