// What `--cluster` does with no cluster. The rest is in test/conformance/incidents/live-cluster.ts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readConfiguration, withClusterSettings } from '../../server/src/service';
import { clusterBaseline } from '../../server/src/project/cluster-baseline';
import { open } from '../support/fixtures';
import { claim, list, live, storageClass, yaml } from '../status/support';
import { folderWith, kubestow } from '../support/cli';

test('--cluster says that kubectl is missing, and its options need it', (t) => {
  const cwd = folderWith(t);
  for (const [args, message] of [
    [['--cluster', '--kubeconfig=none'], /kubectl was not found/],
    [['--context=prod'], /need --cluster/],
    [['--cluster', 'dump.yaml'], /in place of files/],
  ]) {
    const { status, stderr } = kubestow(['explain', ...args], { cwd, env: { PATH: cwd } });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

const DUMP = list(live(storageClass()), live(storageClass(), { name: 'slow' }));

test("a cluster's release and classes replace those of a configuration, and the rest stays", () => {
  const rules = '# Ours.\nrules:\n  tiny-size: off # On purpose.\n';
  for (const before of [
    '',
    rules,
    `kubernetesVersion: '1.29'\nstorageClasses:\n  - old\n${rules}`,
    'storageClasses: [old]',
  ]) {
    const { text } = withClusterSettings(before, DUMP, '1.30');
    const { release, storageClasses, problems } = readConfiguration(text);
    assert.deepEqual([release, storageClasses, problems], [30, ['fast', 'slow'], []], text);
    assert.equal(text.includes(rules), before.includes(rules));
  }
});

test('nothing is written into a broken configuration, or from classes that were not read', () => {
  assert.equal(withClusterSettings('rules: [', DUMP, '1.30').text, undefined);
  assert.equal(
    withClusterSettings('', '# Not read: storageclasses.storage.k8s.io (forbidden)\n', '1.30').text,
    undefined,
  );
});

test('a file whose namespace or kind was not read is named as not compared', () => {
  const causesFor = (object, namespaces, text) =>
    clusterBaseline(open(yaml(object)).file.workspace, { label: 'prod', namespaces, text }).unread.map(
      ({ cause }) => cause,
    );
  assert.deepEqual(causesFor(claim(), ['shop'], DUMP), []);
  assert.deepEqual(causesFor(claim(), ['wiki'], DUMP), ['the namespace shop was not read']);
  assert.match(
    causesFor(storageClass(), 'all', '# Not read: storageclasses.storage.k8s.io (forbidden)\n')[0],
    /^storageclasses were not read/,
  );
});
