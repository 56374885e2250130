import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { kustomization, project, pv, pvc } from '../support/storage';
import { application, built, findings, REPOSITORY, summaries } from './support';

const names = (files) =>
  built(files)
    .map(({ metadata: { namespace = '', name } }) => `${namespace}/${name}`)
    .sort();
const KUSTOMIZED = {
  'app/kustomization.yaml': kustomization({ resources: ['claim.yaml'] }),
  'app/claim.yaml': pvc('data'),
};

test("an Application's Kustomize options and destination are applied", () => {
  const patch = stringify([{ op: 'replace', path: '/spec/resources/requests/storage', value: '2GB' }]);
  const kustomize = { namePrefix: 'a-', commonLabels: { team: 'x' }, patches: [{ target: { name: 'data' }, patch }] };
  const files = {
    ...KUSTOMIZED,
    'argo/app.yaml': application('app', { path: 'app', kustomize }, { destination: { namespace: 'shop' } }),
  };
  assert.deepEqual(built(files)[0].metadata, { name: 'a-data', namespace: 'shop', labels: { team: 'x' } });
  const [found, ...others] = findings(files);
  assert.deepEqual([found.file, found.under, others], ['argo/app.yaml', '2GB', []]);
  assert.match(found.message, /Argo CD Application app/);
});

test('a plain folder gives its files, and the destination is only for those with no namespace', () => {
  const files = (directory) => ({
    'app.yaml': application('app', { path: 'app', directory }, { destination: { namespace: 'shop' } }),
    'app/a.yaml': pvc('a'),
    'app/b.yml': pvc('b', { metadata: { namespace: 'own' } }),
    'app/disk.yaml': pv('disk'),
    'app/deep/c.yaml': pvc('c'),
  });
  assert.deepEqual(names(files()), ['own/b', 'shop/a']);
  assert.deepEqual(names(files({ recurse: true, exclude: '{a.yaml,*.yml}' })), ['shop/c']);
  assert.deepEqual(names(files({ recurse: true, include: '*.yaml' })), ['shop/a', 'shop/c']);
  assert.deepEqual(names(files({ include: '[b-z]*.y*ml' })), ['own/b']);
  assert.deepEqual(names(files({ include: '[!b].y?ml' })), ['shop/a']);
  assert.deepEqual(names(files({ include: '{a,b}.{yaml,yml}' })), ['own/b', 'shop/a']);
  assert.deepEqual(names(files({ include: '{a.yaml}' })), ['shop/a']);
  assert.equal(project(files({ include: '*a'.repeat(40) })).snapshot.builds[0].isIncomplete, true);
  assert.equal(built(files(), 'PersistentVolume')[0].metadata.namespace, undefined);
});

test('an object twice in one source is a warning, and a later source may override it', () => {
  const twice = {
    'app.yaml': application('app', { path: 'app' }),
    'app/a.yaml': pvc('data'),
    'app/b.yaml': pvc('data'),
  };
  assert.deepEqual(
    findings(twice).map(({ code, severity }) => `${severity} ${code}`),
    ['warning defined-twice'],
  );
  const sources = ['app', 'more'].map((path) => ({ repoURL: REPOSITORY, path }));
  const files = {
    ...KUSTOMIZED,
    'more/claim.yaml': pvc('data', { size: '9Gi' }),
    'app.yaml': application('app', {}, { sources }),
  };
  assert.deepEqual(
    built(files).map(({ spec }) => spec.resources.requests.storage),
    ['9Gi'],
  );
  assert.deepEqual(summaries(files), []);
});

test("a chart's templates and another repository's paths are not built", () => {
  const files = {
    ...KUSTOMIZED,
    'chart/Chart.yaml': 'name: shop\n',
    'chart/claim.yaml': pvc('in-chart'),
    'argo/a.yaml': application('chart', { path: 'chart' }),
    'argo/b.yaml': application('app', { path: 'app', repoURL: 'git@git.example.com:team/fleet' }),
    'argo/c.yaml': application('vendor', { path: 'app', repoURL: 'https://git.example.com/vendor' }),
  };
  assert.deepEqual(names(files), ['/data']);
});

test('an ApplicationSet gives an Application for each folder, file or element', () => {
  const folders = {
    'apps/a/claim.yaml': pvc('data'),
    'apps/b/claim.yaml': pvc('data'),
    'apps/b/app.json': '{"team": {"name": "blue"}}',
  };
  const files = (generator, path, namespace) => ({
    ...folders,
    'set.yaml': stringify({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'ApplicationSet',
      metadata: { name: 'apps' },
      spec: {
        generators: [generator],
        template: {
          metadata: { name: namespace },
          spec: { source: { repoURL: REPOSITORY, path }, destination: { namespace } },
        },
      },
    }),
  });
  const directories = [{ path: 'apps/*' }];
  const list = {
    elements: [
      { app: 'a', env: 'east' },
      { app: 'a', env: 'west' },
    ],
  };
  assert.deepEqual(names(files({ git: { directories } }, '{{path}}', '{{path.basename}}')), ['a/data', 'b/data']);
  const excluding = [...directories, { path: 'apps/a', exclude: true }];
  assert.deepEqual(names(files({ git: { directories: excluding } }, '{{ .path.path }}', 'x-{{ .path.basename }}')), [
    'x-b/data',
  ]);
  assert.deepEqual(names(files({ git: { files: [{ path: 'apps/**/app.json' }] } }, '{{path}}', '{{team.name}}')), [
    'blue/data',
  ]);
  assert.deepEqual(names(files({ list }, 'apps/{{app}}', '{{env}}')), ['east/data', 'west/data']);
  assert.equal(
    names(files({ matrix: { generators: [{ list }, { git: { directories } }] } }, '{{path}}', '{{env}}-{{path[1]}}'))
      .length,
    4,
  );
  const namespaces = (generator, path, namespace) =>
    names(files(generator, path, namespace))
      .join()
      .replaceAll('/data', '');
  assert.equal(namespaces({ list, selector: { matchLabels: { env: 'west' } } }, 'apps/a', '{{env}}'), 'west');
  assert.equal(namespaces({ list: { elementsYaml: '- env: north' } }, 'apps/a', '{{env}}'), 'north');
  assert.equal(namespaces({ list }, 'apps/a', '{{ .env | upper | replace "ST" "x" | lower }}'), 'eax,wex');
  assert.equal(namespaces({ list }, 'apps/a', '{{ default .env .missing }}'), 'east,west');
  const prefixed = { directories, pathParamPrefix: 'app', values: { team: 't-{{ .app.path.basename }}' } };
  assert.equal(namespaces({ git: prefixed }, '{{ .app.path.path }}', '{{ .values.team }}'), 't-a,t-b');
  const dependent = [{ list: { elements: [{ only: 'b' }] } }, { git: { directories: [{ path: 'apps/{{only}}' }] } }];
  assert.equal(namespaces({ matrix: { generators: dependent } }, '{{path}}', '{{ index .path.segments 1 }}'), 'b');
  const merge = { mergeKeys: ['env'], generators: [{ list }, { list: { elements: [{ env: 'west', app: 'b' }] } }] };
  assert.equal(namespaces({ merge }, 'apps/{{app}}', '{{env}}-{{app}}'), 'east-a,west-b');
  const template = { metadata: {}, spec: { source: { path: '' }, destination: { namespace: 'own-{{env}}' } } };
  assert.equal(namespaces({ list: { ...list, template } }, 'apps/a', '{{env}}'), 'own-east,own-west');
  assert.deepEqual(project(files({ clusters: {} }, 'apps/{{name}}', '{{name}}')).snapshot.builds, []);
});
