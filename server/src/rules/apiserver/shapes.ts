// Unknown keys and wrong types, found by the generated validators.
import { isPatch } from '../../model/certainty';
import { nearest } from '../../text/spelling';
import type { Shape } from '../../catalog/structure';
import { validators } from '../../generated/validators';
import { replaceValue, setValue } from '../../model/edits';
import { fieldAtPointer, type Field } from '../../model/field';
import { LIMITS } from '../../text/limits';
import { toJson, type ChunkText, type ScalarNode } from '../../syntax/nodes';
import { isMergeDirective, type KubeObject } from '../../model/objects';
import { readPlain } from '../../syntax/scalars';
import type { Check, Fix, FindingInput, Rule } from '../rule';
import { lineStartAt } from '../../text/strings';
import { quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import { describeOverindented, describeStrayKey, unknownField } from './stray-keys';

export const wrongType: Rule = {
  code: 'wrong-type',
  severity: 'error',
  summary: 'A value has the wrong type.',
  description:
    'kubectl reads unquoted `yes`, `no`, `on`, `off`, `y` and `n` as booleans, and `0755` or `1e3` as numbers. Labels, annotations and parameters take only strings, so such values need quotes.',
};

const EXPECTED: Readonly<Record<Shape['kind'], string>> = {
  string: 'a string',
  boolean: 'true or false',
  int32: 'a whole number',
  int64: 'a whole number',
  quantity: 'a quantity such as 10Gi',
  time: 'a time such as "2025-01-31T09:00:00Z"',
  json: 'any value',
  list: 'a list',
  map: 'a map',
  object: 'a map',
};

/** The items of a list whose dashes lack their space, so that YAML reads them as one string. */
function dashedItems(chunk: ChunkText, { node, entry }: Field): string[] | undefined {
  if (node?.type !== 'scalar' || node.style !== 'plain' || !entry) return undefined;
  const { text } = node.origin?.chunk ?? chunk;
  const lines = text.slice(node.start, node.end).split(/\s*\n\s*/);
  const isList = lineStartAt(text, node.start) > entry.start && lines.every((line) => /^-[^-]/.test(line));
  return isList ? lines.map((line) => line.slice(1).trim()) : undefined;
}

function scalarFix({ chunk }: KubeObject, field: Field, { source, value }: ScalarNode): Fix[] {
  const kind = field.shape?.kind;
  if (kind === 'string') {
    const text = nearest(source, field.spec?.values?.map((known) => known.value) ?? []) ?? source;
    return [
      {
        title: `Quote as ${quoted(text)}`,
        edits: replaceValue(chunk, field, text),
        safe: text.toLowerCase() === source.toLowerCase(),
      },
    ];
  }
  if (kind === 'list' && typeof value === 'string') {
    if (field.shape?.kind !== 'list' || field.shape.element.kind !== 'string') return [];
    const dashed = dashedItems(chunk, field);
    if (dashed)
      return [{ title: 'Put a space after each dash', edits: setValue(chunk, field, dashed), preferred: true }];
    const isOneItem = /^[^\s,-][^\s,]*$/.test(value);
    // Words may be one item or several, and only their author knows.
    if (!isOneItem && /[^,\s]\s/.test(value)) return [];
    return [{ title: 'Make it a list', edits: replaceValue(chunk, field, value.split(/,\s*/)), safe: isOneItem }];
  }
  const unquoted = readPlain(source);
  const fits =
    kind === 'boolean'
      ? typeof unquoted === 'boolean'
      : (kind === 'int32' || kind === 'int64') && /^-?(?:0|[1-9]\d{0,14})$/.test(source);
  return fits && unquoted !== null
    ? [
        {
          title: `Change to ${String(unquoted)}, without quotes`,
          edits: replaceValue(chunk, field, unquoted),
          safe: true,
        },
      ]
    : [];
}

function describeWrongType(object: KubeObject, field: Field): FindingInput {
  const { node, shape } = field;
  const requirement = `${labelOf(field)} must be ${EXPECTED[shape?.kind ?? 'json']}`;
  if (node?.type !== 'scalar') return { at: field, message: `${requirement}, and this is a ${node?.type ?? 'value'}.` };
  const written =
    typeof node.value === 'string'
      ? `${quoted(node.source)} is a string`
      : `kubectl reads ${node.source.slice(0, 80)} as ${typeof node.value === 'boolean' ? 'a boolean' : 'a number'}`;
  const lacksSpace = (shape?.kind === 'map' || shape?.kind === 'object') && /^[\w./-]+:\S/.test(node.source);
  let advice = shape?.kind === 'string' ? ' Put it in quotes.' : '';
  if (lacksSpace) advice = ' A key needs a space after its colon.';
  if (shape?.kind === 'list' && dashedItems(object.chunk, field)) advice = ' An item needs a space after its dash.';
  return {
    at: field,
    message: `${requirement}, and ${written}.${advice}`,
    fixes: () => scalarFix(object, field, node),
  };
}

export const shapes: Check = {
  rules: [unknownField, wrongType],
  run(object, { release, report }) {
    const { root } = object;
    // A plain List may hold anything, so its envelope is not our subject.
    if (!root.node || root.shape?.kind !== 'object' || object.kind === 'List') return;
    const validate = validators[root.shape.type.name];
    if (!validate) throw new Error(`no validator was generated for ${root.shape.type.name}`);
    if (validate(toJson(root.node))) return;

    let reported = 0;
    for (const { instancePath, keyword, params } of validate.errors ?? []) {
      const field = fieldAtPointer(root, instancePath);
      const stray = keyword === 'type' ? undefined : field.get(String(params.additionalProperty));
      if (stray ? stray.entry?.placeholder || (isPatch(object) && isMergeDirective(stray.name)) : field.isPlaceholder)
        continue;
      const overindented = stray ? undefined : describeOverindented(object, field, release);
      // kubectl sends only a list's items, so the server never sees its envelope.
      if (stray)
        report(unknownField, {
          ...describeStrayKey(object, stray, release),
          severity: object.role === 'list' ? 'warning' : undefined,
        });
      else if (overindented) report(unknownField, overindented);
      else report(wrongType, describeWrongType(object, field));
      if (++reported > LIMITS.findingsPerFile) return;
    }
  },
};
