// What the printers are given. Every decision has been made; a printer only spells.
import type { ProjectFile } from './options';

/** The text of comments, without their `#`. */
export interface Comments {
  readonly above: readonly string[];
  readonly beside?: string;
}

/** A class of the SDK, such as `CSINodeSpec` in `storage`, `v1`. */
export interface TypeName {
  readonly group: string;
  readonly version: string;
  readonly name: string;
  /** A resource has the same name, as with a StatefulSet's claim templates. */
  readonly isWholeObject?: boolean;
}

/** A value that the program reads from its stack's configuration. */
export interface ConfigValue {
  readonly key: string;
  readonly type: 'string' | 'integer' | 'boolean';
  readonly secret: boolean;
  /** What it stands for, such as `the Flux variable ${DOMAIN}`. */
  readonly meaning: string;
  /** The default that the manifest gives. */
  readonly suggestion?: string;
}

export type TextPart = string | ConfigValue;

export interface Scalar {
  readonly kind: 'scalar';
  /** Where `parts` is set, this only stands in for the value, and has its type. */
  readonly value: string | number | boolean;
  /** Set where the value is put together from config values when the program runs. */
  readonly parts?: readonly TextPart[];
}

/** A field, a map's entry or, with its index as the key, a list's item. */
export interface Member {
  readonly key: string;
  readonly value: Value;
  readonly comments?: Comments;
}

/** `any` is for plain data, of which the SDK knows nothing. */
export type Value =
  | Scalar
  | {
      readonly kind: 'list';
      readonly element: TypeName | 'string' | 'integer' | 'any';
      readonly members: readonly Member[];
    }
  | {
      readonly kind: 'map';
      readonly element: 'string' | 'any';
      readonly members: readonly Member[];
    }
  | { readonly kind: 'object'; readonly type: TypeName; readonly members: readonly Member[] };

/**
 * How an object gets to the provider. `typed`: the SDK's class for its kind. `custom`: the SDK's CustomResource.
 * `raw`: Pulumi's own base class, given the type token. `group`: a ConfigGroup that holds it alone.
 */
export type ResourceForm = { readonly kind: 'typed'; readonly type: TypeName } | { readonly kind: GenericForm };
export type GenericForm = 'custom' | 'raw' | 'group';

export interface ResourceDependency {
  readonly target: ProgramResource;
  /** The string among the inputs that brings the dependency about. */
  readonly through: Scalar;
}

export interface StatusExport {
  /** The name of the stack's output. */
  readonly name: string;
  readonly type: TypeName;
  readonly comments: readonly string[];
}

export interface ProgramResource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly patch: boolean;
  readonly token: string;
  readonly logicalName: string;
  /** The logical names under which an existing stack may hold it. */
  readonly aliases: readonly string[];
  /** In camel case, unique in the program, and no keyword of any language. */
  readonly variable: string;
  readonly form: ResourceForm;
  /** Without `apiVersion` and `kind`. */
  readonly inputs: readonly Member[];
  readonly protect: boolean;
  readonly retainOnDelete: boolean;
  readonly importId: string | undefined;
  readonly ignoreChanges: readonly string[];
  /** Each comes earlier in the program, and is listed once. */
  readonly dependencies: readonly ResourceDependency[];
  readonly status: StatusExport | undefined;
  readonly commentsAbove: readonly string[];
  readonly commentsBelow: readonly string[];
}

export interface Program {
  readonly sdk: 3 | 4;
  readonly projectName: string;
  readonly comments: readonly string[];
  readonly config: readonly ConfigValue[];
  readonly resources: readonly ProgramResource[];
}

/** An object that the SDK has no fitting class for. */
export interface UntypedObject {
  readonly sdk: 3 | 4;
  /** Its apiVersion has no group, from which CustomResource would make a token that the provider refuses. */
  readonly core: boolean;
  readonly patch: boolean;
  readonly keys: readonly string[];
}

/** One language: what its SDK can do, and how to write it. */
export interface Target {
  readonly title: string;
  /** The release of pulumi-kubernetes that the language's newest SDK is made from, where it lags. */
  readonly newestSdk?: string;
  readonly has32BitIntegers?: boolean;
  /** CustomResourcePatch takes ObjectMetaPatch, not ObjectMeta. */
  readonly hasPatchMetadata?: boolean;
  /** An alias is a whole URN, with the stack's name, so the program cannot have one. */
  readonly lacksAliases?: boolean;
  /** Its host reads a config value as JSON where it can, whatever type the program declares. */
  readonly readsConfigAsJson?: boolean;
  /** A map key that the SDK loses. */
  readonly lostKey?: string;
  /** One resource with more values than this may not compile. */
  readonly maxValues?: number;
  genericForm(object: UntypedObject): GenericForm | undefined;
  print(program: Program): ProjectFile;
  /** The other files of a project. */
  scaffold(program: Program): ProjectFile[];
  readonly install: readonly string[];
}

export const scalar = (value: Scalar['value']): Scalar => ({ kind: 'scalar', value });

/** The inputs of a resource whose class does not fill in its `apiVersion` and `kind`. */
export function wholeObject({ apiVersion, kind, inputs }: ProgramResource): Member[] {
  return [{ key: 'apiVersion', value: scalar(apiVersion) }, { key: 'kind', value: scalar(kind) }, ...inputs];
}

/** `value` and all that it holds. */
export function* valuesIn(value: Value): Generator<Value> {
  yield value;
  if (value.kind !== 'scalar') for (const member of value.members) yield* valuesIn(member.value);
}

export const configValuesIn = (value: Value): ConfigValue[] =>
  [...valuesIn(value)]
    .flatMap((each) => (each.kind === 'scalar' ? (each.parts ?? []) : []))
    .filter((part) => typeof part !== 'string');

export const holdsSecret = (value: Value): boolean => configValuesIn(value).some(({ secret }) => secret);

export const configOf = ({ inputs }: Pick<ProgramResource, 'inputs'>): ConfigValue[] =>
  inputs.flatMap(({ value }) => configValuesIn(value));

/** The config value, where it is the whole of a scalar. */
export function onlyConfigValue(parts: readonly TextPart[]): ConfigValue | undefined {
  const [first] = parts;
  return parts.length === 1 && typeof first !== 'string' ? first : undefined;
}
