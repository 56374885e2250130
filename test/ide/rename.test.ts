import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { findReferences, planRename, prepareRename, Service } from '../../server/src/service';
import { applyTextEdits, open } from '../support/fixtures';
import { documents, pod, project, pv, pvc, sc, uriOf } from '../support/storage';

function sample(name) {
  const folder = fileURLToPath(new URL(`../data/rename/${name}`, import.meta.url));
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    paths
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(folder, path).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}

/** Renames from the first `old` in `path`. `changed` has the new texts; `left` reads `path: line's text`. */
function renamed(files, path, old = 'data', name = 'other') {
  const service = new Service();
  service.apply(
    Object.entries(files).map(([other, text]) => ({ uri: uriOf(other), text })),
    [uriOf('')],
  );
  const file = service.view(uriOf(path));
  const plan = planRename(file, file.sourceFile.lines.positionAt(files[path].search(new RegExp(`\\b${old}\\b`))), name);
  if (plan.refusal) return plan;
  const pathOf = (uri) => uri.slice(uriOf('').length);
  return {
    warnings: plan.warnings,
    reasons: plan.left.map(({ reason }) => reason).join('\n'),
    changed: Object.fromEntries(
      Array.from(plan.edits, ([uri, edits]) => [pathOf(uri), applyTextEdits(files[pathOf(uri)], edits)]),
    ),
    left: plan.left
      .map(
        ({ location: { uri, range } }) => `${pathOf(uri)}: ${files[pathOf(uri)].split('\n')[range.start.line].trim()}`,
      )
      .sort(),
  };
}

const replaced = (files, paths = Object.keys(files)) =>
  Object.fromEntries(paths.map((path) => [path, files[path].replace(/\bdata\b/g, 'other')]));

test('quotes are kept or added, and what means another object is left alone', () => {
  const user = pvc('user', { storageClassName: 'data' });
  const files = {
    'class.yaml': sc('data'),
    'user.yaml': user.replace(': data', ': "data"'),
    'own/all.yaml': documents(sc('data'), user),
    'claim.yaml': pvc('data'),
  };
  const { changed, left } = renamed(files, 'class.yaml');
  assert.deepEqual([changed, left], [replaced(files, ['class.yaml', 'user.yaml']), []]);
  assert.match(renamed(files, 'class.yaml', 'data', '123').changed['class.yaml'], /name: "123"/);
});

test('a refusal says why', () => {
  const files = { 'a.yaml': sc('data'), 'b.yaml': sc('slow') };
  assert.match(renamed(files, 'a.yaml', 'data', 'Not_Valid').refusal, /not a valid name/);
  assert.match(renamed(files, 'a.yaml', 'data', 'slow').refusal, /already named "slow"/);
  const { file, position } = open(pvc('user', { storageClassName: '$0fast' }), {
    files: { 'a/class.yaml': sc('fast'), 'b/class.yaml': sc('fast') },
  });
  assert.match(prepareRename(file, position).refusal, /2 objects of kind StorageClass/);
});

test('renaming what holds data warns, and names the safeguard', () => {
  assert.match(renamed({ 'a.yaml': pvc('data') }, 'a.yaml').warnings[0], /new, empty claim.*Retain/);
  assert.match(renamed({ 'a.yaml': pv('data') }, 'a.yaml').warnings[0], /can delete its data.*Retain/);
  assert.deepEqual(renamed({ 'a.yaml': sc('data') }, 'a.yaml').warnings, []);
});

