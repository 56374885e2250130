import assert from 'node:assert/strict';
import { test } from 'node:test';
import table from '../../schemas/sdk-kinds.json';
import { IMPORTED_GROUPS } from '../../server/src/pulumi/print/csharp';
import { PULUMI_LANGUAGES } from '../../server/src/service';
import { claim, codeIn, converted, documents, readFixture, refused, resourcesOf, storageClass } from './support';

const all = { all: true };
const shop = documents(readFixture('whole.yaml'), readFixture('../engine/shop.yaml')).replaceAll('NAME', 'shop');
const object = (apiVersion, kind, rest = '', name = 'a') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: ${name}}\n${rest}\n`;
const pod = (container) => object('v1', 'Pod', `spec: {containers: [{name: c, ${container}}]}`);
const labelOf = ({ type, name, inputs }) => `${inputs?.kind ?? type.split('.').at(-1)} ${name}`;

test('every object is converted, after what it names, and the Namespace first', () => {
  const resources = resourcesOf(shop, all);
  assert.equal(resources.length, shop.match(/^kind: /gm).length);
  assert.equal(labelOf(resources[0]), 'Namespace shop');
  const needs = (label) =>
    resources
      .find((each) => labelOf(each) === label)
      .options.dependsOn.map(labelOf)
      .slice(1);
  assert.deepEqual(needs('Deployment shop/web'), [
    'ServiceAccount shop/web',
    'PersistentVolumeClaim shop/files',
    'ConfigMap shop/settings',
    'Secret shop/token',
  ]);
  assert.deepEqual(needs('RoleBinding shop/web'), ['Role shop/reader', 'ServiceAccount shop/web']);
  assert.deepEqual(needs('Backup shop/nightly'), ['CustomResourceDefinition backups.shop.example.com']);
  // Pulumi waits for a Service to have pods, so waiting for it would never end.
  assert.deepEqual(needs('StatefulSet shop/cache'), ['StorageClass shop-late']);
});

test('storage objects have the same logical names with and without the other kinds, and with any namespace', () => {
  const namesIn = (options) => resourcesOf(documents(shop, claim('bare')), options).map(labelOf);
  const whole = namesIn({ all: true, namespace: 'other' });
  assert.deepEqual(
    namesIn({}).filter((label) => !whole.includes(label)),
    [],
  );
});

test("a Secret's data is a secret config value in every language", () => {
  const marks = {
    typescript: 'config.requireSecret("a-key")',
    python: 'config.require_secret("a-key")',
    go: 'cfg.RequireSecret("a-key")',
    kotlin: 'Output.ofSecret(mapOf("key" to ctx.config().require("a-key")))',
    java: 'Output.ofSecret(Map.of("key", ctx.config().require("a-key")))',
    csharp: 'config.RequireSecret("a-key")',
    yaml: 'a-key:\n    type: string\n    secret: true',
  };
  for (const language of PULUMI_LANGUAGES) {
    const { code, said } = converted(object('v1', 'Secret', 'data: {key: dmFsdWU=}'), { all: true, language });
    assert.ok(code.includes(marks[language]) && !code.includes('dmFsdWU'), code);
    assert.match(said, /pulumi config set --secret a-key/);
  }
});

test('without the flag, the note names it, and a Namespace that the program needs is a warning', () => {
  const { said } = converted(shop);
  assert.match(said, /note: Deployment shop\/web is left out: only storage kinds are converted without --all.$/m);
  assert.match(said, /warning: Namespace shop is left out.*The program needs it/);
  assert.match(converted(shop, { frontEnd: 'editor' }).said, /without the setting kubestow.pulumi.all/);
});

test('a quantity becomes a string quietly, any other number with a warning, and a port stays what it is', () => {
  const text = pod(
    'resources: {limits: {cpu: 0.5}}, env: [{name: A, value: 0755}], livenessProbe: {tcpSocket: {port: 80}}',
  );
  const [{ resources, env, livenessProbe }] = resourcesOf(text, all)[0].inputs.spec.containers;
  assert.deepEqual([resources.limits.cpu, env[0].value, livenessProbe.tcpSocket.port], ['0.5', '0755', 80]);
  assert.match(
    converted(text, all).said,
    /^[^\n]*warning: spec.containers\[0\].env\[0\].value must be a string[^\n]*$/,
  );
});

test('a field that the SDK lacks is carried over in a generic resource', () => {
  const { code, said } = converted(pod('imge: nginx'), all);
  assert.match(said, /warning: Unknown field .* Did you mean image\?/);
  assert.match(code, /"kubernetes:core\/v1:Pod"[^]*imge: "nginx"/);
  const sidecar = pod('restartPolicy: Always');
  assert.match(codeIn('go', sidecar, all), /corev1.NewPod\(/);
  assert.match(converted(sidecar, { all: true, sdk: 3 }).said, /SDK 3.30.2 has no spec.containers\[0\].restartPolicy/);
});

test('kinds of one name in two groups are two resources, and neither is taken for the built-in one', () => {
  const text = documents(
    object('v1', 'Service'),
    object('serving.knative.dev/v1', 'Service'),
    object('apps.kruise.io/v1', 'StatefulSet'),
  );
  assert.deepEqual(
    resourcesOf(text, all).map(({ type }) => type),
    ['core.v1.Service', 'apiextensions.CustomResource', 'apiextensions.CustomResource'],
  );
  assert.match(codeIn('yaml', text, all), /name: Service.serving.knative.dev\/a$/m);
});

test("a dump loses what the cluster set, a claim template's status included", () => {
  const set =
    'spec: {selector: {}, template: {}, volumeClaimTemplates: [{metadata: {name: d}, status: {phase: Pending}}]}\nstatus: {replicas: 1}';
  const text = documents(
    object('apps/v1', 'StatefulSet', set, 'a, uid: u'),
    object('v1', 'Service', 'spec: {clusterIP: 10.0.0.9, type: ClusterIP}', 'a, uid: u'),
  );
  assert.deepEqual(
    resourcesOf(text, all).map(({ inputs }) => inputs),
    [
      {
        metadata: { name: 'a' },
        spec: { selector: {}, template: {}, volumeClaimTemplates: [{ metadata: { name: 'd' } }] },
      },
      { metadata: { name: 'a' }, spec: { type: 'ClusterIP' } },
    ],
  );
});

test('a null in a custom resource is said to be lost', () => {
  assert.match(
    converted(object('example.com/v1', 'App', 'spec: {values: {limits: null}}'), all).said,
    /warning: spec.values.limits is null and is left out/,
  );
});

const REFUSALS = {
  'a ConfigMap under SOPS': [
    object('v1', 'ConfigMap', 'stringData: {a: "ENC[x]"}\nsops: {mac: m}'),
    /encrypted with SOPS/,
  ],
  'an unknown field of a Secret': [object('v1', 'Secret', 'stringdata: {a: b}'), /Did you mean stringData/],
  'a variable as a number': [
    object('apps/v1', 'Deployment', 'spec:\n  replicas: ${COUNT}'),
    /spec.replicas .* template/,
  ],
  'a map for a list': [pod('args: {a: b}'), /args must be a list, not a map/],
  'a kind that is code': [object('example.com/v1', '"A();"'), /is not a valid kind/],
  'an apiVersion that is code': [object("'a\"/v1'", 'App'), /is not a valid apiVersion/],
  'a number past 53 bits': [object('example.com/v1', 'App', 'spec: {id: 9007199254740993}'), /at most 53 bits/],
};
for (const [what, [text, message]] of Object.entries(REFUSALS))
  test(`${what} stops the conversion of a whole file`, () => assert.match(refused(text, all), message));

test("a folder's tool settings are skipped, with a note", () => {
  const files = [
    { name: 'kind.yaml', text: 'apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n' },
    { name: 'class.yaml', text: storageClass('a') },
  ];
  const { said, resourceCount } = converted(
    files.map((file) => ({ ...file, found: true })),
    all,
  );
  assert.deepEqual(
    [said, resourceCount],
    ['kind.yaml:2:1: note: Skipped: this Cluster is not applied to a cluster.', 1],
  );
});

test('the namespaces that a C# program imports share no class name', () => {
  const keys = [...Object.keys(table.resources), ...Object.keys(table.types)].map((key) => key.split(/[/:]/));
  const groupByName = new Map();
  for (const [group, , name] of keys.filter(([group]) => IMPORTED_GROUPS.includes(group))) {
    assert.equal(groupByName.get(name) ?? group, group, name);
    groupByName.set(name, group);
  }
  assert.ok(groupByName.size > 200);
});
