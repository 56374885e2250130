import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { against, claim, restored, since, statefulSet, storageClass, summary, volume, workload, yaml } from './support';

const codes = (findings) => findings.map(({ code }) => code);
const annotated = (annotations) => ({ metadata: { annotations } });
const KEEPER = storageClass('unrelated');
const removal = (...objects) => since(yaml(...objects, claim('notes')), yaml(...objects, KEEPER));

describe('a removed claim', () => {
  test('says what happens to the disk, from the nearest policy', () => {
    const reserved = (policy) =>
      volume('disk', { claimRef: { name: 'notes', namespace: 'default' }, persistentVolumeReclaimPolicy: policy });
    assert.match(removal()[0].message, /unless its policy is Retain, which these files do not show/);
    assert.match(
      removal(storageClass('block'))[0].message,
      /deleted too, with its data, since class "block" has reclaimPolicy: Delete/,
    );
    assert.match(removal(storageClass('block', { reclaimPolicy: 'Retain' }))[0].message, /The disk is kept/);
    assert.match(
      removal(storageClass('block'), reserved(undefined))[0].message,
      /The disk is kept, since volume "disk"/,
    );
  });

  test('is restored by the quick fix, wherever it stood in its file', () => {
    const claims = ['a', 'b', 'c'].map((name, index) => claim(name, { size: `${index + 1}Gi` }));
    for (const gone of claims) {
      const after = yaml(...claims.filter((other) => other !== gone));
      const [finding, ...more] = since(yaml(...claims), after);
      assert.deepEqual([finding.code, more], ['storage-removed', []]);
      assert.equal(restored(finding, after), yaml(...claims));
    }
  });

  test('is acknowledged only by a comment that names it', () => {
    const before = { 'app.yaml': yaml(claim('a'), KEEPER, claim('b', { size: '1Gi' })), 'other.yaml': 'a: b\n' };
    const left = (text, other = '') =>
      since(before, { 'app.yaml': text, 'other.yaml': `${other}a: b\n` }).map(
        ({ message }) => /"(\w)"/.exec(message)[1],
      );
    const comment = '# kubestow: disable-next-line storage-removed';
    assert.deepEqual(left(yaml(KEEPER)), ['a', 'b']);
    assert.deepEqual(left(`${yaml(KEEPER)}${comment}\n`), ['a', 'b']);
    assert.deepEqual(left(yaml(KEEPER), '# kubestow: acknowledge b -- not a\n'), ['a']);
    assert.deepEqual(left(yaml(KEEPER), `${comment} -- there is a copy\n`), ['a', 'b']);
    assert.deepEqual(left(`${comment} -- a is a cache\n${yaml(KEEPER)}`), ['b']);
    assert.deepEqual(left(yaml(KEEPER), `${comment} -- b moved to the NAS\n`), ['a']);
    assert.deepEqual(left(yaml(KEEPER), `${comment}\n`), ['a', 'b']);
  });

  test('is not judged while its document is half typed, and not reported if it could never be created', () => {
    assert.deepEqual(codes(since(yaml(claim('notes')), yaml(claim('notes')).replace('notes', '"notes'))), [
      'edit-not-judged',
    ]);
    assert.deepEqual(since(yaml(claim('my_notes')), yaml(claim('my-notes'))), []);
    assert.deepEqual(since(yaml(claim('a', { accessModes: ['RWO'] })), yaml(claim('a'))), []);
  });

  test('is reported for the one environment that drops it', () => {
    const files = (...inProd) => ({
      'base/kustomization.yaml': 'resources: [claim.yaml]\n',
      'base/claim.yaml': yaml(claim('notes')),
      'overlays/dev/kustomization.yaml': 'resources: [../../base]\n',
      'overlays/prod/kustomization.yaml': yaml({ resources: ['class.yaml', ...inProd] }),
      'overlays/prod/class.yaml': yaml(KEEPER),
    });
    assert.deepEqual(
      since(files('../../base'), files()).map(({ code, file }) => [code, file]),
      [['storage-removed', 'overlays/prod/kustomization.yaml']],
    );
  });

  test('is reported when its file stays but is no longer listed', () => {
    const files = (...resources) => ({
      'kustomization.yaml': yaml({ resources }),
      'class.yaml': yaml(KEEPER),
      'claim.yaml': yaml(claim('notes')),
    });
    const [finding] = since(files('class.yaml', 'claim.yaml'), files('class.yaml'));
    assert.match(finding.message, /no longer built/);
    assert.deepEqual(restored(finding, files('class.yaml')), files('class.yaml', 'claim.yaml'));
  });
});

