import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { folderWith, kubestow } from '../support/cli';
import { deployment, kustomization, pvc } from '../support/storage';

const grow = (size) => [
  { target: { name: 'data' }, patch: `- {op: replace, path: /spec/resources/requests/storage, value: ${size}}` },
];
const APP = {
  'app/base/claim.yaml': `# Holds the orders.\n${pvc('data')}`,
  'app/base/web.yaml': deployment('web', 'data', { selector: {}, pod: { containers: [{ name: 'web' }] } }),
  'app/base/draft.yaml': pvc('draft'),
  'app/base/settings.env': 'MODE=fast\n',
  'app/base/kustomization.yaml': kustomization({
    resources: ['claim.yaml', 'web.yaml'],
    configMapGenerator: [{ name: 'settings', envs: ['settings.env'] }],
  }),
  'app/prod/kustomization.yaml': kustomization({
    resources: ['../base'],
    namespace: 'shop',
    namePrefix: 'p-',
    patches: grow('500Gi'),
  }),
};

function convert(t, files, ...args) {
  const { status, stdout, stderr } = kubestow(['convert', ...args, '--to', 'yaml'], { cwd: folderWith(t, files) });
  const resources = Object.values(parse(stdout)?.resources ?? {});
  const claims = resources.flatMap(({ name, properties }) =>
    properties.spec?.accessModes ? `${name} ${properties.spec.resources.requests.storage}` : [],
  );
  return { status, stdout, stderr, resources, claims };
}

test('an overlay converts as what it builds, with its comments and what it generates', (t) => {
  for (const path of ['app/prod', 'app/prod/kustomization.yaml', 'app']) {
    const { claims, resources, stdout, stderr } = convert(t, APP, path, '--all');
    assert.deepEqual(claims, ['shop/p-data 500Gi'], stderr);
    assert.deepEqual(resources.find(({ type }) => type.endsWith(':Deployment')).options.dependsOn, [
      '${shopPDataClaim}',
    ]);
    const generated = resources.find(({ type }) => type.endsWith(':ConfigMap')).properties;
    assert.match(`${generated.metadata.name} ${generated.data.MODE}`, /^p-settings-\w{10} fast$/);
    assert.match(stdout, /# Holds the orders\./);
    assert.match(stderr, /warning: The logical name of .* is "shop\/p-data"\. If a stack has it as "data"/);
  }
});

test('a base converts without its overlays, and a file that it does not list is said to be left out', (t) => {
  const { claims, stderr } = convert(t, APP, 'app/base');
  assert.deepEqual(claims, ['data 1Gi']);
  assert.doesNotMatch(stderr, /logical name/);
  assert.match(stderr, /app\/base\/draft.yaml is left out, since app\/base\/kustomization.yaml does not include it/);
  const alone = convert(t, APP, 'app/base/claim.yaml');
  assert.match(alone.stderr, /claim.yaml is converted as it is written/);
});

test('overlays that clash are named, with a way on', (t) => {
  const files = { ...APP, 'app/test/kustomization.yaml': APP['app/prod/kustomization.yaml'].replace('500Gi', '2Gi') };
  const { status, stderr } = convert(t, files, 'app');
  assert.equal(status, 1);
  assert.match(
    stderr,
    /app\/prod and app\/test define the same ones differently. Convert them one by one, or pass --duplicates/,
  );
  assert.deepEqual(convert(t, files, 'app', '--duplicates', 'last').claims, ['shop/p-data 2Gi']);
});

test("a finding in an overlay's patch is repeated at its place", (t) => {
  const files = { ...APP, 'app/prod/kustomization.yaml': APP['app/prod/kustomization.yaml'].replace('500Gi', '500GB') };
  assert.match(
    convert(t, files, 'app/prod').stderr,
    /^app\/prod\/kustomization.yaml:\d+:\d+: warning: .*500GB.*\(invalid-quantity\)$/m,
  );
});

test('what cannot be followed is said, in the program too', (t) => {
  const files = {
    'claim.yaml': pvc('data'),
    'kustomization.yaml': kustomization({ resources: ['claim.yaml', 'https://example.com/more.yaml'] }),
  };
  const { status, stdout, stderr } = convert(t, files, '.');
  assert.equal(status, 0);
  assert.match(stderr, /kustomization.yaml:3:\d+: warning: Kubestow cannot follow .*example.com/);
  assert.match(stdout, /Objects may be missing/);
});