describe('aliases', () => {
  const list = (...items) => `apiVersion: v1\nkind: List\nitems:\n${items.map((item) => `- ${item}\n`).join('')}`;
  const claim = (metadata) => `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: ${metadata}}`;
  const user = (source) => `{apiVersion: v1, kind: Pod, spec: {volumes: [{persistentVolumeClaim: ${source}}]}}`;

  test('one that is no reference keeps its value', () => {
    const files = sample('anchor-handle');
    const { changed, left } = renamed(files, 'pv.yaml', 'media');
    assert.equal(changed['pv.yaml'], files['pv.yaml'].replace('media', 'other').replace('*n', 'media'));
    assert.deepEqual(left, ['pv.yaml: volumeHandle: *n']);
  });
  test('a reference follows its anchor, and a key does not', () => {
    const text = list(claim('{name: &n data, labels: {*n : a}}'), user('{claimName: *n}'));
    assert.equal(
      renamed({ 'a.yaml': text }, 'a.yaml').changed['a.yaml'],
      text.replace(' data,', ' other,').replace('*n :', 'data :'),
    );
  });
  test('a reference leaves an anchor that is none', () => {
    const pod = user('{claimName: *n}').replace('spec', 'metadata: {name: &n data}, spec');
    const { changed } = renamed({ 'a.yaml': pvc('data'), 'b.yaml': list(pod) }, 'a.yaml');
    assert.equal(changed['b.yaml'], list(pod).replace('*n', 'other'));
  });
  test('a name in a map that another object shares is refused', () => {
    for (const metadata of ['*m', '{<<: *m}']) {
      const text = list(claim('&m {name: data}'), `{apiVersion: v1, kind: Service, metadata: ${metadata}}`);
      assert.match(renamed({ 'a.yaml': text }, 'a.yaml').refusal, /through an anchor/);
    }
  });
  test('a shared map that holds only references changes once', () => {
    const files = { 'a.yaml': list(claim('{name: data}'), user('&v {claimName: data}'), user('*v')) };
    assert.deepEqual(renamed(files, 'a.yaml').changed, replaced(files));
  });
});

describe('kustomizations', () => {
  const base = { 'base/kustomization.yaml': 'resources: [pvc.yaml]\n', 'base/pvc.yaml': pvc('data') };
  const patch = 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n';

  test('a patch target changes, from either end', () => {
    const files = sample('kustomize-target');
    const paths = ['base/pod.yaml', 'base/pvc.yaml', 'overlays/prod/kustomization.yaml'];
    for (const path of paths) {
      const { changed, left } = renamed(files, path);
      assert.deepEqual([changed, left], [replaced(files, paths), []]);
    }
  });
  test('so do patch files, inline patches, replacements and components, under a prefix too', () => {
    const files = {
      ...base,
      'prod/kustomization.yaml': `namePrefix: prod-\nresources: [../base, pod.yaml]\ncomponents: [../big]\npatches:\n- path: patch.yaml\n- patch: |\n${patch.replace(/^(?=.)/gm, '    ')}replacements:\n- source: {kind: PersistentVolumeClaim, name: data}\n  targets: []\n`,
      'prod/patch.yaml': patch,
      'prod/pod.yaml': pod('web', 'data').replace(/(?<!claimName: )\bdata\b/g, 'v'),
      'big/kustomization.yaml': `kind: Component\npatches:\n- target: {kind: PersistentVolumeClaim, name: data}\n  patch: '[{op: add, path: /spec/volumeMode, value: Block}]'\n`,
    };
    const { changed, left } = renamed(files, 'base/pvc.yaml');
    assert.deepEqual([changed, left], [replaced(files, Object.keys(files).slice(1)), []]);
  });
  test('a target with no kind is listed', () => {
    const files = {
      ...base,
      'prod/kustomization.yaml': 'resources: [../base]\npatches:\n- target: {name: data}\n  patch: "[]"\n',
    };
    assert.deepEqual(renamed(files, 'base/pvc.yaml').left, ['prod/kustomization.yaml: - target: {name: data}']);
  });
  test('an unrelated one stays as it is', () => {
    const target = 'patches:\n- target: {kind: PersistentVolumeClaim, name: data}\n  patch: "[]"\n';
    const files = {
      ...base,
      'own/kustomization.yaml': `resources: [all.yaml]\n${target}`,
      'own/all.yaml': documents(pvc('data'), pod('web', 'data')),
      'lone/kustomization.yaml': 'resources: [pod.yaml]\n',
      'lone/pod.yaml': pod('web', 'data'),
    };
    const { changed, left } = renamed(files, 'base/pvc.yaml');
    assert.deepEqual([Object.keys(changed), left], [['base/pvc.yaml'], ['lone/pod.yaml: claimName: data']]);
    const lone = {
      ...base,
      'lone/kustomization.yaml': 'resources: [pod.yaml]\n',
      'lone/pod.yaml': sample('kustomize-target')['base/pod.yaml'],
    };
    assert.match(renamed(lone, 'lone/pod.yaml').refusal, /does not include/);
  });
  test('a pod that another environment shares is listed', () => {
    const { changed, left } = renamed(sample('envs-shared-pod'), 'overlays/prod/pvc.yaml');
    assert.deepEqual([Object.keys(changed), left], [['overlays/prod/pvc.yaml'], ['base/pod.yaml: claimName: data']]);
  });
});

