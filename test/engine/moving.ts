// A running app moves to Pulumi, and life goes on. These tests share the cluster of engine.suite.ts.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { clusterTools } from '../../scripts/lib/cluster.mjs';
import { companionsPath } from '../install/companions';
import { fluxKustomization, helmRelease, helmRepository, manifest } from '../pulumi/gitops';
import { isStoppedByPlan } from '../pulumi/previews';
import { run } from '../sdks/support/programs';
import { folderWith, kubestow } from '../support/cli';
import { documents, pvc } from '../support/storage';
import { eventually } from '../support/waiting';
import { apply, untilBound } from './support/cluster';
import { CHART, generatedEdits } from './support/edits';
import { judgeEdit } from './support/judge-edit';
import { GITOPS_DEFINITIONS, releasedProgram, repositoryFor } from './support/released';
import { stackOf, stepsBesides } from './support/stacks';

const claim = (name, namespace, { metadata = {}, ...spec } = {}) =>
  pvc(name, { storageClassName: 'growing', metadata: { namespace, ...metadata }, ...spec });

/** Runs a shell command that has kubectl and helm, and this cluster only. */
function shellIn(t, cluster) {
  const cwd = folderWith(t, CHART);
  const env = { PATH: clusterTools() + delimiter + companionsPath(), KUBECONFIG: cluster.kubeconfig, HOME: cwd };
  return Object.assign((command) => run('sh', ['-ec', command], { cwd, env }), { cwd });
}

