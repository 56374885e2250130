// C#, laid out as dotnet format would.
import { capitalised } from '../../text/wording';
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
  type TypeName,
  type Value,
} from '../model';
import { SDK_RELEASES } from '../sdk';
import { paragraphs, plain, Writer, type Block, type Code, type CodeItem, type CodeStyle } from './code';
import { file, pulumiYaml } from './project';
import { literal, numberLiteral } from './strings';

const STYLE: CodeStyle = { indent: '    ', width: 120, commentMark: '//' };
const SDK = 'Pulumi.Kubernetes';

const GROUP_NAMES = new Map(
  ['AdmissionRegistration', 'ApiExtensions', 'ApiRegistration', 'FlowControl'].map((name) => [
    name.toLowerCase(),
    name,
  ]),
);
/** No two of these share a class name. The classes of other groups are written in full. */
export const IMPORTED_GROUPS = ['apps', 'batch', 'core', 'meta', 'networking', 'policy', 'rbac', 'storage'];

/** A member cannot have the name of its class, and a custom resource's key can be any text. */
function memberName(key: string, className = ''): string {
  const name = capitalised(key.replace(/^(?=\d)|\W/g, '_'));
  return name === className ? `${name}Value` : name;
}

const moduleOf = ({ group, version }: TypeName): string =>
  `${GROUP_NAMES.get(group) ?? capitalised(group)}.${version.replace(/[a-z]+/g, capitalised)}`;
const initializer = (open: string, items: readonly CodeItem[], flat?: ' '): Block => ({
  open,
  brace: '{',
  items,
  close: '}',
  flat,
});

const GETTER_SUFFIXES = { string: '', integer: 'Int32', boolean: 'Boolean' };

const readConfig = ({ key, secret, type }: ConfigValue): string =>
  `config.Require${secret ? 'Secret' : ''}${GETTER_SUFFIXES[type]}(${literal(key)})`;

function scalarCode(scalar: Scalar): string {
  const { value, parts } = scalar;
  if (parts) {
    const only = onlyConfigValue(parts);
    if (only) return readConfig(only);
    const sum = parts.map((part) =>
      typeof part === 'string' ? literal(part) : readConfig({ ...part, secret: false }),
    );
    return holdsSecret(scalar) ? `Output.CreateSecret(${sum.join(' + ')})` : sum.join(' + ');
  }
  if (typeof value === 'string') return literal(value);
  return typeof value === 'number' ? numberLiteral(value) : String(value);
}

/** The program's own class for the arguments of a generic resource, since the SDK has only an abstract one. */
function ownArgsName({ apiVersion, kind, patch }: ProgramResource): string {
  const [version = '', group = ''] = apiVersion.split('/').reverse();
  // The same kind may be in the groups of several projects.
  const project = group.endsWith('.k8s.io') ? '' : (group.match(/[a-z][a-z\d]*/g) ?? []).map(capitalised).join('');
  return `${project}${kind}${version.replace(/[a-z]+/g, capitalised)}${patch ? 'Patch' : ''}Args`;
}

function propertyType(values: readonly Value[]): string {
  const types = new Set(
    values.map((value) => {
      if (value.kind !== 'scalar') return value.kind === 'list' ? 'InputList<object>' : 'InputMap<object>';
      if (typeof value.value === 'string') return 'Input<string>';
      if (typeof value.value === 'boolean') return 'Input<bool>';
      return value.parts ? 'Input<int>' : 'Input<double>';
    }),
  );
  const [only = '', other] = types;
  return other ? 'Input<object>' : only;
}

class CSharpPrinter {
  private readonly usings = new Set(['Pulumi']);
  /** The imported namespace of each API group. */
  private readonly versions = new Map<string, string>();
  private readonly writer = new Writer(STYLE);

