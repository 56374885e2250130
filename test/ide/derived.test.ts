import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  complete,
  findDefinitions,
  findReferences,
  HELP_PROVIDERS,
  hover,
  inlayHints,
  Service,
} from '../../server/src/service';
import { pod, pvc, sc, uriOf } from '../support/storage';
import { offered } from './support';

const HELP = { providers: HELP_PROVIDERS, storageOnly: false, snippets: false };
const AROUND = { 'class.yaml': sc('fast'), 'claim.yaml': pvc('media'), '.kubestow.yaml': 'storageClasses: [slow]\n' };

/** The file that holds `$0`, and the position of it. */
function at(files) {
  const service = new Service();
  const all = Object.entries({ ...AROUND, ...files });
  service.apply(
    all.map(([path, text]) => ({ uri: uriOf(path), text: text.replace('$0', '') })),
    [uriOf('')],
  );
  const [path, text] = all.find(([, marked]) => marked.includes('$0'));
  const file = service.view(uriOf(path));
  return [file, file.sourceFile.lines.positionAt(text.indexOf('$0'))];
}
const labels = (files, options) => offered(complete(...at(files), { ...HELP, ...options })).map(({ label }) => label);
const hovered = (files) => hover(...at(files), HELP)?.contents.value;
const indented = (text, by) => text.replace(/^(?=.)/gm, ' '.repeat(by));

const release = (values, chart = 'grafana') =>
  `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: app\nspec:\n  chart:\n    spec:\n      chart: ${chart}\n  values:\n${indented(values, 4)}`;
const persistence = (line) => `persistence:\n  enabled: true\n  ${line}\n`;
const overlay = (patches) => ({
  'base/kustomization.yaml': 'resources: [claim.yaml]\n',
  'base/claim.yaml': pvc('data'),
  'prod/kustomization.yaml': `resources: [../base]\npatches:\n${patches}`,
});

/** Each gives the files in which `value` is a claim's class. */
const FORMS = {
  'a HelmRelease': (value) => ({ 'release.yaml': release(persistence(`storageClassName: ${value}`)) }),
  'app-template': (value) => ({
    'release.yaml': release(
      `persistence:\n  data:\n    size: 1Gi\n    accessMode: ReadWriteOnce\n    storageClass: ${value}\n`,
      'app-template',
    ),
  }),
  'a values file': (value) => ({ 'grafana/values.yaml': persistence(`size: 1Gi\n  storageClassName: ${value}`) }),
  "an Application's values": (value) => ({
    'app.yaml': `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app}\nspec:\n  source:\n    repoURL: https://grafana.github.io/helm-charts\n    chart: grafana\n    helm:\n      values: |\n${indented(persistence(`storageClassName: ${value}`), 8)}`,
  }),
  'a patch of a HelmRelease': (value) => ({
    'base/kustomization.yaml': 'resources: [release.yaml]\n',
    'base/release.yaml': release(persistence('size: 1Gi')),
    'prod/kustomization.yaml': 'resources: [../base]\npatches:\n- path: patch.yaml\n',
    'prod/patch.yaml': release(`persistence:\n  storageClassName: ${value}\n`),
  }),
  "an operator's resource": (value) => ({
    'db.yaml': `apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nmetadata: {name: db}\nspec:\n  storage:\n    size: 1Gi\n    storageClass: ${value}\n`,
  }),
  'an inline merge patch': (value) =>
    overlay(
      `- patch: |\n    apiVersion: v1\n    kind: PersistentVolumeClaim\n    metadata: {name: data}\n    spec:\n      storageClassName: ${value}\n`,
    ),
  'an inline JSON patch': (value) =>
    overlay(
      `- target: {kind: PersistentVolumeClaim}\n  patch: |-\n    - op: add\n      path: /spec/storageClassName\n      value: ${value}\n`,
    ),
  "Flux's substitute": (value) => ({
    'ks.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  path: ./app\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild:\n    substitute:\n      CLASS: ${value}\n`,
    'app/kustomization.yaml': 'resources: [claim.yaml]\n',
    'app/claim.yaml': pvc('data', { storageClassName: '${CLASS}' }),
  }),
};

for (const [form, write] of Object.entries(FORMS))
  test(`a class is completed, described and followed in ${form}`, () => {
    for (const typed of ['$0', 'fa$0']) assert.deepEqual(labels(write(typed), { storageOnly: true }), ['fast', 'slow']);
    assert.match(hovered(write('fa$0st')), /StorageClass.*`fast`/);
    assert.match(hovered(write('sl$0ow')), /cluster has this class/);
    const uris = (locations) => locations.map(({ uri }) => uri);
    assert.deepEqual(uris(findDefinitions(...at(write('fa$0st')))), [uriOf('class.yaml')]);
    const files = { ...write('fast'), 'class.yaml': sc('fast').replace('fast', () => '$0fast') };
    assert.deepEqual(uris(findReferences(...at(files), false)), [at(write('$0'))[0].uri]);
  });