/** Resolves to the address of a repository that has the chart. */
async function serveChart(t, sh) {
  await sh('helm package chart && helm repo index .');
  const server = createServer(({ url }, response) =>
    response.end(readFileSync(join(sh.cwd, url.endsWith('.tgz') ? 'wiki-1.0.0.tgz' : 'index.yaml'))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const install = (name, namespace, values = 'title=a,persistence.enabled=true,persistence.size=1Gi') =>
  `helm upgrade --install ${name} ./chart --namespace ${namespace} --set ${values}`;

/** Such as `data 1Gi UID`, for each claim that is not being deleted. */
async function claimsIn(cluster, namespace) {
  const { items } = (await cluster.request('GET', `/api/v1/namespaces/${namespace}/persistentvolumeclaims`)).body;
  return items
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map(({ metadata, spec }) => `${metadata.name} ${spec.resources.requests.storage} ${metadata.uid}`);
}

const commandsIn = (program, pattern) =>
  Array.from(readFileSync(program, 'utf8').matchAll(/^(?:#|\/\/) \$ (.*)/gm), ([, command]) => command).filter(
    (command) => pattern.test(command),
  );

const replaceIn = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replaceAll(from, to));

function writeProgram(folder, language, program) {
  const path = join(folder, language === 'yaml' ? 'Pulumi.yaml' : 'index.ts');
  writeFileSync(path, program.replace(/^name: .*/, 'name: go'));
}

/** Writes the program for `files` over that of an existing stack. */
function convertAgain(t, { folder }, files, language, flags = []) {
  const { stdout, stderr, status } = kubestow(['convert', '.', '--to', language, ...flags], {
    cwd: folderWith(t, files),
  });
  assert.equal(status, 0, stderr);
  writeProgram(folder, language, stdout);
  return stdout;
}

export function movingTests(getCluster) {
  test('claims of kubectl, Flux and Helm are adopted, released, and grown with the step that the program gives', async (t) => {
    const cluster = getCluster();
    const sh = shellIn(t, cluster);
    await cluster.kubectl(['create', 'namespace', 'adopted']);
    const source = claim('by-kubectl', 'adopted', { volumeName: '' });
    const labels = {
      'kustomize.toolkit.fluxcd.io/name': 'shop',
      'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
    };
    await cluster.kubectl(['apply', '-f', '-'], source);
    await cluster.kubectl(
      ['apply', '--server-side', '--field-manager=kustomize-controller', '-f', '-'],
      claim('by-flux', 'adopted', { metadata: { labels } }),
    );
    await sh(install('by-helm', 'adopted'));
    for (const name of ['by-kubectl', 'by-flux', 'by-helm']) await untilBound(cluster, 'adopted', name);
    const before = await claimsIn(cluster, 'adopted');
    const files = {
      'source.yaml': source,
      'dump.yaml': await sh('kubectl get pvc by-flux by-helm --namespace adopted -o yaml'),
    };
    const stack = await stackOf(t, cluster, files, 'yaml', ['--import']);
    const program = join(stack.folder, 'Pulumi.yaml');

    await sh(commandsIn(program, /^kubectl/).join('\n'));
    assert.deepEqual(stepsBesides(await stack.pulumi('up'), 'import', 'same'), []);
    await assert.rejects(sh('helm uninstall by-helm --namespace adopted'), /not found/);
    assert.deepEqual(await claimsIn(cluster, 'adopted'), before);

    replaceIn(program, 'storage: 1Gi', 'storage: 2Gi');
    const { stdout: preview } = await stack.attempt(['preview', '--json']);
    const plan = kubestow(['plan', '--pulumi', '-'], { input: preview });
    const [step] = commandsIn(program, /pulumi up$/);
    assert.ok(plan.status === 1 && plan.stdout.includes(step), plan.stdout + plan.stderr);
    const [, variable, value] = /^(\w+)=(\w+) /.exec(step);
    await stack.pulumi('up', { env: { [variable]: value } });
    replaceIn(program, 'storage: 2Gi', 'storage: 3Gi');
    await stack.pulumi('up');
    assert.deepEqual(
      await claimsIn(cluster, 'adopted'),
      before.map((text) => text.replace('1Gi', '3Gi')),
    );
    assert.match(await sh('kubectl get pvc by-flux --namespace adopted -o yaml'), /prune: disabled/);

    assert.match(convertAgain(t, stack, files, 'yaml'), /convert with --import again/);
  });

  test("Helm's keep annotation on a live claim holds in an upgrade, and not in an uninstall", async (t) => {
    const cluster = getCluster();
    const sh = shellIn(t, cluster);
    await cluster.kubectl(['create', 'namespace', 'marked']);
    await sh(`${install('upgraded', 'marked')}
      ${install('uninstalled', 'marked')}
      kubectl annotate pvc --all --namespace marked helm.sh/resource-policy=keep
      ${install('upgraded', 'marked', 'title=a,persistence.enabled=false')}
      helm uninstall upgraded uninstalled --namespace marked`);
    assert.deepEqual(
      (await claimsIn(cluster, 'marked')).map((text) => text.split(' ')[0]),
      ['upgraded'],
    );
  });

  for (const language of ['typescript', 'yaml']) {
    test(`${language}: a stack that release 0.1.0 made loses nothing when its files are converted again`, async (t) => {
      const cluster = getCluster();
      await cluster.kubectl(['create', 'namespace', language]);
      await apply(cluster, GITOPS_DEFINITIONS);
      await cluster.kubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
      const files = repositoryFor(language, await serveChart(t, shellIn(t, cluster)));
      const flags = ['--all', '--namespace', language];
      const stack = await stackOf(t, cluster, files, language, flags);
      writeProgram(stack.folder, language, releasedProgram(language));
      await stack.pulumi('up');
      const before = await claimsIn(cluster, language);

      convertAgain(t, stack, files, language, flags);
      assert.deepEqual(stepsBesides(await stack.pulumi('up'), 'same', 'update'), [`create Release ${language}/wiki`]);
      assert.deepEqual([await claimsIn(cluster, language), before.length], [before, 2]);
      const flux = ['get', 'kustomizations,helmreleases', '--namespace', language];
      assert.equal(await cluster.kubectl([...flux, '-o', 'jsonpath={.items[*].spec.suspend}']), 'true true');
    });
  }

  test("a dump's claim is not collected where its owner is gone", async (t) => {
    const cluster = getCluster();
    await cluster.kubectl(['create', 'namespace', 'restored']);
    const ownerReferences = [
      { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'gone', uid: '22222222-2222-2222-2222-222222222222' },
    ];
    const { pulumi } = await stackOf(t, cluster, claim('data', 'restored', { metadata: { ownerReferences } }), 'yaml');
    await pulumi('up');
    const { body } = await cluster.request('GET', '/api/v1/namespaces/restored/persistentvolumeclaims/data');
    assert.deepEqual([body.status.phase, body.metadata.ownerReferences], ['Bound', undefined]);
  });

  test("a Flux app's release is adopted as Pulumi's own, with its variables and its Secret as config values", async (t) => {
    const cluster = getCluster();
    const sh = shellIn(t, cluster);
    const chartsUrl = await serveChart(t, sh);
    await sh(`kubectl create namespace docs
      kubectl create secret generic login --namespace docs --from-literal=pin=0123
      ${install('wiki', 'docs', 'title=v1.20,persistence.enabled=true,persistence.size=1Gi')}`);
    await untilBound(cluster, 'docs', 'wiki');
    const before = await claimsIn(cluster, 'docs');
    const values = { title: 'v${EDITION}', persistence: { enabled: true, size: '${SIZE:=1Gi}' } };
    const files = {
      'ks.yaml': fluxKustomization('wiki', './app', {
        targetNamespace: 'docs',
        postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'elsewhere' }] },
      }),
      'app/all.yaml': documents(
        helmRelease('wiki', { values }),
        helmRepository(chartsUrl),
        manifest('v1', 'Secret', { name: 'login' }, { data: { pin: btoa('0123') } }),
      ),
    };
    const { cli, pulumi, attempt, folder } = await stackOf(t, cluster, files, 'yaml', [
      '--all',
      '--import',
      '--gitops',
      'drop',
    ]);
    const answers = { EDITION: '"1.20"', 'docs-login-pin': btoa('0123') };
    for (const command of commandsIn(join(folder, 'Pulumi.yaml'), /^pulumi config/)) {
      const words = command.split(' #')[0].split(' ').slice(1);
      await cli([...words, ...(answers[words.at(-1)] ? [answers[words.at(-1)]] : [])]);
    }
    assert.deepEqual(stepsBesides(await pulumi('up'), 'import', 'update', 'same'), []);
    assert.deepEqual(await claimsIn(cluster, 'docs'), before);
    assert.equal(await sh('kubectl get configmap wiki --namespace docs -o jsonpath={.data.title}'), 'v1.20');
    assert.ok(!(await cli(['stack', 'export'])).includes(btoa('0123')));
    await attempt(['destroy', '--yes', '--exclude-protected']);
    await eventually(async () => !(await sh('kubectl get secret --namespace docs -o name')).includes('login'));
    assert.deepEqual(await claimsIn(cluster, 'docs'), before);
  });

  for (const edit of generatedEdits().filter(({ name }) => name === 'logical-name' || name === 'logical-name-alias')) {
    test(`the plan of a preview foretells what pulumi up does: ${edit.name}`, async (t) => {
      const { preview, upFailed, lostClaims } = await judgeEdit(t, getCluster(), edit);
      const isLost = edit.name === 'logical-name';
      assert.deepEqual([isStoppedByPlan(preview), upFailed, lostClaims], [isLost, false, isLost ? ['orders'] : []]);
    });
  }
}