  /** API versions share their class names, so only the first one used of each group is imported. */
  private use(root: string, type: TypeName, name: string): string {
    const namespace = `${root}.${moduleOf(type)}`;
    const family = `${root}.${type.group}`;
    if (!this.versions.has(family)) this.versions.set(family, namespace);
    // Importing the resources of apps would make Pulumi's own Deployment ambiguous.
    if (this.versions.get(family) !== namespace || !IMPORTED_GROUPS.includes(type.group) || family === `${SDK}.apps`)
      return `${namespace}.${name}`;
    this.usings.add(namespace);
    return name;
  }

  private argsClass(type: TypeName): string {
    return this.use(`${SDK}.Types.Inputs`, type, `${type.name}Args`);
  }

  private dictionary(members: readonly Member[]): Code {
    this.usings.add('System.Collections.Generic');
    const type = 'new Dictionary<string, object>';
    const items = members.map(({ key, value, comments }) => ({
      label: `[${literal(key)}] = `,
      code: this.expression(value),
      comments,
    }));
    return members.length === 0 ? `${type}()` : initializer(type, items);
  }

  private construct(type: string, members: readonly Member[], className?: string): Code {
    const items = members.map(({ key, value, comments }) => ({
      label: `${memberName(key, className)} = `,
      code: this.expression(value),
      comments,
    }));
    return members.length === 0 ? `new ${type}()` : initializer(`new ${type}`, items);
  }

  private expression(value: Value): Code {
    if (value.kind === 'scalar') return scalarCode(value);
    if (value.kind === 'object') return this.construct(this.argsClass(value.type), value.members, value.type.name);
    const { element, members } = value;
    if (value.kind === 'map') {
      if (element === 'any') return this.dictionary(members);
      const entries = members.map(({ key, value: entry, comments }) => ({
        label: `{ ${literal(key)}, `,
        code: this.expression(entry),
        tail: ' }',
        comments,
      }));
      return members.length === 0 ? 'new InputMap<string>()' : initializer('', entries);
    }
    const items = members.map((item) => ({ code: this.expression(item.value), comments: item.comments }));
    if (element === 'any') return members.length === 0 ? 'new object[0]' : initializer('new object[]', items, ' ');
    // An array cannot hold both strings and Outputs.
    if (typeof element === 'string' && holdsSecret(value)) return initializer('', items, ' ');
    if (members.length > 0) return initializer('new[]', items, typeof element === 'string' ? ' ' : undefined);
    if (typeof element !== 'string') return `new InputList<${this.argsClass(element)}>()`;
    return `new InputList<${element === 'integer' ? 'int' : element}>()`;
  }

  private classAndArguments(resource: ProgramResource): [string, ...Code[]] {
    const { form, patch, inputs } = resource;
    const name = literal(resource.logicalName);
    if (form.kind === 'typed')
      return [this.use(SDK, form.type, form.type.name), name, this.construct(this.argsClass(form.type), inputs)];
    if (form.kind === 'custom')
      return [
        `${SDK}.ApiExtensions.CustomResource${patch ? 'Patch' : ''}`,
        name,
        this.construct(ownArgsName(resource), inputs),
      ];
    return [
      'CustomResource',
      literal(resource.token),
      name,
      this.construct(ownArgsName(resource), wholeObject(resource)),
    ];
  }

  private declare(resource: ProgramResource): void {
    const { protect, retainOnDelete, importId, ignoreChanges, dependencies, variable } = resource;
    const list = (label: string, items: readonly string[]): CodeItem[] =>
      items.length > 0 ? [{ label, code: initializer('', items.map(plain), ' ') }] : [];
    const options = [
      ...(protect ? [plain('Protect = true')] : []),
      ...(retainOnDelete ? [plain('RetainOnDelete = true')] : []),
      ...(importId === undefined ? [] : [plain(`ImportId = ${literal(importId)}`)]),
      ...list(
        'IgnoreChanges = ',
        ignoreChanges.map((path) => literal(path)),
      ),
      ...list(
        'Aliases = ',
        resource.aliases.map((name) => `new Alias { Name = ${literal(name)} }`),
      ),
      ...list(
        'DependsOn = ',
        dependencies.map(({ target }) => target.variable),
      ),
    ];
    const [type, ...rest] = this.classAndArguments(resource);
    const args = rest.pop() as Block;
    const head = `var ${variable} = new ${type}(${(rest as string[]).join(', ')}, `;
    if (options.length === 0) this.writer.item({ label: head, code: args, tail: ');' });
    else {
      this.writer.item({ label: head, code: { ...args, close: `${args.close}, new CustomResourceOptions` } });
      this.writer.item(plain(initializer('', options)), ');');
    }
  }

