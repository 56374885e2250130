// Follows each route to the letter while the real Flux or Argo CD runs, and then looks at the disks.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Deployment } from './live/deployment';
import { underEachRelease } from './live/releases';
import { until } from './live/waiting';
import { routeOf } from './plans';
import { chartValuesIn, ROUTE_CASES } from './scenarios/routes';
import { annotate, scenario } from './scenarios/tree';

function syncPolicyOf(tree, kind, name) {
  const { spec } = tree.get(kind, name);
  return (spec.template?.spec ?? spec).syncPolicy;
}

/** What a person does to the files on reading a step. The groups of the pattern are the arguments. */
const FILE_EDITS = [
  [
    /annotate Namespace (\S+) with (\S+): (\S+)\. /,
    (tree, name, key, value) => annotate(tree.get('Namespace', name), { [key]: value }),
  ],
  [
    /annotate \S+ with (\S+): (\S+) in the chart's values/,
    (tree, key, value) => (chartValuesIn(tree).persistence.annotations = { [key]: value }),
  ],
  [
    /annotate (\S+) with (\S+): (\S+) in \S+\.yaml/,
    (tree, name, key, value) => annotate(tree.get('PersistentVolumeClaim', name), { [key]: value }),
  ],
  [
    /RetentionPolicy\.(\w+): Retain on StatefulSet (\S+)/,
    (tree, key, name) => (tree.get('StatefulSet', name).spec.persistentVolumeClaimRetentionPolicy[key] = 'Retain'),
  ],
  [/Set (\w+): Retain on (\S+) in/, (tree, key, name) => (tree.get('PersistentVolume', name).spec[key] = 'Retain')],
  [
    /allowVolumeExpansion: true on class (\S+) in/,
    (tree, name) => (tree.get('StorageClass', name).allowVolumeExpansion = true),
  ],
  [/Point the claimRef/, (tree) => (tree.all('PersistentVolume')[0].spec.claimRef.name = 'memos')],
  [
    /automated out of .*?(Application\w*) (\S+)\. /,
    (tree, kind, name) => delete syncPolicyOf(tree, kind, name).automated,
  ],
  [
    /automated back in .*?(Application\w*) (\S+), /,
    (tree, kind, name) => (syncPolicyOf(tree, kind, name).automated = { prune: true }),
  ],
];

async function follow({ text, commands }, tree, edit, deployment) {
  if (commands) {
    const script = deployment.localised(commands.join('\n'));
    await promisify(execFile)('sh', ['-ec', script], { env: deployment.controllers.env, timeout: 10 * 60_000 });
    return;
  }
  if (text.startsWith('Stop ')) {
    for (const { metadata } of tree.all('Deployment'))
      await deployment.controllers.cluster.kubectl([
        'scale',
        'deployment',
        metadata.name,
        '--replicas=0',
        '-n',
        deployment.localised(metadata.namespace),
      ]);
    return;
  }
  const edits = [...FILE_EDITS, [/Commit the edit/, edit]].filter(([pattern]) => pattern.test(text));
  assert.ok(edits.length > 0, `This step cannot be followed: ${text}`);
  for (const [pattern, make] of edits) make(tree, ...pattern.exec(text).slice(1));
  await deployment.push(tree.files());
  await deployment.settle();
}

underEachRelease(ROUTE_CASES, async (routeCase, controllers) => {
  const route = routeOf(routeCase);
  assert.equal(route?.title, routeCase.title);
  const tree = routeCase.newTree();
  const deployment = new Deployment(controllers);
  const claimNamed = (name) => [...deployment.claims().values()].find(({ metadata }) => metadata.name === name);
  const dataOf = (name) => controllers.disks.get(claimNamed(name)?.spec.volumeName);
  await deployment.start(scenario(routeCase.name, tree, []));
  const heirs = Object.values(routeCase.heirs);
  const data = Object.keys(routeCase.heirs).map(dataOf);
  assert.ok(data.every(Boolean));

  for (const step of route.steps) await follow(step, tree, routeCase.edit, deployment);
  await deployment.settle();
  await until(() => heirs.every((name) => claimNamed(name)?.status.phase !== 'Pending'));
  assert.deepEqual(heirs.map(dataOf), data);
  assert.deepEqual(
    deployment.failing().map(({ status }) => status),
    [],
  );
  assert.deepEqual(
    deployment.objects().filter(({ spec }) => spec?.suspend),
    [],
  );
  for (const { metadata, spec } of tree.all('PersistentVolumeClaim')) {
    const { storageClassName, accessModes, resources } = claimNamed(metadata.name).spec;
    assert.deepEqual(
      [storageClassName, accessModes, resources],
      [deployment.localised(spec.storageClassName), spec.accessModes, spec.resources],
    );
  }
  await deployment.retire();
});
