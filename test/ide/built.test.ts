// Hover with each build's final value, and the document of Show Built Storage.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseAllDocuments } from 'yaml';
import { builtDocument, HELP_PROVIDERS, hover, inlayHints } from '../../server/src/service';
import { built, fluxKustomization } from '../builds/support';
import { resource } from '../inventory/support';
import { deployment, documents, kustomization, project, pvc, sc, statefulSet, uriOf } from '../support/storage';

const sizePatch = (size) =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  resources:\n    requests:\n      storage: ${size}\n`;
const STAGING = `resources: [../base]
patches:
  - target: {kind: PersistentVolumeClaim, name: data}
    patch: |-
      - op: replace
        path: /spec/resources/requests/storage
        value: 5Gi
`;
const OVERLAYS = {
  'base/kustomization.yaml': 'resources: [claim.yaml, web.yaml]\n',
  'base/claim.yaml': pvc('data', { storageClassName: 'fast' }),
  'base/web.yaml': deployment('web', 'data', { pod: { containers: [{ name: 'web', image: 'nginx' }] } }),
  'prod/kustomization.yaml': 'resources: [../base]\nnamePrefix: prod-\npatches: [{path: size.yaml}]\n',
  'prod/size.yaml': sizePatch('100Gi'),
  'staging/kustomization.yaml': STAGING,
};

const app = (name, postBuild) =>
  fluxKustomization(name, {
    path: './shared',
    postBuild: { ...postBuild, substitute: { APP: name, ...postBuild.substitute } },
  });
const VARIABLES = {
  'shared/claim.yaml': pvc('${APP}', { size: '${CAPACITY:=5Gi}' }),
  'apps.yaml': documents(app('wiki', { substitute: { CAPACITY: '20Gi' } }), app('blog', {}), app('chat', {})),
};

/** The lines of the hover on the first `word` of a file, up to its first rule, without Markdown. */
function hoverOn(files, path, word) {
  const file = project(files).view(uriOf(path));
  const position = file.sourceFile.lines.positionAt(files[path].indexOf(word) + 1);
  const markdown = hover(file, position, { providers: HELP_PROVIDERS, storageOnly: false })?.contents.value;
  const section = markdown?.split('\n\n---\n\n').find((part) => /^(?:As built|No build)/.test(part));
  return section
    ?.replace(/\]\(<[^>]*>\)|[\\`*[]/g, '')
    .split('\n')
    .filter((line) => line && line !== 'As built:');
}

test("a base's value gives each overlay's, with the line that sets it, and says that none uses it", () => {
  assert.deepEqual(hoverOn(OVERLAYS, 'base/claim.yaml', '1Gi'), [
    '- prod: 100Gi, from prod/size.yaml:8',
    '- staging: 5Gi, from staging/kustomization.yaml:7',
    'No build uses the 1Gi that is written here.',
  ]);
  assert.deepEqual(hoverOn(OVERLAYS, 'base/claim.yaml', 'fast'), ['- prod and staging: fast, from this line']);
  assert.doesNotMatch(hoverOn(OVERLAYS, 'base/claim.yaml', 'data\n').join(), /No build/);
});

test('the link leads to the line', () => {
  const file = project(OVERLAYS).view(uriOf('base/claim.yaml'));
  const position = file.sourceFile.lines.positionAt(OVERLAYS['base/claim.yaml'].indexOf('1Gi'));
  const { value } = hover(file, position, { providers: [], storageOnly: false }).contents;
  assert.ok(value.includes('(<file:///project/prod/size.yaml#L8>)'), value);
});

