// Charts in the repository, rendered by the real Helm.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { companionsPath } from '../install/companions';
import { folderWith } from '../support/cli';
import { application, chart, CLAIM, helmRelease, LOCAL, SET } from './charts';
import { claimsPrinted } from './printed';
import { helmProject, realHelm, serve } from './support';

const WIKI = chart('charts/wiki');

test('a release lists what Helm prints, after its post-renderer, and a second run starts no Helm', async (t) => {
  const patch = { target: { kind: 'StatefulSet' }, patch: '[{op: replace, path: /spec/replicas, value: 3}]' };
  const project = helmProject(t, {
    ...chart('charts/wiki', { 'templates/set.yaml': SET }),
    'app.yaml': helmRelease({ persistence: { storageClass: 'fast' } }, LOCAL, {
      postRenderers: [{ kustomize: { patches: [patch] } }],
    }),
  });
  const replicas = [0, 1, 2].map((index) => `shop/data-notes-${index} 2Gi null`);
  assert.deepEqual(await project.listed(), [...replicas, 'shop/notes-pages 1Gi fast']);
  const starts = project.starts();
  assert.ok(starts.length > 0 && starts.every((line) => !line.includes(project.env.KUBECONFIG)));
  assert.deepEqual(await project.findings(), []);
  assert.deepEqual(project.starts(), starts);
});

test('a finding lands on the value that caused it, or else on the template', async (t) => {
  const project = helmProject(t, {
    ...chart('charts/wiki', { 'templates/set.yaml': SET.replace('[ReadWriteOnce]', '[ReadWriteOnc]') }),
    'app.yaml': helmRelease({ persistence: { size: '5GB', storageClassName: 'fast', accessModes: ['RWO'] } }),
  });
  assert.deepEqual(
    (await project.findings()).filter((found) => found.startsWith('app.yaml')),
    [
      'app.yaml error invalid-quantity 5GB',
      'app.yaml warning value-not-read storageClassName',
      'app.yaml error invalid-value RWO',
    ],
  );
  const inTemplate = (await project.json('check')).filter(({ file }) => file.endsWith('set.yaml'));
  assert.deepEqual(
    inTemplate.map(({ line }) => line),
    [16],
  );
});

test('Applications, ApplicationSets, kustomize and a chart on its own each give a release', async (t) => {
  const source = { path: 'charts/wiki', helm: { valueFiles: ['values-{{env}}.yaml'] } };
  const { metadata, spec } = application(source, 'set-{{env}}');
  const generators = [{ list: { elements: [{ env: 'a' }, { env: 'b' }] } }];
  const project = helmProject(t, {
    ...chart('charts/wiki', {
      'values-a.yaml': 'persistence: {size: 3Gi}',
      'values-b.yaml': 'persistence: {size: 4Gi}',
    }),
    ...chart('alone', { 'values-prod.yaml': 'persistence: {size: 5Gi}' }, { name: 'alone' }),
    'set.yaml': stringify({
      ...application({}),
      kind: 'ApplicationSet',
      spec: { generators, template: { metadata, spec } },
    }),
    'kustomization.yaml': stringify({
      namespace: 'built',
      namePrefix: 'my-',
      helmCharts: [{ name: 'wiki', releaseName: 'inflated', valuesInline: { persistence: { size: '6Gi' } } }],
    }),
  });
  assert.deepEqual(await project.listed(), [
    'null/alone-pages 5Gi null',
    'built/my-inflated-pages 6Gi null',
    'shop/set-a-pages 3Gi null',
    'shop/set-b-pages 4Gi null',
  ]);
});

test("an edit of one environment's values renders no other environment", async (t) => {
  const project = helmProject(
    t,
    chart('wiki', { 'values-dev.yaml': 'replicas: 1', 'values-prod.yaml': 'replicas: 3' }),
  );
  await project.listed();
  const forBoth = project.starts().length;
  project.write({ 'wiki/values-dev.yaml': 'replicas: 4' });
  await project.listed();
  assert.equal(project.starts().length - forBoth, forBoth / 2);
});

