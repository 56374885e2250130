import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SourceFile, suppressionFixes } from '../../server/src/service';

const commentsFor = (text, line) =>
  suppressionFixes(new SourceFile(text), 'tiny-size', line).map(({ edits }) => edits[0].newText);

for (const [name, end] of Object.entries({ LF: '\n', CRLF: '\r\n' }))
  test(`a comment ends in ${name} as its neighbours do, also above a last line with no end`, () => {
    assert.deepEqual(commentsFor(['a:', '  b: c', '  d: e'].join(end), 2), [
      `  # kubestow: disable-next-line tiny-size${end}`,
      `# kubestow: disable-file tiny-size${end}`,
    ]);
  });

test('JSON gets no comment, however far down it starts', () => {
  for (const blank of [0, 1022, 1023, 1024, 5000])
    assert.deepEqual(commentsFor(`${'\n'.repeat(blank)}{"a": 1}`, blank), []);
});
