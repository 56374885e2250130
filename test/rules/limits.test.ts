// How long these take is shown by `npm run bench limits`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { LIMITS } from '../../server/src/service';
import { diagnose } from '../support/fixtures';
import { longLines, PAST_A_LIMIT } from '../support/hostile';
import { claim, storageClass } from '../support/manifests';

for (const [name, [write, message]] of Object.entries(PAST_A_LIMIT)) {
  test(`a finding names the limit: ${name}`, () => {
    const named = diagnose(write()).filter(({ code }) => code === 'limit-exceeded' || code === 'internal-error');
    assert.equal(named.length, 1);
    assert.match(named[0].message, message);
  });
}

test('template values do not count towards the findings of a file', () => {
  const terms = '  - {{ .Values.mode }}: a\n'.repeat(10_010);
  const text = storageClass(`allowedTopologies:\n${terms}reclaimPolicy: 5\n`);
  assert.deepEqual(
    diagnose(text).map(({ code, under }) => [code, under]),
    [['wrong-type', '5']],
  );
});

test('an alias inside its own anchor is named', () => {
  assert.match(
    diagnose(storageClass('parameters: &self\n  a: *self\n'))[0].message,
    /\*self stands inside its own anchor/,
  );
});

test('__proto__ is an unknown field like any other', () => {
  const found = diagnose(claim({ metadata: '  labels: {constructor: a}\n', spec: '  __proto__: {polluted: true}\n' }));
  assert.deepEqual(
    found.map(({ code, under }) => [code, under]),
    [['unknown-field', '__proto__']],
  );
  assert.equal({}.polluted, undefined);
});

test('no long line crashes a rule, or comes back whole in a message', () => {
  for (const [name, text] of longLines(20_000)) {
    // A driver's message is quoted whole, up to a limit of its own.
    const longest = name.includes("driver's message") ? LIMITS.printedLineLength + 2000 : 2000;
    for (const { code, message } of diagnose(text))
      assert.ok(code !== 'internal-error' && message.length < longest, `${name}: ${message.slice(0, 200)}`);
  }
});

test('a chain of more branches than are read says so', () => {
  const chain = (count) =>
    storageClass(
      `{{- if .Values.a }}\n${'reclaimPolicy: Retain\n{{- else if .Values.b }}\n'.repeat(count - 1)}reclaimPolicy: Delete\n{{- end }}\n`,
    );
  assert.deepEqual(
    [16, 20].map((count) => diagnose(chain(count)).map(({ code }) => code)),
    [[], ['unread-template']],
  );
});

test('an ApplicationSet of more Applications than are built says so', () => {
  const list = (key) => ({
    list: { elements: Array.from({ length: 80 }, (_, index) => ({ [key]: `${key}${index}` })) },
  });
  const set = stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata: { name: 'many' },
    spec: {
      generators: [{ matrix: { generators: [list('a'), list('b')] } }],
      template: {
        metadata: { name: '{{a}}-{{b}}' },
        spec: { source: { repoURL: 'https://example.com/a.git', path: 'app' } },
      },
    },
  });
  const [finding, ...others] = diagnose(set, {
    files: { 'app/config.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n' },
  });
  assert.deepEqual([finding.code, others], ['limit-exceeded', []]);
  assert.match(finding.message, /limit is 5000 builds/);
});
