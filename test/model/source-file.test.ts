import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { SourceFile } from '../../server/src/model/source-file';
import { toJson } from '../../server/src/syntax/nodes';
import { parse } from '../../server/src/syntax/parse';
import { Quantity } from '../../server/src/catalog/quantity';
import { diagnose, fixed } from '../support/fixtures';
import { claim, listOf, storageClass } from '../support/manifests';

const read = (text) => JSON.parse(JSON.stringify(toJson(parse(text).root)));

describe("kubectl's reading of YAML", () => {
  test('scalars', () => {
    const expected = {
      on: true,
      N: false,
      yEs: 'yEs',
      '0755': 493,
      '0o17': 15,
      '089': 89,
      '0x1F': 31,
      '1_000': 1000,
      '1e3': 1000,
      '7e999': '7e999',
      '12:30': '12:30',
      '2024-05-01': '2024-05-01',
      '~': null,
      '!Ref 3': '3',
    };
    for (const [text, value] of Object.entries(expected)) assert.deepEqual(read(`a: ${text}`), { a: value }, text);
  });
  test('keys become strings', () =>
    assert.deepEqual(read('{yes: a, 010: b, 1.50: c, 1e7: d}'), { true: 'a', 8: 'b', 1.5: 'c', '1e+07': 'd' }));
  test('a merge overrides earlier keys and yields to later ones', () =>
    assert.deepEqual(read('a: 1\n<<: [{a: 2, b: 2}, {a: 3, c: 3}]\nb: 4'), { a: 2, b: 4, c: 3 }));
  test('brackets and quotes may continue at any indentation', () =>
    assert.deepEqual(read('a:\n  b: [\n1, # one\n2]\n  c: "x\ny"\n'), { a: { b: [1, 2], c: 'x y' } }));
  test('but not in a key', () => assert.equal(parse('a:\n  "b\nc": d\n').broken, true));
  test('a tab is refused where kubectl refuses it', () => {
    assert.deepEqual(
      ['a:\n-\tb', 'a: b\n\t\nc: d', 'a:\tb', 'a: [\n\tb]'].map((text) => parse(text).problems[0]?.kind),
      ['tab', 'tab', undefined, undefined],
    );
  });
  test('__proto__ is an ordinary key', () =>
    assert.deepEqual(Object.keys(toJson(parse('__proto__: {a: 1}').root)), ['__proto__']));
});

describe('quantities', () => {
  const bytes = (text) => Quantity.parse(text).bytes;
  test('are exact', () => {
    assert.deepEqual(['10Gi', '0.1Gi', '500m', '7Ei', '9007199254740993', '1e-10', 'Gi'].map(bytes), [
      '10,737,418,240',
      '107,374,182.4',
      '0.5',
      '8,070,450,532,247,928,832',
      '9,007,199,254,740,993',
      '0.000000001',
      '0',
    ]);
  });
  test('compare by value', () => {
    const compare = ([a, b]) => Quantity.parse(a).compare(Quantity.parse(b));
    assert.deepEqual(
      [
        ['10G', '10Gi'],
        ['1024Mi', '1Gi'],
        ['9007199254740993', '9007199254740992'],
      ].map(compare),
      [-1, 0, 1],
    );
  });
  test('an unquoted integer keeps its digits', () => {
    assert.equal(
      new SourceFile(claim({ size: '9007199254740993' })).objects[0].root.at('spec.resources.requests.storage').quantity
        .bytes,
      '9,007,199,254,740,993',
    );
  });
});

