import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Service } from '../../server/src/service';

export const URI = 'file:///project/manifest.yaml';

/** A service that holds `text` as URI and any `files` by path under /project. `$0` marks the cursor. */
export function open(text, { release, files = {} } = {}) {
  const service = new Service();
  for (const [path, content] of Object.entries(files))
    service.apply([{ uri: `file:///project/${path}`, text: content }]);
  const cursor = text.indexOf('$0');
  service.apply([{ uri: URI, text: cursor < 0 ? text : text.slice(0, cursor) + text.slice(cursor + 2) }]);
  const file = service.view(URI, release);
  return { service, file, position: file.sourceFile.lines.positionAt(Math.max(0, cursor)) };
}

/** The diagnostics of `text`, each with the text that it underlines as `under`. */
export function diagnose(text, options) {
  const { service, file } = open(text, options);
  const { lines, text: source } = file.sourceFile;
  return service.diagnose(file).map((found) => ({
    ...found,
    under: source.slice(lines.offsetAt(found.range.start), lines.offsetAt(found.range.end)),
  }));
}

export function applyTextEdits(text, edits) {
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  return mark + TextDocument.applyEdits(TextDocument.create(URI, 'yaml', 0, text.slice(mark.length)), edits);
}

/** Applies the fix of a `code` finding whose title matches, checks that one such finding goes, and returns the new text. */
export function fixed(text, code, title = /./, options = undefined) {
  const withCode = (source) => diagnose(source, options).filter((found) => found.code === code);
  const before = withCode(text);
  const fix = before.flatMap((found) => found.fixes()).find((offered) => title.test(offered.title));
  assert.ok(fix, `no fix matching ${title} for ${code}`);
  const after = applyTextEdits(text, fix.edits);
  assert.ok(withCode(after).length < before.length, `the fix left its finding:\n${after}`);
  return after;
}

export const readJsonLines = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Real manifests from other projects. They are not ours to copy, so they are read where they lie. */
export const CORPUS = process.env.KUBESTOW_CORPUS ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));
export const needsCorpus = {
  skip:
    !process.env.KUBESTOW_REQUIRE_CORPUS &&
    !existsSync(CORPUS) &&
    'the corpus is absent: set KUBESTOW_CORPUS to its folder',
};
