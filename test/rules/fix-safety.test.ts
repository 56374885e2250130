// What a fix must leave alone, and when it must not be automatic.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { parse, stringify } from 'yaml';
import { fixAll } from '../../server/src/service';
import { applyTextEdits, diagnose, fixed, open } from '../support/fixtures';
import { claim, listOf, storageClass } from '../support/manifests';
import { documents, pv, pvc, snapshot } from '../support/storage';

const input = (name) => readFileSync(new URL(`../data/fixes/${name}.yaml`, import.meta.url), 'utf8');
const allFixed = (text, options?) => fixAll(open(text, options).file);
const offered = (text, options?) => diagnose(text, options).flatMap(({ fixes }) => fixes());
const BETA_CLASS = '  annotations:\n    volume.beta.kubernetes.io/storage-class: fast\n';

describe('anchors', () => {
  test('shared annotations are not changed automatically, and the quick fix leaves the other claim its class', () => {
    const text = input('merge');
    assert.equal(allFixed(text), text);
    const [first, second] = parse(fixed(text, 'deprecated-annotation')).items;
    assert.deepEqual([first.spec.storageClassName, first.metadata.annotations], ['fast', { team: 'x' }]);
    assert.deepEqual(second, parse(text).items[1]);
  });

  test('a new size reaches only the claim at the cursor', () => {
    const [first, second] = parse(fixed(input('anchor-size'), 'claim-cannot-bind', /^Request 1Gi/)).items;
    assert.deepEqual(
      [first, second].map(({ spec }) => spec.resources.requests.storage),
      ['1Gi', '100Gi'],
    );
  });

  test('an alias that shares the error shares the repair', () => {
    const text = (size) => listOf([claim({ size: `&size ${size}` }), claim({ size: '*size' }).replace('data', 'logs')]);
    assert.equal(allFixed(text('10gi')), text('10Gi'));
  });

  test('an alias that needs the old value keeps it', () => {
    const text = storageClass('parameters:\n  a: &on true\nallowVolumeExpansion: *on\n');
    assert.equal(allFixed(text), text);
    assert.equal(fixed(text, 'wrong-type'), storageClass('parameters:\n  a: &on "true"\nallowVolumeExpansion: true\n'));
  });

  test('the proof also holds in a List of 2,000 claims that cannot be cut into items', () => {
    const many = (size) => Array.from({ length: 2000 }, (_, index) => claim({ size }).replace('data', `data-${index}`));
    const text = (size) => input('merge') + listOf(many(size)).replace(/^[^]*?items:\n|kind: List[^]*$/g, '');
    assert.ok(allFixed(text('10gi')) === text('10Gi'));
  });
});

describe('templates and variables', () => {
  test('a moved key stays outside a branch', () => {
    const text = input('helm-cond');
    assert.equal(allFixed(text), text);
    assert.match(fixed(text, 'deprecated-annotation'), /^spec:\n {2}storageClassName: fast\n {2}accessModes/m);
  });

  test('a key does not move out of its branch', () => {
    const text = claim({
      metadata: BETA_CLASS.replace(/( {4}volume.*\n)/, '    {{- if .Values.a }}\n$1    {{- end }}\n'),
    });
    assert.deepEqual([diagnose(text).length, offered(text)], [1, []]);
  });

  test('a fault in one branch is repaired there, also in a later document', () => {
    const branches = (mode) =>
      `  {{- if .Values.raw }}\n  volumeMode: ${mode}\n  {{- else }}\n  volumeMode: Filesystem\n  {{- end }}\n`;
    const text = (mode) => documents(storageClass(), claim({ spec: branches(mode) }));
    assert.equal(allFixed(text('block')), text('Block'));
  });

  test('an unknown value is never replaced', () => {
    const text = input('variable-class');
    assert.deepEqual([diagnose(text).length, offered(text)], [1, []]);
  });

  test('the apiVersion for old clusters is left as it is', () => {
    assert.equal(allFixed(input('helm-api'), { release: 34 }), input('helm-api'));
  });
});

