// Compares our reading of YAML with the real kubectl's: what it refuses, and what each scalar and key becomes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { parse } from 'yaml';
import { clusterTools, startCluster } from '../../scripts/lib/cluster.mjs';
import { SourceFile } from '../../server/src/model/source-file';
import { toJson } from '../../server/src/syntax/nodes';
import { diagnose } from '../support/fixtures';
import { claim } from '../support/manifests';
import { SEED, seededRandom } from '../support/random';

const CASES = Number(process.env.KUBESTOW_CASES ?? 1500);
const random = seededRandom();
const pick = (items) => items[Math.floor(random() * items.length)];

const SCALAR_PARTS = [
  '0',
  '1',
  '7',
  '8',
  '9',
  '00',
  '12',
  '.',
  '.',
  '_',
  '-',
  '+',
  'e',
  'E',
  'x',
  'o',
  'b',
  'F',
  ':',
  '0x',
  '0o',
  '0b',
  '9223372036854775807',
  '1e308',
  'y',
  'Y',
  'es',
  'ES',
  'n',
  'N',
  'O',
  'ff',
  'true',
  'True',
  'null',
  '~',
  '.inf',
  '.NaN',
  '2024-05-01',
  'é',
  '=',
  '<<',
];
const scalar = () => Array.from({ length: pick([1, 1, 2, 2, 3, 4]) }, () => pick(SCALAR_PARTS)).join('');

const LAYOUTS = [
  'mountOptions: [\na,\nb\n]',
  'mountOptions: [a, # note\nb]',
  'parameters: {\na: b,\n}',
  'parameters:\n  a: "one\ntwo"',
  "parameters:\n  a: 'one\n\ntwo'",
  'parameters:\n  a: "b"#note',
  'mountOptions: [a]#note',
  'mountOptions: [a,,b]',
  'mountOptions: [a:b, c]',
  'parameters: {a:b}',
  'parameters: {"a":"b"}',
  'parameters:\n  a: |\n   b\n  c: >-\n    d\n\n    e',
  'parameters:\n  a: |2\n     b',
  'parameters:\n  ? a\n  : b',
  'parameters:\n  a: b\n   c',
  'parameters:\n  a: b\n c: d',
  'parameters:\n  a:\tb',
  'parameters:\n  a: b\t# note',
  'parameters:\n\ta: b',
  'parameters:\n  \ta: b',
  'parameters:\n  a: b\n\t\n  c: d',
  'parameters:\n  a: b\n\t# note',
  'mountOptions:\n-\ta',
  'mountOptions: [\n\ta]',
  'parameters:\n  a: "\\/\\e\\x41\\u00e9\\ "',
  'parameters:\n  a: "\\ud83d"',
  'parameters:\n  a: "\\\'"',
  'parameters:\n  a: "\\e\\x41\\ "',
  'parameters:\n  a: |\n    b\n    \tc',
  'parameters:\n  a: "b\n\tc"',
  'parameters:\n  a: `b`',
  'parameters:\n  a: %b',
  'parameters:\n  a: - b',
  'parameters:\n  a: -b',
  'parameters:\n  a: ?b',
  'parameters:\n  a: :b',
  'parameters:\n  a: b:',
  'parameters:\n  a: *',
  'parameters:\n  a: &x b\n  c: *x',
  'parameters: &m\n  a: b\n  <<: {a: c}',
  'parameters:\n  <<: [{a: b}, {a: c}]\n  <<: {d: e}',
  'parameters:\n  a: !!str 5\n  b: !other 6',
  'parameters:\n  a: ! 5',
  'parameters: !!map\n  a: b',
  'parameters:\n  a: b\u00a0',
  'parameters:\n\u00a0\u00a0a: b',
  'parameters:\n  a: b\u001b',
  'mountOptions:\n- a\n -  b',
  'mountOptions:\n  - a\n- b',
  'parameters: {a: https://b/c?d=1}',
  'parameters: {a: "https://b/c?d=1"}',
  'parameters: {a: :b}',
  'parameters: {a:, b: c}',
  'parameters: {a\n  : b}',
  'parameters: {"a\n  b": c}',
  'parameters: {? a\n  : b}',
  'mountOptions: [a, -]',
  'mountOptions: [a\nb, c]',
  'mountOptions: [a # note\n  b]',
  'mountOptions: [a\n\tb]',
  'mountOptions:\n- \ta',
  'parameters: &a.b\n  a: b',
  'parameters: &a-b_c\n  a: b',
  'parameters:\n  a: b\n  \t\n  c: d',
  'parameters:\n  a: b\n    \t\n  c: d',
  'parameters:\n  a: "b"\n    \t\n  c: d',
  'parameters:\n  a:\n   \tb',
  'parameters:\n  a: |\n   \tb',
  'parameters:\n  a: |1\n   \tb',
];

function body(index) {
  if (index < LAYOUTS.length) return LAYOUTS[index];
  return pick([
    () => `parameters:\n  key: ${scalar()}`,
    () => `parameters:\n  ${scalar()}: value`,
    () => `allowVolumeExpansion: ${scalar()}`,
  ])();
}

let cluster;
const folder = mkdtempSync(join(tmpdir(), 'kubestow-kubectl-'));
before(async () => (cluster = await startCluster()));
after(() => {
  cluster?.stop();
  rmSync(folder, { recursive: true });
});

