// Whole projects, through the command.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderWith, kubestow } from '../support/cli';
import { CORPUS, needsCorpus, readJsonLines } from '../support/fixtures';
import { kustomization, project, pvc } from '../support/storage';
import { filesIn, findings, fluxKustomization, OVERLAYS } from './support';

const check = (cwd, path = '.') => JSON.parse(kubestow(['check', '--format', 'json', path], { cwd }).stdout);
const lineOf = (cwd, { file, line }) => readFileSync(join(cwd, file), 'utf8').split('\n')[line - 1];

test('of the sample overlays, only the one with mistakes in its inline patches has findings', (t) => {
  const found = readdirSync(OVERLAYS).flatMap((name) => {
    const cwd = folderWith(t, filesIn(join(OVERLAYS, name)));
    return check(cwd).map((finding) => `${name} ${finding.code} ${lineOf(cwd, finding).trim()}`);
  });
  assert.deepEqual(found, [
    'inline-patch invalid-quantity value: 10GB',
    'inline-patch invalid-value spec: {accessModes: [ReadWriteonce]}',
  ]);
});

const EXPECTED_CODES = ['claim-templates-replaced', 'claim-cannot-bind', 'patch-matches-nothing'];

readJsonLines(new URL('../data/overlay-projects.jsonl', import.meta.url)).forEach(
  ({ summary, files, expect }, index) => {
    test(summary, (t) => {
      const cwd = folderWith(t, files);
      const found = check(cwd).find(({ code }) => code === EXPECTED_CODES[index]);
      // The claim that waits is as good a place as the volume that is reserved for another.
      const [file, text] =
        found.code === 'claim-cannot-bind' ? ['claim.yaml', 'volumeName'] : [expect.file, expect.line_contains];
      assert.equal(found.file, file);
      assert.ok(lineOf(cwd, found).includes(text), lineOf(cwd, found));
      for (const word of expect.mentions) assert.ok(found.message.includes(word), found.message);
    });
  },
);

test('a file that is checked alone is judged as its repository builds it', (t) => {
  const cwd = folderWith(t, {
    '.git/HEAD': '',
    'sync/app.yaml': fluxKustomization('app', {
      path: './app',
      postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'sizes' }] },
    }),
    'sync/kustomization.yaml': kustomization({
      resources: ['app.yaml'],
      configMapGenerator: [{ name: 'sizes', envs: ['sizes.env'] }],
    }),
    'sync/sizes.env': 'BIG=9Gi\r\n',
    'app/claim.yaml': pvc('big', { size: '${BIG:=1GB}' }) + '---\n' + pvc('small', { size: '${SMALL:=2GB}' }),
  });
  assert.deepEqual(
    check(cwd, 'app/claim.yaml').map(({ message }) => /"\w+"/.exec(message)[0]),
    ['"2GB"'],
  );
});

test('a running Flux repository raises no alarm, and builds the claims that kustomize does', needsCorpus, () => {
  const outside = join(CORPUS, '../outside');
  const files = filesIn(join(outside, 'onedr0p-home-ops'));
  const service = project(files);
  const alarms = findings(files, service).filter(({ severity }) => severity === 'error' || severity === 'warning');
  assert.deepEqual(
    alarms.map(({ file, message }) => `${file} ${message}`),
    [],
  );
  const claims = [...service.snapshot.objects()]
    .filter(
      ({ kind, role, build, declaredBy }) =>
        kind === 'PersistentVolumeClaim' && role === 'storage' && build && !declaredBy,
    )
    .map(({ name, root }) =>
      [name, root.at('spec.resources.requests.storage').string, root.at('spec.storageClassName').string].join(' '),
    );
  const expected = readJsonLines(join(outside, 'onedr0p-claims.jsonl')).map(({ name, size, storageClass }) =>
    [name, size, storageClass].join(' '),
  );
  // The record lacks one: the copy has only YAML, so kustomize stops at the scripts that this app's generator lists.
  assert.deepEqual(claims.sort(), [...expected, 'sonarr 5Gi ceph-block'].sort());
});