describe('under Flux and Argo CD', () => {
  const flux = (name, spec = {}) => ({
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace: 'flux-system' },
    spec: {
      path: './app',
      prune: true,
      targetNamespace: 'apps',
      sourceRef: { kind: 'GitRepository', name: 'flux-system' },
      ...spec,
    },
  });
  const argo = (name, metadata = {}) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd', ...metadata },
    spec: {
      source: { repoURL: 'https://example.com/fleet.git', path: 'app' },
      destination: { namespace: 'apps' },
      syncPolicy: { automated: { prune: true } },
    },
  });
  const files = (owner, ...objects) => ({
    'owner.yaml': yaml(owner),
    'app/kustomization.yaml': 'resources: [all.yaml]\n',
    'app/all.yaml': yaml(KEEPER, ...objects),
  });
  const removed = (owner, annotations) =>
    codes(since(files(owner, claim('notes', annotated(annotations))), files(owner)));
  const renamed = (before, after, annotations) =>
    codes(since(...[before, after].map((owner) => files(owner, claim('notes', annotated(annotations))))));
  const FLUX_KEEP = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };
  const argoOptions = (options) => ({ 'argocd.argoproj.io/sync-options': options });

  test('each tool honours its own way of keeping an object, and no other', () => {
    assert.deepEqual(removed(flux('a'), FLUX_KEEP), []);
    assert.deepEqual(removed(flux('a', { prune: false })), []);
    assert.deepEqual(removed(argo('a'), argoOptions('Prune=false')), []);
    assert.deepEqual(removed(flux('a'), { 'helm.sh/resource-policy': 'keep' }), ['storage-removed']);
    assert.deepEqual(removed(argo('a'), FLUX_KEEP), ['storage-removed']);
  });

  test('a renamed owner takes its claims along, unless it was set to leave them before', () => {
    const cascading = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };
    assert.deepEqual(renamed(flux('a'), flux('b', { prune: false })), ['storage-owner-changed']);
    assert.deepEqual(renamed(flux('a', { deletionPolicy: 'Orphan' }), flux('b', { deletionPolicy: 'Orphan' })), []);
    assert.deepEqual(renamed(flux('a', { prune: false, deletionPolicy: 'Delete' }), flux('b')), [
      'storage-owner-changed',
    ]);
    assert.deepEqual(renamed(argo('a', cascading), argo('b')), ['storage-owner-changed']);
    assert.deepEqual(renamed(argo('a', cascading), argo('b'), argoOptions('Delete=false')), []);
    assert.deepEqual(renamed(argo('a'), argo('b')), []);
  });

  test('another target namespace is reported on that line, once for all claims', () => {
    const [before, after] = ['apps', 'media'].map((targetNamespace) =>
      files(flux('a', { targetNamespace }), claim('a'), claim('b')),
    );
    const found = since(before, after);
    assert.deepEqual(summary(found), ['error storage-renamed @ targetNamespace: media']);
    assert.match(found[0].message, /moves to namespace "media".*"apps\/a" and "apps\/b"/);
    assert.deepEqual(restored(found[0], after), before);
  });

  test('a claim that is marked to be kept is still deleted with its namespace', () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'apps' } };
    const [{ message }] = since(files(flux('a'), namespace, claim('notes', annotated(FLUX_KEEP))), files(flux('a')));
    assert.match(message, /Namespace apps is removed/);
  });

  test('force turns a refusal into the loss of the disk', () => {
    const [{ message }] = since(
      ...['block', 'fast'].map((storageClassName) =>
        files(flux('a', { force: true }), claim('notes', { storageClassName })),
      ),
    );
    assert.match(message, /With force: true on Flux Kustomization a, Flux deletes it and creates it again.* The disk/);
  });

  test('a variable that is taken out is reported where it stood', () => {
    const [before, after] = [{ A: 'a', SIZE: '50Gi' }, { A: 'a' }].map((substitute) =>
      files(flux('a', { postBuild: { substitute } }), claim('notes', { size: '${SIZE:=5Gi}' })),
    );
    const [finding] = since(before, after);
    assert.deepEqual([finding.code, finding.file, restored(finding, after)], ['claim-shrinks', 'owner.yaml', before]);
  });

  test('of a dump, only what an owner in the files applied counts as removed', () => {
    const labels = (name) => ({
      'kustomize.toolkit.fluxcd.io/name': name,
      'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
    });
    const dump = yaml(
      ...['a', 'other'].map((name) =>
        claim(`of-${name}`, { metadata: { namespace: 'apps', uid: name, labels: labels(name) } }),
      ),
    );
    assert.deepEqual(summary(against(dump, files(flux('a')))), ['error storage-removed @ name: of-a']);
  });
});

