// An object as far as kubectl's text shows it, and the YAML in which the engine is given it.
import { KIND_INFO } from '../../catalog/kinds';
import { PRINTED_AS, type PrintedForm } from '../fields';

/** Lines count from 1. */
export interface SourceLine {
  readonly uri: string;
  readonly line: number;
}

export interface PastedLine extends SourceLine {
  readonly text: string;
}

type Scalar = string | number | boolean | null;

/** One value and the line that gives it. Null means that the field is certainly unset. */
export class Shown {
  constructor(
    readonly value: Scalar,
    readonly at: SourceLine,
    /** The value follows from the line but is not written there, so it is not quoted as evidence. */
    readonly isImplied = false,
  ) {}
}

/** The cluster's object may have more keys than these. */
export interface PartialMap {
  readonly [key: string]: PrintedValue | undefined;
}

/** A list and a `Map` are complete: what they lack, the cluster's object lacks too. */
export type PrintedValue = Shown | PartialMap | PrintedValue[] | Map<string, PrintedValue>;

export interface PrintedIdentity {
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  /** Tells apart the objects whose names were not pasted. */
  readonly uid?: string;
}

export interface PrintedObject extends PrintedIdentity {
  readonly form: PrintedForm;
  readonly at: SourceLine;
  readonly fields: PartialMap;
  /** It was printed together with all others of its kind. */
  readonly isListed?: boolean;
  /** The text breaks off before the object's end. */
  readonly isCut?: boolean;
}

export const implied = (value: Scalar, at: SourceLine): Shown => new Shown(value, at, true);

export function wholeMap(fields: PartialMap): Map<string, PrintedValue> {
  return new Map(Object.entries(fields).flatMap(([key, value]) => (value ? [[key, value] as const] : [])));
}

export const isPartialMap = (value: PrintedValue | undefined): value is PartialMap =>
  value !== undefined && !(value instanceof Shown || value instanceof Map || Array.isArray(value));

export const isNamespaced = (kind: string): boolean => KIND_INFO.get(kind)?.namespaced ?? kind !== 'Node';

/** The engine takes this for a variable that may stand for any key, so the keys beside it that are missing are unknown. */
const OTHER_KEYS = '${unshown}';

export interface WrittenLine {
  readonly text: string;
  readonly at: SourceLine;
  readonly isImplied?: boolean;
}

function entryLines(value: PartialMap | Map<string, PrintedValue>, indent: string, at: SourceLine): WrittenLine[] {
  const entries = value instanceof Map ? [...value] : [...wholeMap(value), [OTHER_KEYS, implied('', at)] as const];
  return entries.flatMap(([key, child]) => valueLines(`${indent}${JSON.stringify(key)}:`, child, indent, at));
}

/** `start` is the key or the dash. A collection's own line points at its first value. */
function valueLines(start: string, value: PrintedValue, indent: string, at: SourceLine): WrittenLine[] {
  if (value instanceof Shown)
    return [{ text: `${start} ${JSON.stringify(value.value)}`, at: value.at, isImplied: value.isImplied }];
  const deeper = `${indent}  `;
  const below = Array.isArray(value)
    ? value.flatMap((item) => valueLines(`${deeper}-`, item, deeper, at))
    : entryLines(value, deeper, at);
  if (!below[0]) return [{ text: `${start} ${Array.isArray(value) ? '[]' : '{}'}`, at }];
  return [{ ...below[0], text: start }, ...below];
}

function apiVersionOf(kind: string): string {
  const group = KIND_INFO.get(kind)?.group;
  return group ? `${group}/v1` : 'v1';
}

/** One YAML document with one value to a line. A listed object is written as the item of a List. */
export function writeObject({ kind, name, namespace, uid, form, at, fields, isListed }: PrintedObject): WrittenLine[] {
  const known = (value: string | undefined): Shown | undefined => (value ? new Shown(value, at) : undefined);
  const metadata = {
    name: known(name),
    namespace: known(namespace),
    uid: uid ? implied(uid, at) : undefined,
    // Only an object that a server has handed out has a version.
    resourceVersion: implied('0', at),
    ...(isPartialMap(fields.metadata) ? fields.metadata : {}),
  };
  const line = (text: string): WrittenLine => ({ text, at });
  const body = [
    line(`apiVersion: ${apiVersionOf(kind)}`),
    line(`kind: ${kind}`),
    ...entryLines({ [PRINTED_AS]: known(form), ...fields, metadata }, '', at),
  ];
  if (!isListed) return [line('---'), ...body];
  const item = body.map((written, index) => ({ ...written, text: `${index === 0 ? '- ' : '  '}${written.text}` }));
  return [line('---'), line('apiVersion: v1'), line('items:'), ...item, line('kind: List')];
}
