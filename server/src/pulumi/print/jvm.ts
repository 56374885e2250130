// What Java and Kotlin share: imports, the Java SDK's builders, the limits of a class file, and Maven.
import {
  holdsSecret,
  valuesIn,
  wholeObject,
  type GenericForm,
  type Member,
  type UntypedObject,
  type ProgramResource,
  type Scalar,
  type TextPart,
  type TypeName,
  type Value,
} from '../model';
import type { ProjectFile } from '../options';
import { plain, type Block, type Code, type CodeItem } from './code';
import { file } from './project';

export const PACKAGE = 'myproject';
export const RAW_ARGS = 'UntypedArgs';
const CUSTOM_RESOURCE_FIELDS = new Set(['apiVersion', 'kind', 'metadata']);

export const packageOf = ({ group, version }: TypeName): string => `com.pulumi.kubernetes.${group}.${version}`;

/** SDK 3 has no CustomResource. */
export const genericForm = ({ sdk, core }: UntypedObject): GenericForm => (sdk === 3 || core ? 'raw' : 'custom');

const JAVA_KEYWORDS = new Set(
  `abstract assert boolean break byte case catch char class const continue default do double else enum extends false final finally float for goto if
  implements import instanceof int interface long native new null package private protected public return short static super switch synchronized this
  throw throws transient true try void volatile while`.split(/\s+/),
);

/** The name of a builder's method or of a field. A custom resource's key can be any text. */
export const javaMember = (key: string): string =>
  key.replace(/^(?=\d)|\W/g, '_') + (JAVA_KEYWORDS.has(key) ? '_' : '');

export type Element = 'string' | 'integer' | 'any';

/** A class file holds no string of more than 65,535 bytes, so a long one is joined from these at run time. */
export const stringPieces = (text: string): string[] => text.match(/[^]{1,10000}/gu) ?? [''];

const GETTER_SUFFIXES = { string: '', integer: 'Integer', boolean: 'Boolean' };

/** Reads every part as a plain value. `Builders` marks the result as a secret where it is one. */
export const joinedParts = (parts: readonly TextPart[], string: (text: string) => string): string =>
  parts
    .map((part) =>
      typeof part === 'string'
        ? string(part)
        : `ctx.config().require${GETTER_SUFFIXES[part.type]}(${string(part.key)})`,
    )
    .join(' + ');

function withoutSecretMark(member: Member): Member {
  const { value } = member;
  if (value.kind !== 'scalar') return member;
  const parts = value.parts?.map((part) => (typeof part === 'string' ? part : { ...part, secret: false }));
  return parts ? { ...member, value: { ...value, parts } } : member;
}

/** A typed list or map cannot hold an Output, so it becomes a secret as a whole. */
export const isSecretCollection = (value: Value): boolean =>
  (value.kind === 'list' || value.kind === 'map') &&
  (value.element === 'string' || value.element === 'integer') &&
  holdsSecret(value);

export class Imports {
  private readonly bySimpleName = new Map<string, string>();

  /** The simple name for the first class to want it; the full name for any other. */
  use(fullName: string): string {
    const simple = fullName.slice(fullName.lastIndexOf('.') + 1);
    if (!this.bySimpleName.has(simple)) this.bySimpleName.set(simple, fullName);
    return this.bySimpleName.get(simple) === fullName ? simple : fullName;
  }

  get sorted(): string[] {
    return [...this.bySimpleName.values()].sort();
  }
}

/** How one of the two languages spells what goes into a builder. */
export interface JvmDialect {
  readonly imports: Imports;
  readonly newKeyword: string;
  scalar(value: Scalar): Code;
  string(text: string): string;
  collection(kind: 'list' | 'map', members: readonly Member[], element: Element): Code;
  /** An argument list, brackets included. */
  call(callee: string, items: readonly CodeItem[]): Block;
  /** `.name(code)` in a chain. */
  link(name: string, code: Code): CodeItem;
}

export class Builders {
  constructor(private readonly dialect: JvmDialect) {}