describe('in Helm values', () => {
  const release = (name, data) =>
    yaml({
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name, namespace: 'apps' },
      spec: { chart: { spec: { chart: 'app-template' } }, values: { persistence: { data } } },
    });
  const own = { type: 'persistentVolumeClaim', accessMode: 'ReadWriteOnce', size: '5Gi' };

  test('a renamed release takes its claims along', () => {
    assert.deepEqual(summary(since(release('a', own), release('b', own))), ['error storage-renamed @ name: b']);
  });

  test('a claim that becomes an emptyDir is deleted, unless it is retained', () => {
    assert.ok(codes(since(release('a', own), release('a', { type: 'emptyDir' }))).includes('storage-removed'));
    assert.ok(
      !codes(since(release('a', { ...own, retain: true }), release('a', { type: 'emptyDir' }))).includes(
        'storage-removed',
      ),
    );
  });

  test('another existingClaim is another claim', () => {
    assert.deepEqual(summary(since(release('a', { existingClaim: 'one' }), release('a', { existingClaim: 'two' }))), [
      'warning claim-replaced @ existingClaim: two',
    ]);
  });

  test('fewer database instances lose nothing', () => {
    const cluster = (instances) =>
      yaml({
        apiVersion: 'postgresql.cnpg.io/v1',
        kind: 'Cluster',
        metadata: { name: 'db' },
        spec: { instances, storage: { size: '5Gi' } },
      });
    assert.deepEqual(since(cluster(3), cluster(2)), []);
    assert.deepEqual(codes(since(cluster(3), yaml(KEEPER))), ['storage-removed']);
  });
});

describe('a StatefulSet', () => {
  const deleting = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete', whenScaled: 'Delete' } };
  const set = (name, spec, template = 'data') => yaml(statefulSet(name, [claim(template)], spec));

  test('that is renamed, or whose template is, leaves its data behind', () => {
    assert.match(since(set('db'), set('pg'))[0].message, /"data-db-0".*new, empty claims/);
    assert.match(
      since(set('db'), set('db', {}, 'files'))[0].message,
      /refused.*stays behind in the claims "data-db-N"/,
    );
  });

  test('that gets its first template or loses its last is refused', () => {
    const bare = yaml(workload('StatefulSet', 'db', { serviceName: 'a' }));
    assert.deepEqual(codes([...since(bare, set('db')), ...since(set('db'), bare)]), [
      'immutable-field',
      'immutable-field',
    ]);
  });

  test('that is removed or scaled down loses claims only if its policy says so', () => {
    assert.deepEqual(since(set('db'), yaml(KEEPER)), []);
    assert.deepEqual(since(set('db', { replicas: 3 }), set('db', { replicas: 1 })), []);
    assert.deepEqual(codes(since(set('db', deleting), yaml(KEEPER))), ['storage-removed']);
    assert.deepEqual(codes(since(set('db', { ...deleting, replicas: 3 }), set('db', { ...deleting, replicas: 1 }))), [
      'scale-down-deletes-claims',
    ]);
    assert.deepEqual(codes(since(set('db'), set('db', deleting))), ['retain-turned-off', 'retain-turned-off']);
  });
});

