// An object's fields -> plain values, checked against the catalog on the way.
import { nearest } from '../../text/spelling';
import type { Shape } from '../../catalog/structure';
import type { Field } from '../../model/field';
import type { Entry, Node, ScalarNode, Span } from '../../syntax/nodes';
import { isMergeDirective } from '../../model/objects';
import { quoted } from '../../text/wording';
import { scalar, type ConfigValue, type Member, type Value } from '../model';
import type { Reporter } from '../log';
import type { CommentPool } from './comments';
import type { ConfigValues } from './config-values';
import { awaitsSubstitution, isFreeText, RENDER_FIRST } from './placeholders';

const EXPECTED: Record<Shape['kind'], string> = {
  string: 'a string',
  time: 'a time',
  quantity: 'a quantity',
  boolean: 'true or false',
  int32: 'a 32-bit integer',
  int64: 'an integer of at most 53 bits, as Pulumi carries it',
  list: 'a list',
  map: 'a map',
  object: 'a map',
  json: 'a map',
};
const CONFIG_TYPES: Partial<Record<Shape['kind'], ConfigValue['type']>> = {
  string: 'string',
  time: 'string',
  quantity: 'string',
  boolean: 'boolean',
  int32: 'integer',
  int64: 'integer',
};
export const LONE_SURROGATE = /\p{Cs}/u;
export const MERGE_DIRECTIVE =
  'is a directive of strategic merge patches. Pulumi patches by server-side apply, which has no equivalent.';

export const fitsInt32 = (value: number): boolean => (value | 0) === value;

/** A path for a message, which may hold a user's keys. */
export const pathOf = ({ path }: Field): string => (/^[\w./[\]-]{1,120}$/.test(path) ? path : quoted(path));

export interface ValueContext {
  readonly reporter: Reporter;
  readonly comments?: CommentPool;
  readonly config?: ConfigValues;
  readonly patch: boolean;
  readonly omit?: readonly Field[];
  /** The values go into no program, so only what shows the manifest to be wrong is worth saying. */
  readonly checkOnly?: boolean;
}

export class ValueReader {
  private readonly omitted: Set<Entry | Node | undefined>;

  constructor(private readonly context: ValueContext) {
    this.omitted = new Set(context.omit?.map((field) => field.entry ?? field.node));
  }

  members(fields: readonly Field[]): Member[] {
    return fields.flatMap((field) => {
      const value =
        !this.omitted.has(field.entry ?? field.node) && this.hasValidKey(field) ? this.value(field) : undefined;
      return value ? [{ key: field.name, value, comments: this.context.comments?.take(field) }] : [];
    });
  }

  private stop(field: Field, on: 'key' | 'value', message: string): undefined {
    this.context.reporter.say('error', on === 'key' ? field.keySpan : field.span, message);
    return undefined;
  }

  private remark(severity: 'warning' | 'note', span: Span, message: string): void {
    if (!this.context.checkOnly) this.context.reporter.say(severity, span, message);
  }

  private hasValidKey(field: Field): boolean {
    const fault = this.keyFault(field);
    if (fault) this.stop(field, 'key', fault);
    else if (field.entry?.placeholder) this.noteLiteral(field, field.name);
    return !fault;
  }

  private keyFault(field: Field): string | undefined {
    const { name, parent, entry } = field;
    if (!entry) return undefined;
    if (entry.placeholder && !isFreeText(field))
      return `The key ${quoted(name)} awaits substitution, so this is a template. ${RENDER_FIRST}`;
    if (LONE_SURROGATE.test(name))
      return `The key ${quoted(name)} holds half of a surrogate pair, which is not valid Unicode.`;
    if (isMergeDirective(name) && (this.context.patch || !field.shape)) {
      return `${quoted(name)} ${MERGE_DIRECTIVE}`;
    }
    if (parent?.shape?.kind !== 'object' || field.spec) return undefined;
    const meant = nearest(name, parent.shape.type.fields.keys());
    return `Unknown field ${quoted(field.path)}: ${parent.shape.type.name} has no such field.${meant ? ` Did you mean ${meant}?` : ''}`;
  }

