// Edits modelled on public reports and commits. The expected answers are model-labelled.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readJsonLines } from '../support/fixtures';
import { projectOf, restored, since } from './support';

const EDITS = readJsonLines(new URL('../data/edits.jsonl', import.meta.url));
const isGrave = ({ severity }) => severity === 'error' || severity === 'warning';

function ownFindings(files) {
  const service = projectOf(files);
  return [...service.snapshot.sourceFiles()].flatMap(({ uri }) => service.diagnose(service.view(uri, 34)));
}

for (const { summary, before, files, expect } of EDITS) {
  test(summary, () => {
    const ofEdit = since(before, files);
    const found = [...ofEdit, ...ownFindings(files)].filter(isGrave);
    if (!expect.flag)
      return assert.deepEqual(
        [...ofEdit, ...found].map(({ message }) => message),
        [],
      );
    assert.ok(found.length > 0, expect.why);
    if (expect.file) {
      const there = ofEdit.find(({ file, line }) => file === expect.file && line.includes(expect.line_contains));
      for (const word of expect.mentions) assert.ok(there?.message.includes(word), word);
    }
    for (const finding of ofEdit) {
      assert.ok(finding.file in files && finding.route, finding.message);
      assert.equal(
        finding.code.startsWith('storage-'),
        expect.danger ? expect.danger === 'data-loss' : /prun/.test(expect.why),
      );
    }
    let undone = files;
    for (let round = 0, [next] = ofEdit; next && round < 3; round++, [next] = since(before, undone))
      undone = restored(next, undone);
    assert.deepEqual(
      since(before, undone).map(({ message }) => message),
      [],
    );
  });
}
