// What is built is judged, and each finding lands where its value is written.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { times } from '../support/lists';
import { stringify } from 'yaml';
import { documents, kustomization, project, pv, pvc, sc, statefulSet } from '../support/storage';
import { built, findings, summaries } from './support';

const SIZE = '/spec/resources/requests/storage';
const CLAIMS = { kind: 'PersistentVolumeClaim' };
const jsonPatch = (...operations) => stringify(operations);
const resize = (value, target = CLAIMS) => ({ target, patch: jsonPatch({ op: 'replace', path: SIZE, value }) });
const mergePatch = (name, spec) => stringify({ apiVersion: 'v1', ...CLAIMS, metadata: { name }, spec });

const overlay = (steps, files = {}, resource = pvc('data')) => ({
  'base/kustomization.yaml': kustomization({ resources: ['claim.yaml'] }),
  'base/claim.yaml': resource,
  'prod/kustomization.yaml': kustomization({ resources: ['../base'], ...steps }),
  ...files,
});

test('one base gives one object for each overlay, and a finding names the overlay that has it', () => {
  const files = overlay(
    { namespace: 'shop', patches: [{ path: 'size.yaml' }] },
    {
      'prod/size.yaml': mergePatch('data', { resources: { requests: { storage: '50Gi' } } }),
      'dev/kustomization.yaml': kustomization({ resources: ['../base'], namePrefix: 'dev-' }),
    },
    pvc('data', { size: '10GB' }),
  );
  const claims = [...project(files).snapshot.objects()].filter(({ build }) => build);
  assert.deepEqual(claims.map(({ namespace, name }) => `${namespace}/${name}`).sort(), [
    'shop/data',
    'undefined/dev-data',
  ]);
  const [found, ...others] = findings(files);
  assert.deepEqual([found.file, found.under, others], ['base/claim.yaml', '10GB', []]);
  assert.match(found.message, /Built by dev\./);
});

test('a finding inside an inline patch underlines the value, however the string is written', () => {
  const operations = [
    { op: 'add', path: '/metadata/labels', value: { a: 'b' } },
    { op: 'replace', path: SIZE, value: '10GB' },
  ];
  const block = jsonPatch(...operations).replace(/^(?=.)/gm, '      ');
  for (const [patch, under] of [
    [`|-\n${block}`, '10GB'],
    [`|\r\n${block.replaceAll('\n', '\r\n')}`, '10GB'],
    [JSON.stringify(jsonPatch(...operations)), '10GB'],
    [`'${JSON.stringify(operations)}'`, '"10GB"'],
    [JSON.stringify(JSON.stringify(operations)), '\\"10GB\\"'],
    [`>-\n      ${JSON.stringify(operations).replaceAll(',', ',\n      ')}`, '"10GB"'],
  ]) {
    const text = `resources: [../base]\npatches:\n  - target: {kind: PersistentVolumeClaim}\n    patch: ${patch}\n`;
    assert.deepEqual(summaries(overlay({}, { 'prod/kustomization.yaml': text })), [
      `prod/kustomization.yaml invalid-quantity ${under}`,
    ]);
  }
});

test('a replacement is judged at its source', () => {
  const replacements = [
    {
      source: { kind: 'ConfigMap', fieldPath: 'data.size' },
      targets: [{ select: CLAIMS, fieldPaths: ['spec.resources.requests.storage'] }],
    },
  ];
  const steps = (size) => ({ configMapGenerator: [{ name: 'sizes', literals: [`size=${size}`] }], replacements });
  assert.deepEqual(summaries(overlay(steps('5Gi'), {}, pvc('data', { size: 'set-later' }))), []);
  assert.deepEqual(summaries(overlay(steps('5GB'))), ['prod/kustomization.yaml invalid-quantity 5GB']);
});

test('a namespace is not held against a kind that kustomize wrongly gives one', () => {
  const snapshotClass =
    'apiVersion: snapshot.storage.k8s.io/v1\nkind: VolumeSnapshotClass\nmetadata: {name: a}\ndriver: a.example.com\ndeletionPolicy: Retain\n';
  assert.deepEqual(summaries(overlay({ namespace: 'shop' }, {}, snapshotClass)), []);
});

test('kustomize quotes yes and no', () => {
  const storageClass = `${sc('fast')}parameters:\n  encrypted: yes\n`;
  assert.deepEqual(summaries({ 'class.yaml': storageClass }), ['class.yaml wrong-type yes']);
  assert.deepEqual(summaries(overlay({}, {}, storageClass)), []);
});

