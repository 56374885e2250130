// A chart that takes its values from a Secret, rendered by the real Helm.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { documents, pvc } from '../support/storage';
import { chart, helmRelease } from './charts';
import { helmProject } from './support';

const release = (size, password) =>
  documents(
    `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: wiki}
spec:
  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}}
  valuesFrom: [{kind: Secret, name: values}]
`,
    `apiVersion: v1\nkind: Secret\nmetadata: {name: values}\nstringData:\n  values.yaml: "{size: ${size}, password: ${password}}"\n`,
  );

test('a new size in a Secret stops the plan, a new password does not, and neither is shown', async (t) => {
  const { write, run } = helmProject(t, {
    'chart/Chart.yaml': 'apiVersion: v2\nname: wiki\nversion: 1.0.0\n',
    'chart/templates/claim.yaml': pvc('pages').replace('1Gi', '{{ .Values.size }}'),
    'release.yaml': release('73912Gi', 'zqmark-a'),
  });
  write({ 'release.yaml': release('73912Gi', 'zqmark-b') });
  const rotated = await run(['plan']);
  write({ 'release.yaml': release('7391Gi', 'zqmark-b') });
  const shrunk = await run(['plan']);
  assert.deepEqual([rotated.status, shrunk.status], [0, 1], shrunk.stdout);
  const listed = await run(['list']);
  assert.match(listed.stdout, /pages/);
  for (const { stdout, stderr } of [rotated, shrunk, listed]) assert.doesNotMatch(stdout + stderr, /zqmark|7391/);
});

test('the cache shows nothing of a Secret that a chart prints, and a damaged entry is rendered again', async (t) => {
  const secret =
    'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: {{ .Values.password }} }\n';
  const { env, listed, starts } = helmProject(t, {
    ...chart('charts/wiki', { 'templates/secret.yaml': secret }),
    'app.yaml': helmRelease({ password: 'zqmark-a' }),
  });
  const first = await listed();
  const runs = starts().length;
  const folder = join(env.KUBESTOW_CACHE, 'renders');
  const [entry, ...others] = readdirSync(folder).map((name) => join(folder, name));
  assert.deepEqual(others, []);
  assert.doesNotMatch(readFileSync(entry, 'latin1'), /zqmark|password/);
  writeFileSync(entry, readFileSync(entry).subarray(0, 100));
  assert.deepEqual([await listed(), starts().length], [first, 2 * runs]);
});

test('a setting that a chart hands on inside a Secret is read', async (t) => {
  const secret =
    'apiVersion: v1\nkind: Secret\nmetadata: {name: app}\ndata: {config: {{ toYaml .Values.config | b64enc }} }\n';
  const scratch = { scratch: { storageSize: '5Gi' } };
  const { findings } = helmProject(t, {
    ...chart('charts/wiki', { 'templates/secret.yaml': secret }),
    'app.yaml': helmRelease({ config: scratch, other: { storageSize: '6Gi' } }),
  });
  assert.deepEqual(await findings(), ['app.yaml warning value-not-read storageSize']);
});
