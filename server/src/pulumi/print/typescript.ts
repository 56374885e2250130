// TypeScript, laid out as Prettier would.
import {
  holdsSecret,
  onlyConfigValue,
  wholeObject,
  type ConfigValue,
  type Member,
  type Program,
  type ProgramResource,
  type Scalar,
  type Target,
  type Value,
} from '../model';
import { SDK_RELEASES } from '../sdk';
import { paragraphs, plain, Writer, type Block, type Code, type CodeItem, type CodeStyle } from './code';
import { file, pulumiYaml } from './project';
import { leastEscapedQuote, literal } from './strings';

const STYLE: CodeStyle = {
  indent: '  ',
  width: 80,
  commentMark: '//',
  defuse: (text) => text.replace(/^\s*(?=@ts-|prettier-ignore)/, '# '),
};
const RAW_CLASS = 'UntypedResource';
// Prettier keeps a value beside a key this short, however long the line.
const SHORT_KEY = 4;

const string = (text: string): string => literal(text, { quote: leastEscapedQuote(text) });

function keyOf(key: string): string {
  // Written plainly, this one would set the object's prototype.
  if (key === '__proto__') return `[${string(key)}]`;
  return /^[\p{L}_$][\p{L}\p{Mn}\p{Nd}_$]*$/u.test(key) && !/[^\0-\ud7ff]/u.test(key) ? key : string(key);
}

function object(members: readonly Member[]): Block {
  const items = members.map(({ key, value, comments }): CodeItem => {
    const label = keyOf(key);
    return {
      label: `${label}: `,
      code: expression(value),
      comments,
      mayWrap: value.kind === 'scalar' && typeof value.value === 'string' && !value.parts && label.length > SHORT_KEY,
    };
  });
  return { open: '{', items, close: '}' };
}

/** Prettier breaks a list of lists that each have several items. */
const isTable = (items: readonly Member[]): boolean =>
  items.length > 1 && items.every(({ value }) => value.kind === 'list' && value.members.length > 1);

const list = (items: readonly string[]): Block => ({ open: '[', items: items.map(plain), close: ']', flat: '' });

const GETTER_SUFFIXES = { string: '', integer: 'Number', boolean: 'Boolean' };

const getter = ({ secret, type }: ConfigValue): string =>
  `config.require${secret ? 'Secret' : ''}${GETTER_SUFFIXES[type]}`;

