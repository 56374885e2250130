import assert from 'node:assert/strict';
import { test } from 'node:test';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { CLAIM, REFUSED_CLAIM, TINY_CLAIM } from '../support/claims';
import { folderWith, kubestow } from '../support/cli';

const output = (t, format, files) => kubestow(['check', '--format', format], { cwd: folderWith(t, files) }).stdout;
const ALIASED = `${CLAIM.replace('name: data', 'name: &name data')}  volumeMode: *name\n`;

test('text has a code frame and a summary, and no colour in a pipe', (t) => {
  const lines = output(t, 'text', { 'a.yaml': REFUSED_CLAIM }).split('\n');
  assert.match(lines[0], /^a\.yaml:6:17: error: .*readwriteonce.* \[invalid-value\]$/);
  assert.deepEqual(lines.slice(1), [
    '    6 |   accessModes: [readwriteonce]',
    '      |                 ^^^^^^^^^^^^^',
    '',
    'Checked 1 storage object in 1 file: 1 error. Some can be fixed with --fix.',
    '',
  ]);
});

test('a long line is cut around its finding', (t) => {
  const padding = 'x'.repeat(5000);
  const text = CLAIM.replace(
    'metadata:\n  name: data',
    `metadata: {annotations: {a: ${padding}}, name: Bad_Name, labels: {}, generateName: ${padding.slice(0, 60)}}`,
  );
  const [, code, marks] = output(t, 'text', { 'a.yaml': text }).split('\n');
  assert.ok(code.length < 140);
  assert.equal(code.slice(marks.indexOf('^'), marks.length), 'Bad_Name');
});

for (const format of ['text', 'json', 'sarif', 'github']) {
  test(`${format} passes no control character from a file to the terminal`, (t) => {
    const printed = output(t, format, {
      'a.yaml': `${CLAIM}  volumeMode: "\\e[31m\\x9b\u202e"\n`,
      'b.yaml': `${CLAIM}  volumeMode: \x1b[2J\n`,
    });
    assert.match(printed, /invalid-value/);
    assert.doesNotMatch(printed.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
  });
}

test('json is one array, counted from 1', (t) => {
  const [{ message, ...first }, second] = JSON.parse(
    output(t, 'json', { 'a.yaml': REFUSED_CLAIM, 'b/b.yaml': TINY_CLAIM }),
  );
  const place = { file: 'a.yaml', line: 6, column: 17, endLine: 6, endColumn: 30 };
  assert.deepEqual(first, { ...place, severity: 'error', code: 'invalid-value', path: 'spec.accessModes[0]' });
  assert.match(message, /ReadWriteOnce/);
  assert.equal(second.severity, 'warning');
});

test('github gives workflow commands, with their separators escaped', (t) => {
  const [annotation] = output(t, 'github', { 'a,b.yaml': CLAIM.replace('10Gi', '10%') }).split('\n');
  assert.match(
    annotation,
    /^::error file=a%2Cb\.yaml,line=9,endLine=9,col=16,endColumn=19,title=invalid-quantity::.*10%25/,
  );
});

test('sarif is valid against the 2.1.0 schema, with help for each rule', (t) => {
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema);
  const [clean, log] = [{ 'a.yaml': CLAIM }, { 'my claims/#1.yaml': ALIASED, 'z.yaml': TINY_CLAIM }].map((files) =>
    JSON.parse(output(t, 'sarif', files)),
  );
  for (const candidate of [clean, log]) assert.ok(validate(candidate), JSON.stringify(validate.errors));
  assert.ok(!validate({ ...log, runs: [{ results: [] }] }));

  const [{ results, tool }] = log.runs;
  assert.deepEqual(
    results.map(({ level }) => level),
    ['error', 'warning'],
  );
  assert.equal(results[0].locations[0].physicalLocation.artifactLocation.uri, 'my%20claims/%231.yaml');
  assert.equal(results[0].relatedLocations[0].physicalLocation.region.startLine, 4);
  for (const { ruleId, ruleIndex } of results) {
    assert.equal(tool.driver.rules[ruleIndex].id, ruleId);
    assert.ok(tool.driver.rules[ruleIndex].help.markdown);
  }
});
