// What Flux and Argo CD deploy is what is converted. test/engine runs such programs on the real engine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { documents, kustomization, pv, pvc } from '../support/storage';
import { application, fluxKustomization, helmRelease, helmRepository, manifest } from './gitops';
import { attempt, converted, refused, resourcesOf } from './support';

/** The arguments for converting `folder`, with the other files around it. */
function inFolder(files, folder, options = {}) {
  const named = Object.entries(files).filter(([name]) => name.startsWith(`${folder}/`));
  return [named.map(([name, text]) => ({ name, text, found: true })), { folders: [folder], beside: files, ...options }];
}

const APP = { 'app/kustomization.yaml': kustomization({ resources: ['claim.yaml'] }), 'app/claim.yaml': pvc('data') };
const REPOSITORY = helmRepository('https://charts.example.com');
const namesIn = (...args) => resourcesOf(...args).map(({ name }) => name);

test('a folder, one of its files and its Kustomization all give what Flux builds', () => {
  const ks = fluxKustomization('shop', './app', { targetNamespace: 'shop', namePrefix: 'p-' });
  const files = { ...APP, 'flux/ks.yaml': ks };
  assert.deepEqual(namesIn(...inFolder(files, 'app')), ['shop/p-data']);
  assert.deepEqual(namesIn(...inFolder(files, 'flux')), ['shop/p-data']);
  assert.deepEqual(namesIn([{ name: 'app/claim.yaml', text: pvc('data') }], { beside: files }), ['shop/p-data']);
});

test("Flux's and Argo CD's own resources stay in the program, suspended, unless the options say otherwise", () => {
  const files = {
    'repo/ks.yaml': fluxKustomization('shop', './repo/shop', { suspend: false }),
    'repo/shop/all.yaml': documents(helmRelease('wiki'), REPOSITORY),
    'repo/app.yaml': application('logs', { path: 'repo/logs' }, 'logs'),
    'repo/logs/claim.yaml': pvc('logs'),
  };
  const kindsUnder = (gitops) =>
    resourcesOf(...inFolder(files, 'repo', { all: true, gitops }))
      .map(({ type, inputs: { kind, metadata, spec } }) => {
        const isSuspended = spec?.suspend || metadata?.annotations?.['argocd.argoproj.io/skip-reconcile'] === 'true';
        return (kind ?? type.split('.').at(-1)) + (isSuspended ? ' suspended' : '');
      })
      .sort()
      .join(', ');
  assert.deepEqual([undefined, 'drop', 'keep'].map(kindsUnder), [
    'Application suspended, HelmRelease suspended, HelmRepository, Kustomization suspended, PersistentVolumeClaim, Release',
    'PersistentVolumeClaim, Release',
    'Application, HelmRelease, HelmRepository, Kustomization, PersistentVolumeClaim',
  ]);
  const { code } = converted(...inFolder(files, 'repo', { all: true, import: true }));
  for (const step of [
    /patch .*kustomization\S+\/shop .*suspend/,
    /patch .*helmrelease\S+\/wiki .*suspend/,
    /logs \S+skip-reconcile=true/,
  ])
    assert.match(code, step);
});

test('a Kustomization is adopted from the namespace that the kustomization above it sets', () => {
  const files = {
    ...APP,
    'apps/kustomization.yaml': kustomization({ resources: ['shop/ks.yaml'], namespace: 'team' }),
    'apps/shop/ks.yaml': fluxKustomization('shop', './app').replace('  namespace: flux-system\n', ''),
  };
  const { options } = resourcesOf(...inFolder(files, 'apps/shop', { all: true, import: true })).at(-1);
  assert.equal(options.import, 'team/shop');
});

test("Argo CD's destination and prefix count, and its definitions are kept", () => {
  const definition = manifest(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    { name: 'as.example.com' },
    {
      spec: { group: 'example.com', names: { kind: 'A', plural: 'as' }, scope: 'Namespaced', versions: [] },
    },
  );
  const files = {
    ...APP,
    'plain/all.yaml': documents(definition, pvc('logs')),
    'argo/apps.yaml': documents(
      application('shop', { path: 'app', kustomize: { namePrefix: 'a-' } }, 'shop'),
      application('plain', { path: 'plain' }, 'logs'),
    ),
  };
  assert.deepEqual(namesIn(...inFolder(files, 'argo', { all: true, gitops: 'drop' })), [
    'shop/a-data',
    'as.example.com',
    'logs/logs',
  ]);
  assert.match(
    converted(...inFolder(files, 'app')).code,
    /kubectl annotate .*--namespace=shop persistentvolumeclaim\/a-data .*Prune=false,Delete=false/,
  );
});

