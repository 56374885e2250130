// Go, laid out as gofmt would.
import { capitalised } from '../../text/wording';
import {
  configValuesIn,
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
import { paragraphs, Writer, type Block, type Code, type CodeItem, type CodeStyle } from './code';
import { alignAsGofmt } from './go-alignment';
import { file, pulumiYaml } from './project';
import { literal } from './strings';

const STYLE: CodeStyle = {
  indent: '\t',
  width: 100,
  commentMark: '//',
  align: alignAsGofmt,
  defuse: (text) => text.replace(/^\s*(?=\+build)/, '# '),
};
const PULUMI = 'github.com/pulumi/pulumi/sdk/v3/go/pulumi';
const CUSTOM_RESOURCE_FIELDS = new Set(['apiVersion', 'kind', 'metadata']);

const moduleOf = (sdk: 3 | 4): string => `github.com/pulumi/pulumi-kubernetes/sdk/v${sdk}`;
const string = (text: string): string => literal(text, { longEscapes: true });
const TYPE_NAMES = { string: 'String', number: 'Int', boolean: 'Bool' };
const GETTER_SUFFIXES = { string: '', integer: 'Int', boolean: 'Bool' };

const readConfig = ({ key, secret, type }: ConfigValue): string =>
  `cfg.Require${secret ? 'Secret' : ''}${GETTER_SUFFIXES[type]}(${string(key)})`;

/** A plain Go value, or an Output where it is a secret or has several parts. */
function scalarCode(scalar: Scalar): { readonly code: string; readonly isOutput: boolean } {
  const { value, parts } = scalar;
  if (!parts) return { code: typeof value === 'string' ? string(value) : String(value), isOutput: false };
  const only = onlyConfigValue(parts);
  if (only) return { code: readConfig(only), isOutput: only.secret };
  const format = parts.map((part) => (typeof part === 'string' ? part.replaceAll('%', '%%') : '%s')).join('');
  const args = [string(format), ...configValuesIn(scalar).map(readConfig)];
  return { code: `pulumi.Sprintf(${args.join(', ')})`, isOutput: true };
}

const composite = (type: string, items: readonly CodeItem[], flat?: ''): Block => ({
  open: `${type}{`,
  items,
  close: '}',
  flat,
});

class GoPrinter {
  /** Aliases by path. */
  private readonly imports = new Map([[PULUMI, '']]);
  private readonly writer = new Writer(STYLE);
  private readonly needed: Set<ProgramResource>;
  private hasErr = false;

  constructor(private readonly program: Program) {
    this.needed = new Set(program.resources.flatMap(({ dependencies }) => dependencies.map(({ target }) => target)));
  }

  print(): string {
    const { writer, program } = this;
    writer.line('func main() {');
    writer.indented(() => {
      writer.line('pulumi.Run(func(ctx *pulumi.Context) error {');
      writer.indented(() => {
        writer.remark(program.comments);
        if (program.config.length > 0) {
          this.imports.set(`${PULUMI}/config`, '');
          writer.gap();
          writer.line('cfg := config.New(ctx, "")');
        }
        for (const resource of program.resources) this.resource(resource);
        writer.gap();
        writer.line('return nil');
      });
      writer.line('})');
    });
    writer.line('}');
    const imports = [...this.imports]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([path, alias]) => `\t${alias && `${alias} `}"${path}"`);
    return paragraphs('package main', ['import (', ...imports, ')'].join('\n'), writer.toString());
  }

  private use(path: string, alias = ''): void {
    this.imports.set(`${moduleOf(this.program.sdk)}/go/kubernetes${path}`, alias);
  }

  private packageOf({ group, version }: TypeName): string {
    this.use(`/${group}/${version}`, group + version);
    return group + version;
  }

  private nestedType(type: TypeName): string {
    return `${this.packageOf(type)}.${type.name}${type.isWholeObject ? 'Type' : ''}`;
  }

  private fields(members: readonly Member[]): CodeItem[] {
    return members.map(({ key, value, comments }) => ({
      label: `${capitalised(key)}: `,
      code: this.input(value),
      comments,
    }));
  }

  private entries(members: readonly Member[], spell: (value: Value) => Code): CodeItem[] {
    return members.map(({ key, value, comments }) => ({ label: `${string(key)}: `, code: spell(value), comments }));
  }

  private input(value: Value): Code {
    switch (value.kind) {
      case 'scalar': {
        const { code, isOutput } = scalarCode(value);
        return isOutput ? code : `pulumi.${TYPE_NAMES[typeof value.value as keyof typeof TYPE_NAMES]}(${code})`;
      }
      case 'map':
        if (value.element === 'any')
          return {
            ...composite(
              'pulumi.ToMap(map[string]any',
              this.entries(value.members, (each) => this.data(each)),
            ),
            close: '})',
          };
        return composite(
          'pulumi.StringMap',
          this.entries(value.members, (each) => this.input(each)),
        );
      case 'list': {
        const { element, members } = value;
        const scalars = element === 'integer' ? 'pulumi.IntArray' : 'pulumi.StringArray';
        const type = typeof element === 'string' ? scalars : `${this.nestedType(element)}Array`;
        return composite(
          type,
          members.map((item) => ({ code: this.input(item.value), comments: item.comments })),
        );
      }
      case 'object':
        return composite(`&${this.nestedType(value.type)}Args`, this.fields(value.members));
    }
  }

  private data(value: Value): Code {
    if (value.kind === 'scalar') return scalarCode(value).code;
    if (value.kind !== 'list')
      return composite(
        'map[string]any',
        this.entries(value.members, (each) => this.data(each)),
      );
    return composite(
      '[]any',
      value.members.map((item) => ({ code: this.data(item.value), comments: item.comments })),
    );
  }

  private untypedArgs(members: readonly Member[]): Block {
    this.use('');
    return composite(
      'kubernetes.UntypedArgs',
      this.entries(members, (each) => this.data(each)),
    );
  }

  private constructorAndArgs(resource: ProgramResource): [string, Block] {
    const { form, patch, inputs } = resource;
    if (form.kind === 'typed') {
      const home = this.packageOf(form.type);
      return [`${home}.New${form.type.name}`, composite(`&${home}.${form.type.name}Args`, this.fields(inputs))];
    }
    this.use('/apiextensions');
    const name = `CustomResource${patch ? 'Patch' : ''}`;
    const others = inputs.filter(({ key }) => !CUSTOM_RESOURCE_FIELDS.has(key));
    const items = this.fields(wholeObject(resource).filter(({ key }) => CUSTOM_RESOURCE_FIELDS.has(key)));
    if (others.length > 0) items.push({ label: 'OtherFields: ', code: this.untypedArgs(others) });
    return [`apiextensions.New${name}`, composite(`&apiextensions.${name}Args`, items)];
  }

  /** The options follow the arguments on their closing line, and the ignored fields on lines of their own. */
  private call(label: string, args: Block, rest: string, resource: ProgramResource): void {
    const { protect, retainOnDelete, importId, ignoreChanges, dependencies } = resource;
    const aliases = resource.aliases.map((name) => `{Name: pulumi.String(${string(name)})}`).join(', ');
    const dependsOn = dependencies.map(({ target }) => target.variable).join(', ');
    const options = [
      rest,
      ...(protect ? [', pulumi.Protect(true)'] : []),
      ...(retainOnDelete ? [', pulumi.RetainOnDelete(true)'] : []),
      ...(importId === undefined ? [] : [`, pulumi.Import(pulumi.ID(${string(importId)}))`]),
      ...(aliases ? [`, pulumi.Aliases([]pulumi.Alias{${aliases}})`] : []),
      ...(dependsOn ? [`, pulumi.DependsOn([]pulumi.Resource{${dependsOn}})`] : []),
      ignoreChanges.length > 0 ? ', pulumi.IgnoreChanges([]string{' : ')',
    ];
    this.writer.item({ label, code: args, tail: options.join('') });
    if (ignoreChanges.length > 0) this.writer.line(...ignoreChanges.map((path) => `\t${string(path)},`), '}))');
  }

  private declare(resource: ProgramResource): void {
    const { variable, form } = resource;
    const name = string(resource.logicalName);
    const assign = this.hasErr ? '=' : ':=';
    this.hasErr = true;
    if (form.kind === 'raw') {
      this.writer.line(`${variable} := &pulumi.CustomResourceState{}`);
      const label = `err ${assign} ctx.RegisterResource(${string(resource.token)}, ${name}, `;
      this.call(label, this.untypedArgs(wholeObject(resource)), `, ${variable}`, resource);
    } else {
      const [callee, args] = this.constructorAndArgs(resource);
      // Go refuses a variable that nothing reads.
      const results = this.needed.has(resource) || resource.status ? `${variable}, err :=` : `_, err ${assign}`;
      this.call(`${results} ${callee}(ctx, ${name}, `, args, '', resource);
    }
    this.writer.line('if err != nil {', '\treturn err', '}');
  }

  private resource(resource: ProgramResource): void {
    const { status, variable } = resource;
    this.writer.declaration(resource, () => this.declare(resource));
    if (!status) return;
    this.writer.remark(status.comments);
    this.writer.line(`ctx.Export(${string(status.name)}, ${variable}.Status)`);
  }
}

export const go: Target = {
  title: 'Go',
  genericForm: ({ core }) => (core ? 'raw' : 'custom'),
  print: (program) => ({ path: 'main.go', text: new GoPrinter(program).print() }),
  scaffold: (program) => [
    pulumiYaml(program, 'go'),
    file('go.mod', [
      // A bare name may be one that Go reserves, such as go, std or time.
      `module ${program.projectName}-stack`,
      '',
      'go 1.25.8',
      '',
      `require ${moduleOf(program.sdk)} v${SDK_RELEASES[program.sdk]}`,
    ]),
  ],
  install: ['go mod tidy'],
};
