// Snapshots never change, and reaching one by edits gives what a fresh start gives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { viewOf, workspaceSymbols } from '../../server/src/service';
import { documents, kustomization, project, pv, pvc, uriOf } from '../support/storage';
import { holds } from './texts';
import { times } from '../support/lists';

const claims = (count, namespace?) =>
  documents(
    times(count, (index) =>
      pvc(`data-${index}`, { metadata: { namespace }, storageClassName: '', volumeName: `disk-${index}`, size: '2Gi' }),
    ),
  );
const disks = (count, size) =>
  documents(
    times(count, (index) => pv(`disk-${index}`, { size, claimRef: { name: `data-${index}`, namespace: 'one' } })),
  );
const VERSIONS = {
  'base/claims.yaml': [claims(2), claims(60), claims(110, 'one')],
  'base/disks.yaml': [disks(2, '1Gi'), disks(60, '2Gi'), disks(110, '1Gi')],
  'other/disks.yaml': [disks(1, '3Gi'), disks(60, '1Gi')],
  'prod/patch.yaml': [disks(1, '5Gi'), claims(2), disks(60, '5Gi')],
  'base/kustomization.yaml': [{}, { namespace: 'two' }].map((rest) =>
    kustomization({ resources: ['claims.yaml', 'disks.yaml'], ...rest }),
  ),
  'prod/kustomization.yaml': [{ namespace: 'one' }, { patches: [{ path: 'patch.yaml' }] }].map((rest) =>
    kustomization({ resources: ['../base'], ...rest }),
  ),
};
const VERSION = fc.constantFrom(
  ...Object.entries(VERSIONS).flatMap(([path, texts]) =>
    [...texts, ...texts, undefined].map((text) => ({ path, text })),
  ),
);

const findingsOf = (service, snapshot, path) =>
  service
    .diagnose(viewOf(snapshot, uriOf(path)))
    .map(({ code, message, range, related }) => ({ code, message, range, related }));

const answers = (service, snapshot = service.snapshot) => ({
  findings: Object.fromEntries(Object.keys(VERSIONS).map((path) => [path, findingsOf(service, snapshot, path)])),
  symbols: workspaceSymbols(snapshot, 'data-1')
    .map(({ name, containerName, location }) => JSON.stringify([name, containerName, location]))
    .sort(),
});

test('an edit gives the answers of a fresh start, names every file that it made stale, and leaves earlier snapshots alone', () => {
  let changedElsewhere = 0;
  holds(
    30,
    fc.property(fc.array(VERSION, { minLength: 3, maxLength: 6 }), (edits) => {
      const texts = Object.fromEntries(Object.entries(VERSIONS).map(([path, versions]) => [path, versions[1]]));
      let stale;
      const service = project(texts, { onStale: (uris) => (stale = uris) });
      const first = service.snapshot;
      const firstAnswers = answers(service);
      let before = firstAnswers;
      for (const { path, text } of edits) {
        texts[path] = text;
        stale = new Set();
        service.apply([{ uri: uriOf(path), text }]);
        const after = answers(service);
        for (const other of Object.keys(VERSIONS)) {
          const [was, is] = [before, after].map(({ findings }) =>
            JSON.stringify(findings[other].map(({ code, message }) => [code, message])),
          );
          if (was !== is && other !== path) changedElsewhere++;
          if (was !== is) assert.ok(stale.has(uriOf(other)), `${other} changed with ${path}, and is not stale`);
        }
        before = after;
      }
      assert.deepEqual(before, answers(project(texts)));
      assert.deepEqual(answers(service, first), firstAnswers);
    }),
  );
  assert.ok(changedElsewhere > 10, `only ${changedElsewhere} edits changed another file's findings`);
});

test('edits that are made while many files are being applied win, and the answers are those of a fresh start', () => {
  holds(
    20,
    fc.property(fc.array(fc.tuple(VERSION, fc.nat(40)), { minLength: 1, maxLength: 4 }), (edits) => {
      const texts = Object.fromEntries(Object.entries(VERSIONS).map(([path, versions]) => [path, versions[1]]));
      const service = project({ 'base/claims.yaml': VERSIONS['base/claims.yaml'][2] }, { onStale() {} });
      const changes = Object.entries(texts).map(([path, text]) => ({ uri: uriOf(path), text }));
      const work = service.applyInSteps(changes, [uriOf('')]);
      assert.equal(work.next().done, false);
      for (const [{ path, text }, steps] of edits) {
        service.apply([{ uri: uriOf(path), text: (texts[path] = text) }]);
        answers(service);
        for (let step = 0; step < steps; step++) work.next();
      }
      while (!work.next().done);
      assert.deepEqual(answers(service), answers(project(texts)));
    }),
  );
});

const deployer = (name, path, size) =>
  `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: ${name}\nspec:\n  path: ${path}\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild:\n    substitute: {SIZE: ${size}}\n`;

test("edits of a Flux Kustomization's path or variables give the answers of a fresh start", () => {
  const around = {
    'apps/kustomization.yaml': kustomization({ resources: ['ks.yaml'] }),
    'one/claim.yaml': pvc('one', { size: '${SIZE}' }),
    'two/claim.yaml': pvc('two', { size: '${SIZE}', volumeMode: 'Blok' }),
  };
  const EDIT = fc.tuple(
    fc.constantFrom('a', 'a', 'a', 'b'),
    fc.constantFrom('./one', './one', './one', './two'),
    fc.constantFrom('1Gi', '1GB', '20GB'),
  );
  // The edited one is applied by another, by a plain kustomization, or by nothing.
  const ABOVE = fc.constantFrom(
    { 'top/ks.yaml': deployer('top', './apps', '1Gi') },
    {},
    { 'apps/kustomization.yaml': 'resources: []\n' },
  );
  const all = (service) =>
    [...Object.keys(around), 'apps/ks.yaml'].map((path) => findingsOf(service, service.snapshot, path));
  holds(
    40,
    fc.property(ABOVE, fc.array(EDIT, { minLength: 3, maxLength: 6 }), (above, edits) => {
      const service = project({ ...around, ...above });
      for (const edit of edits) {
        const text = deployer(...edit);
        service.apply([{ uri: uriOf('apps/ks.yaml'), text }]);
        assert.deepEqual(all(service), all(project({ ...around, ...above, 'apps/ks.yaml': text })));
        assert.equal(all(service).at(-1).length, Number(edit[2] !== '1Gi'));
      }
    }),
  );
});
