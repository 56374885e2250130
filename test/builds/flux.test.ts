import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { documents, kustomization, project, pvc, sc } from '../support/storage';
import { built, findings, fluxKustomization, summaries } from './support';

const DEFAULTED = pvc('${APP}', { size: '${DATA_SIZE:=5Gi}' });

const app = (spec, files = {}) => ({
  'sync/app.yaml': fluxKustomization('app', { path: './apps/app', components: ['../../parts/data'], ...spec }),
  'apps/app/kustomization.yaml': kustomization({ resources: [] }),
  'parts/data/kustomization.yaml': kustomization({ kind: 'Component', resources: ['claim.yaml'] }),
  'parts/data/claim.yaml': DEFAULTED,
  ...files,
});

const substituting = (substitute, files) => app({ postBuild: { substitute: { APP: 'wiki', ...substitute } } }, files);
const resize = (value) => ({
  target: { kind: 'PersistentVolumeClaim' },
  patch: stringify([{ op: 'replace', path: '/spec/resources/requests/storage', value }]),
});

/** `namespace/name size` of each built claim, with `?` for an unknown size. */
const claims = (files) =>
  [...project(files).snapshot.objects()]
    .filter(({ kind, build }) => kind === 'PersistentVolumeClaim' && build)
    .map(
      ({ namespace = '', name, root }) =>
        `${namespace}/${name} ${root.at('spec.resources.requests.storage').string ?? '?'}`,
    )
    .sort();

test('path, components, patches, namespace, prefix and variables are applied', () => {
  assert.deepEqual(claims(substituting({})), ['/wiki 5Gi']);
  const spec = {
    targetNamespace: 'docs',
    namePrefix: 'a-',
    patches: [resize('${BIG}')],
    postBuild: { substitute: { APP: 'wiki', BIG: '9Gi' } },
  };
  assert.deepEqual(claims(app(spec)), ['docs/a-wiki 9Gi']);
});

test('a bad value is reported where it is set: in substitute, or in the default', () => {
  assert.deepEqual(summaries(substituting({ DATA_SIZE: '50GB' })), ['sync/app.yaml invalid-quantity 50GB']);
  const badDefault = { 'parts/data/claim.yaml': DEFAULTED.replace('5Gi', '5GB') };
  assert.deepEqual(summaries(substituting({}, badDefault)), ['parts/data/claim.yaml invalid-quantity 5GB']);
  assert.deepEqual(summaries(substituting({ DATA_SIZE: '1Gi' }, badDefault)), []);
  const withUnit = { 'parts/data/claim.yaml': pvc('${APP}', { size: '${NUM}Gi' }) };
  assert.deepEqual(summaries(substituting({ NUM: '5G' }, withUnit)), ['sync/app.yaml invalid-quantity 5G']);
});

test('variables give what they give in Flux', () => {
  const substitute = { A: 'data-Store', NUM: '5', T: 'true', E: '', Q: '"7"', L: '[a, b]' };
  // Recorded from the package github.com/fluxcd/pkg/envsubst, between the two YAML conversions that Flux makes.
  const expected = {
    '${NUM}': 5,
    '${T}': true,
    '${Q}': '7',
    '${L}': ['a', 'b'],
    '${E}': null,
    '${U}': null,
    '${E:=x}': 'x',
    '${U:-x}': 'x',
    '${U=x}': 'x',
    '${U:+x}': 'x',
    '${A:+x}': 'data-Store',
    '${U:=${NUM}Gi}': '5Gi',
    '${U:=""}': '',
    '$${A}': '${A}',
    $$A: '$A',
    $A: '$A',
    '${A^^}': 'DATA-STORE',
    '${A,,}': 'data-store',
    '${A^}': 'Data-Store',
    '${#A}': 10,
    '${A:5}': 'Store',
    '${A:0:4}': 'data',
    '${A#data-}': 'Store',
    '${A%-Store}': 'data',
    '${A/a/o}': 'dota-Store',
    '${A//a/o}': 'doto-Store',
    '${A/#data/x}': 'x-Store',
    '${A/%Store/x}': 'data-x',
    'a: ${NUM}': 'a: 5',
    '${NUM}${NUM}': 55,
    '${U:=a: b}': 'a: b',
  };
  const sample = stringify({ apiVersion: 'v1', kind: 'Sample', metadata: { name: 'a' }, texts: Object.keys(expected) });
  assert.deepEqual(
    built(substituting(substitute, { 'parts/data/claim.yaml': sample }), 'Sample')[0].texts,
    Object.values(expected),
  );
});

