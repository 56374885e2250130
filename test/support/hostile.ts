// Inputs that are meant to break a reader.
import { claim, listOf, storageClass } from './manifests';

const MEGABYTE = 2 ** 20;
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const laughs = lines(40, (level) => `  a${level + 1}: &a${level + 1} [*a${level}, *a${level}, *a${level}]`);

/** Each is past a limit, and gets a finding that matches. */
export const PAST_A_LIMIT = {
  '200,000 open brackets': [
    () => claim({ spec: `  selector: ${'['.repeat(200_000)}\n` }),
    /nested more than 200 levels/,
  ],
  '200,000 open braces': [
    () => claim({ spec: `  selector: ${'{a: '.repeat(200_000)}\n` }),
    /nested more than 200 levels/,
  ],
  '200,000 dashes': [() => storageClass(`mountOptions:\n${'- '.repeat(200_000)}x\n`), /nested more than 200 levels/],
  'nested aliases': [() => storageClass(`parameters:\n  a0: &a0 x\n${laughs}`), /more than 100000 values/],
  'an exponent of 999999999': [() => claim({ size: '"1e999999999"' }), /exponent of 1000/],
  'the same, unquoted': [() => claim({ size: '1e999999999' }), /exponent of 1000/],
  'a size of a million digits': [() => claim({ size: `${'9'.repeat(MEGABYTE)}Gi` }), /limit of 1000 characters/],
  'a document of 9 MiB': [
    () => storageClass(`parameters:\n  a: ${'x'.repeat(9 * MEGABYTE)}\n`),
    /more than 8 Mi characters/,
  ],
  'a document of two million items': [
    () => storageClass(`mountOptions: [${'1, '.repeat(2_000_000)}]\n`),
    /Kubestow's limit/,
  ],
  '50,000 unknown keys': [() => storageClass(lines(50_000, (index) => `key${index}: 1`)), /more than 10000 findings/],
  '50,000 values of the wrong type': [
    () => storageClass(`parameters:\n${lines(50_000, (index) => `  key${index}: 1`)}`),
    /more than 10000 findings/,
  ],
  '50,000 repeated keys': [() => storageClass('reclaimPolicy: Retain\n'.repeat(50_000)), /more than 10000 findings/],
  '50,000 wrong access modes': [
    () => claim({ rest: `status:\n  accessModes:\n${lines(50_000, (index) => `  - mode${index}`)}` }),
    /more than 10000 findings/,
  ],
  '50,000 unknown driver parameters': [
    () =>
      storageClass(`parameters:\n${lines(50_000, (index) => `  key${index}: x`)}`).replace(
        'csi.example.com',
        'ebs.csi.aws.com',
      ),
    /more than 10000 findings/,
  ],
  '20,000 broken objects': [() => listOf(Array(20_000).fill(claim({ size: '25GB' }))), /more than 10000 findings/],
};

const FILLERS = [
  ' ',
  'a',
  '0',
  '-',
  '- ',
  'a ',
  'a:',
  '"',
  "'",
  '\\',
  '{{',
  '${',
  '${a:',
  '#',
  'a.',
  'a/',
  '\t',
  '&a ',
  '*',
  '!',
  '_',
  ', ',
];
const PLACES = {
  'a key': (long) => claim({ spec: `  k${long}x: 1\n` }),
  'a comment': (long) => claim({ spec: `  # kubestow: ${long}\n` }),
  'a name': (long) => claim().replace('name: data', () => `name: a${long}!`),
  'a size': (long) => claim({ size: `1${long}x` }),
  'a class': (long) => claim({ spec: `  storageClassName: ${JSON.stringify(long)}\n` }),
  'a parameter': (long) =>
    storageClass(`parameters:\n  type: ${JSON.stringify(long)}\n  tagSpecification_${long}x: a\n`).replace(
      'csi.example.com',
      'ebs.csi.aws.com',
    ),
  "a driver's message": (long) =>
    claim({
      rest: `status:\n  conditions:\n  - type: NodeResizeError\n    status: "True"\n    message: ${JSON.stringify(long)}\n`,
    }),
  'a bare line': (long) => `${claim()}${long}x\n`,
};

/** A line of a megabyte, of each filler, in each place. */
export function* longLines(length = MEGABYTE) {
  for (const [place, write] of Object.entries(PLACES)) {
    for (const filler of FILLERS)
      yield [`${JSON.stringify(filler)} in ${place}`, write(filler.repeat(length / filler.length))];
  }
}