describe("a chart's values", () => {
  const grafana = (line) => ({ 'release.yaml': release(persistence(line)) });

  test('sizes, modes and claims are completed', () => {
    assert.equal(labels(grafana('size: 5$0'))[0], '5Gi');
    assert.equal(labels(grafana('accessModes:\n  - $0'))[0], 'ReadWriteOnce');
    assert.deepEqual(labels(grafana('existingClaim: $0')), ['media']);
  });
  test('the keys offered are those that this chart reads, and none where the chart is unknown', () => {
    const keys = labels(grafana('size: 1Gi\n  $0'));
    assert.deepEqual(
      ['size', 'storageClass', 'storageClassName', 'existingClaim'].map((key) => keys.includes(key)),
      [false, false, true, true],
    );
    assert.deepEqual(labels({ 'release.yaml': release(persistence('size: 1Gi\n  $0'), 'unheard-of') }), []);
  });
  test('hover explains a key by the field that it sets, and a size', () => {
    assert.match(hovered(grafana('si$0ze: 5Gi')), /`storage`/);
    assert.match(hovered(grafana('size: 5$0Gi')), /5,368,709,120 bytes/);
  });
  test('a size is completed in a chart that is known only by its shape', () =>
    assert.equal(labels({ 'release.yaml': release('persistence:\n  size: 5$0Gi\n', 'unheard-of') })[0], '5Gi'));
  test('a name that an action gives is described and followed', () => {
    const values = 'persistence:\n  data:\n    existingClaim: "{{ .Rel$0ease.Name }}"\n';
    const files = { 'release.yaml': release(values, 'app-template'), 'own.yaml': pvc('app') };
    assert.match(hovered(files), /PersistentVolumeClaim.*`app`/);
    assert.equal(findDefinitions(...at(files))[0].uri, uriOf('own.yaml'));
  });
  test('the rest gets nothing', () => {
    const other = (line) => ({ 'release.yaml': release(`${persistence('size: 1Gi')}image:\n  ${line}\n`) });
    assert.deepEqual([labels(other('$0')), labels(other('tag: $0')), hovered(other('t$0ag: a'))], [[], [], undefined]);
  });
  test('an inlay hint stands on the line that opens them', () => {
    const [file] = at(grafana('size: 1Gi$0\n  storageClassName: fast'));
    const [hint, ...others] = inlayHints(file, file.sourceFile.lines.rangeAt(0, file.sourceFile.text.length));
    assert.deepEqual([file.sourceFile.lines.textOf(hint.position.line).trim(), others], ['persistence:', []]);
    assert.match(hint.label, /provisioned by disk\.example\.com/);
  });
});

test("a real claim spec inside an operator's resource gets its keys", () => {
  const text = `apiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: a}\nspec:\n  storage:\n    volumeClaimTemplate:\n      spec:\n        accessModes: [ReadWriteOnce]\n        $0\n`;
  assert.equal(labels({ 'a.yaml': text })[0], 'resources');
});

test('under a name prefix, a reference is completed and described as it is written', () => {
  const files = (claim) => ({
    'app/kustomization.yaml': 'namePrefix: prod-\nresources: [claim.yaml, pod.yaml]\n',
    'app/claim.yaml': pvc('data'),
    'app/pod.yaml': pod('web', 'CLAIM').replace('claimName: CLAIM', () => `claimName: ${claim}`),
  });
  assert.equal(labels(files('$0'))[0], 'data');
  assert.match(hovered(files('da$0ta')), /PersistentVolumeClaim.*`prod-data`/);
});

describe("the keys of Flux's substitute are the variables that its build reads", () => {
  const kustomization = (name, path, variables) =>
    `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: ${name}}\nspec:\n  path: ./${path}\n  components: [../backup]\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild:\n    substitute:\n${indented(variables, 6)}\n`;
  const files = (variables) => ({
    'ks.yaml': `${kustomization('other', 'other', 'APP: other')}---\n${kustomization('wiki', 'app', variables)}`,
    'app/kustomization.yaml': 'resources: [claim.yaml]\n',
    'app/claim.yaml': pvc('data', { storageClassName: '${APP}' }),
    'other/kustomization.yaml': 'resources: [claim.yaml]\n',
    'other/claim.yaml': pvc('other', { storageClassName: '${ELSEWHERE}' }),
    'backup/kustomization.yaml':
      'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [claim.yaml]\n',
    'backup/claim.yaml': pvc('cache', { resources: { requests: { storage: '${KOPIUR_CAPACITY:=5Gi}' } } }),
  });

  test('a component counts, and another build or a variable that is set does not', () => {
    for (const variables of ['APP: wiki\nKOPIUR_$0', 'KOPIUR_$0\nAPP: wiki', 'APP: wiki\nKOP$0IUR: 1Gi'])
      assert.deepEqual(labels(files(variables)), ['KOPIUR_CAPACITY']);
  });
  test('as the first key, with nothing typed', () => assert.deepEqual(labels(files('$0')), ['APP', 'KOPIUR_CAPACITY']));
});