describe('re-parsing', () => {
  const documents = ['1Gi', '2Gi', '3Gi'].map((size) => claim({ size }));
  for (const [name, text] of [
    ['documents', documents.join('---\n')],
    ['list items', listOf(documents)],
  ]) {
    test(`an edit parses only the one of the ${name} that it touches`, () => {
      const earlier = new SourceFile(text);
      const before = earlier.chunks;
      const sourceFile = earlier.withText(text.replace('2Gi', '2000Gi'));
      assert.equal(earlier.find(text.indexOf('3Gi')).field.string, '3Gi');
      assert.deepEqual(
        sourceFile.chunks.filter((chunk) => !before.includes(chunk)).map((chunk) => chunk.text.includes('2000Gi')),
        [true],
      );
      assert.equal(sourceFile.find(sourceFile.text.indexOf('3Gi')).field.string, '3Gi');
    });
  }
  test('a long List in JSON, indented or on one line, is read item by item, to the same result', () => {
    const list = {
      apiVersion: 'v1',
      items: Array.from({ length: 300 }, (_, index) => read(claim({ size: index === 200 ? '25GB' : '1Gi' }))),
      kind: 'List',
    };
    for (const text of [
      JSON.stringify(list, undefined, 4),
      JSON.stringify({ metadata: { resourceVersion: '1' }, ...list }).padEnd(70_000),
      JSON.stringify(list, undefined, 2).replaceAll('\n', '\r\n'),
    ]) {
      const sourceFile = new SourceFile(text);
      assert.equal(sourceFile.chunks.length, 301);
      assert.deepEqual(
        sourceFile.objects.slice(1).map(({ root }) => toJson(root.node)),
        list.items,
      );
      assert.deepEqual(
        diagnose(text).map(({ under }) => under),
        ['"25GB"'],
      );
      assert.equal(fixed(text, 'invalid-quantity', /25Gi/), text.replace('25GB', '25Gi'));
    }
  });
  test('text with no storage in it is never parsed', () => {
    const other = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n';
    assert.equal(new SourceFile(other).chunks.length, 0);
    assert.deepEqual(
      new SourceFile(`${other}---\n${storageClass()}`).chunks.map((chunk) => chunk.objects[0].kind),
      ['StorageClass'],
    );
  });
  test('nor is a document of another kind that only speaks of storage', () => {
    const kindsRead = (text) => new SourceFile(text).objects.map(({ kind }) => kind);
    const definition =
      'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  accessModes: {}\n';
    const role =
      'apiVersion: rbac.authorization.k8s.io/v1\r\nkind: ClusterRole\r\nrules:\r\n- apiGroups: [storage.k8s.io]\r\n';
    const kept = `apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n${claim().replace(/^(?=.)/gm, '    ')}`;
    assert.deepEqual(kindsRead([definition, role, kept, claim()].join('---\n')), ['PersistentVolumeClaim']);
    assert.deepEqual(kindsRead(definition + claim()), ['PersistentVolumeClaim'], 'a missing --- is still seen');
    assert.deepEqual(kindsRead(claim().replace('VolumeClaim', '')), ['Persistent'], 'so is a kind being typed');
  });
  test('a list whose items share an anchor is parsed whole', () => {
    const sourceFile = new SourceFile(listOf([claim({ size: '&size 1Gi' }), claim({ size: '*size' })]));
    assert.equal(sourceFile.objects.at(-1).root.at('spec.resources.requests.storage').string, '1Gi');
  });
});

test("an item's flow map may go on at the margin, as kubectl allows", () => {
  const { chunks, objects } = new SourceFile(
    'apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: PersistentVolumeClaim\n  metadata: {name: a,\nnamespace: b}\n',
  );
  assert.deepEqual([chunks.flatMap(({ problems }) => problems), objects.at(-1).namespace], [[], 'b']);
});

test('a line of a List that starts with an invisible mark is at the margin, as it is for kubectl', () => {
  const { objects } = new SourceFile(listOf([`${claim()}status: {}\n`]).replace('\n  status', '\n\ufeff  status'));
  assert.deepEqual(
    objects.map(({ root }) => root.entries.length),
    [5, 4],
  );
});

describe('a quote or bracket that runs into a line that starts like an item', () => {
  const noted = (note) => claim({ metadata: `  annotations:\n    note: ${note}\n` });
  const list = (note) => listOf([claim(), noted('NOTE'), claim({ size: '"25GB"' })]).replace('NOTE', note);
  const codes = (text) =>
    diagnose(text)
      .map(({ code }) => code)
      .filter((code) => code !== 'duplicate-object');

  test('is one value if it closes, as kubectl reads it', () => {
    for (const [note, value] of [
      ['"a\n- b\n- c"', 'a - b - c'],
      ["'a\n- b' # c", 'a - b'],
      ['"a\n- b\nkind: c"', 'a - b kind: c'],
    ]) {
      const { objects } = new SourceFile(list(note));
      assert.deepEqual([objects.length, objects[2].root.at('metadata.annotations.note').string], [4, value]);
      assert.deepEqual(codes(list(note)), ['invalid-quantity']);
    }
  });
  test('spoils only its own item if it does not', () => {
    for (const note of ['"a', "'a", '[a', '{a: b']) {
      assert.deepEqual(
        new SourceFile(list(note)).chunks.map(({ broken }) => broken),
        [false, false, true, false],
      );
      assert.deepEqual(codes(list(note)), ['yaml-syntax', 'invalid-quantity']);
    }
  });
});
