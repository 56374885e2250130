// An open document is not copied at each keystroke, and must still be the text that the editor has.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { OpenDocument } from '../../server/src/lsp/files/open-document';
import { Lines, SourceFile } from '../../server/src/service';
import { objects } from '../bench/objects';
import { listOf } from '../support/manifests';
import { EDIT, holds } from './texts';

// Long enough for two edits to lie further apart than one replaced stretch may be.
const LIST = listOf(objects(100));
const TEXT = fc.constantFrom(LIST, LIST.replaceAll('\n', '\r\n'), '', 'a\n', '\ufeffa: b\nc: d', 'a\rb\r\nc');
/** As in typing, most edits are near the one before. */
const EDITS = fc.array(fc.tuple(EDIT, fc.option(fc.integer({ min: -30, max: 30 }), { freq: 4 })), {
  minLength: 1,
  maxLength: 12,
  size: 'max',
});

function* typing(text, edits) {
  const theirs = TextDocument.create('', '', 0, text);
  const ours = new OpenDocument('', '', 0, text);
  let offset = text.length >> 1;
  yield { lines: ours.lines, text };
  for (const [{ at, removed, text: inserted }, step] of edits) {
    offset = step === null ? at % (theirs.getText().length + 1) : Math.max(0, offset + step);
    // The library's own line table goes wrong when an edit joins a carriage return to a line feed.
    const current = TextDocument.create('', '', 0, theirs.getText());
    const change = {
      range: { start: current.positionAt(offset), end: current.positionAt(offset + removed) },
      text: inserted,
    };
    TextDocument.update(theirs, [{ text: TextDocument.update(current, [change], 0).getText() }], 0);
    yield { lines: ours.update([change], 0).lines, text: theirs.getText(), offset };
  }
}

test("its text is that of the protocol library's document, and its lines are those of a fresh one", () => {
  holds(
    400,
    fc.property(TEXT, EDITS, (first, edits) => {
      let earlier;
      for (const { lines, text, offset = 0 } of typing(first, edits)) {
        const fresh = Lines.of(text);
        const around = [0, 1, text.length, ...[-90, -31, -2, -1, 0, 1, 2, 5, 31, 90].map((step) => offset + step)];
        for (const at of around.filter((one) => one >= 0 && one <= text.length)) {
          const position = fresh.positionAt(at);
          assert.deepEqual(lines.positionAt(at), position);
          assert.equal(
            lines.offsetAt({ ...position, character: 500 }),
            fresh.offsetAt({ ...position, character: 500 }),
          );
          assert.equal(lines.textOf(position.line + 1), fresh.textOf(position.line + 1));
          assert.equal(lines.slice(at, at + 40), fresh.slice(at, at + 40));
        }
        assert.equal(lines.text, text);
        const { start, oldEnd, newEnd } = lines.differenceFrom((earlier ??= lines));
        assert.equal(earlier.text.slice(0, start) + text.slice(start, newEnd) + earlier.text.slice(oldEnd), text);
        earlier = lines;
      }
    }),
  );
});

test('a file that follows it is cut as a fresh one is', () => {
  const reading = (file) => file.chunks.map((chunk) => [chunk.text, file.rangeOf(chunk, { start: 0, end: 1 }).start]);
  let spared = 0;
  holds(
    20,
    fc.property(fc.constantFrom(LIST, LIST.replaceAll('\n', '\r\n')), EDITS, (first, edits) => {
      let file = new SourceFile('');
      for (const { lines, text } of typing(first, edits)) {
        file = file.withText(lines.text, lines);
        if (file.knownLayout) spared++;
        assert.deepEqual(reading(file), reading(new SourceFile(text)));
      }
    }),
  );
  assert.ok(spared > 15, `only ${spared} edits were spared a whole reading`);
});

test('the first CRLF in a text is no part of its line, also after an edit far away', () => {
  const edited = Lines.of(LIST).edited(1, 1, 'x\r\n');
  for (const lines of [edited, edited.edited(LIST.length, LIST.length, 'y')]) assert.equal(lines.textOf(0), 'ax');
});