const templateText = (text: string): string =>
  literal(text, { quote: '`' })
    .slice(1, -1)
    .replace(/\$(?=\{)/g, '\\$$');

function scalarCode(scalar: Scalar): Code {
  const { value, parts } = scalar;
  if (!parts) return typeof value === 'string' ? string(value) : String(value);
  const only = onlyConfigValue(parts);
  if (only) return { open: `${getter(only)}(`, items: [plain(string(only.key))], close: ')', flat: '' };
  const pieces = parts.map((part) =>
    typeof part === 'string' ? templateText(part) : `\${${getter(part)}(${string(part.key)})}`,
  );
  return `${holdsSecret(scalar) ? 'pulumi.interpolate' : ''}\`${pieces.join('')}\``;
}

function expression(value: Value): Code {
  if (value.kind === 'scalar') return scalarCode(value);
  if (value.kind !== 'list') return object(value.members);
  return {
    open: '[',
    items: value.members.map((item) => ({ code: expression(item.value), comments: item.comments })),
    close: ']',
    flat: isTable(value.members) ? undefined : '',
  };
}

function options({
  protect,
  retainOnDelete,
  importId,
  ignoreChanges,
  dependencies,
  aliases,
}: ProgramResource): CodeItem[] {
  const earlierNames = list(aliases.map((name) => `{ name: ${string(name)} }`));
  const dependsOn = list(dependencies.map(({ target }) => target.variable));
  return [
    ...(protect ? [plain('protect: true')] : []),
    ...(retainOnDelete ? [plain('retainOnDelete: true')] : []),
    ...(importId === undefined ? [] : [{ label: 'import: ', code: string(importId), mayWrap: true }]),
    ...(ignoreChanges.length > 0 ? [{ label: 'ignoreChanges: ', code: list(ignoreChanges.map(string)) }] : []),
    ...(aliases.length > 0 ? [{ label: 'aliases: ', code: earlierNames }] : []),
    ...(dependencies.length > 0 ? [{ label: 'dependsOn: ', code: dependsOn }] : []),
  ];
}

function className({ form, patch }: ProgramResource): string {
  if (form.kind === 'typed') return `k8s.${form.type.group}.${form.type.version}.${form.type.name}`;
  return form.kind === 'custom' ? `k8s.apiextensions.CustomResource${patch ? 'Patch' : ''}` : RAW_CLASS;
}

function declare(writer: Writer, resource: ProgramResource): void {
  const { form, variable, logicalName, token } = resource;
  const open = `new ${className(resource)}(`;
  const names = [...(form.kind === 'raw' ? [token] : []), logicalName].map(string);
  const args = object(form.kind === 'typed' ? resource.inputs : wholeObject(resource));
  const settings = options(resource);
  const label = `const ${variable} = `;
  const hugged = `${open}${names.join(', ')}, {`;
  const hugs =
    settings.length === 0 &&
    (writer.fits(label + open) ? writer.fits(label + hugged) : writer.fits(hugged, STYLE.indent.length));
  const items = [
    ...names,
    args,
    ...(settings.length > 0 ? [{ open: '{', items: settings, close: '}', flat: ' ' } as const] : []),
  ].map(plain);
  writer.item({
    label,
    code: hugs ? { ...args, open: hugged, close: '})' } : { open, items, close: ')' },
    tail: ';',
    mayWrap: true,
  });
}

function print({ comments, config, resources }: Program): string {
  const writer = new Writer(STYLE);
  const hasRaw = resources.some(({ form }) => form.kind === 'raw');
  writer.remark(comments);
  if (config.length > 0) {
    writer.gap();
    writer.line('const config = new pulumi.Config();');
  }
  if (hasRaw) {
    writer.remark(["For objects that the SDK's own classes cannot hold."]);
    writer.line(`class ${RAW_CLASS} extends pulumi.CustomResource {}`);
  }
  for (const resource of resources) {
    writer.declaration(resource, () => declare(writer, resource));
    if (!resource.status) continue;
    const { name, type } = resource.status;
    writer.remark(resource.status.comments);
    const label = `export const ${name}: pulumi.Output<k8s.types.output.${type.group}.${type.version}.${type.name}> = `;
    writer.item({ label, code: `${resource.variable}.status;`, mayWrap: true });
  }
  const imports = [
    ...(resources.some(({ form }) => form.kind !== 'raw') ? ['import * as k8s from "@pulumi/kubernetes";'] : []),
    ...(hasRaw || config.length > 0 || resources.some(({ status }) => status)
      ? ['import * as pulumi from "@pulumi/pulumi";']
      : []),
  ];
  return paragraphs(imports.join('\n'), writer.toString());
}

const json = (value: object): string[] => [JSON.stringify(value, undefined, 2)];

export const typescript: Target = {
  title: 'TypeScript',
  lostKey: '__proto__',
  genericForm: ({ core }) => (core ? 'raw' : 'custom'),
  print: (program) => ({ path: 'index.ts', text: print(program) }),
  scaffold: (program) => [
    pulumiYaml(program, 'nodejs'),
    file(
      'package.json',
      json({
        name: program.projectName,
        private: true,
        main: 'index.ts',
        dependencies: { '@pulumi/kubernetes': `^${SDK_RELEASES[program.sdk]}`, '@pulumi/pulumi': '^3.248.0' },
        devDependencies: { '@types/node': '^20.0.0', typescript: '^5.0.0' },
      }),
    ),
    file(
      'tsconfig.json',
      json({
        // Pulumi's runner resolves modules as nodenext unless told otherwise, and the two settings must match.
        compilerOptions: {
          strict: true,
          target: 'es2020',
          module: 'nodenext',
          moduleResolution: 'nodenext',
          outDir: 'bin',
          skipLibCheck: true,
        },
        files: ['index.ts'],
      }),
    ),
  ],
  install: ['npm install'],
};
