// The classes and members of the pulumi-kubernetes SDKs, by release.
import storageTable from '../../../schemas/sdk.json';
import type { TypeName } from './model';

export const SDK_RELEASES = { 3: '3.30.2', 4: '4.32.0' } as const;

export interface SdkField {
  /** `string`, `integer`, `boolean`, a type's key, or one of these in `[]` or `{}`; `int-or-string`; or `json`, for all else. */
  readonly shape: string;
  readonly required: boolean;
}

export interface SdkClass {
  readonly type: TypeName;
  readonly fields: ReadonlyMap<string, SdkField>;
}

type Table<T> = Readonly<Record<string, T | undefined>>;
type FieldData =
  string | { shape: string; required?: boolean | string[]; absentIn?: string[]; shapeIn?: Table<string> };

interface ClassData {
  /** The releases that have it. Default: all. */
  readonly in?: readonly string[];
  readonly apiVersion?: string;
  readonly clusterScoped?: boolean;
  readonly fields: Table<FieldData>;
}

/** One of the files in schemas/. Keys read like `apps/v1:Deployment`. */
export interface SdkTable {
  readonly resources: Table<ClassData>;
  readonly types: Table<ClassData>;
}

const STORAGE: SdkTable = storageTable;
const NO_KINDS: SdkTable = { resources: {}, types: {} };

const withoutPatch = (name: string): string => name.replace(/Patch$/, '');

function resourceKeyOf(apiVersion: string, name: string): string {
  const [, group = 'core', version = ''] = /^(?:([^./]*)[^/]*\/)?(.*)$/s.exec(apiVersion) ?? [];
  return `${group}/${version}:${name}`;
}

export class Sdk {
  private readonly built = new Map<string, SdkClass | undefined>();

  /** `otherKinds` is the table of the kinds that are not storage, where those are converted too. */
  constructor(
    readonly release: string,
    private readonly otherKinds: SdkTable = NO_KINDS,
  ) {}

  resource(apiVersion: string, name: string): SdkClass | undefined {
    const isStorage = apiVersion === 'v1' || apiVersion.startsWith('storage.k8s.io/');
    const key = resourceKeyOf(apiVersion, name);
    const isKnown = (isStorage && STORAGE.resources[key]) || this.builtIn(apiVersion, withoutPatch(name));
    return isKnown ? this.lookUp('resources', key) : undefined;
  }

  type(key: string): SdkClass | undefined {
    return this.lookUp('types', key);
  }

  /** For a built-in kind other than storage, in any release. */
  builtIn(apiVersion: string, kind: string): { readonly clusterScoped?: boolean } | undefined {
    const data = this.otherKinds.resources[resourceKeyOf(apiVersion, kind)];
    return data?.apiVersion === apiVersion ? data : undefined;
  }

  typeNamed(key: string): TypeName {
    const [group = '', version = '', name = ''] = key.split(/[/:]/);
    return { group, version, name, isWholeObject: STORAGE.resources[key] !== undefined };
  }

  /** The type of a storage resource's `status` output, if it has one. */
  statusOf({ group, version, name }: TypeName): TypeName | undefined {
    const status = `${withoutPatch(name)}Status`;
    const exists = this.type(`${group}/${version}:${status}`) !== undefined;
    return exists ? { group, version, name: name.endsWith('Patch') ? `${status}Patch` : status } : undefined;
  }

  private lookUp(section: keyof SdkTable, key: string): SdkClass | undefined {
    const id = `${section} ${key}`;
    if (!this.built.has(id)) this.built.set(id, this.read(section, key));
    return this.built.get(id);
  }

  private read(section: keyof SdkTable, key: string): SdkClass | undefined {
    const listed = STORAGE[section][key] ?? this.otherKinds[section][key];
    // The twin that a Patch resource takes has the same fields, none of them required, and nests twins.
    const data = listed ?? this.otherKinds[section][withoutPatch(key)];
    if (!data || data.in?.includes(this.release) === false) return undefined;
    const fields = new Map<string, SdkField>();
    for (const [name, written] of Object.entries(data.fields)) {
      const field = typeof written === 'string' ? { shape: written } : written;
      if (!field || field.absentIn?.includes(this.release)) continue;
      const shape = field.shapeIn?.[this.release] ?? field.shape;
      const required = Array.isArray(field.required) ? field.required.includes(this.release) : field.required === true;
      fields.set(name, listed ? { shape, required } : { shape: shape.replace(/:\w+/, '$&Patch'), required: false });
    }
    return { type: this.typeNamed(key), fields };
  }
}
