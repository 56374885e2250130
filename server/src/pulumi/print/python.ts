// Python, laid out as Black and Ruff would.
import {
  holdsSecret,
  wholeObject,
  type Member,
  type Program,
  type Resource,
  type Target,
  type TypeName,
  type Value,
} from '../model';
import { wordsIn } from '../names';
import { SDK_RELEASES } from '../sdk';
import { paragraphs, plain, Writer, type Block, type Code, type Item, type Style } from './code';
import { file, projectSettings } from './project';
import { leastEscapedQuote, literal } from './strings';

const STYLE: Style = {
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

const keywords = (members: readonly Member[]): Item[] =>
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

function expression(value: Value): Code {
  switch (value.kind) {
    case 'scalar':
      if (typeof value.value === 'boolean') return value.value ? 'True' : 'False';
      return typeof value.value === 'string' ? string(value.value) : String(value.value);
    case 'list':
      return {
        open: '[',
        items: value.members.map((item) => ({ code: expression(item.value), comments: item.comments })),
        close: ']',
        flat: '',
      };
    case 'map':
      if (value.secret) return { open: 'pulumi.Output.secret(', items: [plain(dictionary(value.members))], close: ')' };
      return dictionary(value.members);
    case 'object':
      return { open: `${qualified(value.type)}Args(`, items: keywords(value.members), close: ')' };
  }
}

function options({ protect, retainOnDelete, importId, ignoreChanges, dependencies }: Resource): Item[] {
  const dependsOn = list(dependencies.map(({ target }) => snakeCase(target.variable)));
  const items = [
    ...(protect ? [plain('protect=True')] : []),
    ...(retainOnDelete ? [plain('retain_on_delete=True')] : []),
    ...(importId === undefined ? [] : [plain(`import_=${string(importId)}`)]),
    ...(ignoreChanges.length > 0 ? [{ label: 'ignore_changes=', code: list(ignoreChanges.map(string)) }] : []),
    ...(dependencies.length > 0 ? [{ label: 'depends_on=', code: dependsOn }] : []),
  ];
  return items.length === 0
    ? []
    : [{ label: 'opts=', code: { open: 'pulumi.ResourceOptions(', items, close: ')', flat: '' } }];
}

function construction(resource: Resource): Block {
  const { form, patch, token } = resource;
  const name = plain(string(resource.logicalName));
  const call = (callee: string, items: readonly Item[]): Block => ({
    open: `${callee}(`,
    items: [...items, ...options(resource)],
    close: ')',
  });
  if (form.kind === 'typed') return call(qualified(form.type), [name, ...keywords(resource.inputs)]);
  if (form.kind === 'custom')
    return call(`k8s.apiextensions.CustomResource${patch ? 'Patch' : ''}`, [name, ...keywords(wholeObject(resource))]);
  return call('pulumi.CustomResource', [plain(string(token)), name, plain(dictionary(wholeObject(resource)))]);
}

function assign(writer: Writer, variable: string, call: Block): void {
  const label = `${variable} = `;
  const needsParentheses = !writer.fits(label + call.open) && writer.fits(call.open, STYLE.indent.length);
  writer.item({
    label,
    code: needsParentheses ? { open: '(', items: [plain(call)], close: ')', commas: 'none' } : call,
  });
}

function print({ comments, resources }: Program): string {
  const writer = new Writer(STYLE);
  writer.remark(comments);
  for (const resource of resources) {
    const { status } = resource;
    const variable = snakeCase(resource.variable);
    writer.declaration(resource, () => assign(writer, variable, construction(resource)));
    if (!status) continue;
    writer.remark(status.comments);
    writer.item(
      plain({
        open: 'pulumi.export(',
        items: [string(status.name), `${variable}.status`].map(plain),
        close: ')',
        flat: '',
      }),
    );
  }
  const imports = [
    ...(resources.some(
      (resource) =>
        resource.form.kind === 'raw' || resource.status || holdsSecret(resource) || options(resource).length > 0,
    )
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