test('a patch says where it wins, and where a later one overrides it', () => {
  assert.deepEqual(hoverOn(OVERLAYS, 'prod/size.yaml', '100Gi'), ['- prod: 100Gi, from this line']);
  assert.deepEqual(hoverOn(OVERLAYS, 'staging/kustomization.yaml', '5Gi'), ['- staging: 5Gi, from this line']);
  const later = {
    ...OVERLAYS,
    'eu/kustomization.yaml':
      'resources: [../prod, ../staging]\npatches: [{path: size.yaml, target: {kind: PersistentVolumeClaim}}]\n',
    'eu/size.yaml': sizePatch('300Gi'),
  };
  assert.deepEqual(hoverOn(later, 'prod/size.yaml', '100Gi'), [
    '- eu: 300Gi, from eu/size.yaml:8',
    'No build uses the 100Gi that is written here.',
  ]);
  assert.match(hoverOn(later, 'staging/kustomization.yaml', '5Gi').at(-1), /^No build uses the 5Gi/);
});

test('a field that a patch removes is not set, and a claim that is deleted is used by no build', () => {
  const withPatch = (patch) => ({
    'base/kustomization.yaml': 'resources: [claim.yaml]\n',
    'base/claim.yaml': OVERLAYS['base/claim.yaml'],
    'prod/kustomization.yaml': kustomization({
      resources: ['../base'],
      patches: [{ patch, target: { kind: 'PersistentVolumeClaim' } }],
    }),
  });
  const removing = withPatch('- {op: remove, path: /spec/storageClassName}\n');
  assert.equal(hoverOn(removing, 'base/claim.yaml', 'fast')[0], '- prod: not set');
  const deleting = withPatch('$patch: delete\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n');
  assert.deepEqual(hoverOn(deleting, 'base/claim.yaml', '1Gi'), ['No build uses the 1Gi that is written here.']);
});

test("a variable gives each app's value, and its own value says where it lands", () => {
  assert.deepEqual(hoverOn(VARIABLES, 'shared/claim.yaml', '${CAPACITY'), [
    '- Flux Kustomization blog and Flux Kustomization chat: 5Gi, from this line',
    '- Flux Kustomization wiki: 20Gi, from project/apps.yaml:13',
  ]);
  assert.deepEqual(hoverOn(VARIABLES, 'apps.yaml', '20Gi'), [
    '- Flux Kustomization wiki (wiki): 20Gi in spec.resources.requests.storage, from this line',
  ]);
});

test('Helm values that an overlay patches give the final value', () => {
  const release = (size) =>
    resource(
      'helm.toolkit.fluxcd.io/v2',
      'HelmRelease',
      { name: 'grafana' },
      {
        chart: { spec: { chart: 'grafana' } },
        values: { persistence: { enabled: true, size }, adminUser: 'root' },
      },
    );
  const files = {
    'base/kustomization.yaml': 'resources: [release.yaml]\n',
    'base/release.yaml': release('1Gi'),
    'dev/kustomization.yaml': 'resources: [../base]\n',
    'prod/kustomization.yaml': 'resources: [../base]\npatches: [{path: release.yaml}]\n',
    'prod/release.yaml': release('50Gi'),
  };
  assert.deepEqual(hoverOn(files, 'base/release.yaml', '1Gi'), [
    '- dev: 1Gi, from this line',
    '- prod: 50Gi, from prod/release.yaml:12',
  ]);
  assert.equal(hoverOn(files, 'base/release.yaml', 'root'), undefined);
});

