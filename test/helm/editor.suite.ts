// The language server with the real Helm.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { connect } from '../support/lsp';
import { eventually } from '../support/waiting';
import { chart, CLAIM, ENDLESS, helmRelease } from './charts';
import { helmProject } from './support';

const RELEASE = helmRelease({ disk: { amount: '2Gi' } });
const FILES = {
  ...chart('charts/wiki', {
    'values.yaml': 'disk: {enabled: true, amount: 1Gi}\n',
    'templates/_helpers.tpl':
      '{{- define "wiki.class" }}{{ with .Values.disk.className }}storageClassName: {{ . }}{{ end }}{{ end }}',
    'templates/claim.yaml': CLAIM.replaceAll('persistence', 'disk')
      .replace('.size', '.amount')
      .replace(/\{\{ toJson.*/, '[ReadWriteOnce]'),
  }),
  'app.yaml': RELEASE,
};

async function editorIn(t, options = {}) {
  const project = helmProject(t, FILES);
  Object.assign(process.env, project.env);
  const editor = await connect(t, { folders: [project.folder], hasCommands: false, ...options });
  return { project, editor, uriOf: (path) => pathToFileURL(join(project.folder, path)).href };
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const has = (code) => (found) => found.some((one) => one.code === code);

test("a chart's own keys get findings, hover and completion, and an unsaved template counts", async (t) => {
  const { editor, uriOf } = await editorIn(t);
  const uri = uriOf('app.yaml');
  await editor.open(RELEASE.replace('2Gi', '2GB'), uri);
  await editor.diagnostics(uri, has('invalid-quantity'));
  const hover = await editor.request(
    'textDocument/hover',
    await editor.open(RELEASE.replace('amount', 'amo$0unt'), uri),
  );
  assert.match(hover.contents.value, /storage/);
  await editor.diagnostics(uri, (found) => found.length === 0);
  const { items } = await editor.request('textDocument/completion', await editor.open(`${RELEASE}      $0\n`, uri));
  assert.deepEqual(
    items.map(({ label }) => label),
    ['className'],
  );

  await editor.open(RELEASE, uri);
  const template = FILES['charts/wiki/templates/claim.yaml'];
  await editor.open(template.replace('.amount }}', '.amount }}B'), uriOf('charts/wiki/templates/claim.yaml'));
  await editor.diagnostics(uri, has('invalid-quantity'));
});

test('a keystroke ends the Helm that renders an earlier text, and removes its copy of the chart', async (t) => {
  const { project, editor, uriOf } = await editorIn(t);
  const uri = uriOf('app.yaml');
  const builtText = async () => (await editor.request('kubestow/builtStorage', { uri })).text;
  await eventually(async () => /notes-pages/.test(await builtText()));
  const earlier = project.starts().length;
  const path = 'charts/wiki/templates/claim.yaml';
  await editor.open(FILES[path] + ENDLESS, uriOf(path));
  await eventually(() => project.starts().length > earlier);
  const [pid, copy] = project.starts()[earlier].split(' ');
  assert.ok(existsSync(copy));
  await editor.open(FILES[path].replace('-pages', '-files'), uriOf(path));
  await eventually(async () => /notes-files/.test(await builtText()));
  await eventually(() => !isRunning(Number(pid)) && !existsSync(copy));
  assert.doesNotMatch(JSON.stringify(editor.sent('textDocument/publishDiagnostics')), /chart-fails/);
});

test('an untrusted workspace starts no Helm', async (t) => {
  const { project, editor, uriOf } = await editorIn(t, { hasCommands: true, isTrusted: false });
  await editor.open(RELEASE, uriOf('app.yaml'));
  await eventually(() => editor.sent('kubestow/indexing').some(({ isIndexing }) => !isIndexing));
  await assert.rejects(editor.request('kubestow/pullCharts'), /trusted workspace/);
  assert.deepEqual(project.starts(), []);
});

test("a hover on a chart's default gives the release's value, and the built storage is what Helm prints", async (t) => {
  const { editor, uriOf } = await editorIn(t);
  const builtText = async () => (await editor.request('kubestow/builtStorage', { uri: uriOf('app.yaml') })).text;
  await eventually(async () => /name: notes-pages[^]*storage: 2Gi/.test(await builtText()));
  const values = FILES['charts/wiki/values.yaml'].replace('1Gi', '1$0Gi');
  const { contents } = await editor.request(
    'textDocument/hover',
    await editor.open(values, uriOf('charts/wiki/values.yaml')),
  );
  assert.match(contents.value, /HelmRelease notes.*2Gi.*app\.yaml#L\d+[^]*No build uses the `1Gi`/);
  const own = await editor.request(
    'textDocument/hover',
    await editor.open(RELEASE.replace('2Gi', '2$0Gi'), uriOf('app.yaml')),
  );
  assert.match(own.contents.value, /HelmRelease notes.*2Gi.*from this line/);
});
