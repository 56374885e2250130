import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseAllDocuments } from 'yaml';
import { withLineFeeds } from '../../server/src/text/lines';
import { SourceFile } from '../../server/src/model/source-file';
import { toJson } from '../../server/src/syntax/nodes';
import { parseInFull } from '../../server/src/syntax/parse';
import { fastParse } from '../../server/src/syntax/fast-parse';
import { splitDocuments } from '../../server/src/syntax/split';
import { Chunk } from '../../server/src/model/chunk';
import { listOf } from '../support/manifests';
import { BY_HAND, EDIT, edited, FILE, holds, JSON_TEXT, scribbledOn, SINGLE, VALID_SINGLE } from './texts';

test('the short cut gives what the library gives, or gives up', () => {
  let taken = 0;
  const texts = fc.oneof(
    SINGLE,
    BY_HAND,
    JSON_TEXT,
    fc.oneof(SINGLE, BY_HAND, JSON_TEXT).map((text) => text.replaceAll('\n', '\r\n')),
    SINGLE.map((text) => listOf([text])),
  );
  holds(
    4000,
    fc.property(scribbledOn(texts), (text) => {
      const quick = fastParse(text);
      if (!quick) return;
      taken++;
      assert.deepEqual({ ...quick, problems: [], broken: false }, parseInFull(text));
    }),
  );
  assert.ok(taken > 500, `it took only ${taken}`);
});

test('the short cut takes JSON as kubectl and jq print it', () => {
  const value = { kind: 'StorageClass', metadata: { annotations: { 'a/b': '{"c":1}\n' } }, mountOptions: [] };
  for (const indent of [0, 4]) assert.deepEqual(toJson(fastParse(JSON.stringify(value, null, indent)).root), value);
});

test('splitting into documents agrees with parsing the whole', () => {
  const contents = (text) =>
    parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false }).filter(
      (document) => document.contents?.range[1] > document.contents?.range[0],
    );
  holds(
    500,
    fc.property(FILE, fc.array(EDIT, { maxLength: 2 }), (file, edits) => {
      const text = edits.reduce(edited, file);
      const whole = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false });
      fc.pre(!whole.some((document) => document.errors.length > 0) && !/\r(?!\n)|.\ufeff/s.test(text));
      // At such lines kubectl splits otherwise than the standard does.
      fc.pre(!/^(?:\.\.\.|---(?![ \r\n]|$))/m.test(text));
      const extent = (document, offset) =>
        text.slice(offset + document.contents.range[0], offset + document.contents.range[1]).trim();
      const pieces = splitDocuments(text).flatMap(({ start, end }) =>
        contents(text.slice(start, end)).map((document) => extent(document, start)),
      );
      assert.deepEqual(
        pieces,
        contents(text).map((document) => extent(document, 0)),
      );
    }),
  );
});

test('splitting a List into items agrees with parsing it whole', () => {
  const summary = (objects) =>
    objects.filter(({ role }) => role !== 'list').map(({ kind, root }) => [kind, toJson(root.node)]);
  const lists = fc
    .tuple(fc.array(VALID_SINGLE, { minLength: 1, maxLength: 4 }), fc.boolean())
    .map(([items, indented]) => {
      const list = listOf(items);
      return indented ? list.replace(/(?<=items:\n)[^]*(?=\nkind: List)/, (body) => body.replace(/^/gm, '  ')) : list;
    });
  // Random edits seldom open a quote or bracket in one item and close it in another.
  const runOn = fc.tuple(
    fc.noBias(fc.nat(1000)),
    fc.constantFrom('""', "''", '[]'),
    fc.constantFrom('- b', '  - b', '- b\n# c\n- d', '- b\nkind: c'),
  );
  const withRunOn = (list, [at, [open, close], rest]) => {
    const { index } = [...list.matchAll(/(?<=\w: )\w.*/g)].at(at % list.match(/\w: \w.*/g).length);
    return `${list.slice(0, index)}${open}a\n${rest}${close}${list.slice(list.indexOf('\n', index))}`;
  };
  holds(
    800,
    fc.property(lists, fc.array(runOn, { maxLength: 1 }), fc.array(EDIT, { maxLength: 2 }), (list, runOns, edits) => {
      const text = withLineFeeds(edits.reduce(edited, runOns.reduce(withRunOn, list)));
      const whole = new Chunk(text);
      fc.pre(!/^\.\.\./m.test(text) && whole.objects[0]?.role === 'list' && whole.problems.length === 0);
      fc.pre(!whole.broken && !whole.template && splitDocuments(text).length === 1 && !text.startsWith('\ufeff'));
      assert.deepEqual(summary(new SourceFile(text, { everything: true }).objects), summary(whole.objects));
    }),
  );
});
