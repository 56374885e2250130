// Pulumi YAML, where the program is the project file.
import { readPlain } from '../../syntax/scalars';
import {
  scalar,
  valuesIn,
  wholeObject,
  type Member,
  type Program,
  type ProgramResource,
  type Target,
  type Value,
} from '../model';
import { SDK_RELEASES } from '../sdk';
import { Writer, type CodeStyle } from './code';
import { projectSettings } from './project';
import { literal } from './strings';

const STYLE: CodeStyle = {
  indent: '  ',
  width: 120,
  commentMark: '#',
  defuse: (text) => text.replace(/^\s*(?=prettier-ignore)/, '# '),
};
// A key that starts so would be a function call, so that part of it is read from a variable.
const FUNCTION_PREFIX = /^fn(?=::)/i;
// YAML allows a longer key only after a question mark.
const MAX_KEY_LENGTH = 1000;

const prefixVariable = (prefix: string): string => `literal-${prefix}`;

function quote(text: string): string {
  const looksLikeDateOrNumber =
    /^[-+.\d][\d:._+-]*$|^\d{4}-\d\d?-\d\d?[Tt]|^\d[\d_]*(?:\.\d*)?[eE][-+]?\d+$|^0[xob]/.test(text);
  const isPlain =
    /^[\w/$][\w./=+:*%${}-]*$/.test(text) && !text.endsWith(':') && !looksLikeDateOrNumber && readPlain(text) === text;
  if (isPlain) return text;
  const double = literal(text, { longEscapes: true });
  const escapesOnlyQuotes = text.includes('"') && double.length === text.length + text.split('"').length + 1;
  return escapesOnlyQuotes ? `'${text.replaceAll("'", "''")}'` : double;
}

/** `${` opens a reference, in keys too, and `$$` is one dollar. */
const escaped = (text: string): string => text.replaceAll('$', '$$$$');

const keyOf = (key: string): string =>
  quote(escaped(key).replace(FUNCTION_PREFIX, (prefix) => `\${${prefixVariable(prefix)}}`));

function inline(value: Value): string | undefined {
  if (value.kind !== 'scalar') {
    if (value.members.length > 0) return undefined;
    return value.kind === 'list' ? '[]' : '{}';
  }
  if (!value.parts && typeof value.value !== 'string') return String(value.value);
  const parts = value.parts ?? [String(value.value)];
  return quote(parts.map((part) => (typeof part === 'string' ? escaped(part) : `\${${part.key}}`)).join(''));
}

/** `dash` stands before the first key, where the map is a list's item. */
function writeMembers(writer: Writer, members: readonly Member[], dash = false): void {
  for (const [index, { key, value, comments }] of members.entries()) {
    const name = keyOf(key);
    const text = inline(value);
    const lead = dash && index === 0 ? '- ' : '';
    const write = (): void => {
      if (name.length > MAX_KEY_LENGTH) writer.item({ code: `${lead}? ${name}`, comments });
      const label = name.length > MAX_KEY_LENGTH ? ':' : `${lead}${name}:`;
      writer.item({
        code: text === undefined ? label : `${label} ${text}`,
        comments: name.length > MAX_KEY_LENGTH ? undefined : comments,
      });
    };
    const writeValue = (): void =>
      text === undefined ? writer.indented(() => writeCollection(writer, value)) : undefined;
    if (dash && index > 0) writer.indented(write);
    else write();
    if (dash) writer.indented(writeValue);
    else writeValue();
  }
}

function writeCollection(writer: Writer, collection: Value): void {
  if (collection.kind === 'scalar') return;
  if (collection.kind !== 'list') return writeMembers(writer, collection.members);
  for (const { value, comments } of collection.members) {
    const text = inline(value);
    if (text !== undefined) writer.item({ code: `- ${text}`, comments });
    else if (value.kind !== 'scalar') {
      writer.comments([...(comments?.above ?? []), ...(comments?.beside === undefined ? [] : [comments.beside])]);
      if (value.kind === 'list') writer.hanging('- ', () => writeCollection(writer, value));
      else writeMembers(writer, value.members, true);
    }
  }
}