test('a values file whose key the release overrides says so', () => {
  const spec = {
    chart: { spec: { chart: 'grafana' } },
    valuesFrom: [{ kind: 'ConfigMap', name: 'values' }],
    values: { persistence: { size: '9Gi' } },
  };
  const files = {
    'app/kustomization.yaml': kustomization({
      resources: ['release.yaml'],
      configMapGenerator: [{ name: 'values', files: ['values.yaml'] }],
    }),
    'app/release.yaml': resource('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { name: 'grafana' }, spec),
    'app/values.yaml': 'persistence:\n  enabled: true\n  size: 2Gi\n',
  };
  assert.deepEqual(hoverOn(files, 'app/values.yaml', '2Gi'), [
    '- app (grafana): 9Gi in spec.resources.requests.storage, from app/release.yaml:14',
    'No build uses the 2Gi that is written here.',
  ]);
});

test('what is no storage, or is in no build, gets no such hover', () => {
  assert.equal(hoverOn(OVERLAYS, 'base/web.yaml', 'nginx'), undefined);
  assert.equal(hoverOn({ 'a.yaml': pvc('data') }, 'a.yaml', '1Gi'), undefined);
});

test('a value from a Secret is hidden, and one from nowhere is marked unknown', () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: vars}\nstringData: {CAPACITY: 77Gi}\n';
  const from = (name) => ({
    ...VARIABLES,
    'apps.yaml': documents(secret, app('wiki', { substituteFrom: [{ kind: 'Secret', name }] })),
  });
  const shown = (files) =>
    `${hoverOn(files, 'shared/claim.yaml', '${CAPACITY')}\n${builtDocument(project(files).snapshot, {}).text}`;
  assert.match(shown(from('vars')), /hidden, since it comes from the Secret vars[^]*storage: .* # hidden/);
  assert.doesNotMatch(shown(from('vars')), /77/);
  assert.match(shown(from('elsewhere')), /unknown, since[^]*storage: .* # unknown/);
});

test('the document holds what is built, and each line leads to its origin', () => {
  const { text, origins } = builtDocument(project(OVERLAYS).snapshot, { uri: uriOf('prod/size.yaml') });
  const objects = parseAllDocuments(text).map((document) => document.toJS());
  assert.deepEqual(
    objects.filter(({ kind }) => kind === 'PersistentVolumeClaim'),
    built(OVERLAYS).filter(({ metadata }) => metadata.name === 'prod-data'),
  );
  assert.match(text, /claimName: prod-data/);
  assert.doesNotMatch(text, /nginx|staging/);
  const originOf = (word) => {
    const { uri, range } = origins[text.split('\n').findIndex((line) => line.includes(word))];
    return `${uri} ${range.start.line + 1}`;
  };
  assert.equal(originOf('100Gi'), `${uriOf('prod/size.yaml')} 8`);
  assert.equal(originOf('fast'), `${uriOf('base/claim.yaml')} 11`);
});

test('a base shows every build of it, with claim templates, and odd text stays one value', () => {
  const annotations = { note: 'two\nlines # and: more' };
  const files = {
    ...OVERLAYS,
    'base/web.yaml': documents(statefulSet('db', {}), pvc('odd', { metadata: { annotations } })),
  };
  const { text } = builtDocument(project(files).snapshot, { uri: uriOf('base/claim.yaml') });
  assert.deepEqual(text.match(/(?<==== )\w+/g), ['prod', 'staging']);
  const objects = parseAllDocuments(text).map((document) => document.toJS());
  assert.deepEqual(objects.find(({ metadata }) => metadata.name === 'odd').metadata.annotations, annotations);
  assert.equal(objects.find(({ metadata }) => metadata.name === 'db').spec.volumeClaimTemplates.length, 1);
});

test('a hint says who provisions a claim only where its builds agree', () => {
  const hintsWith = (blogClass) => {
    const file = project({
      'classes.yaml': documents(
        sc('fast', { provisioner: 'fast.example.com' }),
        sc('slow', { provisioner: 'slow.example.com' }),
      ),
      'base/kustomization.yaml': 'resources: [claim.yaml]\n',
      'base/claim.yaml': pvc('data', { storageClassName: 'fast' }),
      'wiki/kustomization.yaml': 'resources: [../base]\n',
      'blog/kustomization.yaml': 'resources: [../base]\npatches: [{path: class.yaml}]\n',
      'blog/class.yaml': pvc('data', { storageClassName: blogClass }),
    }).view(uriOf('base/claim.yaml'));
    return inlayHints(file, { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } }).map(
      ({ label }) => label,
    );
  };
  assert.deepEqual(hintsWith('fast'), ['→ provisioned by fast.example.com']);
  assert.deepEqual(hintsWith('slow'), []);
});
