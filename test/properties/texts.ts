// Manifests as they look while somebody types: valid ones, cut, joined and scribbled on.
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'yaml';
import { objects } from '../bench/objects';
import { readJsonLines } from '../support/fixtures';
import { listOf, statefulSet, storageClass } from '../support/manifests';
import { SEED } from '../support/random';

/** KUBESTOW_SEED tries other cases, and KUBESTOW_EFFORT multiplies their number. */
export const holds = (runs, property) =>
  fc.assert(property, { seed: SEED, numRuns: runs * Number(process.env.KUBESTOW_EFFORT ?? 1) });

const recorded = (name) => readJsonLines(new URL(`../data/${name}.jsonl`, import.meta.url));
const verdicts = recorded('apiserver-1.34').filter(({ yaml }) => yaml.length < 2000);
const examples = new URL('../../examples/', import.meta.url);

const WRITTEN = [
  storageClass(
    'parameters:\n  a: |\n    {"b": "c"}\n     # d\n  e: |-\n    f\n  # note\n  "g": \'h\' # note\n  i: {}\nmountOptions: []\n',
  ),
  storageClass('mountOptions: [hard, on, a.b/c-d, Null] # note\nallowedTopologies:\n- [x]\n- values: [y, z]\n'),
  storageClass('parameters: &p\n  a: {{ .Values.a }}\n  {{- if .Values.b }}\n  b: ${B}\n  {{- end }}\n'),
  statefulSet('  - metadata:\n      name: data\n    spec:\n      accessModes:\n      - RWO\n'),
  ...objects(40).slice(-4),
];

/** Anchors, brackets and blocks, as people write them in Helm values. */
export const BY_HAND = fc.constantFrom(
  'name: &a web\nbase: &b\n  x: *a # note\n  y: &c [1, *a]\nuse:\n  <<: *b\n  x: 2\n  z: *b\n',
  'name: &a "web"\nbase: &b-1\n  x: *a\n  y: &c\n  - *a\n  - &d 5\nuse:\n  <<: *b-1\n  x: 2\n  z: *c\nlast: *d\n',
  'a: { drop: ["ALL", b], "c d": {}, e: [], 5: on }\nf:\n  - { g: h/i, j: \'k\' } # note\n  - [1, [2.5, {l: null}]]\n"m": n\n',
  'a: >-\n  one\n  two\n\n  three\nb: >\n  four\n\nc:\n- |\n  five\n\n   six\n- >-\n  seven\n- d: |-\n    eight\n\n\n  e: f\n',
  'a:\n  - # note\n    b: c\n  -\n    - d\n  - &a\n    e: &b |\n      f\n  - *a\n  - *b\n',
);

export const SINGLE = fc.oneof(fc.constantFrom(...verdicts.map(({ yaml }) => yaml)), fc.constantFrom(...WRITTEN));
export const VALID_SINGLE = fc.constantFrom(
  ...verdicts
    .filter(({ accepted, yaml }) => accepted && /^apiVersion(?![^]*\n(---|\.\.\.))/.test(yaml))
    .map(({ yaml }) => yaml),
);

const RELATED = fc.constantFrom(
  ...[...recorded('reports'), ...recorded('binder-1.34').slice(0, 30)].map(({ yaml }) => yaml),
  ...readdirSync(examples)
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => readFileSync(new URL(name, examples), 'utf8')),
);

const ESCAPES = { a: 'b\n"c"\t\\ \u0007/', 'd e': [1, -2, 2.5, 1e21, true, null, {}, []], f: '${G} {{ h }}' };

export const JSON_TEXT = fc
  .tuple(
    fc.oneof(
      fc.constantFrom(...objects(40).slice(-4)).map((text) => parse(text)),
      fc.subarray(Object.entries(ESCAPES)).map(Object.fromEntries),
    ),
    fc.constantFrom(0, 1, 4),
  )
  .map(([value, indent]) => JSON.stringify(value, undefined, indent));

export const FILE = fc.oneof(
  SINGLE,
  RELATED,
  RELATED.map((text) => listOf(text.split(/^---\n/m))),
  fc
    .array(SINGLE, { minLength: 2, maxLength: 4 })
    .chain((texts) =>
      fc.constantFrom(texts.join('---\n'), listOf(texts), texts.join('---\n').replaceAll('\n', '\r\n')),
    ),
);

const SCRIBBLES = [
  '',
  '',
  ' ',
  '  ',
  '\n',
  '\n',
  '\r\n',
  '\r',
  '\t',
  ':',
  ': ',
  '-',
  '- ',
  '\n- ',
  '\n  - ',
  '#',
  ' # ',
  '"',
  "'",
  '[',
  ']',
  '{',
  '}',
  ',',
  '&a ',
  '*a',
  '<<: ',
  '!!str ',
  '|',
  '|-\n',
  '>',
  '?',
  '\n---\n',
  '\n...\n',
  '%',
  '{{',
  '}}',
  '${',
  '\\',
  'x',
  '0',
  'é',
  '😀',
  '\u00a0',
  '\u2028',
  '\ufeff',
  'null',
  '__proto__: ',
  'constructor',
  'items:\n',
  'status:\n',
];

export const EDIT = fc.record({
  at: fc.noBias(fc.nat(100_000)),
  removed: fc.oneof(fc.constant(0), fc.nat(3), fc.nat(60)),
  text: fc.constantFrom(...SCRIBBLES),
});

export function edited(text, { at, removed, text: inserted }) {
  const offset = at % (text.length + 1);
  return text.slice(0, offset) + inserted + text.slice(offset + removed);
}

export const scribbledOn = (texts) =>
  fc
    .tuple(texts, fc.array(EDIT, { maxLength: 3 }), fc.option(fc.noBias(fc.nat(100_000)), { freq: 2 }))
    .map(([text, edits, cut]) => {
      const scribbled = edits.reduce(edited, text);
      return cut !== null && cut % 2 === 0 ? scribbled.slice(0, cut % (scribbled.length + 1)) : scribbled;
    });