describe('a claim template', () => {
  const set = (mounts, rest = '') =>
    `apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: db}\nspec:\n  template:\n    spec:\n      containers:\n      - name: c\n        volumeMounts: [${mounts}]\n${rest}`;
  const templates = (...names) =>
    `  volumeClaimTemplates:\n${names.map((name) => `  - metadata: {name: ${name}}\n`).join('')}`;
  const whole = set('{name: data, mountPath: /a}, {name: logs, mountPath: /b}', templates('data', 'logs'));

  test('changes with its mounts, also in a patch, and warns of the empty claims', () => {
    const files = {
      'base/set.yaml': whole,
      'prod/patch.yaml': set('{name: data, mountPath: /a, subPath: x}'),
      'base/kustomization.yaml': 'resources: [set.yaml]\n',
      'prod/kustomization.yaml': 'resources: [../base]\npatches:\n- path: patch.yaml\n',
      'other/set.yaml': whole.replace('db', 'web'),
    };
    const { changed, left, warnings } = renamed(files, 'base/set.yaml');
    assert.deepEqual([changed, left], [replaced(files, ['base/set.yaml', 'prod/patch.yaml']), []]);
    assert.match(warnings[0], /new, empty claim/);
  });
  test('lists the claims that it loses, and takes no name of another volume', () => {
    const files = { 'set.yaml': whole, 'claim.yaml': pvc('data-db-0') };
    assert.deepEqual(renamed(files, 'set.yaml').left, ['claim.yaml: name: data-db-0']);
    assert.match(renamed(files, 'set.yaml', 'data', 'logs').refusal, /already named/);
  });
});

describe('a name that a variable gives', () => {
  const app = (more) => ({
    'ks.yaml':
      'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  path: ./app\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild:\n    substitute:\n      CLAIM: data\n',
    'app/kustomization.yaml': 'resources: [all.yaml]\n',
    'app/all.yaml': documents(pvc('${CLAIM}'), pod('web', '${CLAIM}'), ...more),
  });
  test('changes where it is set', () =>
    assert.deepEqual(renamed(app([]), 'ks.yaml').changed, replaced(app([]), ['ks.yaml'])));
  test('is refused if the variable also names other things', () =>
    assert.match(renamed(app([pvc('${CLAIM}-cache')]), 'ks.yaml').refusal, /also sets other things/));
});

describe('no user of a claim is cut off without a word', () => {
  test('Helm values and other kinds change, or are listed', () => {
    const files = sample('helmrelease');
    const { changed, left } = renamed(files, 'pvc.yaml');
    const told = left.map((line) => line.split(':')[0]);
    assert.deepEqual([...Object.keys(changed), ...told].sort(), Object.keys(files).sort());
    assert.deepEqual(changed, replaced(files, Object.keys(changed)));
  });
  test('a file that cannot be read', () => {
    const { left, reasons } = renamed(sample('broken-pod'), 'pvc.yaml');
    assert.deepEqual([left, reasons], [['pod.yaml: claimName: data'], 'This document cannot be read.']);
  });
  test('a StatefulSet', () =>
    assert.match(renamed(sample('sts-claim'), 'pvc.yaml', 'data-db-0').reasons, /StatefulSet db looks for/));
  test('arguments and templates are listed; keys, paths, labels and comments are not', () => {
    const files = {
      'pvc.yaml': pvc('data'),
      'job.yaml':
        'kind: Backup\nmetadata: {name: data, labels: {app: data}}\ndata:\n  path: /data # or: data\n  args: [--claim=data]\n  run: kubectl get pvc/data\n',
      'template.yaml': 'claimName: {{ .Values.claim | default "data" }}\n',
    };
    assert.deepEqual(renamed(files, 'pvc.yaml').left, [
      'job.yaml: args: [--claim=data]',
      'job.yaml: run: kubectl get pvc/data',
      'template.yaml: claimName: {{ .Values.claim | default "data" }}',
    ]);
  });
});