describe('what the author wrote stays', () => {
  test('comments stay, and move with their key', () => {
    const after = allFixed(input('comments'));
    assert.match(after, /annotations: # set by ops, see TICKET-1\nspec:/);
    assert.match(after, /accessModes: \[ReadWriteMany\] # shared\n/);
    assert.match(after, /mountOptions: # 4.2 corrupts data, keep 4.1\n {4}- hard\n {4}- nfsvers=4.1\n/);
  });

  test('a comment above a key moves with it, and one beside a removed key stays', () => {
    const moved = '  # SSD\n  storageClassName: fast\n';
    assert.equal(fixed(claim({ metadata: moved }), 'unknown-field'), claim({ spec: moved }));
    const text = storageClass().replace('fast\n', 'fast\n  namespace: a # ask ops\n');
    assert.equal(fixed(text, 'ignored-namespace'), text.replace('namespace: a ', ''));
  });

  test('items without a space after their dash become one item each', () => {
    const text = input('mount-dash');
    assert.equal(allFixed(text), text);
    assert.equal(fixed(text, 'wrong-type'), text.replaceAll('    -', '    - '));
  });

  for (const [style, spec, after] of [
    [
      'block',
      'spec: # disks\n  provisioner: a.example.com\n  reclaimPolicy: Retain # keep\n',
      '# disks\nprovisioner: a.example.com\nreclaimPolicy: Retain # keep\n',
    ],
    [
      'flow',
      'spec: {provisioner: a.example.com, reclaimPolicy: Retain}\n',
      'provisioner: a.example.com\nreclaimPolicy: Retain\n',
    ],
  ]) {
    test(`the keys of a class's spec move up: ${style}`, () => {
      const head = storageClass().replace(/provisioner.*\n/, '');
      assert.deepEqual(
        offered(head + spec).map(({ title }) => title),
        ['Move the keys of spec up'],
      );
      assert.equal(fixed(head + spec, 'unknown-field'), head + after);
    });
  }

  const onEbs = (more) =>
    storageClass(`volumeBindingMode: WaitForFirstConsumer\n${more}`).replace(
      /provisioner.*/,
      'provisioner: ebs.csi.aws.com',
    );
  const snapshotClass =
    'apiVersion: snapshot.storage.k8s.io/v1\nkind: VolumeSnapshotClass\nmetadata: {name: a}\ndriver: a.example.com\n';
  for (const [name, text, after] of [
    [
      "a volume's name for the policy",
      storageClass('persistentVolumeReclaimPolicy: Retain\n'),
      storageClass('reclaimPolicy: Retain\n'),
    ],
    [
      "a class's name for the policy",
      `${snapshotClass}reclaimPolicy: Retain\n`,
      `${snapshotClass}deletionPolicy: Retain\n`,
    ],
    ['a parameter outside parameters', onEbs('encrypted: "true"\n'), onEbs('parameters:\n  encrypted: "true"\n')],
    [
      'a label that is not indented',
      claim({ metadata: '  labels:\n  backup: daily\n' }),
      claim({ metadata: '  labels:\n    backup: daily\n' }),
    ],
  ]) {
    test(`a setting is put right, not removed: ${name}`, () => {
      assert.equal(offered(text).length, 1);
      assert.equal(fixed(text, 'unknown-field'), after);
    });
  }

  for (const setting of ['reclaimPolicy: Retain', 'allowVolumeExpansion: true', 'size: 20Gi', 'example.com/keep: a']) {
    test(`a setting that has no place in a claim is not offered for removal: ${setting}`, () => {
      const text = claim({ spec: `  ${setting}\n` });
      assert.deepEqual([diagnose(text).length, offered(text)], [1, []]);
    });
  }

  test("a CSI volume's mount options move out of the annotation that it may not have", () => {
    const volume = parse(pv('a', { csi: { driver: 'a.example.com', volumeHandle: 'a' } }));
    delete volume.spec.nfs;
    delete volume.spec.hostPath;
    volume.metadata.annotations = { 'volume.beta.kubernetes.io/mount-options': 'ro,noatime' };
    assert.deepEqual(parse(fixed(stringify(volume), 'forbidden-field')).spec.mountOptions, ['ro', 'noatime']);
  });

  test('a block of unknown settings is not offered for removal', () => {
    const text = storageClass('settings:\n  tier: gold\n');
    assert.deepEqual([diagnose(text).length, offered(text)], [1, []]);
  });
});

describe('an object that may be deployed', () => {
  for (const [name, text, warning] of [
    [
      'a claim template',
      input('sts-annotation'),
      /refused if this .* is deployed: spec.volumeClaimTemplates is immutable/,
    ],
    ['a data source', input('datasource'), /refused if this claim is deployed: spec.dataSource.apiGroup is immutable/],
    ['a release that nobody chose', input('vac-beta'), /needs Kubernetes 1.34 or later/],
    ['a class that is also a field', claim({ metadata: BETA_CLASS, spec: '  storageClassName: fast\n' }), /immutable/],
    ['a key that Helm would have dropped', storageClass('ReclaimPolicy: Retain\n'), /reclaimPolicy is immutable/],
    ['a mutable reclaim policy', pv('a', { persistentvolumereclaimpolicy: 'Delete' }), /erased .*; Retain keeps it/],
    ['a policy that erases', storageClass('reclaimPolicy: delete\n'), /erased .*; Retain keeps it/],
    [
      'a template that an older server stores',
      input('sts-annotation')
        .replace(/ {8}annotations:\n.*\n/, '')
        .replace('ReadWriteOnce', 'RWO'),
      /immutable/,
    ],
  ]) {
    test(`${name}: the fix is offered with a warning, and is not automatic`, () => {
      const [fix, ...others] = offered(text);
      assert.deepEqual([fix.safe, fix.preferred, others], [false, false, []]);
      assert.match(fix.title, warning);
      assert.equal(allFixed(text), text);
      assert.deepEqual(diagnose(applyTextEdits(text, fix.edits)), []);
    });
  }

  test('a chosen release makes the migration automatic', () => {
    assert.equal(allFixed(input('vac-beta'), { release: 34 }), input('vac-beta').replace('v1beta1', 'v1'));
  });

  test("a claim's class moves from the annotation to the field, which the server accepts", () => {
    assert.equal(allFixed(claim({ metadata: BETA_CLASS })), claim({ spec: '  storageClassName: fast\n' }));
  });

  test('a request that grows needs no warning, and one that shrinks does', () => {
    assert.equal(offered(claim({ size: '500m' }))[0].title, 'Change to 500Mi');
    assert.match(offered(input('anchor-size'))[0].title, /its size cannot shrink/);
  });
});

test('a dataSource that the server drops gets that one finding, whatever its snapshot says', () => {
  const restored = pvc('copy', { dataSource: { kind: 'VolumeSnapshot', name: 'nightly' } });
  const text = documents(restored, snapshot('nightly', { status: { readyToUse: false, restoreSize: '9Gi' } }));
  const ofClaim = diagnose(text).filter(({ objects }) => objects[0].kind === 'PersistentVolumeClaim');
  assert.deepEqual(
    ofClaim.map(({ code }) => code),
    ['dropped-field'],
  );
});
