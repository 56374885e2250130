import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { parse } from 'yaml';
import { diagnose, fixed } from '../support/fixtures';
import { attachment, claim, storageClass } from '../support/manifests';

const failing = (message) =>
  attachment({ rest: `status:\n  attached: false\n  attachError:\n    message: ${message}\n` });
const JSON_CLAIM = `${JSON.stringify(parse(claim()), undefined, 2)}\n`;

function says(text, under, message, mended) {
  for (const lineEnd of ['\n', '\r\n']) {
    const written = text.replaceAll('\n', lineEnd);
    const [only, ...others] = diagnose(written);
    assert.deepEqual([only.code, only.under, others], ['yaml-syntax', under, []]);
    assert.match(only.message, message);
    if (mended) assert.equal(fixed(written, 'yaml-syntax'), mended.replaceAll('\n', lineEnd));
    else assert.deepEqual(only.fixes(), []);
  }
}

describe('a mistake in YAML is named and mended', () => {
  test('a colon in a value', () => {
    const message = "rpc error: code = Internal desc = can't attach";
    says(
      failing(`${message} # seen`),
      message,
      /message has ": " in it/,
      failing("'rpc error: code = Internal desc = can''t attach' # seen"),
    );
    says(
      failing('rpc error: code =\n      Internal'),
      'rpc error: code =',
      /in quotes/,
      failing("'rpc error: code =\n      Internal'"),
    );
    says(failing('rpc error: a\n      time: b'), 'rpc error: a', /in quotes/);
  });
  test('a key too deep below a value, with what belongs to it', () => {
    for (const value of ['Block', '"Block"', 'Block # raw']) {
      const spec = (pad) =>
        `  volumeMode: ${value}\n${pad}  selector:\n${pad}    matchLabels: {a: b}\n${pad}  volumeName: a\n`;
      says(
        claim({ spec: spec('  ') }),
        'selector',
        /^selector is indented by 4 spaces. It needs 2 spaces, to line up with volumeMode/,
        claim({ spec: spec('') }),
      );
    }
  });
  test('a key between two levels', () =>
    says(claim().replace('  resources', ' resources'), 'resources', /by 1 space. It needs 2 spaces/, claim()));
  test('no space after a colon, and no colon', () => {
    says(
      claim({ spec: '  volumeMode:Block\n' }),
      'volumeMode',
      /space is missing/,
      claim({ spec: '  volumeMode: Block\n' }),
    );
    says(claim().replace('resources:', 'resources'), 'resources', /colon is missing/, claim());
  });
  test('a question mark inside brackets', () => {
    const annotated = (url) => claim({ metadata: `  annotations: {docs: ${url}}\n` });
    says(annotated('https://wiki/x?id=1'), 'https://wiki/x?id=1', /in quotes/, annotated('"https://wiki/x?id=1"'));
  });
});

describe('a line in the wrong column', () => {
  const claimWith = (lines) => `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n${lines}`;
  const RESOURCES = '  resources:\n    requests:\n      storage: 1Gi\n';
  for (const dash of ['    ', '  ']) {
    const modes = `  accessModes:\n${dash}- ReadWriteOnce\n`;
    const mended = claimWith(modes + RESOURCES);
    test(`a key too deep below a list whose dash has ${dash.length} spaces`, () => {
      const message = /needs 2 spaces, to line up with accessModes/;
      says(claimWith(`${modes}    resources:\n`), 'resources', message, claimWith(`${modes}  resources:\n`));
      says(claimWith(modes + RESOURCES.replace(/^(?=.)/gm, '  ')), 'resources', message, mended);
      says(
        claimWith(`${modes}   volumeMode: Block\n`),
        'volumeMode',
        message,
        claimWith(`${modes}  volumeMode: Block\n`),
      );
    });
  }
  test('two mistakes get no fix that leaves the text unreadable', () =>
    says(
      claim().replace('  name', '   name: a\n  namespace').replace('    requests', ' requests'),
      'namespace',
      /lines up with nothing/,
    ));
  test('a near miss among the sizes is moved up and spelt right', () => {
    const text = claim({ spec: '      storageClass: fast\n' });
    assert.match(diagnose(text)[0].message, /indented too far.* under spec, as storageClassName/);
    assert.equal(fixed(text, 'unknown-field'), claim({ spec: '  storageClassName: fast\n' }));
  });
  test('a faulty field is not hidden among the parameters', () => {
    const [only] = diagnose(storageClass('parameters:\n  type: gp3\nmountOptions: hard\n'));
    assert.deepEqual([only.code, only.under], ['wrong-type', 'hard']);
  });
});

describe('a mistake in JSON says JSON', () => {
  test('a missing comma', () =>
    says(JSON_CLAIM.replace('"v1",', '"v1"'), '"kind"', /not valid JSON: a comma/, JSON_CLAIM));
  test('a comment', () => says(JSON_CLAIM.replace('  "kind"', '  // why\n  "kind"'), '//', /JSON has no comments/));
  test('an open string', () =>
    says(JSON_CLAIM.replace('"data"', '"data'), '"', /not valid JSON: this string is not closed/));
  test('an open brace', () => says(JSON_CLAIM.slice(0, -2), '{', /not valid JSON: this "\{" is never closed/));
  test('a missing colon', () =>
    says(JSON_CLAIM.replace('"kind":', '"kind"'), '"PersistentVolumeClaim"', /a colon/, JSON_CLAIM));
  test('the wrong bracket', () => says(JSON_CLAIM.replace(']', '}'), '}', /"\]" is missing/));
  test('brackets in a comment do not exhaust the stack', () =>
    says(
      JSON_CLAIM.replace('"v1",', `"v1" "a": 1, # ${'['.repeat(50_000)}`),
      '"a"',
      /a comma/,
      JSON_CLAIM.replace('"v1",', `"v1", "a": 1, # ${'['.repeat(50_000)}`),
    ));
  test('a trailing comma is none, because kubectl then reads the text as YAML', () =>
    assert.deepEqual(diagnose(JSON_CLAIM.replace('"data"', '"data",')), []));
});

for (const name of ['anchor-dot', 'flow-url', 'space-tab-blank-line', 'brace-typo'])
  test(`${name}.yaml is refused, as kubectl refuses it`, () => {
    const found = diagnose(readFileSync(new URL(`../data/read/${name}.yaml`, import.meta.url), 'utf8'));
    assert.match(
      found.map(({ severity, code }) => `${severity} ${code}`).join(),
      /^error (?:yaml-syntax|tab-indentation)$/,
    );
  });
