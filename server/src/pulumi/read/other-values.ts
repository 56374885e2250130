// The fields of a kind that the catalog does not describe -> plain values, checked against the SDK's types where it has any.
import type { Field } from '../../model/field';
import type { ScalarNode } from '../../syntax/nodes';
import { nearest } from '../../text/spelling';
import { quoted } from '../../text/wording';
import { isMergeDirective } from '../../model/objects';
import { scalar, type ConfigValue, type Member, type Value } from '../model';
import type { Sdk, SdkClass } from '../sdk';
import { RENDER_FIRST } from './placeholders';
import { LONE_SURROGATE, MERGE_DIRECTIVE, pathOf, type ValueContext } from './values';

export const OBJECT_META = 'meta/v1:ObjectMeta';
const ANY = 'json';
const EXPECTED = new Map([
  ['string', 'a string'],
  ['integer', 'an integer'],
  ['boolean', 'true or false'],
  ['int-or-string', 'an integer or a string'],
]);
const CONFIG_TYPES = new Map<string, ConfigValue['type']>([
  ['string', 'string'],
  ['integer', 'integer'],
  ['int-or-string', 'integer'],
  ['boolean', 'boolean'],
]);
// The SDKs type a quantity as a string, and people write `cpu: 1`.
const QUANTITY =
  /(?:^|\.)(?:(?:limits|requests|hard|overhead|max|min|default|defaultRequest|maxLimitRequestRatio)[.[].*|sizeLimit|divisor|averageValue|target\.value)$/;
const NAMING = /^(?:metadata\.(?:name|namespace))$/;

const elementOf = (shape: string): string => (/^[[{]/.test(shape) ? shape.slice(1, -1) : ANY);

export class OtherValueReader {
  private readonly omitted: ReadonlySet<unknown>;

  /** `strict`: an unknown field is an error, since the object cannot become a generic resource. */
  constructor(
    private readonly sdk: Sdk,
    private readonly context: ValueContext & { readonly strict: boolean },
  ) {
    this.omitted = new Set(context.omit?.map((field) => field.entry ?? field.node));
  }

  /** `type` is unset for a custom resource. */
  read(fields: readonly Field[], type: SdkClass | undefined): Member[] {
    return this.members(fields, (field) => {
      if (type) return this.shapeIn(type, field);
      return field.name === 'metadata' ? OBJECT_META : ANY;
    });
  }

  private members(fields: readonly Field[], shapeOf: (field: Field) => string): Member[] {
    return fields.flatMap((field) => {
      if (this.omitted.has(field.entry ?? field.node)) return [];
      const fault = this.keyFault(field);
      const value = fault ? this.stop(field, fault) : this.value(field, shapeOf(field));
      return value ? [{ key: field.name, value, comments: this.context.comments?.take(field) }] : [];
    });
  }

  private keyFault({ name }: Field): string | undefined {
    if (LONE_SURROGATE.test(name)) return 'has half of a surrogate pair in its key, which is not valid Unicode.';
    return this.context.patch && isMergeDirective(name) ? MERGE_DIRECTIVE : undefined;
  }

  private shapeIn({ type, fields }: SdkClass, field: Field): string {
    const shape = fields.get(field.name)?.shape;
    if (shape || !field.present) return shape ?? ANY;
    const meant = nearest(field.name, fields.keys());
    const isFatal = this.context.strict || field.path.startsWith('metadata');
    const outcome = isFatal ? '' : ' It is carried over, and a cluster that does not know it will refuse it.';
    this.context.reporter.say(
      isFatal ? 'error' : 'warning',
      field.keySpan,
      `Unknown field ${quoted(field.path)}: ${type.name} has no such field.${meant ? ` Did you mean ${meant}?` : ''}${outcome}`,
    );
    return ANY;
  }

  private stop(field: Field, fault: string): undefined {
    this.context.reporter.say('error', field.span, `${pathOf(field)} ${fault}`);
    return undefined;
  }

  private wrongType(field: Field, shape: string): undefined {
    const { node } = field;
    const written = node?.type === 'scalar' ? `the ${typeof node.value} ${quoted(node.source)}` : `a ${node?.type}`;
    return this.stop(
      field,
      `must be ${EXPECTED.get(shape) ?? (shape.startsWith('[') ? 'a list' : 'a map')}, not ${written}.`,
    );
  }

  private value(field: Field, shape: string): Value | undefined {
    const { node } = field;
    if (!node || !field.present) return this.nothing(field, shape);
    if (node.type === 'scalar') return this.scalar(field, node, shape);
    const type = shape.startsWith('[') ? undefined : this.sdk.type(shape);
    const fits = node.type === 'list' ? shape.startsWith('[') : type !== undefined || shape.startsWith('{');
    if (!fits && shape !== ANY) return this.wrongType(field, shape);
    const { children } = field;
    const members = this.members(children, (child) => (type ? this.shapeIn(type, child) : elementOf(shape)));
    const heldOnlyOmitted = children.length > 0 && children.every(({ entry, node }) => this.omitted.has(entry ?? node));
    return heldOnlyOmitted ? undefined : { kind: node.type, element: 'any', members };
  }

  /** Pulumi drops every null on its way to the provider. */
  private nothing(field: Field, shape: string): Value | undefined {
    const { reporter, patch } = this.context;
    if (typeof field.key === 'number') return this.stop(field, 'is null, which Pulumi cannot carry in a list.');
    const isEmptyText =
      !patch && shape === 'string' && /^(?:data|stringData|labels|annotations)$/.test(field.parent?.name ?? '');
    if (isEmptyText) return scalar('');
    if ((shape === ANY || patch) && field.name !== 'creationTimestamp')
      reporter.say('warning', field.keySpan, `${pathOf(field)} is null and is left out: Pulumi cannot send a null.`);
    return undefined;
  }

  /** A generator's file may be missing, such as one that Git ignores. */
  private unfollowed(field: Field): Value | undefined {
    const root = field.parent?.parent;
    const isFromFile = /\bconfigMapGenerator\[\d+\]\.files\[/.test(field.node?.origin?.path ?? '');
    const name = isFromFile ? root?.at('metadata.name').string : undefined;
    if (name !== undefined && this.context.config) return this.context.config.ofUnreadFile(name, field.name);
    return this.stop(
      field,
      'comes from a step of the kustomization that Kubestow cannot follow. Convert the output of kustomize build.',
    );
  }

  private scalar(field: Field, node: ScalarNode, shape: string): Value | undefined {
    const { value, source, placeholder } = node;
    const { reporter, config } = this.context;
    const type = CONFIG_TYPES.get(shape);
    const configured = type || shape === ANY ? config?.standingFor(node, type) : undefined;
    if (configured) return configured;
    if (LONE_SURROGATE.test(source))
      return this.stop(field, 'holds half of a surrogate pair, which is not valid Unicode.');
    if (placeholder) {
      if (!/\$|\{\{/.test(source)) return this.unfollowed(field);
      // Scripts and settings have variables of their own, which the object passes on to them.
      const mayBeMeant = ['string', ANY].includes(shape) && !NAMING.test(field.path) && !QUANTITY.test(field.path);
      if (!mayBeMeant)
        return this.stop(
          field,
          `is ${quoted(source)}, which awaits substitution, so this is a template. ${RENDER_FIRST}`,
        );
      reporter.say('note', field.span, 'This value holds a variable or an action, which is carried over as it stands.');
    }
    if (
      typeof value === 'number' &&
      shape !== 'string' &&
      (!Number.isFinite(value) || Math.abs(value) > Number.MAX_SAFE_INTEGER)
    )
      return this.stop(field, `is ${source}, and Pulumi carries numbers of at most 53 bits.`);
    if (shape === 'string' && typeof value !== 'string') {
      if (QUANTITY.test(field.path)) return scalar(field.quantityText ?? source);
      reporter.say('warning', field.span, `${pathOf(field)} must be a string, so the ${typeof value} becomes one.`);
      return scalar(source);
    }
    const written = Number.isInteger(value) ? 'integer' : typeof value;
    const fits =
      shape === ANY ||
      shape === written ||
      (shape === 'int-or-string' && (written === 'integer' || written === 'string'));
    return fits && value !== null ? scalar(value) : this.wrongType(field, shape);
  }
}
