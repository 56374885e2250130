// An object in a few words, for hovers, completion, symbols and the map.
import { defaultAt, KIND_INFO, type SummaryLine } from '../catalog/kinds';
import type { Field } from '../model/field';
import { cached } from '../text/cached';
import type { SourceFile } from '../model/source-file';
import { objectType } from '../catalog/structure';
import type { KubeObject } from '../model/objects';
import { shortened } from '../text/strings';
import { classField } from '../model/binding-spec';
import { defaultMarkOf, mountsOf } from './keys';

export type Fact = readonly [label: string, value: string];

const SHORT_MODES = new Map(
  Object.entries({ ReadWriteOnce: 'RWO', ReadOnlyMany: 'ROX', ReadWriteMany: 'RWX', ReadWriteOncePod: 'RWOP' }),
);
const MAX_PARAMETERS = 8;

/** A claim template without a name goes by that of its pod's volume. */
export function shownNameOf({ name, root, owner }: KubeObject): string {
  const written = root.at('metadata.name').node;
  const fallback = owner ? root.parent?.parent?.get('name').string : root.at('metadata.generateName').string;
  return name?.trim() || (written?.type === 'scalar' && written.source.trim()) || fallback?.trim() || '(unnamed)';
}

/** The CSI driver, or the name of the field that holds another source. */
function sourceOf({ root }: KubeObject): string | undefined {
  const isSource = (name: string): boolean => {
    const shape = objectType('PersistentVolumeSpec').fields.get(name)?.shape;
    return shape?.kind === 'object' && shape.type.name.endsWith('Source');
  };
  return root.at('spec.csi.driver').string ?? root.get('spec').entries.find(({ name }) => isSource(name))?.name;
}

function reservedFor({ root }: KubeObject): string {
  const parts = ['namespace', 'name'].map((key) => root.at('spec.claimRef').get(key).quantityText);
  return parts.filter(Boolean).join('/');
}

const driversOf = ({ root }: KubeObject): string[] =>
  root.at('spec.drivers').items.flatMap((driver) => driver.get('name').string ?? []);

/** The facts that are not the value of one field, by their names in schemas/kinds.json. */
const WORKED_OUT: Readonly<Record<string, (object: KubeObject) => string | undefined>> = {
  '<class>': (object) => (classField(object).string === '' ? 'none' : classField(object).string),
  '<default>': (object) => defaultMarkOf(object) && 'yes',
  '<source>': sourceOf,
  '<claim>': reservedFor,
  '<drivers>': (object) => driversOf(object).join(', '),
};

function textOf(field: Field): string | undefined {
  if (field.node?.type === 'list') return field.strings.join(', ');
  return field.quantityText ?? field.boolean?.toString();
}

function valueOf(object: KubeObject, { path, orPath, orDefault }: SummaryLine): string | undefined {
  const workOut = WORKED_OUT[path];
  if (workOut) return workOut(object);
  const field = object.root.at(path);
  if (orDefault && field.absent) return String(defaultAt(object.kind, path.split('.')) ?? false);
  return textOf(field) ?? (orPath && textOf(object.root.at(orPath)));
}

function writtenFacts(object: KubeObject): (readonly [string, string | undefined])[] {
  return (KIND_INFO.get(object.kind)?.summary ?? []).flatMap((line) => {
    if (line.path !== '<parameters>') return [[line.label, valueOf(object, line)] as const];
    const parameters = object.root.get('parameters').entries.slice(0, MAX_PARAMETERS);
    return parameters.map(({ name, quantityText }) => [`${line.label} ${name}`, quantityText] as const);
  });
}

/** What matters most comes first. */
export function factsOf(object: KubeObject): Fact[] {
  return writtenFacts(object).flatMap(([label, value]) =>
    value ? [[shortened(label, 80), shortened(value, 100)] as const] : [],
  );
}

function briefPart([label, value]: Fact, index: number): string[] {
  if (label === 'access modes')
    return [
      value
        .split(', ')
        .map((mode) => SHORT_MODES.get(mode) ?? mode)
        .join('+'),
    ];
  if (label === 'default class') return ['default'];
  if (label === 'ready' || label === 'attached') return [value === 'true' ? label : `not ${label}`];
  if (label === 'replicas') return [value === '1' ? '1 replica' : `${value} replicas`];
  const standsAlone =
    ['phase', 'restore size'].includes(label) ||
    value === 'Block' ||
    (index === 0 && !['needs attaching', 'volume'].includes(label));
  return standsAlone ? [value] : [];
}

/** One short line, such as `10Gi · RWO · Bound`. */
export const briefOf = cached((object: KubeObject): string => factsOf(object).flatMap(briefPart).join(' · '));

/** Storage objects, claim templates, and the workloads that use either. */
export function storageObjectsOf({ objects }: Pick<SourceFile, 'objects'>): KubeObject[] {
  const usesStorage = (workload: KubeObject, index: number): boolean =>
    objects[index + 1]?.owner === workload || mountsOf(workload).length > 0;
  return objects.filter(
    (object, index) => object.kindSpec !== undefined || (object.role === 'workload' && usesStorage(object, index)),
  );
}
