// Reading in another thread, and indexing in steps, give what the direct way gives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ContentsAssembler, contentsInParts, readContents, workspaceSymbols } from '../../server/src/service';
import { claim, listOf, storageClass } from '../support/manifests';
import { documents, kustomization, project, pv, pvc, uriOf } from '../support/storage';
import { FILE, holds, scribbledOn } from './texts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function finish(steps) {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

const LONG = fc.constantFrom(
  listOf(times(30, (index) => claim({ size: index === 0 ? '&size 1Gi' : '*size' }))),
  listOf(times(30, (index) => claim({ metadata: index === 20 ? '  generateName: NOTE\n' : '' }))).replace('NOTE', '"a\n- b"'),
  storageClass(`metadata:\n  labels: &all\n${times(250, (index) => `    k${index % 110}: {{ .v }} # note\n`).join('')}parameters:\n  <<: *all\n`),
  storageClass(`parameters: &all\n${times(250, (index) => `  k${index % 110}: [1, {a: ~}] # note\n`).join('')}mountOptions: [*all]\n`),
  `${claim()}---\n${'# nothing\n'.repeat(30_000)}`,
);

test('a file handed over in parts equals the file read directly', () => {
  const summary = ({ kustomization, manifest: { text, isPatch, units, objects } }) => ({
    kustomization,
    isPatch,
    text: units.length > 0 && text,
    units: units.map(({ text, offset, gap, surroundings, root, problems, comments, broken, template }) => ({ text, offset, gap, surroundings, root, problems, comments, broken, template })),
    objects: objects.map(({ unit, root, owner: _owner, kindSpec: _kindSpec, ...rest }) => ({ ...rest, at: [units.indexOf(unit), root.node?.start] })),
  });
  let trees = 0;
  holds(200, fc.property(scribbledOn(fc.oneof(FILE, LONG)), fc.constantFrom('a.yaml', 'kustomization.yaml').map(uriOf), fc.boolean(), (text, uri, patch) => {
    const parts = structuredClone([...contentsInParts(uri, text, patch)]);
    if (parts.some(({ depth }) => depth > 1)) trees++;
    const assembler = new ContentsAssembler();
    finish(assembler.add(parts));
    assert.deepEqual(summary(finish(assembler.finish(patch))), summary(readContents(uri, text, patch)));
  }));
  assert.ok(trees > 10, `only ${trees} trees came in parts`);
});

const claims = (count, namespace?) => documents(times(count, (index) => pvc(`data-${index}`, { metadata: { namespace }, storageClassName: '', volumeName: `disk-${index}`, size: '2Gi' })));
const disks = (count, size) => documents(times(count, (index) => pv(`disk-${index}`, { size, claimRef: { name: `data-${index}`, namespace: 'one' } })));
const VERSIONS = {
  'base/claims.yaml': [claims(2), claims(60), claims(110, 'one')],
  'base/disks.yaml': [disks(2, '1Gi'), disks(60, '2Gi'), disks(110, '1Gi')],
  'other/disks.yaml': [disks(1, '3Gi'), disks(60, '1Gi')],
  'prod/patch.yaml': [disks(1, '5Gi'), claims(2), disks(60, '5Gi')],
  'base/kustomization.yaml': [{}, { namespace: 'two' }].map((rest) => kustomization({ resources: ['claims.yaml', 'disks.yaml'], ...rest })),
  'prod/kustomization.yaml': [{ namespace: 'one' }, { patches: [{ path: 'patch.yaml' }] }].map((rest) => kustomization({ resources: ['../base'], ...rest })),
};
const VERSION = fc.constantFrom(...Object.entries(VERSIONS).flatMap(([path, texts]) => [...texts, ...texts, undefined].map((text) => ({ path, text }))));
/** After so many steps, a question or else an edit. */
const INTERRUPTION = fc.record({ after: fc.oneof(fc.nat(4), fc.constantFrom(60, 61, 62, 110, 111, 112, 113)), edit: fc.option(VERSION, { freq: 2 }) });

test('whatever comes between the steps of indexing, the answers end up as those of a fresh start', () => {
  const answers = (service) => ({
    findings: Object.keys(VERSIONS).map((path) => service.diagnose(service.view(uriOf(path))).map(({ code, range, related }) => ({ code, range, related }))),
    symbols: workspaceSymbols(service.workspace, 'data-1').map(({ name, containerName, location }) => JSON.stringify([name, containerName, location])).sort(),
  });
  const jobs = fc.array(fc.tuple(fc.option(VERSION, { freq: 3 }), fc.array(INTERRUPTION, { maxLength: 2 })), { minLength: 4, maxLength: 10 });
  holds(40, fc.property(jobs, (work) => {
    const texts = Object.fromEntries(Object.entries(VERSIONS).map(([path, versions]) => [path, versions[1]]));
    const service = project(texts);
    const { workspace } = service;
    answers(service);
    for (const [change, interruptions] of work) {
      const uri = change && uriOf(change.path);
      if (change) texts[change.path] = change.text;
      const steps = change ? workspace.replaceInSteps(uri, change.text && readContents(uri, change.text, workspace.isPatch(uri))) : workspace.settleInSteps();
      for (const { after, edit } of interruptions) {
        for (let step = 0; step <= after; step++) steps.next();
        if (edit?.text) workspace.set(uriOf(edit.path), (texts[edit.path] = edit.text));
        assert.ok(!answers(service).findings.flat().some(({ code }) => code === 'internal-error'));
      }
      finish(steps);
    }
    finish(workspace.settleInSteps());
    assert.deepEqual(answers(service), answers(project(Object.fromEntries(Object.entries(texts).filter(([, text]) => text)))));
  }));
});
