import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { parse, stringify } from 'yaml';
import { unreadIn } from '../../server/src/service';
import { toJson } from '../../server/src/syntax/nodes';
import { diagnose, fixed, open } from '../support/fixtures';
import { claim, listOf, storageClass } from '../support/manifests';

const sample = (name) => readFileSync(new URL(`../data/read/${name}`, import.meta.url), 'utf8');
const TEXT_CODES = ['yaml-syntax', 'tab-indentation', 'duplicate-key', 'unread-object'];

function read(text) {
  const { sourceFile } = open(text).file;
  const objects = sourceFile.objects.filter(({ role, chunk }) => role !== 'list' && !chunk.broken);
  return {
    names: objects.map(({ kind, name }) => `${kind} ${name}`),
    whole: objects.filter(({ root }) => !root.partial).map(({ root }) => toJson(root.node)),
    lost: unreadIn(sourceFile).map(({ message }) => message),
  };
}
const textFindings = (text) =>
  diagnose(text)
    .filter(({ code }) => TEXT_CODES.includes(code))
    .map(({ code, severity, range }) => `${range.start.line + 1} ${severity} ${code}`);

const DUMP = sample('bracket-prompt.yaml').replace(/^\[root.*\n?/gm, '');
const { items: ITEMS } = parse(DUMP);
const JSON_DUMP = `${JSON.stringify(parse(DUMP), undefined, 4)}\n`;

describe('a pasted dump', () => {
  const prompts = [
    '[root@master01 ~]# ',
    'me@laptop:~/work$ ',
    '$ ',
    'PS C:\\Users\\me> ',
    '➜  infra git:(main) ✗ ',
    '(⎈|prod:shop) ~ % ',
    '\n~/infra on main: 3s\n❯ ',
    '\x1b[01;32mme@laptop\x1b[00m:~$ ',
  ];
  for (const [format, dump] of Object.entries({ yaml: DUMP, json: JSON_DUMP })) {
    test(`${format}: is read whole behind any prompt, which check still refuses`, () => {
      for (const prompt of prompts) {
        const command = `${prompt}k get pvc,pv -o ${format}\n`;
        for (const text of [command + dump + prompt, dump + prompt, (command + dump).replaceAll('\n', '\r\n')]) {
          const { whole, lost } = read(text);
          assert.deepEqual([whole, lost], [ITEMS, []], prompt);
          assert.match(textFindings(text).join(), /error yaml-syntax/, prompt);
        }
        assert.deepEqual(read(command + dump + command + dump).whole, [...ITEMS, ...ITEMS], prompt);
      }
    });

    test(`${format}: cut anywhere, gives every whole object, changes none, and says so`, () => {
      const starts = [...dump.matchAll(format === 'yaml' ? /^- /gm : /^ {8}\{/gm)].map(({ index }) => index);
      const ends = [...starts.slice(1), dump.search(/^kind|^ {4}\]/m)];
      for (let cut = starts[1] + 3; cut < starts.at(-2); cut += 37) {
        const head = read(dump.slice(0, cut));
        const before = ITEMS.filter((_, index) => ends[index] + 30 < cut);
        assert.deepEqual(head.whole, ITEMS.slice(0, Math.max(before.length, head.whole.length)), `up to ${cut}`);
        assert.match(head.lost.join(), /cut off/, `up to ${cut}`);

        const tail = read(dump.slice(cut));
        const after = ITEMS.filter((_, index) => starts[index] >= cut);
        assert.deepEqual(tail.whole, ITEMS.slice(-Math.max(after.length, tail.whole.length)), `from ${cut}`);
        assert.match(tail.lost.join(), /cut off/, `from ${cut}`);
      }
    });

    test(`${format}: two in a row are both read`, () => {
      const { whole, lost } = read(dump + dump);
      assert.deepEqual([whole, lost], [[...ITEMS, ...ITEMS], []]);
    });
  }

  test('its last object is kept if it has a status, but may lack keys', () => {
    const { names, whole, lost } = read(sample('dump-no-tail.yaml'));
    assert.match(names.at(-1), /^VolumeAttachment/);
    assert.equal(whole.length, names.length - 1);
    assert.match(lost.join(), /may be incomplete/);
    assert.deepEqual(textFindings(sample('dump-no-head.yaml')), ['1 error unread-object']);
  });

  test("kubectl's own errors between dumps count as a loss, and its warnings do not", () => {
    const [refused, warned] = [
      'Error from server (Forbidden): pods is forbidden',
      'Warning: v1beta1 is deprecated',
    ].map((line) => read(`${line}\n${DUMP}`));
    assert.deepEqual([refused.whole, refused.lost.length, warned.whole, warned.lost], [ITEMS, 1, ITEMS, []]);
  });

  test('colour codes are named, and findings still land on their text', () => {
    const [colour, mode] = diagnose(sample('ansi.yaml'));
    assert.match(colour.message, /colour codes/);
    assert.deepEqual([mode.under, mode.range.start.line], ['readWriteOnce', 6]);
    const text = sample('ansi.yaml').replace('readWriteOnce', '\x1b[32m$&\x1b[0m');
    assert.equal(diagnose(text)[1].under, 'readWriteOnce');
    assert.equal(open(text).file.sourceFile.find(text.indexOf('1Gi')).field.string, '1Gi');
  });

  test('a word typed at the margin of a manifest is a syntax error, not a prompt', () => {
    assert.doesNotMatch(diagnose(`${claim()}stat\n`)[0].message, /prompt/);
  });
});

describe('a missing ---', () => {
  test('is one warning where kubectl keeps the last object, with a fix', () => {
    const text = sample('missing-sep-pvc-then-service.yaml');
    assert.deepEqual(textFindings(text), ['11 warning duplicate-key']);
    assert.deepEqual(read(text).names, ['PersistentVolumeClaim g']);
    assert.equal(fixed(text, 'duplicate-key'), text.replace(/(?=apiVersion: v1\nkind: Service)/, '---\n'));
  });
  test('is an error where the mixed keys are refused', () =>
    assert.deepEqual(textFindings(claim() + storageClass()), ['10 error duplicate-key']));
  test('what kubectl drops cannot be an error', () => {
    assert.deepEqual(
      diagnose(sample('two-lists.yaml')).map(({ severity }) => severity),
      ['warning', 'warning'],
    );
    assert.equal(read(sample('two-dumps.yaml')).names.length, sample('two-dumps.yaml').match(/^- /gm).length);
  });
  test('after ... kubectl reads no further', () =>
    assert.deepEqual(textFindings(`${storageClass()}...\n${claim()}`), ['7 warning unread-object']));
  test('is not our subject between other kinds', () =>
    assert.deepEqual(
      diagnose(`${claim()}---\n${'apiVersion: v1\nkind: Service\nmetadata: {name: a}\n'.repeat(2)}`),
      [],
    ));
});

describe('documents are split as kubectl splits them', () => {
  for (const name of ['jq-items.json', 'sep-hash-valid.yaml', 'sep-nbsp-valid.yaml'])
    test(name, () => {
      assert.deepEqual(textFindings(sample(name)), []);
      assert.match(read(sample(name)).names.join(), /PersistentVolumeClaim/);
    });
  test('each object of a JSON stream is checked', () =>
    assert.deepEqual(
      diagnose(sample('json-stream-cm-first.json')).map(({ severity, under }) => [severity, under]),
      [['error', '"readWriteOnce"']],
    ));
});

test('text that names a storage kind but gives no object is a finding, and unread', () => {
  const texts = [
    claim().replaceAll(': ', ':').replaceAll('\n', ' ').replace(/: /g, ':'),
    claim().replace('apiVersion', 'ApiVersion').replace('kind', 'Kind'),
    claim().replace(/^(?=.)/gm, '+'),
    claim().replace(/^(?=.)/gm, '> '),
    claim().replace(/^(?=.)/gm, '12 '),
    claim().replaceAll('\n', ' '),
    stringify([parse(claim())]),
    JSON.stringify({ apiVersion: 'v1', items: [parse(claim())] }),
  ];
  for (const text of texts) assert.deepEqual([textFindings(text).length, read(text).lost.length], [1, 1], text);
  for (const text of [stringify({ extraObjects: [parse(claim())] }), claim().replace(/^(?=.)/gm, '# ')])
    assert.deepEqual([diagnose(text), read(text).lost], [[], []], text);
});

test('a release whose values do not parse is a finding, since they hide its storage', () => {
  const release = (values) =>
    `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  values:\n    ${values}: "a\n`;
  assert.deepEqual([textFindings(release('persistence')).length, textFindings(release('image'))], [1, []]);
});

test('Events, Pods, Nodes and ResourceQuotas are read in any layout', () => {
  for (const [apiVersion, kind] of [
    ['v1', 'Event'],
    ['events.k8s.io/v1', 'Event'],
    ['v1', 'Pod'],
    ['v1', 'Node'],
    ['v1', 'ResourceQuota'],
  ]) {
    const object = { apiVersion, kind, metadata: { name: 'a' } };
    const typed = { apiVersion, kind: `${kind}List`, items: [{ metadata: { name: 'a' } }] };
    const yaml = stringify(object);
    for (const text of [
      yaml,
      `---\n${yaml}`,
      listOf([yaml]),
      JSON.stringify(object),
      stringify(typed),
      JSON.stringify(typed),
    ])
      assert.deepEqual([read(text).names, diagnose(text)], [[`${kind} a`], []], text);
  }
});