const map = (members: readonly Member[]): Value => ({ kind: 'map', element: 'any', members });

function writeResource(writer: Writer, resource: ProgramResource, sdk: 3 | 4): void {
  const { form, protect, retainOnDelete, importId, ignoreChanges, dependencies } = resource;
  const isGroup = form.kind === 'group';
  const objs: Value = { kind: 'list', element: 'any', members: [{ key: '0', value: map(wholeObject(resource)) }] };
  const options = [
    ...(sdk === 3 ? [`version: ${SDK_RELEASES[sdk]}`] : []),
    ...(protect ? ['protect: true'] : []),
    ...(retainOnDelete ? ['retainOnDelete: true'] : []),
    ...(importId === undefined ? [] : [`import: ${quote(escaped(importId))}`]),
    ...(ignoreChanges.length > 0
      ? ['ignoreChanges:', ...ignoreChanges.map((path) => `  - ${quote(escaped(path))}`)]
      : []),
    ...(dependencies.length > 0
      ? ['dependsOn:', ...dependencies.map(({ target }) => `  - \${${target.variable}}`)]
      : []),
  ];
  writer.line(`${resource.variable}:`);
  writer.indented(() => {
    writeMembers(writer, [
      { key: 'type', value: scalar(isGroup ? 'kubernetes:yaml/v2:ConfigGroup' : resource.token) },
      { key: 'name', value: scalar(resource.logicalName) },
      { key: 'properties', value: map(isGroup ? [{ key: 'objs', value: objs }] : resource.inputs) },
    ]);
    if (options.length > 0) writer.line('options:');
    writer.indented(() => options.forEach((option) => writer.line(option)));
  });
}

function functionPrefixes(resources: readonly ProgramResource[]): Set<string> {
  const values = resources.flatMap(({ inputs }) => inputs.flatMap(({ value }) => [...valuesIn(value)]));
  return new Set(
    values.flatMap((value) =>
      value.kind === 'map' ? value.members.flatMap(({ key }) => FUNCTION_PREFIX.exec(key)?.[0] ?? []) : [],
    ),
  );
}

const configDeclarations = ({ config }: Program): string[] =>
  config.flatMap(({ key, type, secret }) => [
    `${quote(key)}:`,
    `  type: ${type}`,
    ...(secret ? ['  secret: true'] : []),
  ]);

function print(program: Program): string {
  const { comments, resources, sdk } = program;
  const writer = new Writer(STYLE);
  const section = (name: string, write: () => void): void => {
    writer.gap();
    writer.line(`${name}:`);
    writer.indented(write);
  };
  writer.line(...projectSettings(program, ['runtime: yaml'], configDeclarations(program)));
  writer.remark(comments);
  const prefixes = functionPrefixes(resources);
  if (prefixes.size > 0)
    section('variables', () => prefixes.forEach((prefix) => writer.line(`${prefixVariable(prefix)}: ${prefix}`)));
  section('resources', () =>
    resources.forEach((resource) => writer.declaration(resource, () => writeResource(writer, resource, sdk))),
  );
  if (resources.some(({ status }) => status)) {
    section('outputs', () => {
      for (const { status, variable } of resources)
        if (status)
          writer.item({ code: `${status.name}: \${${variable}.status}`, comments: { above: status.comments } });
    });
  }
  return writer.toString();
}

export const yaml: Target = {
  title: 'Pulumi YAML',
  lacksAliases: true,
  readsConfigAsJson: true,
  genericForm: ({ sdk, patch }) => (sdk === 4 && !patch ? 'group' : undefined),
  print: (program) => ({ path: 'Pulumi.yaml', text: print(program) }),
  scaffold: () => [],
  install: [],
};