  private exports(resources: readonly ProgramResource[]): void {
    const items = resources.flatMap(({ status, variable }) =>
      status ? [{ code: `[${literal(status.name)}] = ${variable}.Status`, comments: { above: status.comments } }] : [],
    );
    if (items.length === 0) return;
    this.usings.add('System.Collections.Generic');
    this.writer.gap();
    this.writer.item(plain(initializer('return new Dictionary<string, object?>', items)), ';');
  }

  private ownArgsClass(name: string, users: readonly ProgramResource[]): void {
    const { writer } = this;
    const [{ apiVersion, kind, patch, form }] = users as [ProgramResource];
    const isRaw = form.kind === 'raw';
    const members = users.flatMap((user) =>
      isRaw ? wholeObject(user) : user.inputs.filter(({ key }) => key !== 'metadata'),
    );
    writer.gap();
    writer.line(
      `class ${name} : ${isRaw ? 'ResourceArgs' : `${SDK}.ApiExtensions.CustomResource${patch ? 'Patch' : ''}Args`}`,
      '{',
    );
    writer.indented(() => {
      if (!isRaw) writer.line(`public ${name}() : base(${literal(apiVersion)}, ${literal(kind)}) { }`);
      for (const key of new Set(members.map((member) => member.key))) {
        const type = propertyType(members.filter((member) => member.key === key).map(({ value }) => value));
        writer.gap();
        writer.line(`[Input(${literal(key)})]`, `public ${type}? ${memberName(key)} { get; set; }`);
      }
    });
    writer.line('}');
  }

  print({ comments, config, resources }: Program): string {
    const { writer } = this;
    writer.comments(comments);
    writer.line('return await Deployment.RunAsync(() =>', '{');
    writer.indented(() => {
      if (config.length > 0) writer.line('var config = new Pulumi.Config();');
      for (const resource of resources) writer.declaration(resource, () => this.declare(resource));
      this.exports(resources);
    });
    writer.line('});');
    const generic = resources.filter(({ form }) => form.kind !== 'typed');
    for (const name of new Set(generic.map(ownArgsName)))
      this.ownArgsClass(
        name,
        generic.filter((each) => ownArgsName(each) === name),
      );
    const sorted = [...this.usings].sort();
    const isSystem = (name: string): boolean => name.startsWith('System');
    const usings = [...sorted.filter(isSystem), ...sorted.filter((name) => !isSystem(name))].map(
      (name) => `using ${name};`,
    );
    return paragraphs(usings.join('\n'), writer.toString());
  }
}

export const csharp: Target = {
  title: 'C#',
  has32BitIntegers: true,
  genericForm: ({ core }) => (core ? 'raw' : 'custom'),
  print: (program) => ({ path: 'Program.cs', text: new CSharpPrinter().print(program) }),
  scaffold: (program) => [
    pulumiYaml(program, 'dotnet'),
    file(`${program.projectName}.csproj`, [
      '<Project Sdk="Microsoft.NET.Sdk">',
      '  <PropertyGroup>',
      '    <OutputType>Exe</OutputType>',
      '    <TargetFramework>net8.0</TargetFramework>',
      '    <RollForward>Major</RollForward>',
      '    <Nullable>enable</Nullable>',
      '  </PropertyGroup>',
      '  <ItemGroup>',
      '    <PackageReference Include="Pulumi" Version="3.*" />',
      `    <PackageReference Include="${SDK}" Version="${SDK_RELEASES[program.sdk]}" />`,
      '  </ItemGroup>',
      '</Project>',
    ]),
  ],
  install: [],
};