test('an unread variable is a hint only beside one that is not set', () => {
  const [found, ...others] = findings(substituting({ OLD_SIZE: '50Gi' }));
  assert.deepEqual([found.code, found.severity, found.under, others], ['unread-variable', 'hint', 'OLD_SIZE', []]);
  assert.match(found.message, /DATA_SIZE falls to its default "5Gi"/);
  assert.deepEqual(summaries(substituting({ OLD_SIZE: '50Gi', DATA_SIZE: '1Gi' })), []);
});

test('a variable that nothing sets, with no default, is named', () => {
  const found = findings(substituting({}, { 'parts/data/claim.yaml': pvc('${APP}', { size: '${SIZE}' }) }));
  assert.deepEqual(
    found.map(({ code, under }) => `${code} ${under}`),
    ['unset-variable ${SIZE}'],
  );
});

test('Flux stops at a variable with an invalid name', () => {
  assert.deepEqual(
    findings(substituting({ 'disk-class': 'fast', DATA_SIZE: '1Gi' })).map(({ code }) => code),
    ['build-fails'],
  );
});

test('with no variables, a default is filled in only under substituteStrategy: Always', () => {
  const files = { 'parts/data/claim.yaml': pvc('data', { size: '${SIZE:=5Gi}' }) };
  assert.deepEqual(
    findings(app({}, files)).map(({ code }) => code),
    ['unset-variable'],
  );
  assert.deepEqual(claims(app({ postBuild: { substituteStrategy: 'Always' } }, files)), ['/data 5Gi']);
});

test('substituteFrom is read where it is in the files, and is unknown where it is not', () => {
  const from = (kind, files, substitute = {}) =>
    claims(
      app(
        { postBuild: { substitute: { APP: 'wiki', ...substitute }, substituteFrom: [{ kind, name: 'settings' }] } },
        files,
      ),
    );
  const settings = (kind, body) => ({
    'sync/settings.yaml': stringify({ apiVersion: 'v1', kind, metadata: { name: 'settings' }, ...body }),
  });
  assert.deepEqual(from('ConfigMap', {}), ['/wiki ?']);
  assert.deepEqual(from('ConfigMap', {}, { DATA_SIZE: '2Gi' }), ['/wiki 2Gi']);
  assert.deepEqual(from('ConfigMap', settings('ConfigMap', { data: { DATA_SIZE: '7Gi' } })), ['/wiki 7Gi']);
  assert.deepEqual(from('ConfigMap', settings('ConfigMap', { data: { OTHER: 'a' } })), ['/wiki 5Gi']);
  assert.deepEqual(from('Secret', settings('Secret', { data: { DATA_SIZE: btoa('8Gi') } })), ['/wiki ?']);
  assert.deepEqual(from('Secret', settings('Secret', { stringData: { DATA_SIZE: 'ENC[AES256_GCM,data:a]' } })), [
    '/wiki ?',
  ]);
});

test('without postBuild, or where it is switched off, a variable stays unknown', () => {
  assert.deepEqual(claims(app({})), ['/undefined ?']);
  const annotations = { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' };
  assert.deepEqual(
    claims(substituting({}, { 'parts/data/claim.yaml': pvc('a', { size: '${S:=1GB}', metadata: { annotations } }) })),
    ['/a ?'],
  );
});

test("a CSI template must be escaped from Flux's substitution", () => {
  const withSecret = (name) => {
    const parameters = {
      'csi.storage.k8s.io/node-stage-secret-name': name,
      'csi.storage.k8s.io/node-stage-secret-namespace': 'a',
    };
    return summaries(substituting({}, { 'parts/data/claim.yaml': sc('fast', { parameters }) }));
  };
  assert.deepEqual(withSecret('$${pvc.name}'), []);
  assert.deepEqual(withSecret('${pvc.name}'), ['parts/data/claim.yaml build-fails ${pvc.name}']);
});

const bootstrap = (cluster, size) => ({
  [`clusters/${cluster}/flux-system/kustomization.yaml`]: kustomization({ resources: ['sync.yaml'] }),
  [`clusters/${cluster}/flux-system/sync.yaml`]: fluxKustomization('flux-system', { path: `./clusters/${cluster}` }),
  [`clusters/${cluster}/settings.yaml`]: stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'settings' },
    data: { DATA_SIZE: size },
  }),
  [`clusters/${cluster}/apps.yaml`]: fluxKustomization('apps', {
    path: './sync',
    patches: [
      {
        target: { kind: 'Kustomization' },
        patch: fluxKustomization('any', { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'settings' }] } }),
      },
    ],
  }),
});