describe('what the builds prove', () => {
  const base = {
    'base/kustomization.yaml': 'resources: [pvc.yaml]\n',
    'base/pvc.yaml': documents(pvc('data'), pvc('data-b')),
  };
  const patched = (name, patch = '[{op: replace, path: /spec/resources/requests/storage, value: 500Gi}]') => ({
    ...base,
    'prod/kustomization.yaml': `resources: [../base]\npatches:\n- target: {kind: PersistentVolumeClaim, name: "${name}"}\n  patch: |\n    ${patch}\n`,
  });

  test('a pattern that stops or begins to match is listed with its effect', () => {
    assert.match(
      renamed(patched('d.*'), 'base/pvc.yaml').reasons,
      /^This stops applying.* in prod: .*"1Gi", not "500Gi"\.$/,
    );
    assert.match(renamed(patched('o.*'), 'base/pvc.yaml').reasons, /^This begins to apply.*"500Gi", not "1Gi"\.$/);
    assert.deepEqual(renamed(patched('.*'), 'base/pvc.yaml').left, []);
    const deleting = patched('da.a', '{$patch: delete, kind: PersistentVolumeClaim, metadata: {name: any}}');
    assert.match(renamed(deleting, 'base/pvc.yaml').reasons, /prod has 2 of kind PersistentVolumeClaim/);
  });

  test('a class is followed into other builds, and into the keys of a quota', () => {
    const files = {
      'infra/kustomization.yaml': 'resources: [class.yaml]\n',
      'infra/class.yaml': sc('data'),
      'app/kustomization.yaml': 'resources: [pvc.yaml, quota.yaml]\n',
      'app/pvc.yaml': pvc('a', { storageClassName: 'data' }),
      'app/quota.yaml':
        'kind: ResourceQuota\nspec:\n  hard:\n    data.storageclass.storage.k8s.io/requests.storage: 1Ti\n',
    };
    const { changed, left } = renamed(files, 'infra/class.yaml');
    assert.deepEqual([changed, left], [replaced(files, ['infra/class.yaml', 'app/pvc.yaml', 'app/quota.yaml']), []]);
    const withNamesake = renamed({ ...files, 'own/all.yaml': sc('data') }, 'infra/class.yaml');
    assert.match(withNamesake.reasons, /This quota is for a class of this name/);
  });

  test("a claim that a release mounts by the release's name is listed, and no other line with that word", () => {
    const files = {
      'pvc.yaml': pvc('data'),
      'release.yaml': `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: data}\nspec:\n  chart: {spec: {chart: app-template, version: 3.7.0}}\n  values:\n    service: {app: {controller: data}}\n    controllers: {data: {containers: {app: {env: {DB: data}}}}}\n    persistence:\n      config:\n        existingClaim: "{{ .Release.Name }}"\n`,
    };
    assert.deepEqual(renamed(files, 'pvc.yaml').left, ['release.yaml: existingClaim: "{{ .Release.Name }}"']);
    const file = project(files).view(uriOf('pvc.yaml'));
    const references = findReferences(file, { line: 3, character: 9 }, false);
    assert.deepEqual(
      references.map(({ uri, range }) => [uri, range.start.line]),
      [[uriOf('release.yaml'), 10]],
    );
  });

  test('a file that SOPS has signed is listed, not edited', () => {
    const signed = `${pvc('a', { storageClassName: 'data' })}sops: {mac: "ENC[AES256_GCM,data:eA==]"}\n`;
    const { changed, reasons } = renamed({ 'class.yaml': sc('data'), 'signed.yaml': signed }, 'class.yaml');
    assert.deepEqual(
      [Object.keys(changed), reasons],
      [['class.yaml'], 'SOPS has signed this file, so edit it with sops.'],
    );
  });
});