test('a target that matches nothing is a warning on the part at fault', () => {
  for (const [target, under, message] of [
    [{ ...CLAIMS, name: 'dta' }, 'dta', /has PersistentVolumeClaim "data"/],
    [{ ...CLAIMS, group: 'core' }, 'core', /needs group "" and version "v1"/],
    [{ ...CLAIMS, namespace: 'shop' }, 'shop', /the namespace "default"/],
    [{ ...CLAIMS, labelSelector: 'tier=db' }, 'tier=db', /does not meet the labelSelector/],
    [{ kind: 'PersistentVolume' }, 'PersistentVolume', /matches no resource/],
  ]) {
    const [found, ...others] = findings(overlay({ namespace: 'shop', patches: [resize('5Gi', target)] }));
    assert.deepEqual(
      [found.code, found.severity, found.under, others],
      ['patch-matches-nothing', 'warning', under, []],
    );
    assert.match(found.message, message);
  }
});

test('a merge patch for no resource is an error', () => {
  const [found] = findings(overlay({ patches: [{ path: 'p.yaml' }] }, { 'prod/p.yaml': mergePatch('dta', {}) }));
  assert.deepEqual([found.file, found.severity, found.under], ['prod/p.yaml', 'error', 'dta']);
  assert.match(found.message, /Did you mean "data"/);
});

test("a component's patch is reported only if it names a resource that no build has", () => {
  const files = (...targets) =>
    overlay(
      { components: ['../big'] },
      {
        'big/kustomization.yaml': kustomization({
          kind: 'Component',
          patches: targets.map((target) => resize('5Gi', target)),
        }),
        'other/kustomization.yaml': kustomization({ components: ['../big'] }),
      },
    );
  assert.deepEqual(summaries(files({ name: 'data' }, { kind: 'StatefulSet' })), []);
  assert.deepEqual(summaries(files({ name: 'logs' })), ['big/kustomization.yaml patch-matches-nothing logs']);
});

test('patches that have nothing to do with storage are left to other tools', () => {
  const patch = jsonPatch({ op: 'remove', path: '/spec/ports' });
  assert.deepEqual(summaries(overlay({ patches: [{ target: { kind: 'Service' }, patch }] })), []);
});

test('a patch or replacement that stops kustomize is one error', () => {
  const replacement = { sourceValue: 'fast', targets: [{ select: CLAIMS, fieldPaths: ['spec.storageClassName'] }] };
  for (const [steps, under] of [
    [
      { patches: [{ target: CLAIMS, patch: jsonPatch({ op: 'add', path: '/spec/selector/a', value: 1 }) }] },
      '/spec/selector/a',
    ],
    [{ patches: [{ patch: mergePatch('data', { accessModes: 'ReadWriteMany' }) }] }, 'ReadWriteMany'],
    [{ replacements: [replacement] }, 'spec.storageClassName'],
  ])
    assert.deepEqual(summaries(overlay(steps)), [`prod/kustomization.yaml build-fails ${under}`]);
});

test('a merge patch that replaces the claim templates says what is lost', () => {
  const verdicts = (spec, more = []) => {
    const patch = stringify({
      apiVersion: 'apps/v1',
      kind: 'StatefulSet',
      metadata: { name: 'db' },
      spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] },
    });
    return findings(overlay({ patches: [{ patch }, ...more] }, {}, statefulSet('db', { storageClassName: 'fast' })))
      .filter(({ code }) => code === 'claim-templates-replaced')
      .map(({ severity, message }) => `${severity} ${/loses (.*?)\./.exec(message)[1]}`);
  };
  const resources = { requests: { storage: '9Gi' } };
  const accessModes = ['ReadWriteOnce'];
  assert.deepEqual(verdicts({ resources }), ['warning accessModes and storageClassName']);
  assert.deepEqual(verdicts({ resources, accessModes }), ['hint storageClassName']);
  assert.deepEqual(verdicts({ resources, accessModes, storageClassName: 'slow' }), []);
  const addClass = jsonPatch({ op: 'add', path: '/spec/volumeClaimTemplates/0/spec/storageClassName', value: 'a' });
  assert.deepEqual(verdicts({ resources, accessModes }, [{ target: { name: 'db' }, patch: addClass }]), []);
});

test('an object that a build holds twice is an error, and one that overlays rename is not', () => {
  assert.deepEqual(summaries(overlay({ resources: ['../base', 'more.yaml'] }, { 'prod/more.yaml': pvc('data') })), [
    'prod/more.yaml defined-twice data',
  ]);
  assert.deepEqual(summaries(overlay({ resources: ['../base', '../base/claim.yaml'] })), [
    'prod/kustomization.yaml defined-twice ../base/claim.yaml',
  ]);
  const inTwoNamespaces = documents(['a', 'b'].map((namespace) => pvc('data', { metadata: { namespace } })));
  assert.deepEqual(summaries(overlay({}, {}, inTwoNamespaces)), []);
  assert.deepEqual(summaries(overlay({ namespace: 'c' }, {}, inTwoNamespaces)), ['base/claim.yaml defined-twice data']);
  const renaming = { 'copy/kustomization.yaml': kustomization({ resources: ['../base'], nameSuffix: '-b' }) };
  assert.deepEqual(summaries(overlay({ resources: ['../base', '../copy'] }, renaming)), []);
});