test('values that are not in the files do not become facts', async (t) => {
  const valuesFrom = [{ kind: 'Secret', name: 'in-the-cluster' }];
  const project = helmProject(t, {
    ...WIKI,
    'app.yaml': helmRelease({ persistence: { storageClass: '${CLASS}' } }, LOCAL, { valuesFrom }),
  });
  assert.deepEqual(await project.listed(), ['shop/notes-pages null null']);
  assert.deepEqual(await project.findings(), []);
});

test('an edit of a helper is judged, though it is no manifest', async (t) => {
  const project = helmProject(t, { ...WIKI, 'app.yaml': helmRelease({ persistence: { storageClass: 'fast' } }) });
  project.write({ 'charts/wiki/templates/_helpers.tpl': '{{ define "wiki.class" }}storageClassName: slow{{ end }}' });
  const { status, stdout } = await project.run(['check', '--since', 'HEAD']);
  assert.equal(status, 1);
  assert.match(stdout, /storageClassName was "fast"/);
  const earlier = folderWith(t, { ...WIKI, 'app.yaml': helmRelease({ persistence: { storageClass: 'fast' } }) });
  assert.match((await project.run(['check', '--against', earlier])).stdout, /storageClassName was "fast"/);
});

test("a chart that fails gets Helm's message on its line, and is not judged in a plan", async (t) => {
  const project = helmProject(t, { ...WIKI, 'app.yaml': helmRelease() });
  project.write({
    'charts/wiki/templates/claim.yaml': CLAIM.replace('.Release.Name', 'required "Name an owner" .Values.owner'),
  });
  const [found, ...others] = await project.json('check');
  assert.deepEqual(
    [found.code, found.file, found.line, others],
    ['chart-fails', 'charts/wiki/templates/claim.yaml', 5, []],
  );
  assert.match(found.message, /Name an owner/);
  const plan = await project.run(['plan']);
  assert.equal(plan.status, 1);
  assert.match(plan.stdout, /not judged/i);
});

test('mending a chart that failed deletes no claim', async (t) => {
  const broken = chart('charts/wiki', { 'templates/other.yaml': '{{ fail "Not yet" }}' });
  const project = helmProject(t, { ...broken, 'app.yaml': helmRelease() });
  project.write({ 'charts/wiki/templates/other.yaml': '', 'charts/wiki/templates/claim.yaml': `${CLAIM}# Mended.\n` });
  const { status, stdout } = await project.run(['plan']);
  assert.match(stdout, /is not rendered for the baseline/);
  assert.doesNotMatch(stdout, /deleted/);
  assert.equal(status, 0);
});

test('a schema is applied, unless it names a URL', async (t) => {
  const server = await serve(t);
  const schema = (replicas) => ({ 'charts/wiki/values.schema.json': JSON.stringify({ properties: { replicas } }) });
  const project = helmProject(t, {
    ...WIKI,
    ...schema({ type: 'integer' }),
    'app.yaml': helmRelease({ replicas: 'two' }),
  });
  assert.deepEqual(await project.findings(), ['app.yaml error chart-fails replicas']);
  project.write(schema({ $ref: `http://${server.host}/schema.json` }));
  assert.deepEqual(await project.listed(), ['shop/notes-pages 1Gi null']);
  assert.deepEqual(server.requests, []);
});

test('a schema is not applied where the release switches it off, or a value is unknown', async (t) => {
  const schema = JSON.stringify({ properties: { replicas: { type: 'integer' } } });
  const project = helmProject(t, { ...WIKI, 'charts/wiki/values.schema.json': schema });
  const helm = { skipSchemaValidation: true, valuesObject: { replicas: 'two' } };
  for (const release of [
    helmRelease({ replicas: 'two' }, LOCAL, { upgrade: { disableSchemaValidation: true } }),
    stringify(application({ path: 'charts/wiki', helm })),
    helmRelease({ replicas: '${REPLICAS}' }),
  ]) {
    project.write({ 'app.yaml': release });
    assert.deepEqual(await project.listed(), ['shop/notes-pages 1Gi null']);
  }
});