test('a folder inside a larger build gives only its own objects, as that build leaves them', () => {
  const files = {
    'apps/kustomization.yaml': kustomization({ resources: ['a', 'b.yaml'] }),
    'apps/a/kustomization.yaml': kustomization({ resources: ['../../app'] }),
    'apps/b.yaml': pvc('other'),
    ...APP,
    'flux/ks.yaml': fluxKustomization('apps', './apps', { targetNamespace: 'shop' }),
  };
  assert.deepEqual(namesIn(...inFolder(files, 'apps/a')), ['shop/data']);
});

test('a folder inside a larger build gives only its own copy of a base that its neighbours share', () => {
  const team = (namespace) => kustomization({ resources: ['../../app'], namespace });
  const files = {
    ...APP,
    'teams/kustomization.yaml': kustomization({ resources: ['a', 'b'], namePrefix: 'p-' }),
    'teams/a/kustomization.yaml': team('a'),
    'teams/b/kustomization.yaml': team('b'),
    'flux/ks.yaml': fluxKustomization('teams', './teams'),
  };
  const [{ name, options }, ...others] = resourcesOf(...inFolder(files, 'teams/b'));
  assert.deepEqual([name, options.aliases[0], others], ['b/p-data', { name: 'b/data' }, []]);
  assert.deepEqual(namesIn(...inFolder(files, 'app')), ['a/p-data', 'b/p-data']);
});

test('where several build one folder, the user chooses by name or by cluster', () => {
  const tenants = {
    ...APP,
    'flux/ks.yaml': documents(['a', 'b'].map((name) => fluxKustomization(name, './app', { targetNamespace: name }))),
  };
  assert.match(
    refused(...inFolder(tenants, 'app')),
    /^error: Several builds .* --build: a \(to the namespace a, by flux\/ks.yaml\) or b /,
  );
  assert.deepEqual(namesIn(...inFolder(tenants, 'app', { builds: ['b'] })), ['b/data']);
  assert.deepEqual(namesIn(...inFolder(tenants, 'app', { builds: ['a', 'b'] })), ['a/data', 'b/data']);
  assert.match(refused(...inFolder(tenants, 'app', { builds: ['c'] })), /no build "c". Name a or b/);

  const inCluster = (name) => ({
    [`clusters/${name}/ks.yaml`]: fluxKustomization('app', './app', { targetNamespace: name }),
  });
  const clusters = { ...APP, ...inCluster('prod'), ...inCluster('test') };
  const { buildChoices } = attempt(...inFolder(clusters, 'app'));
  assert.deepEqual(
    buildChoices.map(({ name }) => [name, ...namesIn(...inFolder(clusters, 'app', { builds: [name] }))]),
    [
      ['clusters/prod', 'prod/data'],
      ['clusters/test', 'test/data'],
    ],
  );
  assert.match(refused(...inFolder(clusters, 'app', { builds: ['app'] })), /Several builds/);
});

test('a resource answers to the names that its file and its kustomization alone give it', () => {
  const files = {
    ...APP,
    'prod/kustomization.yaml': kustomization({ resources: ['../app'], namePrefix: 'p-' }),
  };
  const aliasesIn = (all, options) =>
    resourcesOf(...inFolder(all, 'prod', options)).map(({ name, options }) => [name, options.aliases]);
  assert.deepEqual(aliasesIn(files), [['p-data', [{ name: 'data' }]]]);
  const deployed = { ...files, 'flux/ks.yaml': fluxKustomization('a', './prod', { targetNamespace: 'a' }) };
  assert.deepEqual(aliasesIn(deployed), [['a/p-data', [{ name: 'p-data' }, { name: 'data' }]]]);
  const { code, said } = converted(...inFolder(deployed, 'prod', { language: 'yaml' }));
  assert.deepEqual(
    Object.values(parse(code).resources).map(({ name }) => name),
    ['p-data'],
  );
  assert.match(said, /If a stack has it as "data".*pulumi state rename/);

  const twice = { ...deployed, 'flux/more.yaml': fluxKustomization('b', './prod', { targetNamespace: 'b' }) };
  assert.deepEqual(aliasesIn(twice, { builds: ['a', 'b'] }), [
    ['a/p-data', undefined],
    ['b/p-data', undefined],
  ]);
  assert.deepEqual(aliasesIn(twice, { builds: ['a', 'b'], namespace: 'b' }), [
    ['a/p-data', undefined],
    ['b/p-data', [{ name: 'p-data' }, { name: 'data' }]],
  ]);
});