  value(value: Value): Code {
    if (value.kind === 'scalar') {
      const code = this.dialect.scalar(value);
      return holdsSecret(value) ? this.secret(code) : code;
    }
    if (value.kind === 'object')
      return this.chain(`${packageOf(value.type)}.inputs.${value.type.name}Args`, this.setters(value.members));
    const element = typeof value.element === 'string' ? value.element : 'string';
    if (!isSecretCollection(value)) return this.dialect.collection(value.kind, value.members, element);
    return this.secret(this.dialect.collection(value.kind, value.members.map(withoutSecretMark), element));
  }

  private secret(code: Code): Block {
    return this.dialect.call(`${this.dialect.imports.use('com.pulumi.core.Output')}.ofSecret`, [plain(code)]);
  }

  private setters(members: readonly Member[]): CodeItem[] {
    return members.map(({ key, value, comments }) => {
      if (value.kind !== 'list' || value.members.length === 0 || isSecretCollection(value))
        return { ...this.dialect.link(javaMember(key), this.value(value)), comments };
      const items = value.members.map((item) => ({ code: this.value(item.value), comments: item.comments }));
      return { code: this.dialect.call(`.${javaMember(key)}`, items), comments };
    });
  }

  private chain(type: string, links: readonly CodeItem[]): Code {
    const open = `${this.dialect.imports.use(type)}.builder()`;
    return links.length === 0
      ? `${open}.build()`
      : { open, items: [...links, plain('.build()')], close: '', commas: 'none', hug: true };
  }

  classOf({ form, patch }: ProgramResource): string {
    if (form.kind === 'typed') return `${packageOf(form.type)}.${form.type.name}`;
    return form.kind === 'custom'
      ? `com.pulumi.kubernetes.apiextensions.CustomResource${patch ? 'Patch' : ''}`
      : 'com.pulumi.resources.CustomResource';
  }

  private args(resource: ProgramResource): Code {
    const { dialect } = this;
    const { form, inputs } = resource;
    const whole = wholeObject(resource);
    if (form.kind === 'raw')
      return dialect.call(dialect.newKeyword + RAW_ARGS, [plain(dialect.collection('map', whole, 'any'))]);
    if (form.kind === 'typed') return this.chain(`${this.classOf(resource)}Args`, this.setters(inputs));
    const others = inputs.filter(({ key }) => !CUSTOM_RESOURCE_FIELDS.has(key));
    const links = this.setters(whole.filter(({ key }) => CUSTOM_RESOURCE_FIELDS.has(key)));
    if (others.length > 0) links.push(dialect.link('otherFields', dialect.collection('map', others, 'any')));
    return this.chain(`${this.classOf(resource)}Args`, links);
  }

  construction(resource: ProgramResource, dependsOn: readonly ProgramResource[]): Block {
    const { dialect } = this;
    const { protect, retainOnDelete, importId, ignoreChanges, form, token, logicalName } = resource;
    const callWithAll = (callee: string, args: readonly Code[]): CodeItem[] =>
      args.length > 0 ? [plain(dialect.call(callee, args.map(plain)))] : [];
    const options = [
      ...(protect ? [plain('.protect(true)')] : []),
      ...(retainOnDelete ? [plain('.retainOnDelete(true)')] : []),
      ...(importId === undefined ? [] : [dialect.link('importId', dialect.string(importId))]),
      ...callWithAll(
        '.ignoreChanges',
        ignoreChanges.map((path) => dialect.string(path)),
      ),
      ...callWithAll(
        '.aliases',
        resource.aliases.map(
          (name) => `${dialect.imports.use('com.pulumi.core.Alias')}.builder().name(${dialect.string(name)}).build()`,
        ),
      ),
      ...callWithAll(
        '.dependsOn',
        dependsOn.map(({ variable }) => variable),
      ),
    ];
    const isRaw = form.kind === 'raw';
    return dialect.call(dialect.newKeyword + dialect.imports.use(this.classOf(resource)), [
      ...[...(isRaw ? [token] : []), logicalName].map((text) => plain(dialect.string(text))),
      plain(this.args(resource)),
      ...(isRaw || options.length > 0
        ? [plain(this.chain('com.pulumi.resources.CustomResourceOptions', options))]
        : []),
    ]);
  }
}

