// What stops the real Helm, and what spares it a run.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findHelm, runHelm } from '../../server/src/node/charts/helm';
import { folderWith } from '../support/cli';
import { chart, CLAIM, ENDLESS, helmRelease } from './charts';
import { helmEnvironment, helmProject } from './support';

const WEB = {
  'charts/wiki/Chart.yaml': 'apiVersion: v2\nname: wiki\nversion: 1.0.0\n',
  'charts/wiki/values.yaml': '# It needs no storage.\nlimits: {ephemeral-storage: 1Gi}\n',
  'charts/wiki/templates/service.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\n',
};

test('a chart that never ends is stopped, and may be tried again', async (t) => {
  const { env } = helmEnvironment(t);
  const cwd = folderWith(t, chart('wiki', { 'templates/claim.yaml': ENDLESS }));
  const run = runHelm(findHelm(env.KUBESTOW_HELM), ['template', 'wiki'], { cwd, env, seconds: 0.2 });
  await assert.rejects(run, { message: 'it did not end within the limit of 0.2 seconds', isVerdict: false });
});

test('a chart that prints too much gets a finding, and is not judged', async (t) => {
  const project = helmProject(t, { ...chart('charts/wiki'), 'app.yaml': helmRelease() });
  project.write({ 'charts/wiki/templates/claim.yaml': `${CLAIM}# {{ repeat 34000000 "x" }}\n` });
  const [found] = await project.json('check');
  assert.match(`${found.code} ${found.message}`, /^chart-fails .*more than the limit of 32 MiB/);
  assert.match((await project.run(['plan'])).stdout, /not judged/i);
});

test('a chart that cannot give storage starts no Helm, even where a dependency that is not at hand can', async (t) => {
  const dependencies = 'dependencies: [{name: db, version: 1.0.0, repository: "http://127.0.0.1:9"}]\n';
  const project = helmProject(t, WEB);
  assert.deepEqual(await project.listed(), []);
  project.write({
    'charts/wiki/Chart.yaml': WEB['charts/wiki/Chart.yaml'] + dependencies,
    'app.yaml': helmRelease({ db: { persistence: { size: '3Gi' } } }),
  });
  assert.deepEqual([await project.listed(), project.starts()], [['shop/null 3Gi null'], []]);
});

test("an operator's resource is rendered, though it has no word about storage", async (t) => {
  const database =
    'apiVersion: acid.zalan.do/v1\nkind: postgresql\nmetadata: {name: db}\nspec: {volume: {size: 5Gi}}\n';
  const project = helmProject(t, {
    ...WEB,
    'charts/wiki/templates/db.yaml': database.replace('db', '{{ .Release.Name }}'),
    'app.yaml': helmRelease(),
  });
  assert.deepEqual(await project.listed(), ['shop/pgdata-notes-0 5Gi null']);
});

test('one more run finds the values of a claim, and the keys that could be set beside them', async (t) => {
  const project = helmProject(t, {
    ...chart('charts/wiki'),
    'app.yaml': helmRelease({ persistence: { size: '5GB' } }),
  });
  assert.deepEqual(await project.findings(), ['app.yaml error invalid-quantity 5GB']);
  assert.equal(project.starts().length, 2);
});

test('a key that is not set does not hide the value that it would outrank', async (t) => {
  const helpers =
    '{{ define "wiki.class" }}storageClassName: {{ .Values.persistence.storageClass | default .Values.global.storageClass }}{{ end }}';
  const project = helmProject(t, {
    ...chart('charts/wiki', { 'templates/_helpers.tpl': helpers }),
    'app.yaml': helmRelease({ global: { storageClass: 'Not_A_Name' } }),
  });
  assert.match((await project.findings()).join('\n'), /^app\.yaml \w+ [\w-]+ Not_A_Name$/);
});
