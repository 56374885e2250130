// One line of a valid manifest is shifted by 1 to 4 columns, in both list styles.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { parseAllDocuments } from 'yaml';
import { NEWEST_RELEASE } from '../../server/src/catalog/releases';
import { starterManifests } from '../../server/src/ide/starters/starters';
import { applyTextEdits, diagnose, readJsonLines } from '../support/fixtures';
import { attachment, claim, listOf, statefulSet } from '../support/manifests';
import { seededRandom } from '../support/random';

const errorsIn = (text) => diagnose(text).filter(({ severity }) => severity === 'error');
const documentsIn = (text) => parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent' });
const parses = (text) => documentsIn(text).every(({ errors }) => errors.length === 0);
const objectsIn = (text) => documentsIn(text).map((document) => document.toJS());

const accepted = readJsonLines(new URL('../data/apiserver-1.34.jsonl', import.meta.url)).filter(
  ({ accepted, yaml }) => accepted && yaml.length < 1500 && /^apiVersion(?![^]*(?:\n---|[&*!]))/.test(yaml),
);
const example = (name) => readFileSync(new URL(`../../examples/${name}.yaml`, import.meta.url), 'utf8');
const CLAIM_TEMPLATE =
  '  - metadata: {name: data}\n    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n';
const SOURCES = {
  'starters and examples': [
    ...starterManifests(NEWEST_RELEASE).map(({ text }) => text),
    ...['attachment', 'claim', 'claim-status-patch'].map(example),
    listOf([claim(), attachment()]),
    statefulSet(CLAIM_TEMPLATE),
  ],
  'manifests that a real server has accepted': accepted.map(({ yaml }) => yaml),
};

function inBlockStyle(text, indentSeq) {
  const options = { indentSeq, collectionStyle: 'block', lineWidth: 0 } as const;
  return documentsIn(text)
    .map((document) => document.toString(options))
    .join('');
}

function shiftedLine(texts, random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const original = inBlockStyle(pick(texts), random() < 0.5);
  const lines = original.split('\n');
  const line = Math.floor(random() * (lines.length - 1));
  const indent = lines[line].search(/\S/);
  const columns = pick([-4, -3, -2, -1, 1, 2, 3, 4].filter((by) => Math.max(0, indent) + by >= 0));
  lines[line] = ' '.repeat(Math.max(0, indent) + columns) + lines[line].trimStart();
  return { original, line, text: lines.join('\n') };
}

for (const [name, texts] of Object.entries(SOURCES)) {
  test(`a shifted line is found and put back, in ${name}`, (t) => {
    const random = seededRandom();
    const wanted = 250 * Number(process.env.KUBESTOW_EFFORT ?? 1);
    const misplaced = [];
    const unrepaired = [];
    for (let faults = 0; faults < wanted;) {
      const { original, line, text } = shiftedLine(texts, random);
      const errors = errorsIn(text);
      assert.ok(errors.length > 0 || parses(text), `no error in\n${text}`);
      if (errors.length === 0 || errorsIn(original).length > 0) continue;
      faults++;
      const fixes = errors.flatMap((error) => error.fixes());
      for (const { title, edits } of fixes) assert.ok(parses(applyTextEdits(text, edits)), `${title} breaks\n${text}`);
      const onLine = errors.find(({ range }) => range.start.line === line);
      const fix = onLine?.fixes().find(({ preferred }) => preferred);
      const story = `line ${line + 1} of\n${text}${errors.map(({ range, message }) => `${range.start.line + 1}: ${message}`).join('\n')}`;
      if (!onLine) misplaced.push(story);
      else assert.doesNotMatch(onLine.message, /not valid YAML/, story);
      if (!fix || !isDeepStrictEqual(objectsIn(applyTextEdits(text, fix.edits)), objectsIn(original)))
        unrepaired.push(story);
    }
    t.diagnostic(
      `of ${wanted} faults, ${misplaced.length} are reported on another line and ${unrepaired.length} not repaired`,
    );
    // Some shifts give a text that a shift of another line gives too, so the line cannot always be known.
    assert.ok(misplaced.length <= wanted * 0.03, misplaced.slice(0, 5).join('\n\n'));
    assert.ok(unrepaired.length <= wanted * 0.1, unrepaired.slice(0, 5).join('\n\n'));
  });
}
