// Manifests whose strings, keys, names and comments are hard on some language. The seed is fixed.
import fc from 'fast-check';

const PIECES = [
  ...[
    '"',
    "'",
    '`',
    '\\',
    '\\u',
    '\\u000a',
    '\\n',
    '"""',
    '$',
    '$$',
    '${pvc.name}',
    '${HOME}',
    '$USER',
    '{{ .Name }}',
    '{',
    '}',
    '%s',
    '@',
  ],
  ...[
    '*/',
    '/*',
    '//',
    '#',
    ' #',
    ': ',
    '- ',
    '&a',
    '*a',
    '!',
    '|',
    '>',
    '?',
    ',',
    '[',
    ']',
    '<<',
    '~',
    '=',
    'fn::join',
    'Fn::Split',
  ],
  ...[
    '\n',
    '\r\n',
    '\t',
    '\f',
    '\v',
    '\0',
    '\x1b',
    '\x7f',
    '\x85',
    '\xa0',
    '\u2028',
    '\u2029',
    '\ufeff',
    '\u202e',
    '\uffff',
    ' ',
    '  ',
  ],
  ...[
    'é',
    'e\u0301',
    '日本語',
    '😀',
    '\u{10ffff}',
    'yes',
    'No',
    'null',
    'true',
    '0770',
    '1e3',
    '0x1F',
    '1_000',
    '12:30',
    '2001-01-01',
    '.5',
    '.inf',
  ],
  ...[
    'a',
    'key',
    'camelCase',
    'snake_case',
    'example.com/some-rather-long-key-for-alignment',
    'constructor',
    'class',
    'x'.repeat(70),
  ],
];
const COMMENTS = [
  '*/ /*',
  'C:\\users\\u000a \\\\u',
  '@ts-expect-error',
  '+build x',
  'type: int',
  'fmt: off',
  'a\u2028b',
  'ends in \\',
  '日本語 😀',
  '',
  '#',
  '$x ${y}',
];
const NAMES = [
  'default',
  'class',
  'func',
  'val',
  'ctx',
  'err',
  'pulumi',
  'k8s',
  'storage',
  'storage-class',
  'csi',
  '0',
  '10.0.0.7',
  'a-b',
  'a.b',
  'ab',
  'A_B',
  'x'.repeat(253),
  '日本',
  'a/b',
  'a::b',
];

const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(''));
const comment = fc.option(fc.constantFrom(...COMMENTS, 'plain words', 'plain words '.repeat(9)), { freq: 2 });
const entry = fc.record({ key: text.filter((key) => key !== ''), value: text, above: comment, beside: comment });

// JSON is YAML, once what YAML cannot show is escaped.
const quote = (string) =>
  JSON.stringify(string).replace(
    /[\x7f-\xa0\u2028\u2029\ufeff\uffff]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function lines(entries, indent, spell) {
  return entries.flatMap(({ above, beside, ...rest }) => [
    ...(above === null ? [] : [`${indent}# ${above}`]),
    `${indent}${spell(rest)}${beside === null ? '' : ` # ${beside}`}`,
  ]);
}
const map = (entries, indent) => lines(entries, indent, ({ key, value }) => `${quote(key)}: ${quote(value)}`);
const list = (entries, indent) => lines(entries, indent, ({ value }) => `- ${quote(value)}`);

const storageClass = (name, body) =>
  [
    'apiVersion: storage.k8s.io/v1',
    'kind: StorageClass',
    `metadata: {name: ${quote(name)}}`,
    'provisioner: p',
    ...body,
  ].join('\n');
const snapshotClass = (name, body) =>
  [
    'apiVersion: snapshot.storage.k8s.io/v1',
    'kind: VolumeSnapshotClass',
    `metadata: {name: ${name}}`,
    'driver: d',
    'deletionPolicy: Delete',
    ...body,
  ].join('\n');

export function awkwardManifests() {
  const samples = fc.sample(
    fc.uniqueArray(entry, { selector: ({ key }) => key, minLength: 1, maxLength: 14, size: 'max' }),
    { seed: 4, numRuns: 40 },
  );
  const alone = PIECES.map((piece) => ({ key: piece, value: piece, above: null, beside: null }));
  return [
    ...[alone, ...samples].map((entries, index) =>
      index % 4 === 3
        ? snapshotClass(`seeded-${index}`, ['parameters:', ...map(entries, '  ')])
        : storageClass(`seeded-${index}`, [
            'parameters:',
            ...map(entries, '  '),
            'mountOptions:',
            ...list(entries, '  '),
          ]),
    ),
    ...NAMES.map((name) => storageClass(name, [])),
    storageClass('function', ['parameters: {"fn::join": x}']),
    storageClass('empty', [
      'parameters: {}',
      'mountOptions: []',
      'allowedTopologies: []',
      'allowVolumeExpansion: false',
    ]),
    snapshotClass('empty', ['parameters: {}']),
    storageClass('long', [`parameters: {text: ${quote('é😀x'.repeat(30_000))}, ? ${'k'.repeat(1100)} : v}`]),
    // Only an untyped resource can hold these.
    'apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: no-lun, labels: {}}\nspec: {iscsi: {iqn: i, targetPortal: t, portals: []}, accessModes: [ReadWriteOnce]}',
    'apiVersion: storage.k8s.io/v1\nkind: CSIDriver\nmetadata: {name: wide}\nspec: {tokenRequests: [{audience: "", expirationSeconds: 4294967296}]}',
  ];
}