test('each copy of a shared base answers to the name that its own overlay gives it', () => {
  const overlay = (prefix) => kustomization({ resources: ['../../app'], namePrefix: prefix });
  const overlays = { ...APP, 'all/a/kustomization.yaml': overlay('a-'), 'all/b/kustomization.yaml': overlay('b-') };
  const inShop = (name, path) => fluxKustomization(name, path, { targetNamespace: 'shop' });
  for (const files of [
    { ...overlays, 'ks.yaml': documents(inShop('a', './all/a'), inShop('b', './all/b')) },
    {
      ...overlays,
      'all/kustomization.yaml': kustomization({ resources: ['a', 'b'] }),
      'ks.yaml': inShop('all', './all'),
    },
  ])
    assert.deepEqual(
      resourcesOf(...inFolder(files, 'all')).map(({ name, options }) => [name, options.aliases]),
      [
        ['shop/a-data', [{ name: 'a-data' }]],
        ['shop/b-data', [{ name: 'b-data' }]],
      ],
    );
});

test('in Pulumi YAML, a file that is named alone keeps the name that it writes', () => {
  const beside = {
    'app/kustomization.yaml': kustomization({ resources: ['claim.yaml'], namespace: 'shop' }),
    'ks.yaml': fluxKustomization('shop', './app'),
  };
  const { code } = converted([{ name: 'app/claim.yaml', text: pvc('data') }], { beside, language: 'yaml' });
  const [{ name, properties }] = Object.values(parse(code).resources);
  assert.deepEqual([name, properties.metadata.namespace], ['data', 'shop']);
});

const withVariables = (text, postBuild, more = {}) =>
  inFolder(
    { 'app/all.yaml': text, 'flux/ks.yaml': fluxKustomization('shop', './app', { postBuild }), ...more },
    'app',
    { all: true },
  );
const from = (kind) => [{ kind, name: 'settings' }];