/** The keys that the arguments of the untyped resources have among them. */
export const rawKeys = (resources: readonly ProgramResource[]): string[] => [
  ...new Set(
    resources
      .filter(({ form }) => form.kind === 'raw')
      .flatMap((resource) => wholeObject(resource).map(({ key }) => key)),
  ),
];

// A method holds at most 64 KB of code. These keep well below that.
export const MAX_VALUES_PER_RESOURCE = 5000;
const VALUES_PER_METHOD = 2000;
const RESOURCES_PER_METHOD = 50;

export interface Parts {
  readonly parts: readonly (readonly ProgramResource[])[];
  /** Those that a later part depends on. */
  readonly shared: ReadonlySet<ProgramResource>;
}

export function splitIntoMethods(resources: readonly ProgramResource[]): Parts {
  const parts: ProgramResource[][] = [];
  const shared = new Set<ProgramResource>();
  let weight = Infinity;
  for (const resource of resources) {
    const own = resource.inputs.reduce((sum, { value }) => sum + [...valuesIn(value)].length, 0);
    if (weight + own > VALUES_PER_METHOD || parts.at(-1)?.length === RESOURCES_PER_METHOD) {
      parts.push([]);
      weight = 0;
    }
    weight += own;
    parts.at(-1)?.push(resource);
    for (const { target } of resource.dependencies) if (!parts.at(-1)?.includes(target)) shared.add(target);
  }
  return { parts, shared };
}

export const STATUS_AS_JSON = 'The SDK cannot export its own output classes, so it goes out as JSON.';
/** The releases that the SDKs were built on crash when a cluster returns a field that is newer than the SDK. */
export const PULUMI_JAVA = 'com.pulumi:pulumi:1.13.2';
export const GSON = 'com.google.code.gson:gson:2.10.1';

export const element = (name: string, content: string | readonly string[]): string[] =>
  typeof content === 'string'
    ? [`<${name}>${content}</${name}>`]
    : [`<${name}>`, ...content.map((line) => `  ${line}`), `</${name}>`];

/** From `group:artifact:version`. */
export function coordinates(artifact: string): string[] {
  const [group = '', name = '', version = ''] = artifact.split(':');
  return [...element('groupId', group), ...element('artifactId', name), ...element('version', version)];
}

interface Build {
  readonly name: string;
  readonly mainClass: string;
  readonly sources: string;
  readonly dependencies: readonly string[];
  readonly compiler: readonly string[];
}

export function pom({ name, mainClass, sources, dependencies, compiler }: Build): ProjectFile {
  // Pulumi runs the program through this plugin, and overrides both properties to ask for its providers.
  const run = element('configuration', [
    ...element('mainClass', '${mainClass}'),
    ...element('commandlineArgs', '${mainArgs}'),
  ]);
  const plugins = [compiler, [...coordinates('org.codehaus.mojo:exec-maven-plugin:3.1.0'), ...run]];
  return file(
    'pom.xml',
    element('project', [
      ...element('modelVersion', '4.0.0'),
      ...coordinates(`${PACKAGE}:${name}:1.0-SNAPSHOT`),
      ...element('properties', [
        ...element('project.build.sourceEncoding', 'UTF-8'),
        ...element('mainClass', `${PACKAGE}.${mainClass}`),
        '<mainArgs/>',
      ]),
      ...element(
        'dependencies',
        dependencies.flatMap((artifact) => element('dependency', coordinates(artifact))),
      ),
      ...element('build', [
        ...element('sourceDirectory', sources),
        ...element(
          'plugins',
          plugins.flatMap((plugin) => element('plugin', plugin)),
        ),
      ]),
    ]),
  );
}