test('each bootstrapped cluster builds the shared apps, as their parents patch them, with its own variables', () => {
  const files = substituting({}, { ...bootstrap('east', '1Gi'), ...bootstrap('west', '2GB') });
  assert.deepEqual(claims(files), ['/wiki 1Gi', '/wiki 2GB']);
  assert.deepEqual(summaries(files), ['clusters/west/settings.yaml invalid-quantity 2GB']);
  const { builds } = project(files).snapshot;
  const parents = builds.map(
    ({ owner }) => `${owner.name} < ${builds.find(({ id }) => id === owner.parent).owner.name}`,
  );
  assert.deepEqual(
    [parents.length, ...new Set(parents)],
    [6, 'flux-system < flux-system', 'apps < flux-system', 'app < apps'],
  );
});

test('a patch inside a patch is judged on its own line', () => {
  const patches = [
    { target: { kind: 'Kustomization' }, patch: fluxKustomization('any', { patches: [resize('3GB')] }) },
  ];
  assert.deepEqual(summaries(substituting({}, { 'top.yaml': fluxKustomization('top', { path: './sync', patches }) })), [
    'top.yaml invalid-quantity 3GB',
  ]);
});

test('a folder with no kustomization gives its files and whole subfolders, less those that are ignored', () => {
  const files = {
    'app.yaml': fluxKustomization('app', { path: './app' }),
    '.sourceignore': 'old/\n',
    'app/deep/a.yaml': pvc('a'),
    'app/old/a.yaml': pvc('a'),
    'app/listed/kustomization.yaml': kustomization({ resources: ['b.yaml'], namespace: 'x' }),
    'app/listed/b.yaml': pvc('b'),
    'app/listed/unlisted.yaml': pvc('c'),
  };
  assert.deepEqual(claims(files), ['/a 1Gi', 'x/b 1Gi']);
});

test("a path counts from its source's root, and one of another repository is not followed", () => {
  const inSubfolder = Object.entries(substituting({})).map(([path, text]) => [`infra/${path}`, text]);
  assert.deepEqual(claims(Object.fromEntries(inSubfolder)), ['/wiki 5Gi']);
  const sourceRef = { kind: 'GitRepository', name: 'vendor' };
  const vendor = documents(
    stringify({
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: 'GitRepository',
      metadata: { name: 'vendor' },
      spec: { url: 'https://git.example.com/vendor' },
    }),
    ['./apps/app', './'].map((path) => fluxKustomization('vendor', { path, sourceRef, patches: [resize('1GB')] })),
  );
  const own = app({ sourceRef: { ...sourceRef, name: 'flux-system' } }, { 'sync/vendor.yaml': vendor });
  assert.deepEqual(
    project(own).snapshot.builds.map(({ owner }) => owner.name),
    ['app'],
  );
});

test('apps that share a component are no variants of each other', () => {
  const files = substituting(
    {},
    {
      'sync/more.yaml': fluxKustomization('more', { path: './apps/more', components: ['../../parts/data'] }),
      'apps/more/kustomization.yaml': kustomization({ resources: [] }),
    },
  );
  assert.deepEqual(
    project(files).snapshot.builds.map(({ isVariant }) => isVariant),
    [false, false],
  );
});

test('two resources that variables give one name are a warning', () => {
  const [found] = findings(substituting({}, { 'parts/data/claim.yaml': documents(pvc('wiki'), DEFAULTED) }));
  assert.deepEqual([found.code, found.severity], ['defined-twice', 'warning']);
});
