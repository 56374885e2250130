// Compiles the catalog's structure and the configuration's schemas into ajv validators, so that nothing is compiled when the server starts.
import { renameSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import declarations from '../schemas/declarations.schema.json';
import policies from '../schemas/policies.schema.json';
import { ALL_TYPES, ROOT_TYPES, type Shape } from '../server/src/catalog/structure';

// The server reads null as unset everywhere. Formats and required fields have rules of their own.
function schemaOf(shape: Shape): object {
  switch (shape.kind) {
    case 'object':
      return { $ref: shape.type.name };
    case 'list':
      return { type: ['array', 'null'], items: schemaOf(shape.element) };
    case 'map':
      return { type: ['object', 'null'], additionalProperties: schemaOf(shape.element) };
    case 'quantity':
      return { type: ['string', 'number', 'null'] };
    case 'int32':
    case 'int64':
      return { type: ['integer', 'null'] };
    case 'json':
      return {};
    default:
      return { type: [shape.kind === 'boolean' ? 'boolean' : 'string', 'null'] };
  }
}

/** Tests may be reading the file, so it is replaced in one step. */
function write(name: string, text: string): void {
  const target = `server/src/generated/${name}`;
  writeFileSync(`${target}.${process.pid}`, text);
  renameSync(`${target}.${process.pid}`, target);
}

const ajv = new Ajv({
  code: { source: true, esm: true },
  allErrors: true,
  allowUnionTypes: true,
  inlineRefs: false,
  messages: false,
  schemas: ALL_TYPES.map(({ name, fields }) => ({
    $id: name,
    type: ['object', 'null'],
    additionalProperties: false,
    properties: Object.fromEntries([...fields].map(([key, { shape }]) => [key, schemaOf(shape)])),
  })),
});

const names = ROOT_TYPES.map(({ name }) => name);
const code = standaloneCode(ajv, Object.fromEntries(names.map((name) => [name, name])));
write('validators.js', `${code}\nexport const validators = { ${names.join(', ')} };\n`);

// `verbose` keeps each error's schema, from which the message lists the known keys.
const settings = new Ajv({ code: { source: true, esm: true }, allErrors: true, allowUnionTypes: true, verbose: true });
settings.addSchema(declarations, 'declarations');
settings.addSchema(policies, 'policies');
write(
  'settings.js',
  standaloneCode(settings, { validateRow: 'declarations#/items', validatePolicy: 'policies#/items' }),
);
