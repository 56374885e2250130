import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { existsIn, NEWEST_RELEASE } from '../../server/src/catalog/releases';
import { complete, hover } from '../../server/src/ide';
import { HELP_PROVIDERS } from '../../server/src/service';
import { applyTextEdits, CORPUS, needsCorpus, open, readJsonLines } from '../support/fixtures';

const OPTIONS = { providers: HELP_PROVIDERS, storageOnly: false, snippets: true };
// 1 takes every offset and every word, which needs some minutes.
const STRIDE = Number(process.env.KUBESTOW_STRIDE ?? 401);

function corpusTexts() {
  const names = readdirSync(CORPUS, { recursive: true }).filter((name) => /\.(?:ya?ml|json)$/.test(name));
  return names.sort().map((name) => ({ name, text: readFileSync(join(CORPUS, name), 'utf8') }));
}

function askAt(text, offset) {
  const { file } = open(text.replaceAll('$0', '$1'));
  const position = file.sourceFile.lines.positionAt(offset);
  return { position, items: complete(file, position, OPTIONS).items, help: hover(file, position, OPTIONS) };
}

/** `leastAnswered` is the share of the positions that must get items. The rest lie in comments, names and other kinds. */
function survivesCuts(samples, leastAnswered, t) {
  let asked = 0;
  let answered = 0;
  let carried = 0;
  for (const { name, text } of samples) {
    for (; carried <= Math.min(text.length, 4000); carried += STRIDE) {
      for (const variant of [text.slice(0, carried), text]) {
        const { position, items } = askAt(variant, carried);
        for (const { start, end } of items.map(({ textEdit }) => textEdit.range)) {
          const holdsCursor =
            start.line === position.line && end.line === position.line && start.character <= position.character;
          assert.ok(holdsCursor && position.character <= end.character, `${name} at ${carried}`);
        }
        asked++;
        answered += Number(items.length > 0);
      }
    }
    carried %= STRIDE;
  }
  t.diagnostic(`${asked} positions, ${answered} with items`);
  assert.ok(answered >= asked * leastAnswered, `only ${answered} of ${asked} positions got items`);
}

test('real files cut off anywhere give edits that hold the cursor', needsCorpus, (t) =>
  survivesCuts(corpusTexts(), 0.5, t),
);

test('so do the odd manifests of the conformance cases', (t) => {
  const cases = readJsonLines(new URL('../data/apiserver-1.34.jsonl', import.meta.url));
  survivesCuts(
    cases.filter(({ yaml }) => yaml.length < 4000).map(({ id, yaml }) => ({ name: id, text: yaml })),
    0.9,
    t,
  );
});

/** The spans of the keys and well-known values that the newest release has, outside aliases. */
function* knownWords(field) {
  for (const child of field.children) {
    if (!child.spec || child.alias || !existsIn(child.spec, NEWEST_RELEASE)) continue;
    if (field.shape.kind === 'object') yield { span: child.entry, word: child.name };
    if (
      child.spec.values?.some((spec) => spec.value && spec.value === child.string && existsIn(spec, NEWEST_RELEASE))
    ) {
      yield { span: child.node, word: child.string };
    }
    yield* knownWords(child);
  }
}

test(
  'in accepted files, every known word has a hover, and half of it completes back to the same file',
  needsCorpus,
  (t) => {
    const accepted = readJsonLines(join(CORPUS, 'verdicts.jsonl'))
      .filter(({ verdict }) => verdict === 'accepted')
      .map(({ file }) => file);
    const missed = [];
    let seen = 0;
    for (const { name, text } of corpusTexts().filter((sample) => accepted.includes(sample.name))) {
      // A repeated key, and the namespace of a cluster-wide object, are accepted but never offered.
      const { sourceFile } = open(text).file;
      for (const { root, chunk, kindSpec } of sourceFile.objects.filter(
        (object) => object.kindSpec && !object.chunk.problems[0],
      )) {
        for (const { span, word } of knownWords(root)) {
          if (span === root.at('metadata.namespace').entry && !kindSpec.namespaced) continue;
          if (seen++ % Math.ceil(STRIDE / 100) !== 0) continue;
          const start = text.indexOf(word, sourceFile.toFileOffset(chunk, span.start));
          const middle = start + Math.ceil(word.length / 2);
          const halfTyped = text.slice(0, middle) + text.slice(start + word.length);
          const item = askAt(halfTyped, middle).items.find(({ label }) => label === word);
          const isRestored = item && applyTextEdits(halfTyped, [item.textEdit]) === text;
          if (!isRestored || !askAt(text, middle).help) missed.push(`${name}: ${word}`);
        }
      }
    }
    t.diagnostic(`${seen} words`);
    assert.ok(seen > 1000);
    assert.deepEqual(missed, []);
  },
);
