// Kotlin, in the DSL of the Kotlin SDK. What the DSL lacks goes through the Java SDK beneath it.
import {
  configOf,
  type Member,
  type Program,
  type ProgramResource,
  type Scalar,
  type Target,
  type Value,
} from '../model';
import { wordsIn } from '../names';
import { paragraphs, plain, Writer, type Block, type Code, type CodeItem, type CodeStyle } from './code';
import {
  Builders,
  coordinates,
  element,
  genericForm,
  GSON,
  Imports,
  isSecretCollection,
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

const STYLE: CodeStyle = { indent: '    ', width: 120, commentMark: '//' };
const KOTLIN = '2.2.21';
const RELEASES = { 3: { kotlin: '3.30.2.2', java: '3.30.2' }, 4: { kotlin: '4.23.0.0', java: '4.23.0' } };

const KEYWORDS = new Set(
  'as break class continue do else false for fun if in interface is null object package return super this throw true try typealias typeof val var when while'.split(
    ' ',
  ),
);
const ELEMENT_TYPES = { string: 'String', integer: 'Int', any: 'Any' };

const identifier = (name: string): string => (KEYWORDS.has(name) ? `\`${name}\`` : name);

/** The DSL's function for a resource: its first word in lower case, as in `csiDriver`. */
export function kotlinFunction(resource: string): string {
  const [first = ''] = wordsIn(resource);
  return first + resource.slice(first.length);
}

const usesDsl = ({ form }: ProgramResource): boolean => form.kind === 'typed';
const lambda = (head: string, items: readonly CodeItem[]): Block => ({
  open: `${head && `${head} `}{`,
  items,
  close: '}',
  commas: 'none',
});

class KotlinPrinter implements JvmDialect {
  readonly imports = new Imports();
  readonly newKeyword = '';
  private readonly builders = new Builders(this);
  private readonly writer = new Writer(STYLE);
  /** The DSL's resources and Java's cannot name each other in `dependsOn`, so a string is made to wait for them instead. */
  private awaited = new Map<Scalar, ProgramResource[]>();

  string(text: string): string {
    const pieces = stringPieces(text).map((piece) => literal(piece, { escapeDollar: true }));
    return pieces.length === 1 ? pieces.join('') : `listOf(${pieces.join(', ')}).joinToString("")`;
  }

  scalar(scalar: Scalar): string {
    const { value, parts } = scalar;
    if (!parts && typeof value !== 'string') return typeof value === 'number' ? numberLiteral(value) : String(value);
    const code = joinedParts(parts ?? [String(value)], (text) => this.string(text));
    const urns = this.awaited.get(scalar)?.map((target) => `${target.variable}.urn${usesDsl(target) ? '' : '()'}`);
    if (!urns) return code;
    const all =
      urns.length === 1 ? urns.join('') : `${this.imports.use('com.pulumi.core.Output')}.all(${urns.join(', ')})`;
    return `${all}.applyValue { ${code} }`;
  }

  call(callee: string, items: readonly CodeItem[]): Block {
    return { open: `${callee}(`, items, close: ')', flat: '' };
  }

  link(name: string, code: Code): CodeItem {
    return plain(this.call(`.${name}`, [plain(code)]));
  }

  private pairs(callee: string, members: readonly Member[]): Block {
    const items = members.map(({ key, value, comments }) => ({
      label: `${this.string(key)} to `,
      code: this.builders.value(value),
      comments,
    }));
    return { ...this.call(callee, items), flat: items.length > 1 ? undefined : '' };
  }

  collection(kind: 'list' | 'map', members: readonly Member[], element: Element): Code {
    const type = ELEMENT_TYPES[element];
    if (members.length === 0) return kind === 'list' ? `emptyList<${type}>()` : `emptyMap<String, ${type}>()`;
    if (kind === 'map') return this.pairs('mapOf', members);
    return this.call(
      'listOf',
      members.map(({ value, comments }) => ({ code: this.builders.value(value), comments })),
    );
  }

  private setters(members: readonly Member[]): CodeItem[] {
    return members.map(({ key, value, comments }) => ({ code: this.setter(identifier(key), value), comments }));
  }

  private setter(name: string, value: Value): Code {
    if (value.kind === 'object') return lambda(name, this.setters(value.members));
    if (value.kind === 'scalar' && !value.parts) return `${name}(${this.scalar(value)})`;
    if (value.kind === 'scalar' || isSecretCollection(value))
      return this.call(name, [plain(this.builders.value(value))]);
    const { element, members } = value;
    if (members.length === 0) {
      if (typeof element === 'string') return `${name}(${this.collection(value.kind, [], element) as string})`;
      return `${name}(emptyList<${this.imports.use(`${packageOf(element)}.kotlin.inputs.${element.name}Args`)}>())`;
    }
    if (value.kind === 'map') return this.pairs(name, members);
    // A setter replaces the whole list, so all items go into one call.
    const spell = (item: Value): Code =>
      item.kind === 'object' ? lambda('', this.setters(item.members)) : this.builders.value(item);
    return this.call(
      name,
      members.map((item) => ({ code: spell(item.value), comments: item.comments })),
    );
  }

  private construction(resource: ProgramResource): Block {
    const { form, protect, retainOnDelete, importId, ignoreChanges, dependencies } = resource;
    const dependsOn = dependencies
      .map(({ target }) => target)
      .filter((target) => usesDsl(target) === usesDsl(resource));
    this.awaited = new Map();
    for (const { target, through } of dependencies) {
      if (!dependsOn.includes(target)) this.awaited.set(through, [...(this.awaited.get(through) ?? []), target]);
    }
    if (form.kind !== 'typed') return this.builders.construction(resource, dependsOn);
    const callWithAll = (callee: string, args: readonly string[]): Block[] =>
      args.length > 0 ? [this.call(callee, args.map(plain))] : [];
    const options = [
      ...(protect ? ['protect(true)'] : []),
      ...(retainOnDelete ? ['retainOnDelete(true)'] : []),
      ...(importId === undefined ? [] : [`importId(${this.string(importId)})`]),
      ...callWithAll(
        'ignoreChanges',
        ignoreChanges.map((path) => this.string(path)),
      ),
      ...callWithAll(
        'aliases',
        resource.aliases.map((name) => `{ name(${this.string(name)}) }`),
      ),
      ...callWithAll(
        'dependsOn',
        dependsOn.map(({ variable }) => variable),
      ),
    ];
    const callee = this.imports.use(`${packageOf(form.type)}.kotlin.${kotlinFunction(form.type.name)}`);
    const blocks = [
      lambda('args', this.setters(resource.inputs)),
      ...(options.length > 0 ? [lambda('opts', options.map(plain))] : []),
    ];
    return lambda(`${callee}(${this.string(resource.logicalName)})`, blocks.map(plain));
  }

  private resource(resource: ProgramResource, isProperty: boolean): void {
    const { writer, imports } = this;
    const { variable, status } = resource;
    const code = this.construction(resource);
    writer.declaration(resource, () => {
      if (this.awaited.size > 0)
        writer.comments(['Reading a urn makes this wait: dependsOn cannot mix Kotlin and Java resources.']);
      writer.item({ label: `${isProperty ? '' : 'val '}${variable} = `, code });
    });
    if (!status) return;
    const type = imports.use(`${packageOf(status.type)}.kotlin.outputs.${status.type.name}`);
    const toJson = plain(`${imports.use('com.google.gson.Gson')}().toJsonTree(status)`);
    const json = { ...lambda('', [toJson]), open: `${variable}.status?.applyValue { status: ${type}? ->` };
    writer.remark([...status.comments, STATUS_AS_JSON]);
    writer.item(plain(this.call('ctx.export', [this.string(status.name), json].map(plain))));
  }

  private classOf(resource: ProgramResource): string {
    const { form } = resource;
    return this.imports.use(
      form.kind === 'typed' ? `${packageOf(form.type)}.kotlin.${form.type.name}` : this.builders.classOf(resource),
    );
  }

  private braced(head: string, write: () => void): void {
    this.writer.line(head);
    this.writer.indented(write);
    this.writer.line('}');
  }

  print({ comments, resources }: Program): string {
    const { writer, imports } = this;
    const { parts, shared } = splitIntoMethods(resources);
    const needsContext = (part: readonly ProgramResource[]): boolean =>
      part.some((resource) => resource.status !== undefined || configOf(resource).length > 0);
    const declareAll = (part: readonly ProgramResource[]): void =>
      part.forEach((resource) => this.resource(resource, shared.has(resource)));
    for (const resource of shared) writer.line(`private lateinit var ${resource.variable}: ${this.classOf(resource)}`);
    writer.gap();
    writer.comments(comments);
    this.braced('fun main() {', () => {
      this.braced(`${imports.use('com.pulumi.kotlin.Pulumi')}.run {${needsContext(resources) ? ' ctx ->' : ''}`, () => {
        if (parts.length === 1) declareAll(resources);
        else parts.forEach((part, index) => writer.line(`part${index + 1}(${needsContext(part) ? 'ctx' : ''})`));
      });
    });
    for (const [index, part] of parts.length > 1 ? parts.entries() : []) {
      writer.gap();
      const parameter = needsContext(part) ? `ctx: ${imports.use('com.pulumi.Context')}` : '';
      this.braced(`private suspend fun part${index + 1}(${parameter}) {`, () => declareAll(part));
    }
    this.rawArgsClass(rawKeys(resources));
    return paragraphs(
      `package ${PACKAGE}`,
      imports.sorted.map((name) => `import ${name}`).join('\n'),
      writer.toString(),
    );
  }

  private rawArgsClass(keys: readonly string[]): void {
    const { writer, imports } = this;
    if (keys.length === 0) return;
    const output = imports.use('com.pulumi.core.Output');
    writer.remark(["For objects that the SDK's own classes cannot hold."]);
    this.braced(
      `class ${RAW_ARGS}(fields: Map<String, Any>) : ${imports.use('com.pulumi.resources.ResourceArgs')}() {`,
      () => {
        for (const key of keys) {
          writer.gap();
          writer.line(`@field:${imports.use('com.pulumi.core.annotations.Import')}(name = ${this.string(key)})`);
          writer.line(
            `private val ${identifier(javaMember(key))}: ${output}<Any> = ${output}.ofNullable(fields[${this.string(key)}])`,
          );
        }
      },
    );
  }
}

const COMPILE = element('executions', element('execution', element('goals', element('goal', 'compile'))));

export const kotlin: Target = {
  title: 'Kotlin',
  newestSdk: RELEASES[4].java,
  has32BitIntegers: true,
  hasPatchMetadata: true,
  maxValues: MAX_VALUES_PER_RESOURCE,
  genericForm,
  print: (program) => ({ path: `src/main/kotlin/${PACKAGE}/Main.kt`, text: new KotlinPrinter().print(program) }),
  scaffold: (program) => [
    pulumiYaml(program, 'java'),
    pom({
      name: program.projectName,
      mainClass: 'MainKt',
      sources: 'src/main/kotlin',
      dependencies: [
        PULUMI_JAVA,
        `org.virtuslab:pulumi-kubernetes-kotlin:${RELEASES[program.sdk].kotlin}`,
        `com.pulumi:kubernetes:${RELEASES[program.sdk].java}`,
        `org.jetbrains.kotlin:kotlin-stdlib:${KOTLIN}`,
        GSON,
      ],
      compiler: [
        ...coordinates(`org.jetbrains.kotlin:kotlin-maven-plugin:${KOTLIN}`),
        ...COMPILE,
        ...element('configuration', element('jvmTarget', '21')),
      ],
    }),
  ],
  install: [],
};