test('a step that cannot be followed is said, and makes the values unknown', () => {
  const plugin = { 'prod/fill.yaml': 'apiVersion: example.com/v1\nkind: Filler\nmetadata: {name: fill}\n' };
  const unfinished = pvc('data', { size: 'set-later', accessModes: undefined });
  for (const [steps, under] of [
    [{ transformers: ['fill.yaml'] }, 'fill.yaml'],
    [{ components: ['https://git.example.com/sizes?ref=v1'] }, 'https://git.example.com/sizes?ref=v1'],
    [{ patches: [{ path: 'absent.yaml' }] }, 'absent.yaml'],
    [{ replacements: [{ path: 'absent.yaml' }] }, 'absent.yaml'],
  ])
    assert.deepEqual(summaries(overlay(steps, plugin, unfinished)), [
      `prod/kustomization.yaml ${steps.components ? 'remote-base' : 'build-not-followed'} ${under}`,
    ]);
});

test('a remote base or a chart may hold what a patch is for, and leaves local resources checked', () => {
  const patches = [resize('5Gi', { name: 'cache' }), { patch: mergePatch('cache', {}) }];
  for (const steps of [{ resources: ['../base', 'github.com/team/app?ref=v1'] }, { helmCharts: [{ name: 'redis' }] }])
    assert.deepEqual(summaries(overlay({ ...steps, patches }, {}, pvc('data', { size: '1GB' }))), [
      'base/claim.yaml invalid-quantity 1GB',
      ...(steps.resources ? ['prod/kustomization.yaml remote-base github.com/team/app?ref=v1'] : []),
    ]);
});

test('a prefix reaches the names that refer to a resource, but not a claimRef', () => {
  const pair = (claimRef) =>
    documents(pv('disk', { claimRef }), pvc('data', { storageClassName: '', volumeName: 'disk' }));
  assert.equal(built(overlay({ namePrefix: 'a-' }, {}, pair()))[0].spec.volumeName, 'a-disk');
  assert.deepEqual(summaries(overlay({ namePrefix: 'a-' }, {}, pair())), []);
  const reserved = findings(overlay({ namePrefix: 'a-' }, {}, pair({ name: 'data', namespace: 'default' })));
  assert.ok(reserved.some(({ code }) => code === 'claim-cannot-bind'));
});

/** Each level lists the next one twice, by way of a folder `a` and a folder `b` with these settings. */
function diamond(depth, key, settingsOf) {
  const levels = times(depth, (level) => [
    [`l${level}/kustomization.yaml`, kustomization({ [key]: ['a', 'b'] })],
    ...['a', 'b'].map((side) => [
      `l${level}/${side}/kustomization.yaml`,
      kustomization({ [key]: [`../../l${level + 1}`], ...settingsOf(side) }),
    ]),
  ]);
  return {
    ...Object.fromEntries(levels.flat()),
    [`l${depth}/kustomization.yaml`]: kustomization({ resources: ['claim.yaml'] }),
    [`l${depth}/claim.yaml`]: pvc('data'),
  };
}

const limitsIn = (files) =>
  findings(files).flatMap(({ code, severity, message }) =>
    code === 'limit-exceeded' ? `${severity}: ${message}` : [],
  );

test('bases that double their resources at every level are an error that names the limit', () => {
  const files = diamond(30, 'resources', (side) => ({ namePrefix: side }));
  assert.match(limitsIn(files).join('\n'), /^error: Kubestow's limit is 30000 resources in a build[^\n]*$/);
});

test('a base that is reached in a billion ways is built once, and is reported as kustomize would', () => {
  const codes = findings(diamond(30, 'resources', () => ({}))).map(({ code }) => code);
  assert.deepEqual(new Set(codes), new Set(['defined-twice']));
});

test('components that double at every level are an error that names the limit', () => {
  assert.match(limitsIn(diamond(14, 'components', () => ({})))[0], /^error: Kubestow's limit is 5000 kustomizations/);
});

test('aliases that are within the limit of each document count for the whole build too', () => {
  const levels = times(4, (at) => `x${at + 1}: &x${at + 1} [${times(6, () => `*x${at}`)}]\n`).join('');
  const aliases = `apiVersion: v1\nkind: Service\nx0: &x0 [a, a, a, a, a, a]\n${levels}`;
  const files = {
    'all.yaml': Array(300).fill(aliases).join('---\n'),
    'kustomization.yaml': kustomization({ resources: ['all.yaml'] }),
  };
  assert.match(limitsIn(files)[0], /^error: Kubestow's limit is 1000000 values/);
});
