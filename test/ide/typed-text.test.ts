import assert from 'node:assert/strict';
import { test } from 'node:test';
import { complete, HELP_PROVIDERS } from '../../server/src/service';
import { applyTextEdits, open } from '../support/fixtures';
import { sc } from '../support/storage';
import { ATTACHMENT, CLAIM } from './support';

const OPTIONS = { providers: HELP_PROVIDERS, storageOnly: false, snippets: true, offersWords: true };

function listAt(text) {
  const { file, position } = open(text, { files: { 'class.yaml': sc('standard-rwo') } });
  return complete(file, position, OPTIONS);
}

for (const line of [
  'storageClassName: standard$0',
  'storageClassName: "standard$0"',
  'storageClassName: standard-rwo$0',
  'resources: {requests: {storage: 10G$0}}',
  'resources: {requests: {storage: 10$0}}',
]) {
  test(`the first item at ${line} changes nothing`, () => {
    const text = `${CLAIM}spec:\n  ${line}`;
    const { isIncomplete, items } = listAt(text);
    const [first] = items;
    assert.deepEqual([isIncomplete, first.preselect, Number(first.sortText)], [true, true, 0]);
    assert.equal(applyTextEdits(text.replace('$0', ''), [first.textEdit]), text.replace('$0', ''));
  });
}

test('a list of keys or of fixed values is complete, so that the editor filters it without waiting', () => {
  for (const line of ['acc$0', 'volumeMode: Bl$0']) {
    const { isIncomplete, items } = listAt(`${CLAIM}spec:\n  ${line}`);
    assert.deepEqual([isIncomplete, items.length > 0], [false, true]);
  }
});

test("free text gets one hidden item, which keeps the file's words away", () => {
  for (const message of ['failed to attach$0', 'rpc error: failed to attach$0', '>\n      failed to attach$0']) {
    const { items } = listAt(`${ATTACHMENT}status:\n  attachError:\n    message: ${message}`);
    assert.deepEqual(
      items.map(({ label, filterText }) => [label, filterText]),
      [['attach', ' ']],
    );
  }
});

test('other YAML keeps its words', () => assert.deepEqual(listAt('name: build\nrun: bui$0').items, []));