  private value(field: Field): Value | undefined {
    const { node, shape } = field;
    if (!node || !shape || shape.kind === 'json') return undefined;
    if (!field.present) return this.nothing(field);
    if (node.type === 'scalar') return this.scalar(field, node, shape);
    if (node.type === 'list' ? shape.kind !== 'list' : shape.kind !== 'map' && shape.kind !== 'object')
      return this.wrongType(field, shape);
    const { children } = field;
    const members = this.members(children);
    const heldOnlyOmitted =
      children.length > 0 && children.every((child) => this.omitted.has(child.entry ?? child.node));
    return heldOnlyOmitted ? undefined : { kind: node.type, element: 'any', members };
  }

  /** A null field is unset, but the API server reads a null in a list or map as an empty value. */
  private nothing(field: Field): Value | undefined {
    const { shape, parent, node } = field;
    if (this.context.patch) {
      const isMeant = node?.type === 'scalar' && node.source !== '' && field.name !== 'creationTimestamp';
      if (isMeant)
        this.remark(
          'warning',
          field.keySpan,
          `${pathOf(field)} is null and is left out: a Patch resource cannot remove a field.`,
        );
      return undefined;
    }
    if (parent?.shape?.kind === 'object') return undefined;
    const empty = shape?.kind === 'quantity' ? '0' : '';
    const isObject = shape?.kind === 'object';
    this.remark(
      'warning',
      field.keySpan,
      `${pathOf(field)} has no value. It becomes ${isObject ? '{}' : quoted(empty)}, as the API server reads it.`,
    );
    return isObject ? { kind: 'map', element: 'any', members: [] } : scalar(empty);
  }

  private scalar(field: Field, node: ScalarNode, shape: Shape): Value | undefined {
    const { value, source, placeholder } = node;
    const type = CONFIG_TYPES[shape.kind];
    const configured = type && this.context.config?.standingFor(node, type);
    if (configured) return configured;
    if (placeholder && awaitsSubstitution(field)) {
      return this.stop(
        field,
        'value',
        `${pathOf(field)} is ${quoted(source)}, which awaits substitution, so this is a template. ${RENDER_FIRST}`,
      );
    }
    if (placeholder) this.noteLiteral(field, source);
    switch (shape.kind) {
      case 'boolean':
        return typeof value === 'boolean' ? scalar(value) : this.wrongType(field, shape);
      case 'int32':
      case 'int64': {
        const fits =
          typeof value === 'number' &&
          (shape.kind === 'int32'
            ? fitsInt32(value)
            : (this.context.checkOnly ? Number.isInteger : Number.isSafeInteger)(value));
        return fits ? scalar(value) : this.wrongType(field, shape);
      }
      case 'quantity':
        return field.quantityText === undefined ? this.wrongType(field, shape) : this.text(field, field.quantityText);
      case 'string':
      case 'time':
        if (typeof value === 'string') return this.text(field, value);
        this.remark(
          'warning',
          field.span,
          `${pathOf(field)} must be a string, so the ${typeof value} ${source} becomes ${quoted(source)}.`,
        );
        return scalar(source);
      default:
        return this.wrongType(field, shape);
    }
  }

  private text(field: Field, text: string): Value | undefined {
    if (!LONE_SURROGATE.test(text)) return scalar(text);
    return this.stop(field, 'value', `${pathOf(field)} holds half of a surrogate pair, which is not valid Unicode.`);
  }

  private noteLiteral(field: Field, text: string): void {
    this.remark(
      'note',
      field.span,
      `${pathOf(field)} holds ${quoted(text)}, which is carried over as it stands. Nothing is substituted.`,
    );
  }

  private wrongType(field: Field, shape: Shape): undefined {
    const { node } = field;
    const written =
      node?.type === 'scalar' ? `the ${typeof node.value} ${quoted(node.source)}` : `a ${node?.type ?? 'null'}`;
    return this.stop(field, 'value', `${pathOf(field)} must be ${EXPECTED[shape.kind]}, not ${written}.`);
  }
}
