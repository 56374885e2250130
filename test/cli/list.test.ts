import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderWith, kubestow } from '../support/cli';
import { claim, statefulSet, storageClass } from '../support/manifests';

const FAST = '  storageClassName: fast\n';
const POD =
  'apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {volumes: [{name: a, persistentVolumeClaim: {claimName: data}}]}\n';
const TEMPLATE =
  '  - metadata: {name: pg}\n    spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 768Mi}}}\n  replicas: 2\n';
const FILES = {
  'app.yaml': `${claim({ spec: FAST })}---\n${POD}`,
  'class.yaml': storageClass(),
  'db.yaml': statefulSet(TEMPLATE),
};

const list = (t, files, ...args) => kubestow(['list', ...args], { cwd: folderWith(t, files) });
const listed = (t, files, ...args) => JSON.parse(list(t, files, '--format', 'json', ...args).stdout);

test('the table has a row for each claim and class, and ends with totals', (t) => {
  const { stdout, status } = list(t, FILES);
  assert.equal(status, 0);
  assert.equal(
    stdout,
    `KIND   NAMESPACE  NAME     SIZE   CLASS  MODES  USED BY         IF REMOVED  BACKUP               SOURCE
claim  -          data     1Gi    fast   RWO    Pod/web         lost        none in these files  app.yaml:2
claim  -          pg-db-0  768Mi  fast   RWO    StatefulSet/db  kept        none in these files  db.yaml:7
claim  -          pg-db-1  768Mi  fast   RWO    StatefulSet/db  kept        none in these files  db.yaml:7
class  -          fast     -      -      -      3 claims        -           -                    class.yaml:2

CLAIMS  TOTAL
3       2.5Gi

NAMESPACE  CLAIMS  TOTAL
-          3       2.5Gi

CLASS  CLAIMS  TOTAL
fast   3       2.5Gi
`,
  );
});

test('JSON has null for what is unknown', (t) => {
  const [{ ifRemovedReason, ...item }] = listed(t, { 'a.yaml': claim({ size: '${SIZE}' }) });
  assert.match(ifRemovedReason, /\w\.$/);
  assert.deepEqual(item, {
    kind: 'PersistentVolumeClaim',
    namespace: null,
    name: 'data',
    size: null,
    storageClass: null,
    accessModes: ['ReadWriteOnce'],
    usedBy: [],
    file: 'a.yaml',
    line: 2,
    build: null,
    cluster: null,
    deployed: true,
    bytes: null,
    ifRemoved: 'may-be-lost',
    backup: 'none in these files',
    hasBackup: null,
    findings: [],
  });
});

test('a base is listed as each overlay builds it, and an overlay on its own', (t) => {
  const files = {
    'base/kustomization.yaml': 'resources: [claim.yaml]\n',
    'base/claim.yaml': claim(),
    'dev/kustomization.yaml': 'resources: [../base]\n',
    'prod/kustomization.yaml': 'resources: [../base]\nnamePrefix: prod-\n',
  };
  const names = (...paths) => listed(t, files, ...paths).map(({ name, file }) => `${name} ${file}`);
  assert.deepEqual(names(), ['data base/claim.yaml', 'prod-data base/claim.yaml']);
  assert.deepEqual(names('dev'), ['data base/claim.yaml']);
});

test('a claim that is written out for a StatefulSet is listed once, with that one as its user', (t) => {
  const items = listed(t, {
    'db.yaml': statefulSet(TEMPLATE),
    'first.yaml': claim().replace('name: data', 'name: pg-db-0'),
  });
  assert.deepEqual(
    items.map(({ name, size, usedBy }) => `${name} ${size} ${usedBy}`),
    ['pg-db-0 1Gi StatefulSet/db', 'pg-db-1 768Mi StatefulSet/db'],
  );
});

test("a user's text is no formula in CSV, and no terminal command in the table", (t) => {
  const hostile = claim({ spec: '  storageClassName: " @SUM(1)"\n' }).replace(
    'name: data',
    'name: "=HYPERLINK(\\"a\\",1)\\e[2J\\n"',
  );
  const [heading, row] = list(t, { 'a.yaml': hostile }, '--format', 'csv').stdout.split('\n');
  assert.match(heading, /^kind,namespace,name,size,storageClass,accessModes,usedBy,file,line,build,cluster,/);
  assert.equal(
    row.slice(0, row.indexOf('a.yaml,2') + 'a.yaml,2'.length),
    String.raw`PersistentVolumeClaim,,"'=HYPERLINK(""a"",1)\u001b[2J\n",1Gi,' @SUM(1),ReadWriteOnce,,a.yaml,2`,
  );
  assert.ok(!list(t, { 'a.yaml': hostile }).stdout.includes('\x1b'));
});

test('what could not be read or built is said', (t) => {
  const files = {
    'a.yaml': claim({ spec: '  x: [\n' }),
    'app/kustomization.yaml': 'resources: [https://example.com/base]\n',
  };
  const { stdout, stderr } = list(t, files);
  assert.equal(stdout, 'No claim, volume or class was found.\n');
  assert.match(stderr, /^a\.yaml has YAML that cannot be read.*\napp\/kustomization\.yaml has the resource "https:/);
  assert.equal(list(t, {}, 'missing.yaml').status, 2);
});

const FLEET = {
  'base/kustomization.yaml': 'resources: [claim.yaml]\nnamespace: wiki\n',
  'base/claim.yaml': claim({ size: '5Gi', spec: FAST }),
  'clusters/east/kustomization.yaml': 'resources: [../../base]\n',
  'clusters/west/kustomization.yaml': 'resources: [../../base]\n',
  '.archive/old.yaml': claim({ size: '1Ti' }),
};

test('every row names its build, and what nothing deploys is in no total', (t) => {
  assert.deepEqual(
    listed(t, FLEET).map(({ build, cluster, deployed }) => [build, cluster, deployed]),
    [
      [null, null, false],
      ['clusters/east', 'clusters/east', true],
      ['clusters/west', 'clusters/west', true],
    ],
  );
  assert.match(
    list(t, FLEET).stdout,
    /clusters\/west +base\/claim\.yaml:2\n\nNothing in these files deploys.*\n.*\n.* 1Ti /,
  );
  assert.deepEqual(list(t, FLEET, '--totals', '--format', 'csv').stdout.split('\n').slice(0, 5), [
    'by,cluster,name,claims,size,bytes,unknownSizes',
    'cluster,clusters/east,clusters/east,1,5Gi,5368709120,0',
    'namespace,clusters/east,wiki,1,5Gi,5368709120,0',
    'class,clusters/east,fast,1,5Gi,5368709120,0',
    'cluster,clusters/west,clusters/west,1,5Gi,5368709120,0',
  ]);
});

test('a claim that breaks a policy is still taken to be deployed, so its removal is reported', (t) => {
  const rules = { '.kubestow.yaml': 'policies: [{maxSize: 1Mi}]\n' };
  const cwd = folderWith(t, {
    ...rules,
    'before/a.yaml': claim(),
    'after/a.yaml': claim().replace('name: data', 'name: other'),
  });
  const { stdout, status } = kubestow(['check', '--format', 'json', '--against', 'before', 'after'], { cwd });
  const codes = JSON.parse(stdout).map(({ code }) => code);
  assert.equal(status, 1);
  assert.deepEqual([codes.length, codes.filter((code) => code === 'policy-size').length], [2, 1], stdout);
});