test(`${CASES} scalars, keys and layouts are read as kubectl reads them (seed ${SEED})`, (t) => {
  const texts = Array.from(
    { length: CASES },
    (_, index) =>
      `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: c${index}\nprovisioner: a\n${body(index)}\n`,
  );
  texts.forEach((text, index) => writeFileSync(join(folder, `${index}.yaml`), text));
  const flags = [
    '--kubeconfig',
    cluster.kubeconfig,
    '--cache-dir',
    join(folder, 'cache'),
    '--dry-run=server',
    '--validate=strict',
  ];
  const { stdout } = spawnSync(join(clusterTools(), 'kubectl'), ['create', ...flags, '-f', folder, '-o', 'json'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const stored = new Map(
    stdout
      .split(/^(?=\{)/m)
      .map((json) => JSON.parse(json))
      .map((object) => [object.metadata.name, object]),
  );

  const meaning = ({ parameters, mountOptions, allowVolumeExpansion }) =>
    JSON.stringify([
      Object.entries(parameters ?? {})
        .map(([key, value]) => [key, value ?? ''])
        .sort(),
      mountOptions ?? [],
      allowVolumeExpansion ?? null,
    ]);
  const disagreements = texts.flatMap((text, index) => {
    const theirs = stored.has(`c${index}`) ? meaning(stored.get(`c${index}`)) : 'refused';
    const ours = diagnose(text).some(({ severity }) => severity === 'error')
      ? 'refused'
      : meaning(toJson(new SourceFile(text).objects[0].root.node));
    return ours === theirs
      ? []
      : `${JSON.stringify(text.split('provisioner: a\n')[1])}: kubectl ${theirs}, ours ${ours}`;
  });

  t.diagnostic(`kubectl accepted ${stored.size} of ${CASES}`);
  assert.ok(stored.size > CASES / 5 && stored.size < CASES, 'the cases must fall on both sides');
  assert.equal(disagreements.length, 0, disagreements.join('\n'));
});

const named = (name) =>
  `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: ${name}\nprovisioner: a\n`;
const json = (name) => JSON.stringify(parse(named(name)), undefined, 2);
const SAMPLES = new URL('../data/read/', import.meta.url);

const FILES = [
  ...[
    '---',
    '--- # note',
    '---# note',
    '---\t',
    '---\u00a0',
    '--- a',
    '----',
    '---\r',
    '...',
    '...\n---',
    ' ---',
    '',
  ].map((separator) => `${named('a')}${separator}\n${named('b')}`),
  // Files that were joined with cat keep their byte order marks.
  ...[
    '---\n\uFEFF',
    '---\r\n\uFEFF',
    '--- # note\n\uFEFF# note\n',
    '---\n\uFEFF---\n',
    '---\n\uFEFF\n',
    '---\n\n\uFEFF',
    '---\n---\n\uFEFF',
    '---\n---\n---\n\uFEFF',
    '\uFEFF---\n',
    '\uFEFF',
  ].map((between) => named('a') + between + named('b')),
  `---\n\uFEFF${named('a')}`,
  `\uFEFF${named('a')}---\n\uFEFF${json('b')}`,
  `---# note\n${named('a')}`,
  `--- ${JSON.stringify(parse(named('a')))}\n`,
  `${named('a')}...\n# note\n`,
  `${named('a')}reclaimPolicy: Retain\n${named('b')}`,
  claim() + named('b'),
  named('a') + claim(),
  ...['', '\n', '\n---\n', ',\n'].map((between) => json('a') + between + json('b')),
  `${json('a')}\n${json('b')}\n${json('c')}\n`,
  `${json('a')}\n${named('b')}`,
  `${json('a')}\n---\n${named('b')}`,
  `${named('a')}---\n${json('b')}\n${json('c')}\n`,
  `[${json('a')}]`,
  json('a').replace('"a"\n}', '"a",\n}'),
  json('a').replace('"kind"', '// note\n  "kind"'),
  json('a').replace('"provisioner": "a"', '"provisioner"\n: "a\\/b"'),
  ...readdirSync(SAMPLES)
    .map((name) => readFileSync(new URL(name, SAMPLES), 'utf8'))
    .filter((text) => !/\buid\b/.test(text)),
];

test(`${FILES.length} files are refused, or split into the same objects, as by kubectl`, () => {
  const flags = ['--kubeconfig', cluster.kubeconfig, '--cache-dir', join(folder, 'cache'), '--dry-run=server'];
  const disagreements = FILES.flatMap((input) => {
    const { status, stdout } = spawnSync(
      join(clusterTools(), 'kubectl'),
      ['create', ...flags, '-f', '-', '-o', 'name'],
      {
        input,
        encoding: 'utf8',
      },
    );
    const created = stdout.match(/(?<=^(?:storageclass|persistentvolumeclaim)\S*\/).*/gm) ?? [];
    const sent = new SourceFile(input).objects.filter(
      ({ role, doubts }) => role === 'storage' && !doubts.includes('not-sent'),
    );
    const theirs = status === 0 ? created.join() : 'refused';
    const ours = diagnose(input).some(({ severity }) => severity === 'error')
      ? 'refused'
      : sent.map(({ name }) => name).join();
    return ours === theirs ? [] : `${JSON.stringify(input)}: kubectl ${theirs}, ours ${ours}`;
  });
  assert.equal(disagreements.length, 0, disagreements.join('\n'));
});
