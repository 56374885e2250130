// Java 11, in the builder style of Pulumi's own examples.
import type { Member, Program, ProgramResource, Scalar, Target } from '../model';
import { SDK_RELEASES } from '../sdk';
import { paragraphs, plain, Writer, type Block, type Code, type CodeItem, type CodeStyle } from './code';
import {
  Builders,
  coordinates,
  element,
  genericForm,
  GSON,
  Imports,
  javaMember,
  joinedParts,
  MAX_VALUES_PER_RESOURCE,
  PACKAGE,
  packageOf,
  pom,
  PULUMI_JAVA,
  RAW_ARGS,
  rawKeys,
} from './jvm';
import { splitIntoMethods, STATUS_AS_JSON, stringPieces, type JvmDialect, type Element } from './jvm';
import { pulumiYaml } from './project';
import { literal, numberLiteral } from './strings';

// The compiler decodes \u before it looks for comments, unless the backslash is itself escaped.
const defuse = (text: string): string => text.replace(/\\[\\u]/g, (pair) => (pair === '\\u' ? '\\\\u' : pair));
const STYLE: CodeStyle = { indent: '    ', width: 120, commentMark: '//', defuse };
const MAP_OF_PAIRS = 10;

class JavaPrinter implements JvmDialect {
  readonly imports = new Imports();
  readonly newKeyword = 'new ';
  private readonly builders = new Builders(this);
  private readonly writer = new Writer(STYLE);

  // Older compilers read a file in the platform's encoding, so only ASCII is safe.
  string(text: string): string {
    const pieces = stringPieces(text).map((piece) => literal(piece, { asciiOnly: true }));
    return pieces.length === 1 ? pieces.join('') : `String.join("", ${pieces.join(', ')})`;
  }

  scalar({ value, parts }: Scalar): string {
    if (parts) return joinedParts(parts, (text) => this.string(text));
    if (typeof value === 'string') return this.string(value);
    return typeof value === 'number' ? numberLiteral(value) : String(value);
  }

  call(callee: string, items: readonly CodeItem[]): Block {
    const [only] = items;
    if (items.length === 1 && only && !only.comments && !only.label && typeof only.code !== 'string') {
      return { ...only.code, open: `${callee}(${only.code.open}`, close: `${only.code.close})` };
    }
    return { open: `${callee}(`, items, close: ')', commas: 'between', hug: true, flat: '' };
  }

  link(name: string, code: Code): CodeItem {
    return { label: `.${name}(`, code, tail: ')' };
  }

