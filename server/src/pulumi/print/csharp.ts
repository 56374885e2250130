// C#, laid out as dotnet format would.
import {
  wholeObject,
  type Member,
  type Program,
  type Resource,
  type Scalar,
  type Target,
  type TypeName,
  type Value,
} from '../model';
import { capitalised } from '../names';
import { fitsInt32 } from '../read/values';
import { SDK_RELEASES } from '../sdk';
import { paragraphs, plain, Writer, type Block, type Code, type Item, type Style } from './code';
import { file, pulumiYaml } from './project';
import { literal } from './strings';

const STYLE: Style = { indent: '    ', width: 120, commentMark: '//' };
const SDK = 'Pulumi.Kubernetes';

const moduleOf = ({ group, version }: TypeName): string =>
  `${capitalised(group)}.${version.replace(/[a-z]+/g, capitalised)}`;
const initializer = (open: string, items: readonly Item[], flat?: ' '): Block => ({
  open,
  brace: '{',
  items,
  close: '}',
  flat,
});

function constant({ value }: Scalar): string {
  if (typeof value === 'string') return literal(value);
  // The SDK sends integers and doubles, and no longs.
  return typeof value === 'number' && !fitsInt32(value) ? `${value}.0` : String(value);
}

/** The program's own class for the arguments of a generic resource, since the SDK has only an abstract one. */
function ownArgsName({ apiVersion, kind, patch }: Resource): string {
  const version = apiVersion.slice(apiVersion.indexOf('/') + 1);
  return `${kind}${version.replace(/[a-z]+/g, capitalised)}${patch ? 'Patch' : ''}Args`;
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
    if (this.versions.get(family) !== namespace) return `${namespace}.${name}`;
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

  private construct(type: string, members: readonly Member[]): Code {
    const items = members.map(({ key, value, comments }) => ({
      label: `${capitalised(key)} = `,
      code: this.expression(value),
      comments,
    }));
    return members.length === 0 ? `new ${type}()` : initializer(`new ${type}`, items);
  }

  private expression(value: Value): Code {
    if (value.kind === 'scalar') return constant(value);
    if (value.kind === 'object') return this.construct(this.argsClass(value.type), value.members);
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
    if (members.length > 0) return initializer('new[]', items, element === 'string' ? ' ' : undefined);
    return `new InputList<${element === 'string' ? element : this.argsClass(element)}>()`;
  }

  private classAndArguments(resource: Resource): [string, ...Code[]] {
    const { route, patch, inputs } = resource;
    const name = literal(resource.logicalName);
    if (route.kind === 'typed')
      return [this.use(SDK, route.type, route.type.name), name, this.construct(this.argsClass(route.type), inputs)];
    if (route.kind === 'custom')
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

  private declare(resource: Resource): void {
    const { protect, importId, dependencies, variable } = resource;
    const options = [
      ...(protect ? ['Protect = true'] : []),
      ...(importId === undefined ? [] : [`ImportId = ${literal(importId)}`]),
      ...(dependencies.length > 0
        ? [`DependsOn = { ${dependencies.map(({ target }) => target.variable).join(', ')} }`]
        : []),
    ];
    const [type, ...rest] = this.classAndArguments(resource);
    const args = rest.pop() as Block;
    const head = `var ${variable} = new ${type}(${(rest as string[]).join(', ')}, `;
    if (options.length === 0) this.writer.item({ label: head, code: args, tail: ');' });
    else {
      this.writer.item({ label: head, code: { ...args, close: `${args.close}, new CustomResourceOptions` } });
      this.writer.item(plain(initializer('', options.map(plain))), ');');
    }
  }

  private exports(resources: readonly Resource[]): void {
    const items = resources.flatMap(({ status, variable }) =>
      status ? [{ code: `[${literal(status.name)}] = ${variable}.Status`, comments: { above: status.comments } }] : [],
    );
    if (items.length === 0) return;
    this.usings.add('System.Collections.Generic');
    this.writer.gap();
    this.writer.item(plain(initializer('return new Dictionary<string, object?>', items)), ';');
  }

  private ownArgsClass(name: string, users: readonly Resource[]): void {
    const { writer } = this;
    const [{ apiVersion, kind, patch, route }] = users as [Resource];
    const isRaw = route.kind === 'raw';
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
      for (const [key, value] of new Map(members.map((member) => [member.key, member.value]))) {
        const scalarType =
          value.kind === 'scalar' && typeof value.value === 'boolean' ? 'Input<bool>' : 'Input<string>';
        const type =
          value.kind === 'scalar' ? scalarType : value.kind === 'list' ? 'InputList<object>' : 'InputMap<object>';
        writer.gap();
        writer.line(`[Input(${literal(key)})]`, `public ${type}? ${capitalised(key)} { get; set; }`);
      }
    });
    writer.line('}');
  }

  print({ comments, resources }: Program): string {
    const { writer } = this;
    writer.comments(comments);
    writer.line('return await Deployment.RunAsync(() =>', '{');
    writer.indented(() => {
      for (const resource of resources) writer.declaration(resource, () => this.declare(resource));
      this.exports(resources);
    });
    writer.line('});');
    const generic = resources.filter(({ route }) => route.kind !== 'typed');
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
  genericRoute: ({ core }) => (core ? 'raw' : 'custom'),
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
