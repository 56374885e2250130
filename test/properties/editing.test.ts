// However a file was reached, it reads and is validated as if it had just been opened.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Service, SourceFile } from '../../server/src/service';
import { objects } from '../bench/objects';
import { listOf } from '../support/manifests';
import { cluster, uriOf } from '../support/storage';
import { EDIT, edited, holds } from './texts';

const LONG = fc.constantFrom(objects(40), cluster(12, 4)).chain((texts) => {
  const list = listOf(texts);
  const indented = list.replace(/(?<=items:\n)[^]*(?=\nkind: List)/, (body) => body.replace(/^/gm, '  '));
  return fc.constantFrom(texts.join('---\n'), list, indented, list.replaceAll('\n', '\r\n'), `${list}---\n${list}`);
});

const reading = (file) => ({
  chunks: file.chunks.map((chunk) => [
    chunk.text,
    chunk.context.isItem,
    file.rangeOf(chunk, { start: 0, end: chunk.text.length }),
  ]),
  objects: file.objects.map(({ kind, name }) => `${kind} ${name}`),
});

test('an edited file is cut as a fresh one is', () => {
  holds(
    300,
    fc.property(LONG, fc.array(EDIT, { minLength: 1, maxLength: 5 }), (text, edits) => {
      let file = new SourceFile(text);
      reading(file);
      for (const edit of edits) {
        file = file.withText(edited(file.text, edit));
        assert.deepEqual(reading(file), reading(new SourceFile(file.text)));
      }
    }),
  );
});

test('its findings are those of a fresh one', () => {
  const uri = uriOf('all.yaml');
  // Findings of two chunks that start in one place come in either order.
  const findings = (service) =>
    service
      .diagnose(service.view(uri))
      .map(({ code, message, range, related }) => JSON.stringify({ range, code, message, related }))
      .sort();
  const holding = (text, options?) => {
    const service = new Service(options);
    service.apply([{ uri, text }]);
    return service;
  };
  // These change what other objects of the file are told.
  const meaningful = fc.tuple(
    fc.constantFrom(
      ['10Gi', '1Gi'],
      ['pv-3', 'pv-4'],
      ['data-2', 'data-1'],
      ['Bound', 'Pending'],
      ['name: fast', 'name: fats'],
    ),
    fc.nat(3),
  );
  const replaced = (text, [[old, fresh], skipped]) => text.replaceAll(old, () => (skipped-- === 0 ? fresh : old));
  holds(
    60,
    fc.property(LONG, fc.array(fc.oneof(EDIT, meaningful), { minLength: 2, maxLength: 5 }), (first, edits) => {
      const service = holding(first, { onStale() {} });
      let text = first;
      findings(service);
      for (const edit of edits) {
        text = Array.isArray(edit) ? replaced(text, edit) : edited(text, edit);
        service.apply([{ uri, text }]);
        assert.deepEqual(findings(service), findings(holding(text)));
      }
    }),
  );
});
