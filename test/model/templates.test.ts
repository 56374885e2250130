import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { diagnose } from '../support/fixtures';
import { claim, statefulSet } from '../support/manifests';

const found = (text, options) => diagnose(text, options).map(({ code, under }) => `${code} ${under}`);
const withMistake = (metadata) => claim({ metadata, size: '25GB' });

describe('an action does not turn off the checks of its document', () => {
  const forms = [
    '  labels: {{- include "x" . | nindent 4 }}\n    tier: a\n',
    '  labels:{{ include "x" . | nindent 4 }}\n    {{- if .a }}\n    tier: a\n    {{- end }}\n',
    '  finalizers: {{- toYaml .a | nindent 2 }}\n  - example.com/a\n',
    '  ownerReferences:\n  - {{ toYaml .a | nindent 4 }}\n    controller: true\n',
    '  annotations:\n    a: |\n      {{- if .a }}\n      b\n      {{- end }}\n',
    '  annotations:\n    a: | {{- .a | nindent 6 }}\n',
    '  {{- with .a }}\n  namespace: "a" {{- end }}\n',
    '  namespace: {{ printf "%s"\n     .Values.a }}\n',
    '  {{- if .a }}\n  labels: {}\n  {{- else }}\n  labels:\n    a: b\n  {{- end }}\n',
    '  labels:\n  {{- if .a }}\n    {}\n  {{- else }}\n    a: b\n  {{- end }}\n',
  ];
  for (const form of forms)
    test(JSON.stringify(form), () => {
      assert.deepEqual(found(withMistake(form)), ['invalid-quantity 25GB']);
      assert.deepEqual(found(withMistake(form).replaceAll('\n', '\r\n')), ['invalid-quantity 25GB']);
    });

  test('a size on two lines and a list from a loop are unknown', () => {
    const text = claim({ size: '{{ printf "%s"\n         .Values.size }}' });
    assert.deepEqual(found(text.replace('ReadWriteOnce', '{{ range .Values.modes }}{{ . }},{{ end }}')), []);
  });
});

describe('each branch is checked', () => {
  const chain = (...bodies) =>
    `${bodies.map((body, index) => `  {{- ${index ? 'else ' : ''}if .a }}\n${body}\n`).join('')}  {{- end }}\n`;
  const mode = (value) => `  volumeMode: ${value}`;

  test('of a chain, and of chains inside it', () => {
    const spec = chain(mode('A'), chain(mode('B'), mode('Block'), mode('C')), mode('D'));
    assert.deepEqual(
      found(claim({ spec })),
      ['A', 'B', 'C', 'D'].map((value) => `invalid-value ${value}`),
    );
  });
  test('and what they share is reported once', () =>
    assert.deepEqual(found(claim({ size: '25GB', spec: chain(mode('Block'), mode('Filesystem')) })), [
      'invalid-quantity 25GB',
    ]));
  test('of a value on one line', () =>
    assert.deepEqual(found(claim({ spec: '  volumeMode: {{ if .a }}Raw{{ else }}Block{{ end }}\n' })), [
      'invalid-value Raw',
    ]));
  test('of a claim template', () => {
    const template = `  - metadata: {name: a}\n    spec:\n${chain(`    ${mode('A')}`, `    ${mode('Block')}`)}`;
    assert.deepEqual(found(statefulSet(template)), ['invalid-value A']);
  });
  test('for its syntax too', () =>
    assert.match(
      found(claim({ spec: chain(`${mode('Block')}\n  volumeName: a: b`, mode('Block')) })).join(),
      /^yaml-syntax/,
    ));
});

describe('an apiVersion for an older cluster', () => {
  const driver = (version) => `apiVersion: storage.k8s.io/${version}\n`;
  const rest = 'kind: CSIDriver\nmetadata:\n  name: a.example.com\nspec:\n  attachRequired: false\n';
  const either = (condition, old = 'v1beta1') =>
    `{{- if ${condition} }}\n${driver('v1')}{{- else }}\n${driver(old)}{{- end }}\n${rest}`;
  const asks = '.Capabilities.APIVersions.Has "storage.k8s.io/v1"';

  test('is no fault where the template asks what the cluster has', () => {
    const texts = [
      either(asks),
      either('semverCompare ">=1.18-0" .Capabilities.KubeVersion.Version'),
      `{{- $new := ${asks} }}\n${either('$new')}`,
      `{{- if not (${asks}) }}\n---\n${driver('v1beta1')}${rest}{{- end }}\n`,
    ];
    for (const text of texts) assert.deepEqual(found(text), [], text);
  });
  test('is one where it does not, and a misspelt one always is', () => {
    assert.deepEqual(found(either('.Values.new')), ['unavailable-api-version storage.k8s.io/v1beta1']);
    assert.deepEqual(found(either(asks, 'vl')), ['unknown-api-version storage.k8s.io/vl']);
  });
});

describe('a template that does not parse', () => {
  const misindented = (note) =>
    claim({ metadata: `  annotations:\n    t: ${note}\n` }).replace('  resources', ' resources');
  test('has a syntax error where no action can be the cause', () => {
    for (const note of ['"{{ .x }}"', '{{ .x }}', 'a\n  {{- if .x }}\n    u: b\n  {{- end }}'])
      assert.deepEqual(
        diagnose(misindented(note)).map(({ code }) => code),
        ['yaml-syntax'],
        note,
      );
  });
  test('else says that it is not checked', () => {
    const [only, ...others] = diagnose(claim({ spec: '  volumeMode: Block\n  {{ include "key" . }}\n    a: b\n' }));
    assert.deepEqual([only.code, only.severity, others], ['unread-template', 'info', []]);
  });
});