test('only the variables that cannot be known become config values', () => {
  const text = pv('a', {
    size: '${SIZE:=5Gi}',
    csi: undefined,
    nfs: { server: '${SITE}.${DOMAIN}', path: '/$${kept}', readOnly: '${READ_ONLY}' },
  });
  const args = withVariables(text, { substitute: { SITE: 'north' }, substituteFrom: from('ConfigMap') });
  const { capacity, nfs } = resourcesOf(...args)[0].inputs.spec;
  assert.deepEqual(
    [capacity.storage, nfs],
    ['<require SIZE>', { server: 'north.<require DOMAIN>', path: '/${kept}', readOnly: '<requireBoolean READ_ONLY>' }],
  );
  const { code, said } = converted(...args);
  for (const text of [code, said]) assert.match(text, /pulumi config set SIZE 5Gi #[^]*pulumi config set DOMAIN #/);
});

test('no value of a Secret reaches the program or a message', () => {
  const secret = (name, body) => manifest('v1', 'Secret', { name, namespace: 'flux-system' }, body);
  const text = documents(
    secret('login', {
      stringData: { password: 'hunter2', token: '${TOKEN}', empty: '' },
      data: { key: btoa('hunter3') },
    }),
    manifest('v1', 'ConfigMap', { name: 'urls' }, { data: { url: 'https://${TOKEN}@host', lines: 'a\n${TOKEN}\n' } }),
    secret('sealed', { stringData: { key: 'ENC[AES256_GCM,data:abc]' }, sops: { mac: 'ENC[def]' } }),
  );
  const args = withVariables(
    text,
    { substituteFrom: from('Secret') },
    { 'flux/settings.yaml': secret('settings', { stringData: { TOKEN: 'hunter4' } }) },
  );
  const [login, urls, sealed] = resourcesOf(...args).map(({ inputs }) => inputs);
  assert.deepEqual(login.stringData, {
    password: '<requireSecret flux-system-login-password>',
    token: '<requireSecret TOKEN>',
    empty: '',
  });
  assert.deepEqual(urls.data, { url: 'https://<requireSecret TOKEN>@host', lines: 'a\n<requireSecret TOKEN>\n' });
  assert.deepEqual(Object.keys(sealed), ['metadata', 'stringData']);
  const { code, log } = converted(...args);
  assert.doesNotMatch(code + log, new RegExp(`hunter|${btoa('hunter3')}|ENC\\[`));
  assert.match(log, /pulumi config set --secret flux-system-login-key # .*in base64/);
});

test('an object whose name is not known is created, but cannot be adopted', () => {
  const [sources, options] = withVariables(pvc('${APP}-data'), { substituteFrom: from('ConfigMap') });
  assert.equal(resourcesOf(sources, options)[0].inputs.metadata.name, '<require APP>-data');
  assert.match(refused(sources, { ...options, import: true }), /cannot be adopted, since its name is not known/);
});

test("a HelmRelease becomes a protected Release, under Flux's name for it and with all its values", () => {
  const values = manifest('v1', 'ConfigMap', { name: 'values' }, { data: { 'values.yaml': 'a: {b: 1, c: 2}' } });
  const spec = {
    targetNamespace: 'docs',
    timeout: '1m30s',
    valuesFrom: [{ kind: 'ConfigMap', name: 'values' }],
    values: { a: { b: [true] } },
  };
  const [release, ...others] = resourcesOf(documents(helmRelease('wiki', spec), REPOSITORY, values), {
    all: true,
    gitops: 'drop',
  });
  assert.deepEqual(release, {
    type: 'helm.v3.Release',
    name: 'docs/docs-wiki',
    inputs: {
      name: 'docs-wiki',
      namespace: 'docs',
      chart: 'wiki',
      version: '1.0.0',
      repositoryOpts: { repo: 'https://charts.example.com' },
      timeout: 90,
      values: { a: { b: [true], c: 2 } },
    },
    options: { protect: true },
  });
  assert.deepEqual(
    others.map(({ type }) => type),
    ['core.v1.ConfigMap'],
  );
  const [{ inputs, options }] = resourcesOf(
    documents(helmRelease('wiki', {}, { namespace: 'docs' }), helmRepository('oci://registry.example.com/charts/')),
    { all: true, import: true },
  );
  assert.deepEqual([inputs.chart, options.import], ['oci://registry.example.com/charts/wiki', 'docs/wiki']);
});

test('a HelmRelease that the provider cannot express stays, protected, and says that Flux must keep running', () => {
  const inGit = { chart: { spec: { chart: './wiki', sourceRef: { kind: 'GitRepository', name: 'charts' } } } };
  for (const [spec, source, cause] of [
    [{ postRenderers: [{ kustomize: {} }] }, REPOSITORY, /patches what its chart renders/],
    [{ valuesFrom: from('Secret') }, REPOSITORY, /values from the Secret "settings"/],
    [{ valuesFrom: from('ConfigMap') }, REPOSITORY, /do not hold the values/],
    [{ targetNamespace: 'other' }, REPOSITORY, /record in another namespace/],
    [inGit, REPOSITORY, /GitRepository "charts"/],
    [{}, helmRepository('https://charts.example.com', { secretRef: { name: 'login' } }), /credentials/],
    [{}, [], /do not say where the HelmRepository "charts" points/],
  ]) {
    const args = [documents(helmRelease('wiki', spec, { namespace: 'docs' }), source), { all: true, import: true }];
    const [{ inputs, options }] = resourcesOf(...args);
    assert.deepEqual([inputs.kind, options.protect], ['HelmRelease', true]);
    assert.match(/Flux must keep running: .*/.exec(converted(...args).said)[0], cause);
  }
});
