// Gives an object the SDK's types, or a generic form where they cannot hold it.
import type { Field } from '../model/field';
import type { Member, ResourceForm, Target, Value } from './model';
import { isRelease, type ResourceInput } from './read/resource-input';
import { describeFound } from './read/found';
import { OBJECT_META } from './read/other-values';
import { fitsInt32, pathOf } from './read/values';
import type { Sdk, SdkClass } from './sdk';

export interface TargetContext {
  readonly target: Target;
  readonly sdk: Sdk;
  readonly major: 3 | 4;
}

interface Gap {
  readonly field: Field;
  /** Follows "The Go SDK 4.32.0". */
  readonly cause: string;
  /** The API server requires the field too, so no form would help. Below `spec` it makes exceptions, so that is left to it. */
  readonly fatal?: boolean;
  readonly isMissing?: boolean;
}

class SdkTypeMapper {
  readonly gaps: Gap[] = [];

  constructor(private readonly context: TargetContext) {}

  members(members: readonly Member[], { fields }: SdkClass, parent: Field): Member[] {
    for (const [name, { required }] of fields) {
      if (!required || members.some(({ key }) => key === name)) continue;
      const field = parent.get(name);
      this.gaps.push({
        field,
        isMissing: true,
        cause: `requires ${pathOf(field)}, which the manifest leaves out`,
        fatal: field.spec?.required && !parent.parent?.parent,
      });
    }
    return members.map((member) => {
      const field = parent.get(member.key);
      const shape = fields.get(member.key)?.shape;
      if (shape) return { ...member, value: this.value(member.value, shape, field) };
      this.gaps.push({ field, cause: `has no ${pathOf(field)}` });
      return member;
    });
  }

  value(value: Value, shape: string, field: Field): Value {
    if (shape === 'json') {
      this.gaps.push({ field, cause: `has types for ${pathOf(field)} that Kubestow does not write` });
      return value;
    }
    if (value.kind === 'scalar') {
      const overflows =
        typeof value.value === 'number' && this.context.target.has32BitIntegers && !fitsInt32(value.value);
      if (overflows) this.gaps.push({ field, cause: `holds ${pathOf(field)} in 32 bits, too few for ${value.value}` });
      return value;
    }
    if (shape === '{string}') return { ...value, kind: 'map', element: 'string' };
    if (shape === '[string]') return { kind: 'list', element: 'string', members: value.members };
    if (value.kind === 'list') {
      const element = shape.slice(1, -1);
      const members = value.members.map((item) => ({
        ...item,
        value: this.value(item.value, element, field.item(Number(item.key))),
      }));
      return { kind: 'list', element: element === 'integer' ? element : this.context.sdk.typeNamed(element), members };
    }
    const type = this.context.sdk.type(shape);
    if (!type) throw new Error(`The SDK table has no ${shape} in ${this.context.sdk.release}.`);
    return { kind: 'object', type: type.type, members: this.members(value.members, type, field) };
  }
}

const RELEASE_CLASS = { group: 'helm', version: 'v3', name: 'Release' };

const FORM_NAMES = {
  custom: 'a generic CustomResource',
  raw: 'an untyped resource of the same type',
  group: 'a ConfigGroup',
};

export interface Shaped {
  readonly form: ResourceForm;
  readonly inputs: readonly Member[];
}

/** Undefined, with an error reported, where no form can carry the object. */
export function chooseForm(input: ResourceInput, context: TargetContext): Shaped | undefined {
  const { target, sdk, major } = context;
  const { apiVersion, kind, patch, root, reporter } = input;
  if (isRelease(input)) return { form: { kind: 'typed', type: RELEASE_CLASS }, inputs: input.inputs };
  const typed = sdk.resource(apiVersion, patch ? `${kind}Patch` : kind);
  const mapper = new SdkTypeMapper(context);
  const inputs = typed ? mapper.members(input.inputs, typed, root) : [];
  if (typed && mapper.gaps.length === 0) return { form: { kind: 'typed', type: typed.type }, inputs };

  const fatal = mapper.gaps.filter((gap) => gap.fatal);
  for (const { field } of fatal) {
    reporter.say(
      'error',
      field.keySpan,
      `${describeFound(input)} lacks the required field ${pathOf(field)}. Add it, or convert the object as a patch.`,
    );
  }
  if (fatal.length > 0) return undefined;

  const { field, cause, isMissing }: Gap = mapper.gaps[0] ?? {
    field: root,
    cause: `has no class for ${kind} in ${apiVersion}`,
  };
  const lack = `The ${target.title} SDK ${sdk.release} ${cause}`;
  const form = target.genericForm({
    sdk: major,
    core: !apiVersion.includes('/'),
    patch,
    keys: input.inputs.map(({ key }) => key),
  });
  if (!form) {
    const advice = patch ? 'Convert it to another language.' : 'Convert it for SDK 4, or to another language.';
    reporter.say(
      'error',
      field.keySpan,
      `${lack}, and no generic way to ${patch ? 'patch' : 'declare'} ${describeFound(input)}. ${advice}`,
    );
    return undefined;
  }
  reporter.say(
    isMissing && field.spec?.required !== false ? 'warning' : 'note',
    field.keySpan,
    `${lack}, so the object becomes ${FORM_NAMES[form]}.`,
  );
  const metadataType = patch && target.hasPatchMetadata ? `${OBJECT_META}Patch` : OBJECT_META;
  const withTypedMetadata = (member: Member): Member =>
    member.key === 'metadata'
      ? { ...member, value: mapper.value(member.value, metadataType, root.get('metadata')) }
      : member;
  return { form: { kind: form }, inputs: form === 'custom' ? input.inputs.map(withTypedMetadata) : input.inputs };
}
