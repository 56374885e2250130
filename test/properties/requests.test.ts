import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { findingsIn } from '../../server/src/diagnostics/file-findings';
import * as engine from '../../server/src/service';
import { applyTextEdits, diagnose, open, URI } from '../support/fixtures';
import { EDIT, edited, FILE, holds, scribbledOn, SINGLE } from './texts';

const help = { providers: engine.HELP_PROVIDERS, storageOnly: false, snippets: true };
const RELEASE = fc.constantFrom(17, 25, 30, 34, engine.NEWEST_RELEASE);
const TEXT = scribbledOn(FILE).filter((text) => !text.includes('$0'));

function answers(service, file, position) {
  const everything = { start: { line: 0, character: 0 }, end: file.sourceFile.lines.positionAt(Infinity) };
  const renamed = engine.planRename(file, position, 'renamed');
  return {
    diagnostics: service
      .diagnose(file)
      .map((found) => ({ ...found, objects: found.objects.map(({ name }) => name), fixes: found.fixes() })),
    completion: engine.complete(file, position, help).items,
    hover: engine.hover(file, position, help),
    definitions: engine.findDefinitions(file, position),
    references: engine.findReferences(file, position, true),
    renamable: engine.prepareRename(file, position),
    rename: renamed?.edits ? { ...renamed, edits: [...renamed.edits] } : renamed,
    symbols: [...engine.documentSymbols(file)],
    hints: engine.inlayHints(file, everything),
    lenses: [...engine.statusSummaries(file), ...engine.convertibleRanges(file)],
    report: engine.statusReport([file]),
  };
}

function* rangesIn(value) {
  if (typeof value !== 'object' || value === null) return;
  if (value.start?.line !== undefined && value.end?.line !== undefined) yield value;
  else for (const inner of Object.values(value)) yield* rangesIn(inner);
}

test('on any text no request throws, no rule crashes, and every range lies inside the document', () => {
  holds(
    500,
    fc.property(TEXT, fc.noBias(fc.nat(100_000)), RELEASE, (text, at, release) => {
      const { service, file } = open(text, { release });
      const result = answers(service, file, file.sourceFile.lines.positionAt(at % (text.length + 1)));
      assert.deepEqual(
        result.diagnostics.filter(({ code }) => code === 'internal-error'),
        [],
      );
      // Editors also end a line at a lone carriage return.
      const lines = text.replace(/^\ufeff/, '').split(/\r\n|\r|\n/);
      for (const { start, end } of rangesIn(result)) {
        assert.ok(
          [start, end].every(({ line, character }) => character >= 0 && character <= lines[line]?.length),
          JSON.stringify({ start, end }),
        );
        assert.ok(start.line < end.line || (start.line === end.line && start.character <= end.character));
      }
    }),
  );
});

test('on any text a conversion accounts for every storage object, or says why it gives no program', async () => {
  const counts = { converted: 0, refused: 0 };
  await holds(
    300,
    fc.asyncProperty(TEXT, fc.constantFrom(...engine.PULUMI_LANGUAGES), async (text, language) => {
      const { file } = open(text);
      const result = await engine.convertToPulumi({ sources: [{ name: 'a.yaml', file }] }, { language });
      counts[result.ok ? 'converted' : 'refused']++;
      if (!result.ok) return assert.ok(result.messages.some(({ message }) => message.length > 20));
      const objects = file.sourceFile.objects.filter(({ role, chunk }) => role === 'storage' && !chunk.broken);
      const output = JSON.stringify(result);
      for (const { name = '' } of objects) assert.ok(!/^[a-z\d-]+$/.test(name) || output.includes(name), name);
    }),
  );
  assert.ok(Math.min(counts.converted, counts.refused) > 30, JSON.stringify(counts));
});

test('after any edits, of a file or of its neighbour, the answers equal those of a fresh start', () => {
  const OTHER = 'file:///project/other.yaml';
  holds(
    150,
    fc.property(
      FILE,
      FILE,
      fc.array(fc.tuple(fc.boolean(), EDIT), { minLength: 1, maxLength: 8 }),
      (first, second, edits) => {
        const texts = { [URI]: first, [OTHER]: second };
        const { service } = open(first, { files: { 'other.yaml': second } });
        const position = { line: 3, character: 8 };
        for (const [isOther, edit] of edits) {
          answers(service, service.view(URI), position);
          const uri = isOther ? OTHER : URI;
          service.apply([{ uri: uri, text: (texts[uri] = edited(texts[uri], edit)) }]);
        }
        fc.pre(!texts[URI].includes('$0'));
        const fresh = open(texts[URI], { files: { 'other.yaml': texts[OTHER] } });
        assert.deepEqual(answers(service, service.view(URI), position), answers(fresh.service, fresh.file, position));
      },
    ),
  );
});

test('on any text a fix adds no error, and few findings have all their fixes withheld', (t) => {
  const errorsIn = (findings) => findings.filter(({ severity }) => severity === 'error').length;
  let proposed = 0;
  let withheld = 0;
  holds(
    800,
    fc.property(fc.oneof(SINGLE, TEXT), RELEASE, (text, release) => {
      const { file } = open(text, { release });
      const before = errorsIn(diagnose(text, { release }));
      // Behind a syntax error nothing is checked, so its fix may uncover any number of others.
      const ofObjects = [...findingsIn(file)].filter(({ finding, objects }) => objects[0] && finding.fixes?.().length);
      for (const { fixes } of ofObjects) {
        const offered = fixes();
        proposed++;
        withheld += Number(offered.length === 0);
        for (const { title, edits } of offered)
          assert.ok(errorsIn(diagnose(applyTextEdits(text, edits), { release })) <= before, title);
      }
      assert.ok(errorsIn(diagnose(engine.fixAll(file), { release })) <= before, 'fix all');
    }),
  );
  t.diagnostic(`${withheld} of ${proposed} findings had their fixes withheld`);
  assert.ok(proposed > 200 && withheld < proposed / 5, `${withheld} of ${proposed}`);
});