  collection(kind: 'list' | 'map', members: readonly Member[], holds: Element): Code {
    const type = this.imports.use(kind === 'list' ? 'java.util.List' : 'java.util.Map');
    const asEntries = kind === 'map' && members.length > MAP_OF_PAIRS;
    const items = members.map(({ key, value, comments }): CodeItem => {
      const label = kind === 'list' ? '' : `${asEntries ? `${type}.entry(` : ''}${this.string(key)}, `;
      return { label, code: this.builders.value(value), tail: asEntries ? ')' : '', comments };
    });
    // Left to infer the types of many calls inside one another, the compiler takes minutes.
    const nestsCalls = asEntries || members.some(({ value }) => value.kind !== 'scalar');
    const types = nestsCalls ? `<${kind === 'map' ? 'String, ' : ''}${holds === 'any' ? 'Object' : 'String'}>` : '';
    const block = this.call(`${type}.${types}${asEntries ? 'ofEntries' : 'of'}`, items);
    return kind === 'map' && items.length > 1 ? { ...block, flat: undefined } : block;
  }

  print({ comments, resources }: Program): string {
    const { writer, imports } = this;
    const { parts, shared } = splitIntoMethods(resources);
    const context = imports.use('com.pulumi.Context');
    const method = (signature: string, write: () => void): void => {
      writer.gap();
      writer.line(`${signature} {`);
      writer.indented(write);
      writer.line('}');
    };
    const declareAll = (part: readonly ProgramResource[]): void =>
      part.forEach((resource) => this.resource(resource, shared.has(resource)));
    writer.comments(comments);
    method('public class App', () => {
      for (const resource of shared)
        writer.line(`private static ${imports.use(this.builders.classOf(resource))} ${resource.variable};`);
      method('public static void main(String[] args)', () =>
        writer.line(`${imports.use('com.pulumi.Pulumi')}.run(App::stack);`),
      );
      method(`public static void stack(${context} ctx)`, () => {
        if (parts.length === 1) declareAll(resources);
        else parts.forEach((_, index) => writer.line(`part${index + 1}(ctx);`));
      });
      if (parts.length > 1)
        parts.forEach((part, index) =>
          method(`private static void part${index + 1}(${context} ctx)`, () => declareAll(part)),
        );
      this.rawArgsClass(rawKeys(resources));
    });
    return paragraphs(
      `package ${PACKAGE};`,
      imports.sorted.map((name) => `import ${name};`).join('\n'),
      writer.toString(),
    );
  }

  private resource(resource: ProgramResource, isField: boolean): void {
    const { writer, imports } = this;
    const { variable, status, dependencies } = resource;
    const code = this.builders.construction(
      resource,
      dependencies.map(({ target }) => target),
    );
    writer.declaration(resource, () =>
      writer.item({ label: `${isField ? '' : 'var '}${variable} = `, code, tail: ';' }),
    );
    if (!status) return;
    const type = imports.use(`${packageOf(status.type)}.outputs.${status.type.name}`);
    const output = `${imports.use('com.pulumi.core.Output')}<${imports.use('java.util.Optional')}<${type}>>`;
    writer.remark(status.comments);
    writer.item({ label: `${output} ${status.name} = `, code: `${variable}.status();`, mayWrap: true });
    writer.comments([STATUS_AS_JSON]);
    const json = `${status.name}.applyValue(status -> new ${imports.use('com.google.gson.Gson')}().toJsonTree(status.orElse(null)))`;
    writer.item(plain(this.call('ctx.export', [this.string(status.name), json].map(plain))), ';');
  }

  private rawArgsClass(keys: readonly string[]): void {
    const { writer, imports } = this;
    if (keys.length === 0) return;
    const output = imports.use('com.pulumi.core.Output');
    writer.remark(["For objects that the SDK's own classes cannot hold."]);
    writer.line(`public static final class ${RAW_ARGS} extends ${imports.use('com.pulumi.resources.ResourceArgs')} {`);
    writer.indented(() => {
      for (const key of keys)
        writer.line(
          `@${imports.use('com.pulumi.core.annotations.Import')}(name = ${this.string(key)})`,
          `private final ${output}<Object> ${javaMember(key)};`,
          '',
        );
      writer.line(`${RAW_ARGS}(${imports.use('java.util.Map')}<String, Object> fields) {`);
      writer.indented(() =>
        keys.forEach((key) =>
          writer.line(`this.${javaMember(key)} = ${output}.ofNullable(fields.get(${this.string(key)}));`),
        ),
      );
      writer.line('}');
    });
    writer.line('}');
  }
}

export const java: Target = {
  title: 'Java',
  has32BitIntegers: true,
  hasPatchMetadata: true,
  maxValues: MAX_VALUES_PER_RESOURCE,
  genericForm,
  print: (program) => ({ path: `src/main/java/${PACKAGE}/App.java`, text: new JavaPrinter().print(program) }),
  scaffold: (program) => [
    pulumiYaml(program, 'java'),
    pom({
      name: program.projectName,
      mainClass: 'App',
      sources: 'src/main/java',
      dependencies: [PULUMI_JAVA, `com.pulumi:kubernetes:${SDK_RELEASES[program.sdk]}`, GSON],
      compiler: [
        ...coordinates('org.apache.maven.plugins:maven-compiler-plugin:3.13.0'),
        ...element('configuration', element('release', '11')),
      ],
    }),
  ],
  install: [],
};
