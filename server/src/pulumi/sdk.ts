// The classes and members of the pulumi-kubernetes SDKs, by release.
import table from '../../../schemas/sdk.json';
import type { TypeName } from './model';

export const SDK_RELEASES = { 3: '3.30.2', 4: '4.32.0' } as const;

export interface SdkField {
  /** `string`, `integer`, `boolean`, a type's key, or one of these in `[]` or `{}`. */
  readonly shape: string;
  readonly required: boolean;
}

export interface SdkClass {
  readonly type: TypeName;
  readonly fields: ReadonlyMap<string, SdkField>;
}

type FieldData =
  string | { shape: string; required?: boolean; absentIn?: string[]; shapeIn?: Record<string, string | undefined> };
type ClassTable = Record<
  string,
  { in: string[]; kotlin?: string; fields: Record<string, FieldData | undefined> } | undefined
>;

const resources: ClassTable = table.resources;
const types: ClassTable = table.types;
const pythonMembers = new Map(Object.entries(table.python));

const keyOf = ({ group, version, name }: TypeName): string => `${group}/${version}:${name}`;

export function typeNamed(key: string): TypeName {
  const [group = '', version = '', name = ''] = key.split(/[/:]/);
  return { group, version, name };
}

export class Sdk {
  private readonly built = new Map<object, SdkClass>();

  constructor(readonly release: string) {}

  resource(apiVersion: string, name: string): SdkClass | undefined {
    return this.lookUp(resources, `${apiVersion === 'v1' ? 'core/v1' : apiVersion.replace('.k8s.io', '')}:${name}`);
  }

  type(key: string): SdkClass | undefined {
    return this.lookUp(types, key);
  }

  /** The type of a resource's `status` output, if it has one. */
  statusOf(resource: TypeName): TypeName | undefined {
    const name = resource.name.replace(/Patch$/, '');
    const status = { ...resource, name: `${name}Status` };
    return this.type(keyOf(status)) && { ...status, name: status.name + resource.name.slice(name.length) };
  }

  private lookUp(classes: ClassTable, key: string): SdkClass | undefined {
    const data = classes[key];
    if (!data?.in.includes(this.release)) return undefined;
    const known = this.built.get(data);
    if (known) return known;
    const fields = new Map<string, SdkField>();
    for (const [name, field] of Object.entries(data.fields)) {
      if (typeof field === 'string') fields.set(name, { shape: field, required: false });
      else if (field && !field.absentIn?.includes(this.release)) {
        fields.set(name, { shape: field.shapeIn?.[this.release] ?? field.shape, required: field.required ?? false });
      }
    }
    const found = { type: typeNamed(key), fields };
    this.built.set(data, found);
    return found;
  }
}

export const pythonMember = (field: string): string => pythonMembers.get(field) ?? field;

export function kotlinFunction(resource: TypeName): string {
  const name = resources[keyOf(resource)]?.kotlin;
  if (!name) throw new Error(`The Kotlin SDK has no ${keyOf(resource)}.`);
  return name;
}