test('Retain turned to Delete is a warning, and the other way round is silent', () => {
  const [kept, deleted] = [undefined, 'Delete'].map((policy) =>
    yaml(volume('disk', { persistentVolumeReclaimPolicy: policy })),
  );
  assert.deepEqual(summary(since(kept, deleted)), [
    'warning retain-turned-off @ persistentVolumeReclaimPolicy: Delete',
  ]);
  assert.deepEqual(since(deleted, kept), []);
});

test('a class is missed only while something uses it', () => {
  const files = (user, ...classes) => ({
    'app.yaml': yaml(user),
    'classes.yaml': yaml(storageClass('spare', { parameters: { a: 'b' } }), ...classes),
  });
  const removed = (user) => since(files(user, storageClass('block')), files(user));
  assert.match(removed(claim('notes'))[0].message, /Class "block" is removed, but claim "notes" still uses it/);
  assert.match(removed(statefulSet('db', [claim('data')]))[0].message, /StatefulSet "db"/);
  assert.deepEqual(removed(claim('notes', { storageClassName: 'spare' })), []);
});

describe('a workload', () => {
  const app = (source, ...others) =>
    yaml(workload('Deployment', 'web', { volumes: [{ name: 'data', ...source }] }), ...others);
  const uses = (claimName) => ({ persistentVolumeClaim: { claimName } });

  test('that goes from a claim to an emptyDir or another claim is warned, and the fix takes it back', () => {
    for (const after of [app({ emptyDir: {} }), app(uses('other'))]) {
      const [finding] = since(app(uses('notes')), after);
      assert.deepEqual([finding.code, restored(finding, after)], ['claim-replaced', app(uses('notes'))]);
    }
  });

  test('that goes to a clone of its claim is not', () => {
    const clone = claim('copy', { dataSource: { kind: 'PersistentVolumeClaim', name: 'notes' } });
    assert.deepEqual(since(app(uses('notes'), claim('notes')), app(uses('copy'), claim('notes'), clone)), []);
  });
});

describe('where git cannot know', () => {
  const edit = (was, now, ...classes) =>
    summary(since(yaml(claim('a', was), ...classes), yaml(claim('a', now), ...classes))).map(
      (line) => line.split(' @')[0],
    );
  const unset = { storageClassName: undefined };

  test('a class that is spelt out is a warning, unless it is the default in the files', () => {
    assert.deepEqual(edit(unset, {}), ['warning immutable-field']);
    assert.deepEqual(
      edit(
        unset,
        {},
        {
          ...storageClass('block'),
          metadata: { name: 'block', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
        },
      ),
      [],
    );
  });

  test('growth is information where the files do not show the class', () => {
    assert.deepEqual(edit({}, { size: '9Gi' }), ['info resize-not-allowed']);
    assert.deepEqual(edit(unset, { ...unset, size: '9Gi' }), ['info resize-not-allowed']);
  });

  test('an unknown value, an equal quantity and a namespace that is spelt out are no change', () => {
    assert.deepEqual(edit({}, { storageClassName: '${CLASS}', size: '5120Mi', metadata: { namespace: 'apps' } }), []);
  });
});

test('a name that a shell would act on never reaches a command', () => {
  const [{ route }] = since(
    yaml(claim('notes')),
    yaml(claim('notes', { storageClassName: 'Z$(id)' })).replace('ReadWriteOnce', 'ReadWriteMany'),
  );
  assert.doesNotMatch(JSON.stringify(route), /\(id\)/);
});