test("an Application's indexed parameters, API versions and namespace reach Helm", async (t) => {
  const claim = CLAIM.replace(/.*if .Values.*/, '{{- range .Values.disks }}\n---')
    .replace('{{ .Release.Name }}-pages', '{{ .name }}-{{ $.Release.Namespace }}')
    .replace(/\{\{ toJson.*\n.*/, '[ReadWriteOnce]')
    .replace('.Values.persistence.size', '.size');
  const template = `{{- if .Capabilities.APIVersions.Has "disks.example.com/v1" }}\n${claim}{{- end }}\n`;
  const parameters = { 'disks[0].size': '3Gi', 'disks[1].name': 'b', 'disks[1].size': '4Gi' };
  const helm = {
    namespace: 'other',
    apiVersions: ['disks.example.com/v1'],
    values: 'disks: [{name: a, size: 1Gi}]',
    parameters: Object.entries(parameters).map(([name, value]) => ({ name, value })),
  };
  const project = helmProject(t, {
    ...chart('charts/wiki', { 'templates/claim.yaml': template }),
    'app.yaml': stringify(application({ path: 'charts/wiki', helm })),
  });
  assert.deepEqual(await project.listed(), ['shop/a-other 3Gi null', 'shop/b-other 4Gi null']);
});

test('a chart for older releases of Kubernetes is no fault, and says how to have it rendered', async (t) => {
  const project = helmProject(t, {
    ...chart('charts/wiki', {}, { kubeVersion: '<1.31.0-0' }),
    'app.yaml': helmRelease(),
  });
  const [{ severity, message }] = await project.json('check');
  assert.match(`${severity} ${message}`, /^info .*Set kubernetesVersion/);
  project.write({ '.kubestow.yaml': "kubernetesVersion: '1.30'\n" });
  assert.deepEqual(await project.listed(), ['shop/notes-pages 1Gi null']);
});

test('a new version of a dependency that is not at hand is not judged', async (t) => {
  const needing = (version) =>
    chart('charts/wiki', {}, { dependencies: [{ name: 'db', version, repository: 'http://127.0.0.1:9' }] });
  const project = helmProject(t, { ...needing('1.0.0'), 'app.yaml': helmRelease() });
  project.write({ 'charts/wiki/values-other.yaml': 'replicas: 1' });
  assert.doesNotMatch((await project.run(['plan'])).stdout, /not judged/i);
  project.write(needing('2.0.0'));
  assert.match((await project.run(['plan'])).stdout, /Not judged[^]*HelmRelease notes are edited[^]*dependency\s+db/);
});

test('Helm sees nothing from outside the repository', async (t) => {
  const outside = folderWith(t, { name: 'from-outside' });
  const template = CLAIM.replace('.Release.Name', '.Files.Get "name"');
  const project = helmProject(t, chart('wiki', { 'templates/claim.yaml': template }));
  symlinkSync(join(outside, 'name'), join(project.folder, 'wiki/name'));
  const { stdout, stderr } = await project.run(['list']);
  assert.doesNotMatch(stdout, /from-outside/);
  assert.match(stderr, /does not render chart wiki: name lies outside the repository/);
  assert.deepEqual(project.starts(), []);
});

test("Helm sees nothing from Git's own folder, which may hold a token", async (t) => {
  const template = CLAIM.replace('.Release.Name', '.Files.Get "name"');
  const project = helmProject(t, { ...chart('wiki', { 'templates/claim.yaml': template }), '.git/token': 'from-git' });
  symlinkSync('../.git/token', join(project.folder, 'wiki/name'));
  const { stdout, stderr } = await project.run(['list']);
  assert.doesNotMatch(stdout, /from-git/);
  assert.match(stderr, /does not render chart wiki: name lies outside the repository/);
});

test('the files that templates read, and a dependency that is switched off, add nothing to the list', async (t) => {
  const dependencies = [
    { name: 'db', version: '1.0.0', tags: ['extras'] },
    { name: 'far', version: '1.0.0', repository: 'http://127.0.0.1:9', tags: ['extras'] },
  ];
  const files = { 'files/claim.yaml': CLAIM, 'templates/claim.yaml': '{{ tpl (.Files.Get "files/claim.yaml") . }}' };
  const project = helmProject(t, {
    ...chart('charts/wiki', files, { dependencies }),
    ...chart('charts/wiki/charts/db', {}, { name: 'db' }),
    'app.yaml': helmRelease({ tags: { extras: false } }),
  });
  assert.deepEqual(await project.listed(), ['shop/notes-pages 1Gi null']);
  assert.equal((await project.run(['list'])).stderr, '');
});

test("Helm neither updates nor deletes a claim that is an install's hook", async (t) => {
  const hook = CLAIM.replace('spec:', '  annotations: {helm.sh/hook: pre-install}\nspec:');
  const project = helmProject(t, {
    ...chart('charts/wiki', { 'templates/claim.yaml': hook }),
    'app.yaml': helmRelease(),
  });
  for (const [persistence, expected] of [
    [{ size: '1Mi' }, /Helm does not update it, since it has helm.sh\/hook: pre-install/],
    [{ enabled: false }, /Helm keeps it, since it has helm.sh\/hook: pre-install/],
  ]) {
    project.write({ 'app.yaml': helmRelease({ persistence }) });
    const { status, stdout } = await project.run(['plan']);
    assert.match(stdout, expected);
    assert.equal(status, 0);
  }
});

test("a kustomization's charts and generators give the claims that kustomize builds", async (t) => {
  const size = (amount) => ({ persistence: { size: amount } });
  const both = { valuesFile: 'site.yaml', valuesInline: size('5Gi') };
  const helmCharts = [
    { releaseName: 'a', namespace: 'own', ...both },
    { releaseName: 'b', valuesMerge: 'merge', ...both },
    { releaseName: 'c', valuesMerge: 'merge', valuesInline: size('6Gi') },
    { releaseName: 'd', valuesMerge: 'replace', ...both },
    { valuesInline: size('7Gi'), additionalValuesFiles: ['site.yaml'] },
  ].map((release) => ({ name: 'wiki', ...release }));
  const generator = { apiVersion: 'builtin', kind: 'HelmChartInflationGenerator', metadata: { name: 'wiki' } };
  const project = helmProject(t, {
    ...chart('charts/wiki', { 'templates/claim.yaml': CLAIM.replace('pages', '{{ .Release.Namespace }}') }),
    'site.yaml': stringify(size('4Gi')),
    'generator.yaml': stringify({
      ...generator,
      name: 'wiki',
      releaseName: 'e',
      namespace: 'own',
      valuesFile: 'site.yaml',
    }),
    'kustomization.yaml': stringify({ namespace: 'top', generators: ['generator.yaml'], helmCharts }),
  });
  const env = { ...process.env, ...project.env, PATH: companionsPath() };
  const args = ['build', '--enable-helm', '--helm-command', realHelm()];
  const built = claimsPrinted(execFileSync('kustomize', args, { cwd: project.folder, env, encoding: 'utf8' }), 'top');
  assert.equal(built.length, 6);
  assert.deepEqual(
    await project.listed(),
    built.map((claim) => claim.replace('? ReadWriteOnce', 'null')),
  );
  project.write({ 'site.yaml': stringify(size('4GB')) });
  assert.deepEqual(await project.findings(), ['site.yaml error invalid-quantity 4GB']);
});

test('without Helm, the command says so once and names no claim', async (t) => {
  const project = helmProject(t, {
    ...WIKI,
    'app.yaml': helmRelease(),
    'other.yaml': helmRelease().replace('notes', 'other'),
  });
  const { stdout, stderr } = await project.run(['list'], { KUBESTOW_HELM: '', PATH: '' });
  assert.equal(stderr.match(/helm is not on PATH\. Install Helm/g).length, 1);
  assert.doesNotMatch(stdout, /pages/);
});
