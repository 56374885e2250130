// Python, laid out as Black and Ruff would.
import {
  configValuesIn,
  holdsSecret,
  onlyConfigValue,
  wholeObject,
  type ConfigValue,
  type Member,
  type Program,
  type ProgramResource,
  type Scalar,
  type Target,
  type TypeName,
  type Value,
} from '../model';
import { wordsIn } from '../names';
import { SDK_RELEASES } from '../sdk';
import { paragraphs, plain, Writer, type Block, type Code, type CodeItem, type CodeStyle } from './code';
import { file, projectSettings } from './project';
import { leastEscapedQuote, literal } from './strings';

const STYLE: CodeStyle = {
  indent: '    ',
  width: 88,
  commentMark: '#',
  commentGap: '  ',
  defuse: (text) => text.replace(/^\s*(?=type:|fmt:)/, '- '),
};

const string = (text: string): string => literal(text, { quote: leastEscapedQuote(text), longEscapes: true });
const snakeCase = (variable: string): string => variable.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const qualified = ({ group, version, name }: TypeName): string => `k8s.${group}.${version}.${name}`;

// Those that a field of a Kubernetes type is named after.
const RESERVED = new Set(['continue', 'except', 'exec', 'from', 'global']);

export const pythonMember = (field: string): string => wordsIn(field).join('_') + (RESERVED.has(field) ? '_' : '');

const list = (items: readonly string[]): Block => ({ open: '[', items: items.map(plain), close: ']', flat: '' });

const keywords = (members: readonly Member[]): CodeItem[] =>
  members.map(({ key, value, comments }) => ({ label: `${pythonMember(key)}=`, code: expression(value), comments }));

function dictionary(members: readonly Member[]): Block {
  return {
    open: '{',
    items: members.map(({ key, value, comments }) => ({
      label: `${string(key)}: `,
      code: expression(value),
      comments,
    })),
    close: '}',
  };
}

const GETTER_SUFFIXES = { string: '', integer: '_int', boolean: '_bool' };

const call = (callee: string, args: readonly Code[]): Block => ({
  open: `${callee}(`,
  items: args.map(plain),
  close: ')',
  flat: '',
});

const readConfig = ({ key, secret, type }: ConfigValue): Block =>
  call(`config.require${secret ? '_secret' : ''}${GETTER_SUFFIXES[type]}`, [string(key)]);

function scalarCode(scalar: Scalar): Code {
  const { value, parts } = scalar;
  if (!parts && typeof value === 'boolean') return value ? 'True' : 'False';
  if (!parts) return typeof value === 'string' ? string(value) : String(value);
  const only = onlyConfigValue(parts);
  if (only) return readConfig(only);
  const format = string(
    parts.map((part) => (typeof part === 'string' ? part.replace(/[{}]/g, '$&$&') : '{}')).join(''),
  );
  const args = configValuesIn(scalar).map(readConfig);
  return holdsSecret(scalar) ? call('pulumi.Output.format', [format, ...args]) : call(`${format}.format`, args);
}

function expression(value: Value): Code {
  switch (value.kind) {
    case 'scalar':
      return scalarCode(value);
    case 'list':
      return {
        open: '[',
        items: value.members.map((item) => ({ code: expression(item.value), comments: item.comments })),
        close: ']',
        flat: '',
      };
    case 'map':
      return dictionary(value.members);
    case 'object':
      return { open: `${qualified(value.type)}Args(`, items: keywords(value.members), close: ')' };
  }
}

function options({
  protect,
  retainOnDelete,
  importId,
  ignoreChanges,
  dependencies,
  aliases,
}: ProgramResource): CodeItem[] {
  const earlierNames = list(aliases.map((name) => `pulumi.Alias(name=${string(name)})`));
  const dependsOn = list(dependencies.map(({ target }) => snakeCase(target.variable)));
  const items = [
    ...(protect ? [plain('protect=True')] : []),
    ...(retainOnDelete ? [plain('retain_on_delete=True')] : []),
    ...(importId === undefined ? [] : [plain(`import_=${string(importId)}`)]),
    ...(ignoreChanges.length > 0 ? [{ label: 'ignore_changes=', code: list(ignoreChanges.map(string)) }] : []),
    ...(aliases.length > 0 ? [{ label: 'aliases=', code: earlierNames }] : []),
    ...(dependencies.length > 0 ? [{ label: 'depends_on=', code: dependsOn }] : []),
  ];
  return items.length === 0
    ? []
    : [{ label: 'opts=', code: { open: 'pulumi.ResourceOptions(', items, close: ')', flat: '' } }];
}

function construction(resource: ProgramResource): Block {
  const { form, patch, token } = resource;
  const name = plain(string(resource.logicalName));
  const create = (callee: string, items: readonly CodeItem[]): Block => ({
    open: `${callee}(`,
    items: [...items, ...options(resource)],
    close: ')',
  });
  if (form.kind === 'typed') return create(qualified(form.type), [name, ...keywords(resource.inputs)]);
  if (form.kind === 'custom')
    return create(`k8s.apiextensions.CustomResource${patch ? 'Patch' : ''}`, [
      name,
      ...keywords(wholeObject(resource)),
    ]);
  return create('pulumi.CustomResource', [plain(string(token)), name, plain(dictionary(wholeObject(resource)))]);
}

function assign(writer: Writer, variable: string, created: Block): void {
  const label = `${variable} = `;
  const needsParentheses = !writer.fits(label + created.open) && writer.fits(created.open, STYLE.indent.length);
  writer.item({
    label,
    code: needsParentheses ? { open: '(', items: [plain(created)], close: ')', commas: 'none' } : created,
  });
}

function print({ comments, config, resources }: Program): string {
  const writer = new Writer(STYLE);
  writer.remark(comments);
  if (config.length > 0) {
    writer.gap();
    writer.line('config = pulumi.Config()');
  }
  for (const resource of resources) {
    const { status } = resource;
    const variable = snakeCase(resource.variable);
    writer.declaration(resource, () => assign(writer, variable, construction(resource)));
    if (!status) continue;
    writer.remark(status.comments);
    writer.item(plain(call('pulumi.export', [string(status.name), `${variable}.status`])));
  }
  const imports = [
    ...(config.length > 0 ||
    resources.some((resource) => resource.form.kind === 'raw' || resource.status || options(resource).length > 0)
      ? ['import pulumi']
      : []),
    ...(resources.some(({ form }) => form.kind !== 'raw') ? ['import pulumi_kubernetes as k8s'] : []),
  ];
  return paragraphs(imports.join('\n'), writer.toString());
}

export const python: Target = {
  title: 'Python',
  // Its CustomResource takes nothing beside these two.
  genericForm: ({ core, keys }) =>
    !core && keys.every((key) => key === 'metadata' || key === 'spec') ? 'custom' : 'raw',
  print: (program) => ({ path: '__main__.py', text: print(program) }),
  scaffold: (program) => [
    file('Pulumi.yaml', projectSettings(program, ['runtime:', '  name: python', '  options:', '    virtualenv: venv'])),
    file('requirements.txt', [
      'pulumi>=3.0.0,<4.0.0',
      `pulumi-kubernetes>=${SDK_RELEASES[program.sdk]},<${program.sdk + 1}.0.0`,
    ]),
  ],
  install: ['pulumi install'],
};
