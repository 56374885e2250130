// Fits an object to the SDK's classes, or finds a way round them.
import type { Field } from '../model/field';
import type { Member, ResourceForm, Target, Value } from './model';
import type { ResourceInput } from './read/draft';
import { describe } from './read/sources';
import { fitsInt32, pathOf } from './read/values';
import { typeNamed, type Sdk, type SdkClass } from './sdk';

export interface Setting {
  readonly target: Target;
  readonly sdk: Sdk;
  readonly major: 3 | 4;
}

interface Gap {
  readonly field: Field;
  /** Follows "The Go SDK 4.32.0". */
  readonly cause: string;
  /** The API server demands the field too, so no route would help. Below `spec` it makes exceptions, so that is left to it. */
  readonly fatal?: boolean;
}

class SdkTypeMapper {
  readonly gaps: Gap[] = [];

  constructor(private readonly setting: Setting) {}

  members(members: readonly Member[], { fields }: SdkClass, parent: Field): Member[] {
    for (const [name, { required }] of fields) {
      if (!required || members.some(({ key }) => key === name)) continue;
      const field = parent.get(name);
      this.gaps.push({
        field,
        cause: `demands ${pathOf(field)}, which the manifest leaves out`,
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
    if (value.kind === 'scalar') {
      const overflows =
        typeof value.value === 'number' && this.setting.target.has32BitIntegers && !fitsInt32(value.value);
      if (overflows) this.gaps.push({ field, cause: `holds ${pathOf(field)} in 32 bits, too few for ${value.value}` });
      return value;
    }
    if (shape === '{string}') return { kind: 'map', element: 'string', members: value.members };
    if (shape === '[string]') return { kind: 'list', element: 'string', members: value.members };
    if (value.kind === 'list') {
      const element = shape.slice(1, -1);
      const members = value.members.map((item) => ({
        ...item,
        value: this.value(item.value, element, field.item(Number(item.key))),
      }));
      return { kind: 'list', element: typeNamed(element), members };
    }
    const type = this.setting.sdk.type(shape);
    if (!type) throw new Error(`The SDK table has no ${shape} in ${this.setting.sdk.release}.`);
    return { kind: 'object', type: type.type, members: this.members(value.members, type, field) };
  }
}

const ROUTE_NAMES = {
  custom: 'a generic CustomResource',
  raw: 'an untyped resource of the same type',
  group: 'a ConfigGroup',
};

export interface Routed {
  readonly route: ResourceForm;
  readonly inputs: readonly Member[];
}

/** Undefined, with an error reported, where no route can carry the object. */
export function chooseRoute(draft: ResourceInput, setting: Setting): Routed | undefined {
  const { target, sdk, major } = setting;
  const { apiVersion, kind, patch, root, reporter } = draft;
  const typed = sdk.resource(apiVersion, patch ? `${kind}Patch` : kind);
  const fitter = new SdkTypeMapper(setting);
  const inputs = typed ? fitter.members(draft.inputs, typed, root) : [];
  if (typed && fitter.gaps.length === 0) return { route: { kind: 'typed', type: typed.type }, inputs };

  const fatal = fitter.gaps.filter((gap) => gap.fatal);
  for (const { field } of fatal) {
    reporter.say(
      'error',
      field.keySpan,
      `${describe(draft)} lacks the required field ${pathOf(field)}. Add it, or convert the object as a patch.`,
    );
  }
  if (fatal.length > 0) return undefined;

  const { field, cause } = fitter.gaps[0] ?? { field: root, cause: `has no class for ${kind} in ${apiVersion}` };
  const lack = `The ${target.title} SDK ${sdk.release} ${cause}`;
  const route = target.genericRoute({
    sdk: major,
    core: !apiVersion.includes('/'),
    patch,
    keys: draft.inputs.map(({ key }) => key),
  });
  if (!route) {
    const advice = patch ? 'Convert it to another language.' : 'Convert it for SDK 4, or to another language.';
    reporter.say(
      'error',
      field.keySpan,
      `${lack}, and no generic way to ${patch ? 'patch' : 'declare'} ${describe(draft)}. ${advice}`,
    );
    return undefined;
  }
  reporter.say(
    field.spec?.required && !field.present ? 'warning' : 'note',
    field.keySpan,
    `${lack}, so the object becomes ${ROUTE_NAMES[route]}.`,
  );
  const metadataType = patch && target.hasPatchMetadata ? 'meta/v1:ObjectMetaPatch' : 'meta/v1:ObjectMeta';
  const withTypedMetadata = (member: Member): Member =>
    member.key === 'metadata'
      ? { ...member, value: fitter.value(member.value, metadataType, root.get('metadata')) }
      : member;
  return { route: { kind: route }, inputs: route === 'custom' ? draft.inputs.map(withTypedMetadata) : draft.inputs };
}
